#include "fuzz/campaign/feature_corpus.h"

enum { MAX_FEATURE_ENTRIES = 20000, RIVALS = 3 };

// An instruction is described one aspect at a time. Together they would make nearly every input new.
static void add_shapes(Map *shapes, const Function *f) {
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    unsigned bits = ir_bits(f, v);
    uint32_t own[] = {ir_op(f, v), ir_flags(f, v), bits_length(bits), bits_power_of_two(bits), !ir_type(f, v).lanes};
    map_add(shapes, hash_bytes(own, sizeof own));
    if (ir_op(f, v) == OP_ICMP)
      map_add(shapes, hash_bytes(&ir_operation(f, v)->variant, sizeof ir_operation(f, v)->variant));
    for (uint32_t i = 0; i < MIN(ir_operand_count(f, v), 2); i++) {
      uint32_t edge[] = {ir_op(f, v), i, ir_op(f, ir_operand(f, v, i))};
      map_add(shapes, hash_bytes(edge, sizeof edge));
    }
  }
}

typedef struct {
  uint32_t of[OPCODE_COUNT];
} OpcodeCounts;

static OpcodeCounts count_opcodes(const Function *f) {
  OpcodeCounts counts = {0};
  for (Value v = 1; v < f->nodes.count; v++)
    counts.of[ir_op(f, v)] += ir_is_placed(f, v);
  return counts;
}

static uint64_t class_of_change(const OpcodeCounts *before, const OpcodeCounts *after) {
  bool is_added[OPCODE_COUNT];
  for (Opcode op = 0; op < OPCODE_COUNT; op++)
    is_added[op] = after->of[op] > before->of[op];
  return hash_bytes(is_added, sizeof is_added);
}

static bool has_arithmetic(const OpcodeCounts *counts, uint32_t op) {
  return counts->of[op] && opcode_table[op].form == FORM_BINARY;
}

// An operation that is gone may have become one that was there already, which no shape shows.
static void add_conversions(Features *features, const OpcodeCounts *before, const OpcodeCounts *after) {
  enum { MAX_KINDS_LEFT = 2 };
  uint32_t left = 0;
  for (uint32_t op = 0; op < OPCODE_COUNT; op++)
    left += has_arithmetic(after, op);
  for (uint32_t gone = 0; gone < OPCODE_COUNT && left <= MAX_KINDS_LEFT; gone++)
    for (uint32_t kept = 0; kept < OPCODE_COUNT && has_arithmetic(before, gone) && !after->of[gone]; kept++)
      if (has_arithmetic(after, kept))
        vec_push(features, hash_bytes((uint32_t[]){gone, kept}, 2 * sizeof gone));
}

void features_of_change(Features *features, const Function *before, const Function *after) {
  OpcodeCounts old_counts = count_opcodes(before), new_counts = count_opcodes(after);
  vec_push(features, class_of_change(&old_counts, &new_counts));
  Map shapes[2] = {0};
  add_shapes(&shapes[0], before);
  add_shapes(&shapes[1], after);
  for (unsigned side = 0; side < 2; side++)
    for (const MapEntry *entry = shapes[side].entries; entry < shapes[side].entries + shapes[side].capacity; entry++)
      if (entry->value && !map_get(&shapes[!side], entry->key))
        vec_push(features, entry->key + side);
  add_conversions(features, &old_counts, &new_counts);
  map_free(&shapes[0]);
  map_free(&shapes[1]);
}

bool feature_corpus_offer(FeatureCorpus *feature_corpus, const Features *features, const void *input, size_t size) {
  uint32_t known = feature_corpus->all.count;
  VEC_EACH (feature, features) {
    uint32_t place = map_get(&feature_corpus->by_feature, *feature);
    if (!place && feature_corpus->all.count == MAX_FEATURE_ENTRIES)
      continue;
    if (!place) {
      vec_push(&feature_corpus->all, (FeatureEntry){0});
      map_put(&feature_corpus->by_feature, *feature, place = feature_corpus->all.count);
    }
    // An equal takes the place too, so that an entry drifts through its variants.
    FeatureEntry *entry = &feature_corpus->all.items[place - 1];
    if (!entry->sightings++ || size <= entry->input.count) {
      entry->input.count = 0;
      buffer_append(&entry->input, input, size);
    }
  }
  return feature_corpus->all.count > known;
}

FeatureEntry *feature_corpus_draw(const FeatureCorpus *feature_corpus, Random *random) {
  FeatureEntry *rarest = &feature_corpus->all.items[random_below(random, feature_corpus->all.count)];
  for (unsigned i = 1; i < RIVALS; i++) {
    FeatureEntry *rival = &feature_corpus->all.items[random_below(random, feature_corpus->all.count)];
    if (rival->sightings < rarest->sightings)
      rarest = rival;
  }
  return rarest;
}

void feature_corpus_free(FeatureCorpus *feature_corpus) {
  VEC_EACH (entry, &feature_corpus->all)
    vec_free(&entry->input);
  vec_free(&feature_corpus->all);
  map_free(&feature_corpus->by_feature);
}
