#include "fuzz/campaign/explorer.h"

#include "fuzz/campaign/brood.h"
#include "fuzz/campaign/family.h"
#include "fuzz/subject/input.h"

#include <stdio.h>

enum {
  MAX_SEARCHES = 256,
  SCREENED_BELOW_PERCENT = 60,
  ROOMY_BELOW_PERCENT = 4,
  ROOMY_PERCENT = 90,
  PROGRAM_BATCHES = 4, // a screened batch for another program is this much larger, since that must start for each
  SEEDED_PERCENT = 75,
  MAX_GENERATED_PARENT = 24, // lines; a larger one is slow to check, and its search will leave a smaller
  ALLOWANCE_FOR_RARE_REWRITES = 1000,
  FEW_SEEDS = 20,
  CHILDREN = 4
};

typedef enum { STAGE_SEARCH, STAGE_WAITING, STAGE_MUTATE, STAGE_INVENT, STAGE_ENUMERATE, STAGE_COUNT } Stage;

// Round an input on which a rewrite has fired. It is stripped for as long as it keeps the feature, and then varied.
typedef struct {
  Family *family;
  char *text;
  uint64_t feature;
  bool is_stripped;
  const Sketch *smallest; // of the brood in hand
} Search;

typedef VEC(Search) Searches;
typedef VEC(Family *) Families;

struct Explorer {
  Campaign *campaign;
  Subject *subject;
  SharedStats *stats;
  Random random;
  unsigned version;
  Families families; // the first is of the inputs that no seed led to
  Families lottery;  // a seed's family, once for each of its parents
  Families queue;    // those that have inputs waiting
  Map family_places, features, outlines;
  StringList seed_files;
  Reader reader;
  Searches searches, active;
  uint64_t graph_places[MAX_GRAPH_NODES];
  unsigned changed_percent[STAGE_COUNT][2]; // of late; the second is for roomy functions
  Brood brood;
  Family *family; // of the brood
  const Module *module;
};

static Family *family_of(Explorer *e, const char *input) {
  const char *start = input + strlen(SKETCH_MAGIC), *end = start;
  while (*end == ';' || starts_with(end, "target "))
    end += strcspn(end, "\n") + (strchr(end, '\n') != NULL);
  char *preamble = format_string("%.*s", (int)(end - start), start);
  uint64_t key = hash_bytes(preamble, strlen(preamble));
  if (!map_get(&e->family_places, key)) {
    vec_push(&e->families, family_new(preamble));
    map_put(&e->family_places, key, e->families.count);
  }
  free(preamble);
  return e->families.items[map_get(&e->family_places, key) - 1];
}

Explorer *explorer_new(Campaign *campaign, SharedStats *stats, uint64_t seed, unsigned version) {
  Explorer *e = NEW(Explorer, 1);
  *e = (Explorer){campaign, &campaign->subject, stats, {seed ^ hash_bytes(SKETCH_MAGIC, 1)}, .version = version};
  family_of(e, SKETCH_MAGIC);
  VEC_EACH (path, &campaign->seed_files)
    vec_push(&e->seed_files, *path);
  for (unsigned i = 0; i < MAX_GRAPH_NODES; i++)
    e->graph_places[i] = random_next(&e->random);
  for (Stage stage = 0; stage < STAGE_COUNT; stage++)
    e->changed_percent[stage][0] = stage < STAGE_INVENT ? 100 : 2 * ROOMY_BELOW_PERCENT;
  return e;
}

static void searches_clear(Searches *searches) {
  while (searches->count)
    free(vec_pop(searches).text);
  vec_free(searches);
}

void explorer_free(Explorer *explorer) {
  Explorer *e = explorer;
  if (!e)
    return;
  VEC_EACH (family, &e->families)
    family_free(*family);
  vec_free(&e->families);
  vec_free(&e->lottery);
  vec_free(&e->queue);
  vec_free(&e->seed_files);
  map_free(&e->family_places);
  map_free(&e->features);
  map_free(&e->outlines);
  reader_close(&e->reader);
  searches_clear(&e->searches);
  free(e);
}

static void enqueue(Explorer *e, Waiting waiting) {
  Family *family = family_of(e, waiting.text);
  if (!family->waiting.count)
    vec_push(&e->queue, family);
  vec_push(&family->waiting, waiting);
}

void explorer_replay(Explorer *explorer, const char *input, const char *pruned_path) {
  enqueue(explorer, (Waiting){copy_string(input), pruned_path ? copy_string(pruned_path) : NULL, true});
}

bool explorer_has_seeds(const Explorer *explorer) { return explorer->queue.count || explorer->seed_files.count; }

// Files are read as they are needed, so a folder of thousands does not delay the start.
static void read_seed_file(Explorer *e) {
  while (!e->queue.count && e->seed_files.count) {
    uint32_t index = random_below(&e->random, e->seed_files.count);
    const char *path = e->seed_files.items[index];
    StringList inputs = {0};
    Error error = {0};
    vec_remove(&e->seed_files, index);
    if (!seed_file_read(&inputs, &e->reader, path, !subject_target(e->subject), &error)) {
      e->stats->skipped_seeds++;
      error_format(&e->stats->skipped_seed, "%s: %s", path, error.message);
    }
    VEC_EACH (input, &inputs)
      enqueue(e, (Waiting){.text = *input});
    vec_free(&inputs);
  }
}

void explorer_choose_pass(Explorer *explorer) {
  Explorer *e = explorer;
  read_seed_file(e);
  const Family *family = e->lottery.count ? e->lottery.items[random_below(&e->random, e->lottery.count)] : NULL;
  if (!e->campaign->options.subject.pass && family && family->pipeline && family->standing != FAMILY_REFUSED)
    subject_set_pass(e->subject, family->pipeline, false);
}

static void add_search(Explorer *e, Search search) {
  if (e->searches.count == MAX_SEARCHES) {
    free(e->searches.items->text);
    vec_remove(&e->searches, 0);
  }
  vec_push(&e->searches, search);
}

static uint64_t new_feature(Explorer *e, const Features *features) {
  uint64_t found = 0;
  VEC_EACH (feature, features)
    found = map_add(&e->features, *feature) ? *feature : found;
  return found;
}

void explorer_notice(Explorer *explorer, const Function *f, const Features *features) {
  uint64_t feature = new_feature(explorer, features);
  char *text = feature ? function_as_input(f, "") : NULL;
  if (text)
    add_search(explorer, (Search){*explorer->families.items, text, .feature = feature});
}

static char *input_of(const Explorer *e, const Sketch *sketch) {
  Buffer text = {0};
  Sketch stored = *sketch;
  stored.preamble = pool_string(sketch->pool, e->family->preamble);
  sketch_write(&text, &stored);
  return text.items;
}

static void add_parent(Explorer *e, const char *text, const Features *features) {
  uint64_t own = hash_bytes(text, strlen(text));
  bool is_seeded = e->family != *e->families.items;
  feature_corpus_offer(&e->family->parents, is_seeded || !features->count ? &(Features){&own, 1, 0} : features, text,
                       strlen(text));
  if (is_seeded)
    vec_push(&e->lottery, e->family);
}

// Descendants of an input that fails, or is hard to decide, would mostly repeat it. The latter is still stripped.
static void settle(void *state, uint32_t index, const Features *features, Verdict verdict) {
  Explorer *e = state;
  const Candidate *c = brood_candidate(&e->brood, e->module->functions.items[index]);
  if (verdict_is_failure(verdict))
    return;
  Search *search = c->search ? &e->active.items[c->search - 1] : NULL;
  VEC_EACH (feature, features)
    if (search && *feature == search->feature &&
        (!search->smallest || sketch_size(&c->sketch) < sketch_size(search->smallest)))
      search->smallest = &c->sketch;
  uint64_t feature = new_feature(e, features);
  bool is_generated = e->family == *e->families.items,
       is_handy = !is_generated || sketch_size(&c->sketch) <= MAX_GENERATED_PARENT;
  bool is_parent = verdict == VERDICT_PROVED && is_handy &&
                   (feature || c->is_seed || c->is_stored || (features->count && is_generated));
  char *text = feature || is_parent ? input_of(e, &c->sketch) : NULL;
  if (is_parent)
    add_parent(e, text, features);
  if (feature && is_parent && !c->is_stored)
    stats_keep(e->stats, "corpus", "", text, strlen(text));
  else if (!feature && c->path)
    remove(c->path);
  if (feature && !c->is_stored)
    add_search(e, (Search){e->family, text, .feature = feature});
  else
    free(text);
}

static bool read_input(Explorer *e, Sketch *sketch, const char *text) {
  bool is_read = sketch_read(sketch, &e->brood.pool, text);
  if (!is_read)
    sketch_free(sketch);
  return is_read;
}

static void add_waiting(Explorer *e, uint32_t count) {
  while (e->family->waiting.count && e->brood.candidates.count < count) {
    Waiting waiting = vec_pop(&e->family->waiting);
    Sketch sketch;
    Candidate *c = read_input(e, &sketch, waiting.text) ? brood_add(&e->brood, &sketch) : NULL;
    if (c) {
      c->is_stored = waiting.is_stored;
      c->is_seed = !waiting.is_stored;
      c->path = waiting.path;
    } else {
      free(waiting.path);
    }
    free(waiting.text);
  }
  e->queue.count -= !e->family->waiting.count;
}

// Many features strip to one outline. That is varied again, but ever more rarely.
static bool is_due(Explorer *e, const Sketch *stripped) {
  uint64_t outline = sketch_outline(stripped);
  uint32_t sightings = map_get(&e->outlines, outline) + 1;
  map_put(&e->outlines, outline, sightings);
  return bits_power_of_two(sightings) && bits_trailing_zeros(sightings) % 2 == 0;
}

static void add_searches(Explorer *e, uint32_t count) {
  for (uint32_t i = e->searches.count; i-- && e->brood.candidates.count < count;) {
    Search search = e->searches.items[i];
    Sketch sketch;
    Sketches near = {0};
    if (search.family != e->family)
      continue;
    vec_remove(&e->searches, i);
    if (read_input(e, &sketch, search.text) && !search.is_stripped)
      sketch_add_smaller(&near, &sketch, &e->random);
    search.is_stripped |= !near.count;
    if (sketch.lines.count && search.is_stripped && is_due(e, &sketch))
      sketch_add_variants(&near, &sketch, &e->random, e->version);
    vec_push(&e->active, search);
    VEC_EACH (other, &near) {
      Candidate *c = brood_add(&e->brood, other);
      if (c)
        c->search = search.is_stripped ? 0 : e->active.count;
    }
    vec_free(&near);
    sketch_free(&sketch);
  }
}

static void advance_searches(Explorer *e) {
  VEC_EACH (search, &e->active)
    if (!search->is_stripped)
      add_search(e, (Search){e->family, search->smallest ? input_of(e, search->smallest) : copy_string(search->text),
                             search->feature, .is_stripped = !search->smallest});
  searches_clear(&e->active);
}

static void add_mutants(Explorer *e, uint32_t count) {
  Sketch parent, donor = {0};
  for (uint32_t i = 0; e->family->parents.all.count && i < count && e->brood.candidates.count < count; i += CHILDREN) {
    if (!read_input(e, &parent, feature_corpus_draw(&e->family->parents, &e->random)->items))
      continue;
    for (unsigned k = 0; k < CHILDREN; k++) {
      Sketch child;
      sketch_copy(&child, &parent);
      sketch_mutate(&child, donor.lines.count ? &donor : NULL, &e->random, e->version);
      brood_add(&e->brood, &child);
    }
    sketch_free(&donor);
    donor = parent;
  }
  sketch_free(&donor);
}

static void add_fresh(Explorer *e, Stage stage, uint32_t count, bool is_roomy) {
  Pool *pool = &e->brood.pool;
  while (e->brood.candidates.count < count) {
    Sketch sketch = {.preamble = pool_string(pool, e->brood.preamble)};
    if (stage == STAGE_INVENT)
      sketch_invent(&sketch, pool, &e->random, e->version, is_roomy);
    else
      sketch_enumerate(&sketch, pool, &e->random, e->version, e->graph_places, is_roomy);
    brood_add(&e->brood, &sketch);
  }
}

// Then a search is worth more than any other stage, and another shape more than a hard proof.
static bool rewrites_are_rare(const Explorer *e) {
  return e->changed_percent[STAGE_INVENT][0] <= 2 * ROOMY_BELOW_PERCENT && e->lottery.count < FEW_SEEDS;
}

static Stage choose_stage(Explorer *e) {
  read_seed_file(e);
  unsigned search_weight = rewrites_are_rare(e) ? 600 : 30;
  uint32_t parents = (*e->families.items)->parents.all.count;
  const unsigned weights[] = {[STAGE_SEARCH] = e->searches.count ? search_weight : 0,
                              [STAGE_WAITING] = e->queue.count ? 100 : 0,
                              [STAGE_MUTATE] = e->lottery.count ? 60 : MIN(parents, 50),
                              [STAGE_INVENT] = 18,
                              [STAGE_ENUMERATE] = 3};
  unsigned total = 0;
  Stage stage = 0;
  for (size_t i = 0; i < COUNT_OF(weights); i++)
    total += weights[i];
  for (unsigned drawn = random_below(&e->random, total); drawn >= weights[stage]; stage++)
    drawn -= weights[stage];
  return e->queue.count && !e->lottery.count ? STAGE_WAITING : stage;
}

static Family *choose_family(Explorer *e, Stage stage) {
  if (stage == STAGE_SEARCH)
    return vec_last(&e->searches).family;
  if (stage == STAGE_WAITING)
    return vec_last(&e->queue);
  bool is_seeded = stage == STAGE_MUTATE && e->lottery.count && random_percent(&e->random, SEEDED_PERCENT);
  return is_seeded ? e->lottery.items[random_below(&e->random, e->lottery.count)] : *e->families.items;
}

static void fill_brood(Explorer *e, Stage stage, uint32_t count, bool is_roomy) {
  if (stage == STAGE_WAITING)
    add_waiting(e, count);
  if (stage == STAGE_SEARCH)
    add_searches(e, count);
  if (stage == STAGE_MUTATE)
    add_mutants(e, count);
  if (stage >= STAGE_INVENT)
    add_fresh(e, stage, count, is_roomy);
}

// A family's own target excludes the features that were chosen for another.
static bool apply_settings(Explorer *e) {
  const Family *family = e->family;
  const SubjectOptions *given = &e->campaign->options.subject;
  bool has_pass = !given->pass && family->pipeline && strcmp(family->pipeline, e->subject->options.pass) != 0,
       has_arguments = family->arguments.count && family->standing == FAMILY_ACCEPTED;
  if (!has_pass && !has_arguments && !family->has_target)
    return false;
  StringList arguments = merge_arguments(family->has_target ? &given->arguments : &e->subject->options.arguments,
                                         has_arguments ? &family->arguments : &(StringList){0}, false);
  subject_set_arguments(e->subject, &arguments);
  if (has_pass)
    subject_set_pass(e->subject, family->pipeline, false);
  string_list_free(&arguments);
  return true;
}

static void screen(Explorer *e) {
  uint32_t unchanged = brood_screen(&e->brood, e->subject);
  e->stats->counts.executions += unchanged;
  e->stats->counts.wasted += unchanged;
  if (e->subject->allowance)
    checker_grant_work(e->subject->checker, unchanged * e->subject->allowance);
}

// Fails if the subject refuses the batch.
static bool try_brood(Explorer *e, Variation *variation, bool *has_taught) {
  Pool pool = {0};
  uint64_t changed = e->stats->counts.changed;
  Module *module = brood_read(&e->brood, &pool);
  e->module = module;
  bool ran = !module || trial_run(&(Trial){e->subject, e->stats, campaign_pass(e->campaign), settle, e}, module);
  *has_taught = ran && variation && e->stats->counts.changed > changed;
  if (*has_taught)
    variation_learn(variation, module, true);
  module_free(module);
  pool_free(&pool);
  return ran;
}

// What the subject refuses of a seed's settings is no reason to end the campaign. What it refuses of the user's ends it
// at the next batch of genomes. Returns whether the variation has learnt from the brood.
static bool run_brood(Explorer *e, bool screens, Variation *variation) {
  StringList usual = merge_arguments(&e->subject->options.arguments, &(StringList){0}, false);
  const char *usual_pass = e->subject->options.pass;
  bool has_taught = false;
  for (; e->family->standing != FAMILY_REFUSED; e->family->standing++) {
    bool has_own_settings = apply_settings(e);
    if (screens)
      screen(e);
    bool ran = try_brood(e, has_own_settings ? NULL : variation, &has_taught);
    if (has_own_settings) {
      subject_set_arguments(e->subject, &usual);
      subject_set_pass(e->subject, usual_pass, false);
    }
    if (ran || !has_own_settings)
      break;
  }
  string_list_free(&usual);
  return has_taught;
}

bool explorer_run(Explorer *explorer, const Target *target, uint64_t most, Variation *variation) {
  Explorer *e = explorer;
  const SubjectKind *kind = e->subject->options.kind;
  Counts *counts = &e->stats->counts;
  Stage stage = choose_stage(e);
  e->family = choose_family(e, stage);
  bool is_roomy = e->changed_percent[stage][0] < ROOMY_BELOW_PERCENT && stage >= STAGE_INVENT &&
                  random_percent(&e->random, ROOMY_PERCENT);
  unsigned *percent = &e->changed_percent[stage][is_roomy];
  bool screens = *percent < SCREENED_BELOW_PERCENT && stage != STAGE_WAITING && !e->subject->baseline;
  char *lines =
      format_string("target datalayout = \"%s\"\ntarget triple = \"%s\"\n", target->data_layout, target->triple);
  e->brood = (Brood){.preamble = e->family->has_target ? e->family->preamble : lines};
  fill_brood(e, stage, (uint32_t)MIN(most, kind->batch_size * (screens && kind->is_program ? PROGRAM_BATCHES : 1)),
             is_roomy);
  for (uint32_t i = 0; i < e->brood.candidates.count; i++)
    e->brood.candidates.items[i].is_out = i >= most;
  uint64_t changed = counts->changed, executions = counts->executions;
  bool has_taught = run_brood(e, screens, variation);
  if (counts->executions > executions)
    *percent = (*percent + 2 * (unsigned)(100 * (counts->changed - changed) / (counts->executions - executions))) / 3;
  if (rewrites_are_rare(e))
    e->subject->allowance = MIN(e->subject->allowance, ALLOWANCE_FOR_RARE_REWRITES);
  advance_searches(e);
  brood_free(&e->brood);
  free(lines);
  return has_taught;
}
