// LLVM's parser, verifier and target machines, in this process. Internal to this folder.
#pragma once

#include "engine/support/buffer.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

// The module has a context of its own. Text must be terminated.
LLVMModuleRef llvm_parse(const char *data, size_t size, Error *error);
bool llvm_verify(LLVMModuleRef module, Error *error);
void llvm_dispose(LLVMModuleRef module);

typedef struct {
  const char *triple, *cpu, *features, *relocation;
  LLVMCodeGenOptLevel level;
} MachineOptions;

LLVMTargetMachineRef llvm_target_machine(MachineOptions options, Error *error);
