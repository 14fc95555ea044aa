// The fast checker against Z3 on whole functions. Right rewrites test little, so the engine is given a fault, and its
// result is damaged.
#include "fuzz/harness/harness.h"

#include "fuzz/harness/damage.h"

enum { MAX_INSTRUCTIONS = 16 }; // Z3 is too slow on more, and such inputs only meet the fast checker

static const SubjectResult agreement = {.check.outcome.verdict = VERDICT_PROVED};

static SubjectResult disagreement(const Function *before, const Function *after, const char *what) {
  return (SubjectResult){.check = {.outcome = outcome_of(VERDICT_FAILED, REASON_NONE, "%s", what),
                                   .before = function_clone(before),
                                   .after = function_clone(after)},
                         .signature = copy_string(what)};
}

static bool contradict(Verdict a, Verdict b) {
  return (a == VERDICT_PROVED && b == VERDICT_REFUTED) || (a == VERDICT_REFUTED && b == VERDICT_PROVED);
}

// The damage is made as a commit, so that the changed-window check meets it too.
static SubjectResult compare_on_damage(Harness *harness, const Function *f, const Function *promoted, Random *random) {
  Validator *validator = &harness->subject.validator;
  Function *damaged = function_clone(promoted);
  Observer observer = validator_begin(validator, damaged);
  damage(damaged, random);
  observer.notify(observer.state, &(TxnEvent){.kind = EVENT_COMMIT, .decision = COVER_NONE});
  CheckResult local = validator_end(validator);
  SubjectResult result = agreement;
  if (validator->contradicted) {
    result = disagreement(promoted, damaged, "a commit is proved, which Z3 refutes on the whole function");
  } else if (local.outcome.verdict != VERDICT_FAILED) {
    Outcome fast = check_pair(harness->checker, f, damaged), slow = check_pair(harness->second_opinion, f, damaged);
    if (contradict(fast.verdict, slow.verdict))
      result = disagreement(f, damaged,
                            fast.verdict == VERDICT_PROVED ? "a pair is proved, which Z3 refutes"
                                                           : "a pair is refuted, which Z3 proves");
    outcome_free(&fast);
    outcome_free(&slow);
  }
  check_result_free(&local);
  function_free(damaged);
  return result;
}

SubjectResult check_paranoid(Harness *harness, const Function *f) {
  Subject *subject = &harness->subject;
  if (function_size(f) > MAX_INSTRUCTIONS)
    return check_engine(harness, f);
  Random random = {function_size(f) * 1000003ULL + f->uses.count};
  subject->validator.options.paranoid_every = 1;
  subject->options.exercise = false;
  if (!harness->settings.plant)
    subject->options.engine.plant =
        random_percent(&random, 50)
            ? PLANT_E1_KEEPS_KIND + random_below(&random, PLANT_EXTLOAD_BEFORE_LOAD - PLANT_E1_KEEPS_KIND)
            : PLANT_NONE;
  SubjectResult planted = check_engine(harness, f), result = agreement;
  if (subject->validator.contradicted)
    result = disagreement(planted.check.before, planted.check.after,
                          "a commit is proved, which Z3 refutes on the whole function");
  else if (planted.check.outcome.verdict == VERDICT_PROVED)
    result = compare_on_damage(harness, f, planted.check.after, &random);
  subject->validator.options.paranoid_every = 0;
  result.changed = planted.changed;
  subject_result_free(&planted);
  return result;
}
