// Obligations that Z3 has decided. A hit compares the whole obligation, never just a hash.
#pragma once

#include "engine/support/pool.h"
#include "smt/term/term.h"

// Raise this whenever the meaning of a term, or the way that one is written as a key, changes.
#define CACHE_VERSION "1"

typedef enum { CACHE_MISS, CACHE_VALID, CACHE_INVALID } CacheAnswer;

typedef struct {
  const char *folder; // keeps proofs between runs, unless NULL
  Pool keys;
  Map answers;
  size_t bytes;
  Buffer key; // of the last lookup
} Cache;

CacheAnswer cache_lookup(Cache *cache, const Terms *terms, Term formula);
void cache_store(Cache *cache, CacheAnswer answer); // for the last lookup
void cache_free(Cache *cache);
