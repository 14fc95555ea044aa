#include "fuzz/campaign/shared_stats.h"

#include "engine/ir/print.h"
#include "engine/support/file.h"
#include "smt/check/text.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_KEPT_UNDECIDED = 200 };

static SharedStats *map_stats(int descriptor) {
  SharedStats *stats = mmap(NULL, sizeof *stats, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  REQUIRE(stats != MAP_FAILED);
  return stats;
}

SharedStats *stats_create(int *descriptor) {
  *descriptor = memfd_create("widen-shared-stats", 0);
  return *descriptor >= 0 && ftruncate(*descriptor, sizeof(SharedStats)) == 0 ? map_stats(*descriptor) : NULL;
}

SharedStats *stats_inherited(void) {
  const char *descriptor = getenv(STATS_VARIABLE);
  return descriptor ? map_stats((int)strtol(descriptor, NULL, 10)) : NULL;
}

void stats_destroy(SharedStats *stats, int descriptor) {
  if (!stats)
    return;
  munmap(stats, sizeof *stats);
  close(descriptor);
}

void counts_add(Counts *total, const Counts *part) {
  total->executions += part->executions;
  total->changed += part->changed;
  total->wasted += part->wasted;
  total->undecided += part->undecided;
  total->failures += part->failures;
  total->same_as_baseline += part->same_as_baseline;
  total->gained += part->gained;
  total->lost += part->lost;
  tally_add(&total->tally, &part->tally);
  for (unsigned i = 0; i < target_count; i++)
    coverage_counts_add(&total->coverage[i], &part->coverage[i]);
}

uint64_t counts_proved(const Counts *counts) {
  uint64_t proved = 0;
  for (Rung rung = 0; rung < RUNG_COUNT; rung++)
    proved += counts->tally.rungs[rung];
  return proved;
}

CoverageCounts counts_coverage(const Counts *counts) {
  CoverageCounts total = {0};
  for (unsigned i = 0; i < target_count; i++)
    coverage_counts_add(&total, &counts->coverage[i]);
  return total;
}

char *content_name(const void *data, size_t size) {
  return format_string("%016llx%04zx", (unsigned long long)hash_bytes(data, size), size & 0xFFFF);
}

static bool keep_as(SharedStats *stats, const char *prefix, const char *suffix, const void *data, size_t size) {
  char *name = content_name(data, size), *path = format_string("%s/%s%s%s", stats->folder, prefix, name, suffix);
  bool kept = file_exists(path) || file_write(path, data, size, &stats->error);
  free(name);
  free(path);
  return kept;
}

bool stats_keep(SharedStats *stats, const char *subfolder, const char *suffix, const void *data, size_t size) {
  char *prefix = format_string("%s/", subfolder);
  bool kept = keep_as(stats, prefix, suffix, data, size);
  free(prefix);
  return kept;
}

bool stats_hand_in(SharedStats *stats, const char *suffix, const void *data, size_t size) {
  char *prefix = format_string("pending/%s%s", stats->subject_key, *stats->subject_key ? "-" : "");
  bool kept = keep_as(stats, prefix, suffix, data, size);
  free(prefix);
  return kept;
}

bool stats_wants(SharedStats *stats, Cause cause) {
  // A list of opcodes means nothing before it is reduced, so all such causes share one count.
  uint64_t key = cause.kind == CAUSE_OPCODES ? 0 : hash_bytes(cause.text, strlen(cause.text));
  uint32_t sightings = ++stats->sightings[key % CAUSE_SLOTS];
  stats->counts.failures++;
  // After the first: the 2nd, the 8th, the 32nd and so on, as one inexact cause may cover several faults.
  return bits_power_of_two(sightings) &&
         (sightings == 1 || (!cause_is_exact(cause) && bits_trailing_zeros(sightings) % 2));
}

void stats_note_undecided(SharedStats *stats, const char *text) {
  if (++stats->counts.undecided <= MAX_KEPT_UNDECIDED && *stats->folder)
    stats_keep(stats, "undecided", ".ll", text, strlen(text));
}

// Outside a campaign a failure must end the process, which is all that a fuzzer notices.
static _Noreturn void report_and_abort(const Harness *harness, const Function *f, const SubjectResult *result) {
  Buffer out = {0};
  ir_print_alone(&out, f);
  buffer_add(&out, "\nwiden check");
  subject_print_options(&out, &harness->subject.options);
  buffer_add(&out, ": ");
  print_verdict(&out, &result->check.outcome);
  buffer_add_char(&out, '\n');
  print_check_result(&out, &result->check, "  ");
  fputs(out.items, stderr);
  abort();
}

static void note_outcome(SharedStats *stats, const Harness *harness, const Function *f, const SubjectResult *result) {
  Verdict verdict = result->check.outcome.verdict;
  if (verdict == VERDICT_PROVED)
    return;
  if (verdict_is_failure(verdict)) {
    if (!*stats->folder)
      report_and_abort(harness, f, result);
    Cause cause = result_cause(&harness->subject, result);
    if (stats_wants(stats, cause))
      stats_hand_in(stats, ".raw", stats->input, stats->input_size);
    cause_free(&cause);
    return;
  }
  Buffer text = {0};
  buffer_add(&text, "; widen check");
  subject_print_options(&text, &harness->subject.options);
  buffer_add_char(&text, '\n');
  ir_print_alone(&text, f);
  stats_note_undecided(stats, text.items);
  vec_free(&text);
}

static CoverageSet note_coverage(const CoverageCounts *coverage, unsigned target, void (*note_feature)(uint32_t)) {
  CoverageSet reached = 0;
  for (CoveragePoint point = 0; point < COVERAGE_POINT_COUNT; point++) {
    if (note_feature && coverage->reached[point])
      note_feature(2 * (target * COVERAGE_POINT_COUNT + point));
    if (note_feature && coverage->committed[point])
      note_feature(2 * (target * COVERAGE_POINT_COUNT + point) + 1);
    reached |= coverage->reached[point] ? coverage_bit(point) : 0;
  }
  return reached;
}

// The harnesses that test the checker learn little from the engine's coverage.
static void note_instructions(const Function *f, void (*note_feature)(uint32_t)) {
  // After the two features of each coverage point come four for each opcode: with flags or not, and a vector or not.
  uint32_t first = 2 * target_count * COVERAGE_POINT_COUNT;
  VEC_EACH (node, &f->nodes)
    if (node->state == NODE_PLACED)
      note_feature(first + 4U * node->operation.op + !!node->operation.flags + 2U * !!node->operation.type.lanes);
}

CoverageSet stats_run(SharedStats *stats, Harness *harness, HarnessCheck check, const void *data, size_t size,
                      void (*note_feature)(uint32_t)) {
  Genome genome;
  genome_read(&genome, data, size);
  stats->input_size = (uint32_t)genome_write(&genome, stats->input, sizeof stats->input);
  Subject *subject = &harness->subject;
  const Target *target = harness_configure(harness, &genome);
  Pool pool = {0};
  CoverageCounts coverage = {0};
  Module *module = generated_module(&pool, target);
  Function *f = genome_decode(&genome, module, "f", (Dialect){0});
  Counts *counts = &stats->counts;
  uint64_t transactions = counts->tally.commits + counts->tally.rollbacks;
  subject->counts = &coverage;
  subject->validator.tally = counts->tally;
  if (harness_is_budgeted(&harness->settings))
    checker_grant_work(harness->checker, SOLVER_WORK_PER_INPUT);
  SubjectResult result = check(harness, f);
  subject->counts = NULL;
  counts->tally = subject->validator.tally;
  counts->executions++;
  counts->changed += result.changed;
  counts->wasted += transactions == counts->tally.commits + counts->tally.rollbacks;
  coverage_counts_add(&counts->coverage[target - targets], &coverage);
  note_outcome(stats, harness, f, &result);
  if (note_feature && harness->settings.kind > HARNESS_TRANSACTION)
    note_instructions(f, note_feature);
  subject_result_free(&result);
  function_free(f);
  module_free(module);
  pool_free(&pool);
  stats->input_size = 0;
  return note_coverage(&coverage, (unsigned)(target - targets), note_feature);
}
