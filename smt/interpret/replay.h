// Running both sides of a check on one model, to find, confirm and explain a counterexample.
#pragma once

#include "smt/interpret/run.h"
#include "smt/model/verdict.h"

typedef enum { AT_END, AT_RESULT, AT_EVENT, AT_OPERAND, AT_BYTE } Place;

typedef struct {
  Reason reason;          // REASON_NONE when the target's run refines the source's
  Obstacle approximation; // why it may not be a real difference
  bool by_choice;         // another choice of the source might match
  Place place;
  uint32_t event, operand; // 1 + the event's index; 0 at the return
  ConcreteValue drawn[2];  // the values, by side
  Byte bytes[2];
} Difference;

enum { MAX_CANDIDATES = 6 };

typedef struct {
  Model model;
  Run runs[2];
  Difference difference;
  // From the last search: inputs on which the two differ, unless the source can choose otherwise.
  Model candidates[MAX_CANDIDATES];
  uint32_t candidate_count, doubts; // the second counts all that were tried as one
  uint64_t steps, steps_taken;      // that one run may take; by all so far
  uint64_t target_seed;             // for its choices
  VEC(Bits) favourites;
} Replay;

Difference runs_compare(Run *source, Run *target);
// Runs both sides. Returns whether they differ beyond doubt, whatever the source chooses.
bool replay_differs(Replay *replay);
bool replay_search(Replay *replay, const PairContext *context, unsigned tries);
// For a fault that takes many trips to show. It stops once its runs have taken that many steps.
bool replay_search_long(Replay *replay, const PairContext *context, const Suggestions *suggestions, uint64_t steps);
// Invents inputs, steering towards those on which the source is defined, until `found`, which must run the source, says
// so.
bool replay_walk(Replay *replay, const PairContext *context, unsigned tries, bool (*found)(Replay *, uint64_t seed));
// For a model in which the solver has already excluded every choice of the source.
bool replay_confirm(Replay *replay);
void replay_simplify(Replay *replay);
Counterexample *replay_describe(Replay *replay);
void replay_free(Replay *replay);
