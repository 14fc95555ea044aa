#include "engine/support/pool.h"

enum { ALIGNMENT = 16, FIRST_CHUNK = 2048, LARGEST_CHUNK = 1 << 20 };

static Text find_in_chain(const Pool *pool, Text text, const void *data, size_t size) {
  while (text && (pool_size(pool, text) != size || memcmp(pool_get(pool, text), data, size) != 0))
    text = pool->entries.items[text - 1].next_with_hash;
  return text;
}

Text pool_find(const Pool *pool, const void *data, size_t size) {
  return size ? find_in_chain(pool, map_get(&pool->by_hash, hash_bytes(data, size)), data, size) : 0;
}

static char *take_room(Pool *pool, size_t size) {
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (pool->chunk_used + size > pool->chunk_size) {
    pool->chunk_size = MAX(size, MIN(pool->chunk_size * 2 + FIRST_CHUNK, LARGEST_CHUNK));
    pool->chunk_used = 0;
    vec_push(&pool->chunks, NEW(char, pool->chunk_size));
  }
  pool->chunk_used += size;
  return vec_last(&pool->chunks) + pool->chunk_used - size;
}

Text pool_intern(Pool *pool, const void *data, size_t size) {
  if (!size)
    return 0;
  uint64_t hash = hash_bytes(data, size);
  Text head = map_get(&pool->by_hash, hash);
  Text found = find_in_chain(pool, head, data, size);
  if (found)
    return found;
  char *copy = take_room(pool, size + 1);
  memcpy(copy, data, size);
  vec_push(&pool->entries, (PoolEntry){copy, (uint32_t)size, head});
  map_put(&pool->by_hash, hash, pool->entries.count);
  return pool->entries.count;
}

Text pool_string(Pool *pool, const char *string) { return pool_intern(pool, string, strlen(string)); }

void pool_free(Pool *pool) {
  vec_free(&pool->entries);
  map_free(&pool->by_hash);
  string_list_free(&pool->chunks);
  *pool = (Pool){0};
}
