#include "fuzz/campaign/search.h"

#include "fuzz/subject/input.h"

enum { MAX_SEARCHES = 256 };

Setup setup_copy(Setup setup) {
  return (Setup){setup.target, merge_arguments(&setup.arguments, &(StringList){0}, false)};
}

bool arguments_equal(const StringList *first, const StringList *second) {
  uint32_t same = 0;
  while (same < MIN(first->count, second->count) && strcmp(first->items[same], second->items[same]) == 0)
    same++;
  return same == MAX(first->count, second->count);
}

static void search_free(Search *search) {
  free(search->text);
  string_list_free(&search->setup.arguments);
}

void searches_add(Searches *searches, Search search, Setup setup) {
  search.setup = setup_copy(setup);
  if (searches->waiting.count == MAX_SEARCHES) {
    search_free(searches->waiting.items);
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

// Equals stay in their order, which qsort does not promise.
static void sort_by_size(Sketches *sketches) {
  for (uint32_t i = 1; i < sketches->count; i++) {
    Sketch next = sketches->items[i];
    uint32_t at = i;
    for (uint32_t size = sketch_size(&next); at && sketch_size(&sketches->items[at - 1]) > size; at--)
      sketches->items[at] = sketches->items[at - 1];
    sketches->items[at] = next;
  }
}

static Sketches next_inputs(Searches *searches, Search *search, const Sketch *sketch, Random *random,
                            unsigned version) {
  Sketches near = {0};
  if (search->phase == SEARCH_EASES)
    sketch_add_easier(&near, sketch, random);
  if (search->phase == SEARCH_STRIPS)
    sketch_add_smaller(&near, sketch, random);
  sort_by_size(&near);
  if (search->phase == SEARCH_STRIPS && !near.count)
    search->phase = SEARCH_VARIES;
  if (search->phase == SEARCH_VARIES && is_due(searches, sketch))
    sketch_add_variants(&near, sketch, random, version);
  return near;
}

void searches_fill(Searches *searches, Brood *brood, Random *random, unsigned version) {
  Search newest = vec_last(&searches->waiting);
  for (uint32_t i = searches->waiting.count; i-- && !brood_is_full(brood);) {
    Search search = searches->waiting.items[i];
    Sketch sketch;
    if (search.family != newest.family || search.setup.target != newest.setup.target ||
        !arguments_equal(&search.setup.arguments, &newest.setup.arguments))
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

bool searches_are_served(const Searches *searches) {
  VEC_EACH (search, &searches->active)
    if (!search->smallest)
      return false;
  return searches->active.count;
}

void searches_advance(Searches *searches) {
  VEC_EACH (search, &searches->active) {
    if (search->phase == SEARCH_STRIPS)
      searches_add(
          searches,
          (Search){search->family,
                   search->smallest ? family_input(search->family, search->smallest) : copy_string(search->text),
                   search->feature, .phase = search->smallest ? SEARCH_STRIPS : SEARCH_VARIES},
          search->setup);
    search_free(search);
  }
  searches->active.count = 0;
}

void searches_free(Searches *searches) {
  VEC_EACH (search, &searches->waiting)
    search_free(search);
  vec_free(&searches->waiting);
  vec_free(&searches->active);
  map_free(&searches->outlines);
}
