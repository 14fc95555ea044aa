// Our own fuzzing loop. LLVM is not instrumented, and is fastest on many functions at once, so inputs go in batches and
// are judged by the shape of what the pass changed. It also runs the engine where neither fuzzer is to be had.
#include "fuzz/campaign/campaign.h"

#include "engine/ir/print.h"
#include "engine/support/file.h"
#include "fuzz/campaign/feature_corpus.h"
#include "fuzz/campaign/fit.h"
#include "fuzz/campaign/record.h"
#include "fuzz/campaign/variation.h"

#include <stdio.h>

enum {
  FRESH_PERCENT = 10, // a mutation often starts afresh too
  CROSSING_PERCENT = 10,
  PRUNED_ABOVE = 5000,
  MAX_KEPT_DIFFERENCES = 100,
  BATCH_GROWTH = 8
};

typedef struct {
  Campaign *campaign;
  SharedStats *stats;
  Random random;
  FeatureCorpus feature_corpus;
  Variation *variation;
  StringList stored; // paths that are still to be replayed
  bool prunes;
  Features features; // of the input in hand
} Loop;

typedef struct {
  Genome genome;
  char *path; // if it is replayed
} Input;

static void draw(Loop *loop, Input *input) {
  Random *random = &loop->random;
  input->path = loop->stored.count ? vec_pop(&loop->stored) : NULL;
  if (input->path) {
    Buffer contents = {0};
    file_read(input->path, &contents, &(Error){0});
    genome_read(&input->genome, contents.items, contents.count);
    vec_free(&contents);
  } else if (!loop->feature_corpus.all.count || random_percent(random, FRESH_PERCENT)) {
    genome_invent(&input->genome, random);
  } else if (random_percent(random, CROSSING_PERCENT)) {
    Genome mate;
    feature_corpus_draw(&loop->feature_corpus, random, &input->genome);
    feature_corpus_draw(&loop->feature_corpus, random, &mate);
    genome_cross(&input->genome, &mate, random);
  } else {
    feature_corpus_draw(&loop->feature_corpus, random, &input->genome);
    genome_mutate(&input->genome, random);
  }
}

static void settle(Loop *loop, Input *input) {
  bool is_novel = feature_corpus_offer(&loop->feature_corpus, &loop->features, &input->genome);
  uint8_t bytes[MAX_GENOME_BYTES];
  if (is_novel && !input->path)
    stats_keep(loop->stats, "corpus", "", bytes, genome_write(&input->genome, bytes, sizeof bytes));
  else if (!is_novel && input->path && loop->prunes)
    remove(input->path);
  loop->features.count = 0;
  free(input->path);
}

static Buffer print_input(const Loop *loop, const Function *f, bool with_batch) {
  VEC(NamedFunction) functions = {0};
  Buffer text = {0};
  vec_push(&functions, (NamedFunction){f, "f"});
  VEC_EACH (other, &f->module->functions)
    if (with_batch && *other != f)
      vec_push(&functions, (NamedFunction){*other, NULL});
  subject_print_run_line(&text, &loop->campaign->subject, f->module);
  ir_print_module(&text, functions.items, functions.count);
  vec_free(&functions);
  return text;
}

static void keep_function(Loop *loop, const Function *f, const char *subfolder) {
  Buffer text = print_input(loop, f, false);
  if (subfolder)
    stats_keep(loop->stats, subfolder, ".ll", text.items, text.count);
  else
    stats_note_undecided(loop->stats, text.items);
  vec_free(&text);
}

// A crash may need the other functions of its batch, so they follow.
static void hand_in(Loop *loop, const Function *f, const SubjectResult *result) {
  Cause cause = result_cause(&loop->campaign->subject, result);
  Reason reason = result->check.outcome.reason;
  if (stats_wants(loop->stats, cause)) {
    Buffer text = print_input(loop, f, reason == REASON_CRASH || reason == REASON_INVALID_IR);
    stats_hand_in(loop->stats, ".ll", text.items, text.count);
    vec_free(&text);
  }
  cause_free(&cause);
}

// It is not checked, but a change that both builds make is still a good place from which to look for one that differs.
static void note_same_as_baseline(Loop *loop, const Function *f, const SubjectOutput *output, bool changed) {
  Counts *counts = &loop->stats->counts;
  bool is_tested = changed || loop->campaign->subject.options.kind->runs_code;
  counts->executions++;
  counts->changed += is_tested;
  counts->same_as_baseline += is_tested;
  counts->wasted += !is_tested;
  if (changed)
    features_of_change(&loop->features, f, output->function);
}

static void note_result(Loop *loop, const Function *f, const SubjectResult *result) {
  const Subject *subject = &loop->campaign->subject;
  Counts *counts = &loop->stats->counts;
  const Outcome *outcome = &result->check.outcome;
  bool is_machine = subject->options.kind->runs_code,
       is_tested =
           is_machine ? outcome->verdict == VERDICT_BOUNDED || outcome->verdict == VERDICT_REFUTED : result->changed;
  counts->executions++;
  counts->changed += is_tested;
  counts->wasted += !is_tested;
  counts->gained += result->promotions > 0;
  counts->lost += result->promotions < 0;
  if (result->changed)
    tally_pair(&counts->tally, outcome);
  if (result->promotions && counts->gained + counts->lost <= MAX_KEPT_DIFFERENCES)
    keep_function(loop, f, "differences");
  if (verdict_is_failure(outcome->verdict) && !result->in_baseline) {
    hand_in(loop, f, result);
  } else if (outcome->verdict != VERDICT_PROVED && !is_machine && !result->in_baseline) {
    keep_function(loop, f, NULL);
  }
  // Descendants of an input that fails, or is hard to decide, would mostly repeat it.
  if (outcome->verdict == VERDICT_PROVED && result->changed)
    features_of_change(&loop->features, f, result->check.after);
}

// The subject stops at a breakdown, so that it is recorded at once. What it did not get to is then run again.
static void run_inputs(Loop *loop, const Module *module, Input *inputs) {
  Subject *subject = &loop->campaign->subject;
  uint32_t count = module->functions.count;
  Function **functions = NEW(Function *, count);
  SubjectResult *results = NEW(SubjectResult, count);
  memcpy((void *)functions, (const void *)module->functions.items, count * sizeof *functions);
  while (count && subject_run(subject, functions, count, results)) {
    uint32_t untried = 0;
    for (uint32_t i = 0; i < count; i++) {
      if (results[i].untried) {
        functions[untried] = functions[i];
        inputs[untried++] = inputs[i];
      } else {
        if (results[i].same_as_baseline)
          note_same_as_baseline(loop, functions[i], &subject->outputs.items[i], results[i].changed);
        else
          note_result(loop, functions[i], &results[i]);
        settle(loop, &inputs[i]);
      }
      subject_result_free(&results[i]);
    }
    count = untried;
  }
  if (count)
    loop->stats->error = subject->error;
  free((void *)functions);
  free(results);
}

static void run_batch(Loop *loop, uint32_t count) {
  Subject *subject = &loop->campaign->subject;
  Pool pool = {0};
  Module *module = generated_module(&pool, variation_choose(loop->variation, count));
  Dialect dialect = {subject->baseline ? MIN(subject->version, subject->baseline->version) : subject->version,
                     subject->options.kind->runs_code};
  Input *inputs = NEW(Input, count);
  for (uint32_t i = 0; i < count; i++) {
    char *name = format_string("f%u", i);
    draw(loop, &inputs[i]);
    inputs[i].genome.header.traits &= (uint8_t)~TRAIT_FEATURES; // they come from the command line
    vec_push(&module->functions, genome_decode(&inputs[i].genome, module, name, dialect));
    free(name);
  }
  module = module_fit_to_layout(module);
  uint64_t changed = loop->stats->counts.changed;
  run_inputs(loop, module, inputs);
  variation_learn(loop->variation, module, loop->stats->counts.changed > changed);
  free(inputs);
  module_free(module);
  pool_free(&pool);
}

static void run_harness(Loop *loop, Harness *harness) {
  Input input;
  uint8_t bytes[MAX_GENOME_BYTES];
  draw(loop, &input);
  CoverageSet coverage = stats_run(loop->stats, harness, harness_check(harness->settings.kind), bytes,
                                   genome_write(&input.genome, bytes, sizeof bytes), NULL);
  if (harness->settings.focus == COVER_NONE || (coverage & coverage_bit(harness->settings.focus)))
    vec_push(&loop->features, coverage);
  settle(loop, &input);
}

void fuzz_builtin(Campaign *campaign, SharedStats *stats, uint64_t seed, uint64_t runs) {
  Loop loop = {
      .campaign = campaign, .stats = stats, .random = {seed}, .stored = store_list(&campaign->store, "corpus")};
  loop.prunes = loop.stored.count > PRUNED_ABOVE && stats == campaign->workers[0].stats;
  const SubjectKind *kind = campaign->options.subject.kind;
  loop.variation = variation_new(campaign, seed);
  Harness harness;
  harness_open(&harness, &stats->settings, true);
  campaign->checker->options.terse = true;
  campaign->subject.judging = &stats->judging;
  campaign->subject.allowance = harness_is_budgeted(&stats->settings) ? SOLVER_WORK_PER_INPUT : 0;
  campaign->subject.stops_at_failure = campaign->subject.skips_baseline_matches = true;
  // The first batches are small: a subject that fails on everything then shows it in one run.
  for (uint32_t size = 1; stats->counts.executions < runs && !*stats->error.message;
       size = MIN(size * BATCH_GROWTH, kind->batch_size)) {
    if (kind->is_instrumented)
      run_harness(&loop, &harness);
    else
      run_batch(&loop, (uint32_t)MIN(runs - stats->counts.executions, size));
  }
  feature_corpus_free(&loop.feature_corpus);
  vec_free(&loop.features);
  variation_free(loop.variation);
  subject_close(&campaign->subject);
}
