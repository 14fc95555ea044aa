// No damaged loop is proved, though most of LLVM's own rewrites and many harmless damages are.
// LOOPS_SEED and LOOPS_ROUNDS give a longer run.
#include "fuzz/harness/damaged_loops.h"

#include "tests/unit/unit.h"

static uint64_t setting(const char *name, uint64_t otherwise) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

static void damaged_loops_are_not_proved(void **state) {
  (void)state;
  Harness harness;
  LoopCounts counts = {0};
  Buffer wrong = {0};
  harness_open(&harness, &(HarnessSettings){.kind = HARNESS_PARANOID, .budget = 1000000, .confirming = CONFIRM_NOTHING},
               true);
  for (uint64_t seed = setting("LOOPS_SEED", 1), left = setting("LOOPS_ROUNDS", 12); left--; seed++)
    if (!damaged_loops_agree(&harness, &(Random){seed}, &counts, &wrong))
      fail_msg("seed %llu:\n%s", (unsigned long long)seed, wrong.items);
  harness_close(&harness);
  print_message("%llu of %llu pairs were proved\n", (unsigned long long)counts.proved,
                (unsigned long long)counts.pairs);
  assert_in_range(counts.proved, counts.pairs / 5, counts.pairs * 9 / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_loops_are_not_proved)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
