#include "fuzz/subject/machine_report.h"

#include "engine/llvm/passes.h"
#include "fuzz/subject/machine_program.h"
#include "fuzz/subject/step.h"
#include "fuzz/subject/tool.h"
#include "smt/check/text.h"

enum { DIGIT_BITS = 4, DIGITS = 1 << DIGIT_BITS };

static StringList llc_words(const Subject *subject, const Module *module) {
  StringList words = {0};
  tool_add_program(&words, subject);
  tool_add_machine_arguments(&words, subject, true);
  machine_add_llc_options(&words, module);
  return words;
}

static void print_driver(Buffer *out, MachineProgram *program, const Subject *subject, const Function *f) {
  Buffer text = {0};
  machine_add_tests(program, f, 0);
  machine_print_program(&text, program, &(Function *){(Function *)f}, 1, machine_abi(f->module));
  text_for_llc(out, text.items, subject->version);
  vec_free(&text);
}

static bool assemble(Buffer *body, Subject *subject, const Function *f, const Buffer *driver) {
  StringList words = llc_words(subject, f->module);
  ToolRun run = tool_run(subject, &words, driver);
  string_list_free(&words);
  bool found = run.end == TOOL_RAN && machine_find_body(body, buffer_string(&run.output), f);
  tool_run_free(&run);
  return found || fail(&subject->error, "%s writes no assembly for the function", subject->options.program);
}

bool machine_assembly(Buffer *body, Subject *subject, const Function *f) {
  MachineProgram program = {0};
  Buffer driver = {0};
  print_driver(&driver, &program, subject, f);
  bool assembled = assemble(body, subject, f, &driver);
  machine_program_free(&program);
  vec_free(&driver);
  return assembled;
}

// A shell's pattern for the hexadecimal digits that agree with `expected` in the relevant bits.
static void add_digit_pattern(Buffer *out, unsigned expected, unsigned relevant) {
  relevant %= DIGITS;
  if (!relevant) {
    buffer_add_char(out, '?');
    return;
  }
  buffer_add(out, relevant == DIGITS - 1 ? "" : "[");
  for (unsigned digit = 0; digit < DIGITS; digit++)
    if (!((digit ^ expected) & relevant))
      buffer_printf(out, "%x", digit);
  buffer_add(out, relevant == DIGITS - 1 ? "" : "]");
}

static void print_script(Buffer *out, const Subject *subject, const Function *f, const MachineProgram *program) {
  const LinuxAbi *abi = machine_abi(f->module);
  StringList words = llc_words(subject, f->module);
  StringList linking = {0};
  Buffer llc = {0};
  buffer_add_word(&llc, words.items[0]);
  buffer_printf(out,
                "#!/bin/sh\n# Builds and runs driver.ll, which writes the result and the accessed bytes of each call.\n"
                "# Exits 0 if they are right, 1 if they are wrong, and 2 if it cannot be built.\n"
                "[ -n \"$LLC\" ] || LLC=%s\nlld=$(command -v ld.lld-%u || echo ld.lld)\n"
                "work=$(mktemp -d) || exit 2\ntrap 'rm -r \"$work\"' EXIT\n\"$LLC\"",
                llc.items, llvm_major_version());
  for (uint32_t i = 1; i < words.count; i++)
    buffer_add_word(out, words.items[i]);
  buffer_add(out, " -filetype=obj -o \"$work/driver.o\" <\"$(dirname \"$0\")/driver.ll\" || exit 2\n\"$lld\"");
  machine_add_linker_options(&linking, program);
  tool_print_words(out, &linking);
  buffer_printf(out,
                " \"$work/driver.o\" -o \"$work/driver\" || exit 2\n"
                "[ \"$(uname -m)\" = %s ] && emulator= || emulator=$(command -v %s) || exit 2\nright='",
                abi->name, abi->emulator);
  VEC_EACH (test, &program->tests) {
    for (uint32_t i = 0; i < test->expected.count; i++) {
      unsigned expected = (unsigned char)test->expected.items[i],
               relevant = machine_certain_bits(subject->checker, test, i);
      add_digit_pattern(out, expected >> DIGIT_BITS, relevant >> DIGIT_BITS);
      add_digit_pattern(out, expected, relevant);
    }
  }
  buffer_add(out,
             "'\ntimeout 60 $emulator \"$work/driver\" >\"$work/output\" || { echo 'it crashes or hangs'; exit 1; }\n"
             "wrote=$(od -An -v -tx1 \"$work/output\" | tr -d ' \\n')\necho \"right: $right\"\necho \"wrote: $wrote\"\n"
             "case $wrote in $right) exit 0 ;; *) exit 1 ;; esac\n");
  string_list_free(&words);
  vec_free(&llc);
}

static void find_guilty_pass(MachineReport *report, Subject *subject, const Function *f) {
  StringList words = llc_words(subject, f->module);
  Trace trace = {.function = ir_text(f, f->name)};
  Pool pool = {0};
  trace_record_llc(&trace, subject, &words, &report->driver);
  for (uint32_t i = 0; i < trace.steps.count && !report->guilty_pass; i++) {
    StepResult checked = step_check(subject, &trace, &trace.steps.items[i], 0, &pool);
    if (checked.result.check.outcome.verdict == VERDICT_REFUTED) {
      report->guilty_pass = copy_string(trace_text(&trace, trace.steps.items[i].title));
      print_check_result(&report->guilty_change, &checked.result.check, "");
    }
    step_result_free(&checked);
  }
  pool_free(&pool);
  trace_free(&trace);
  string_list_free(&words);
}

bool machine_report(MachineReport *report, Subject *subject, const Function *f) {
  MachineProgram program = {0};
  Function *named = function_clone(f);
  named->name = pool_string(ir_pool(f), "f"); // as in a finding's files
  *report = (MachineReport){0};
  print_driver(&report->driver, &program, subject, named);
  print_script(&report->script, subject, named, &program);
  buffer_add(&report->assembly, "f:\n");
  bool assembled = assemble(&report->assembly, subject, named, &report->driver);
  if (assembled)
    find_guilty_pass(report, subject, named);
  machine_program_free(&program);
  function_free(named);
  return assembled;
}

void machine_report_free(MachineReport *report) {
  vec_free(&report->assembly);
  vec_free(&report->driver);
  vec_free(&report->script);
  vec_free(&report->guilty_change);
  free(report->guilty_pass);
}
