// Whether two functions are the same, names and the order of their values aside. They must share a pool.
#pragma once

#include "engine/ir/ir.h"

bool functions_same(const Function *a, const Function *b);
