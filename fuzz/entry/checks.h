// The harnesses that a fuzz program holds. It is linked with either with_llvm.c or without_llvm.c.
#pragma once

#include "fuzz/harness/harness.h"

HarnessCheck linked_check(HarnessKind kind); // NULL if the program lacks that harness
