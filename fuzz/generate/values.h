// Functions over the values that a genome has no genes for, since no promotion touches them: floating point,
// aggregates, vectors of pointers and other address spaces.
#pragma once

#include "engine/support/buffer.h"
#include "engine/support/random.h"

// Writes a module with one function of one block.
void generate_values(Buffer *out, Random *random);
