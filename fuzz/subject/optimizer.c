// What opt and the linked LLVM share: the pipeline, the text that goes in, and reading what comes out.
#include "fuzz/subject/tool.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/reader.h"

// Before the first two of these releases, only the legacy pass manager has the pass.
enum { NEW_CODEGENPREPARE_SINCE = 18, NEW_TYPEPROMOTION_SINCE = 16, FIXPOINT_CHECK_SINCE = 18 };

// Named alone, InstCombine aborts if a second round would change more. That is a check for LLVM's own tests: no
// compiler makes it, and it says nothing of correctness.
static const char *add_instcombine(Buffer *out, const char *name) {
  const char *parameters = token_end(name), *end = *parameters == '<' ? token_group_end(parameters) : parameters;
  int length = MAX((int)(end - parameters) - (int)strlen("<>"), 0);
  if (memmem(parameters, (size_t)(end - parameters), "verify-fixpoint", strlen("verify-fixpoint")))
    buffer_append(out, name, (size_t)(end - name));
  else
    buffer_printf(out, "instcombine<%.*s%sno-verify-fixpoint>", length, parameters + 1, length ? ";" : "");
  return end;
}

char *optimizer_pipeline(const Subject *subject) {
  const char *pass = subject->options.pass;
  if (strcmp(pass, "codegenprepare") == 0)
    return copy_string(CODEGENPREPARE_PIPELINE);
  Buffer pipeline = {0};
  for (const char *at = pass, *end; *at; at = end) {
    end = token_end(at);
    if (subject->version >= FIXPOINT_CHECK_SINCE && starts_with(at, "instcombine") && end == at + strlen("instcombine"))
      end = add_instcombine(&pipeline, at);
    else
      buffer_append(&pipeline, at, (size_t)(end - at));
  }
  return buffer_release(&pipeline);
}

static char *pass_option(const Subject *subject) {
  const char *pass = subject->options.pass;
  if (strcmp(pass, "codegenprepare") == 0 && subject->version < NEW_CODEGENPREPARE_SINCE)
    return copy_string("-codegenprepare");
  if (strcmp(pass, "typepromotion") == 0 && subject->version < NEW_TYPEPROMOTION_SINCE)
    return copy_string("-type-promotion");
  char *pipeline = optimizer_pipeline(subject), *option = format_string("-passes=%s", pipeline);
  free(pipeline);
  return option;
}

void optimizer_add_options(StringList *words, const Subject *subject, bool has_triple) {
  if (!subject->options.is_legacy)
    vec_push(words, pass_option(subject));
  tool_add_machine_arguments(words, subject, has_triple);
  vec_push(words, copy_string("-S"));
}

void optimizer_print_command(Buffer *out, const Subject *subject, const Module *module) {
  StringList words = {0};
  tool_add_program(&words, subject);
  optimizer_add_options(&words, subject, module->triple != 0);
  tool_print_words(out, &words);
}

static char *print_functions(Function *const *functions, uint32_t count) {
  NamedFunction *named = NEW(NamedFunction, count);
  for (uint32_t i = 0; i < count; i++)
    named[i].function = functions[i];
  Buffer text = {0};
  ir_print_module(&text, named, count);
  free(named);
  return buffer_release(&text);
}

Buffer optimizer_input(const Subject *subject, Function *const *functions, uint32_t count, bool whole) {
  Buffer input = {0};
  char *printed = whole ? NULL : print_functions(functions, count);
  text_for_version(&input, whole ? functions[0]->module->text : printed, subject->version);
  free(printed);
  return input;
}

static const Function *counterpart(const Module *module, const Function *f, uint32_t index) {
  bool in_place = index < module->functions.count && module->functions.items[index]->name == f->name;
  return in_place ? module->functions.items[index] : module_find(module, ir_text(f, f->name));
}

static Outcome outcome_of_absence(const Subject *subject, const Function *f, const LostFunctions *lost) {
  VEC_EACH (other, lost)
    if (strcmp(other->name, ir_text(f, f->name)) == 0)
      return outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "LLVM %u cannot read what %s makes of it: %s",
                        llvm_major_version(), subject->options.program, other->why);
  return outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "the pipeline removed the function");
}

// opt verifies what it writes, so what the linked LLVM cannot read of another release's is no fault of that release.
static Module *read_other_release(const Module *like, const Buffer *text, LostFunctions *lost, Error *error) {
  // With debug information, LLVM's parser runs the verifier, and aborts if that fails.
  Reader reader = {.triple = like->triple ? pool_get(like->pool, like->triple) : NULL,
                   .lost = lost,
                   .trusted = !strstr(text->items, "Debug Info Version")};
  Module *module = reader_read(&reader, like->pool, text->items, text->count, error);
  reader_close(&reader);
  return module;
}

void optimizer_read_outputs(Subject *subject, ToolRun *run, Function *const *functions, uint32_t count,
                            SubjectOutput *outputs) {
  if (run->end != TOOL_RAN)
    return;
  Error error = {0};
  LostFunctions lost = {0};
  Pool *pool = ir_pool(functions[0]);
  const char *text = buffer_string(&run->output);
  bool is_ir = strstr(text, "\ndefine ") || strstr(text, "source_filename"),
       is_other_release = subject->version != llvm_major_version();
  Module *written = NULL;
  if (is_ir)
    written = is_other_release ? read_other_release(functions[0]->module, &run->output, &lost, &error)
                               : read_printed_module(pool, text, &error);
  if (written)
    vec_push(&subject->modules, written);
  // What is left of a module may still parse.
  if (written && (vec_last(&run->output) == '\n' || fail(&error, "the output is cut short"))) {
    uint64_t hash = hash_bytes(text, run->output.count);
    for (uint32_t i = 0; i < count; i++) {
      outputs[i] = (SubjectOutput){.function = counterpart(written, functions[i], i), .hash = hash};
      if (!outputs[i].function)
        outputs[i].outcome = outcome_of_absence(subject, functions[i], &lost);
    }
  } else if (!is_ir || is_other_release) {
    run->end = TOOL_REFUSED;
    error_format(&subject->error, "%s writes %s%s", tool_name(subject),
                 is_ir ? "IR that the linked LLVM cannot read: " : "no LLVM IR", error.message);
  } else {
    run->end = TOOL_BROKE_DOWN;
    run->reason = REASON_INVALID_IR;
    buffer_truncate(&run->errors, 0);
    buffer_add(&run->errors, error.message);
  }
  lost_functions_free(&lost);
}

void optimizer_read_inputs(Subject *subject, const Buffer *input, Function *const *functions, uint32_t count,
                           SubjectOutput *outputs) {
  Error ignored;
  LostFunctions lost = {0};
  Module *given = read_other_release(functions[0]->module, input, &lost, &ignored);
  lost_functions_free(&lost);
  if (!given)
    return;
  vec_push(&subject->modules, given);
  for (uint32_t i = 0; i < count; i++)
    outputs[i].given = counterpart(given, functions[i], i);
}

CauseKind optimizer_explain(Buffer *out, const SubjectResult *refuted) {
  buffer_add(out, "wrong code, ");
  return explain_pair(out, refuted->check.before, refuted->check.after);
}
