// From an input that a worker handed in to a finding: it is run again, reduced, and filed under its cause.
#include "fuzz/campaign/campaign.h"

#include "engine/ir/print.h"
#include "engine/llvm/reader.h"
#include "engine/support/file.h"
#include "fuzz/campaign/record.h"
#include "fuzz/reduce/reduce.h"
#include "fuzz/report/known.h"
#include "fuzz/report/text.h"
#include "fuzz/subject/run_line.h"

#include <stdio.h>

enum { REDUCTION_SECONDS = 30, SOLVED_REDUCTION_SECONDS = 5 }; // other findings wait meanwhile, and Z3 is slow
static const double HASTY_HANG_SECONDS = 0.4;

typedef struct {
  Campaign *campaign;
  Pool pool;
  Module *module;
  Function *input;
  Harness harness;
  Reducer reducer;
  const char *log; // of a worker that died of it
} Case;

static void load_genome(Case *c, const Buffer *file, bool is_death) {
  uint32_t size = file->count, skipped = is_death ? MIN(sizeof size, file->count) : 0;
  if (is_death)
    memcpy(&size, file->items, skipped);
  size = MIN(size, file->count - skipped);
  c->log = is_death ? buffer_string(file) + skipped + size : NULL;
  Genome genome;
  genome_read(&genome, buffer_string(file) + skipped, size);
  c->module = generated_module(&c->pool, harness_configure(&c->harness, &genome));
  vec_push(&c->module->functions, genome_decode(&genome, c->module, "f", (Dialect){0}));
  c->reducer.subject = &c->harness.subject;
  if (c->harness.settings.kind > HARNESS_TRANSACTION)
    c->reducer.harness = &c->harness;
}

static void load_text(Case *c, const Buffer *file, Error *error) {
  const StringList *fixed = &c->campaign->options.subject.arguments;
  StringList arguments = {0}, varied = {0};
  run_line_arguments(file->items, &varied);
  VEC_EACH (argument, fixed)
    vec_push(&arguments, copy_string(*argument));
  VEC_EACH (argument, &varied) {
    bool is_fixed = false;
    VEC_EACH (other, fixed)
      is_fixed |= strcmp(*other + strspn(*other, "-"), *argument + 1) == 0;
    if (!is_fixed)
      vec_push(&arguments, copy_string(*argument));
  }
  c->reducer.subject = &c->campaign->subject;
  subject_set_arguments(c->reducer.subject, &arguments);
  c->module = read_printed_module(&c->pool, file->items, error);
  string_list_free(&arguments);
  string_list_free(&varied);
}

static bool still_fails(Reducer *reducer) {
  Failure found;
  bool fails = reducer_probe(reducer, &reducer->best, &found) && failures_match(reducer, &reducer->failure, &found);
  free(found.cause);
  return fails;
}

// A report should name only the options that the failure needs.
static void drop_needless_options(Case *c) {
  Subject *subject = c->reducer.subject;
  SubjectOptions *options = &subject->options;
  for (uint32_t i = options->arguments.count; i-- > c->campaign->options.subject.arguments.count;) {
    StringList all = {0}, fewer = {0};
    VEC_EACH (argument, &options->arguments)
      vec_push(&all, copy_string(*argument));
    vec_assign(&fewer, &all);
    vec_remove(&fewer, i);
    subject_set_arguments(subject, &fewer);
    if (!still_fails(&c->reducer))
      subject_set_arguments(subject, &all);
    vec_free(&fewer);
    string_list_free(&all);
  }
  bool *switches[] = {&options->exercise, &options->engine.lower, &options->engine.stress};
  for (size_t i = 0; i < COUNT_OF(switches); i++) {
    if (!*switches[i])
      continue;
    *switches[i] = false;
    *switches[i] = !still_fails(&c->reducer);
  }
}

static void return_to_input(Case *c) {
  specimen_free(&c->reducer.best);
  c->reducer.best.function = function_clone(c->input);
}

static void shrink(Case *c) {
  Reducer *reducer = &c->reducer;
  Subject *subject = reducer->subject;
  double seconds = subject->options.seconds, last_call = c->campaign->reduction_deadline;
  reducer->deadline = last_call > 0 ? last_call
                                    : seconds_now() + (double)(reducer->failure.from_a_run ? REDUCTION_SECONDS
                                                                                           : SOLVED_REDUCTION_SECONDS);
  // Each candidate that hangs costs the whole limit, so the limit is short until the result is confirmed.
  if (reducer->failure.reason == REASON_HANG)
    subject->options.seconds = MIN(seconds, HASTY_HANG_SECONDS);
  drop_needless_options(c);
  reduce(reducer);
  subject->options.seconds = seconds;
  if (reducer->failure.reason != REASON_HANG)
    drop_needless_options(c);
  if (reducer->failure.reason == REASON_HANG && !still_fails(reducer))
    return_to_input(c);
}

static json_t *try_other_versions(const Case *c) {
  const CampaignOptions *campaign = &c->campaign->options;
  if (!campaign->other_opts.count)
    return NULL;
  json_t *versions = json_object();
  VEC_EACH (program, &campaign->other_opts) {
    SubjectOptions options = c->reducer.subject->options;
    options.kind = SUBJECT_OPT;
    options.program = *program;
    options.baseline = NULL;
    Subject other;
    Result result = {0};
    Buffer line = {0};
    bool ran = subject_open(&other, &options, c->campaign->checker) &&
               subject_run(&other, &c->reducer.best.function, 1, &result);
    if (ran)
      print_verdict(&line, &result.finding.outcome);
    else
      buffer_add(&line, "does not accept the input");
    buffer_printf(&line, ", with %s", other.version_line ? other.version_line : "an unknown version");
    json_set_text(versions, *program, line.items);
    vec_free(&line);
    result_free(&result);
    subject_close(&other);
  }
  return versions;
}

// A subject in this process that crashes cannot be run here for its details.
static Result rerun_in_full(Case *c) {
  Reducer *reducer = &c->reducer;
  Result result = {0};
  if (reducer->subject->options.kind == SUBJECT_ENGINE && (reducer->failure.reason == REASON_CRASH || c->log))
    result.finding.outcome =
        outcome_of(VERDICT_FAILED, reducer->failure.reason, "%s", c->log ? c->log : reducer->failure.cause);
  else if (reducer->harness)
    result = harness_check(c->harness.settings.kind)(&c->harness, reducer->best.function);
  else
    subject_run(reducer->subject, &reducer->best.function, 1, &result);
  return result;
}

typedef enum { NOT_FILED, FILED_IN_HASTE, FILED } Filing;

static Filing filing_of(const Case *c, const char *cause) {
  char *id = finding_id(cause), *folder = format_string("%s/findings/%s", c->campaign->options.folder, id);
  json_t *finding = finding_read(folder, &(Error){0});
  Filing filing = !finding ? NOT_FILED : json_is_true(json_object_get(finding, "minimal")) ? FILED : FILED_IN_HASTE;
  json_decref(finding);
  free(id);
  free(folder);
  return filing;
}

static void file_finding(Case *c, double found_after, Triaged *triaged) {
  Reducer *reducer = &c->reducer;
  Result result = rerun_in_full(c);
  // Candidates are judged in haste. If the last does not fail in full, the input is the better witness.
  if (!verdict_is_failure(result.finding.outcome.verdict)) {
    result_free(&result);
    return_to_input(c);
    reducer->is_minimal = false;
    result = rerun_in_full(c);
  }
  bool is_fresh =
      verdict_is_failure(result.finding.outcome.verdict) && result.finding.outcome.reason != REASON_CRASH && !c->log;
  char *cause = is_fresh ? result_cause(reducer->subject, &result) : copy_string(reducer->failure.cause);
  snprintf(triaged->cause, sizeof triaged->cause, "%s", cause);
  Filing filing = filing_of(c, cause);
  triaged->is_new = filing == NOT_FILED;
  if (!verdict_is_failure(result.finding.outcome.verdict)) {
    outcome_free(&result.finding.outcome);
    result.finding.outcome =
        outcome_of(reducer->failure.verdict, reducer->failure.reason, "it does not fail every time");
  }
  if (triaged->is_new || (filing == FILED_IN_HASTE && reducer->is_minimal)) {
    json_t *versions = try_other_versions(c);
    FindingRecord record = {reducer->subject,
                            reducer->harness ? harness_name(c->harness.settings.kind) : NULL,
                            cause,
                            c->input,
                            reducer->best.function,
                            &result.finding,
                            versions,
                            found_after,
                            reducer->is_minimal};
    FindingFiles files = {0};
    char *id = finding_id(cause);
    finding_files_describe(&files, &record);
    triaged->failed = !finding_files_install(&files, c->campaign->options.folder, id, &triaged->error);
    finding_files_free(&files);
    json_decref(versions);
    free(id);
  }
  result_free(&result);
  free(cause);
}

// What a sanitizer or a time limit caught need not show without them. It is a finding all the same.
static void take_log_for_failure(Case *c) {
  bool is_hang = strstr(c->log, "timeout") != NULL;
  Result result = {.finding.outcome = {.verdict = VERDICT_FAILED, .reason = is_hang ? REASON_HANG : REASON_CRASH},
                   .signature = breakdown_signature(is_hang ? REASON_HANG : REASON_CRASH, c->log)};
  free(c->reducer.failure.cause);
  c->reducer.failure = (Failure){VERDICT_FAILED, result.finding.outcome.reason, engine_cause(&result), 0, 0, true};
  result_free(&result);
}

static void examine(Case *c, double found_after, Triaged *triaged) {
  Reducer *reducer = &c->reducer;
  c->input = c->module->functions.items[0];
  reducer->best.function = function_clone(c->input);
  bool may_hang = c->log && strstr(c->log, "timeout");
  triaged->failed = !may_hang && !reducer_probe(reducer, &reducer->best, &reducer->failure);
  triaged->error = reducer->error;
  if (triaged->failed)
    return;
  bool repeats = verdict_is_failure(reducer->failure.verdict),
       is_settled = repeats && (reducer->failure.verdict == VERDICT_FAILED || cause_is_exact(reducer->failure.cause));
  if (is_settled && filing_of(c, reducer->failure.cause) == FILED)
    return;
  if (repeats)
    shrink(c);
  if (!repeats && !c->log) {
    triaged->is_unrepeatable = true;
    return;
  }
  if (!repeats)
    take_log_for_failure(c);
  file_finding(c, found_after, triaged);
}

void triage_serve(void *state, const Buffer *request, Buffer *reply) {
  Case c = {.campaign = state, .reducer.workers = 1};
  TriageRequest asked;
  Triaged triaged = {0};
  Buffer file = {0};
  memcpy(&asked, request->items, sizeof asked);
  const char *path = request->items + sizeof asked;
  c.campaign->reduction_deadline = asked.deadline;
  harness_open(&c.harness, &c.campaign->options.harness, false);
  c.harness.subject.watch.options.paranoid_every = asked.with_second_opinion;
  bool was_read = file_read(path, &file, &triaged.error) && file.count;
  if (was_read && ends_with(path, ".ll"))
    load_text(&c, &file, &triaged.error);
  else if (was_read)
    load_genome(&c, &file, ends_with(path, ".end"));
  if (c.module && c.module->functions.count)
    examine(&c, asked.found_after, &triaged);
  else
    triaged.is_unrepeatable = true;
  buffer_append(reply, &triaged, sizeof triaged);
  specimen_free(&c.reducer.best);
  free(c.reducer.failure.cause);
  harness_close(&c.harness);
  module_free(c.module);
  pool_free(&c.pool);
  vec_free(&file);
}
