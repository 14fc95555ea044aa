// Turns a numbered feature into an edge of its own, which both fuzzers then see as coverage. Compiled unoptimized.
#include "fuzz/entry/features.h"

enum { FEATURE_COUNT = 1024 };

// clang-format off
#define ONE(n) case (n): seen = (n); break;
#define FOUR(n) ONE(n) ONE((n) + 1) ONE((n) + 2) ONE((n) + 3)
#define SIXTEEN(n) FOUR(n) FOUR((n) + 4) FOUR((n) + 8) FOUR((n) + 12)
#define SIXTY_FOUR(n) SIXTEEN(n) SIXTEEN((n) + 16) SIXTEEN((n) + 32) SIXTEEN((n) + 48)
#define MANY(n) SIXTY_FOUR(n) SIXTY_FOUR((n) + 64) SIXTY_FOUR((n) + 128) SIXTY_FOUR((n) + 192)

static volatile uint32_t seen;

void note_feature(uint32_t feature) { // NOLINT(readability-function-size)
  switch (feature % FEATURE_COUNT) {
  MANY(0) MANY(256) MANY(512) MANY(768)
  default: break;
  }
}
// clang-format on
