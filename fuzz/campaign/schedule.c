#include "fuzz/campaign/schedule.h"

#include "engine/support/memory.h"

Stage schedule_next(Schedule *schedule, const unsigned weights[STAGE_COUNT]) {
  Stage next = STAGE_COUNT;
  for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
    // A stage that had nothing to do has saved nothing up.
    schedule->clocks[stage] = MAX(schedule->clocks[stage], schedule->now);
    if (weights[stage] && (next == STAGE_COUNT || schedule->clocks[stage] < schedule->clocks[next]))
      next = stage;
  }
  REQUIRE(next < STAGE_COUNT);
  schedule->now = schedule->clocks[next];
  schedule->weight = weights[next];
  return schedule->stage = next;
}

void schedule_charge(Schedule *schedule, Cost cost) {
  schedule->clocks[schedule->stage] += 1 + cost / MAX(schedule->weight, 1);
}
