#include "smt/solver/shared_keys.h"

#include "engine/support/map.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { BUCKETS = 1 << 14, WORDS = 1 << 22 };

typedef struct {
  uint32_t next, value, size;
  char key[];
} Entry;

struct SharedKeys {
  _Atomic uint64_t used;
  _Atomic uint32_t buckets[BUCKETS]; // an entry is known by the place of its first word, which is never 0
  uint32_t words[WORDS];
};

SharedKeys *shared_keys_new(void) {
  SharedKeys *keys =
      mmap(NULL, sizeof *keys, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return keys == MAP_FAILED ? NULL : keys;
}

void shared_keys_free(SharedKeys *keys) {
  if (keys)
    munmap(keys, sizeof *keys);
}

uint32_t shared_keys_get(const SharedKeys *keys, const Buffer *key) {
  for (uint32_t at = keys->buckets[hash_bytes(key->items, key->count) % BUCKETS]; at;) {
    const Entry *entry = (const Entry *)&keys->words[at];
    if (entry->size == key->count && memcmp(entry->key, key->items, key->count) == 0)
      return entry->value;
    at = entry->next;
  }
  return 0;
}

// An entry is linked in only once it is whole, so a worker may die at any point.
void shared_keys_put(SharedKeys *keys, const Buffer *key, uint32_t value) {
  uint64_t words = (sizeof(Entry) + key->count) / sizeof(uint32_t) + 1, at = 1 + atomic_fetch_add(&keys->used, words);
  if (at + words > WORDS)
    return;
  Entry *entry = (Entry *)&keys->words[at];
  _Atomic uint32_t *bucket = &keys->buckets[hash_bytes(key->items, key->count) % BUCKETS];
  *entry = (Entry){*bucket, value, key->count};
  memcpy(entry->key, key->items, key->count);
  while (!atomic_compare_exchange_weak(bucket, &entry->next, (uint32_t)at)) {
  }
}
