#include "fuzz/campaign/search.h"

enum { MAX_SEARCHES = 256 };

void searches_add(Searches *searches, Search search) {
  if (searches->waiting.count == MAX_SEARCHES) {
    free(searches->waiting.items->text);
    vec_remove(&searches->waiting, 0);
  }
  vec_push(&searches->waiting, search);
}

// Many features strip to one outline. That is varied again, but ever more rarely.
static bool is_due(Searches *searches, const Sketch *stripped) {
  uint64_t outline = sketch_outline(stripped);
  uint32_t sightings = map_get(&searches->outlines, outline) + 1;
  map_put(&searches->outlines, outline, sightings);
  return bits_power_of_two(sightings) && bits_trailing_zeros(sightings) % 2 == 0;
}

static Sketches next_inputs(Searches *searches, Search *search, const Sketch *sketch, Random *random,
                            unsigned version) {
  Sketches near = {0};
  if (search->phase == SEARCH_EASES)
    sketch_add_easier(&near, sketch, random);
  if (search->phase == SEARCH_STRIPS)
    sketch_add_smaller(&near, sketch, random);
  if (search->phase == SEARCH_STRIPS && !near.count)
    search->phase = SEARCH_VARIES;
  if (search->phase == SEARCH_VARIES && is_due(searches, sketch))
    sketch_add_variants(&near, sketch, random, version);
  return near;
}

void searches_fill(Searches *searches, Brood *brood, const Family *family, Random *random, unsigned version) {
  for (uint32_t i = searches->waiting.count; i-- && !brood_is_full(brood);) {
    Search search = searches->waiting.items[i];
    Sketch sketch;
    if (search.family != family)
      continue;
    vec_remove(&searches->waiting, i);
    Sketches near = {0};
    if (sketch_read(&sketch, &brood->pool, search.text))
      near = next_inputs(searches, &search, &sketch, random, version);
    else
      search.phase = SEARCH_VARIES;
    vec_push(&searches->active, search);
    VEC_EACH (other, &near) {
      Candidate *c = brood_add(brood, other);
      if (c && search.phase == SEARCH_STRIPS)
        c->search = searches->active.count;
    }
    vec_free(&near);
    sketch_free(&sketch);
  }
}

void searches_note(Searches *searches, const Candidate *proved, const Features *features) {
  Search *search = proved->search ? &searches->active.items[proved->search - 1] : NULL;
  VEC_EACH (feature, features)
    if (search && *feature == search->feature &&
        (!search->smallest || sketch_size(&proved->sketch) < sketch_size(search->smallest)))
      search->smallest = &proved->sketch;
}

void searches_advance(Searches *searches) {
  VEC_EACH (search, &searches->active) {
    if (search->phase == SEARCH_STRIPS)
      searches_add(searches, (Search){search->family,
                                      search->smallest ? family_input(search->family, search->smallest)
                                                       : copy_string(search->text),
                                      search->feature, .phase = search->smallest ? SEARCH_STRIPS : SEARCH_VARIES});
    free(search->text);
  }
  searches->active.count = 0;
}

void searches_free(Searches *searches) {
  VEC_EACH (search, &searches->waiting)
    free(search->text);
  vec_free(&searches->waiting);
  vec_free(&searches->active);
  map_free(&searches->outlines);
}
