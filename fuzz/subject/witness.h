// The runs of a source and its target on one counterexample, and the place where they part.
#pragma once

#include "fuzz/subject/counterparts.h"
#include "smt/check/check.h"

typedef struct {
  const Function *functions[2]; // by side
  Counterparts counterparts;
  PairContext context;
  Replay replay;
  VEC(IdList) steps[2]; // by side and value: its places in the trace
  bool blames_flags;    // the target is right without its flags, so that only poison counts as a wrong value
} Witness;

// A value of the source, and what the target has in its place.
typedef struct {
  Value from, to;
} Rewrite;

Witness *witness_find(Checker *checker, const Function *source, const Function *target); // NULL unless refuted
Witness *witness_of_replay(const Replay *refuting, const Function *source, const Function *target); // may be NULL
void witness_free(Witness *w);
static inline const Run *witness_run(const Witness *w, Side side) { return &w->replay.runs[side]; }
bool witness_has_value(const Witness *w, Side side, Value v); // the run got to it
bool witness_is_poison(const Witness *w, Side side, Value v); // in some lane, when it was last computed
Scalar witness_scalar(const Witness *w, Side side, Value v);  // its first lane, likewise
// The operand that a phi or a select last passed on; 0 for any other value.
Value witness_chosen(const Witness *w, Side side, Value v);
// Whether `to` fails to refine `from`, in the bits that both have.
bool witness_differs(const Witness *w, Rewrite rewrite);
bool witness_agrees(const Witness *w, Rewrite rewrite);                   // both exist, and have one type and one value
bool witness_differs_at(const Witness *w, Rewrite rewrite, uint32_t nth); // the n-th time that each is computed, from 0
// Forgets the later rounds of loops, so that the last values are those that went into that time.
void witness_rewind(Witness *w, Rewrite rewrite, uint32_t nth);
// Whether the same input still shows a failure with an edited copy of one side.
bool witness_survives(const Witness *w, Side side, const Function *edited);

// divergence.c: the rewrite at which a wrong value begins, or zeroes if no value is wrong. Rewinds to it.
Rewrite witness_divergence(Witness *w);
