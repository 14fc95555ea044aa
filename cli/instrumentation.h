// Whether the linked LLVM, or a plugin, was built with -fsanitize=fuzzer-no-link.
#pragma once

#include <stdbool.h>

bool llvm_is_instrumented(void);
bool plugin_is_instrumented(const char *path);
