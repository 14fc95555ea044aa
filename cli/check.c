// widen check
#include "cli/check.h"

#include "engine/llvm/passes.h"
#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "smt/check/text.h"

static EntryName name_function(void *state, uint32_t job) {
  const Checking *c = state;
  if (job >= c->functions.count)
    return (EntryName){c->file, c->lost.items[job - c->functions.count].name, c->line, NULL};
  return (EntryName){c->file, ir_text(c->functions.items[job], c->functions.items[job]->name), c->line, NULL};
}

static void trace_event(void *state, const Function *f, const TxnEvent *event, const Outcome *outcome) {
  print_event(state, f, event, outcome);
}

static void note_cause(const Checking *c, const SubjectResult *result, Entry *entry) {
  Cause cause = result_cause(&c->subject, result);
  const char *excuse = NULL;
  if (known_match_failure(&c->known, &c->subject, result, cause.text))
    excuse = " (known)";
  else if (result->in_baseline)
    excuse = " (the baseline fails too)";
  entry->counts.excused = excuse != NULL;
  buffer_printf(&entry->notes, "  cause: %s%s\n", cause.text, excuse ? excuse : "");
  json_set_text(entry->extra, "cause", cause.text);
  json_object_set_new(entry->extra, "excused", json_boolean(entry->counts.excused));
  cause_free(&cause);
}

static bool is_optnone(const Function *f) { return words_include(ir_text(f, f->settings), "optnone"); }

CheckResult checking_judge(void *state, uint32_t job, Entry *entry) {
  Checking *c = state;
  Subject *subject = &c->subject;
  entry->counts.same_as_baseline = c->lost_match_baseline;
  if (job >= c->functions.count)
    return (CheckResult){.outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "LLVM %u cannot read it: %s",
                                               llvm_major_version(), c->lost.items[job - c->functions.count].why)};
  subject->validator.tally = (Tally){0};
  subject->validator.options.trace = c->batch.options->trace ? trace_event : NULL;
  subject->validator.options.trace_state = &entry->notes;
  subject->counts = &entry->counts.coverage;
  SubjectResult result = subject_judge(subject, c->functions.items[job], job);
  entry->counts.tally = subject->validator.tally;
  entry->counts.changed = result.changed;
  entry->counts.same_as_baseline = result.same_as_baseline;
  entry->counts.is_idle = result.check.outcome.verdict == VERDICT_PROVED && !result.changed &&
                          !entry->counts.tally.commits && !entry->counts.tally.rollbacks;
  entry->counts.promotions = result.promotions;
  json_object_set_new(entry->extra, "changed", json_boolean(result.changed));
  if (subject->options.kind->has_transactions) {
    json_set_count(entry->extra, "commits", entry->counts.tally.commits);
    json_set_count(entry->extra, "rollbacks", entry->counts.tally.rollbacks);
  } else {
    tally_pair(&entry->counts.tally, &result.check.outcome);
  }
  json_set_count(entry->extra, "z3_confirmed", entry->counts.tally.confirmed);
  if (subject->baseline)
    json_object_set_new(entry->extra, "promotions", json_integer(result.promotions));
  if (result.promotions)
    buffer_printf(&entry->notes, "  promotions %s against the baseline: %d\n",
                  result.promotions > 0 ? "gained" : "lost", abs(result.promotions));
  if (subject->options.kind->tool && !result.changed && is_optnone(c->functions.items[job]))
    buffer_add(&entry->notes, "  LLVM skips an optnone function; compile with -O1 or -Xclang -disable-O0-optnone\n");
  if (result.pass) {
    buffer_printf(&entry->notes, "  pass: %s\n", result.pass);
    json_set_text(entry->extra, "pass", result.pass);
  }
  if (verdict_is_failure(result.check.outcome.verdict))
    note_cause(c, &result, entry);
  CheckResult check = result.check;
  result.check = (CheckResult){0};
  subject_result_free(&result);
  return check;
}

bool checking_open(Checking *c, const Options *options) {
  SubjectOptions wanted;
  Error error = {0};
  *c = (Checking){.reader = options_reader(options)};
  batch_open(&c->batch, options);
  c->batch.state = c;
  c->batch.name = name_function;
  c->batch.work = checking_judge;
  if (!subject_options(options, &wanted, &error))
    batch_complain(&c->batch, NULL, &error);
  else if (options->known && !known_open(&c->known, options->known, &error))
    batch_complain(&c->batch, options->known, &error);
  else if (!subject_open(&c->subject, &wanted, c->batch.checker))
    batch_complain(&c->batch, NULL, &c->subject.error);
  else
    c->batch.runs_subject = wanted.kind->runs_in_judge;
  c->subject.skips_baseline_matches = true;
  c->reader.target = subject_target(&c->subject);
  return !c->batch.had_error;
}

Module *checking_read(Checking *c, Pool *pool, const Buffer *text, const StringList *arguments, Error *error) {
  const Options *options = c->batch.options;
  // A subject of another release may well read what the linked LLVM does not. Otherwise that is a mistake in the file.
  bool may_be_foreign = options->run_lines || c->subject.version > llvm_major_version();
  lost_functions_free(&c->lost);
  c->functions.count = 0;
  c->reader.lost = may_be_foreign ? &c->lost : NULL;
  c->reader.source = c->subject.options.kind->is_program ? &c->source : NULL;
  c->reader.keeps_no_target = options->run_lines;
  Module *module = read_with_arguments(&c->subject, arguments, &c->reader, pool, text, error);
  if (!module)
    return NULL;
  VEC_EACH (f, &module->functions)
    if (function_is_wanted(options, *f))
      vec_push(&c->functions, *f);
  for (uint32_t i = c->lost.count; i--;) {
    if (name_is(c->lost.items[i].name, options->function))
      continue;
    free(c->lost.items[i].name);
    free(c->lost.items[i].why);
    vec_remove(&c->lost, i);
  }
  return module;
}

bool checking_transform(Checking *c, const Module *module) {
  Subject *subject = &c->subject;
  const SubjectKind *kind = subject->options.kind;
  uint32_t count = c->functions.count;
  subject->source = c->source.count ? &c->source : NULL;
  c->lost_match_baseline = c->lost.count && subject->source && subject->baseline && kind->compare_with_baseline &&
                           kind->compare_with_baseline(subject, subject->source) == LIKENESS_SAME_OUTPUT;
  return !count || subject_transform(subject, c->functions.items, count, count == module->functions.count);
}

static void warn_of_other_passes(const Checking *c, const Buffer *text) {
  const char *pass = pipeline_as_pass(c->subject.options.pass);
  RunLines lines = run_lines_of(buffer_string(text), c->file);
  const RunLine *other = NULL;
  bool is_named = false;
  VEC_EACH (run, &lines) {
    if (!run->pipeline || run->skip == SKIP_NO_TRANSFORM)
      continue;
    is_named |= pipelines_alike(run->pipeline, pass);
    other = other ? other : run;
  }
  if (other && !is_named)
    complain_of("warning: %s:%u: the RUN line names %s, but %s is run; see --run-lines and --pass", c->file,
                other->line, other->pipeline, pass);
  run_lines_free(&lines);
}

static void run_subject(Checking *c, const Module *module) {
  Subject *subject = &c->subject;
  if (!checking_transform(c, module)) {
    batch_complain(&c->batch, c->file, &subject->error);
  } else {
    if (subject->warning)
      complain_of("warning: %s: %s", c->file, subject->warning);
    batch_run(&c->batch, checking_entries(c));
  }
  free(subject->warning);
  subject->warning = NULL;
}

Module *checking_run(Checking *c, Pool *pool, const char *file) {
  Buffer text = {0};
  Error error = {0};
  c->file = file;
  bool was_read = file_read(file, &text, &error) && (is_bitcode(&text) || tidy_characters(&text, &error));
  MirFile mir = {0};
  if (was_read && is_mir(buffer_string(&text))) {
    was_read = c->subject.options.mir ? mir_file_read(&mir, text.items, &error)
                                      : fail(&error, "it is machine IR, which needs --llc and --mir");
    c->subject.machine_ir = text.items;
  }
  const Buffer *ir = c->subject.machine_ir ? &mir.ir : &text;
  StringList arguments = arguments_for_file(&c->batch.options->arguments, ir, c->reader.target != NULL);
  Module *module = was_read ? checking_read(c, pool, ir, &arguments, &error) : NULL;
  if (module && c->subject.options.kind->runs_pass)
    warn_of_other_passes(c, &text);
  string_list_free(&arguments);
  if (module)
    run_subject(c, module);
  else
    batch_complain(&c->batch, file, &error);
  c->subject.machine_ir = NULL;
  mir_file_free(&mir);
  vec_free(&text);
  return module;
}

ExitStatus checking_close(Checking *c) {
  if (c->batch.total && c->batch.idle == c->batch.total && c->subject.options.kind->runs_pass)
    complain_of("warning: the subject changed no function, so nothing of it was tested; see --min-checked");
  subject_close(&c->subject);
  lost_functions_free(&c->lost);
  vec_free(&c->source);
  reader_close(&c->reader);
  batch_warn_of_unmatched(&c->batch, &c->known);
  known_close(&c->known);
  vec_free(&c->functions);
  return batch_close(&c->batch, "function");
}

static void check_files(Checking *c, const StringList *files) {
  VEC_EACH (file, files) {
    Pool pool = {0};
    module_free(checking_run(c, &pool, *file));
    pool_free(&pool);
  }
}

ExitStatus command_check(Options *options) {
  Checking c;
  StringList files = checking_open(&c, options) ? batch_list_files(&c.batch, &options->operands) : (StringList){0};
  (options->run_lines ? check_run_lines : check_files)(&c, &files);
  string_list_free(&files);
  return checking_close(&c);
}
