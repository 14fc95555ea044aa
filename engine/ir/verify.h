// Well-formedness: types, flags, block structure, use lists and dominance.
#pragma once

#include "engine/ir/cfg.h"

bool ir_verify(const Function *f, Error *error);
// Checks one placed instruction and its operands, at a cost that does not depend on the function's size.
bool ir_verify_instruction(const Cfg *cfg, Value v, Error *error);
