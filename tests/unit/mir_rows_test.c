// Each opcode of each table of machine IR, against the real instruction. A small function round the opcode is compiled
// by llc from that stage on and run, natively or under qemu-user. The same text is lifted and interpreted.
#include "engine/llvm/reader.h"
#include "engine/support/file.h"
#include "fuzz/subject/machine_linux.h"
#include "smt/interpret/run.h"
#include "tests/unit/mir_cases.h"
#include "tests/unit/unit.h"

enum { LEAST_COMPARED = 3, MAX_CHOICES = 4000 };
enum { MAX_STEPS = 2000, SECONDS = 300, OUTPUT_LIMIT = 64 << 20, NOT_COMPILED = 0x5EEDBAD };

#define RISCV_FEATURES "-mattr=+m,+zba,+zbb,+zbs"

static bool mentions(const char *body, const char *name) {
  for (const char *at = body; (at = strstr(at, name)); at++)
    if ((at == body || strchr(" \n", at[-1])) && strchr(" \n", at[strlen(name)]))
      return true;
  return false;
}

// Half of them have noise above a narrower value, and some are equal.
static void invent_inputs(Bench *b) {
  for (unsigned i = 0; i < INPUTS; i++) {
    unsigned bits = 8U << i % 4;
    for (unsigned k = 0; k < ARGUMENTS; k++) {
      Bits value = bits_sext(random_boundary_bits(&b->random, bits), bits, WORD_BITS);
      value ^= random_percent(&b->random, i / 4 % 2 * 70) ? (Bits)random_next(&b->random) << bits : 0;
      b->inputs[i][k] = k % 2 && random_percent(&b->random, 10) ? b->inputs[i][k - 1] : (uint64_t)value;
    }
  }
}

static void add_indented(Buffer *out, const char *text) {
  for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
    buffer_printf(out, "%s%.*s\n", starts_with(line, "bb.") ? "  " : "    ", (int)strcspn(line, "\n"), line);
}

// Where GlobalISel gives up, llc compiles the IR in its place.
static Buffer print_cases(const Bench *b) {
  Buffer out = {0};
  buffer_printf(
      &out, "--- |\n  target triple = \"%s\"\n  @g = dso_local constant [16 x i8] c\"0123456789abcde\\F7\", align 16\n",
      b->machine->triple);
  for (uint32_t i = 0; i < b->cases.count; i++)
    buffer_printf(&out, "  define i128 @t%u(i64, i64, i64, i64) {\n    load i8, ptr @g\n    ret i128 %d\n  }\n", i,
                  NOT_COMPILED);
  for (uint32_t i = 0; i < b->cases.count; i++) {
    buffer_printf(&out,
                  "...\n---\nname: t%u\ntracksRegLiveness: true\nstack:\n  - { id: 0, size: 8, alignment: 8 }\n"
                  "constants:\n  - id: 0\n    value: i64 -81985529216486896\n    alignment: 8\nbody: |\n  bb.0:\n",
                  i);
    add_indented(&out, b->machine->prologue);
    add_indented(&out, b->cases.items[i].body);
    add_indented(&out, b->machine->epilogue);
  }
  buffer_add(&out, "...\n");
  return out;
}

// It calls each function on each input whose mark is 1, and writes all the results.
static Buffer print_driver(const Bench *b, const LinuxAbi *abi, const char *marks) {
  uint32_t count = b->cases.count, calls = count * INPUTS;
  Buffer out = {0};
  buffer_printf(&out, "target triple = \"%s\"\n@marks = constant [%u x i8] c\"%s\"\n", abi->triple, calls, marks);
  buffer_printf(&out, "@results = global [%u x i128] zeroinitializer\n@inputs = constant [%d x i64] [", calls,
                INPUTS * ARGUMENTS);
  for (unsigned i = 0; i < INPUTS * ARGUMENTS; i++)
    buffer_printf(&out, "%si64 %lld", i ? ", " : "", (long long)b->inputs[i / ARGUMENTS][i % ARGUMENTS]);
  buffer_printf(&out, "]\n@functions = constant [%u x ptr] [", count);
  for (uint32_t i = 0; i < count; i++)
    buffer_printf(&out, "%sptr @t%u", i ? ", " : "", i);
  buffer_add(&out, "]\n");
  for (uint32_t i = 0; i < count; i++)
    buffer_printf(&out, "declare i128 @t%u(i64, i64, i64, i64)\n", i);
  buffer_printf(
      &out,
      "define void @_start() \"stackrealign\" {\nentry:\n  br label %%loop\nloop:\n"
      "  %%i = phi i64 [0, %%entry], [%%next, %%latch]\n  %%mark.at = getelementptr i8, ptr @marks, i64 %%i\n"
      "  %%mark = load i8, ptr %%mark.at\n  %%is = trunc i8 %%mark to i1\n  br i1 %%is, label %%call, label %%latch\n"
      "call:\n  %%which = udiv i64 %%i, %d\n  %%input = urem i64 %%i, %d\n"
      "  %%f.at = getelementptr ptr, ptr @functions, i64 %%which\n  %%f = load ptr, ptr %%f.at\n",
      INPUTS, INPUTS);
  for (int k = 0; k < ARGUMENTS; k++)
    buffer_printf(
        &out, "  %%at%d = getelementptr [4 x i64], ptr @inputs, i64 %%input, i64 %d\n  %%a%d = load i64, ptr %%at%d\n",
        k, k, k, k);
  buffer_printf(
      &out,
      "  %%r = call i128 %%f(i64 %%a0, i64 %%a1, i64 %%a2, i64 %%a3)\n"
      "  %%r.at = getelementptr i128, ptr @results, i64 %%i\n  store i128 %%r, ptr %%r.at\n  br label %%latch\n"
      "latch:\n  %%next = add i64 %%i, 1\n  %%more = icmp ult i64 %%next, %u\n  br i1 %%more, label %%loop, label "
      "%%done\n"
      "done:\n  call i64 asm sideeffect %s(i64 %u, i64 1, i64 ptrtoint (ptr @results to i64), i64 %zu)\n"
      "  call i64 asm sideeffect %s(i64 %u, i64 0, i64 0, i64 0)\n  unreachable\n}\n",
      calls, abi->system_call, abi->write, calls * sizeof(Bits), abi->system_call, abi->exit);
  return out;
}

static Buffer run_program(const char *const *arguments, const Buffer *input) {
  Command command = {.arguments = arguments, .input = input, .seconds = SECONDS, .output_limit = OUTPUT_LIMIT};
  bool succeeded = command_run(&command) == PROCESS_SUCCEEDED;
  const char *errors = buffer_string(&command.errors), *verifier = strstr(errors, "*** Bad");
  if (!succeeded)
    fail_msg("%s fails with %d: %s", arguments[0], command.status, verifier ? verifier : errors);
  vec_free(&command.errors);
  return command.output;
}

// Without optimization, so that the instruction stays what it is.
static Buffer real_results(const Bench *b, const Buffer *text, const char *marks) {
  const LinuxAbi *abi = linux_abi_for(b->machine->triple);
  const char *const *options = b->machine->options, *features = strstr(abi->name, "riscv") ? RISCV_FEATURES : "-mattr=";
  char *folder = format_string("%s/widen-XXXXXX", temporary_folder());
  assert_non_null(mkdtemp(folder));
  char *cases = format_string("%s/cases.o", folder), *driver = format_string("%s/driver.o", folder),
       *program = format_string("%s/program", folder);
  Buffer driver_text = print_driver(b, abi, marks);
  run_program((const char *[]){"llc-22", "-x=mir", "-O0", "-filetype=obj", "-o", cases, features, options[0],
                               options[1], options[2], NULL},
              text);
  run_program((const char *[]){"llc-22", "-filetype=obj", "-o", driver, features, NULL}, &driver_text);
  run_program((const char *[]){"ld.lld-22", "-static", cases, driver, "-o", program, NULL}, NULL);
  const char *emulated[] = {abi->emulator, program, NULL};
  Buffer results = run_program(linux_runs_natively(abi) ? emulated + 1 : emulated, NULL);
  folder_remove(folder);
  vec_free(&driver_text);
  free(folder);
  free(cases);
  free(driver);
  free(program);
  return results;
}

typedef struct {
  Lifted lifted;
  PairContext context;
  Model model;
  Run run;
} Interpreted;

static void lift_case(Interpreted *it, const Bench *b, const MirFile *file, const Function *f, const char *body) {
  Error error = {0};
  MirFunction mir;
  char *document = mir_file_function(file, ir_text(f, f->name));
  LiftRequest request = {.mir = &mir, .stage = b->machine->stage};
  request.target = mir_target_for(b->machine->triple, request.stage, &error);
  Function *source = mir_source(f, request.target, &error);
  request.source = source;
  if (!mir_function_read(&mir, document, &error) || !mir_lift(&request, &it->lifted, &error) ||
      !context_build(&it->context, it->lifted.function, it->lifted.function, &error))
    fail_msg("%s, in\n%s", error.message, body);
  context_match_locals(&it->context);
  function_free(source);
  mir_function_free(&mir);
  free(document);
}

// Returns whether it is defined, and breaks no claim.
static bool interpret(Interpreted *it, const uint64_t *input, uint64_t choices, Bits *result) {
  model_begin(&it->model, &it->context, (Oracle){0});
  for (uint32_t k = 0; k < ARGUMENTS; k++)
    model_set(&it->model, model_symbol(&it->model, SYMBOL_ARGUMENT_BITS, k, WORD_BITS, 0, 0, 0), input[k]);
  it->run.choices.state = choices;
  run_function(&it->run, &it->model, SOURCE, MAX_STEPS);
  if (it->run.end != RUN_RETURNED)
    return false;
  *result = concrete_scalar(&it->run, it->run.result, 0).bits;
  VEC_EACH (step, &it->run.trace)
    if (type_scalars(step->result.type) && concrete_scalar(&it->run, step->result, 0).poison)
      return false;
  return true;
}

// Each real bit must be one that the lifted function can give. Its lowest bit may not be arbitrary.
static bool agrees(Interpreted *it, const uint64_t *input, Bits real) {
  Bits unexplained = ~(Bits)0, result = 0;
  for (uint64_t choices = 1; (unexplained || choices < 3) && choices < MAX_CHOICES; choices++) {
    if (!interpret(it, input, choices, &result) || ((result ^ real) & 1))
      return false;
    unexplained &= result ^ real;
  }
  return !unexplained;
}

// Returns whether llc compiled it.
static bool compare_case(Interpreted *it, const Bench *b, const char *body, const char *marks, const char *results) {
  unsigned compared = 0;
  for (unsigned i = 0; i < INPUTS; i++) {
    Bits real;
    const uint64_t *input = b->inputs[i];
    memcpy(&real, results + i * sizeof real, sizeof real);
    if (marks[i] == '1' && real == NOT_COMPILED)
      return false;
    if (marks[i] == '1' && !agrees(it, input, real))
      fail_msg("on %#lx, %#lx, %#lx and %#lx, %s gives %#lx and %#lx for\n%s", input[0], input[1], input[2], input[3],
               b->machine->triple, (uint64_t)real, (uint64_t)(real >> WORD_BITS), body);
    compared += marks[i] == '1';
  }
  if (compared < LEAST_COMPARED)
    fail_msg("only %u inputs are defined for\n%s", compared, body);
  return true;
}

// QEMU 7.2's ctzw goes on into the upper word, where the specification gives 32.
static bool is_emulated_rightly(const Bench *b, const MirOpcode *opcode, uint64_t first) {
  return !starts_with(b->machine->triple, "riscv") || !opcode || opcode->row->op != OP_CTTZ || (uint32_t)first ||
         !first;
}

static void run_cases(const Bench *b, Pool *tested) {
  Buffer text = print_cases(b), marks = {0};
  MirFile file;
  Pool pool = {0};
  Error error = {0};
  assert_true(mir_file_read(&file, text.items, &error));
  Module *module = read_printed_module(&pool, file.ir.items, &error);
  assert_non_null(module);
  Interpreted *all = NEW(Interpreted, b->cases.count);
  for (uint32_t i = 0; i < b->cases.count; i++) {
    lift_case(&all[i], b, &file, module->functions.items[i], b->cases.items[i].body);
    for (unsigned k = 0; k < INPUTS; k++)
      buffer_add_char(&marks, is_emulated_rightly(b, b->cases.items[i].opcode, b->inputs[k][0]) &&
                                      interpret(&all[i], b->inputs[k], 1, &(Bits){0})
                                  ? '1'
                                  : '0');
  }
  Buffer results = real_results(b, &text, buffer_string(&marks));
  assert_int_equal(results.count, marks.count * sizeof(Bits));
  const MirOpcodes *opcodes =
      mir_opcodes(mir_target_for(b->machine->triple, b->machine->stage, &error), b->machine->stage);
  for (uint32_t i = 0; i < b->cases.count; i++) {
    const Case *c = &b->cases.items[i];
    bool ran = compare_case(&all[i], b, c->body, marks.items + i * INPUTS, results.items + i * INPUTS * sizeof(Bits));
    VEC_EACH (opcode, opcodes)
      if (ran &&
          (opcode == c->opcode || (needs_own_body(opcode, b->machine->stage) &&
                                   (mentions(c->body, opcode->name) || mentions(b->machine->prologue, opcode->name) ||
                                    mentions(b->machine->epilogue, opcode->name)))))
        pool_intern(tested, &(const void *[]){opcode->row, (const void *)(opcode->row->forms ? opcode : NULL)},
                    2 * sizeof(void *));
    run_free(&all[i].run);
    model_free(&all[i].model);
    context_free(&all[i].context);
    lifted_free(&all[i].lifted);
  }
  free(all);
  module_free(module);
  pool_free(&pool);
  mir_file_free(&file);
  vec_free(&results);
  vec_free(&marks);
  vec_free(&text);
}

static void test_machine(const Machine *machine, Pool *tested) {
  Bench b = {.machine = machine, .random = {1}};
  invent_inputs(&b);
  add_all_cases(&b);
  run_cases(&b, tested);
  VEC_EACH (c, &b.cases)
    free(c->body);
  vec_free(&b.cases);
}

// A row that two targets share must run on one of them.
static void every_opcode_is_the_real_one(void **state) {
  Pool tested = {0};
  unsigned untested = 0;
  (void)state;
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    test_machine(&machines[i], &tested);
  for (const MirTarget *target = mir_targets; target < mir_targets + COUNT_OF(mir_targets); target++) {
    for (MirStage stage = MIR_LEGALIZER; stage < MIR_STAGE_COUNT; stage++) {
      VEC_EACH (opcode, mir_opcodes(target, stage)) {
        if (pool_find(&tested, &(const void *[]){opcode->row, (const void *)(opcode->row->forms ? opcode : NULL)},
                      2 * sizeof(void *)))
          continue;
        print_error("%s of %s was not run\n", opcode->name, target->name);
        untested++;
      }
    }
  }
  print_message("%u opcodes were run\n", tested.entries.count);
  assert_int_equal(untested, 0);
  pool_free(&tested);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_opcode_is_the_real_one)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
