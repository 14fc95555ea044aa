// llc as a subject: it compiles a test program, which is run, and what that writes is compared with the interpreter.
#include "fuzz/subject/machine_program.h"

#include "engine/llvm/listing.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/registry.h"
#include "engine/support/file.h"
#include "fuzz/subject/inventory.h"
#include "fuzz/subject/tool.h"

#include <signal.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 64 << 20, LINK_SECONDS = 60, BATCH_SIZE = 100 };

static char *find_linker(void) {
  char *versioned = format_string("ld.lld-%u", llvm_major_version());
  if (program_exists(versioned))
    return versioned;
  free(versioned);
  return copy_string("ld.lld");
}

// The opcodes of a reduced function are as near to a cause as a black box allows.
char *machine_opcodes_in(const Function *f) {
  Buffer list = {0};
  bool present[OPCODE_COUNT] = {0};
  VEC_EACH (node, &f->nodes)
    present[node->operation.op] |=
        node->state == NODE_PLACED && opcode_table[node->operation.op].form != FORM_TERMINATOR;
  buffer_printf(&list, "on %s:", machine_abi(f->module)->name);
  for (Opcode op = OP_ADD; op < OPCODE_COUNT; op++)
    if (present[op] && op != OP_LOAD && op != OP_STORE)
      buffer_printf(&list, " %s", opcode_table[op].spelling);
  return buffer_release(&list);
}

static char *describe_bytes(const MachineTest *test, const char *bytes, uint32_t at) {
  if (at >= test->result_bytes)
    return format_string("leaves 0x%02x in byte %u of all that it stores and then of all that it loads",
                         (unsigned char)bytes[at], at - test->result_bytes + 1);
  Buffer text = {0};
  buffer_add(&text, "returns 0x");
  for (uint32_t k = 0; k < test->result_bytes; k++) {
    uint32_t i = test->f->module->big_endian ? k : test->result_bytes - 1 - k;
    buffer_printf(&text, "%02x", (unsigned char)(bytes[i] & test->relevant.items[i]));
  }
  return buffer_release(&text);
}

static void refute(SubjectOutput *output, const MachineTest *test, Reason reason, char *expected, char *got) {
  outcome_free(&output->outcome);
  output->outcome = outcome_of(VERDICT_REFUTED, reason, "the machine code disagrees with the interpreter");
  Counterexample *c = output->outcome.counterexample = NEW(Counterexample, 1);
  vec_push(&c->inputs, (CounterexampleInput){copy_string("run"), copy_string(""), copy_string(test->inputs), false});
  c->source = expected;
  c->target = got;
}

static void give_up(SubjectOutput *output, const char *why) {
  outcome_free(&output->outcome);
  output->outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "%s", why);
}

// Returns the test that cut the output short, or NULL.
static const MachineTest *compare_output(Checker *checker, const MachineProgram *program, const Buffer *written,
                                         SubjectOutput *outputs) {
  uint32_t at = 0;
  VEC_EACH (test, &program->tests) {
    SubjectOutput *output = &outputs[test->function];
    if (written->count - at < test->expected.count)
      return test;
    for (uint32_t i = 0; i < test->expected.count && output->outcome.verdict != VERDICT_REFUTED; i++) {
      unsigned differs = (unsigned char)((written->items[at + i] ^ test->expected.items[i]) & test->relevant.items[i]);
      if (differs && (differs & machine_certain_bits(checker, test, i)))
        refute(output, test, i < test->result_bytes ? REASON_VALUE : REASON_MEMORY,
               describe_bytes(test, test->expected.items, i), describe_bytes(test, written->items + at, i));
    }
    at += test->expected.count;
  }
  return NULL;
}

typedef VEC(Function *) Functions;

// With no object file, the output is assembly.
static ToolRun compile(Subject *subject, const MachineProgram *program, const Functions *functions,
                       const char *object) {
  const Module *module = functions->items[0]->module;
  Buffer text = {0}, input = {0};
  StringList words = {0};
  machine_print_program(&text, program, functions->items, functions->count, machine_abi(module));
  text_for_llc(&input, text.items, subject->version);
  tool_add_program(&words, subject);
  tool_add_machine_arguments(&words, subject, true);
  machine_add_llc_options(&words, module);
  vec_push(&words, copy_string(object ? "-filetype=obj" : "-asm-verbose=false"));
  vec_push(&words, format_string("-o=%s", object ? object : "-"));
  ToolRun run = tool_run(subject, &words, &input);
  // The program has opaque pointers whatever the user wrote, and that release's passes do not all expect them.
  if (subject->version <= LAST_WITH_TYPED_GLOBALS && run.end == TOOL_BROKE_DOWN && run.reason == REASON_CRASH) {
    run.end = TOOL_CANNOT_READ;
    error_format(&subject->error, "%s crashes, which widen's use of opaque pointers may have caused",
                 subject->options.program);
  }
  string_list_free(&words);
  vec_free(&text);
  vec_free(&input);
  return run;
}

typedef struct {
  Subject *subject;
  Function *const *functions;
  uint32_t count;
  SubjectOutput *outputs;
  MachineProgram program;
  char *object, *executable;
  const char **unlinkable; // by function: why, or NULL
} Batch;

typedef enum { LINKED, FEWER_WOULD_LINK, SOME_WILL_NOT_LINK, CANNOT_LINK } Linking;

// The linker names each function that calls what it cannot find, or whose address for a global is out of reach.
static Linking set_aside_unlinkable(Batch *b, const char *errors) {
  bool is_undefined = strstr(errors, "undefined symbol");
  Linking linking = is_undefined || strstr(errors, "relocation") ? SOME_WILL_NOT_LINK : CANNOT_LINK;
  for (uint32_t i = 0; i < b->count && linking != CANNOT_LINK; i++) {
    char *mention =
        format_string(is_undefined ? ":(%s)" : ":(function %s:", ir_text(b->functions[i], b->functions[i]->name));
    if (!b->unlinkable[i] && (b->count == 1 || strstr(errors, mention))) {
      b->unlinkable[i] = is_undefined ? "its machine code calls a run-time library"
                                      : "its machine code has a relocation that the linker cannot apply";
      linking = FEWER_WOULD_LINK;
    }
    free(mention);
  }
  return linking;
}

static Linking link_program(Batch *b) {
  StringList words = {0};
  vec_push(&words, find_linker());
  machine_add_linker_options(&words, &b->program);
  const char *rest[] = {"--error-limit=0", b->object, "-o", b->executable};
  for (size_t i = 0; i < COUNT_OF(rest); i++)
    vec_push(&words, copy_string(rest[i]));
  vec_push(&words, NULL);
  Command command = {
      .arguments = (const char *const *)words.items, .seconds = LINK_SECONDS, .output_limit = OUTPUT_LIMIT};
  ProcessEnd end = command_run(&command);
  const char *errors = buffer_string(&command.errors);
  Linking linking = end == PROCESS_SUCCEEDED ? LINKED : set_aside_unlinkable(b, errors);
  if (linking == CANNOT_LINK)
    error_format(&b->subject->error, "--llc needs %s (Debian: lld) to link its test program: %s", words.items[0],
                 end == PROCESS_MISSING ? "no such program" : errors);
  command_free(&command);
  string_list_free(&words);
  return linking;
}

static bool names_processor(const Subject *subject) {
  VEC_EACH (argument, &subject->options.arguments)
    if (starts_with(*argument + strspn(*argument, "-"), "mattr") ||
        starts_with(*argument + strspn(*argument, "-"), "mcpu"))
      return true;
  return false;
}

// A test that dies spoils the rest of its batch.
static ToolEnd run_program(Batch *b, Buffer *errors) {
  Subject *subject = b->subject;
  const LinuxAbi *abi = machine_abi(b->functions[0]->module);
  const char *emulated[] = {abi->emulator, b->executable, NULL};
  Command command = {.arguments = linux_runs_natively(abi) ? emulated + 1 : emulated,
                     .seconds = subject->options.seconds * (1 + b->count / (double)BATCH_SIZE),
                     .output_limit = OUTPUT_LIMIT};
  ProcessEnd end = command_run(&command);
  const MachineTest *fatal = compare_output(subject->checker, &b->program, &command.output, b->outputs);
  bool lacks_instruction = end == PROCESS_CRASHED && command.status == SIGILL && names_processor(subject);
  // The program says nothing on standard error, so an emulator that does has not run it.
  bool is_refused = end == PROCESS_MISSING || (end == PROCESS_FAILED && command.errors.count && !command.output.count);
  const char *why = end == PROCESS_MISSING ? "no such program" : buffer_string(&command.errors);
  if (is_refused)
    error_format(&subject->error, "--llc needs %s (Debian: qemu-user) to run code for %s: %.*s", abi->emulator,
                 abi->name, (int)strcspn(why, "\n"), why);
  command_free(&command);
  if (is_refused)
    return TOOL_REFUSED;
  if (!fatal && end != PROCESS_SUCCEEDED && b->program.tests.count)
    fatal = &vec_last(&b->program.tests); // one that writes nothing
  if (!fatal)
    return TOOL_RAN;
  // A campaign would do better to go on to another processor than to split the batch.
  if (b->count > 1 && !(lacks_instruction && subject->stops_at_failure)) {
    buffer_truncate(errors, 0);
    buffer_printf(errors, "function '%s'", ir_text(fatal->f, fatal->f->name)); // where the batch is to be split
    return TOOL_SPOILED;
  }
  if (!lacks_instruction)
    refute(b->outputs, fatal, REASON_UB, copy_string("returns"),
           copy_string(end == PROCESS_TIMED_OUT ? "does not finish" : "crashes"));
  for (uint32_t i = fatal->function; lacks_instruction && i < b->count; i++)
    give_up(&b->outputs[i], "the processor or the emulator lacks an instruction that -mcpu or -mattr allows");
  return TOOL_RAN;
}

// What holds unless a test fails. Testing never proves.
static Outcome outcome_of_testing(const char *obstacle, uint32_t tests) {
  if (obstacle)
    return outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "--llc cannot run %s", obstacle);
  if (!tests)
    return outcome_of(
        VERDICT_UNKNOWN, REASON_NONE,
        "no input was found that is free of undefined behaviour and poison, and on which all choices agree");
  return outcome_of(VERDICT_BOUNDED, REASON_NONE, "the machine code agrees with the interpreter on %u inputs", tests);
}

static uint64_t hash_of_file(const char *path) {
  Buffer contents = {0};
  Error ignored;
  uint64_t hash = file_read(path, &contents, &ignored) ? hash_bytes(contents.items, contents.count) : 0;
  vec_free(&contents);
  return hash;
}

static Functions prepare_tests(Batch *b) {
  Functions runnable = {0};
  machine_program_free(&b->program);
  for (uint32_t i = 0; i < b->count; i++) {
    Function *f = b->functions[i];
    const char *obstacle = machine_obstacle(f, machine_abi(f->module));
    bool is_runnable = !obstacle && !b->unlinkable[i];
    uint32_t tests = is_runnable && !b->subject->is_probed ? machine_add_tests(&b->program, f, i) : 0;
    if (is_runnable)
      vec_push(&runnable, f);
    subject_output_free(&b->outputs[i]);
    b->outputs[i].outcome = outcome_of_testing(obstacle, tests);
    if (b->unlinkable[i])
      give_up(&b->outputs[i], b->unlinkable[i]);
  }
  return runnable;
}

// Of its instructions, and not of its directives.
static uint64_t hash_of_code(const char *assembly, const Function *f) {
  Buffer body = {0};
  uint64_t hash = 0;
  machine_find_body(&body, assembly, f);
  for (const char *line = buffer_string(&body); *line; line = next_line(line))
    if (*line == '\t' && line[1] != '.')
      hash = hash_bytes((uint64_t[]){hash, hash_bytes(line, strcspn(line, "\n"))}, 2 * sizeof hash);
  vec_free(&body);
  return hash;
}

static ToolRun build_and_run(Batch *b) {
  Subject *subject = b->subject;
  Functions runnable = prepare_tests(b);
  ToolRun run = {0};
  if (runnable.count)
    run = compile(subject, &b->program, &runnable, subject->is_probed ? NULL : b->object);
  bool has_code = runnable.count && run.end == TOOL_RAN;
  uint64_t whole = has_code && !subject->is_probed ? hash_of_file(b->object) : 0;
  for (uint32_t i = 0, k = 0; has_code && k < runnable.count; i++) {
    if (b->functions[i] != runnable.items[k])
      continue;
    b->outputs[i].hash = whole ? whole : hash_of_code(buffer_string(&run.output), b->functions[i]);
    k++;
  }
  vec_free(&runnable);
  if (!has_code || subject->is_probed)
    return run;
  switch (link_program(b)) {
  case LINKED: run.end = run_program(b, &run.errors); break;
  case FEWER_WOULD_LINK: tool_run_free(&run); return build_and_run(b);
  case SOME_WILL_NOT_LINK: run.end = TOOL_SPOILED; break;
  case CANNOT_LINK: run.end = TOOL_REFUSED; break;
  }
  return run;
}

static bool can_run(Subject *subject, const Module *module) {
  const LinuxAbi *abi = machine_abi(module);
  const char *triple = pool_get(module->pool, module->triple);
  if (!abi || (target_named(triple) && target_named(triple)->is_synthetic))
    return fail(&subject->error, "--llc cannot run code for %s, which lld or qemu-user does not have", triple);
  // The program is compiled with the layout of the ABI's triple.
  char *layout = llvm_data_layout(abi->triple);
  Target *own = layout ? target_foreign(abi->triple, layout) : NULL;
  bool agrees = !own || (own->pointer_bits == module->pointer_bits && own->big_endian == module->big_endian);
  free(own);
  free(layout);
  if (!agrees)
    return fail(&subject->error,
                "its data layout has other pointers or another byte order than %s; name a target with --target",
                abi->name);
  return subject_folder(subject);
}

static ToolRun run_batch(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                         SubjectOutput *outputs) {
  (void)whole; // the test program is always printed
  if (!can_run(subject, functions[0]->module))
    return (ToolRun){.end = TOOL_REFUSED};
  Batch b = {subject, functions, count, outputs, .unlinkable = NEW(const char *, count)};
  b.object = format_string("%s/test-%d.o", subject->folder, (int)getpid());
  b.executable = format_string("%s.out", b.object);
  ToolRun run = build_and_run(&b);
  for (uint32_t i = 0; i < count; i++) {
    if (run.end != TOOL_RAN)
      subject_output_free(&outputs[i]);
    else if (outputs[i].outcome.verdict == VERDICT_REFUTED)
      outputs[i].signature = machine_opcodes_in(functions[i]);
  }
  machine_program_free(&b.program);
  free((void *)b.unlinkable);
  free(b.object);
  free(b.executable);
  return run;
}

static bool transform(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                      SubjectOutput *outputs) {
  return transform_by_bisection(subject, run_batch, functions, count, whole, outputs);
}

static bool open_llc(Subject *subject) { return tool_identify(subject, "llvm system compiler"); }

static CauseKind explain(Buffer *out, const SubjectResult *refuted) {
  buffer_printf(out, "wrong code, %s", refuted->signature);
  return CAUSE_OPCODES;
}

static void describe(Buffer *out, const Subject *subject) {
  buffer_printf(out, "%s (%s)", subject->options.program, subject->version_line);
}

static void print_command(Buffer *out, const Subject *subject, const Module *module) {
  StringList words = {0};
  tool_add_program(&words, subject);
  tool_add_machine_arguments(&words, subject, module->triple != 0);
  tool_print_words(out, &words);
}

const SubjectKind llc_subject = {
    .option = "--llc",
    .name = "llc",
    .tool = "llc",
    .baseline = &llc_subject,
    .batch_size = BATCH_SIZE,
    .is_program = true,
    .runs_code = true,
    .generates_code = true,
    .open = open_llc,
    .data_layout = program_data_layout,
    .describe = describe,
    .transform = transform,
    .judge = judge_output,
    .explain = explain,
    .print_command = print_command,
};
