// A module in which the functions that the engine changed, and that were proved, replace their originals.
#pragma once

#include "engine/ir/ir.h"

// By function; NULL where it stays as it was.
typedef struct {
  StringList bodies;
  StringList shapes; // what was proved
} PromotedModule;

// Makes a function into bytes that can leave a worker. Returns how many debug records lost their value.
uint32_t promoted_pack(Buffer *packed, const Function *f);
void promoted_take(PromotedModule *promoted, uint32_t index, const char *packed);
// Fails unless what is written reads back as what was proved.
bool promoted_write(Buffer *out, PromotedModule *promoted, const Module *module, const char *identifier, bool bitcode,
                    Error *error);
void promoted_free(PromotedModule *promoted);
