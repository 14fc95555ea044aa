// widen check
#include "cli/check.h"

#include "engine/support/file.h"
#include "fuzz/report/known.h"
#include "fuzz/report/text.h"

static EntryName name_function(void *state, uint32_t job) {
  const Checking *c = state;
  return (EntryName){c->file, ir_text(c->functions.items[job], c->functions.items[job]->name)};
}

static void trace_event(void *state, const Function *f, const TxnEvent *event, const Outcome *outcome) {
  print_event(state, f, event, outcome);
}

static void note_cause(const Checking *c, const Result *result, Entry *entry) {
  char *cause = result_cause(&c->subject, result);
  bool is_known = known_contains(&c->known, cause);
  entry->counts.excused = is_known || result->in_baseline;
  buffer_printf(&entry->notes, "  cause: %s%s\n", cause,
                is_known              ? " (known)"
                : result->in_baseline ? " (the baseline fails too)"
                                      : "");
  json_set_text(entry->extra, "cause", cause);
  json_object_set_new(entry->extra, "excused", json_boolean(entry->counts.excused));
  free(cause);
}

static bool is_optnone(const Function *f) { return words_include(ir_text(f, f->settings), "optnone"); }

Finding checking_judge(void *state, uint32_t job, Entry *entry) {
  Checking *c = state;
  Subject *subject = &c->subject;
  subject->watch.tally = (Tally){0};
  subject->watch.options.trace = c->ledger.options->trace ? trace_event : NULL;
  subject->watch.options.trace_state = &entry->notes;
  subject->counts = &entry->counts.marks;
  Result result = subject_judge(subject, c->functions.items[job], &c->products[job],
                                subject->baseline ? &c->baseline_products[job] : NULL);
  entry->counts.tally = subject->watch.tally;
  entry->counts.changed = result.changed;
  entry->counts.promotions = result.promotions;
  json_object_set_new(entry->extra, "changed", json_boolean(result.changed));
  if (subject->options.kind == SUBJECT_ENGINE) {
    json_set_count(entry->extra, "commits", entry->counts.tally.commits);
    json_set_count(entry->extra, "rollbacks", entry->counts.tally.rollbacks);
  } else if (result.finding.outcome.verdict == VERDICT_PROVED) {
    entry->counts.tally.rungs[result.finding.outcome.rung]++;
  }
  if (subject->baseline)
    json_object_set_new(entry->extra, "promotions", json_integer(result.promotions));
  if (result.promotions)
    buffer_printf(&entry->notes, "  promotions %s against the baseline: %d\n",
                  result.promotions > 0 ? "gained" : "lost", abs(result.promotions));
  if (subject->options.kind != SUBJECT_ENGINE && !result.changed && is_optnone(c->functions.items[job]))
    buffer_add(&entry->notes, "  LLVM skips an optnone function; compile with -O1 or -Xclang -disable-O0-optnone\n");
  if (verdict_is_failure(result.finding.outcome.verdict))
    note_cause(c, &result, entry);
  free(result.signature);
  return result.finding;
}

bool checking_open(Checking *c, const Options *options) {
  SubjectOptions wanted;
  Error error = {0};
  *c = (Checking){.reader = options_reader(options)};
  ledger_open(&c->ledger, options);
  c->ledger.state = c;
  c->ledger.name = name_function;
  c->ledger.work = checking_judge;
  if (!subject_options(options, &wanted, &error))
    ledger_complain(&c->ledger, NULL, &error);
  else if (options->known && !known_read(&c->known, options->known, &error))
    ledger_complain(&c->ledger, options->known, &error);
  else if (!subject_open(&c->subject, &wanted, c->ledger.checker))
    ledger_complain(&c->ledger, NULL, &c->subject.error);
  return !c->ledger.had_error;
}

static void run_subject(Checking *c, const Module *module) {
  Subject *subject = &c->subject;
  uint32_t count = c->functions.count;
  bool whole = count == module->functions.count;
  c->products = NEW(Product, 2 * (size_t)count);
  c->baseline_products = c->products + count;
  if (!subject_transform(subject, c->functions.items, count, whole, c->products))
    ledger_complain(&c->ledger, c->file, &subject->error);
  else if (subject->baseline &&
           !subject_transform(subject->baseline, c->functions.items, count, whole, c->baseline_products))
    ledger_complain(&c->ledger, c->file, &subject->baseline->error);
  else
    ledger_run(&c->ledger, count);
  for (uint32_t i = 0; i < 2 * count; i++)
    product_free(&c->products[i]);
  free(c->products);
}

Module *checking_run(Checking *c, Pool *pool, const char *file) {
  const Options *options = c->ledger.options;
  Buffer source = {0};
  Error error = {0};
  Module *module = file_read(file, &source, &error)
                       ? read_for_subject(options, &c->reader, &c->subject, pool, &source, &error)
                       : NULL;
  vec_free(&source);
  if (!module) {
    ledger_complain(&c->ledger, file, &error);
    return NULL;
  }
  c->file = file;
  c->functions.count = 0;
  VEC_EACH (f, &module->functions)
    if (function_is_wanted(options, *f))
      vec_push(&c->functions, *f);
  if (options->command == COMMAND_OPT)
    c->bodies = NEW(char *, c->functions.count);
  if (c->functions.count)
    run_subject(c, module);
  return module;
}

ExitStatus checking_close(Checking *c) {
  subject_close(&c->subject);
  reader_close(&c->reader);
  string_list_free(&c->known);
  vec_free(&c->functions);
  return ledger_close(&c->ledger, "function");
}

ExitStatus command_check(Options *options) {
  Checking c;
  StringList files = checking_open(&c, options) ? ledger_list_files(&c.ledger, &options->operands) : (StringList){0};
  VEC_EACH (file, &files) {
    Pool pool = {0};
    module_free(checking_run(&c, &pool, *file));
    pool_free(&pool);
  }
  string_list_free(&files);
  return checking_close(&c);
}
