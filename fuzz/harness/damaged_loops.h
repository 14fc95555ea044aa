// The part of the paranoid harness that is about loops.
#pragma once

#include "fuzz/harness/harness.h"

typedef struct {
  uint64_t pairs, proved;
} LoopCounts;

// Tries one generated loop. If a wrong pair is proved, it adds that pair's text and returns false.
bool damaged_loops_agree(Harness *harness, Random *random, LoopCounts *counts, Buffer *wrong_pair);
