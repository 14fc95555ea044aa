// Apart from harness.c, so that a fuzz target links only its own harness, and LLVM only if that needs it.
#include "fuzz/harness/harness.h"

HarnessCheck harness_check(HarnessKind kind) {
  static const HarnessCheck checks[HARNESS_COUNT] = {
      check_engine,    check_engine,   check_semantics, check_paranoid_with_loops,
      check_roundtrip, check_boundary, check_optimizer, check_values};
  return checks[kind];
}
