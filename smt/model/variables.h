// Local variables: allocas that are only loaded and stored, each part always as one type.
#pragma once

#include "engine/ir/ir.h"

bool has_variables(const Function *f);
// A copy in which they are values, and which does the same wherever the function is defined. The caller frees it.
Function *with_variables_promoted(const Function *original);
