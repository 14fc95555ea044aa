// What memory(...), captures(...) and their like say, in a form that can be compared.
#pragma once

#include "engine/ir/ir.h"

typedef enum { MAY_READ = 1, MAY_WRITE = 2, MAY_ACCESS = MAY_READ | MAY_WRITE } AccessKind;

typedef enum {
  LOCATION_ARGUMENTS,
  LOCATION_INACCESSIBLE,
  LOCATION_ERRNO,
  LOCATION_TARGET_0,
  LOCATION_TARGET_1,
  LOCATION_OTHER,
  LOCATION_COUNT
} Location;

typedef struct {
  uint8_t kinds[LOCATION_COUNT]; // AccessKinds
} MemoryEffects;

// Each includes the one before it of its pair.
typedef enum {
  CAPTURES_NULLNESS = 1,
  CAPTURES_ADDRESS = 3,
  CAPTURES_READ_PROVENANCE = 4,
  CAPTURES_PROVENANCE = 12,
  CAPTURES_ALL = CAPTURES_ADDRESS | CAPTURES_PROVENANCE,
} CaptureComponent;

typedef struct {
  unsigned other, returned; // CaptureComponents
} Captures;

MemoryEffects memory_effects_stated(const char *word);
MemoryEffects memory_effects_allowed(const char *list); // by all the words of the list together
bool memory_effects_within(MemoryEffects some, MemoryEffects limit);
Captures captures_stated(const char *word);
Captures captures_allowed(const char *list);
static inline bool captures_within(Captures some, Captures limit) {
  return !(some.other & ~limit.other) && !(some.returned & ~limit.returned);
}
unsigned access_kinds_allowed(const char *list); // by readonly, writeonly and readnone

// Of an opaque instruction.
MemoryEffects instruction_memory_effects(const Function *f, Value v);
unsigned operand_access_kinds(const Function *f, Value v, uint32_t index); // through that pointer
Captures operand_captures(const Function *f, Value v, uint32_t index);
bool call_has_word(const Function *f, Value v, const char *name);
