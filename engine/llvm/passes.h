// The linked LLVM's passes. They may crash, hang or keep their options, so call this in a process of its own.
#pragma once

#include "engine/support/buffer.h"

typedef enum { PASSES_RAN, PASSES_REFUSED, PASSES_BROKE_IR, PASSES_CANNOT_READ } PassesEnd;

#define PLUGIN_OPTION "load-pass-plugin="

unsigned llvm_major_version(void);
// The others may name plugins that have the option. It forks, so any process may call it.
bool llvm_accepts_option(const char *argument, const StringList *others, Error *error);
bool llvm_knows_pass(const char *name); // runs nothing, so any process may call it
// `arguments` are opt's options. Only those of a process's first call count, and their plugins stay loaded.
// Adds the module as LLVM prints it, or else the reason why there is none.
PassesEnd llvm_run_passes(Buffer *out, const char *text, const char *pipeline, const StringList *arguments,
                          bool first_call);
// Likewise, but in place of the module it adds a line with the name of each function that the passes leave alone.
PassesEnd llvm_list_unchanged(Buffer *out, const char *text, const char *pipeline, const StringList *arguments,
                              bool first_call);

enum { NO_CODEGEN = -1 };
// The stack protector is the last of the code generator's IR passes, and is meant to change what a function does.
#define STOP_BEFORE_SELECTION "-stop-before=stack-protector"
// Runs the pipeline, and then the code generator's IR passes at a level from 0 to 3. Standard error gets the log of the
// pass managers, and dumps of the module at the start and after each pass that changes it. It frees nothing, and adds
// to the arguments: the process is to end.
bool llvm_trace_passes(const Buffer *text, const char *pipeline, StringList *arguments, int codegen_level,
                       Error *error);
