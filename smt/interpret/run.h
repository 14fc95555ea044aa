// The interpreter. It is written apart from the encoding, so that each tests the other.
#pragma once

#include "smt/interpret/model.h"
#include "smt/model/obstacle.h"

typedef struct {
  Bits bits;
  uint32_t object; // of a pointer
  bool poison;
} Scalar;

// Why a value is not simply what the inputs dictate.
typedef enum {
  TAINT_CHOICE = 1,      // undef, a frozen poison, a NaN or an any-extend went into it
  TAINT_APPROXIMATE = 2, // something that is not modelled did
} Taint;

typedef struct {
  Type type;
  uint32_t first;  // its lanes in the run
  uint32_t recipe; // for a value that may be undef: how to draw it again
  unsigned taint;
} ConcreteValue;

typedef struct {
  uint64_t address;
  ConcreteValue undef; // if it has a recipe, this byte is byte `piece` of it
  uint32_t object, pointee, piece;
  uint32_t epoch, previous; // when it was written, and 1 + the write to the same place before it
  uint8_t bits, taint;
  bool poison, padded; // padded: the store left some of its bits unspecified
} Byte;

typedef enum { RECIPE_UNDEF, RECIPE_OPERATION, RECIPE_RESTRICTION, RECIPE_BYTES } RecipeKind;

typedef struct {
  Operation operation;
  const Attributes *attributes;
  RecipeKind kind;
  uint32_t first, count; // its operands, or its bytes
} Recipe;

typedef struct {
  Value instruction;
  uint32_t first_operand, operand_count, write_count;
  unsigned effects; // those that the stub has
  bool sees_memory;
} RunEvent;

typedef struct {
  uint64_t base, size;
  uint64_t lowest, highest; // that the run needed to be inside
  uint32_t object, origins; // how many arguments, loads and names yielded a pointer to it
  uint32_t direct_needs;    // other than through a pointer that was made from an integer
  uint32_t shared_from;     // the first event that can reach it, if it is an alloca; 0 if none is known to
  Text space;               // the address space of the pointers to it, once it has one
  bool has_space;
  bool needed, read, written, captured, ended;
  bool has_mixed_tags;  // accesses whose aliasing metadata may keep them apart have met in it
  bool compared;        // with another pointer into it
  bool changed_by_stub; // the run has seen a stub write or free it
} ObjectUse;

typedef struct {
  Value instruction;
  ConcreteValue result;
} TraceStep;

typedef struct {
  Value instruction; // a load, a store or an atomicrmw
  Scalar pointer;
  uint64_t size;
} RunAccess;

typedef enum { RUN_GOING, RUN_RETURNED, RUN_STOPPED, RUN_UNDEFINED, RUN_UNFINISHED, RUN_UNSUPPORTED } RunEnd;

// The state of a run as it entered a block.
typedef struct {
  Value block; // 0 if none has been taken
  uint64_t steps_left;
  uint32_t write_count, event_count, object_count, extra_locals;
  uint32_t returns; // how often the run has been in that state again
  VEC(ConcreteValue) values;
} Checkpoint;

typedef struct Run {
  const struct Run *source; // of the target: its stubs do no more than those of this run; may be NULL
  Model *model;
  const PairContext *context;
  const Function *f;
  Side side;
  uint64_t steps_left;
  unsigned access_steps; // what an access takes beyond the one step, and again for each event so far
  Random choices;        // with state 0, the choices are the bits of `script` in turn, and then zeroes
  uint32_t script, chosen_bits;
  const Bits *favourites; // values worth choosing
  uint32_t favourite_count;

  RunEnd end;
  Value at;            // the instruction at which it ended
  const char *problem; // what was undefined or unsupported
  ConcreteValue result;
  unsigned taint;         // of what decided its path, or could have made it undefined
  unsigned pending_taint; // of the value that is being computed
  Obstacle approximation; // the first thing that it did which is not modelled
  bool is_endless;        // it is unfinished, and has come back to a state that it was in
  bool bad_layout;        // the model's objects overlap, or break their declarations

  VEC(Scalar) lanes;
  VEC(ConcreteValue) values, operands; // by value; of recipes and events
  VEC(ConcreteValue) given;            // the arguments, before their attributes apply
  VEC(Recipe) recipes;
  VEC(Byte) writes, recipe_bytes;
  VEC(RunEvent) events;
  VEC(RunAccess) accesses;
  VEC(ObjectUse) objects;
  VEC(TraceStep) trace;
  Checkpoint checkpoint;
  Map latest_write, access_tags;
  uint32_t extra_locals, recipe_depth;
} Run;

// Keeps the run's storage and its choices. Locals must have been matched.
void run_function(Run *run, Model *model, Side side, uint64_t steps);
void run_free(Run *run);
bool run_is_defined(const Run *run); // it is known to the last, and without undefined behaviour

static inline Scalar concrete_scalar(const Run *run, ConcreteValue concrete, unsigned scalar) {
  return run->lanes.items[concrete.first + scalar];
}
static inline bool concrete_is_pointer(const Run *run, ConcreteValue concrete, unsigned scalar) {
  return type_scalar(run->context->pool, concrete.type, scalar).kind == TYPE_PTR;
}
void print_concrete(Buffer *out, Run *run, ConcreteValue concrete);
void print_object(Buffer *out, const Run *run, uint32_t object);

// For the interpreter's own files.
void run_end(Run *run, RunEnd end, const char *problem);     // unless it has ended
void run_approximate(Run *run, const char *what);            // taints the whole run
unsigned run_note_approximation(Run *run, const char *what); // returns the taint for a value
ConcreteValue concrete_new(Run *run, Type type, const Scalar *lanes, unsigned taint);
ConcreteValue concrete_undef(Run *run, Type type);
ConcreteValue concrete_choice(Run *run, Type type);
ConcreteValue concrete_draw(Run *run, ConcreteValue concrete); // for each use
ConcreteValue concrete_apply(Run *run, const Operation *operation, const ConcreteValue *operands, uint32_t count);
ConcreteValue concrete_restrict(Run *run, ConcreteValue concrete, const Attributes *attributes);
ConcreteValue concrete_from_bytes(Run *run, Type type, const Byte *bytes);
ConcreteValue concrete_require_defined(Run *run, ConcreteValue concrete, const char *problem);
Scalar concrete_bits(const Run *run, ConcreteValue concrete, unsigned low, unsigned count);
ConcreteValue compute_operation(Run *run, const Operation *operation, const ConcreteValue *operands, uint32_t count);
Scalar compute_scalar(Run *run, const Operation *operation, const Scalar *operands, unsigned operand_bits);
unsigned run_address_taint(Run *run, uint32_t object); // of a value that depends on where the object lies
// One operand more than the opcode has says which NaN it makes, and in its top bit which of two results.
enum { NAN_CHOICE_BITS = 5 };
Scalar compute_float(Run *run, const Operation *operation, const Scalar *operands, uint32_t count, Type from);
bool run_forbids_class(Run *run, Type type, Bits bits, unsigned classes);
Bits run_choose(Run *run, unsigned bits);
bool compute_overflow(Opcode op, Bits a, Bits b, unsigned bits, Bits *result);
Scalar pointer_from_address(const Run *run, Type type, Bits address);

void run_watch_for_cycle(Run *run, Value block); // which it has just entered

ObjectUse *run_object(Run *run, uint32_t object); // valid until the next call
void run_note_pointer(Run *run, ConcreteValue concrete, bool captured);
void run_note_space(Run *run, uint32_t object, Type pointer);
void run_share(Run *run, ConcreteValue pointer, uint32_t event); // with the callee of that event, and later ones
bool run_is_shared(Run *run, uint32_t object, uint32_t event);   // for certain
bool run_is_function(const Run *run, uint32_t object);
bool run_is_read_only(Run *run, uint32_t object);
bool run_reach(Run *run, Scalar *pointer, uint64_t size, bool for_writing); // ends the run if it is not accessible
bool run_reach_alive(Run *run, Scalar *pointer, uint64_t size);             // for a read that is no load
Byte run_byte(Run *run, uint32_t object, uint64_t address, uint32_t write_count, uint32_t epoch);
Byte byte_undef(Run *run);
Byte byte_draw(Run *run, Byte byte);
void run_write(Run *run, Byte byte);
ConcreteValue run_load(Run *run, Scalar pointer, Type type); // no aggregate
void run_store(Run *run, Scalar pointer, ConcreteValue value);
ConcreteValue run_access(Run *run, Value v);
ConcreteValue run_alloca(Run *run, Value v);
ConcreteValue run_operand(Run *run, Value v, uint32_t index);
Scalar run_defined_operand(Run *run, Value v, uint32_t index, const char *problem);
ConcreteValue run_attributes(Run *run, ConcreteValue concrete, const Attributes *attributes);
void run_event(Run *run, Value v, const ConcreteValue *operands, uint32_t count, unsigned effects);
void run_tag_access(Run *run, Value access, Scalar pointer, uint64_t size);
ConcreteValue run_known_call(Run *run, Value call, const ConcreteValue *operands); // of a memory intrinsic or free
// Whether that event of the source is an atomic access, whose bytes the target accesses in pieces or in a weaker way.
bool atomic_is_weakened(Run *source, Run *target, uint32_t event);
bool run_atomic_update(Run *run, Value v, ConcreteValue address); // returns whether the run is still exact
Obstacle run_unchecked_attribute(Run *run);                       // one that the finished run may have broken
bool run_hides_from_stubs(Run *source, uint32_t object); // an attribute or its linkage may keep a callee from it
const char *run_unchecked_object(Run *source,
                                 Run *run); // what a stub did to it, or whether it has an address of its own
const char *run_unchecked_copy(Run *run);   // what it did with a byval argument, which the caller does not see
