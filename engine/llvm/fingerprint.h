// Hashes that tell, far sooner than printing would, whether a pass has changed something. Internal to this folder.
// They are of addresses, and so mean nothing outside the process.
#pragma once

#include <llvm-c/Core.h>
#include <stdint.h>

// Neither is ever 0.
uint32_t header_fingerprint(LLVMValueRef global); // of a function or a variable, without its body or initializer
uint32_t body_fingerprint(LLVMValueRef function); // of all that the C API shows of its instructions, and of its header
