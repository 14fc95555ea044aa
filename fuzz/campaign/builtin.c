// Our own fuzzing loop. LLVM is not instrumented, and is fastest on many functions at once, so inputs go in batches and
// are judged by the shape of what the pass changed. It also runs the engine where neither fuzzer is to be had.
#include "fuzz/campaign/campaign.h"

#include "engine/support/file.h"
#include "fuzz/campaign/explorer.h"
#include "fuzz/campaign/fit.h"
#include "fuzz/campaign/variation.h"

#include <malloc.h>
#include <stdio.h>

enum {
  FRESH_PERCENT = 10, // a mutation often starts afresh too
  CROSSING_PERCENT = 10,
  PRUNED_ABOVE = 5000,
  BATCH_GROWTH = 8,
  BATCHES_FOR_EACH_SETTING = 10,
  CHANGES_FOR_ANOTHER_BATCH = 4000,
  FEW_CHANGES = 10,
  IDLE_PROBING_DIVISOR = 6,
  COST_OF_COMPILING = 20000,
  KEPT_FREE_BYTES = 64 << 20
};

typedef struct {
  Genome genome;
  char *path; // if it is replayed
} Input;

typedef struct {
  Campaign *campaign;
  SharedStats *stats;
  Random random;
  FeatureCorpus feature_corpus;
  Variation *variation;
  Explorer *explorer; // NULL unless the subject runs a pass
  StringList stored;  // paths of genomes that are still to be replayed
  bool prunes;
  Input *inputs; // of the batch in hand
  const Module *module;
  const Target *target;
  Cost cost;
  bool replays;
} Loop;

static void draw_bred(Loop *loop, Genome *genome) {
  const Buffer *bytes = &feature_corpus_draw(&loop->feature_corpus, &loop->random)->input;
  genome_read(genome, bytes->items, bytes->count);
}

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
    draw_bred(loop, &input->genome);
    draw_bred(loop, &mate);
    genome_cross(&input->genome, &mate, random);
  } else {
    draw_bred(loop, &input->genome);
    genome_mutate(&input->genome, random);
  }
}

static void offer(Loop *loop, Input *input, const Features *features) {
  uint8_t bytes[MAX_GENOME_BYTES];
  size_t size = genome_write(&input->genome, bytes, sizeof bytes);
  bool is_novel = feature_corpus_offer(&loop->feature_corpus, features, bytes, size);
  if (is_novel && !input->path)
    stats_keep(loop->stats, "corpus", "", bytes, size);
  else if (!is_novel && input->path && loop->prunes)
    remove(input->path);
  free(input->path);
}

// Descendants of an input that fails, or is hard to decide, would mostly repeat it.
static bool settle(void *state, const Judged *judged) {
  Loop *loop = state;
  Input *input = &loop->inputs[judged->index];
  bool is_proved = judged->verdict == VERDICT_PROVED;
  if (loop->explorer && !input->path && is_proved)
    explorer_notice(loop->explorer, loop->target, loop->module->functions.items[judged->index], judged);
  offer(loop, input, is_proved ? &judged->features : &(Features){0});
  loop->cost += judged->cost;
  return !loop->explorer || loop->replays || loop->cost < MAX_COST_OF_BATCH;
}

static unsigned oldest_version(const Subject *subject) {
  return subject->baseline ? MIN(subject->version, subject->baseline->version) : subject->version;
}

static void run_genomes(Loop *loop, const Target *target, uint32_t count) {
  Subject *subject = &loop->campaign->subject;
  Pool pool = {0};
  Module *module = generated_module(&pool, target);
  const SubjectKind *kind = subject->options.kind;
  Dialect dialect = {oldest_version(subject), kind->generates_code, kind->takes_only_scalars};
  loop->inputs = NEW(Input, count);
  loop->replays = loop->stored.count;
  loop->target = target;
  loop->cost = 0;
  for (uint32_t i = 0; i < count; i++) {
    char *name = format_string("f%u", i);
    draw(loop, &loop->inputs[i]);
    loop->inputs[i].genome.header.traits &= (uint8_t)~TRAIT_FEATURES; // they come from the command line
    vec_push(&module->functions, genome_decode(&loop->inputs[i].genome, module, name, dialect));
    free(name);
  }
  loop->module = module = module_fit_to_layout(module);
  if (!trial_run(&(Trial){subject, loop->stats, campaign_pass(loop->campaign), settle, loop}, module))
    loop->stats->error = subject->error;
  VEC_EACH (f, &module->functions)
    loop->cost += subject->options.kind->runs_pass ? COST_OF_A_LINE * (*f)->nodes.count : COST_OF_COMPILING;
  if (variation_earn(loop->variation, loop->cost))
    variation_probe(loop->variation, module);
  free(loop->inputs);
  module_free(module);
  pool_free(&pool);
}

static bool goes_on(const Loop *loop, uint64_t runs) {
  return loop->stats->counts.executions < runs && !*loop->stats->error.message;
}

static void run_sketches(Loop *loop, const Target *target, uint64_t most) {
  uint64_t changed = loop->stats->counts.changed;
  loop->cost = explorer_run(loop->explorer, target, most);
  // Where a pass seldom does anything, what it lacks is mostly the right input and not an option.
  bool is_idle = loop->stats->counts.changed < changed + FEW_CHANGES;
  if (!variation_earn(loop->variation, loop->cost / (is_idle ? IDLE_PROBING_DIVISOR : 1)))
    return;
  Pool pool = {0};
  Module *sample = explorer_sample(loop->explorer, target, &pool);
  if (sample)
    variation_probe(loop->variation, sample);
  module_free(sample);
  pool_free(&pool);
}

// Returns whether it had the present settings. A search has its own.
static bool run_batch(Loop *loop, const Target *target, uint32_t size, uint64_t room) {
  bool is_full = size == loop->campaign->subject.options.kind->batch_size,
       is_scheduled = loop->explorer && !loop->stored.count;
  Stage stage = is_scheduled ? explorer_choose_stage(loop->explorer, is_full) : STAGE_GENOMES;
  if (stage != STAGE_GENOMES)
    run_sketches(loop, target, is_full ? room : MIN(room, size));
  else
    run_genomes(loop, target, (uint32_t)MIN(room, size));
  if (is_scheduled && is_full)
    explorer_charge(loop->explorer, loop->cost);
  return stage != STAGE_SEARCH;
}

// New settings cost a new process. So they last for several batches, and for more once the options that matter have had
// time to show.
static void run_with_new_settings(Loop *loop, uint32_t size, uint64_t runs) {
  Counts *counts = &loop->stats->counts;
  bool is_full = size == loop->campaign->subject.options.kind->batch_size;
  if (loop->explorer)
    explorer_choose_pass(loop->explorer);
  const Target *target = variation_choose(loop->variation, (uint32_t)MIN(runs - counts->executions, size));
  unsigned batches = (unsigned)MIN(3 + counts->changed / CHANGES_FOR_ANOTHER_BATCH, BATCHES_FOR_EACH_SETTING),
           left = is_full && loop->explorer ? batches : 1;
  uint64_t inputs = 0, changed = 0;
  for (; left && goes_on(loop, runs); left--) {
    uint64_t inputs_before = counts->executions, changed_before = counts->changed;
    if (run_batch(loop, target, size, runs - counts->executions)) {
      inputs += counts->executions - inputs_before;
      changed += counts->changed - changed_before;
    }
  }
  if (is_full && inputs)
    variation_note(loop->variation, inputs, changed);
}

static void run_harness(Loop *loop, Harness *harness) {
  Input input;
  uint8_t bytes[MAX_GENOME_BYTES];
  draw(loop, &input);
  uint64_t coverage = stats_run(loop->stats, harness, harness_check(harness->settings.kind), bytes,
                                genome_write(&input.genome, bytes, sizeof bytes), NULL);
  bool counts = harness->settings.focus == COVER_NONE || (coverage & coverage_bit(harness->settings.focus));
  offer(loop, &input, &(Features){.items = &coverage, .count = counts});
}

// An input of version 2 is for a pass. Any other subject leaves it where it is.
static void sort_stored(Loop *loop) {
  StringList paths = store_list(&loop->campaign->store, "corpus");
  loop->prunes = paths.count > PRUNED_ABOVE && loop->stats == loop->campaign->workers[0].stats;
  VEC_EACH (path, &paths) {
    Buffer contents = {0};
    file_read(*path, &contents, &(Error){0});
    if (!is_sketch(contents.items, contents.count))
      vec_push(&loop->stored, copy_string(*path));
    else if (loop->explorer)
      explorer_replay(loop->explorer, contents.items, loop->prunes ? *path : NULL);
    vec_free(&contents);
  }
  string_list_free(&paths);
}

void fuzz_builtin(Campaign *campaign, SharedStats *stats, uint64_t seed, uint64_t runs) {
  Loop loop = {.campaign = campaign, .stats = stats, .random = {seed}, .variation = variation_new(campaign, seed)};
  const SubjectKind *kind = campaign->options.subject.kind;
  if (kind->runs_pass)
    loop.explorer = explorer_new(campaign, stats, seed, oldest_version(&campaign->subject));
  sort_stored(&loop);
  // Each batch frees all that it took, which would otherwise go back to the system and be faulted in again.
  mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
  mallopt(M_MMAP_THRESHOLD, KEPT_FREE_BYTES / 4);
  Harness harness;
  harness_open(&harness, &stats->settings, true);
  campaign->checker->options.terse = true;
  campaign->subject.allowance = harness_is_budgeted(&stats->settings) ? subject_allowance(&campaign->subject) : 0;
  campaign->subject.stops_at_failure = campaign->subject.skips_baseline_matches = true;
  // The first batches are small: a subject that fails on everything then shows it in one run.
  for (uint32_t size = 1; goes_on(&loop, runs); size = MIN(size * BATCH_GROWTH, kind->batch_size)) {
    if (kind->is_instrumented)
      run_harness(&loop, &harness);
    else
      run_with_new_settings(&loop, size, runs);
  }
  feature_corpus_free(&loop.feature_corpus);
  variation_free(loop.variation);
  subject_close(&campaign->subject);
  explorer_free(loop.explorer);
}
