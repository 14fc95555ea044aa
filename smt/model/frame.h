// Whether a callee can reach its caller's stack frame, which `tail` forbids.
#pragma once

#include "engine/ir/ir.h"

bool frame_is_out_of_reach(const Function *f, Value call);
