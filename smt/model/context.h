// What the two sides of a check share: the data layout, and a number for each global and each alloca.
#pragma once

#include "engine/ir/ir.h"
#include "smt/term/symbol.h"

typedef enum { SOURCE, TARGET } Side;

typedef struct {
  uint64_t size; // 0 when it is not a constant
  unsigned align_log2;
  Value allocas[2];    // by side; 0 where the side has none
  bool starts_dead[2]; // by side
  bool escapes;        // a call may reach it
} Local;

typedef struct {
  const Function *functions[2];
  Pool *pool;
  unsigned pointer_bits;
  unsigned address_bits; // that every pointer of the pair can index
  bool big_endian, null_is_valid;
  bool has_undef;    // whether any value on either side can be undef
  bool leaks_undef;  // whether what a load or a call yields can be
  bool undef_inputs; // arguments may be undef
  bool same_ids;     // the target is the source, edited in place
  Text governed_by;  // what allows only an identical body to be proved, or 0
  VEC(Global) globals;
  Map global_objects; // by name
  VEC(Local) locals;
  Map local_objects;     // by side and value
  Map defined_arguments; // by index: those that are not undef even so
} PairContext;

// Fails, saying why, if the functions cannot be compared. The pair context must be freed in either case.
// Lists of values for a function's arguments, end to end. Only those of scalar integers mean anything.
typedef VEC(Bits) Suggestions;

bool context_build(PairContext *context, const Function *source, const Function *target, Error *error);
void context_allow_undef_inputs(PairContext *context);
bool argument_may_be_undef(const PairContext *context, uint32_t index);
// Numbers the allocas, and each allocation on the heap that the target does without.
void context_match_locals(PairContext *context);
bool context_target_calls(const PairContext *context, const Operation *call);
void context_free(PairContext *context);

static inline uint32_t context_global_object(const PairContext *context, Text name) {
  return map_get(&context->global_objects, name);
}
static inline uint32_t context_local_object(const PairContext *context, Side side, Value alloca) {
  return map_get(&context->local_objects, key_pair(side, alloca));
}
const Global *context_global(const PairContext *context, uint32_t object); // NULL for any other object
const Local *context_local(const PairContext *context, uint32_t object);
