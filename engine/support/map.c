#include "engine/support/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size) { return XXH3_64bits(data, size); }

static MapEntry *find_slot(const Map *map, uint64_t key) {
  uint32_t mask = map->capacity - 1;
  for (uint32_t slot = (uint32_t)(((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> 32) & mask;; slot = (slot + 1) & mask) {
    MapEntry *entry = &map->entries[slot];
    if (entry->generation != map->generation || entry->key == key)
      return entry;
  }
}

uint32_t map_get(const Map *map, uint64_t key) {
  if (!map->count)
    return 0;
  const MapEntry *entry = find_slot(map, key);
  return entry->generation == map->generation ? entry->value : 0;
}

static void grow(Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? old.capacity * 4 : 64;
  map->entries = NEW(MapEntry, map->capacity);
  map->generation = MAX(old.generation, 1);
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].generation == old.generation)
      *find_slot(map, old.entries[i].key) = old.entries[i];
  free(old.entries);
}

void map_put(Map *map, uint64_t key, uint32_t value) {
  if (map->count * 2 >= map->capacity)
    grow(map);
  MapEntry *entry = find_slot(map, key);
  map->count += entry->generation != map->generation;
  *entry = (MapEntry){key, value, map->generation};
}

bool map_add(Map *map, uint64_t key) {
  if (map_get(map, key))
    return false;
  map_put(map, key, 1);
  return true;
}

void map_clear(Map *map) {
  map->count = 0;
  if (++map->generation == UINT32_MAX)
    map_free(map);
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}

void map_assign(Map *map, const Map *from) {
  MapEntry *entries = map->entries;
  if (map->capacity != from->capacity) {
    free(entries);
    entries = from->capacity ? NEW(MapEntry, from->capacity) : NULL;
  }
  *map = *from;
  map->entries = entries;
  if (entries)
    memcpy(entries, from->entries, from->capacity * sizeof *entries);
}
