#include "cli/ledger.h"

#include "engine/ir/token.h"
#include "engine/support/file.h"
#include "engine/support/jobs.h"
#include "fuzz/report/text.h"

#include <stdio.h>

enum { MAX_FOLDER_DEPTH = 32 };

void ledger_open(Ledger *ledger, const Options *options) {
  *ledger = (Ledger){.options = options, .checker = checker_new(check_options(options)), .started = seconds_now()};
}

void ledger_complain(Ledger *ledger, const char *file, const Error *error) {
  complain(file, error);
  ledger->had_error = true;
}

static void print_entry(Buffer *out, EntryName name, const Finding *finding, const Entry *entry) {
  const Tally *tally = &entry->counts.tally;
  buffer_printf(out, "%s: @%s: ", name.file, name.name);
  print_verdict(out, &finding->outcome);
  if (tally->commits + tally->rollbacks && finding->outcome.verdict == VERDICT_PROVED)
    buffer_printf(out, ", %llu commit%s and %llu rollback%s", (unsigned long long)tally->commits,
                  tally->commits == 1 ? "" : "s", (unsigned long long)tally->rollbacks,
                  tally->rollbacks == 1 ? "" : "s");
  buffer_printf(out, "\n%s", buffer_string(&entry->notes));
  print_finding(out, finding, "  ");
}

static void add_json_entry(Buffer *out, EntryName name, const Finding *finding, const Entry *entry) {
  json_t *line = json_object();
  char *plain = token_unquote(name.name);
  json_set_text(line, "file", name.file);
  json_set_text(line, "function", plain);
  json_set_finding(line, finding);
  json_set_seconds(line, "seconds", entry->counts.seconds);
  json_object_update(line, entry->extra);
  json_add_line(out, line);
  free(plain);
}

// The message is the counts, then the text and the JSON line, each terminated, then the payload.
static void pack(const Ledger *ledger, uint32_t job, Finding finding, Entry *entry, Buffer *message) {
  EntryName name = ledger->name(ledger->state, job);
  entry->counts.verdict = finding.outcome.verdict;
  buffer_append(message, &entry->counts, sizeof entry->counts);
  print_entry(message, name, &finding, entry);
  buffer_add_char(message, 0);
  if (ledger->options->json)
    add_json_entry(message, name, &finding, entry);
  buffer_add_char(message, 0);
  buffer_append(message, entry->payload.items, entry->payload.count);
  finding_free(&finding);
  json_decref(entry->extra);
  vec_free(&entry->notes);
  vec_free(&entry->payload);
}

static void work(void *state, uint32_t job, Buffer *message) {
  Ledger *ledger = state;
  Entry entry = {.extra = json_object()};
  double started = seconds_now();
  Finding finding = ledger->work(ledger->state, job, &entry);
  entry.counts.seconds = seconds_now() - started;
  pack(ledger, job, finding, &entry, message);
}

static void count(Ledger *ledger, const struct EntryCounts *counts) {
  ledger->total++;
  ledger->verdicts[counts->verdict]++;
  ledger->excused += counts->excused;
  ledger->changed += counts->changed;
  ledger->gained += counts->promotions > 0;
  ledger->lost += counts->promotions < 0;
  ledger->lost_records += counts->lost_records;
  tally_add(&ledger->tally, &counts->tally);
  mark_counts_add(&ledger->marks, &counts->marks);
}

static void show(const Ledger *ledger, const char *text) {
  Buffer out = {0};
  if (ledger->to_standard_error)
    progress_clear();
  if (ledger->to_standard_error)
    fputs(text, stderr);
  else
    buffer_add(&out, text);
  emit(&out);
  vec_free(&out);
}

static void collect(void *state, uint32_t job, bool crashed, const Buffer *output) {
  Ledger *ledger = state;
  const Options *options = ledger->options;
  Buffer substitute = {0};
  if (crashed) {
    // Only the engine is a subject in this process. Anything else that dies here is the checker, which decides nothing.
    bool blames_engine = (options->command == COMMAND_CHECK || options->command == COMMAND_OPT) && !options->llvm &&
                         !options->opts.count && !options->llc;
    Outcome outcome =
        outcome_of(blames_engine ? VERDICT_FAILED : VERDICT_UNKNOWN, blames_engine ? REASON_CRASH : REASON_NONE,
                   "the worker died%s%s", output->count ? ": " : "", buffer_string(output));
    pack(ledger, job, (Finding){.outcome = outcome}, &(Entry){.extra = json_object()}, &substitute);
    output = &substitute;
  }
  struct EntryCounts counts;
  memcpy(&counts, output->items, sizeof counts);
  const char *text = output->items + sizeof counts, *line = text + strlen(text) + 1, *payload = line + strlen(line) + 1;
  EntryName name = ledger->name(ledger->state, job);
  count(ledger, &counts);
  bool is_dull = counts.verdict == VERDICT_PROVED && !counts.promotions && !options->trace &&
                 (options->quiet || (options->command == COMMAND_OPT));
  if (options->json || !is_dull)
    show(ledger, options->json ? line : text);
  if (options->json && options->trace)
    fputs(text, stderr);
  if (options->junit)
    junit_add(&ledger->junit, name.file, name.name, counts.excused ? VERDICT_UNKNOWN : counts.verdict, counts.seconds,
              text);
  if (ledger->take)
    ledger->take(ledger->state, job, payload, (size_t)(output->items + output->count - payload));
  if (job + 1 < ledger->running)
    progress("%llu done, %u to go: %s", (unsigned long long)ledger->total, ledger->running - job - 1,
             ledger->name(ledger->state, job + 1).name);
  vec_free(&substitute);
}

void ledger_run(Ledger *ledger, uint32_t jobs) {
  ledger->running = jobs;
  if (jobs)
    progress("%llu done, %u to go: %s", (unsigned long long)ledger->total, jobs, ledger->name(ledger->state, 0).name);
  jobs_run(&(Jobs){jobs, job_count(ledger->options), ledger, work, collect});
  progress_clear();
}

static bool counts_transactions(const Options *options) {
  return options->command == COMMAND_CHECK || options->command == COMMAND_OPT;
}

static void add_json_summary(Buffer *out, const Ledger *ledger) {
  json_t *summary = json_object();
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    json_set_count(summary, verdict_name(verdict), ledger->verdicts[verdict]);
  json_set_tally(summary, &ledger->tally);
  if (counts_transactions(ledger->options)) {
    json_set_count(summary, "changed", ledger->changed);
    json_set_count(summary, "excused", ledger->excused);
  } else {
    json_object_del(summary, "commits");
    json_object_del(summary, "rollbacks");
  }
  if (ledger->options->command == COMMAND_OPT)
    json_set_count(summary, "lost_debug_records", ledger->lost_records);
  if (ledger->options->coverage)
    json_object_set_new(summary, "coverage", json_marks(&ledger->marks));
  json_set_seconds(summary, "seconds", seconds_now() - ledger->started);
  json_add_line(out, json_pack("{so}", "summary", summary));
}

static void print_summary(Buffer *out, const Ledger *ledger, const char *what) {
  const Tally *tally = &ledger->tally;
  buffer_printf(out, "%llu %s%s", (unsigned long long)ledger->total, what, ledger->total == 1 ? "" : "s");
  const char *separator = ": ";
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    if (!ledger->verdicts[verdict])
      continue;
    buffer_printf(out, "%s%llu %s", separator, (unsigned long long)ledger->verdicts[verdict], verdict_name(verdict));
    separator = ", ";
  }
  if (ledger->excused)
    buffer_printf(out, " (%llu known already)", (unsigned long long)ledger->excused);
  if (counts_transactions(ledger->options))
    buffer_printf(out, "; %llu changed", (unsigned long long)ledger->changed);
  if (tally->commits + tally->rollbacks)
    buffer_printf(out, "; %llu commit%s, %llu rollback%s", (unsigned long long)tally->commits,
                  tally->commits == 1 ? "" : "s", (unsigned long long)tally->rollbacks,
                  tally->rollbacks == 1 ? "" : "s");
  if (ledger->options->baseline)
    buffer_printf(out, "; promotions gained in %llu, lost in %llu", (unsigned long long)ledger->gained,
                  (unsigned long long)ledger->lost);
  buffer_printf(out, "; %.2f s\n", seconds_now() - ledger->started);
  print_rungs(out, tally);
  if (ledger->lost_records)
    buffer_printf(out, "%llu debug records lost their value\n", (unsigned long long)ledger->lost_records);
  if (ledger->options->coverage)
    print_marks(out, &ledger->marks);
}

ExitStatus ledger_close(Ledger *ledger, const char *what) {
  const Options *options = ledger->options;
  Buffer out = {0};
  Error error = {0};
  if (!ledger->total && !ledger->had_error && !ledger->may_be_empty) {
    error_format(&error, "nothing to check: no %s%s%s", what, options->function ? " named " : " was found",
                 options->function ? options->function : "");
    ledger_complain(ledger, options->operands.count == 1 ? options->operands.items[0] : NULL, &error);
  }
  if (options->json)
    add_json_summary(&out, ledger);
  else if (ledger->total)
    print_summary(&out, ledger, what);
  show(ledger, buffer_string(&out));
  vec_free(&out);
  if (options->junit && !junit_write(&ledger->junit, options->junit, "widen", &error))
    ledger_complain(ledger, NULL, &error);
  checker_free(ledger->checker);
  uint64_t failures = ledger->verdicts[VERDICT_REFUTED] + ledger->verdicts[VERDICT_FAILED];
  if (ledger->had_error)
    return EXIT_USAGE;
  return failures > ledger->excused                                    ? EXIT_FINDING
         : ledger->verdicts[VERDICT_PROVED] + failures < ledger->total ? EXIT_UNDECIDED
                                                                       : EXIT_PROVED;
}

static void list_folder(Ledger *ledger, const char *folder, unsigned depth, StringList *files) {
  StringList entries = {0};
  Error error = {0};
  if (!folder_list(folder, &entries, &error))
    ledger_complain(ledger, NULL, &error);
  VEC_EACH (entry, &entries) {
    if (!is_folder(*entry) && (ends_with(*entry, ".ll") || ends_with(*entry, ".bc")))
      vec_push(files, copy_string(*entry));
    else if (is_folder(*entry) && depth < MAX_FOLDER_DEPTH)
      list_folder(ledger, *entry, depth + 1, files);
  }
  string_list_free(&entries);
}

StringList ledger_list_files(Ledger *ledger, const StringList *operands) {
  StringList files = {0};
  if (!operands->count)
    ledger_complain(ledger, NULL,
                    &(Error){.message = "no input: name a .ll or .bc file, a folder of them, or - for standard input"});
  VEC_EACH (operand, operands) {
    uint32_t before = files.count;
    if (is_folder(*operand))
      list_folder(ledger, *operand, 0, &files);
    else
      vec_push(&files, copy_string(*operand));
    if (files.count == before)
      ledger_complain(ledger, *operand, &(Error){.message = "the folder holds no .ll or .bc file"});
  }
  return files;
}

Reader options_reader(const Options *options) {
  return (Reader){.target = options->target ? target_named(options->target) : NULL};
}

bool function_is_wanted(const Options *options, const Function *f) {
  if (!options->function)
    return true;
  const char *wanted = options->function + (*options->function == '@');
  char *plain = token_unquote(ir_text(f, f->name));
  bool matches = strcmp(plain, wanted) == 0 || strcmp(ir_text(f, f->name), wanted) == 0;
  free(plain);
  return matches;
}
