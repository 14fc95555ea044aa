#include "smt/model/effects.h"

#include "engine/ir/token.h"

static MemoryEffects everywhere(unsigned kinds) {
  MemoryEffects effects;
  memset(effects.kinds, (int)kinds, sizeof effects.kinds);
  return effects;
}

static unsigned kinds_named(const char *at) {
  if (attribute_is(at, "read") || attribute_is(at, "write"))
    return *at == 'r' ? MAY_READ : MAY_WRITE;
  return attribute_is(at, "none") ? 0 : MAY_ACCESS;
}

static const char *next_clause(const char *at) {
  at += strcspn(at, ",)");
  return at + strspn(at, ", ");
}

// LLVM prints the default first.
MemoryEffects memory_effects_stated(const char *word) {
  static const char *const names[] = {"argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"};
  _Static_assert(COUNT_OF(names) == LOCATION_OTHER, "a name for each location");
  MemoryEffects effects = {0};
  for (const char *at = word + strlen("memory("); *at && *at != ')'; at = next_clause(at)) {
    if (*token_end(at) != ':')
      effects = everywhere(kinds_named(at));
    for (Location location = 0; location < LOCATION_OTHER; location++)
      if (attribute_is(at, names[location]))
        effects.kinds[location] = (uint8_t)kinds_named(token_end(at) + strlen(": "));
  }
  return effects;
}

MemoryEffects memory_effects_allowed(const char *list) {
  MemoryEffects allowed = everywhere(MAY_ACCESS);
  for (const char *word; words_next(&list, &word);) {
    MemoryEffects stated = attribute_is(word, "memory") ? memory_effects_stated(word) : allowed;
    for (Location location = 0; location < LOCATION_COUNT; location++)
      allowed.kinds[location] &= stated.kinds[location];
  }
  return allowed;
}

bool memory_effects_within(MemoryEffects some, MemoryEffects limit) {
  for (Location location = 0; location < LOCATION_COUNT; location++)
    if (some.kinds[location] & ~limit.kinds[location])
      return false;
  return true;
}

static unsigned component_named(const char *at) {
  if (attribute_is(at, "address_is_null") || attribute_is(at, "address"))
    return attribute_is(at, "address") ? CAPTURES_ADDRESS : CAPTURES_NULLNESS;
  if (attribute_is(at, "read_provenance") || attribute_is(at, "provenance"))
    return *at == 'p' ? CAPTURES_PROVENANCE : CAPTURES_READ_PROVENANCE;
  return 0;
}

Captures captures_stated(const char *word) {
  Captures captures = {0};
  bool names_result = false;
  for (const char *at = word + strlen("captures("); *at && *at != ')'; at = next_clause(at)) {
    if (starts_with(at, "ret: ")) {
      names_result = true;
      at += strlen("ret: ");
    }
    *(names_result ? &captures.returned : &captures.other) |= component_named(at);
  }
  return names_result ? captures : (Captures){captures.other, captures.other};
}

Captures captures_allowed(const char *list) {
  Captures allowed = {CAPTURES_ALL, CAPTURES_ALL};
  for (const char *word; words_next(&list, &word);) {
    Captures stated = attribute_is(word, "captures") ? captures_stated(word) : allowed;
    allowed = (Captures){allowed.other & stated.other, allowed.returned & stated.returned};
  }
  return allowed;
}

unsigned access_kinds_allowed(const char *list) {
  return (words_imply(list, "writeonly") ? 0U : MAY_READ) | (words_imply(list, "readonly") ? 0U : MAY_WRITE);
}

static bool is_as_declared(const Function *f, Value v) { return ir_operation(f, v)->effects & EFFECT_AS_DECLARED; }

bool call_has_word(const Function *f, Value v, const char *name) {
  return is_as_declared(f, v) && words_find(ir_text(f, ir_attributes(f, v)->unmodelled), name);
}

MemoryEffects instruction_memory_effects(const Function *f, Value v) {
  unsigned effects = ir_operation(f, v)->effects;
  if (is_as_declared(f, v))
    return memory_effects_allowed(ir_text(f, ir_attributes(f, v)->unmodelled));
  return everywhere(effects & EFFECT_ORDERED ? MAY_ACCESS : 0);
}

unsigned operand_access_kinds(const Function *f, Value v, uint32_t index) {
  const Attributes *slot = ir_slot_attributes(f, v, index);
  if (slot->traits & (CLOBBERS | IN_MEMORY))
    return MAY_ACCESS;
  return instruction_memory_effects(f, v).kinds[LOCATION_ARGUMENTS] &
         (is_as_declared(f, v) ? access_kinds_allowed(ir_text(f, slot->unmodelled)) : MAY_ACCESS);
}

Captures operand_captures(const Function *f, Value v, uint32_t index) {
  return captures_allowed(is_as_declared(f, v) ? ir_text(f, ir_slot_attributes(f, v, index)->unmodelled) : "");
}
