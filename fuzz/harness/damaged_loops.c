// Induction against unrolling and running. LLVM rewrites a loop, the result is damaged, and what lockstep alone then
// proves must have no counterexample.
#include "fuzz/harness/damaged_loops.h"

#include "engine/ir/print.h"
#include "engine/ir/same.h"
#include "engine/ir/verify.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/reader.h"
#include "fuzz/generate/loops.h"
#include "fuzz/harness/damage.h"

enum { DAMAGED_COPIES = 4, MAX_ATTEMPTS = 40, LOOP_PERCENT = 10 };

#define PROMOTED "sroa,instsimplify,"
#define ROTATED PROMOTED "loop(loop-rotate),"

// What comes before the step, and the step.
static const char *const steps[][2] = {
    {"instsimplify", "sroa"},
    {"instsimplify", "loop-mssa(licm)"},
    {PROMOTED "lcssa", "loop(loop-rotate)"},
    {PROMOTED "lcssa", "loop(indvars)"},
    {ROTATED "lcssa", "loop(indvars)"},
    {ROTATED "loop(indvars)", "loop(loop-reduce)"},
    {ROTATED "loop(indvars)", "loop(loop-deletion)"},
    {ROTATED "lcssa", "loop-mssa(licm)"},
    {ROTATED "lcssa", "loop-unroll<O3>"},
    {ROTATED "lcssa", "gvn,dse"},
    {ROTATED "lcssa", "loop-mssa(simple-loop-unswitch<nontrivial>)"},
};

static Module *after_passes(Pool *pool, const char *text, const char *pipeline) {
  Buffer out = {0};
  Module *module = llvm_run_passes(&out, text, pipeline, &(StringList){0}, false) == PASSES_RAN
                       ? read_printed_module(pool, out.items, &(Error){0})
                       : NULL;
  vec_free(&out);
  return module;
}

static Function *damaged_copy(const Function *f, Random *random) {
  for (unsigned i = 0; i < MAX_ATTEMPTS; i++) {
    Function *copy = function_clone(f);
    damage(copy, random);
    if (ir_verify(copy, &(Error){0}) && !functions_same(f, copy))
      return copy;
    function_free(copy);
  }
  return function_clone(f);
}

static bool is_wrongly_proved(Harness *harness, const Function *source, const Function *target, LoopCounts *counts) {
  counts->pairs++;
  if (!check_proves_in_lockstep(harness->checker, source, target))
    return false;
  counts->proved++;
  Outcome second = check_pair(harness->second_opinion, source, target);
  bool is_refuted = second.verdict == VERDICT_REFUTED;
  outcome_free(&second);
  return is_refuted;
}

bool damaged_loops_agree(Harness *harness, Random *random, LoopCounts *counts, Buffer *wrong_pair) {
  const char *const *step = ONE_OF(steps, random);
  Buffer text = {0};
  Pool pool = {0};
  generate_loops(&text, random);
  Module *before = after_passes(&pool, text.items, step[0]),
         *after = before ? after_passes(&pool, before->text, step[1]) : NULL;
  REQUIRE(after);
  const Function *source = before->functions.items[0], *rewritten = after->functions.items[0];
  bool agree = true;
  for (unsigned i = 0; agree && i <= DAMAGED_COPIES; i++) {
    Function *target = i ? damaged_copy(rewritten, random) : function_clone(rewritten);
    agree = !is_wrongly_proved(harness, source, target, counts);
    if (!agree)
      ir_print_pair(wrong_pair, source, target);
    function_free(target);
  }
  module_free(before);
  module_free(after);
  pool_free(&pool);
  vec_free(&text);
  return agree;
}

SubjectResult check_paranoid_with_loops(Harness *harness, const Function *f) {
  SubjectResult result = check_paranoid(harness, f);
  Buffer seed = {0}, pair = {0};
  ir_print_alone(&seed, f);
  Random random = {hash_bytes(seed.items, seed.count)};
  if (result.check.outcome.verdict == VERDICT_PROVED && random_percent(&random, LOOP_PERCENT) &&
      !damaged_loops_agree(harness, &random, &(LoopCounts){0}, &pair)) {
    subject_result_free(&result);
    result = checker_fault("a loop is proved, which has a counterexample", pair.items, "");
  }
  vec_free(&seed);
  vec_free(&pair);
  return result;
}
