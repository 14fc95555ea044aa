#include "smt/solver/cache.h"

#include "engine/support/file.h"
#include "smt/solver/shared_keys.h"

enum { MAX_CACHE_BYTES = 32 << 20 }; // keeps a long campaign's memory flat

void cache_begin_key(Cache *cache, CacheKeyKind kind) {
  static const char *const headers[] = {"widen proof " CACHE_VERSION "\n", "widen confirmed " CACHE_VERSION "\n",
                                        "widen lemma " CACHE_VERSION "\n", "widen shape " CACHE_VERSION "\n"};
  buffer_truncate(&cache->key, 0);
  buffer_add(&cache->key, headers[kind]);
}

// Seven bits to a byte, low ones first.
static void add_number(Buffer *key, Bits value) {
  enum { MORE = 0x80, MAX_BYTES = 20 };
  vec_reserve(key, (size_t)key->count + MAX_BYTES);
  for (; value >= MORE; value >>= 7)
    key->items[key->count++] = (char)(value | MORE);
  key->items[key->count++] = (char)value;
}

void cache_add_node(Cache *cache, const TermNode *node) {
  add_number(&cache->key, node->op);
  add_number(&cache->key, node->bits);
  add_number(&cache->key, node->value);
  for (unsigned i = 0; i < 3; i++)
    add_number(&cache->key, node->operands[i]);
}

void cache_add_formula(Cache *cache, const Terms *terms, Term formula) {
  IdList order = {0};
  uint32_t *place = NEW(uint32_t, formula + 1), count = 0;
  terms_under(terms, formula, &order);
  add_number(&cache->key, order.count);
  VEC_EACH (t, &order) {
    TermNode node = *term_node(terms, *t);
    place[*t] = ++count;
    for (unsigned i = 0; i < 3; i++)
      node.operands[i] = place[node.operands[i]];
    cache_add_node(cache, &node);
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

void cache_share(Cache *cache) { cache->shared = shared_keys_new(); }

CacheAnswer cache_lookup(Cache *cache, bool lasting) {
  CacheAnswer answer =
      (CacheAnswer)map_get(&cache->answers, pool_find(&cache->keys, cache->key.items, cache->key.count));
  if (answer != CACHE_MISS || !lasting)
    return answer;
  if (cache->shared)
    answer = (CacheAnswer)shared_keys_get(cache->shared, &cache->key);
  if (answer == CACHE_MISS && cache->folder && is_on_disk(cache))
    answer = CACHE_VALID;
  if (answer != CACHE_MISS)
    remember(cache, answer);
  return answer;
}

void cache_store(Cache *cache, CacheAnswer answer, bool lasting) {
  remember(cache, answer);
  if (lasting && cache->shared)
    shared_keys_put(cache->shared, &cache->key, answer);
  if (!lasting || answer != CACHE_VALID || !cache->folder)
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
  shared_keys_free(cache->shared);
}
