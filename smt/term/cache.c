#include "smt/term/cache.h"

#include "engine/support/file.h"

enum { MAX_CACHE_BYTES = 32 << 20 }; // keeps a long campaign's memory flat

static const char header[] = "widen proof " CACHE_VERSION "\n";

static void add_number(Buffer *key, Bits value) {
  for (; value >= 0x80; value >>= 7)
    buffer_add_char(key, (char)(value | 0x80));
  buffer_add_char(key, (char)value);
}

static void write_key(Buffer *key, const Terms *terms, Term formula) {
  IdList order = {0};
  uint32_t *place = NEW(uint32_t, formula + 1), count = 0;
  terms_under(terms, formula, &order);
  buffer_truncate(key, 0);
  buffer_add(key, header);
  add_number(key, order.count);
  VEC_EACH (t, &order) {
    const TermNode *node = term_node(terms, *t);
    place[*t] = ++count;
    add_number(key, node->op);
    add_number(key, node->bits);
    add_number(key, node->value);
    for (unsigned i = 0; i < 3; i++)
      add_number(key, place[node->operands[i]]);
  }
  free(place);
  vec_free(&order);
}

// An entry is a file that holds its key. It is written whole or not at all, so writers need no lock.
static char *entry_path(const Cache *cache) {
  unsigned long long hash = hash_bytes(cache->key.items, cache->key.count);
  return format_string("%s/v" CACHE_VERSION "/%02llx/%014llx", cache->folder, hash >> 56, hash & ((1ULL << 56) - 1));
}

static bool is_on_disk(const Cache *cache) {
  char *path = entry_path(cache);
  Buffer stored = {0};
  Error ignored;
  bool found = file_read(path, &stored, &ignored) && stored.count == cache->key.count &&
               memcmp(stored.items, cache->key.items, stored.count) == 0;
  vec_free(&stored);
  free(path);
  return found;
}

static void remember(Cache *cache, CacheAnswer answer) {
  if (cache->bytes > MAX_CACHE_BYTES) {
    pool_free(&cache->keys);
    map_free(&cache->answers);
    cache->bytes = 0;
  }
  cache->bytes += cache->key.count;
  map_put(&cache->answers, pool_intern(&cache->keys, cache->key.items, cache->key.count), answer);
}

CacheAnswer cache_lookup(Cache *cache, const Terms *terms, Term formula) {
  write_key(&cache->key, terms, formula);
  CacheAnswer answer =
      (CacheAnswer)map_get(&cache->answers, pool_find(&cache->keys, cache->key.items, cache->key.count));
  if (answer != CACHE_MISS || !cache->folder || !is_on_disk(cache))
    return answer;
  remember(cache, CACHE_VALID);
  return CACHE_VALID;
}

void cache_store(Cache *cache, CacheAnswer answer) {
  remember(cache, answer);
  if (answer != CACHE_VALID || !cache->folder)
    return;
  char *path = entry_path(cache), *slash = strrchr(path, '/');
  Error ignored; // a proof that cannot be kept is only proved again
  *slash = 0;
  folder_create(path, &ignored);
  *slash = '/';
  file_write(path, cache->key.items, cache->key.count, &ignored);
  free(path);
}

void cache_free(Cache *cache) {
  pool_free(&cache->keys);
  map_free(&cache->answers);
  vec_free(&cache->key);
}
