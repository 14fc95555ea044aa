// What the two sides of a check share: the data layout, and a number for each global and each alloca.
#pragma once

#include "engine/ir/ir.h"
#include "smt/question.h"

typedef enum { SOURCE, TARGET } Side;

typedef struct {
  uint64_t size; // 0 when it is not a constant
  unsigned align_log2;
  Value allocas[2]; // by side; 0 where the side has none
  bool escapes;     // a call may reach it
} Local;

typedef struct {
  const Function *functions[2];
  Pool *pool;
  unsigned pointer_bits;
  bool big_endian, null_is_valid;
  bool has_undef;   // whether any value on either side can be undef
  bool leaks_undef; // whether what a load or a call yields can be
  bool same_ids;    // the target is the source, edited in place
  VEC(Global) globals;
  Map global_objects; // by name
  VEC(Local) locals;
  Map local_objects; // by side and value
} World;

// Fails, saying why, if the functions cannot be compared. The world must be freed in either case.
bool world_build(World *world, const Function *source, const Function *target, Error *error);
void world_match_locals(World *world);
void world_free(World *world);

static inline uint32_t world_global_object(const World *world, Text name) {
  return map_get(&world->global_objects, name);
}
static inline uint32_t world_local_object(const World *world, Side side, Value alloca) {
  return map_get(&world->local_objects, key_pair(side, alloca));
}
const Global *world_global(const World *world, uint32_t object); // NULL for any other object
const Local *world_local(const World *world, uint32_t object);
