// What the builtin fuzzer breeds from: for each feature, the smallest input that has it.
#pragma once

#include "engine/ir/ir.h"
#include "engine/support/random.h"

typedef VEC(uint64_t) Features;

typedef struct {
  Buffer input;
  uint32_t sightings; // of its feature, and more if its mutants are costly
} FeatureEntry;

typedef struct {
  VEC(FeatureEntry) all;
  Map by_feature; // one more than the place in `all`
} FeatureCorpus;

// The first is its class, which is the opcodes that it adds. The rest are mostly the shapes of instruction that one
// side has and the other lacks.
void features_of_change(Features *features, const Function *before, const Function *after);
// Returns whether one of the features is new.
bool feature_corpus_offer(FeatureCorpus *feature_corpus, const Features *features, const void *input, size_t size);
// Prefers rare features. There must be an entry.
FeatureEntry *feature_corpus_draw(const FeatureCorpus *feature_corpus, Random *random);
void feature_corpus_free(FeatureCorpus *feature_corpus);
