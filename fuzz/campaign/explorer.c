#include "fuzz/campaign/explorer.h"

#include "fuzz/campaign/search.h"
#include "fuzz/subject/input.h"

#include <stdio.h>

enum {
  SCREENED_BELOW_PERCENT = 70,
  ROOMY_BELOW_PERCENT = 4,
  ROOMY_PERCENT = 90,
  PROGRAM_BATCHES = 4,      // a screened batch for another program is this much larger, since that must start for each
  LINES_OF_A_FUNCTION = 24, // a batch of larger ones has fewer
  SEEDED_PERCENT = 80,
  MAX_GENERATED_PARENT = 24, // lines; a larger one is slow to check, and its search will leave a smaller
  FEW_SEEDS = 20,
  RARE_BATCHES_IN_ONE = 8, // what is changed so seldom is worth more
  FIRST_SEEDS = 10,        // of a file, which show how costly its functions are
  CHILDREN = 4,
  BOUNDARY_PERCENT = 15,
  RIVAL_FAMILIES = 4,
  COST_OF_A_SIGHTING = 1000,
  DRIFT_PERCENT = 5,
  STRIPPED_DRIFT_PERCENT = 30,
  DRIFTERS = 64, // in a family
  SAMPLE_SIZE = 100
};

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
  Families deferred; // likewise, but theirs are costly, so the other files come first
  Map family_places, features;
  Map undecided_features, fresh_features; // how often each was seen
  Map classes;                            // how many new features each has shown
  StringList seed_files;
  Reader reader;
  Searches searches;
  Schedule schedule;
  uint64_t graph_places[MAX_GRAPH_NODES];
  unsigned changed_percent[STAGE_COUNT][2]; // of late; the second is for roomy functions
  Brood brood;
  Family *family; // of the brood
  Setup setup;    // likewise
  const Module *module;
  Cost cost;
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

void explorer_free(Explorer *explorer) {
  Explorer *e = explorer;
  if (!e)
    return;
  VEC_EACH (family, &e->families)
    family_free(*family);
  vec_free(&e->families);
  vec_free(&e->lottery);
  vec_free(&e->queue);
  vec_free(&e->deferred);
  vec_free(&e->seed_files);
  map_free(&e->family_places);
  map_free(&e->features);
  map_free(&e->undecided_features);
  map_free(&e->fresh_features);
  map_free(&e->classes);
  reader_close(&e->reader);
  searches_free(&e->searches);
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
  if (!e->queue.count && e->deferred.count) {
    vec_push(&e->queue, *e->deferred.items);
    vec_remove(&e->deferred, 0);
  }
}

void explorer_choose_pass(Explorer *explorer) {
  Explorer *e = explorer;
  read_seed_file(e);
  const Family *family = e->lottery.count ? e->lottery.items[random_below(&e->random, e->lottery.count)] : NULL;
  if (!e->campaign->options.subject.pass && family && family->pipeline && family->standing != FAMILY_REFUSED)
    subject_set_pass(e->subject, family->pipeline, false);
}

// A pass that removes dead code shows a new feature for any shape that can be dead. So the more features a class of
// change has shown, the fewer of its new ones count.
static uint64_t new_feature(Explorer *e, const Features *features, bool always_counts) {
  enum { FEATURES_OF_A_CLASS = 100 };
  uint64_t found = 0;
  VEC_EACH (feature, features)
    found = map_add(&e->features, *feature) ? *feature : found;
  if (!found)
    return 0;
  uint32_t shown = map_get(&e->classes, *features->items) + 1;
  map_put(&e->classes, *features->items, shown);
  return always_counts || random_below(&e->random, shown) < FEATURES_OF_A_CLASS ? found : 0;
}

static bool is_power_of_two_sighting(Map *sightings, uint64_t feature) {
  map_put(sightings, feature, map_get(sightings, feature) + 1);
  return bits_power_of_two(map_get(sightings, feature));
}

void explorer_notice(Explorer *explorer, const Target *target, const Function *f, const Judged *judged) {
  uint64_t feature = new_feature(explorer, &judged->features, false);
  char *text = feature ? function_as_input(f, "") : NULL;
  if (text)
    searches_add(&explorer->searches, (Search){*explorer->families.items, text, .feature = feature},
                 (Setup){target, explorer->subject->options.arguments});
}

static void offer_parent(Explorer *e, const char *text, const Features *features) {
  feature_corpus_offer(&e->family->parents, features, text, strlen(text));
}

// A generated parent stands for its class of change, and for the feature that it was the first to show.
static void add_parent(Explorer *e, const char *text, const Features *features, uint64_t feature) {
  bool is_seeded = e->family != *e->families.items;
  uint64_t keys[] = {is_seeded || !features->count ? hash_bytes(text, strlen(text)) : *features->items, feature};
  offer_parent(e, text, &(Features){keys, !is_seeded && feature && feature != *keys ? 2 : 1, 0});
  e->family->tickets += is_seeded;
  if (is_seeded)
    vec_push(&e->lottery, e->family);
}

// Features are too coarse to lead far from a seed, so a few mutants that the pass still changes breed as well.
static void let_drift(Explorer *e, const Candidate *c) {
  uint64_t place = random_below(&e->random, DRIFTERS);
  char *text = family_input(e->family, &c->sketch);
  offer_parent(e, text, &(Features){&place, 1, 0});
  free(text);
}

// Then a search is worth more than any other stage.
static bool rewrites_are_rare(const Explorer *e) {
  return e->changed_percent[STAGE_INVENT][0] <= 2 * ROOMY_BELOW_PERCENT && e->lottery.count < FEW_SEEDS &&
         !e->seed_files.count;
}

static void settle_proved(Explorer *e, const Candidate *c, const Features *features) {
  searches_note(&e->searches, c, features);
  uint64_t feature = new_feature(e, features, c->is_stored);
  bool is_generated = e->family == *e->families.items,
       is_handy = !is_generated || sketch_size(&c->sketch) <= MAX_GENERATED_PARENT,
       is_parent = is_handy && (feature || c->is_seed || c->is_stored || (features->count && is_generated));
  // An earlier input with the same features may have been a special case, round which there was nothing to find.
  bool is_precious = features->count && e->schedule.stage >= STAGE_INVENT && rewrites_are_rare(e) &&
                     is_power_of_two_sighting(&e->fresh_features, *features->items);
  char *text = feature || is_parent || is_precious ? family_input(e->family, &c->sketch) : NULL;
  if (is_parent)
    add_parent(e, text, features, feature);
  else if (!is_generated && features->count &&
           random_percent(&e->random, c->search ? STRIPPED_DRIFT_PERCENT : DRIFT_PERCENT))
    let_drift(e, c);
  if (feature && is_parent && !c->is_stored)
    stats_keep(e->stats, "corpus", "", text, strlen(text));
  else if (!feature && c->path)
    remove(c->path);
  if ((feature && !c->is_stored) || is_precious)
    searches_add(&e->searches, (Search){e->family, text, .feature = feature ? feature : *features->items}, e->setup);
  else
    free(text);
}

static void settle_undecided(Explorer *e, const Candidate *c, const Features *features) {
  bool is_due = false;
  VEC_EACH (feature, features)
    is_due |= is_power_of_two_sighting(&e->undecided_features, *feature) &&
              (!map_get(&e->features, *feature) || rewrites_are_rare(e));
  if (is_due && !c->is_stored)
    searches_add(&e->searches, (Search){e->family, family_input(e->family, &c->sketch), .phase = SEARCH_EASES},
                 e->setup);
}

// Descendants of an input that fails, or is hard to decide, would mostly repeat it. Every seed is judged.
static bool settle(void *state, const Judged *judged) {
  Explorer *e = state;
  const Candidate *c = brood_candidate(&e->brood, e->module->functions.items[judged->index]);
  if (judged->verdict == VERDICT_PROVED)
    settle_proved(e, c, &judged->features);
  else if (!verdict_is_failure(judged->verdict))
    settle_undecided(e, c, &judged->features);
  if (c->parent)
    e->family->parents.all.items[c->parent - 1].sightings += (uint32_t)(judged->cost / COST_OF_A_SIGHTING);
  e->cost += judged->cost;
  Cost most = (Cost)MAX_COST_OF_BATCH * (rewrites_are_rare(e) ? RARE_BATCHES_IN_ONE : 1);
  return e->schedule.stage == STAGE_WAITING || (e->cost < most && !searches_are_served(&e->searches));
}

static bool read_input(Explorer *e, Sketch *sketch, const char *text) {
  bool is_read = sketch_read(sketch, &e->brood.pool, text);
  if (!is_read)
    sketch_free(sketch);
  return is_read;
}

static void add_waiting(Explorer *e) {
  e->brood.most = MIN(e->brood.most, FIRST_SEEDS + 2 * e->family->cheap_seeds);
  while (e->family->waiting.count && !brood_is_full(&e->brood)) {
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

static void add_mutants(Explorer *e) {
  const FeatureCorpus *parents = &e->family->parents;
  Sketch parent, donor = {0};
  for (uint32_t i = 0; parents->all.count && i < e->brood.most && !brood_is_full(&e->brood); i += CHILDREN) {
    const FeatureEntry *entry = feature_corpus_draw(parents, &e->random);
    if (!read_input(e, &parent, entry->input.items))
      continue;
    Sketches children = {0};
    if (random_percent(&e->random, BOUNDARY_PERCENT))
      sketch_add_boundaries(&children, &parent, &e->random, e->version, 3 * CHILDREN);
    while (children.count < CHILDREN)
      sketch_mutate(sketches_add_copy(&children, &parent), donor.lines.count ? &donor : NULL, &e->random, e->version);
    VEC_EACH (child, &children) {
      Candidate *c = brood_add(&e->brood, child);
      if (c)
        c->parent = (uint32_t)(entry - parents->all.items) + 1;
    }
    vec_free(&children);
    sketch_free(&donor);
    donor = parent;
  }
  sketch_free(&donor);
}

static void add_fresh(Explorer *e, Stage stage, bool is_roomy) {
  Pool *pool = &e->brood.pool;
  while (!brood_is_full(&e->brood)) {
    Sketch sketch = {.preamble = pool_string(pool, e->brood.preamble)};
    if (stage == STAGE_INVENT)
      sketch_invent(&sketch, pool, &e->random, e->version, is_roomy);
    else
      sketch_enumerate(&sketch, pool, &e->random, e->version, e->graph_places, is_roomy);
    brood_add(&e->brood, &sketch);
  }
}

Stage explorer_choose_stage(Explorer *explorer, bool is_full) {
  Explorer *e = explorer;
  read_seed_file(e);
  unsigned weights[STAGE_COUNT] = {0}, search_weight = rewrites_are_rare(e) ? 600 : 25;
  if (is_full) {
    weights[STAGE_SEARCH] = e->searches.waiting.count ? search_weight : 0;
    weights[STAGE_MUTATE] = e->lottery.count ? 60 : MIN((*e->families.items)->parents.all.count, 35);
    weights[STAGE_GENOMES] = subject_promotes(e->subject) ? 12 : 1;
    weights[STAGE_INVENT] = 25;
    weights[STAGE_ENUMERATE] = 3;
  }
  weights[STAGE_WAITING] = e->queue.count ? 50 : 0;
  weights[STAGE_GENOMES] += !is_full && !e->queue.count;
  // The seeds come before what is made from nothing.
  if (e->queue.count && !e->lottery.count)
    return schedule_next(&e->schedule, (unsigned[STAGE_COUNT]){[STAGE_WAITING] = weights[STAGE_WAITING]});
  return schedule_next(&e->schedule, weights);
}

void explorer_charge(Explorer *explorer, Cost cost) { schedule_charge(&explorer->schedule, cost); }

// Of a few, the one that has had the least for its size.
static Family *draw_family(Explorer *e) {
  if (!e->lottery.count || !random_percent(&e->random, SEEDED_PERCENT))
    return *e->families.items;
  Family *best = e->lottery.items[random_below(&e->random, e->lottery.count)];
  for (unsigned i = 1; i < RIVAL_FAMILIES; i++) {
    Family *rival = e->lottery.items[random_below(&e->random, e->lottery.count)];
    if (rival->spent / bits_length(rival->tickets) < best->spent / bits_length(best->tickets))
      best = rival;
  }
  return best;
}

static Family *choose_family(Explorer *e, Stage stage) {
  if (stage == STAGE_SEARCH)
    return vec_last(&e->searches.waiting).family;
  if (stage == STAGE_WAITING)
    return vec_last(&e->queue);
  return stage == STAGE_MUTATE ? draw_family(e) : *e->families.items;
}

static void fill_brood(Explorer *e, Stage stage, const char *target_lines, uint32_t count, bool is_roomy) {
  e->brood = (Brood){.preamble = e->family->has_target ? e->family->preamble : target_lines,
                     .most = count,
                     .most_lines = is_roomy ? UINT32_MAX : count * LINES_OF_A_FUNCTION};
  if (stage == STAGE_WAITING)
    add_waiting(e);
  if (stage == STAGE_SEARCH)
    searches_fill(&e->searches, &e->brood, &e->random, e->version);
  if (stage == STAGE_MUTATE)
    add_mutants(e);
  if (stage >= STAGE_INVENT)
    add_fresh(e, stage, is_roomy);
}

// A family's own target excludes the features that were chosen for another. Returns whether the subject was changed.
static bool apply_settings(Explorer *e) {
  const Family *family = e->family;
  const SubjectOptions *given = &e->campaign->options.subject;
  bool has_pass = !given->pass && family->pipeline && strcmp(family->pipeline, e->subject->options.pass) != 0,
       has_arguments = family->arguments.count && family->standing == FAMILY_ACCEPTED;
  StringList arguments = merge_arguments(family->has_target ? &given->arguments : &e->setup.arguments,
                                         has_arguments ? &family->arguments : &(StringList){0}, false);
  bool differs = has_pass || !arguments_equal(&arguments, &e->subject->options.arguments);
  if (differs)
    subject_set_arguments(e->subject, &arguments);
  if (has_pass)
    subject_set_pass(e->subject, family->pipeline, false);
  string_list_free(&arguments);
  return differs;
}

static void screen(Explorer *e) {
  uint32_t unchanged = brood_screen(&e->brood, e->subject);
  e->stats->counts.executions += unchanged;
  e->stats->counts.wasted += unchanged;
  if (e->subject->allowance)
    checker_grant_work(e->subject->checker, unchanged * e->subject->allowance);
}

// Fails if the subject refuses the batch.
static bool try_brood(Explorer *e) {
  Pool pool = {0};
  Module *module = brood_read(&e->brood, &pool);
  e->module = module;
  bool ran = !module || trial_run(&(Trial){e->subject, e->stats, campaign_pass(e->campaign), settle, e}, module);
  module_free(module);
  pool_free(&pool);
  return ran;
}

// What the subject refuses of a seed's settings is no reason to end the campaign. What it refuses of the user's ends it
// at the next batch of genomes.
static void run_brood(Explorer *e, bool screens) {
  StringList usual = merge_arguments(&e->subject->options.arguments, &(StringList){0}, false);
  const char *usual_pass = e->subject->options.pass;
  for (; e->family->standing != FAMILY_REFUSED; e->family->standing++) {
    bool is_changed = apply_settings(e);
    if (screens)
      screen(e);
    bool ran = try_brood(e);
    if (is_changed) {
      e->cost += COST_OF_A_PROCESS;
      subject_set_arguments(e->subject, &usual);
      subject_set_pass(e->subject, usual_pass, false);
    }
    if (ran || !(e->family->pipeline || e->family->has_target))
      break;
  }
  string_list_free(&usual);
}

static char *lines_of_target(const Target *target) {
  return format_string("target datalayout = \"%s\"\ntarget triple = \"%s\"\n", target->data_layout, target->triple);
}

// A pass takes more than linear time. A parent is charged for its mutants, whether or not they were changed.
static Cost cost_of_running(Explorer *e) {
  enum { LINES_TO_DOUBLE = 40 };
  Cost total = 0;
  VEC_EACH (c, &e->brood.candidates) {
    Cost lines = c->sketch.lines.count, cost = COST_OF_A_LINE * lines;
    cost += e->schedule.stage < STAGE_INVENT ? cost * lines / LINES_TO_DOUBLE : 0;
    if (c->parent)
      e->family->parents.all.items[c->parent - 1].sightings += (uint32_t)(cost / COST_OF_A_SIGHTING);
    total += cost;
  }
  return total;
}

static void pace_seeds(Explorer *e) {
  bool is_costly = e->cost > MAX_COST_OF_BATCH;
  e->family->cheap_seeds = is_costly ? 0 : e->family->cheap_seeds + e->brood.candidates.count;
  if (is_costly && e->family->waiting.count)
    vec_push(&e->deferred, vec_pop(&e->queue));
}

Cost explorer_run(Explorer *explorer, const Target *target, uint64_t most) {
  Explorer *e = explorer;
  const SubjectKind *kind = e->subject->options.kind;
  Counts *counts = &e->stats->counts;
  Stage stage = e->schedule.stage;
  e->family = choose_family(e, stage);
  bool is_roomy = e->changed_percent[stage][0] < ROOMY_BELOW_PERCENT && stage >= STAGE_INVENT &&
                  random_percent(&e->random, ROOMY_PERCENT);
  unsigned *percent = &e->changed_percent[stage][is_roomy];
  bool screens = *percent < SCREENED_BELOW_PERCENT && stage != STAGE_WAITING && !e->subject->baseline;
  e->setup = setup_copy(stage == STAGE_SEARCH ? vec_last(&e->searches.waiting).setup
                                              : (Setup){target, e->subject->options.arguments});
  char *lines = lines_of_target(e->setup.target);
  fill_brood(e, stage, lines,
             (uint32_t)MIN(most, kind->batch_size * (screens && kind->is_program ? PROGRAM_BATCHES : 1)), is_roomy);
  for (uint32_t i = 0; i < e->brood.candidates.count; i++)
    e->brood.candidates.items[i].is_out = i >= most;
  uint64_t changed = counts->changed, executions = counts->executions;
  e->cost = 0;
  run_brood(e, screens);
  if (stage >= STAGE_INVENT && rewrites_are_rare(e))
    e->cost = 0; // it is no reason to generate less
  e->cost += cost_of_running(e) + (kind->is_program ? COST_OF_A_PROCESS : 0);
  if (stage == STAGE_WAITING)
    pace_seeds(e);
  else
    e->family->spent += e->cost;
  if (counts->executions > executions)
    *percent = (*percent + 2 * (unsigned)(100 * (counts->changed - changed) / (counts->executions - executions))) / 3;
  searches_advance(&e->searches);
  brood_free(&e->brood);
  string_list_free(&e->setup.arguments);
  free(lines);
  return e->cost;
}

Module *explorer_sample(Explorer *explorer, const Target *target, Pool *pool) {
  Explorer *e = explorer;
  char *lines = lines_of_target(target);
  e->family = draw_family(e);
  bool is_fresh = e->family->has_target || !e->family->parents.all.count || random_percent(&e->random, 60);
  e->family = is_fresh ? *e->families.items : e->family;
  fill_brood(e, is_fresh ? STAGE_INVENT : STAGE_MUTATE, lines, SAMPLE_SIZE, is_fresh && random_percent(&e->random, 50));
  Module *module = brood_read(&e->brood, pool);
  brood_free(&e->brood);
  free(lines);
  return module;
}
