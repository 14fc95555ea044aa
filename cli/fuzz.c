// widen fuzz
#include "cli/batch.h"

#include "cli/instrumentation.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/install_paths.h"

#include "smt/check/text.h"

#include <stdio.h>
#include <unistd.h>

enum { LOGGED_EVERY_SECONDS = 30 };
static const double MIN_SECONDS = 1e-3; // by which a count may be divided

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
  return (index < count && count <= MAX_SHARDS && !*end) ||
         fail(error, "--shard takes I/N with I from 0 to N-1, not '%s'", text);
}

static bool choose_fuzzer(const Options *options, CampaignOptions *campaign, Error *error) {
  static const char *const names[] = {"libfuzzer", "afl", "builtin"};
  bool is_instrumented = campaign->subject.kind->is_instrumented;
  // The target that runs a pass in its own process has no baseline, and only the engine's targets.
  bool has_edges = campaign->subject.kind == &linked_subject && !options->baseline && !campaign->subject.triple &&
                   (llvm_is_instrumented() || (options->plugin && plugin_is_instrumented(options->plugin)));
  campaign->fuzzer = is_instrumented || has_edges ? FUZZER_LIBFUZZER : FUZZER_BUILTIN;
  for (unsigned i = 0; options->fuzzer && i < COUNT_OF(names); i++) {
    if (strcmp(options->fuzzer, names[i]) != 0)
      continue;
    if (is_instrumented || (has_edges && i != FUZZER_AFL))
      campaign->fuzzer = (FuzzerKind)i;
    else if (has_edges)
      return fail(error, "AFL++ cannot run a pass; libfuzzer and builtin can");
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
  *harness = (HarnessSettings){.kind = options->harness ? harness_named(options->harness) : HARNESS_ENGINE,
                               .target = engine->target ? (int)(engine->target - targets) : -1,
                               .passes = options->passes ? engine->passes : 0,
                               .stress = engine->stress,
                               .lower = engine->lower,
                               .exercise = options->exercise,
                               .paranoid = options->paranoid,
                               .confirming = check_options(options).confirming,
                               .plant = engine->plant,
                               .focus = options->focus ? coverage_point_named(options->focus) : COVER_NONE,
                               .budget = options->budget};
  if (options->cache)
    snprintf(harness->cache, sizeof harness->cache, "%s", options->cache);
  if (harness->kind == HARNESS_COUNT)
    return fail(error, "unknown harness '%s'; 'widen fuzz --help' lists them", options->harness);
  if (options->focus && harness->focus == COVER_NONE)
    return fail(error, "unknown rule '%s'; 'widen check --coverage FILE' lists them", options->focus);
  if (campaign->subject.kind->is_instrumented)
    return true;
  return (!options->harness && !(engine->target && engine->target->is_synthetic)) ||
         fail(error, "--harness and the synthetic target are for the engine");
}

static bool plan_campaign(Options *options, CampaignOptions *campaign, Error *error) {
  *campaign = (CampaignOptions){.folder = options->output,
                                .exchange = options->exchange,
                                .sanitized = !options->no_sanitizers,
                                .varies_options = !options->fixed_options,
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
  if (!campaign_take_triple(campaign, error))
    return false;
  if (options->known && !known_open(&campaign->known, options->known, error))
    return fail(error, "%s: %s", options->known, error->message);
  campaign_fill_defaults(campaign, options->seed != 0);
  campaign->other_opts = opt_programs(options);
  if (campaign->subject.kind == &opt_subject && campaign->other_opts.count == 1)
    string_list_free(&campaign->other_opts); // there is no other version than the subject
  char *own = options->no_seeds ? NULL : installed_data("seeds");
  if (own)
    vec_push(&options->corpora, own);
  campaign->seeds = options->corpora;
  return !options->shard || parse_shard(options->shard, campaign, error);
}

static void show_status(const Campaign *campaign) {
  static double logged;
  char *line = format_string("%.0f s: %llu inputs, %llu %s (%.0f/s), corpus %llu, %llu undecided, %llu new findings",
                             campaign->elapsed, (unsigned long long)campaign->counts.executions,
                             (unsigned long long)campaign_checked(campaign),
                             campaign->options.subject.kind->has_transactions ? "transactions" : "checked",
                             (double)campaign_checked(campaign) / MAX(campaign->elapsed, MIN_SECONDS),
                             (unsigned long long)campaign->corpus_size, (unsigned long long)campaign->counts.undecided,
                             (unsigned long long)campaign->new_findings);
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

static void warn(const char *message) {
  progress_clear();
  complain_of("warning: %s", message);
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
    bool is_known = campaign_knows(campaign, id, finding);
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

static void print_summary(Buffer *out, const Options *options, const Campaign *campaign, uint64_t findings) {
  const Counts *counts = &campaign->counts;
  double seconds = MAX(campaign->elapsed, MIN_SECONDS), inputs = (double)MAX(counts->executions, 1);
  const SubjectKind *kind = campaign->options.subject.kind;
  CoverageCounts coverage = counts_coverage(counts);
  if (kind->is_instrumented && !options->quiet)
    print_coverage(out, &coverage);
  buffer_printf(out, "%llu inputs in %.1f s (%.0f/s), seed %llu; %.1f%% wasted\n",
                (unsigned long long)counts->executions, seconds, inputs / seconds,
                (unsigned long long)campaign->options.seed, 100 * (double)counts->wasted / inputs);
  if (kind->has_transactions)
    buffer_printf(out, "%llu commits and %llu rollbacks checked", (unsigned long long)counts->tally.commits,
                  (unsigned long long)counts->tally.rollbacks);
  else
    buffer_printf(out, "%llu %s", (unsigned long long)counts->changed,
                  kind->runs_code ? "functions run" : "changed functions checked");
  buffer_printf(out, " (%.0f/s)\n", (double)campaign_checked(campaign) / seconds);
  print_rungs(out, &counts->tally);
  if (options->baseline)
    buffer_printf(out, "%llu of them are the same as the baseline's; promotions gained in %llu and lost in %llu%s\n",
                  (unsigned long long)counts->same_as_baseline, (unsigned long long)counts->gained,
                  (unsigned long long)counts->lost, counts->gained + counts->lost ? "; see differences/" : "");
  buffer_printf(out, "%llu undecided, %llu in the corpus, %llu finding%s (%llu new) in %s\n",
                (unsigned long long)counts->undecided, (unsigned long long)campaign->corpus_size,
                (unsigned long long)findings, plural(findings), (unsigned long long)campaign->new_findings,
                campaign->options.folder);
}

static void add_json_summary(Buffer *out, const Campaign *campaign, json_t *findings, uint64_t unknown) {
  json_t *summary = json_object(), *finding;
  const char *id;
  double total_seconds;
  for (size_t i = 0; i < VERDICT_COUNT; i++)
    json_set_count(summary, verdict_name(verdicts_best_first[i]), 0);
  json_object_foreach (findings, id, finding)
    json_set_count(summary, json_get_text(finding, "verdict"),
                   json_get_count(summary, json_get_text(finding, "verdict")) + 1);
  json_set_count(summary, "proved", counts_proved(&campaign->counts));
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

static void warn_of_unmatched(const Options *options, const Known *known) {
  StringList lines = known_unmatched(known);
  VEC_EACH (line, &lines)
    complain_of("warning: %s: no finding matches '%s'", options->known, *line);
  string_list_free(&lines);
}

// Whether the run did what it set out to do, whatever it found.
static ExitStatus judge_run(const Options *options, const Campaign *campaign, Error *why) {
  uint64_t checked = campaign_checked(campaign);
  if (!campaign_checked_anything(campaign, why))
    return EXIT_USAGE;
  if (campaign_meets_focus(campaign))
    return judge_floors(options, checked, MIN(campaign->counts.undecided, checked), why);
  error_format(why, "%s never committed", coverage_point_name(campaign->options.harness.focus));
  return EXIT_FINDING;
}

static ExitStatus conclude(const Options *options, Campaign *campaign, JUnit *junit) {
  json_t *findings = store_findings(&campaign->store, &campaign->error);
  if (!findings)
    return EXIT_USAGE;
  Buffer out = {0};
  uint64_t unknown = list_findings(&out, options, campaign, findings, junit);
  if (options->json)
    add_json_summary(&out, campaign, findings, unknown);
  else
    print_summary(&out, options, campaign, unknown);
  emit(&out);
  json_decref(findings);
  warn_of_unmatched(options, &campaign->options.known);
  ExitStatus status = judge_run(options, campaign, &campaign->error);
  return unknown ? EXIT_FINDING : status;
}

// The run itself is a test case, which fails if the campaign has an error.
static bool write_junit(const Options *options, const Campaign *campaign, JUnit *junit) {
  const char *message = campaign->error.message;
  Error error = {0};
  junit_add(junit, "campaign", options->focus ? "the rule commits" : "the campaign runs",
            *message ? VERDICT_FAILED : VERDICT_PROVED, campaign->elapsed, message);
  bool written = junit_write(junit, options->junit, "widen fuzz", &error);
  if (!written)
    complain(NULL, &error);
  return written;
}

ExitStatus command_fuzz(Options *options) {
  if (options->list_plants)
    return list_plants(options);
  Campaign campaign = {.tick = show_status, .found = announce, .warn = warn};
  bool planned = plan_campaign(options, &campaign.options, &campaign.error);
  campaign.interrupted = catch_interrupts();
  bool ran = planned && campaign_open(&campaign) && campaign_run(&campaign);
  JUnit junit = {0};
  if (ran)
    campaign.error = (Error){0};
  ExitStatus status = ran ? conclude(options, &campaign, &junit) : EXIT_USAGE;
  if (*campaign.error.message)
    complain(NULL, &campaign.error);
  if (options->junit && !write_junit(options, &campaign, &junit))
    status = EXIT_USAGE;
  vec_free(&junit.cases);
  if (planned)
    campaign_close(&campaign);
  string_list_free(&campaign.options.other_opts);
  known_close(&campaign.options.known);
  return status;
}
