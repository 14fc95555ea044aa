// Pass plugins in this process. Internal to this folder.
#pragma once

#include "engine/support/buffer.h"

#include <llvm-c/TargetMachine.h>

bool plugin_load(const char *path, Error *error); // for the life of the process; before options are parsed
bool plugins_are_loaded(void);
// The next LLVMRunPasses with this machine has the plugins' passes.
void plugins_attach(LLVMTargetMachineRef machine);
