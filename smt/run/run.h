// The interpreter. It is written apart from the encoding, so that each tests the other.
#pragma once

#include "smt/run/scenario.h"

typedef struct {
  Bits bits;
  uint32_t object; // of a pointer
  bool poison;
} Lane;

// Why a value is not simply what the inputs dictate.
typedef enum {
  TAINT_CHOICE = 1, // undef, a frozen poison or an any-extend went into it
  TAINT_GUESS = 2,  // something that is not modelled did
} Taint;

typedef struct {
  Type type;
  uint32_t first;  // its lanes in the run
  uint32_t recipe; // for a value that may be undef: how to draw it again
  unsigned taint;
} Datum;

typedef struct {
  uint64_t address;
  Datum undef; // if it has a recipe, this byte is byte `piece` of it
  uint32_t object, pointee, piece;
  uint32_t epoch, previous; // when it was written, and 1 + the write to the same place before it
  uint8_t bits, taint;
  bool poison, padded; // padded: the store left some of its bits unspecified
} Byte;

typedef enum { RECIPE_UNDEF, RECIPE_OPERATION, RECIPE_RESTRICTION, RECIPE_BYTES } RecipeKind;

typedef struct {
  Operation is;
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
  bool needed, read, written, captured, ended;
} ObjectUse;

typedef struct {
  Value instruction;
  Datum result;
} TraceStep;

typedef enum { RUN_GOING, RUN_RETURNED, RUN_STOPPED, RUN_UNDEFINED, RUN_UNFINISHED, RUN_UNSUPPORTED } RunEnd;

typedef struct {
  Scenario *scenario;
  const World *world;
  const Function *f;
  Side side;
  uint64_t steps_left;
  Random choices; // with state 0, the choices are the bits of `script` in turn, and then zeroes
  uint32_t script, chosen_bits;
  const Bits *favourites; // values worth choosing
  uint32_t favourite_count;

  RunEnd end;
  Value at;            // the instruction at which it ended
  const char *problem; // what was undefined or unsupported
  Datum result;
  unsigned taint;    // of what decided its path, or could have made it undefined
  const char *guess; // the first thing that it did which is not modelled
  bool bad_layout;   // the scenario's objects overlap, or break their declarations

  VEC(Lane) lanes;
  VEC(Datum) values, operands; // by value; of recipes and events
  VEC(Datum) given;            // the arguments, before their attributes apply
  VEC(Recipe) recipes;
  VEC(Byte) writes, recipe_bytes;
  VEC(RunEvent) events;
  VEC(ObjectUse) objects;
  VEC(TraceStep) trace;
  Map latest_write, access_tags;
  uint32_t extra_locals, recipe_depth;
} Run;

// Keeps the run's storage and its choices. Locals must have been matched.
void run_function(Run *run, Scenario *scenario, Side side, uint64_t steps);
void run_free(Run *run);

static inline Lane datum_lane(const Run *run, Datum datum, unsigned cell) {
  return run->lanes.items[datum.first + cell];
}
void print_datum(Buffer *out, Run *run, Datum datum);
void print_object(Buffer *out, const Run *run, uint32_t object);

// For the interpreter's own files.
void run_end(Run *run, RunEnd end, const char *problem); // unless it has ended
void run_guess(Run *run, const char *what);              // taints the whole run
unsigned run_note_guess(Run *run, const char *what);     // returns the taint for a value
Datum datum_new(Run *run, Type type, const Lane *lanes, unsigned taint);
Datum datum_undef(Run *run, Type type);
Datum datum_choice(Run *run, Type type);
Datum datum_draw(Run *run, Datum datum); // for each use
Datum datum_apply(Run *run, const Operation *is, const Datum *operands, uint32_t count);
Datum datum_restrict(Run *run, Datum datum, const Attributes *attributes);
Datum datum_from_bytes(Run *run, Type type, const Byte *bytes);
Datum datum_require_defined(Run *run, Datum datum, const char *problem);
Lane datum_bits(const Run *run, Datum datum, unsigned low, unsigned count);
Datum compute_operation(Run *run, const Operation *is, const Datum *operands, uint32_t count);
Lane compute_lane(Run *run, const Operation *is, const Lane *operands, unsigned operand_bits);
bool compute_overflow(Opcode op, Bits a, Bits b, unsigned bits, Bits *result);
Lane pointer_from_address(const Run *run, Bits address);

ObjectUse *run_object(Run *run, uint32_t object); // valid until the next call
void run_note_pointer(Run *run, Datum datum, bool captured);
void run_share(Run *run, Datum pointer, uint32_t event);       // with the callee of that event, and later ones
bool run_is_shared(Run *run, uint32_t object, uint32_t event); // for certain
bool run_is_read_only(Run *run, uint32_t object);
bool run_reach(Run *run, Lane *pointer, uint64_t size, bool for_writing); // ends the run if it is not accessible
Byte run_byte(Run *run, uint32_t object, uint64_t address, uint32_t write_count, uint32_t epoch);
Byte byte_undef(Run *run);
Byte byte_draw(Run *run, Byte byte);
void run_write(Run *run, Byte byte);
Datum run_load(Run *run, Lane pointer, Type type);
void run_store(Run *run, Lane pointer, Datum value);
void run_tag_access(Run *run, Value access, Lane pointer, uint64_t size);
bool run_known_call(Run *run, Value call, const Datum *operands); // of a memory intrinsic or free: whether it is one
const char *run_doubtful_promise(Run *run);                       // one that the finished run may have broken
const char *run_doubtful_copy(Run *run); // what it did with a byval argument, which the caller does not see
