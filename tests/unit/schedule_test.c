// How a campaign on a pass shares its time.
#include "fuzz/campaign/schedule.h"

#include "tests/unit/unit.h"

static void run(Schedule *schedule, const unsigned weights[STAGE_COUNT], unsigned batches, Cost spent[STAGE_COUNT]) {
  static const Cost costs[STAGE_COUNT] = {[STAGE_SEARCH] = 900000, [STAGE_MUTATE] = 30000, [STAGE_INVENT] = 5000};
  while (batches--) {
    Stage stage = schedule_next(schedule, weights);
    spent[stage] += costs[stage];
    schedule_charge(schedule, costs[stage]);
  }
}

static void time_goes_by_weight_whatever_a_batch_costs(void **state) {
  (void)state;
  Cost spent[STAGE_COUNT] = {0};
  run(&(Schedule){0}, (unsigned[STAGE_COUNT]){[STAGE_SEARCH] = 10, [STAGE_MUTATE] = 30, [STAGE_INVENT] = 10}, 20000,
      spent);
  assert_in_range(100 * spent[STAGE_SEARCH] / spent[STAGE_INVENT], 95, 105);
  assert_in_range(100 * spent[STAGE_MUTATE] / spent[STAGE_INVENT], 295, 305);
}

static void a_stage_that_was_idle_does_not_catch_up(void **state) {
  (void)state;
  Schedule schedule = {0};
  Cost earlier[STAGE_COUNT] = {0}, spent[STAGE_COUNT] = {0};
  run(&schedule, (unsigned[STAGE_COUNT]){[STAGE_INVENT] = 10}, 10000, earlier);
  run(&schedule, (unsigned[STAGE_COUNT]){[STAGE_MUTATE] = 10, [STAGE_INVENT] = 10}, 700, spent);
  assert_in_range(100 * spent[STAGE_MUTATE] / (spent[STAGE_INVENT] + 1), 95, 105);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(time_goes_by_weight_whatever_a_batch_costs),
                                     cmocka_unit_test(a_stage_that_was_idle_does_not_catch_up)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
