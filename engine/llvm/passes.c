#include "engine/llvm/passes.h"

#include "engine/llvm/parse.h"
#include "engine/support/process.h"

#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>

enum { LISTING_SECONDS = 60 };

unsigned llvm_major_version(void) { return LLVM_VERSION_MAJOR; }

// The options that opt handles itself, rather than a pass.
static const char *tool_option(const char *argument, const char *name) {
  argument += strspn(argument, "-");
  return starts_with(argument, name) ? argument + strlen(name) : NULL;
}

static const char *last_tool_option(const StringList *arguments, const char *name, const char *otherwise) {
  VEC_EACH (argument, arguments)
    otherwise = tool_option(*argument, name) ? tool_option(*argument, name) : otherwise;
  return otherwise;
}

static bool is_pass_option(const char *argument) {
  return !tool_option(argument, "mtriple=") && !tool_option(argument, "mattr=") && !tool_option(argument, "mcpu=") &&
         !tool_option(argument, "relocation-model=");
}

static void parse_options(const char *const *words) {
  int count = 0;
  while (words[count])
    count++;
  LLVMParseCommandLineOptions(count, words, NULL);
}

static bool lists_option(const char *listing, const char *argument) {
  const char *name = argument + strspn(argument, "-");
  size_t length = strcspn(name, "=");
  for (const char *line = listing; name != argument && length && (line = strstr(line, "\n  -")); line++) {
    const char *listed = line + strspn(line, "\n -");
    if (strncmp(listed, name, length) == 0 && strchr(" =[\n", listed[length]))
      return true;
  }
  return false;
}

// The C API passes over an unknown option in silence, and only prints that a value is bad.
bool llvm_accepts_option(const char *argument, Error *error) {
  if (!is_pass_option(argument))
    return true;
  Command command = {.arguments = (const char *[]){"widen", argument, "--help-list-hidden", NULL},
                     .call = parse_options,
                     .seconds = LISTING_SECONDS,
                     .output_limit = SIZE_MAX};
  command_run(&command);
  const char *complaint = strstr(buffer_string(&command.errors), "for the ");
  bool accepted = complaint ? fail(error, "the linked LLVM does not accept '%s': %.*s", argument,
                                   (int)strcspn(complaint, "\n"), complaint)
                            : lists_option(buffer_string(&command.output), argument) ||
                                  fail(error, "the linked LLVM does not accept '%s': it has no such option", argument);
  command_free(&command);
  return accepted;
}

static void set_pass_options(const StringList *arguments) {
  VEC(const char *) words = {0};
  vec_push(&words, "widen");
  VEC_EACH (argument, arguments)
    if (is_pass_option(*argument))
      vec_push(&words, *argument);
  LLVMParseCommandLineOptions((int)words.count, words.items, NULL);
  LLVMEnablePrettyStackTrace();
  vec_free(&words);
}

static PassesEnd run_on_module(Buffer *out, LLVMModuleRef module, const char *pipeline, const StringList *arguments,
                               Error *error) {
  MachineOptions wanted = {last_tool_option(arguments, "mtriple=", LLVMGetTarget(module)),
                           last_tool_option(arguments, "mcpu=", ""), last_tool_option(arguments, "mattr=", ""),
                           last_tool_option(arguments, "relocation-model=", "")};
  LLVMTargetMachineRef machine = llvm_target_machine(wanted, error);
  if (!machine)
    return PASSES_REFUSED;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef refusal = LLVMRunPasses(module, pipeline, machine, options);
  LLVMDisposePassBuilderOptions(options);
  LLVMDisposeTargetMachine(machine);
  if (refusal) {
    char *message = LLVMGetErrorMessage(refusal);
    error_format(error, "%s", message);
    LLVMDisposeErrorMessage(message);
    return PASSES_REFUSED;
  }
  if (!llvm_verify(module, error))
    return PASSES_BROKE_IR;
  char *printed = LLVMPrintModuleToString(module);
  buffer_add(out, printed);
  LLVMDisposeMessage(printed);
  return PASSES_RAN;
}

PassesEnd llvm_run_passes(Buffer *out, const char *text, const char *pipeline, const StringList *arguments,
                          bool first_call) {
  if (first_call)
    set_pass_options(arguments);
  Error error;
  LLVMModuleRef module = llvm_parse(text, strlen(text), &error);
  PassesEnd end = module ? run_on_module(out, module, pipeline, arguments, &error) : PASSES_REFUSED;
  if (end != PASSES_RAN)
    buffer_add(out, error.message);
  llvm_dispose(module);
  return end;
}
