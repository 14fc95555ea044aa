#include "fuzz/entry/checks.h"

HarnessCheck linked_check(HarnessKind kind) { return harness_check(kind); }
