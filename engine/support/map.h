// A hash map from 64-bit keys to non-zero 32-bit values, cleared in constant time.
#pragma once

#include "engine/support/memory.h"

typedef struct {
  uint64_t key;
  uint32_t value, generation;
} MapEntry;

typedef struct {
  MapEntry *entries;
  uint32_t capacity, count, generation;
} Map;

uint32_t map_get(const Map *map, uint64_t key); // 0 when absent
void map_put(Map *map, uint64_t key, uint32_t value);
bool map_add(Map *map, uint64_t key); // as a set: whether the key is new
void map_assign(Map *map, const Map *from);
void map_clear(Map *map);
void map_free(Map *map);

static inline uint64_t key_pair(uint32_t first, uint32_t second) { return (uint64_t)first << 32 | second; }
static inline uint64_t key_pointer(const void *pointer) { return (uint64_t)(uintptr_t)pointer; }

uint64_t hash_bytes(const void *data, size_t size);
