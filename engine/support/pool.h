// Interned byte strings: equal contents get equal ids, and the contents never move.
#pragma once

#include "engine/support/map.h"

typedef uint32_t Text; // 0 is the empty string

typedef struct {
  const char *data;
  uint32_t size;
  Text next_with_hash;
} PoolEntry;

typedef struct {
  VEC(PoolEntry) entries;
  Map by_hash;
  StringList chunks;
  size_t chunk_used, chunk_size;
} Pool;

Text pool_intern(Pool *pool, const void *data, size_t size);
Text pool_string(Pool *pool, const char *string);
Text pool_find(const Pool *pool, const void *data, size_t size); // 0 when absent
void pool_free(Pool *pool);

// Terminated, and aligned for any type.
static inline const char *pool_get(const Pool *pool, Text text) {
  return text ? pool->entries.items[text - 1].data : "";
}
static inline const void *pool_data(const Pool *pool, Text text) { return pool_get(pool, text); }
static inline uint32_t pool_size(const Pool *pool, Text text) { return text ? pool->entries.items[text - 1].size : 0; }
