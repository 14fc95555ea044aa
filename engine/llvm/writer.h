// Writes a module back: its own text, with the bodies of the changed functions replaced.
#pragma once

#include "engine/ir/ir.h"

// Adds a function's blocks. Returns how many debug records lost their value, because it was deleted.
uint32_t write_body(Buffer *out, const Function *f);
// `bodies` has an entry for each function of the module: its new body, or NULL.
void write_module(Buffer *out, const Module *module, char *const *bodies);
// Passes text through LLVM's parser and verifier, and adds what LLVM then writes.
bool write_through_llvm(Buffer *out, const char *text, const char *identifier, bool bitcode, Error *error);
