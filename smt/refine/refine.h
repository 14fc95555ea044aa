// Proves that one expression refines another, looking only at where they differ.
#pragma once

#include "smt/encode/encoder.h"
#include "smt/refine/expr.h"
#include "smt/solver/ladder.h"

typedef enum {
  GOAL_REFINES,
  GOAL_ADDRESS, // the source is an address that is accessed: the target reaches the same bytes
  GOAL_IMPLIES, // the source is true: so is the target
} GoalKind;

typedef struct {
  GoalKind kind;
  Expr source, target;
  const Expr *facts; // each is true, and neither poison nor undef
  uint32_t fact_count;
} Goal;

// A goal cut loose from what its two sides share, and encoded.
typedef struct {
  VEC(struct Reached {
    Expr expr;
    uint8_t sides, slack;
  }) frontier;
  Map expanded, encoded, occurrences;
  VEC(Symbolic) symbolics;
  Term known; // of the unknowns
  uint32_t unknowns, steps;
  enum { CHOOSE_IN_TURN, CHOOSE_MIRRORED, CHOOSE_ONES, CHOOSE_LANE } strategy; // of the source, for each use of undef
  IdList their_undefs;  // the bits of each integer or lane of undef that the target uses
  uint32_t lane, lanes; // which to take, of the target's vectors
  uint32_t uses, draw;  // the most that the target makes of one value that may be undef; which of them a fact is about
  bool has_repeats, source_chose, can_grow;
} Cone;

typedef struct {
  Ladder *ladder;
  Exprs exprs;
  Encoder encoder;
  Cone cone;
  Map attempts;    // by pair: 1 if it is proved, else 2 + the effort that has failed
  Map failures;    // by the hash of a goal with facts: 1 + the effort that has failed
  Map proofs;      // by pair: 1 + where the facts that have proved it begin
  IdList premises; // those facts, each list ending in 0
} Refiner;

void refiner_reset(Refiner *r, const PairContext *context);
void refiner_free(Refiner *r);
Expr refiner_evaluate(Refiner *r, Expr e); // the number that an operation on numbers gives, or else `e`
bool refiner_prove(Refiner *r, Goal goal, Effort effort);

enum { MAX_SLACK = 200 };
// `slack` is how many levels of shared expressions are kept.
bool cone_prove(Refiner *r, const Goal *goal, unsigned slack, Effort effort);
// Looks briefly for values of `count` successive integer leaves under which the goal fails. They are only a hint.
bool cone_refute(Refiner *r, const Goal *goal, Expr first_leaf, uint32_t count, Bits *values);
void cone_free(Cone *w);
