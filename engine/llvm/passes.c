#include "engine/llvm/passes.h"

#include "engine/llvm/fingerprint.h"
#include "engine/llvm/observer.h"
#include "engine/llvm/parse.h"
#include "engine/llvm/pass_log.h"
#include "engine/llvm/plugin.h"
#include "engine/support/map.h"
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
         !tool_option(argument, "relocation-model=") && !tool_option(argument, "data-layout=") &&
         !tool_option(argument, "codegen-opt-level=") && !tool_option(argument, PLUGIN_OPTION);
}

// A plugin may bring options of its own, so it comes first.
static bool load_plugins(const char *const *words, size_t count, Error *error) {
  for (size_t i = 0; i < count; i++)
    if (tool_option(words[i], PLUGIN_OPTION) && !plugin_load(tool_option(words[i], PLUGIN_OPTION), error))
      return false;
  return true;
}

static void parse_options(const char *const *words) {
  int count = 0;
  while (words[count])
    count++;
  load_plugins(words, (size_t)count, &(Error){0});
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
bool llvm_accepts_option(const char *argument, const StringList *others, Error *error) {
  if (!is_pass_option(argument))
    return true;
  VEC(const char *) words = {0};
  vec_push(&words, "widen");
  VEC_EACH (other, others)
    if (tool_option(*other, PLUGIN_OPTION))
      vec_push(&words, *other);
  vec_push(&words, argument);
  vec_push(&words, "--help-list-hidden");
  vec_push(&words, NULL);
  Command command = {
      .arguments = words.items, .call = parse_options, .seconds = LISTING_SECONDS, .output_limit = SIZE_MAX};
  command_run(&command);
  const char *complaint = strstr(buffer_string(&command.errors), "for the ");
  bool accepted = complaint ? fail(error, "the linked LLVM does not accept '%s': %.*s", argument,
                                   (int)strcspn(complaint, "\n"), complaint)
                            : lists_option(buffer_string(&command.output), argument) ||
                                  fail(error, "the linked LLVM does not accept '%s': it has no such option", argument);
  command_free(&command);
  vec_free(&words);
  return accepted;
}

static bool set_pass_options(const StringList *arguments, Error *error) {
  if (!load_plugins((const char *const *)arguments->items, arguments->count, error))
    return false;
  VEC(const char *) words = {0};
  vec_push(&words, "widen");
  VEC_EACH (argument, arguments)
    if (is_pass_option(*argument))
      vec_push(&words, *argument);
  LLVMParseCommandLineOptions((int)words.count, words.items, NULL);
  LLVMEnablePrettyStackTrace();
  vec_free(&words);
  return true;
}

// As opt takes them: each -mattr adds to the last, and a feature with no sign is switched on.
static char *features_wanted(const StringList *arguments, bool is_native) {
  Buffer features = {0};
  char *host = LLVMGetHostCPUFeatures();
  buffer_add(&features, is_native ? host : "");
  LLVMDisposeMessage(host);
  VEC_EACH (argument, arguments)
    for (const char *at = tool_option(*argument, "mattr="); at && *(at += strspn(at, ",")); at += strcspn(at, ","))
      buffer_printf(&features, "%s%s%.*s", features.count ? "," : "", strchr("+-", *at) ? "" : "+",
                    (int)strcspn(at, ","), at);
  return buffer_release(&features);
}

static LLVMAttributeRef function_attribute(LLVMValueRef f, const char *key) {
  return LLVMGetStringAttributeAtIndex(f, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
}

// A function's own attributes hide the machine's, so opt adds to them.
static void set_function_targets(LLVMModuleRef module, const char *cpu, const char *features) {
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
    if (*cpu && !function_attribute(f, "target-cpu"))
      LLVMAddTargetDependentFunctionAttr(f, "target-cpu", cpu);
    if (!*features)
      continue;
    LLVMAttributeRef own = function_attribute(f, "target-features");
    unsigned length = 0;
    const char *value = own ? LLVMGetStringAttributeValue(own, &length) : "";
    char *all = format_string("%.*s%s%s", (int)length, value, length ? "," : "", features);
    LLVMAddTargetDependentFunctionAttr(f, "target-features", all);
    free(all);
  }
}

// Like opt, it runs a module that has no triple on no machine.
static bool prepare_machine(LLVMModuleRef module, const StringList *arguments, LLVMCodeGenOptLevel level,
                            LLVMTargetMachineRef *machine, Error *error) {
  const char *cpu = last_tool_option(arguments, "mcpu=", "");
  bool is_native = strcmp(cpu, "native") == 0;
  char *host = LLVMGetHostCPUName(), *features = features_wanted(arguments, is_native);
  MachineOptions wanted = {last_tool_option(arguments, "mtriple=", LLVMGetTarget(module)), is_native ? host : cpu,
                           features, last_tool_option(arguments, "relocation-model=", ""), level};
  set_function_targets(module, wanted.cpu, features);
  *machine = *wanted.triple ? llvm_target_machine(wanted, error) : NULL;
  LLVMDisposeMessage(host);
  free(features);
  return *machine || !*wanted.triple;
}

static bool run_pipeline(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine, bool logs,
                         Error *error) {
  if (plugins_are_loaded() && !machine)
    return fail(error, "a plugin runs in the linked LLVM only on a module that has a triple");
  if (plugins_are_loaded())
    plugins_attach(machine);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetDebugLogging(options, logs);
  LLVMErrorRef refusal = LLVMRunPasses(module, pipeline, machine, options);
  LLVMDisposePassBuilderOptions(options);
  if (!refusal)
    return true;
  char *message = LLVMGetErrorMessage(refusal);
  error_format(error, "%s", message);
  LLVMDisposeErrorMessage(message);
  return false;
}

static void take_fingerprints(Map *fingerprints, LLVMModuleRef module) {
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
    if (!LLVMIsDeclaration(f))
      map_put(fingerprints, key_pointer(f), body_fingerprint(f));
}

static void list_unchanged(Buffer *out, LLVMModuleRef module, const Map *fingerprints) {
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
    size_t length;
    if (map_get(fingerprints, key_pointer(f)) == body_fingerprint(f))
      buffer_printf(out, "%s\n", LLVMGetValueName2(f, &length));
  }
}

static void print_module(Buffer *out, LLVMModuleRef module) {
  char *printed = LLVMPrintModuleToString(module);
  buffer_add(out, printed);
  LLVMDisposeMessage(printed);
}

// If `fingerprints` is given, it gets those of the functions as the passes find them.
static PassesEnd run_on_module(LLVMModuleRef module, const char *pipeline, const StringList *arguments,
                               Map *fingerprints, Error *error) {
  LLVMTargetMachineRef machine;
  const char *level = last_tool_option(arguments, "codegen-opt-level=", "2");
  bool is_level = (*level >= '0' && *level <= '3' && !level[1]) || fail(error, "there is no level '%s'", level);
  if (!is_level || !prepare_machine(module, arguments, (LLVMCodeGenOptLevel)(*level - '0'), &machine, error))
    return PASSES_REFUSED;
  if (fingerprints)
    take_fingerprints(fingerprints, module);
  bool ran = run_pipeline(module, pipeline, machine, false, error);
  LLVMDisposeTargetMachine(machine);
  if (!ran)
    return PASSES_REFUSED;
  return llvm_verify(module, error) ? PASSES_RAN : PASSES_BROKE_IR;
}

// The pipeline cannot be built, so nothing runs, and the error names the first pass that is unknown.
bool llvm_knows_pass(const char *name) {
  static const char absent[] = "widen-no-such-pass";
  Error ignored;
  LLVMModuleRef module = llvm_parse("", 0, &ignored);
  LLVMTargetMachineRef machine =
      llvm_target_machine((MachineOptions){"x86_64", "", "", "", LLVMCodeGenLevelDefault}, &ignored);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  char *pipeline = format_string("%s,%s", name, absent);
  LLVMErrorRef refusal = LLVMRunPasses(module, pipeline, machine, options);
  REQUIRE(refusal);
  char *message = LLVMGetErrorMessage(refusal);
  bool is_known = strstr(message, absent) && !strstr(message, pipeline);
  LLVMDisposeErrorMessage(message);
  free(pipeline);
  LLVMDisposePassBuilderOptions(options);
  LLVMDisposeTargetMachine(machine);
  llvm_dispose(module);
  return is_known;
}

static PassesEnd run_on_text(Buffer *out, const char *text, const char *pipeline, const StringList *arguments,
                             bool first_call, Map *fingerprints) {
  static Error unloaded; // without its plugin, no later run would be the one that was asked for
  if (first_call)
    set_pass_options(arguments, &unloaded);
  Error error = unloaded;
  LLVMModuleRef module = *unloaded.message ? NULL : llvm_parse(text, strlen(text), &error);
  PassesEnd unread = *unloaded.message ? PASSES_REFUSED : PASSES_CANNOT_READ,
            end = module ? run_on_module(module, pipeline, arguments, fingerprints, &error) : unread;
  if (end != PASSES_RAN)
    buffer_add(out, error.message);
  else if (fingerprints)
    list_unchanged(out, module, fingerprints);
  else
    print_module(out, module);
  llvm_dispose(module);
  return end;
}

PassesEnd llvm_run_passes(Buffer *out, const char *text, const char *pipeline, const StringList *arguments,
                          bool first_call) {
  return run_on_text(out, text, pipeline, arguments, first_call, NULL);
}

PassesEnd llvm_list_unchanged(Buffer *out, const char *text, const char *pipeline, const StringList *arguments,
                              bool first_call) {
  Map fingerprints = {0};
  PassesEnd end = run_on_text(out, text, pipeline, arguments, first_call, &fingerprints);
  map_free(&fingerprints);
  return end;
}

static bool generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine, Error *error) {
  char *message = NULL;
  LLVMMemoryBufferRef ignored;
  return !LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &ignored) ||
         fail(error, "%s", message);
}

bool llvm_trace_passes(const Buffer *text, const char *pipeline, StringList *arguments, int codegen_level,
                       Error *error) {
  vec_push(arguments, copy_string(LEGACY_LOG_OPTION));
  vec_push(arguments, copy_string(STOP_BEFORE_SELECTION));
  if (!set_pass_options(arguments, error))
    return false;
  LLVMModuleRef module = llvm_parse(text->items, text->count, error);
  LLVMTargetMachineRef machine;
  bool generates = codegen_level != NO_CODEGEN;
  if (!module ||
      !prepare_machine(module, arguments, generates ? (LLVMCodeGenOptLevel)codegen_level : LLVMCodeGenLevelDefault,
                       &machine, error))
    return false;
  observer_start(module);
  if (!run_pipeline(module, pipeline, machine, true, error))
    return false;
  observer_flush();
  return !generates || generate_code(module, machine, error);
}
