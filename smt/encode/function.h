// The behaviour of a whole function, as terms. Loops are unrolled.
#pragma once

#include "smt/encode/encoder.h"

// What is not modelled exactly is approximated in the direction that is safe for the answer wanted.
typedef enum {
  TO_PROVE,
  TO_REFUTE,
  TO_SHOW_UNDEFINED, // the caller's memory is taken to be accessible, and to hold anything
} Purpose;

typedef struct {
  Term guard;
  Term object, address; // of a stored byte
  Cell byte;
  Term epoch; // instead, for whatever an event writes
} Write;

// A call, or a volatile or atomic access.
typedef struct {
  Term guard, epoch; // the epoch that it begins
  Value instruction;
  uint32_t first_operand, operand_count;
  uint32_t write_count; // memory as it finds it
  bool sees_memory, unwinds, frees;
} Event;

typedef struct {
  Encoder *encoder;
  Side side;
  Purpose purpose;
  Term ub, returns, unfinished; // `unfinished`: still looping at the bound
  Term epoch;
  Symbolic result;
  VEC(Write) writes;
  VEC(Event) events;
  VEC(Symbolic) event_operands;
  IdList choices; // its symbols, in the order in which they were made
  uint32_t undef_count;
  Term holders;            // which object is at each address that the source accesses
  bool freezes;            // makes a choice that lasts
  const char *inexact;     // why no proof can rest on this encoding
  const char *unfaithful;  // why the solver may have excluded choices on grounds that no run shows
  const char *unsupported; // why there is no encoding
} Behaviour;

// Each cycle is followed `iterations` times in all.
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
Cell memory_byte(Behaviour *b, uint32_t write_count, Term object, Term address);
Term memory_accessible(Behaviour *b, Cell *pointer, uint64_t size, bool for_writing); // settles the pointer's object
Symbolic memory_load(Behaviour *b, Cell pointer, Type type);
void memory_store(Behaviour *b, Term guard, Cell pointer, Symbolic value);
Term object_is_local(Encoder *e, Term object);
Term object_is_shared(Encoder *e, Term object); // with callees

// refinement.c
typedef struct {
  Encoder encoder;
  Behaviour sides[2];
  Term given;     // the layout of objects
  Term violation; // the target does something that the source, with its choices, does not
  uint32_t bytes_compared;
} Refinement;

void encode_refinement(Refinement *r, Terms *terms, const World *world, Purpose purpose, unsigned iterations);
Term refinement_with_mirrored_choices(Refinement *r); // the violation, when the source chooses as the target does
static inline const char *refinement_unsupported(const Refinement *r) {
  return r->sides[SOURCE].unsupported ? r->sides[SOURCE].unsupported : r->sides[TARGET].unsupported;
}
void refinement_free(Refinement *r);
