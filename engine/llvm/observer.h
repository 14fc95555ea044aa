// Dumps a module between the passes that run on it, as -print-after-all would, but only what they change.
// It takes over standard error and SIGIO, so it is for a process of its own. Internal to this folder.
#pragma once

#include <llvm-c/Core.h>

// The pass managers must log what they run. The log and the dumps go to what was standard error.
void observer_start(LLVMModuleRef module);
void observer_flush(void); // after the last pass of a pipeline
