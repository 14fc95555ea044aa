// Counted loops as front ends write them, for LLVM's loop passes to work on.
#pragma once

#include "engine/support/buffer.h"
#include "engine/support/random.h"

// Writes a module with one function.
void generate_loops(Buffer *out, Random *random);
