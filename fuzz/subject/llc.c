// llc as a subject: it compiles a test program, which is run, and what that writes is compared with the interpreter.
#include "fuzz/subject/machine_program.h"

#include "engine/llvm/passes.h"
#include "engine/support/file.h"
#include "fuzz/subject/tool.h"

#include <sys/utsname.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 64 << 20, LINK_SECONDS = 60, BATCH_SIZE = 100 };

static char *find_linker(void) {
  char *versioned = format_string("ld.lld-%u", llvm_major_version());
  if (program_exists(versioned))
    return versioned;
  free(versioned);
  return copy_string("ld.lld");
}

static bool runs_natively(const Target *target) {
  struct utsname host;
  return uname(&host) == 0 && target_for_triple(host.machine) == target;
}

// The opcodes of a reduced function are as near to a cause as a black box allows.
static char *opcodes_in(const Function *f, const Target *target) {
  Buffer list = {0};
  bool present[OPCODE_COUNT] = {0};
  VEC_EACH (node, &f->nodes)
    present[node->operation.op] |=
        node->state == NODE_PLACED && opcode_table[node->operation.op].form != FORM_TERMINATOR;
  buffer_printf(&list, "on %s:", target->name);
  for (Opcode op = OP_ADD; op < OPCODE_COUNT; op++)
    if (present[op] && op != OP_LOAD && op != OP_STORE)
      buffer_printf(&list, " %s", opcode_table[op].spelling);
  return buffer_release(&list);
}

static char *describe_bytes(const MachineTest *test, const char *bytes, uint32_t at) {
  if (at >= test->result_bytes)
    return format_string("stores 0x%02x as byte %u of all that it stores", (unsigned char)bytes[at],
                         at - test->result_bytes + 1);
  Buffer text = {0};
  buffer_add(&text, "returns 0x");
  for (uint32_t i = test->result_bytes; i--;)
    buffer_printf(&text, "%02x", (unsigned char)(bytes[i] & test->relevant.items[i]));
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

// Returns the function whose test cut the output short, or UINT32_MAX.
static uint32_t compare_output(const MachineProgram *program, const Buffer *written, ProcessEnd end,
                               SubjectOutput *outputs) {
  uint32_t at = 0;
  VEC_EACH (test, &program->tests) {
    SubjectOutput *output = &outputs[test->function];
    if (written->count - at < test->expected.count) {
      refute(output, test, REASON_UB, copy_string("returns"),
             copy_string(end == PROCESS_TIMED_OUT ? "does not finish" : "crashes"));
      return test->function;
    }
    for (uint32_t i = 0; i < test->expected.count && output->outcome.verdict != VERDICT_REFUTED; i++)
      if ((written->items[at + i] ^ test->expected.items[i]) & test->relevant.items[i])
        refute(output, test, i < test->result_bytes ? REASON_VALUE : REASON_MEMORY,
               describe_bytes(test, test->expected.items, i), describe_bytes(test, written->items + at, i));
    at += test->expected.count;
  }
  return UINT32_MAX;
}

static ToolRun compile(Subject *subject, const MachineProgram *program, Function *const *functions, uint32_t count,
                       const Target *target, const char *object) {
  Buffer text = {0}, input = {0};
  StringList words = {0};
  machine_print_program(&text, program, functions, count, target);
  text_for_llc(&input, text.items, subject->version);
  tool_add_program(&words, subject);
  tool_add_machine_arguments(&words, subject, true);
  const char *fixed[] = {"-filetype=obj", target->linux_abi.llc_features, "-o", object};
  for (size_t i = 0; i < COUNT_OF(fixed); i++)
    if (fixed[i])
      vec_push(&words, copy_string(fixed[i]));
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

typedef enum { LINKED, NEEDS_LIBRARY, CANNOT_LINK } Linking;

static Linking link_program(Subject *subject, const char *object, const char *executable) {
  char *linker = find_linker(), *arena = format_string("--section-start=.arena=0x%x", ARENA_ADDRESS);
  Command command = {.arguments = (const char *[]){linker, "-static", arena, object, "-o", executable, NULL},
                     .seconds = LINK_SECONDS,
                     .output_limit = OUTPUT_LIMIT};
  ProcessEnd end = command_run(&command);
  Linking linking = LINKED;
  if (end != PROCESS_SUCCEEDED)
    linking = strstr(buffer_string(&command.errors), "undefined symbol") ? NEEDS_LIBRARY : CANNOT_LINK;
  if (linking == CANNOT_LINK)
    error_format(&subject->error, "--llc needs %s (Debian: lld) to link its test program: %s", linker,
                 end == PROCESS_MISSING ? "no such program" : buffer_string(&command.errors));
  command_free(&command);
  free(linker);
  free(arena);
  return linking;
}

// A function that needs a library, or whose test dies, spoils the rest of its batch.
static void link_and_run(Subject *subject, const MachineProgram *program, const Target *target, const char *object,
                         uint32_t count, SubjectOutput *outputs, ToolRun *run) {
  char *executable = format_string("%s.out", object);
  Linking linking = link_program(subject, object, executable);
  bool native = runs_natively(target), spoiled = linking == NEEDS_LIBRARY;
  const char *emulated[] = {target->emulator, executable, NULL};
  Command command = {.arguments = native ? emulated + 1 : emulated,
                     .seconds = subject->options.seconds * (1 + count / (double)BATCH_SIZE),
                     .output_limit = OUTPUT_LIMIT};
  ProcessEnd end = linking == LINKED ? command_run(&command) : PROCESS_FAILED;
  if (end == PROCESS_MISSING)
    error_format(&subject->error, "--llc needs %s (Debian: qemu-user) to run code for %s", target->emulator,
                 target->name);
  if (linking == CANNOT_LINK || end == PROCESS_MISSING)
    run->end = TOOL_REFUSED;
  else if (linking == LINKED)
    spoiled = compare_output(program, &command.output, end, outputs) != UINT32_MAX;
  if (spoiled && count > 1)
    run->end = TOOL_SPOILED;
  if (linking == NEEDS_LIBRARY) {
    outcome_free(&outputs[0].outcome);
    outputs[0].outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "its machine code calls a run-time library");
  }
  command_free(&command);
  free(executable);
}

// What holds unless a test fails. Testing never proves.
static Outcome outcome_of_testing(const char *obstacle, uint32_t tests) {
  if (obstacle)
    return outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "--llc cannot run %s", obstacle);
  if (!tests)
    return outcome_of(VERDICT_UNKNOWN, REASON_NONE,
                      "no input was found that is free of undefined behaviour, poison and choices");
  return outcome_of(VERDICT_BOUNDED, REASON_NONE, "the machine code agrees with the interpreter on %u inputs", tests);
}

static uint64_t hash_of_file(const char *path) {
  Buffer contents = {0};
  Error ignored;
  uint64_t hash = file_read(path, &contents, &ignored) ? hash_bytes(contents.items, contents.count) : 0;
  vec_free(&contents);
  return hash;
}

static ToolRun run_batch(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                         SubjectOutput *outputs) {
  (void)whole; // the test program is always printed
  const Target *target = target_for_module(functions[0]->module, &subject->error);
  if (target && !target->linux_abi.system_call)
    error_format(&subject->error, "--llc cannot run code for %s", target->name);
  if (!target || !target->linux_abi.system_call || !subject_folder(subject))
    return (ToolRun){.end = TOOL_REFUSED};
  MachineProgram program = {0};
  VEC(Function *) runnable = {0};
  for (uint32_t i = 0; i < count; i++) {
    const char *obstacle = machine_obstacle(functions[i]);
    uint32_t tests = obstacle ? 0 : machine_add_tests(&program, functions[i], i);
    if (!obstacle)
      vec_push(&runnable, functions[i]);
    outputs[i].outcome = outcome_of_testing(obstacle, tests);
  }
  char *object = format_string("%s/test-%d.o", subject->folder, (int)getpid());
  ToolRun run =
      runnable.count ? compile(subject, &program, runnable.items, runnable.count, target, object) : (ToolRun){0};
  uint64_t hash = runnable.count && run.end == TOOL_RAN ? hash_of_file(object) : 0;
  if (runnable.count && run.end == TOOL_RAN)
    link_and_run(subject, &program, target, object, count, outputs, &run);
  for (uint32_t i = 0; i < count; i++) {
    outputs[i].hash = machine_obstacle(functions[i]) ? 0 : hash;
    if (run.end != TOOL_RAN)
      subject_output_free(&outputs[i]);
    else if (outputs[i].outcome.verdict == VERDICT_REFUTED)
      outputs[i].signature = opcodes_in(functions[i], target);
  }
  machine_program_free(&program);
  vec_free(&runnable);
  free(object);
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
    .open = open_llc,
    .describe = describe,
    .transform = transform,
    .judge = judge_output,
    .explain = explain,
    .print_command = print_command,
};
