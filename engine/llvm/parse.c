#include "engine/llvm/parse.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>

// The default handler prints warnings, and exits on an error.
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) { (void)diagnostic, (void)context; }

// Messages read "name:LINE:COLUMN: error: what", followed by the line itself.
static void take_parse_error(const char *message, Error *error) {
  const char *what = strstr(message, "error: ");
  what = what ? what + strlen("error: ") : message;
  error_format(error, "%.*s", (int)strcspn(what, "\n"), what);
  if (starts_with(message, "input:"))
    error->line = (unsigned)strtoul(message + strlen("input:"), NULL, 10);
}

LLVMModuleRef llvm_parse(const char *data, size_t size, Error *error) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (!LLVMParseIRInContext(context, LLVMCreateMemoryBufferWithMemoryRange(data, size, "input", false), &module,
                            &message))
    return module;
  take_parse_error(message, error);
  LLVMDisposeMessage(message);
  LLVMContextDispose(context);
  return NULL;
}

bool llvm_verify(LLVMModuleRef module, Error *error) {
  char *message = NULL;
  bool valid = !LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
  if (!valid) {
    LLVMValueRef culprit = LLVMGetFirstFunction(module);
    while (culprit && (LLVMIsDeclaration(culprit) || !LLVMVerifyFunction(culprit, LLVMReturnStatusAction)))
      culprit = LLVMGetNextFunction(culprit);
    size_t length = 0;
    const char *name = culprit ? LLVMGetValueName2(culprit, &length) : "";
    error_format(error, "invalid IR%s%.*s: %s", culprit ? " in function @" : "", (int)MIN(length, 200), name, message);
  }
  LLVMDisposeMessage(message);
  return valid;
}

void llvm_dispose(LLVMModuleRef module) {
  if (module)
    LLVMContextDispose(LLVMGetModuleContext(module));
}

static bool find_relocation(const char *name, LLVMRelocMode *mode) {
  static const char *const names[] = {[LLVMRelocDefault] = "",
                                      [LLVMRelocStatic] = "static",
                                      [LLVMRelocPIC] = "pic",
                                      [LLVMRelocDynamicNoPic] = "dynamic-no-pic",
                                      [LLVMRelocROPI] = "ropi",
                                      [LLVMRelocRWPI] = "rwpi",
                                      [LLVMRelocROPI_RWPI] = "ropi-rwpi"};
  for (*mode = LLVMRelocDefault; *mode < COUNT_OF(names); ++*mode)
    if (strcmp(names[*mode], name) == 0)
      return true;
  return false;
}

LLVMTargetMachineRef llvm_target_machine(MachineOptions options, Error *error) {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  char *normal = LLVMNormalizeTargetTriple(options.triple), *message = NULL;
  LLVMRelocMode relocation;
  LLVMTargetRef target;
  LLVMTargetMachineRef machine = NULL;
  if (!find_relocation(options.relocation, &relocation))
    error_format(error, "LLVM has no relocation model '%s'", options.relocation);
  else if (LLVMGetTargetFromTriple(normal, &target, &message))
    error_format(error, "LLVM has no target for the triple %s", options.triple);
  else
    machine = LLVMCreateTargetMachine(target, normal, options.cpu, options.features, options.level, relocation,
                                      LLVMCodeModelDefault);
  LLVMDisposeMessage(message);
  LLVMDisposeMessage(normal);
  return machine;
}
