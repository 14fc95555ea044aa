#include "fuzz/campaign/probe.h"
#include "tests/unit/unit.h"

static void assert_settings(Knobs knobs, const char *expected) {
  Buffer all = {0};
  VEC_EACH (knob, &knobs) {
    VEC_EACH (setting, &knob->settings)
      buffer_printf(&all, "%s ", *setting);
    buffer_add(&all, knob->names_pass ? "! " : "| ");
  }
  assert_string_equal(buffer_string(&all), expected);
  vec_free(&all);
  knobs_free(&knobs);
}

static void each_kind_of_option_gets_its_values(void **state) {
  (void)state;
  const char *listing = "OPTIONS:\n"
                        "  Optimizations available:\n"
                        "      --a-legacy-pass   - Is no option\n"
                        "  --fold-more           - Fold more in Loop Folder\n"
                        "  --fold-depth=<uint>   - How deep\n"
                        "  --fold-cost=<int>     - How dear\n"
                        "  --fold-list=<string>  - Where to read them\n"
                        "  --fold-style=<value>  - How\n"
                        "    =left               -   From the left\n"
                        "    =wild               -   Unsafe, but quick\n"
                        "  -S                    - As text\n";
  assert_settings(knobs_of_options(listing, "function(loop-folder)"),
                  "-fold-more=true -fold-more=false ! -fold-depth=0 -fold-depth=1 -fold-depth=4 -fold-depth=64 | "
                  "-fold-cost=0 -fold-cost=1 -fold-cost=64 -fold-cost=-64 | -fold-style=left | ");
}

static void what_permits_wrong_code_or_reports_is_left_alone(void **state) {
  (void)state;
  const char *listing = "  --fold-freely          - Assume that nothing overflows\n"
                        "  --enable-unsafe-fold   - Fold\n"
                        "  --fold-no-inf-fp-math  - Fold\n"
                        "  --disable-fold-checks  - Fold\n"
                        "  --fold-graph           - View the graph\n"
                        "  --print-folds          - Each one\n"
                        "  --fold-sprint          - Is about something else\n";
  assert_settings(knobs_of_options(listing, ""), "-fold-sprint=true -fold-sprint=false | ");
}

static void features_and_processors_are_told_apart(void **state) {
  (void)state;
  const char *listing = "Available CPUs for this target:\n\n  tiny - Select the tiny processor.\n\n"
                        "Available features for this target:\n\n  m    - Multiplies.\n  odd  - Unsafe folding.\n\n"
                        "Use +feature to enable a feature\nAvailable CPUs for this target:\n\n  tiny - Again.\n";
  StringList cpus = {0};
  assert_settings(knobs_of_features(listing, &cpus), "-mattr=+m -mattr=-m | ");
  assert_int_equal(cpus.count, 1);
  assert_string_equal(cpus.items[0], "-mcpu=tiny");
  string_list_free(&cpus);
}

static void an_argument_sets_only_its_own_option(void **state) {
  (void)state;
  StringList given = {(char *[]){"--fold", "-O3", "-mattr=+m", "-depth=2"}, 4, 4};
  const char *set[] = {"-fold=false", "-O=1", "-mattr=-m", "-depth=4"};
  const char *others[] = {"-fold-more=true", "-fol=true", "-mattr=+mp", "-depth2=1"};
  for (size_t i = 0; i < COUNT_OF(set); i++) {
    assert_true(arguments_set(&given, set[i]));
    assert_false(arguments_set(&given, others[i]));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_of_option_gets_its_values),
                                     cmocka_unit_test(what_permits_wrong_code_or_reports_is_left_alone),
                                     cmocka_unit_test(features_and_processors_are_told_apart),
                                     cmocka_unit_test(an_argument_sets_only_its_own_option)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
