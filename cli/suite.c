// widen check --run-lines. A job is a RUN line: its worker reads the file, runs the subject and checks every function.
#include "cli/check.h"

#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "engine/support/jobs.h"

enum { MAX_GROUP_BYTES = 64 << 20 };

typedef struct {
  const char *file;
  Buffer text;
  RunLines lines;
} Test;

typedef struct {
  uint32_t test, line;
} Job;

// Files are read a group at a time, so that a large suite does not fill memory.
typedef struct {
  Checking *checking;
  VEC(Test) tests;
  VEC(Job) jobs;
  size_t bytes;
} Suite;

static const RunLine *job_line(const Suite *s, uint32_t job) {
  return &s->tests.items[s->jobs.items[job].test].lines.items[s->jobs.items[job].line];
}

static EntryName name_job(const Suite *s, uint32_t job) {
  return (EntryName){.file = s->tests.items[s->jobs.items[job].test].file, .line = job_line(s, job)->line};
}

// Legacy options are tried as they are written, and then as a pipeline, for an opt that no longer takes them.
static bool transform_either_way(Checking *c, const RunLine *run, const StringList *arguments, const Module *module) {
  Subject *subject = &c->subject;
  if (run->is_legacy && subject->options.kind->is_program) {
    subject_set_line(subject, run, arguments, true);
    if (checking_transform(c, module))
      return true;
  }
  subject_set_line(subject, run, arguments, false);
  return checking_transform(c, module);
}

static Likeness compare_with_baseline(Checking *c, const RunLine *run, const StringList *arguments,
                                      const Buffer *text) {
  Subject *subject = &c->subject;
  if (!subject->baseline || !subject->options.kind->compare_with_baseline)
    return LIKENESS_NONE;
  subject_set_line(subject, run, arguments, run->is_legacy);
  return subject->options.kind->compare_with_baseline(subject, text);
}

static void pack_line(const Checking *c, EntryName name, struct EntryCounts counts, const char *why, Buffer *message) {
  batch_pack(&c->batch, name, (CheckResult){.outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "%s", why)},
             &(Entry){.counts = counts, .extra = json_object()}, message);
}

static void run_line(Checking *c, const RunLine *run, const Buffer *text, EntryName name, Buffer *message) {
  Subject *subject = &c->subject, *baseline = subject->baseline;
  Pool pool = {0};
  Error error = {0};
  StringList arguments = merge_arguments(&c->batch.options->arguments, &run->arguments, c->reader.target != NULL);
  Module *module = checking_read(c, &pool, text, &arguments, &error);
  bool ran = module && transform_either_way(c, run, &arguments, module);
  Likeness likeness = ran ? LIKENESS_NONE : compare_with_baseline(c, run, &arguments, text);
  if (module && !ran && baseline && !likeness) { // a new test may use what only the subject has
    subject->baseline = NULL;
    ran = transform_either_way(c, run, &arguments, module);
  }
  if (ran)
    batch_work_all(&c->batch, checking_entries(c), message);
  else
    pack_line(c, name,
              (struct EntryCounts){.skip = likeness == LIKENESS_BOTH_REFUSE ? SKIP_REFUSED_BY_BOTH : SKIP_NONE,
                                   .same_as_baseline = likeness == LIKENESS_SAME_OUTPUT,
                                   .was_not_run = true},
              module ? subject->error.message : error.message, message);
  subject->baseline = baseline;
  string_list_free(&arguments);
  module_free(module);
  pool_free(&pool);
}

static void work(void *state, uint32_t job, Buffer *message) {
  const Suite *s = state;
  Checking *c = s->checking;
  const RunLine *run = job_line(s, job);
  EntryName name = name_job(s, job);
  c->file = name.file;
  c->line = name.line;
  if (run->skip)
    pack_line(c, name, (struct EntryCounts){.skip = run->skip, .was_not_run = true}, "", message);
  else
    run_line(c, run, &s->tests.items[s->jobs.items[job].test].text, name, message);
}

static void collect(void *state, uint32_t job, ProcessEnd end, const Buffer *message) {
  const Suite *s = state;
  Batch *batch = &s->checking->batch;
  batch->run_lines++;
  if (end != PROCESS_SUCCEEDED)
    batch_collect_death(batch, job, name_job(s, job), end, message);
  else
    batch_collect(batch, job, message);
  if (job + 1 < s->jobs.count)
    progress("%llu RUN lines done: %s", (unsigned long long)batch->run_lines, name_job(s, job + 1).file);
}

static void finish_group(Suite *s) {
  jobs_run(&(Jobs){s->jobs.count, job_count(s->checking->batch.options), s, work, collect, 0});
  progress_clear();
  VEC_EACH (test, &s->tests) {
    vec_free(&test->text);
    run_lines_free(&test->lines);
  }
  s->tests.count = s->jobs.count = 0;
  s->bytes = 0;
}

static void add_test(Suite *s, const char *file) {
  Test test = {.file = file};
  Error error = {0};
  if (!file_read(file, &test.text, &error) ||
      !(is_bitcode(&test.text) || !test.text.count || tidy_characters(&test.text, &error))) {
    batch_complain(&s->checking->batch, file, &error);
    vec_free(&test.text);
    return;
  }
  test.lines = run_lines_of(buffer_string(&test.text), file);
  for (uint32_t i = 0; i < test.lines.count; i++)
    vec_push(&s->jobs, (Job){s->tests.count, i});
  vec_push(&s->tests, test);
  s->bytes += test.text.count;
}

void check_run_lines(Checking *c, const StringList *files) {
  Suite s = {.checking = c};
  VEC_EACH (file, files) {
    add_test(&s, *file);
    if (s.bytes >= MAX_GROUP_BYTES)
      finish_group(&s);
  }
  finish_group(&s);
  vec_free(&s.tests);
  vec_free(&s.jobs);
}
