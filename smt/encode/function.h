// The behaviour of a whole function, as terms. Loops are unrolled.
#pragma once

#include "smt/encode/encoder.h"
#include "smt/model/obstacle.h"

// What is not modelled exactly is approximated in the direction that is safe for the answer wanted.
typedef enum {
  TO_PROVE,
  TO_REFUTE,
  TO_SHOW_UNDEFINED, // the caller's memory is taken to be accessible, and to hold anything
} Purpose;

enum { PROBE_OBJECT, PROBE_ADDRESS, PROBE_OFFSET }; // the indices of SYMBOL_PROBE
enum { NOT_STORED, WHOLE_BYTES, PIECE_BITS = 32 };

typedef struct {
  Term guard;
  Term object, address; // of a stored byte, or of the first of a range
  SymbolicScalar byte;
  unsigned piece;      // which byte of which width it is, if that is not whole bytes; otherwise WHOLE_BYTES
  Term synchronized;   // as the behaviour had it then
  Term epoch;          // instead, for whatever an event writes
  bool may_be_undef;   // what the event writes
  Term length;         // of a range, which is filled with `byte` or copied; otherwise 0
  SymbolicScalar from; // of a range that is copied
  Symbolic whole;      // on the last byte of a store: its value,
  Term start;          // and its address
} Write;

// The bytes that a load, a store or a memory intrinsic touches.
typedef struct {
  Term guard, epoch;
  Term object, address, size;
  Value instruction, pointer;
  bool writes;
} MemoryAccess;

// A call, or a volatile or atomic access.
typedef struct {
  Term guard, epoch; // the epoch that it begins
  Term ub_before;
  bool follows_choice; // one that lasts
  Value instruction;
  uint32_t first_operand, operand_count;
  uint32_t write_count; // memory as it finds it
  bool sees_memory, writes, unwinds, frees;
} Event;

typedef struct Behaviour {
  Encoder *encoder;
  const struct Behaviour *source; // of the target, in a refinement
  Side side;
  Purpose purpose;
  Term ub, returns, unfinished; // `unfinished`: still looping at the bound
  Term epoch;
  Term synchronized; // the last epoch at whose beginning another thread may have acted
  Symbolic result;
  VEC(Write) writes;
  VEC(MemoryAccess) accesses;
  struct Aliasing *aliasing; // worked out from them when it is first needed
  VEC(Event) events;
  VEC(Symbolic) event_operands;
  IdList accessed; // each address, and the bits of each stored scalar, in order
  IdList choices;  // its symbols, in the order in which they were made
  uint32_t undef_count, copied_reads;
  Term holders;                 // which object is at each address that the source accesses
  IdList copies;                // the objects of byval arguments that no callee can reach
  bool may_move_undef;          // a call so far may have copied undef to other memory
  Term reads_moved_undef;       // a load gets a byte that such a call wrote, which is encoded as if it were not undef
  bool freezes;                 // makes a choice that lasts
  Value at;                     // the instruction that is being encoded
  Obstacle proof_approximation; // why no proof can rest on this encoding
  Obstacle refutation_approximation; // why the solver may have excluded choices on grounds that no run shows
  const char *unsupported;           // why there is no encoding
} Behaviour;

static inline Obstacle behaviour_obstacle(const Behaviour *b, const char *what) {
  return (Obstacle){what, b->encoder->context->functions[b->side], b->at, NULL};
}

// Each cycle is followed `iterations` times in all.
void encode_target(Behaviour *b, const Behaviour *source, unsigned iterations);
void encode_function(Behaviour *b, Encoder *e, Side side, Purpose purpose, unsigned iterations);
void behaviour_free(Behaviour *b);

// undef.c
Symbolic behaviour_fresh(Behaviour *b, Type type, bool is_undef); // a choice, or an undef
bool symbolic_has_undef(const Encoder *e, Symbolic value);
Symbolic behaviour_use(Behaviour *b, Symbolic value); // the same set of values, independent of other uses
Symbolic behaviour_pin(Behaviour *b, Symbolic value); // one member of the set, by choice
Term behaviour_pin_term(Behaviour *b, Term t);
Term behaviour_undefined(Behaviour *b, Symbolic value); // poison, or able to take two values

// memory.c
SymbolicScalar memory_byte(Behaviour *b, uint32_t write_count, Term object, Term address);
// These take a settled pointer, and no aggregate.
Symbolic memory_load(Behaviour *b, Term guard, SymbolicScalar pointer, Type type); // right where the guard holds
void memory_store(Behaviour *b, Term guard, SymbolicScalar pointer, Symbolic value);
void memory_fill(Behaviour *b, Term guard, SymbolicScalar pointer, Term length, Symbolic byte);
void memory_copy(Behaviour *b, Term guard, SymbolicScalar to, SymbolicScalar from, Term length);
bool memory_has_ranges(const Behaviour *b);
Term memory_is_written(Behaviour *b,
                       const Write *like); // the function stores to that byte between the same synchronizations
Term memory_piece(Behaviour *b, uint32_t write_count, Term object, Term address); // of the last store, or NOT_STORED
bool memory_has_pieces(const Behaviour *b);

// object.c
Term object_from_outside(Encoder *e, Term object); // never the mark of an integer
Term object_is_local(Encoder *e, Term object);     // an alloca, or an allocation that the target does without
Term object_is_alloca(Encoder *e, Term object);
Term object_is_shared(Encoder *e, Term object); // with callees
Term objects_equal(Encoder *e, Term a, Term b);
Term object_is_writable_by_events(const Behaviour *b, Term object);
Term object_reached(Encoder *e, Term object, Term holder); // `holder`, if the pointer is made from an integer
bool is_waved_through(const Behaviour *b, SymbolicScalar pointer);
// Settles the pointer, which is of this type: it gets the object that it reaches, and its flat address.
Term memory_accessible(Behaviour *b, Type type, SymbolicScalar *pointer, Term size, bool for_writing);
Term memory_size(Encoder *e, uint64_t bytes);
Term range_holds(Encoder *e, Term start, Term length, Term address);
Term ranges_overlap(Encoder *e, Term a, Term a_length, Term b, Term b_length); // if neither is empty

// aliasing.c
void aliasing_free(Behaviour *b);
Term aliasing_is_broken(Behaviour *source); // for certain
// Where it holds, the event of a defined source does not read that byte.
Term hidden_from_event(Behaviour *source, const Event *event, Term object, Term address);

// refinement.c
typedef struct {
  SymbolicScalar source, target;
} Wish;

typedef struct {
  Encoder encoder;
  Behaviour sides[2];
  Term given;          // the layout of objects
  Term violation;      // the target does something that the source, with its choices, does not
  Term invented_store; // it writes a shared byte that the source does not
  bool ub_excuses_all; // so that a violation says that the source is defined
  VEC(Wish) wishes;    // the values that are compared
  uint32_t bytes_compared;
} Refinement;

void encode_refinement(Refinement *r, Terms *terms, const PairContext *context, Purpose purpose, unsigned iterations);
static inline const char *refinement_unsupported(const Refinement *r) {
  return r->sides[SOURCE].unsupported ? r->sides[SOURCE].unsupported : r->sides[TARGET].unsupported;
}
void refinement_free(Refinement *r);

// governed.c
// Whether the target may break noalias, readonly, captures or a tag where the source does not. If so, `why` names one.
Term governed_violation(Refinement *r, Obstacle *why);

// tactics.c
typedef enum {
  TACTIC_MIRROR, // the source chooses as the target does
  TACTIC_MATCH,  // it works back from the target's values
  TACTIC_SPOIL,  // it tries to be poison or undefined
  TACTIC_COUNT
} Tactic;

Term violation_under(Refinement *r, Tactic tactic); // in which the source has no choice left
