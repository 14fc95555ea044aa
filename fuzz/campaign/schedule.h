// How a campaign on a pass shares its time between the stages. The time is an estimate from the sizes of functions and
// the solver's work, and not the clock's, so that a run can be repeated.
#pragma once

#include <stdint.h>

typedef uint64_t Cost; // about a microsecond

enum {
  COST_OF_A_LINE = 12,        // for LLVM to read it, work on it and print it
  COST_OF_A_PROCESS = 15000,  // which other options need
  MAX_COST_OF_BATCH = 300000, // what is left of a batch is then dropped, since it is much like the rest
};

typedef enum {
  STAGE_SEARCH,
  STAGE_WAITING,
  STAGE_MUTATE,
  STAGE_GENOMES,
  STAGE_INVENT,
  STAGE_ENUMERATE,
  STAGE_COUNT
} Stage;

// Fair queueing: each stage has a clock that runs as it spends, and the more slowly the greater its weight.
typedef struct {
  uint64_t clocks[STAGE_COUNT];
  unsigned weight; // of the last stage that was chosen
  Stage stage;
} Schedule;

// The one that is furthest behind, of those that have a weight. One must have.
Stage schedule_next(Schedule *schedule, const unsigned weights[STAGE_COUNT]);
void schedule_charge(Schedule *schedule, Cost cost); // to the last stage that was chosen
