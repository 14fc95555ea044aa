// What Z3 has decided. A hit compares the whole key, never just a hash.
#pragma once

#include "engine/support/pool.h"
#include "smt/term/term.h"

// Raise this whenever the meaning of a term or a shape, or the way that one is written as a key, changes.
#define CACHE_VERSION "1"

typedef enum { CACHE_MISS, CACHE_VALID, CACHE_INVALID, CACHE_UNDECIDED } CacheAnswer;

// What a key is the key of.
typedef enum {
  KEY_OBLIGATION,           // proved by Z3, perhaps after rewriting
  KEY_CONFIRMED_OBLIGATION, // and Z3 has confirmed the rewriting too
  KEY_LEMMA,
  KEY_SHAPE,
} CacheKeyKind;

typedef struct SharedKeys SharedKeys;

typedef struct {
  const char *folder; // keeps proofs between runs, unless NULL
  SharedKeys *shared; // with the processes that are forked from this one, unless NULL
  Pool keys;
  Map answers;
  size_t bytes;
  Buffer key; // for the next lookup or store
} Cache;

void cache_share(Cache *cache);
void cache_begin_key(Cache *cache, CacheKeyKind kind);
void cache_add_node(Cache *cache, const TermNode *node); // whose operands are places in the key
void cache_add_formula(Cache *cache, const Terms *terms, Term formula);
// What is `lasting` was costly, and goes beyond this process's memory.
CacheAnswer cache_lookup(Cache *cache, bool lasting);
void cache_store(Cache *cache, CacheAnswer answer, bool lasting);
void cache_free(Cache *cache);
