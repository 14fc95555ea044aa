#include "cli/batch.h"

#include "engine/ir/token.h"
#include "engine/support/file.h"
#include "engine/support/jobs.h"
#include "smt/check/text.h"

#include <stdio.h>

void batch_open(Batch *batch, const Options *options) {
  *batch = (Batch){.options = options, .checker = checker_new(check_options(options)), .started = seconds_now()};
}

// What fails a run must fail in JUnit too.
static void report_error(Batch *batch, const char *file, const Error *error) {
  complain(file, error);
  if (batch->options->junit)
    junit_add(&batch->junit, file ? file : "widen", "error", VERDICT_FAILED, 0, error->message);
}

void batch_complain(Batch *batch, const char *file, const Error *error) {
  report_error(batch, file, error);
  batch->had_error = true;
}

static void print_entry(Buffer *out, EntryName name, const CheckResult *check, const Entry *entry) {
  const Tally *tally = &entry->counts.tally;
  buffer_add(out, name.file);
  if (name.line)
    buffer_printf(out, ":%u", name.line);
  if (name.name)
    buffer_printf(out, ": @%s", name.name);
  if (name.pass)
    buffer_printf(out, ": %s", name.pass);
  buffer_add(out, ": ");
  if (entry->counts.skip) {
    buffer_printf(out, "skipped: %s\n", run_skip_words(entry->counts.skip));
    return;
  }
  if (entry->counts.same_as_baseline) {
    buffer_add(out, "the same as the baseline\n");
    return;
  }
  print_verdict(out, &check->outcome);
  if (tally->commits + tally->rollbacks && check->outcome.verdict == VERDICT_PROVED)
    buffer_printf(out, ", %llu commit%s and %llu rollback%s", (unsigned long long)tally->commits,
                  plural(tally->commits), (unsigned long long)tally->rollbacks, plural(tally->rollbacks));
  buffer_printf(out, "\n%s", buffer_string(&entry->notes));
  print_check_result(out, check, "  ");
  buffer_add(out, buffer_string(&entry->advice));
}

static void add_json_entry(Buffer *out, EntryName name, const CheckResult *check, const Entry *entry) {
  json_t *line = json_object();
  char *plain = name.name ? token_unquote(name.name) : NULL;
  json_set_text(line, "file", name.file);
  if (name.line)
    json_set_count(line, "run_line", name.line);
  if (plain)
    json_set_text(line, "function", plain);
  if (name.pass)
    json_set_text(line, "pass", name.pass);
  if (entry->counts.skip) {
    json_set_text(line, "skipped", run_skip_key(entry->counts.skip));
  } else {
    json_set_check_result(line, check);
    json_set_seconds(line, "seconds", entry->counts.seconds);
    json_object_update(line, entry->extra);
  }
  json_add_line(out, line);
  free(plain);
}

static void add_test_name(Buffer *out, EntryName name) {
  if (name.line)
    buffer_printf(out, "line %u%s", name.line, name.name ? ": " : "");
  if (name.name || !name.line)
    buffer_add(out, name.name ? name.name : "file");
  if (name.pass)
    buffer_printf(out, ": %s", name.pass);
}

// An entry in a message is its counts, its file, pass, test name, obstacle, text and JSON line, each terminated, and
// its payload.
void batch_pack(const Batch *batch, EntryName name, CheckResult check, Entry *entry, Buffer *message) {
  entry->counts.verdict = check.outcome.verdict;
  entry->counts.payload_size = entry->payload.count;
  buffer_append(message, &entry->counts, sizeof entry->counts);
  buffer_append(message, name.file, strlen(name.file) + 1);
  buffer_add(message, name.pass ? name.pass : "");
  buffer_add_char(message, 0);
  add_test_name(message, name);
  buffer_add_char(message, 0);
  const char *obstacle = outcome_obstacle(&check.outcome);
  if (obstacle)
    buffer_append(message, obstacle, strcspn(obstacle, "\n"));
  buffer_add_char(message, 0);
  print_entry(message, name, &check, entry);
  buffer_add_char(message, 0);
  if (batch->options->json && !entry->counts.same_as_baseline)
    add_json_entry(message, name, &check, entry);
  buffer_add_char(message, 0);
  buffer_append(message, entry->payload.items, entry->payload.count);
  check_result_free(&check);
  json_decref(entry->extra);
  vec_free(&entry->notes);
  vec_free(&entry->advice);
  vec_free(&entry->payload);
}

static void work(void *state, uint32_t job, Buffer *message) {
  Batch *batch = state;
  Entry entry = {.extra = json_object()};
  double started = seconds_now();
  batch->checker->origin = batch->name(batch->state, job).file;
  CheckResult check = batch->work(batch->state, job, &entry);
  entry.counts.seconds = seconds_now() - started;
  batch_pack(batch, batch->name(batch->state, job), check, &entry, message);
}

static void count(Batch *batch, const struct EntryCounts *counts, const char *obstacle) {
  batch->skipped[counts->skip] += counts->skip != SKIP_NONE;
  batch->same_as_baseline += counts->same_as_baseline;
  batch->lines_not_run += counts->was_not_run && !counts->same_as_baseline;
  if (counts->skip || counts->same_as_baseline)
    return;
  batch->total++;
  batch->had_error |= counts->had_error;
  if (*obstacle)
    ranking_add(&batch->obstacles, obstacle);
  batch->idle += counts->is_idle;
  batch->verdicts[counts->verdict]++;
  batch->excused += counts->excused;
  batch->changed += counts->changed;
  batch->gained += counts->promotions > 0;
  batch->lost += counts->promotions < 0;
  batch->lost_records += counts->lost_records;
  tally_add(&batch->tally, &counts->tally);
  coverage_counts_add(&batch->coverage, &counts->coverage);
}

static void show(const Batch *batch, const char *text) {
  Buffer out = {0};
  if (batch->to_standard_error)
    progress_clear();
  if (batch->to_standard_error)
    fputs(text, stderr);
  else
    buffer_add(&out, text);
  emit(&out);
  vec_free(&out);
}

static const char *take_string(const char **at) {
  const char *string = *at;
  *at += strlen(string) + 1;
  return string;
}

static bool is_dull(const Options *options, const struct EntryCounts *counts) {
  if (counts->same_as_baseline || (counts->skip && options->quiet))
    return true;
  if (options->command == COMMAND_BLAME)
    return !options->all_steps && !verdict_is_failure(counts->verdict);
  return counts->verdict == VERDICT_PROVED && !counts->promotions && !options->trace &&
         (options->quiet || options->command == COMMAND_OPT);
}

void batch_collect(Batch *batch, uint32_t job, const Buffer *message) {
  const Options *options = batch->options;
  struct EntryCounts counts;
  for (const char *at = message->items; at != message->items + message->count; at += counts.payload_size) {
    memcpy(&counts, at, sizeof counts);
    at += sizeof counts;
    const char *file = take_string(&at), *pass = take_string(&at), *test = take_string(&at),
               *obstacle = take_string(&at), *text = take_string(&at), *line = take_string(&at);
    count(batch, &counts, obstacle);
    if (*pass)
      pass_counts_add(&batch->passes, pass, counts.verdict, counts.is_idle);
    if (options->json || !is_dull(options, &counts))
      show(batch, options->json ? line : text);
    if (options->json && options->trace)
      fputs(text, stderr);
    if (options->junit)
      junit_add(&batch->junit, file, test, counts.excused ? VERDICT_UNKNOWN : counts.verdict, counts.seconds, text);
    if (batch->take)
      batch->take(batch->state, job, at, counts.payload_size);
  }
}

// Unless a subject runs in the worker, what died is the checker, which decides nothing.
static void pack_death(const Batch *batch, EntryName name, ProcessEnd end, const Buffer *last_words, Buffer *message) {
  Entry entry = {.extra = json_object()};
  Outcome outcome;
  if (end == PROCESS_TIMED_OUT) {
    outcome = outcome_undecided(VERDICT_UNKNOWN, "--timeout", "no answer within the %llu s of --timeout",
                                (unsigned long long)batch->options->timeout);
    entry.counts.seconds = (double)batch->options->timeout;
  } else {
    outcome = outcome_of(batch->runs_subject ? VERDICT_FAILED : VERDICT_UNKNOWN,
                         batch->runs_subject ? REASON_CRASH : REASON_NONE, "the worker died%s%s",
                         last_words->count ? ": " : "", buffer_string(last_words));
  }
  batch_pack(batch, name, (CheckResult){.outcome = outcome}, &entry, message);
}

void batch_collect_death(Batch *batch, uint32_t job, EntryName name, ProcessEnd end, const Buffer *last_words) {
  Buffer message = {0};
  pack_death(batch, name, end, last_words, &message);
  batch_collect(batch, job, &message);
  vec_free(&message);
}

typedef struct {
  Batch *batch;
  Buffer *message;
} Relay;

static void work_for_relay(void *relay, uint32_t job, Buffer *message) { work(((Relay *)relay)->batch, job, message); }

static void pass_on(void *state, uint32_t job, ProcessEnd end, const Buffer *output) {
  Relay *relay = state;
  if (end == PROCESS_SUCCEEDED)
    buffer_append(relay->message, output->items, output->count);
  else
    pack_death(relay->batch, relay->batch->name(relay->batch->state, job), end, output, relay->message);
}

// Only a process of its own can be stopped whatever it is doing.
void batch_work_all(Batch *batch, uint32_t jobs, Buffer *message) {
  if (batch->options->timeout)
    jobs_run(&(Jobs){jobs, 1, &(Relay){batch, message}, work_for_relay, pass_on, batch->options->timeout});
  for (uint32_t job = 0; job < jobs && !batch->options->timeout; job++)
    work(batch, job, message);
}

static void collect(void *state, uint32_t job, ProcessEnd end, const Buffer *output) {
  Batch *batch = state;
  if (end == PROCESS_SUCCEEDED)
    batch_collect(batch, job, output);
  else
    batch_collect_death(batch, job, batch->name(batch->state, job), end, output);
  if (job + 1 < batch->running)
    progress("%llu done, %u to go: %s", (unsigned long long)batch->total, batch->running - job - 1,
             batch->name(batch->state, job + 1).name);
}

void batch_run(Batch *batch, uint32_t jobs) {
  batch->running = jobs;
  if (jobs)
    progress("%llu done, %u to go: %s", (unsigned long long)batch->total, jobs, batch->name(batch->state, 0).name);
  jobs_run(&(Jobs){jobs, job_count(batch->options), batch, work, collect, batch->options->timeout});
  progress_clear();
}

static bool counts_transactions(const Options *options) {
  return options->command == COMMAND_CHECK || options->command == COMMAND_OPT;
}

static uint64_t lines_run(const Batch *batch) { return batch->run_lines - batch->lines_not_run; }

static json_t *json_run_lines(const Batch *batch) {
  json_t *lines = json_object(), *skipped = json_object();
  json_set_count(lines, "total", batch->run_lines);
  json_set_count(lines, "run", lines_run(batch));
  for (RunSkip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
    json_set_count(skipped, run_skip_key(skip), batch->skipped[skip]);
  json_object_set_new(lines, "skipped", skipped);
  return lines;
}

static void print_run_lines(Buffer *out, const Batch *batch) {
  uint64_t refused = batch->lines_not_run;
  buffer_printf(out, "%llu of %llu RUN line%s run\n", (unsigned long long)lines_run(batch),
                (unsigned long long)batch->run_lines, plural(batch->run_lines));
  for (RunSkip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++) {
    refused -= batch->skipped[skip];
    if (batch->skipped[skip])
      buffer_printf(out, "  %llu skipped: %s\n", (unsigned long long)batch->skipped[skip], run_skip_words(skip));
  }
  if (refused)
    buffer_printf(out, "  %llu unsupported: the file or an option is refused\n", (unsigned long long)refused);
}

static void add_json_summary(Buffer *out, const Batch *batch) {
  json_t *summary = json_object();
  for (size_t i = 0; i < VERDICT_COUNT; i++)
    json_set_count(summary, verdict_name(verdicts_best_first[i]), batch->verdicts[verdicts_best_first[i]]);
  json_set_tally(summary, &batch->tally);
  if (counts_transactions(batch->options)) {
    json_set_count(summary, "changed", batch->changed);
    json_set_count(summary, "excused", batch->excused);
  } else {
    json_object_del(summary, "commits");
    json_object_del(summary, "rollbacks");
  }
  json_object_set_new(summary, "obstacles", ranking_json(&batch->obstacles, "obstacle"));
  if (batch->options->command == COMMAND_BLAME) {
    json_set_count(summary, "excused", batch->excused);
    json_set_count(summary, "not_checked", batch->idle);
    json_set_count(summary, "repeated", batch->repeats);
    json_object_set_new(summary, "passes", pass_counts_json(&batch->passes));
  }
  if (batch->options->baseline)
    json_set_count(summary, "same_as_baseline", batch->same_as_baseline);
  if (batch->options->run_lines)
    json_object_set_new(summary, "run_lines", json_run_lines(batch));
  if (batch->options->command == COMMAND_OPT)
    json_set_count(summary, "lost_debug_records", batch->lost_records);
  if (batch->options->coverage)
    json_object_set_new(summary, "coverage", json_coverage(&batch->coverage));
  json_set_seconds(summary, "seconds", seconds_now() - batch->started);
  json_add_line(out, json_pack("{so}", "summary", summary));
}

static void print_summary(Buffer *out, const Batch *batch, const char *what) {
  const Tally *tally = &batch->tally;
  if (batch->passes.count)
    pass_counts_print(out, &batch->passes);
  buffer_printf(out, "%llu %s%s", (unsigned long long)batch->total, what, plural(batch->total));
  const char *separator = ": ";
  for (size_t i = 0; i < VERDICT_COUNT; i++) {
    Verdict verdict = verdicts_best_first[i];
    if (!batch->verdicts[verdict])
      continue;
    buffer_printf(out, "%s%llu %s", separator, (unsigned long long)batch->verdicts[verdict], verdict_name(verdict));
    separator = ", ";
  }
  if (batch->excused)
    buffer_printf(out, " (%llu known already)", (unsigned long long)batch->excused);
  if (batch->repeats)
    buffer_printf(out, "; %llu more repeat one of these", (unsigned long long)batch->repeats);
  if (counts_transactions(batch->options))
    buffer_printf(out, "; %llu changed", (unsigned long long)batch->changed);
  if (tally->commits + tally->rollbacks)
    buffer_printf(out, "; %llu commit%s, %llu rollback%s", (unsigned long long)tally->commits, plural(tally->commits),
                  (unsigned long long)tally->rollbacks, plural(tally->rollbacks));
  if (batch->options->baseline)
    buffer_printf(out, "; %llu more the same as the baseline; promotions gained in %llu, lost in %llu",
                  (unsigned long long)batch->same_as_baseline, (unsigned long long)batch->gained,
                  (unsigned long long)batch->lost);
  buffer_printf(out, "; %.2f s\n", seconds_now() - batch->started);
  print_rungs(out, tally);
  if (batch->total > 1)
    ranking_print(out, &batch->obstacles, "undecided because of:");
  if (batch->lost_records)
    buffer_printf(out, "%llu debug records lost their value\n", (unsigned long long)batch->lost_records);
  if (batch->options->coverage)
    print_coverage(out, &batch->coverage);
}

void batch_warn_of_unmatched(const Batch *batch, const Known *known) {
  StringList unmatched = batch->had_error ? (StringList){0} : known_unmatched(known);
  VEC_EACH (line, &unmatched)
    complain_of("warning: %s: nothing matches '%s'", batch->options->known, *line);
  string_list_free(&unmatched);
}

ExitStatus batch_close(Batch *batch, const char *what) {
  const Options *options = batch->options;
  Buffer out = {0};
  Error error = {0};
  bool has_entries = batch->total || batch->same_as_baseline;
  if (options->run_lines && !options->json && batch->run_lines)
    print_run_lines(&out, batch);
  if (options->run_lines && !lines_run(batch) && !batch->had_error) {
    batch_complain(batch, NULL, &(Error){.message = "nothing to check: no RUN line could be run"});
  } else if (!has_entries && !batch->had_error && !batch->may_be_empty) {
    const char *named = options->command == COMMAND_BLAME ? " changes a function named " : " named ";
    error_format(&error, "nothing to check: no %s%s%s", what, options->function ? named : " was found",
                 options->function ? options->function : "");
    batch_complain(batch, options->operands.count == 1 ? options->operands.items[0] : NULL, &error);
  } else if (batch->passes.count && batch->idle == batch->total) {
    batch_complain(batch, NULL, &(Error){.message = "nothing to check: no step could be checked"});
  }
  if (options->json)
    add_json_summary(&out, batch);
  else if (has_entries)
    print_summary(&out, batch, what);
  show(batch, buffer_string(&out));
  vec_free(&out);
  uint64_t failures = batch->verdicts[VERDICT_REFUTED] + batch->verdicts[VERDICT_FAILED];
  uint64_t undecided = batch->total - batch->verdicts[VERDICT_PROVED] - failures;
  ExitStatus floors = judge_floors(options, batch->total - batch->idle, undecided, &error);
  if (floors != EXIT_PROVED)
    report_error(batch, NULL, &error);
  if (options->junit && !junit_write(&batch->junit, options->junit, "widen", &error)) {
    complain(NULL, &error);
    batch->had_error = true;
  }
  checker_free(batch->checker);
  ranking_free(&batch->obstacles);
  pass_counts_free(&batch->passes);
  if (batch->had_error)
    return EXIT_USAGE;
  if (failures > batch->excused)
    return EXIT_FINDING;
  if (floors != EXIT_PROVED || options->max_undecided.given)
    return floors;
  return undecided ? EXIT_UNDECIDED : EXIT_PROVED;
}

static void complain_of_folder(void *batch, const Error *error) { batch_complain(batch, NULL, error); }

StringList batch_list_files(Batch *batch, const StringList *operands) {
  StringList files = {0};
  if (!operands->count)
    batch_complain(batch, NULL,
                   &(Error){.message = "no input: name a .ll or .bc file, a folder of them, or - for standard input"});
  VEC_EACH (operand, operands) {
    uint32_t before = files.count;
    if (is_folder(*operand))
      list_ir_files(*operand, &files, complain_of_folder, batch);
    else
      vec_push(&files, copy_string(*operand));
    if (files.count == before)
      batch_complain(batch, *operand, &(Error){.message = "the folder holds no .ll or .bc file"});
  }
  return files;
}

Reader options_reader(const Options *options) {
  const Target *named = options->target ? target_named(options->target) : NULL;
  return (Reader){.target = named ? named : options->foreign_target};
}

bool function_is_wanted(const Options *options, const Function *f) { return function_is_named(f, options->function); }
