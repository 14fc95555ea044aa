#include "fuzz/campaign/niches.h"

enum { MAX_NICHES = 20000, RIVALS = 3 };

// An instruction is described one aspect at a time. Together they would make nearly every input new.
static void add_shapes(Map *shapes, const Function *f) {
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    unsigned bits = ir_bits(f, v);
    uint32_t own[] = {ir_op(f, v), ir_flags(f, v), bits_length(bits), bits_power_of_two(bits), !ir_type(f, v).lanes};
    map_add(shapes, hash_bytes(own, sizeof own));
    for (uint32_t i = 0; i < MIN(ir_operand_count(f, v), 2); i++) {
      uint32_t edge[] = {ir_op(f, v), i, ir_op(f, ir_operand(f, v, i))};
      map_add(shapes, hash_bytes(edge, sizeof edge));
    }
  }
}

void features_of_change(Features *features, const Function *before, const Function *after) {
  Map shapes[2] = {0};
  add_shapes(&shapes[0], before);
  add_shapes(&shapes[1], after);
  for (unsigned side = 0; side < 2; side++)
    for (const MapEntry *entry = shapes[side].entries; entry < shapes[side].entries + shapes[side].capacity; entry++)
      if (entry->value && !map_get(&shapes[!side], entry->key))
        vec_push(features, entry->key + side);
  map_free(&shapes[0]);
  map_free(&shapes[1]);
}

bool niches_offer(Niches *niches, const Features *features, const Genome *genome) {
  uint8_t bytes[MAX_GENOME_BYTES];
  size_t size = genome_write(genome, bytes, sizeof bytes);
  uint32_t known = niches->all.count;
  VEC_EACH (feature, features) {
    uint32_t place = map_get(&niches->by_feature, *feature);
    if (!place && niches->all.count == MAX_NICHES)
      continue;
    if (!place) {
      vec_push(&niches->all, (Niche){0});
      map_put(&niches->by_feature, *feature, place = niches->all.count);
    }
    // An equal takes the place too, so that a niche drifts through its variants.
    Niche *niche = &niches->all.items[place - 1];
    if (!niche->sightings++ || size <= niche->genome.count) {
      niche->genome.count = 0;
      buffer_append(&niche->genome, bytes, size);
    }
  }
  return niches->all.count > known;
}

void niches_draw(const Niches *niches, Random *random, Genome *genome) {
  const Niche *rarest = &niches->all.items[random_below(random, niches->all.count)];
  for (unsigned i = 1; i < RIVALS; i++) {
    const Niche *rival = &niches->all.items[random_below(random, niches->all.count)];
    if (rival->sightings < rarest->sightings)
      rarest = rival;
  }
  genome_read(genome, rarest->genome.items, rarest->genome.count);
}

void niches_free(Niches *niches) {
  VEC_EACH (niche, &niches->all)
    vec_free(&niche->genome);
  vec_free(&niches->all);
  map_free(&niches->by_feature);
}
