// What releases after the linked LLVM spell in another way.
#pragma once

#include "engine/support/buffer.h"

// Adds the text in the linked LLVM's spelling, as far as that is known. Every line keeps its number.
void respell_newer(Buffer *out, const char *text);
