// What the builtin fuzzer breeds from: for each feature, the smallest input that has it.
#pragma once

#include "engine/support/map.h"
#include "fuzz/generate/genome.h"

typedef VEC(uint64_t) Features;

typedef struct {
  Buffer genome;
  uint32_t sightings;
} Niche;

typedef struct {
  VEC(Niche) all;
  Map by_feature; // one more than the place in `all`
} Niches;

// Adds the shapes of instruction that one side has and the other lacks.
void features_of_change(Features *features, const Function *before, const Function *after);
// Returns whether one of the features is new.
bool niches_offer(Niches *niches, const Features *features, const Genome *genome);
// Prefers rare features. There must be a niche.
void niches_draw(const Niches *niches, Random *random, Genome *genome);
void niches_free(Niches *niches);
