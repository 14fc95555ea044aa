// One function, printed as a module of its own that declares nothing. Internal to this folder.
#pragma once

#include "engine/support/map.h"

#include <llvm-c/Core.h>

// The caller disposes of the message. The function and its module are left as they were.
char *patch_print(LLVMValueRef function);

// Calls `visit` for each attribute of a function or a call, of its result and of its arguments.
void each_attribute(LLVMValueRef v, void (*visit)(void *state, LLVMAttributeIndex index, LLVMAttributeRef attribute),
                    void *state);
