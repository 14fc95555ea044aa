// One small change of a flag, an opcode, a predicate, an operand or the order. It may do nothing, or leave the function
// invalid.
#pragma once

#include "engine/ir/ir.h"
#include "engine/support/random.h"

void damage(Function *f, Random *random);
