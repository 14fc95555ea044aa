// Names no harness that needs LLVM, so that the linker leaves its library out.
#include "fuzz/entry/checks.h"

HarnessCheck linked_check(HarnessKind kind) {
  static const HarnessCheck checks[HARNESS_COUNT] = {[HARNESS_ENGINE] = check_engine,
                                                     [HARNESS_TRANSACTION] = check_engine,
                                                     [HARNESS_SEMANTICS] = check_semantics,
                                                     [HARNESS_PARANOID] = check_paranoid};
  return checks[kind];
}
