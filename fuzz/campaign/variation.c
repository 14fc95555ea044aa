#include "fuzz/campaign/variation.h"

#include "engine/llvm/listing.h"
#include "engine/llvm/registry.h"
#include "engine/support/file.h"
#include "fuzz/campaign/probe.h"
#include "fuzz/subject/machine_linux.h"

#include <stdio.h>

enum {
  MAIN_WEIGHT = 512, // of each of the engine's targets, which between them have most of LLVM's users
  OTHERS_WEIGHT = 1536,
  MAX_IDLE_HALVINGS = 5,
  PLAIN_PERCENT = 10,
  STATIC_PERCENT = 70,
  CPU_PERCENT = 40,
  SETTING_PERCENT = 30,
  MAX_OPTIONS = 6,
  MAX_FEATURES = 3,
  DRAWS = 3,
  OPTION_GROUP = 256,
  FEATURE_GROUP = 32,
  FIRST_PROBING_SHARE = 3, // of the time, until each option has been tried once
  LATER_PROBING_SHARE = 16,
  COST_OF_A_PROBE = 400000,
  MAX_LIKELY_OPTIONS = 24,
  FEATURE_PROBE_PERCENT = 30
};

typedef struct {
  char *triple;
  const Target *target; // NULL until it is first drawn, if it is foreign
  Target *owned;
  uint32_t weight, idle_batches;
  bool is_main; // what goes wrong with it is the user's to know; any other is dropped if it cannot be used
  bool is_listed;
  Menu features;
  StringList cpus;
} Machine;

struct Variation {
  Campaign *campaign;
  Subject *subject;
  Random random;
  VEC(Machine) machines;
  Machine *machine; // of the present batch
  bool is_varied;   // likewise
  bool is_listed;
  Menu options;
  Yield yield;
  int64_t credit; // a Cost, for probing
};

static void add_main(Variation *v, const Target *target) {
  vec_push(&v->machines,
           (Machine){.triple = copy_string(target->triple), .target = target, .weight = MAIN_WEIGHT, .is_main = true});
}

static void list_machines(Variation *v) {
  if (subject_target(v->subject)) {
    add_main(v, subject_target(v->subject));
    return;
  }
  const SubjectOptions *options = &v->subject->options;
  for (const Target *target = targets; target < targets + target_count; target++)
    if (!target->is_synthetic &&
        (!options->kind->takes_triple || options->kind->takes_triple(options, target->triple, &(Error){0})))
      add_main(v, target);
  if (options->kind->takes_triple)
    return;
  StringList triples = v->subject->options.kind->runs_code ? linux_triples() : llvm_architectures();
  VEC_EACH (triple, &triples)
    if (!target_named(*triple))
      vec_push(&v->machines, (Machine){.triple = copy_string(*triple), .weight = OTHERS_WEIGHT / triples.count});
  string_list_free(&triples);
}

Variation *variation_new(Campaign *campaign, uint64_t seed) {
  Variation *v = NEW(Variation, 1);
  *v = (Variation){.campaign = campaign, .subject = &campaign->subject, .random = {~seed}};
  return v;
}

void variation_free(Variation *variation) {
  VEC_EACH (machine, &variation->machines) {
    free(machine->triple);
    free(machine->owned);
    menu_close(&machine->features);
    string_list_free(&machine->cpus);
  }
  vec_free(&variation->machines);
  menu_close(&variation->options);
  free(variation);
}

// A target on which the pass does nothing is drawn less and less.
static uint32_t weight_of(const Machine *machine, bool only_main) {
  if (!machine->weight || (only_main && !machine->is_main))
    return 0;
  return MAX(machine->weight >> MIN(machine->idle_batches, MAX_IDLE_HALVINGS), 1);
}

static Machine *draw_machine(Variation *v, bool only_main) {
  uint32_t total = 0;
  VEC_EACH (machine, &v->machines)
    total += weight_of(machine, only_main);
  Machine *machine = v->machines.items;
  for (uint32_t drawn = random_below(&v->random, total); drawn >= weight_of(machine, only_main); machine++)
    drawn -= weight_of(machine, only_main);
  return machine;
}

static void offer(StringList *arguments, const char *setting) {
  if (!arguments_set(arguments, setting))
    vec_push(arguments, copy_string(setting));
}

// One that makes the pass do more is used more, and one that switches it off seldom.
static unsigned setting_percent(const Variation *v, const Setting *setting) {
  enum { PRIOR_INPUTS = 1000, LEAST_PERCENT = 3, MOST_PERCENT = 70 };
  double usual = (double)(v->yield.changed + 1) / (double)(v->yield.inputs + 1),
         own = ((double)setting->yield.changed + usual * (double)PRIOR_INPUTS) /
               (double)(setting->yield.inputs + PRIOR_INPUTS),
         ratio = MIN(own / usual, 2);
  return MIN(MAX((unsigned)((double)SETTING_PERCENT * ratio * ratio), LEAST_PERCENT), MOST_PERCENT);
}

static void offer_some(Variation *v, StringList *arguments, const Menu *menu, const IdList *places, uint32_t most) {
  for (uint32_t i = 0, first = random_below(&v->random, places->count); i < places->count; i++) {
    const Setting *setting = &menu->settings.items[places->items[(first + i) % places->count]];
    bool is_wanted = setting->state == (places == &menu->likely ? SETTING_IDLE : SETTING_EFFECTIVE);
    if (is_wanted && random_percent(&v->random, setting_percent(v, setting)) &&
        random_below(&v->random, places->count * SETTING_PERCENT) < 100 * most)
      offer(arguments, setting->word);
  }
}

// A CPU or a feature of the user's is not to be undone by another.
static bool user_chose_machine(const Variation *v) {
  VEC_EACH (argument, &v->campaign->options.subject.arguments)
    if (starts_with(*argument + strspn(*argument, "-"), "mattr") ||
        starts_with(*argument + strspn(*argument, "-"), "mcpu"))
      return true;
  return false;
}

// What the user has chosen is not varied.
static void set_arguments(Variation *v, bool is_plain) {
  const Machine *machine = v->machine;
  StringList arguments = {0};
  VEC_EACH (argument, &v->campaign->options.subject.arguments)
    vec_push(&arguments, copy_string(*argument));
  bool is_static = is_plain || v->subject->options.kind->runs_code || random_percent(&v->random, STATIC_PERCENT);
  if (v->campaign->options.varies_options)
    offer(&arguments, is_static ? "-relocation-model=static" : "-relocation-model=pic");
  if (!is_plain) {
    if (machine->cpus.count && random_percent(&v->random, CPU_PERCENT))
      offer(&arguments, machine->cpus.items[random_below(&v->random, machine->cpus.count)]);
    offer_some(v, &arguments, &machine->features, &machine->features.effective, MAX_FEATURES);
    offer_some(v, &arguments, &v->options, &v->options.effective, MAX_OPTIONS);
    if (v->subject->options.kind->runs_pass)
      offer_some(v, &arguments, &v->options, &v->options.likely, MAX_LIKELY_OPTIONS);
  }
  subject_set_arguments(v->subject, &arguments);
  string_list_free(&arguments);
}

static bool is_usable(Variation *v) {
  Pool pool = {0};
  Module *module = generated_module(&pool, v->machine->target);
  vec_push(&module->functions, canary_new(module));
  bool survives = canary_survives(v->subject, *module->functions.items);
  module_free(module);
  pool_free(&pool);
  return survives;
}

static bool prepare_machine(Variation *v) {
  Machine *machine = v->machine;
  if (machine->target)
    return true;
  machine->target = machine->owned = subject_find_target(v->subject, machine->triple);
  set_arguments(v, true);
  if (!machine->target || !is_usable(v))
    machine->weight = 0;
  return machine->weight;
}

// Each line has a subject's key, the triple on which a setting changed the output, and the setting.
static char *record_path(const Variation *v) { return format_string("%s/varied.txt", v->campaign->options.folder); }

static void record(const Variation *v, const char *setting) {
  char *path = record_path(v);
  FILE *file = fopen(path, "a");
  if (file) {
    fprintf(file, "%s %s %s\n", v->campaign->subject_key, v->machine->triple, setting);
    fclose(file);
  }
  free(path);
}

// What earlier runs and other workers have found. Only a setting that is on a menu is taken.
static void recall(Variation *v) {
  char *path = record_path(v), *here = format_string("%s %s ", v->campaign->subject_key, v->machine->triple);
  Buffer text = {0};
  file_read(path, &text, &(Error){0});
  for (const char *line = buffer_string(&text); *line; line = next_line(line)) {
    const char *end = line_end(line), *space = memrchr(line, ' ', (size_t)(end - line));
    if (!space || !starts_with(line, v->campaign->subject_key))
      continue;
    char *setting = format_string("%.*s", (int)(end - space - 1), space + 1);
    if (!menu_mark_effective(&v->options, setting) && starts_with(line, here))
      menu_mark_effective(&v->machine->features, setting);
    free(setting);
  }
  vec_free(&text);
  free(here);
  free(path);
}

static void read_lists(Variation *v) {
  Machine *machine = v->machine;
  if (!v->is_listed) {
    menu_open(&v->options, subject_option_knobs(v->subject), OPTION_GROUP);
    menu_mark_kindred(&v->options, v->subject->options.pass);
  }
  if (!machine->is_listed && !user_chose_machine(v))
    menu_open(&machine->features, subject_feature_knobs(v->subject, machine->triple, &machine->cpus), FEATURE_GROUP);
  v->is_listed = machine->is_listed = true;
  recall(v);
}

const Target *variation_choose(Variation *variation, uint32_t count) {
  Variation *v = variation;
  // The first, small batches show a subject that fails on everything as it is.
  bool is_full = count >= v->subject->options.kind->batch_size;
  if (!v->machines.count)
    list_machines(v);
  do
    v->machine = draw_machine(v, !is_full);
  while (!prepare_machine(v));
  v->is_varied = is_full && v->campaign->options.varies_options;
  if (v->is_varied)
    read_lists(v);
  // Settings that are each in order may not go together, or not with this target.
  for (unsigned draw = 0; v->is_varied && draw < DRAWS && !random_percent(&v->random, PLAIN_PERCENT); draw++) {
    set_arguments(v, false);
    if (is_usable(v))
      return v->machine->target;
  }
  set_arguments(v, true);
  return v->machine->target;
}

void variation_note(Variation *variation, uint64_t inputs, uint64_t changed) {
  Variation *v = variation;
  v->machine->idle_batches = changed ? 0 : v->machine->idle_batches + 1;
  v->yield = (Yield){v->yield.inputs + inputs, v->yield.changed + changed};
  VEC_EACH (argument, &v->subject->options.arguments) {
    Setting *setting = menu_find(&v->options, *argument);
    if (setting)
      setting->yield = (Yield){setting->yield.inputs + inputs, setting->yield.changed + changed};
  }
}

bool variation_earn(Variation *variation, Cost spent) {
  Variation *v = variation;
  if (v->is_varied)
    v->credit += (int64_t)spent / (v->options.sweeps > 1 ? LATER_PROBING_SHARE : FIRST_PROBING_SHARE);
  return v->is_varied && v->credit >= COST_OF_A_PROBE;
}

void variation_probe(Variation *variation, const Module *module) {
  Variation *v = variation;
  Machine *machine = v->machine;
  Probe probe;
  Function *canary = canary_new((Module *)module);
  bool is_open = probe_open(&probe, v->subject, module, canary);
  while (is_open && (int64_t)probe.cost < v->credit) {
    bool tries_features = machine->features.settings.count && random_percent(&v->random, FEATURE_PROBE_PERCENT);
    const char *found = probe_next(&probe, tries_features ? &machine->features : &v->options, &v->random);
    if (found)
      record(v, found);
  }
  v->credit = is_open ? v->credit - (int64_t)probe.cost : 0;
  probe_close(&probe);
  function_free(canary);
}
