// Our own fuzzing loop. LLVM is not instrumented, and is fastest on many functions at once, so inputs go in batches and
// are judged by the shape of what the pass changed. It also runs the engine where neither fuzzer is to be had.
#include "fuzz/campaign/campaign.h"

#include "engine/ir/print.h"
#include "engine/support/file.h"
#include "fuzz/campaign/niches.h"
#include "fuzz/campaign/record.h"

#include <stdio.h>

enum {
  BATCH = 200,
  MACHINE_BATCH = 100,
  FRESH_PERCENT = 10, // a mutation often starts afresh too
  CROSSING_PERCENT = 10,
  PRUNED_ABOVE = 5000,
  MAX_KEPT_DIFFERENCES = 100
};

typedef struct {
  Campaign *campaign;
  Board *board;
  Random random;
  Niches niches;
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
  } else if (!loop->niches.all.count || random_percent(random, FRESH_PERCENT)) {
    genome_invent(&input->genome, random);
  } else if (random_percent(random, CROSSING_PERCENT)) {
    Genome mate;
    niches_draw(&loop->niches, random, &input->genome);
    niches_draw(&loop->niches, random, &mate);
    genome_cross(&input->genome, &mate, random);
  } else {
    niches_draw(&loop->niches, random, &input->genome);
    genome_mutate(&input->genome, random);
  }
}

static void settle(Loop *loop, Input *input) {
  bool is_novel = niches_offer(&loop->niches, &loop->features, &input->genome);
  uint8_t bytes[MAX_GENOME_BYTES];
  if (is_novel && !input->path)
    board_keep(loop->board, "corpus", "", bytes, genome_write(&input->genome, bytes, sizeof bytes));
  else if (!is_novel && input->path && loop->prunes)
    remove(input->path);
  loop->features.count = 0;
  free(input->path);
}

static void keep_function(Loop *loop, const Function *f, const char *subfolder) {
  Buffer text = {0};
  print_options_line(&text, &loop->campaign->subject, f->module);
  ir_print_module(&text, &(NamedFunction){f, "f"}, 1);
  if (subfolder)
    board_keep(loop->board, subfolder, ".ll", text.items, text.count);
  else
    board_note_undecided(loop->board, text.items);
  vec_free(&text);
}

static void note_result(Loop *loop, const Function *f, const Result *result) {
  const Subject *subject = &loop->campaign->subject;
  Counts *counts = &loop->board->counts;
  const Outcome *outcome = &result->finding.outcome;
  bool is_machine = subject->options.kind == SUBJECT_LLC,
       is_tested =
           is_machine ? outcome->verdict == VERDICT_BOUNDED || verdict_is_failure(outcome->verdict) : result->changed;
  counts->executions++;
  counts->changed += is_tested;
  counts->wasted += !is_tested;
  counts->gained += result->promotions > 0;
  counts->lost += result->promotions < 0;
  counts->tally.rungs[outcome->rung] += result->changed && outcome->verdict == VERDICT_PROVED;
  if (result->promotions && counts->gained + counts->lost <= MAX_KEPT_DIFFERENCES)
    keep_function(loop, f, "differences");
  if (verdict_is_failure(outcome->verdict) && !result->in_baseline) {
    char *cause = result_cause(subject, result);
    if (is_machine)
      cause[strcspn(cause, ",")] = 0; // the rest is a list of opcodes, which means nothing before it is reduced
    if (board_wants(loop->board, cause))
      keep_function(loop, f, "pending");
    free(cause);
  } else if (outcome->verdict != VERDICT_PROVED && !is_machine && !result->in_baseline) {
    keep_function(loop, f, NULL);
  }
  // Descendants of an input that fails, or is hard to decide, would mostly repeat it.
  if (outcome->verdict == VERDICT_PROVED && result->changed)
    features_of_change(&loop->features, f, result->finding.after);
}

static const struct Variant {
  const char *target, *triple, *features;
} variants[] = {{"x86_64", NULL, NULL},
                {"x86_64", NULL, NULL},
                {"x86_64", NULL, "-mattr=+avx2,+bmi,+lzcnt"},
                {"i386", NULL, NULL},
                {"aarch64", NULL, NULL},
                {"aarch64", NULL, NULL},
                {"armv7", NULL, "-mattr=+neon"},
                {"armv7", NULL, "-mattr=-neon"},
                {"armv7", "thumbv7m-none-unknown-eabi", NULL},
                {"riscv64", NULL, "-mattr=+m"},
                {"riscv64", NULL, NULL}};

static const struct Variant *choose_variant(Loop *loop) {
  const CampaignOptions *options = &loop->campaign->options;
  bool is_machine = options->subject.kind == SUBJECT_LLC,
       skips_x86 = strcmp(loop->campaign->subject.options.pass, "typepromotion") == 0;
  for (;;) {
    const struct Variant *variant = &variants[random_below(&loop->random, COUNT_OF(variants))];
    const Target *target = target_named(variant->target);
    if (is_machine && (variant->triple || (variant->features && target == target_default())))
      continue; // this processor may lack them
    if (options->harness.target >= 0 ? target == &targets[options->harness.target]
                                     : !(skips_x86 && target->dag.promoted_bits))
      return variant;
  }
}

// What the user has chosen is not varied.
static void offer_argument(StringList *arguments, uint32_t fixed, const char *argument) {
  for (uint32_t i = 0; i < fixed; i++)
    if (strncmp(arguments->items[i] + strspn(arguments->items[i], "-"), argument + 1, strcspn(argument + 1, "=")) == 0)
      return;
  vec_push(arguments, copy_string(argument));
}

static Module *vary_settings(Loop *loop, Pool *pool) {
  static const struct {
    const char *argument;
    unsigned percent;
  } stresses[] = {{"-stress-cgp-ext-ld-promotion", 35},
                  {"-stress-cgp-store-extract", 30},
                  {"-addr-sink-new-phis", 20},
                  {"-addr-sink-using-gep=false", 5}};
  Subject *subject = &loop->campaign->subject;
  const struct Variant *variant = choose_variant(loop);
  Module *module = generated_module(pool, target_named(variant->target));
  if (variant->triple)
    module->triple = pool_string(pool, variant->triple);
  StringList arguments = {0};
  VEC_EACH (argument, &loop->campaign->options.subject.arguments)
    vec_push(&arguments, copy_string(*argument));
  uint32_t fixed = arguments.count;
  if (variant->features)
    offer_argument(&arguments, fixed, variant->features);
  offer_argument(&arguments, fixed,
                 subject->options.kind == SUBJECT_LLC || random_percent(&loop->random, 70) ? "-relocation-model=static"
                                                                                           : "-relocation-model=pic");
  for (size_t i = 0; i < COUNT_OF(stresses) && strstr(subject->options.pass, "codegenprepare"); i++)
    if (random_percent(&loop->random, stresses[i].percent))
      offer_argument(&arguments, fixed, stresses[i].argument);
  subject_set_arguments(subject, &arguments);
  string_list_free(&arguments);
  return module;
}

static void run_batch(Loop *loop, uint32_t count) {
  Subject *subject = &loop->campaign->subject;
  Pool pool = {0};
  Module *module = vary_settings(loop, &pool);
  Dialect dialect = {subject->baseline ? MIN(subject->version, subject->baseline->version) : subject->version,
                     subject->options.kind == SUBJECT_LLC};
  Input *inputs = NEW(Input, count);
  Result *results = NEW(Result, count);
  for (uint32_t i = 0; i < count; i++) {
    char *name = format_string("f%u", i);
    draw(loop, &inputs[i]);
    inputs[i].genome.header.traits &= (uint8_t)~TRAIT_FEATURES; // they come from the command line
    vec_push(&module->functions, genome_decode(&inputs[i].genome, module, name, dialect));
    free(name);
  }
  bool ran = subject_run(subject, module->functions.items, count, results);
  if (!ran)
    loop->board->error = subject->error;
  for (uint32_t i = 0; i < count; i++) {
    if (ran) {
      note_result(loop, module->functions.items[i], &results[i]);
      settle(loop, &inputs[i]);
    }
    result_free(&results[i]);
  }
  free(inputs);
  free(results);
  module_free(module);
  pool_free(&pool);
}

static void run_harness(Loop *loop, Harness *harness) {
  Input input;
  uint8_t bytes[MAX_GENOME_BYTES];
  draw(loop, &input);
  MarkSet marks = board_run(loop->board, harness, harness_check(harness->settings.kind), bytes,
                            genome_write(&input.genome, bytes, sizeof bytes), NULL);
  if (harness->settings.focus == MARK_NONE || (marks & mark_bit(harness->settings.focus)))
    vec_push(&loop->features, marks);
  settle(loop, &input);
}

void fuzz_builtin(Campaign *campaign, Board *board, uint64_t seed, uint64_t runs) {
  Loop loop = {
      .campaign = campaign, .board = board, .random = {seed}, .stored = store_list(&campaign->store, "corpus")};
  loop.prunes = loop.stored.count > PRUNED_ABOVE && board == campaign->workers[0].board;
  SubjectKind kind = campaign->options.subject.kind;
  Harness harness;
  harness_open(&harness, &board->settings, true);
  campaign->checker->options.terse = true;
  campaign->subject.judging = &board->judging;
  campaign->subject.ration = harness_is_rationed(&board->settings) ? SOLVER_RATION : 0;
  while (board->counts.executions < runs && !*board->error.message) {
    if (kind == SUBJECT_ENGINE)
      run_harness(&loop, &harness);
    else
      run_batch(&loop, (uint32_t)MIN(runs - board->counts.executions, kind == SUBJECT_LLC ? MACHINE_BATCH : BATCH));
  }
  niches_free(&loop.niches);
  vec_free(&loop.features);
  subject_close(&campaign->subject);
}
