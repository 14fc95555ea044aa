#include "engine/llvm/registry.h"

#include "engine/llvm/parse.h"
#include "engine/support/process.h"

#include <llvm-c/Support.h>

enum { LISTING_SECONDS = 60 };

StringList llvm_architectures(void) {
  StringList names = {0};
  LLVMInitializeAllTargetInfos();
  for (LLVMTargetRef target = LLVMGetFirstTarget(); target; target = LLVMGetNextTarget(target))
    vec_push(&names, copy_string(LLVMGetTargetName(target)));
  string_list_sort(&names);
  return names;
}

char *llvm_data_layout(const char *triple) {
  Error ignored;
  LLVMTargetMachineRef machine =
      llvm_target_machine((MachineOptions){triple, "", "", "", LLVMCodeGenLevelDefault}, &ignored);
  if (!machine)
    return NULL;
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  char *printed = LLVMCopyStringRepOfTargetData(layout), *copy = copy_string(printed);
  LLVMDisposeMessage(printed);
  LLVMDisposeTargetData(layout);
  LLVMDisposeTargetMachine(machine);
  return copy;
}

// LLVM only prints its lists, and may then exit.
static char *printed_by(void (*call)(const char *const *words), const char *word) {
  Command command = {.arguments = (const char *[]){"widen", word, NULL},
                     .call = call,
                     .seconds = LISTING_SECONDS,
                     .output_limit = SIZE_MAX};
  command_run(&command);
  char *text = format_string("%s%s", buffer_string(&command.output), buffer_string(&command.errors));
  command_free(&command);
  return text;
}

static void print_options(const char *const *words) { LLVMParseCommandLineOptions(2, words, NULL); }

static void print_features(const char *const *words) {
  llvm_target_machine((MachineOptions){words[1], "", "+help", "", LLVMCodeGenLevelDefault}, &(Error){0});
}

char *llvm_option_listing(void) { return printed_by(print_options, "--help-list-hidden"); }
char *llvm_feature_listing(const char *triple) { return printed_by(print_features, triple); }
