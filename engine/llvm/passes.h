// The linked LLVM's passes. They may crash, hang or keep their options, so call this in a process of its own.
#pragma once

#include "engine/support/buffer.h"

typedef enum { PASSES_RAN, PASSES_REFUSED, PASSES_BROKE_IR } PassesEnd;

unsigned llvm_major_version(void);
bool llvm_accepts_option(const char *argument, Error *error); // forks, so any process may call it
bool llvm_knows_pass(const char *name);                       // runs nothing, so any process may call it
// `arguments` are opt's options. Only those of a process's first call count.
// Adds the module as LLVM prints it, or else the reason why there is none.
PassesEnd llvm_run_passes(Buffer *out, const char *text, const char *pipeline, const StringList *arguments,
                          bool first_call);
