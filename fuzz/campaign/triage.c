// From an input that a worker handed in to a finding: it is run again, reduced, and filed under its cause.
#include "fuzz/campaign/campaign.h"

#include "engine/ir/print.h"
#include "engine/llvm/reader.h"
#include "engine/support/file.h"
#include "fuzz/campaign/former_findings.h"
#include "fuzz/campaign/owner.h"
#include "fuzz/campaign/probe.h"
#include "fuzz/campaign/trial.h"
#include "fuzz/reduce/edit.h"
#include "fuzz/reduce/reduce.h"
#include "fuzz/subject/former_cause.h"
#include "fuzz/subject/input.h"
#include "fuzz/subject/run_line.h"
#include "smt/check/text.h"

#include <stdio.h>

enum { REDUCTION_SECONDS = 30, SOLVED_REDUCTION_SECONDS = 5 }; // other findings wait meanwhile, and Z3 is slow
static const char RESUMED_SUFFIX[] = "-resumed.ll";
static const double HASTY_HANG_SECONDS = 0.4;

typedef struct {
  Campaign *campaign;
  Pool pool;
  Module *module;
  Function *input;
  Harness harness;
  Reducer reducer;
  const char *log;  // of a worker that died of it
  const char *text; // of the pending file
  const char *path; // of that file, if it is IR
  const json_t *origin;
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
  StringList varied = {0};
  run_line_settings(file->items, &varied);
  StringList arguments = merge_arguments(&c->campaign->options.subject.arguments, &varied, false);
  c->reducer.subject = &c->campaign->subject;
  subject_set_arguments(c->reducer.subject, &arguments);
  const char *pass = strstr(file->items, PASS_COMMENT);
  pass = pass ? pass + strlen(PASS_COMMENT) : campaign_pass(c->campaign);
  subject_set_pass(c->reducer.subject, pool_get(&c->pool, pool_intern(&c->pool, pass, strcspn(pass, "\n"))), false);
  c->module = read_printed_module(&c->pool, file->items, error);
  string_list_free(&arguments);
  string_list_free(&varied);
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
    if (!reducer_still_fails(&c->reducer))
      subject_set_arguments(subject, &all);
    vec_free(&fewer);
    string_list_free(&all);
  }
  bool *switches[] = {&options->exercise, &options->engine.lower, &options->engine.stress};
  for (size_t i = 0; i < COUNT_OF(switches); i++) {
    if (!*switches[i])
      continue;
    *switches[i] = false;
    *switches[i] = !reducer_still_fails(&c->reducer);
  }
}

// The linked LLVM's code generator is at level 2 and opt's at 0, so a failure that needs the former has to say so.
static void state_needed_level(Case *c) {
  Subject *subject = c->reducer.subject;
  StringList arguments = {0};
  bool is_open = subject->options.kind->runs_pass && !subject->options.kind->is_program;
  VEC_EACH (argument, &subject->options.arguments) {
    is_open = is_open && !strstr(*argument, "codegen-opt-level");
    vec_push(&arguments, copy_string(*argument));
  }
  if (is_open) {
    vec_push(&arguments, copy_string("-codegen-opt-level=0"));
    subject_set_arguments(subject, &arguments);
    free(vec_pop(&arguments));
    if (!reducer_still_fails(&c->reducer))
      vec_push(&arguments, copy_string("-codegen-opt-level=2"));
    subject_set_arguments(subject, &arguments);
  }
  string_list_free(&arguments);
}

static void return_to_input(Case *c) {
  specimen_free(&c->reducer.best);
  c->reducer.best.function = function_clone(c->input);
}

static void shrink(Case *c) {
  Reducer *reducer = &c->reducer;
  Subject *subject = reducer->subject;
  double seconds = subject->options.seconds, last_call = c->campaign->reduction_deadline;
  bool is_resumed = c->path && ends_with(c->path, RESUMED_SUFFIX);
  unsigned allowed = reducer->failure.from_a_run || is_resumed || c->campaign->options.max_findings
                         ? REDUCTION_SECONDS
                         : SOLVED_REDUCTION_SECONDS;
  reducer->deadline = last_call > 0 ? last_call : seconds_now() + allowed;
  // Each candidate that hangs costs the whole limit, so the limit is short until the result is confirmed.
  if (reducer->failure.reason == REASON_HANG)
    subject->options.seconds = MIN(seconds, HASTY_HANG_SECONDS);
  drop_needless_options(c);
  reduce(reducer);
  subject->options.seconds = seconds;
  if (reducer->failure.reason != REASON_HANG) {
    drop_needless_options(c);
    state_needed_level(c);
  }
  if (reducer->failure.reason == REASON_HANG && !reducer_still_fails(reducer))
    return_to_input(c);
}

static json_t *try_other_versions(const Campaign *campaign, const Finding *finding) {
  if (!campaign->options.other_opts.count)
    return NULL;
  json_t *versions = json_object();
  VEC_EACH (program, &campaign->options.other_opts) {
    SubjectOptions options = finding->subject->options;
    options.kind = &opt_subject;
    options.program = *program;
    options.baseline = NULL;
    Subject other;
    SubjectResult result = {0};
    Buffer line = {0};
    bool ran = subject_open(&other, &options, campaign->checker) &&
               subject_run(&other, &(Function *){(Function *)finding->reduced}, 1, &result);
    if (ran)
      print_verdict(&line, &result.check.outcome);
    else
      buffer_add(&line, "does not accept the input");
    buffer_printf(&line, ", with %s", other.version_line ? other.version_line : "an unknown version");
    json_set_text(versions, *program, line.items);
    vec_free(&line);
    subject_result_free(&result);
    subject_close(&other);
  }
  return versions;
}

// A subject in this process that crashes cannot be run here for its details.
static SubjectResult rerun_in_full(Case *c) {
  Reducer *reducer = &c->reducer;
  SubjectResult result = {0};
  if (reducer->subject->options.kind->runs_in_judge && (reducer->failure.reason == REASON_CRASH || c->log))
    result.check.outcome =
        outcome_of(VERDICT_FAILED, reducer->failure.reason, "%s", c->log ? c->log : reducer->failure.cause.text);
  else if (reducer->harness)
    result = harness_check(c->harness.settings.kind)(&c->harness, reducer->best.function);
  else
    subject_run(reducer->subject, &reducer->best.function, 1, &result);
  return result;
}

typedef enum { NOT_FILED, FILED_IN_HASTE, FILED } Filing;

static Filing filing_of(const Campaign *campaign, const char *cause, Triaged *triaged) {
  if (former_finding_with_cause(campaign->renamed, cause))
    return FILED;
  char *id = finding_id(cause), *folder = format_string("%s/findings/%s", campaign->options.folder, id);
  snprintf(triaged->id, sizeof triaged->id, "%s", id);
  json_t *finding = finding_read(folder, &(Error){0});
  Filing filing = NOT_FILED;
  if (finding)
    filing = json_is_true(json_object_get(finding, "minimal")) ? FILED : FILED_IN_HASTE;
  json_decref(finding);
  free(id);
  free(folder);
  return filing;
}

void triage_install(const Campaign *campaign, Finding *finding, const SubjectResult *result, Triaged *triaged) {
  Filing filing = filing_of(campaign, finding->cause, triaged);
  triaged->is_new = filing == NOT_FILED;
  if (filing == FILED || (filing == FILED_IN_HASTE && !finding->is_minimal))
    return;
  const Outcome *outcome = &result->check.outcome;
  json_t *versions = finding->batch || outcome->reason == REASON_CHECKER ? NULL : try_other_versions(campaign, finding);
  MachineReport machine = {0};
  if (finding->subject->options.kind->runs_code && outcome->verdict == VERDICT_REFUTED &&
      machine_report(&machine, finding->subject, finding->reduced))
    finding->machine = &machine;
  char *former = result->check.after ? former_cause(finding->subject, result) : NULL;
  FindingFiles files = {0};
  finding->result = result;
  finding->versions = versions;
  finding->former_cause = former;
  finding_files_describe(&files, finding);
  finding->machine = NULL;
  machine_report_free(&machine);
  triaged->failed = !finding_files_install(&files, campaign->options.folder, triaged->id, &triaged->error);
  finding_files_free(&files);
  json_decref(versions);
  free(former);
}

static void install(const Case *c, Finding *finding, const SubjectResult *result, Triaged *triaged) {
  finding->subject = c->reducer.subject;
  finding->input = c->input;
  finding->reduced = c->reducer.best.function;
  finding->origin = c->origin;
  triage_install(c->campaign, finding, result, triaged);
}

static void file_finding(Case *c, double found_after, Triaged *triaged) {
  Reducer *reducer = &c->reducer;
  SubjectResult result = rerun_in_full(c);
  // Candidates are judged in haste. If the last does not fail in full, the input is the better witness.
  if (!verdict_is_failure(result.check.outcome.verdict)) {
    subject_result_free(&result);
    return_to_input(c);
    reducer->is_minimal = false;
    result = rerun_in_full(c);
  }
  bool is_fresh =
      verdict_is_failure(result.check.outcome.verdict) && result.check.outcome.reason != REASON_CRASH && !c->log;
  Cause cause = is_fresh ? result_cause(reducer->subject, &result) : cause_copy(reducer->failure.cause);
  if (!verdict_is_failure(result.check.outcome.verdict)) {
    outcome_free(&result.check.outcome);
    result.check.outcome = outcome_of(reducer->failure.verdict, reducer->failure.reason, "it does not fail every time");
  }
  Finding finding = {.harness = reducer->harness ? harness_name(c->harness.settings.kind) : NULL,
                     .cause = cause.text,
                     .found_after = found_after,
                     .is_minimal = reducer->is_minimal};
  install(c, &finding, &result, triaged);
  subject_result_free(&result);
  cause_free(&cause);
}

// For a breakdown that its function does not show alone. Returns whether the functions show it together.
static bool file_batch(Case *c, double found_after, Triaged *triaged) {
  Subject *subject = c->reducer.subject;
  uint32_t count = c->module->functions.count, broken = 0;
  if (count == 1 || !subject_transform(subject, c->module->functions.items, count, false))
    return false;
  while (broken < count && subject->outputs.items[broken].outcome.verdict != VERDICT_FAILED)
    broken++;
  if (broken == count)
    return false;
  SubjectResult result = subject_judge(subject, c->module->functions.items[broken], broken);
  Cause cause = result_cause(subject, &result);
  if (!result.in_baseline)
    install(c, &(Finding){.cause = cause.text, .batch = c->text, .found_after = found_after}, &result, triaged);
  subject_result_free(&result);
  cause_free(&cause);
  return true;
}

// The word is libFuzzer's. A stored ".end" file has nothing but its log to say how the worker died.
static Reason reason_of_death(const char *log) { return strstr(log, "timeout") ? REASON_HANG : REASON_CRASH; }

// What a sanitizer or a time limit caught need not show without them. It is a finding all the same.
static void take_log_for_failure(Case *c) {
  SubjectResult result = result_of_death(reason_of_death(c->log), c->log);
  cause_free(&c->reducer.failure.cause);
  c->reducer.failure = (Failure){.verdict = VERDICT_FAILED,
                                 .reason = result.check.outcome.reason,
                                 .cause = result_cause(c->reducer.subject, &result),
                                 .from_a_run = true};
  subject_result_free(&result);
}

// A reduction that ran out of time while it was getting on goes to the back of the queue.
static void queue_the_rest(const Case *c) {
  const Reducer *reducer = &c->reducer;
  const Function *best = reducer->best.function;
  if (!c->path || reducer->is_minimal || c->campaign->reduction_deadline > 0 ||
      function_weight(best) >= function_weight(c->input))
    return;
  Buffer text = {0};
  subject_print_run_line(&text, reducer->subject, best->module);
  buffer_printf(&text, "%s%s\n", &PASS_COMMENT[1], reducer->subject->options.pass);
  specimen_print(&text, &reducer->best);
  const char *name = path_basename(c->path);
  char *path = format_string("%.*s%s-z%016llx%s", (int)(name - c->path), c->path, c->campaign->subject_key,
                             (unsigned long long)hash_bytes(text.items, text.count), RESUMED_SUFFIX);
  if (starts_with(name, c->campaign->subject_key))
    file_write(path, text.items, text.count, &(Error){0});
  free(path);
  vec_free(&text);
}

// LLVM refuses some settings only once a pass asks about the machine, or for a function with certain attributes, and
// does so by aborting. That is no fault, if it is the campaign that put them together.
static bool are_settings_refused(Case *c) {
  Subject *subject = c->reducer.subject;
  const Failure *failure = &c->reducer.failure;
  if (!c->path || failure->reason != REASON_CRASH || !strstr(failure->cause.text, "LLVM ERROR"))
    return false;
  StringList varied = merge_arguments(&subject->options.arguments, &(StringList){0}, false);
  const char *pass = subject->options.pass;
  Function *canary = canary_new(c->module);
  if (subject->options.kind->runs_pass)
    subject_set_pass(subject, DEFAULT_PASS, false);
  subject_set_arguments(subject, &c->campaign->options.subject.arguments);
  bool is_usable = canary_survives(subject, canary);
  subject_set_arguments(subject, &varied);
  canary->settings = c->input->settings;
  canary->unmodelled = c->input->unmodelled;
  const char *signature =
      is_usable && subject_transform(subject, &canary, 1, false) ? subject->outputs.items->signature : NULL;
  bool are_refused = signature && *signature && ends_with(failure->cause.text, signature);
  subject_set_pass(subject, pass, false);
  function_free(canary);
  string_list_free(&varied);
  return are_refused;
}

static void examine(Case *c, double found_after, Triaged *triaged) {
  Reducer *reducer = &c->reducer;
  c->input = c->module->functions.items[0];
  reducer->best.function = function_clone(c->input);
  bool may_hang = c->log && reason_of_death(c->log) == REASON_HANG;
  triaged->failed = !may_hang && !reducer_probe(reducer, &reducer->best, &reducer->failure);
  triaged->error = reducer->error;
  if (triaged->failed)
    return;
  bool repeats = verdict_is_failure(reducer->failure.verdict);
  if (repeats && cause_is_conclusive(reducer->failure.cause) &&
      filing_of(c->campaign, reducer->failure.cause.text, triaged) == FILED)
    return;
  if (repeats && are_settings_refused(c))
    return;
  if (repeats)
    shrink(c);
  if (!repeats && !c->log) {
    triaged->is_unrepeatable = !file_batch(c, found_after, triaged);
    return;
  }
  if (!repeats)
    take_log_for_failure(c);
  file_finding(c, found_after, triaged);
  queue_the_rest(c);
}

void triage_function(Campaign *campaign, Subject *subject, Module *module, const json_t *origin, double found_after,
                     Triaged *triaged) {
  Case c = {.campaign = campaign,
            .module = module,
            .reducer = {.subject = subject, .workers = 1},
            .text = module->text,
            .origin = origin};
  examine(&c, found_after, triaged);
  reducer_free(&c.reducer);
}

static void triage(Campaign *campaign, const TriageRequest *asked, const char *path, Triaged *triaged) {
  Case c = {.campaign = campaign, .reducer.workers = 1};
  Buffer file = {0};
  campaign->reduction_deadline = asked->deadline;
  harness_open(&c.harness, &campaign->options.harness, false);
  c.harness.subject.validator.options.paranoid_every = asked->with_second_opinion;
  bool was_read = file_read(path, &file, &triaged->error) && file.count;
  c.text = file.items;
  c.path = ends_with(path, ".ll") ? path : NULL;
  if (was_read && ends_with(path, ".ll"))
    load_text(&c, &file, &triaged->error);
  else if (was_read)
    load_genome(&c, &file, ends_with(path, ".end"));
  if (c.module && c.module->functions.count)
    examine(&c, asked->found_after, triaged);
  else
    triaged->is_unrepeatable = true;
  reducer_free(&c.reducer);
  harness_close(&c.harness);
  campaign->subject.options.pass = campaign_pass(campaign); // the input's own goes with its pool
  module_free(c.module);
  pool_free(&c.pool);
  vec_free(&file);
}

// What goes wrong with another run's subject does not end this run.
static void triage_for_owner(const Campaign *campaign, const json_t *owner, const TriageRequest *asked,
                             const char *path, Triaged *triaged) {
  Campaign theirs = *campaign;
  theirs.subject = (Subject){0};
  triaged->failed = !owner_restore(owner, &theirs.options, &triaged->error);
  if (!triaged->failed && !subject_open(&theirs.subject, &theirs.options.subject, theirs.checker)) {
    triaged->failed = true;
    triaged->error = theirs.subject.error;
  }
  if (!triaged->failed)
    triage(&theirs, asked, path, triaged);
  if (triaged->failed)
    *triaged = (Triaged){.must_wait = true, .error = triaged->error};
  subject_close(&theirs.subject);
  string_list_free(&theirs.options.subject.arguments);
}

void triage_serve(void *state, const Buffer *request, Buffer *reply) {
  Campaign *campaign = state;
  TriageRequest asked;
  Triaged triaged = {0};
  memcpy(&asked, request->items, sizeof asked);
  const char *path = request->items + sizeof asked;
  const json_t *owner = owner_of(&campaign->store, path);
  if (starts_with(path_basename(path), campaign->subject_key) ||
      (!owner && owner_of_unkeyed_is(&campaign->store, json_get_text(campaign->run, "subject"))))
    triage(campaign, &asked, path, &triaged);
  else if (owner)
    triage_for_owner(campaign, owner, &asked, path, &triaged);
  else
    triaged = (Triaged){.must_wait = true,
                        .error.message = "it is another subject's, and a run with that subject will file it"};
  buffer_append(reply, &triaged, sizeof triaged);
}
