// The obligations and lemmas on which a verdict rests, as SMT-LIB files that any solver can check.
#pragma once

#include "engine/support/buffer.h"
#include "engine/support/pool.h"

typedef struct {
  const char *folder; // NULL if none is wanted
  Pool scripts;
  IdList pending;    // the scripts of the proof in progress
  Buffer invariants; // of its loops, in words
  Map written;
} Certificate;

bool certificate_begin(const char *folder, Error *error); // empties the index, once, before any worker starts
Text certificate_intern(Certificate *c, const char *kind, const Buffer *script); // `kind` begins the file's name
static inline void certificate_cite(Certificate *c, Text script) { vec_push(&c->pending, script); }
// Writes the pending scripts, and lists them under `claim` in the folder's index.
bool certificate_write(Certificate *c, const char *claim, Error *error);
void certificate_free(Certificate *c);
