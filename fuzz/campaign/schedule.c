#include "fuzz/campaign/schedule.h"

#include "engine/support/memory.h"

// Where its clock would stand after a long batch. So at the start, the weightiest goes first.
static uint64_t finish_of(const Schedule *schedule, const unsigned weights[STAGE_COUNT], Stage stage) {
  return schedule->clocks[stage] + MAX_COST_OF_BATCH / weights[stage];
}

Stage schedule_next(Schedule *schedule, const unsigned weights[STAGE_COUNT]) {
  Stage next = STAGE_COUNT;
  for (Stage stage = 0; stage < STAGE_COUNT; stage++)
    if (weights[stage] &&
        (next == STAGE_COUNT || finish_of(schedule, weights, stage) < finish_of(schedule, weights, next)))
      next = stage;
  REQUIRE(next < STAGE_COUNT);
  // A stage that has nothing to do saves nothing up.
  for (Stage stage = 0; stage < STAGE_COUNT; stage++)
    if (!weights[stage])
      schedule->clocks[stage] = MAX(schedule->clocks[stage], schedule->clocks[next]);
  schedule->weight = weights[next];
  return schedule->stage = next;
}

void schedule_charge(Schedule *schedule, Cost cost) {
  schedule->clocks[schedule->stage] += 1 + cost / MAX(schedule->weight, 1);
}
