// Instrumented code calls hooks that libFuzzer defines. This program has no libFuzzer, and must still load such code to
// check and reduce, so it exports hooks that do nothing.
#include "cli/instrumentation.h"

#include "engine/support/file.h"

#define COUNTERS_HOOK "__sanitizer_cov_8bit_counters_init"

static bool has_counters;

bool llvm_is_instrumented(void) { return has_counters; }

bool plugin_is_instrumented(const char *path) {
  Buffer contents = {0};
  bool is_instrumented = file_read(path, &contents, &(Error){0}) &&
                         memmem(contents.items, contents.count, COUNTERS_HOOK, strlen(COUNTERS_HOOK));
  vec_free(&contents);
  return is_instrumented;
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(misc-use-internal-linkage): the dynamic linker looks for them

extern _Thread_local uintptr_t __sancov_lowest_stack;
_Thread_local uintptr_t __sancov_lowest_stack;

void __sanitizer_cov_8bit_counters_init(void);
void __sanitizer_cov_8bit_counters_init(void) { has_counters = true; }

#define IDLE_HOOK(name)                                                                                                \
  void __sanitizer_cov_##name(void);                                                                                   \
  void __sanitizer_cov_##name(void) {}
#define IDLE_HOOKS(name) IDLE_HOOK(name##1) IDLE_HOOK(name##2) IDLE_HOOK(name##4) IDLE_HOOK(name##8)

IDLE_HOOK(pcs_init)
IDLE_HOOK(trace_pc_indir)
IDLE_HOOK(trace_switch)
IDLE_HOOKS(trace_cmp)
IDLE_HOOKS(trace_const_cmp)

// NOLINTEND(misc-use-internal-linkage)
#pragma GCC visibility pop
