// A seeded generator (SplitMix64), so that every run can be repeated.
#pragma once

#include "engine/support/bits.h"

typedef struct {
  uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
  uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
  return mixed ^ mixed >> 31;
}

static inline uint32_t random_below(Random *random, uint32_t limit) {
  return (uint32_t)((random_next(random) >> 32) * limit >> 32);
}
static inline bool random_percent(Random *random, unsigned percent) { return random_below(random, 100) < percent; }

// Mostly the values at which arithmetic goes wrong: small ones, and the neighbours of powers of two.
static inline Bits random_boundary_bits(Random *random, unsigned width) {
  Bits value = 0;
  switch (random_below(random, 8)) {
  case 0: value = random_below(random, 3); break;
  case 1: value = random_below(random, 18); break;
  case 2: value = -(Bits)random_below(random, 6); break;
  case 3: value = bits_sign(width) + random_below(random, 4) - 2; break;
  case 4:
    value = (Bits)1 << random_below(random, width);
    value += (Bits)random_below(random, 3) - 1;
    break;
  case 5: value = -((Bits)1 << random_below(random, width)); break;
  default:
    value = (Bits)random_next(random) << 64;
    value |= random_next(random);
    value &= bits_mask(random_percent(random, 70) ? width : 1 + random_below(random, width));
  }
  return value & bits_mask(width);
}

#define ONE_OF(items, random) (items)[random_below(random, COUNT_OF(items))]
