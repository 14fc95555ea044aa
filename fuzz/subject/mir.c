// llc as a subject that is stopped while its machine IR is still in SSA form. That is checked against the IR that went
// into selection, so what llc's passes did to the IR before is outside the verdict.
#include "fuzz/subject/mir.h"

#include "engine/llvm/reader.h"
#include "fuzz/subject/inventory.h"
#include "fuzz/subject/machine_program.h"
#include "fuzz/subject/mir_check.h"
#include "fuzz/subject/tool.h"

enum { BATCH_SIZE = 100, CAMPAIGN_WORK = 60000 };

// Where llc can be stopped: after each pass of GlobalISel that can be blamed, and after selection.
typedef enum { AFTER_TRANSLATOR, AFTER_COMBINER, AFTER_LEGALIZER, AFTER_SELECTION } Stop;

static const struct {
  const char *option, *pass;
} stops[] = {{"-stop-after=irtranslator", "translator"},
             {"-stop-before=legalizer", "combiner"},
             {"-stop-after=legalizer", "legalizer"},
             {"-stop-after=finalize-isel", "selector"}};

// The machine IR of one batch at the earlier stops, which is made when one of its functions first fails.
typedef struct {
  VEC(Function *) functions; // of the last transformation
  uint32_t first;            // of the batch
  StringList documents[AFTER_LEGALIZER];
} History;

static Stop last_stop(const Subject *subject) {
  return subject->options.mir == MIR_ISEL ? AFTER_SELECTION : AFTER_LEGALIZER;
}

// Where GlobalISel gives up, it says so in the function, and does not end the run.
StringList mir_llc_command(const Subject *subject, const Module *module) {
  StringList words = {0};
  tool_add_program(&words, subject);
  tool_add_machine_arguments(&words, subject, module->triple != 0);
  if (machine_abi(module))
    machine_add_llc_options(&words, module);
  if (subject->options.mir == MIR_LEGALIZER) {
    vec_push(&words, copy_string("-global-isel"));
    vec_push(&words, copy_string("-global-isel-abort=0"));
  }
  return words;
}

static StringList llc_words(const Subject *subject, const Module *module, Stop stop) {
  StringList words = mir_llc_command(subject, module);
  vec_push(&words, copy_string(stops[stop].option));
  vec_push(&words, copy_string("-simplify-mir"));
  vec_push(&words, copy_string("-o=-"));
  return words;
}

static ToolRun run_llc(Subject *subject, Function *const *functions, uint32_t count, Stop stop) {
  StringList words = llc_words(subject, functions[0]->module, stop);
  Buffer input = optimizer_input(subject, functions, count, false);
  ToolRun run = tool_run(subject, &words, &input);
  const char *errors = buffer_string(&run.errors);
  if (run.end == TOOL_REFUSED && strstr(errors, "<stdin>:") && strstr(errors, ": error: "))
    run.end = TOOL_CANNOT_READ;
  string_list_free(&words);
  vec_free(&input);
  return run;
}

static SubjectOutput output_for(const MirFile *file, const Module *module, const Function *f) {
  const char *name = ir_text(f, f->name);
  SubjectOutput output = {.given = module_find(module, name), .machine_ir = mir_file_function(file, name)};
  if (output.given && output.machine_ir) {
    output.hash = hash_bytes(output.machine_ir, strlen(output.machine_ir));
    return output;
  }
  subject_output_free(&output);
  return (SubjectOutput){.outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "there is no machine IR for it")};
}

// The IR of a user's file has been read already.
static bool read_outputs(Subject *subject, const char *text, Function *const *functions, uint32_t count,
                         SubjectOutput *outputs) {
  MirFile file;
  Error error = {0};
  Module *module = subject->machine_ir ? functions[0]->module : NULL;
  bool is_read = mir_file_read(&file, text, &error);
  if (is_read && !subject->machine_ir &&
      (module = read_printed_module(ir_pool(functions[0]), buffer_string(&file.ir), &error)))
    vec_push(&subject->modules, module);
  is_read = is_read && module &&
            (subject->machine_ir || ends_with(text, "\n...\n") || fail(&error, "the output is cut short"));
  for (uint32_t i = 0; is_read && i < count; i++)
    outputs[i] = output_for(&file, module, functions[i]);
  mir_file_free(&file);
  return is_read || fail(&subject->error, "%s writes machine IR that widen cannot read: %s", subject->options.program,
                         error.message);
}

static ToolRun run_batch(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                         SubjectOutput *outputs) {
  (void)whole; // it is always printed
  ToolRun run = run_llc(subject, functions, count, last_stop(subject));
  if (run.end == TOOL_RAN && !read_outputs(subject, buffer_string(&run.output), functions, count, outputs))
    run.end = TOOL_REFUSED;
  return run;
}

static void forget_documents(History *history) {
  for (size_t i = 0; i < COUNT_OF(history->documents); i++)
    string_list_free(&history->documents[i]);
}

static bool takes_triple(const SubjectOptions *options, const char *triple, Error *error) {
  return mir_target_for(*triple ? triple : target_default()->triple, options->mir, error);
}

// RISC-V's embedded ABI has fewer registers for arguments.
static bool keeps_usual_abi(Subject *subject) {
  VEC_EACH (argument, &subject->options.arguments) {
    const char *feature = strstr(*argument, "mattr=") ? strstr(*argument, "+e") : NULL;
    while (feature && feature[2] && feature[2] != ',')
      feature = strstr(feature + 1, "+e");
    if (feature || ends_with(*argument, "lp64e"))
      return fail(&subject->error, "--mir does not know the ABI that %s chooses", *argument);
  }
  return true;
}

// In batches, since a function on which llc hangs costs the time of all that go with it.
static bool transform(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                      SubjectOutput *outputs) {
  History *history = subject->state;
  (void)whole;
  forget_documents(history);
  history->functions.count = 0;
  for (uint32_t i = 0; i < count; i++)
    vec_push(&history->functions, functions[i]);
  if (!takes_triple(&subject->options, ir_text(functions[0], functions[0]->module->triple), &subject->error) ||
      !keeps_usual_abi(subject))
    return false;
  if (subject->machine_ir)
    return read_outputs(subject, subject->machine_ir, functions, count, outputs);
  uint32_t size = subject->stops_at_failure ? count : BATCH_SIZE;
  for (uint32_t first = 0; first < count; first += size)
    if (!transform_by_bisection(subject, run_batch, functions + first, MIN(size, count - first), false,
                                outputs + first))
      return false;
  return true;
}

static void record_stop(Subject *subject, History *history, Stop stop) {
  VEC(Function *) compiled = {0};
  uint32_t end = MIN(history->first + BATCH_SIZE, history->functions.count);
  for (uint32_t i = history->first; i < end; i++)
    if (subject->outputs.items[i].machine_ir)
      vec_push(&compiled, history->functions.items[i]);
  Error error = subject->error;
  ToolRun run = run_llc(subject, compiled.items, compiled.count, stop);
  MirFile file;
  bool is_read = mir_file_read(&file, buffer_string(&run.output), &(Error){0});
  for (uint32_t i = history->first; i < end; i++) {
    const Function *f = history->functions.items[i];
    vec_push(&history->documents[stop], is_read ? mir_file_function(&file, ir_text(f, f->name)) : NULL);
  }
  subject->error = error;
  mir_file_free(&file);
  tool_run_free(&run);
  vec_free(&compiled);
}

static Verdict verdict_at(Subject *subject, const SubjectOutput *output, const MirCheck *failed, Stop stop) {
  History *history = subject->state;
  uint32_t index = (uint32_t)(output - subject->outputs.items), first = index / BATCH_SIZE * BATCH_SIZE;
  if (history->first != first)
    forget_documents(history);
  history->first = first;
  if (!history->documents[stop].count)
    record_stop(subject, history, stop);
  const char *document = history->documents[stop].items[index - first];
  if (!document)
    return VERDICT_UNSUPPORTED;
  MirCheck earlier;
  mir_check(&earlier, subject->checker, output->given, document, failed->request);
  Verdict verdict = earlier.outcome.verdict;
  mir_check_free(&earlier);
  return verdict;
}

// The last pass whose input is not refuted too. NULL if that input cannot be checked.
static const char *guilty_pass(Subject *subject, const SubjectOutput *output, const MirCheck *failed) {
  Stop stop = last_stop(subject);
  if (subject->machine_ir)
    return NULL;
  for (; stop != AFTER_TRANSLATOR && stop != AFTER_SELECTION; stop--) {
    Verdict verdict = verdict_at(subject, output, failed, stop - 1);
    if (verdict != VERDICT_REFUTED)
      return verdict == VERDICT_UNSUPPORTED ? NULL : stops[stop].pass;
  }
  return stops[stop].pass;
}

// The same llc compiles the function to the end, as --llc alone would.
static void add_what_running_shows(Buffer *out, const Subject *subject, const Function *f) {
  if (subject->machine_ir) {
    buffer_add(out, "the code was not run, since the input is machine IR");
    return;
  }
  Subject runner = {.options = subject->options, .checker = subject->checker, .version = subject->version};
  StringList arguments = {0};
  SubjectResult result = {0};
  vec_assign(&arguments, &subject->options.arguments);
  if (subject->options.mir == MIR_LEGALIZER)
    vec_push(&arguments, (char *)"-global-isel");
  vec_push(&arguments, (char *)"-global-isel-abort=0"); // the program round the function has inline assembly
  runner.options.kind = &llc_subject;
  runner.options.arguments = (StringList){0};
  subject_set_arguments(&runner, &arguments);
  bool ran = subject_run(&runner, &(Function *){(Function *)f}, 1, &result);
  const Outcome *outcome = &result.check.outcome;
  const char *why = ran ? outcome->detail : runner.error.message;
  if (outcome->counterexample)
    buffer_printf(out, "running the code shows it too: with %s it %s, where the interpreter %s",
                  outcome->counterexample->inputs.items[0].value, outcome->counterexample->target,
                  outcome->counterexample->source);
  else
    buffer_printf(out, "%s: %.*s",
                  outcome->verdict == VERDICT_BOUNDED ? "running the code does not show it" : "the code was not run",
                  (int)strcspn(why, "\n"), why);
  subject_result_free(&result);
  subject_close(&runner);
  vec_free(&arguments);
}

static void explain_refutation(Subject *subject, const Function *f, const SubjectOutput *output, MirCheck *c,
                               SubjectResult *result) {
  Checker *checker = subject->checker;
  bool was_terse = checker->options.terse;
  char *flag = mir_explain(c), *opcodes = flag ? NULL : machine_opcodes_in(f);
  checker->options.terse = true;
  const char *pass = guilty_pass(subject, output, c);
  checker->options.terse = was_terse;
  result->pass = pass ? copy_string(pass) : NULL;
  result->is_in_flag = flag != NULL;
  result->signature = flag ? format_string("%s does not hold", flag) : copy_string(opcodes);
  if (!was_terse) {
    Buffer detail = {0};
    buffer_add(&detail, "machine IR:\n");
    mir_print_body(&detail, output->machine_ir);
    if (c->exact.has_undefined_phi)
      buffer_add(&detail,
                 "a phi receives an undefined register, so later passes may give each of its uses other bits\n");
    add_what_running_shows(&detail, subject, f);
    free(c->outcome.detail);
    c->outcome.detail = buffer_release(&detail);
  }
  free(flag);
  free(opcodes);
}

static SubjectResult judge(Subject *subject, const Function *f, const SubjectOutput *output) {
  if (!output->machine_ir)
    return judge_output(subject, f, output);
  MirCheck c;
  SubjectResult result = {.check.event.decision = COVER_NONE, .check.before = function_clone(f)};
  // A verdict must not depend on which function came before.
  if (subject->checker->options.aim == AIM_DECIDE)
    model_begin(&subject->checker->last_counterexample, NULL, (Oracle){0});
  // A campaign's usual allowance would leave a third of the functions to running alone.
  if (subject->allowance)
    checker_grant_work(subject->checker, CAMPAIGN_WORK);
  mir_check(&c, subject->checker, output->given, output->machine_ir,
            (LiftRequest){.stage = subject->options.mir, .llvm_version = subject->version});
  if (c.outcome.verdict == VERDICT_REFUTED)
    explain_refutation(subject, f, output, &c, &result);
  result.changed = c.outcome.verdict != VERDICT_UNSUPPORTED;
  result.check.outcome = outcome_copy(&c.outcome);
  mir_check_free(&c);
  return result;
}

static CauseKind explain(Buffer *out, const SubjectResult *refuted) {
  buffer_printf(out, "wrong machine IR%s%s, %s", refuted->pass ? " from the " : "", refuted->pass ? refuted->pass : "",
                refuted->signature);
  return refuted->is_in_flag ? CAUSE_CULPRIT : CAUSE_OPCODES;
}

// A RUN line, such as a finding's, has options of its own for what the stage settles.
static void drop_own_options(Subject *subject) {
  StringList *arguments = &subject->options.arguments;
  for (uint32_t i = arguments->count; i--;) {
    const char *option = arguments->items[i] + strspn(arguments->items[i], "-");
    if (!starts_with(option, "stop-") && !starts_with(option, "o=") && !starts_with(option, "simplify-mir") &&
        !starts_with(option, subject->options.mir == MIR_LEGALIZER ? "global-isel" : "global-isel-abort"))
      continue;
    free(arguments->items[i]);
    vec_remove(arguments, i);
  }
}

static bool open_mir(Subject *subject) {
  const Target *target = subject->options.engine.target;
  const char *triple = target ? target->triple : subject->options.triple;
  subject->state = NEW(History, 1);
  drop_own_options(subject);
  return llc_subject.open(subject) && (!triple || takes_triple(&subject->options, triple, &subject->error));
}

static void close_mir(Subject *subject) {
  History *history = subject->state;
  forget_documents(history);
  vec_free(&history->functions);
  free(history);
}

static void describe(Buffer *out, const Subject *subject) {
  buffer_printf(out, "the %s of %s (%s)", stops[last_stop(subject)].pass, subject->options.program,
                subject->version_line);
}

static void print_options(Buffer *out, const SubjectOptions *options) {
  buffer_add_word(out, "--mir");
  buffer_add_word(out, mir_stage_name(options->mir));
}

static void print_command(Buffer *out, const Subject *subject, const Module *module) {
  StringList words = llc_words(subject, module, last_stop(subject));
  tool_print_words(out, &words);
}

const SubjectKind mir_subject = {
    .option = "--llc",
    .name = "llc",
    .tool = "llc",
    .baseline = &mir_subject,
    .batch_size = BATCH_SIZE,
    .is_program = true,
    .generates_code = true,
    .takes_only_scalars = true,
    .open = open_mir,
    .close = close_mir,
    .arguments_changed = drop_own_options,
    .data_layout = program_data_layout,
    .print_options = print_options,
    .takes_triple = takes_triple,
    .describe = describe,
    .transform = transform,
    .judge = judge,
    .explain = explain,
    .print_command = print_command,
};
