// widen blame: checking the steps of one input.
#include "cli/blame.h"

#include "engine/support/jobs.h"
#include "fuzz/campaign/blamed.h"

typedef struct {
  Blaming *blaming;
  uint32_t index;
  Pool pool;
  StepResult checked;
  Entry entry;
} StepJob;

static const Step *step_of(const StepJob *job) { return &job->blaming->trace.steps.items[job->index]; }

static Subject *subject_of(Blaming *b) { return b->compiled.count ? &b->machine : &b->subject; }

static EntryName name_step(const Blaming *b, uint32_t index) {
  const Step *step = &b->trace.steps.items[index];
  return (EntryName){.file = b->file,
                     .name = step->function ? trace_text(&b->trace, step->function) : NULL,
                     .pass = trace_text(&b->trace, step->pass)};
}

static void note_source_line(StepJob *job) {
  const Trace *trace = &job->blaming->trace;
  SourceLine source = step_line(job->blaming->batch.checker, trace, step_of(job), &job->checked.result.check);
  if (!source.line)
    return;
  buffer_printf(&job->entry.notes, "  at %s:%u\n", trace_text(trace, source.file), source.line);
  json_set_text(job->entry.extra, "source_file", trace_text(trace, source.file));
  json_set_count(job->entry.extra, "line", source.line);
}

// Returns the finding's folder, or NULL if it cannot be written.
static char *file_finding(StepJob *job) {
  Blaming *b = job->blaming;
  EntryName name = name_step(b, job->index);
  json_t *origin = json_pack("{sososo}", "file", json_text(name.file), "function", json_text(name.name), "pass",
                             json_text(name.pass));
  json_object_update(origin, job->entry.extra);
  Triaged triaged = {0};
  BlamedStep blamed = {subject_of(b),        &b->trace, step_of(job),
                       &job->checked.result, origin,    seconds_now() - b->batch.started};
  if (b->compiled.count)
    blamed_function_file(&blamed, b->compiled.items[job->index], b->store.folder, &triaged);
  else
    blamed_step_file(&blamed, b->store.folder, &job->pool, &triaged);
  json_decref(origin);
  if (!triaged.failed)
    return format_string("%s/findings/%s", b->store.folder, triaged.id);
  buffer_printf(&job->entry.notes, "  no finding was written: %s\n", triaged.error.message);
  json_set_text(job->entry.extra, "error", triaged.error.message);
  job->entry.counts.had_error = true;
  return NULL;
}

// The reduced function's diff takes the place of the real one's, which may have thousands of lines.
static void note_finding(StepJob *job, const char *folder, const json_t *finding) {
  CheckResult *check = &job->checked.result.check;
  Buffer *notes = &job->entry.notes;
  const char *diff = json_get_text(finding, "diff");
  json_set_text(job->entry.extra, "finding", folder);
  buffer_printf(notes, "  finding: %s\n", folder);
  if (!*diff || json_get_count(finding, "instructions") == json_get_count(finding, "input_instructions"))
    return;
  buffer_add(notes, "  reduced to:\n");
  for (const char *line = diff; *line; line += strcspn(line, "\n"), line += *line != 0)
    buffer_printf(notes, "  %.*s\n", (int)strcspn(line, "\n"), line);
  if (check->outcome.counterexample)
    buffer_add(notes, "  counterexample to the function as it was:\n");
  function_free(check->after);
  check->after = NULL;
}

static void note_failure(StepJob *job) {
  Blaming *b = job->blaming;
  Entry *entry = &job->entry;
  note_source_line(job);
  Cause cause = result_cause(subject_of(b), &job->checked.result);
  bool is_known = known_match(&b->known, cause.text), is_kept = b->batch.options->output;
  char *folder = is_kept || (b->store.folder && !is_known) ? file_finding(job) : NULL;
  json_t *finding = folder ? finding_read(folder, &(Error){0}) : NULL;
  entry->counts.excused = (finding && known_match(&b->known, json_get_text(finding, "cause"))) || is_known;
  buffer_printf(&entry->notes, "  cause: %s%s\n", cause.text, entry->counts.excused ? " (known)" : "");
  json_set_text(entry->extra, "cause", cause.text);
  json_object_set_new(entry->extra, "excused", json_boolean(entry->counts.excused));
  if (finding && is_kept)
    note_finding(job, folder, finding);
  json_decref(finding);
  free(folder);
  cause_free(&cause);
}

// Findings are filed one at a time, so unless it `may_reduce`, a step that needs one gets no message.
static void check_step(Blaming *b, uint32_t index, bool may_reduce, Buffer *message) {
  double started = seconds_now();
  StepJob job = {b, index, .entry.extra = json_object()};
  b->batch.checker->origin = b->file;
  if (b->compiled.count)
    job.checked.result = subject_judge(&b->machine, b->compiled.items[index], index);
  else
    job.checked =
        step_check(&b->subject, &b->trace, step_of(&job), may_reduce ? 0 : b->batch.options->timeout, &job.pool);
  CheckResult *check = &job.checked.result.check;
  bool fails = verdict_is_failure(check->outcome.verdict);
  job.entry.counts =
      (struct EntryCounts){.changed = true, .is_idle = job.checked.is_excluded, .seconds = seconds_now() - started};
  tally_pair(&job.entry.counts.tally, &check->outcome);
  if (fails && b->store.folder && !may_reduce) {
    json_decref(job.entry.extra);
  } else {
    if (fails)
      note_failure(&job);
    json_object_set_new(job.entry.extra, "checked", json_boolean(!job.checked.is_excluded));
    batch_pack(&b->batch, name_step(b, index), *check, &job.entry, message);
    *check = (CheckResult){0};
  }
  step_result_free(&job.checked);
  pool_free(&job.pool);
}

static void check_briefly(void *blaming, uint32_t index, Buffer *message) {
  check_step(blaming, index, false, message);
}

static void take_result(Blaming *b, uint32_t index, ProcessEnd end, const Buffer *message) {
  if (end == PROCESS_SUCCEEDED)
    batch_collect(&b->batch, index, message);
  else
    batch_collect_death(&b->batch, index, name_step(b, index), end, message);
}

typedef struct {
  Blaming *blaming;
  uint32_t index;
} FailedStep;

static void check_and_reduce(void *state, uint32_t job, Buffer *message) {
  const FailedStep *failed = state;
  check_step(failed->blaming, failed->index + job, true, message);
}

// The step is known to fail, so a worker that dies over it must not leave it merely undecided.
static void take_reduced(void *state, uint32_t job, ProcessEnd end, const Buffer *message) {
  const FailedStep *failed = state;
  take_result(failed->blaming, failed->index + job, end, message);
  if (end != PROCESS_SUCCEEDED)
    batch_complain(&failed->blaming->batch, failed->blaming->file,
                   &(Error){.message = "a step fails, but its reducer died; run without --out and --known to see it"});
}

static void show_progress(const Blaming *b, uint32_t done, const char *doing) {
  EntryName name = name_step(b, done);
  progress("%s: step %u of %u, %llu proved; %s %s on @%s", b->file, done + 1, b->trace.steps.count,
           (unsigned long long)b->batch.verdicts[VERDICT_PROVED], doing, name.pass, name.name ? name.name : "");
}

static void collect(void *blaming, uint32_t index, ProcessEnd end, const Buffer *message) {
  Blaming *b = blaming;
  if (end == PROCESS_SUCCEEDED && !message->count) {
    show_progress(b, index, "reducing");
    jobs_run(&(Jobs){1, 1, &(FailedStep){b, index}, check_and_reduce, take_reduced, 0});
  } else {
    take_result(b, index, end, message);
  }
  if (index + 1 < b->trace.steps.count)
    show_progress(b, index + 1, "checking");
}

void blame_check_steps(Blaming *b) {
  jobs_run(&(Jobs){b->trace.steps.count, job_count(b->batch.options), b, check_briefly, collect, 0});
  progress_clear();
}
