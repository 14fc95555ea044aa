#include "fuzz/subject/subject.h"
#include "tests/unit/unit.h"

static Cause cause_for(const SubjectKind *kind, Reason reason) {
  Subject subject = {.options = {.kind = kind, .pass = DEFAULT_PASS}};
  return result_cause(&subject, &(SubjectResult){.check.outcome = {.verdict = VERDICT_FAILED, .reason = reason}});
}

static void a_fault_of_the_checker_blames_no_subject(void **state) {
  (void)state;
  const SubjectKind *kinds[] = {&engine_subject, &linked_subject, &opt_subject, &llc_subject};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    Cause checker = cause_for(kinds[i], REASON_CHECKER), crash = cause_for(kinds[i], REASON_CRASH);
    assert_string_equal(checker.text, "widen's checker: Z3 refutes a step of its own proof");
    assert_true(starts_with(crash.text, kinds[i]->name ? kinds[i]->name : DEFAULT_PASS));
    cause_free(&checker);
    cause_free(&crash);
  }
}

static void a_warning_does_not_name_invalid_ir(void **state) {
  (void)state;
  char *plain = breakdown_signature(REASON_INVALID_IR, "Instruction does not dominate all uses!\n"),
       *warned = breakdown_signature(REASON_INVALID_IR, "warning: old\nInstruction does not dominate all uses!\n");
  assert_string_equal(warned, plain);
  free(plain);
  free(warned);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_fault_of_the_checker_blames_no_subject),
                                     cmocka_unit_test(a_warning_does_not_name_invalid_ir)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
