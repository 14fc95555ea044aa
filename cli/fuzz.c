// widen fuzz
#include "cli/ledger.h"

#include "fuzz/campaign/campaign.h"
#include "fuzz/places.h"
#include "fuzz/report/known.h"
#include "fuzz/report/text.h"

#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

enum { LLVM_BUDGET = 400000, LLVM_ITERATIONS = 2, LOGGED_EVERY_SECONDS = 30 };
static const double FUZZ_HANG_SECONDS = 1.5;

static ExitStatus list_plants(const Options *options) {
  Buffer out = {0};
  for (Plant plant = 1; plant < PLANT_COUNT; plant++) {
    if (options->json)
      json_add_line(&out, json_pack("{ssss}", "name", plant_name(plant), "description", plant_description(plant)));
    else
      buffer_printf(&out, "%-22s %s\n", plant_name(plant), plant_description(plant));
  }
  emit(&out);
  return EXIT_PROVED;
}

static bool parse_shard(const char *text, CampaignOptions *campaign, Error *error) {
  char *slash, *end = NULL;
  unsigned long index = strtoul(text, &slash, 10),
                count = *slash == '/' && slash != text ? strtoul(slash + 1, &end, 10) : 0;
  campaign->shard = (uint32_t)index;
  campaign->shards = (uint32_t)count;
  return (index < count && count <= 100000 && !*end) ||
         fail(error, "--shard takes I/N with I from 0 to N-1, not '%s'", text);
}

static bool choose_fuzzer(const Options *options, CampaignOptions *campaign, Error *error) {
  static const char *const names[] = {"libfuzzer", "afl", "builtin"};
  bool is_engine = campaign->subject.kind == SUBJECT_ENGINE;
  campaign->fuzzer = is_engine ? FUZZER_LIBFUZZER : FUZZER_BUILTIN;
  for (unsigned i = 0; options->fuzzer && i < COUNT_OF(names); i++) {
    if (strcmp(options->fuzzer, names[i]) != 0)
      continue;
    if (is_engine)
      campaign->fuzzer = (FuzzerKind)i;
    else if (i != FUZZER_BUILTIN)
      complain_of("LLVM is not instrumented, so the builtin fuzzer stands in for %s", names[i]);
    return true;
  }
  return !options->fuzzer ||
         fail(error, "unknown fuzzer '%s'; the fuzzers are libfuzzer, afl and builtin", options->fuzzer);
}

static bool choose_harness(const Options *options, CampaignOptions *campaign, Error *error) {
  const PromoteOptions *engine = &campaign->subject.engine;
  HarnessSettings *harness = &campaign->harness;
  *harness = (HarnessSettings){options->harness ? harness_named(options->harness) : HARNESS_ENGINE,
                               engine->target ? (int)(engine->target - targets) : -1,
                               options->passes ? engine->passes : 0,
                               engine->stress,
                               engine->lower,
                               options->exercise,
                               options->paranoid,
                               engine->plant,
                               options->focus ? mark_named(options->focus) : MARK_NONE,
                               options->budget,
                               {0}};
  if (options->cache)
    snprintf(harness->cache, sizeof harness->cache, "%s", options->cache);
  if (harness->kind == HARNESS_COUNT)
    return fail(error, "unknown harness '%s'; the harnesses are engine, transaction, semantics, paranoid and roundtrip",
                options->harness);
  if (options->focus && harness->focus == MARK_NONE)
    return fail(error, "unknown rule '%s'; 'widen check --coverage FILE' lists them", options->focus);
  if (campaign->subject.kind == SUBJECT_ENGINE)
    return true;
  return (!options->harness && harness->target < REAL_TARGET_COUNT) ||
         fail(error, "--harness and the synthetic target are for the engine");
}

static bool plan_campaign(Options *options, CampaignOptions *campaign, Error *error) {
  *campaign = (CampaignOptions){.folder = options->output,
                                .exchange = options->exchange,
                                .sanitized = !options->no_sanitizers,
                                .check = check_options(options),
                                .workers = (unsigned)MAX(options->jobs, 1),
                                .seed = options->seed - 1,
                                .runs = options->runs,
                                .seconds = options->time,
                                .max_findings = options->max_findings};
  if (!options->output || options->operands.count)
    return fail(error, "fuzz takes --out DIR and no other file; seeds come with --corpus");
  if (!subject_options(options, &campaign->subject, error) || !choose_fuzzer(options, campaign, error) ||
      !choose_harness(options, campaign, error))
    return false;
  if (options->known && !known_read(&campaign->known, options->known, error))
    return fail(error, "%s: %s", options->known, error->message);
  if (!options->seed)
    REQUIRE(getrandom(&campaign->seed, sizeof(uint32_t), 0) == sizeof(uint32_t));
  campaign->seed &= options->seed ? UINT64_MAX : UINT32_MAX;
  if (!options->budget)
    campaign->check.budget = LLVM_BUDGET;
  if (!options->unroll)
    campaign->check.iterations = LLVM_ITERATIONS;
  if (!options->hang_seconds)
    campaign->subject.seconds = FUZZ_HANG_SECONDS;
  if (options->opts.count > (options->llvm ? 0U : 1U))
    campaign->other_opts = options->opts;
  char *own = options->no_seeds ? NULL : own_data("seeds");
  if (own)
    vec_push(&options->corpora, own);
  campaign->seeds = options->corpora;
  return !options->shard || parse_shard(options->shard, campaign, error);
}

static uint64_t checked(const Campaign *campaign) {
  const Counts *counts = &campaign->counts;
  return campaign->options.subject.kind == SUBJECT_ENGINE ? counts->tally.commits + counts->tally.rollbacks
                                                          : counts->changed;
}

static void show_status(const Campaign *campaign) {
  static double logged;
  char *line = format_string(
      "%.0f s: %llu inputs, %llu %s (%.0f/s), corpus %llu, %llu undecided, %llu new findings", campaign->elapsed,
      (unsigned long long)campaign->counts.executions, (unsigned long long)checked(campaign),
      campaign->options.subject.kind == SUBJECT_ENGINE ? "transactions" : "checked",
      (double)checked(campaign) / MAX(campaign->elapsed, 1e-3), (unsigned long long)campaign->corpus_size,
      (unsigned long long)campaign->counts.undecided, (unsigned long long)campaign->new_findings);
  progress("%s", line);
  if (!isatty(STDERR_FILENO) && campaign->elapsed >= logged + (double)LOGGED_EVERY_SECONDS) {
    logged = campaign->elapsed;
    fprintf(stderr, "%s\n", line);
  }
  free(line);
}

static void announce(const Campaign *campaign, const char *id, const char *cause) {
  progress_clear();
  fprintf(stderr, "found %s/findings/%s: %s\n", campaign->options.folder, id, cause);
}

static void print_counterexample(Buffer *out, const json_t *finding) {
  const json_t *counterexample = json_object_get(finding, "counterexample"), *input;
  size_t i;
  for (const char *line = json_get_text(finding, "diff"); *line; line += strcspn(line, "\n") + 1)
    buffer_printf(out, "  %.*s\n", (int)strcspn(line, "\n"), line);
  json_array_foreach (json_object_get(counterexample, "inputs"), i, input)
    if (!json_is_true(json_object_get(input, "irrelevant")))
      buffer_printf(out, "  with %s = %s\n", json_get_text(input, "name"), json_get_text(input, "value"));
  if (json_is_object(counterexample))
    buffer_printf(out, "  source: %s\n  target: %s\n", json_get_text(counterexample, "source"),
                  json_get_text(counterexample, "target"));
}

// Returns how many are not known.
static uint64_t list_findings(Buffer *out, const Options *options, const Campaign *campaign, json_t *findings,
                              JUnit *junit) {
  uint64_t unknown = 0;
  const char *id;
  json_t *finding;
  json_object_foreach (findings, id, finding) {
    const char *cause = json_get_text(finding, "cause");
    bool is_known = known_contains(&campaign->options.known, cause);
    char *file = format_string("%s/findings/%s/reduced.ll", campaign->options.folder, id);
    Buffer text = {0};
    unknown += !is_known;
    buffer_printf(&text, "%s%s\n  %s\n", cause, is_known ? " (known)" : "", file);
    if (!is_known && !options->quiet)
      print_counterexample(&text, finding);
    junit_add(junit, "findings", cause, is_known ? VERDICT_UNKNOWN : VERDICT_REFUTED, 0, text.items);
    json_t *line = json_pack("{sosssb}", "file", json_text(file), "function", "f", "known", is_known);
    json_object_update(line, finding);
    json_object_set(line, "seconds", json_object_get(finding, "found_after_seconds"));
    if (options->json)
      json_add_line(out, json_incref(line));
    else
      buffer_add(out, text.items);
    json_decref(line);
    vec_free(&text);
    free(file);
  }
  return unknown;
}

static MarkCounts marks_of(const Counts *counts) {
  MarkCounts total = {0};
  for (unsigned i = 0; i < TARGET_COUNT; i++)
    mark_counts_add(&total, &counts->marks[i]);
  return total;
}

static void print_summary(Buffer *out, const Options *options, const Campaign *campaign, uint64_t findings) {
  const Counts *counts = &campaign->counts;
  double seconds = MAX(campaign->elapsed, 1e-3), inputs = (double)MAX(counts->executions, 1);
  bool is_engine = campaign->options.subject.kind == SUBJECT_ENGINE;
  MarkCounts marks = marks_of(counts);
  if (is_engine && !options->quiet)
    print_marks(out, &marks);
  buffer_printf(out, "%llu inputs in %.1f s (%.0f/s), seed %llu; %.1f%% wasted\n",
                (unsigned long long)counts->executions, seconds, inputs / seconds,
                (unsigned long long)campaign->options.seed, 100 * (double)counts->wasted / inputs);
  if (is_engine)
    buffer_printf(out, "%llu commits and %llu rollbacks checked", (unsigned long long)counts->tally.commits,
                  (unsigned long long)counts->tally.rollbacks);
  else
    buffer_printf(out, "%llu %s", (unsigned long long)counts->changed,
                  options->llc ? "functions run" : "changed functions checked");
  buffer_printf(out, " (%.0f/s)\n", (double)checked(campaign) / seconds);
  print_rungs(out, &counts->tally);
  if (options->baseline)
    buffer_printf(out, "against the baseline, promotions gained in %llu functions and lost in %llu; see differences/\n",
                  (unsigned long long)counts->gained, (unsigned long long)counts->lost);
  buffer_printf(out, "%llu undecided, %llu in the corpus, %llu finding%s (%llu new) in %s\n",
                (unsigned long long)counts->undecided, (unsigned long long)campaign->corpus_size,
                (unsigned long long)findings, findings == 1 ? "" : "s", (unsigned long long)campaign->new_findings,
                campaign->options.folder);
}

static void add_json_summary(Buffer *out, const Campaign *campaign, json_t *findings, uint64_t unknown) {
  json_t *summary = json_object(), *finding;
  const char *id;
  double total_seconds;
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    json_set_count(summary, verdict_name(verdict), 0);
  json_object_foreach (findings, id, finding)
    json_set_count(summary, json_get_text(finding, "verdict"),
                   json_get_count(summary, json_get_text(finding, "verdict")) + 1);
  uint64_t proved = 0;
  for (Rung rung = 0; rung < RUNG_COUNT; rung++)
    proved += campaign->counts.tally.rungs[rung];
  json_set_count(summary, "proved", proved);
  json_set_count(summary, "unknown", campaign->counts.undecided);
  json_set_counts(summary, &campaign->counts);
  json_set_count(summary, "findings", unknown);
  json_set_count(summary, "new_findings", campaign->new_findings);
  json_set_count(summary, "known_findings", json_object_size(findings) - unknown);
  json_set_count(summary, "corpus", campaign->corpus_size);
  json_set_count(summary, "seed", campaign->options.seed);
  json_set_count(summary, "total_executions", store_totals(&campaign->store, &total_seconds).executions);
  json_set_seconds(summary, "seconds", campaign->elapsed);
  json_object_set_new(summary, "first_failure_seconds",
                      campaign->first_failure > 0 ? json_real(campaign->first_failure) : json_null());
  json_add_line(out, json_pack("{so}", "summary", summary));
}

// A rollback point commits nothing, so reaching it is enough.
static bool focus_is_met(const Campaign *campaign) {
  Mark focus = campaign->options.harness.focus;
  MarkCounts marks = marks_of(&campaign->counts);
  return focus == MARK_NONE || marks.committed[focus] ||
         (focus >= MARK_RULE_COUNT && marks.reached[focus] && !starts_with(mark_description(focus), "commit"));
}

static ExitStatus conclude(const Options *options, Campaign *campaign) {
  json_t *findings = store_findings(&campaign->store, &campaign->error);
  if (!findings)
    return complain(NULL, &campaign->error);
  Buffer out = {0};
  JUnit junit = {0};
  uint64_t unknown = list_findings(&out, options, campaign, findings, &junit);
  if (options->json)
    add_json_summary(&out, campaign, findings, unknown);
  else
    print_summary(&out, options, campaign, unknown);
  emit(&out);
  json_decref(findings);
  bool is_focused = focus_is_met(campaign);
  if (!is_focused)
    complain_of("%s never committed", mark_name(campaign->options.harness.focus));
  junit_add(&junit, "campaign", options->focus ? "the rule commits" : "the campaign runs",
            is_focused ? VERDICT_PROVED : VERDICT_FAILED, campaign->elapsed, "");
  if (options->junit && !junit_write(&junit, options->junit, "widen fuzz", &campaign->error))
    return complain(NULL, &campaign->error);
  vec_free(&junit.cases);
  return unknown || !is_focused ? EXIT_FINDING : EXIT_PROVED;
}

ExitStatus command_fuzz(Options *options) {
  if (options->list_plants)
    return list_plants(options);
  Campaign campaign = {.tick = show_status, .found = announce};
  if (!plan_campaign(options, &campaign.options, &campaign.error))
    return complain(NULL, &campaign.error);
  campaign.interrupted = catch_interrupts();
  bool ran = campaign_open(&campaign) && campaign_run(&campaign);
  ExitStatus status = ran ? conclude(options, &campaign) : complain(NULL, &campaign.error);
  campaign_close(&campaign);
  string_list_free(&campaign.options.known);
  return status;
}
