#include "fuzz/campaign/probe.h"

#include "engine/ir/print.h"
#include "engine/llvm/listing.h"
#include "fuzz/subject/tool.h"

enum {
  BROKEN = 0,                  // the fingerprint of no output
  MAX_COMPILED_FUNCTIONS = 24, // a code generator is slow
  LATER_GROUPS_IN_ONE = 6,
  RARE_WORD_KNOBS = 32,
  COST_OF_A_HANG = 2000000,
  READING_FACTOR = 3 // for a run whose output is read into functions
};

static const char NO_PASS[] = "verify";

static uint64_t hash_word(const char *word) { return hash_bytes(word, strlen(word)); }

// Moves past the next word of an option's name, and returns its hash, or 0 at the name's end.
static uint64_t next_name_word(const char **at) {
  const char *word = *at + strspn(*at, "-,()");
  *at = word + strcspn(word, "-,()=<");
  return *at > word ? hash_bytes(word, (size_t)(*at - word)) : 0;
}

static void mark_likely(Menu *menu, uint32_t place) {
  if (!menu->settings.items[place].is_likely)
    vec_push(&menu->likely, place);
  menu->settings.items[place].is_likely = true;
}

// A pass's options are mostly named alike. Those that need a rare input are seldom seen to matter, but are worth using.
void menu_mark_kindred(Menu *menu, const char *effective) {
  Map rare = {0};
  for (uint64_t word; (word = next_name_word(&effective));)
    if (map_get(&menu->word_counts, word) <= RARE_WORD_KNOBS)
      map_add(&rare, word);
  for (uint32_t place = 0; rare.count && place < menu->settings.count; place++) {
    const char *name = menu->settings.items[place].word;
    for (uint64_t word; (word = next_name_word(&name));)
      if (map_get(&rare, word))
        mark_likely(menu, place);
  }
  map_free(&rare);
}

void menu_open(Menu *menu, Knobs knobs, uint32_t group_size) {
  *menu = (Menu){.knobs = knobs, .group_size = group_size};
  for (uint32_t i = 0; i < knobs.count; i++) {
    VEC_EACH (word, &knobs.items[i].settings) {
      vec_push(&menu->settings, (Setting){.word = *word, .knob = i});
      map_put(&menu->places, hash_word(*word), menu->settings.count);
      if (knobs.items[i].names_pass)
        mark_likely(menu, menu->settings.count - 1);
    }
    const char *name = *knobs.items[i].settings.items;
    for (uint64_t word; (word = next_name_word(&name));)
      map_put(&menu->word_counts, word, map_get(&menu->word_counts, word) + 1);
  }
}

void menu_close(Menu *menu) {
  knobs_free(&menu->knobs);
  vec_free(&menu->settings);
  map_free(&menu->places);
  vec_free(&menu->waiting);
  vec_free(&menu->effective);
  vec_free(&menu->likely);
  map_free(&menu->word_counts);
}

Setting *menu_find(const Menu *menu, const char *word) {
  uint32_t place = map_get(&menu->places, hash_word(word));
  return place ? &menu->settings.items[place - 1] : NULL;
}

bool menu_mark_effective(Menu *menu, const char *word) {
  Setting *setting = menu_find(menu, word);
  if (!setting || setting->state != SETTING_IDLE)
    return false;
  setting->state = SETTING_EFFECTIVE;
  vec_push(&menu->effective, (uint32_t)(setting - menu->settings.items));
  if (!starts_with(word, "-mattr="))
    menu_mark_kindred(menu, word);
  return true;
}

// In a random order, but with the likely ones first.
static void begin_sweep(Menu *menu, Random *random) {
  for (unsigned is_likely = 0; is_likely < 2; is_likely++) {
    for (uint32_t i = 0, first = menu->waiting.count; i < menu->settings.count; i++) {
      if (menu->settings.items[i].is_likely != is_likely)
        continue;
      vec_push(&menu->waiting, i);
      uint32_t other = first + random_below(random, menu->waiting.count - first);
      vec_last(&menu->waiting) = menu->waiting.items[other];
      menu->waiting.items[other] = i;
    }
  }
  // The first sweep has weeded out the settings that break LLVM, so few groups now have to be halved.
  if (++menu->sweeps == 2)
    menu->group_size *= LATER_GROUPS_IN_ONE;
}

bool arguments_set(const StringList *arguments, const char *setting) {
  bool is_feature = starts_with(setting, "-mattr=");
  size_t length = strcspn(++setting, "=");
  VEC_EACH (argument, arguments) {
    const char *own = *argument + strspn(*argument, "-");
    // llc's level may stand right after its letter.
    if (strncmp(own, setting, length) != 0 || !strchr(length == 1 ? "=0123" : "=", own[length]))
      continue;
    if (!is_feature || (own[length] && own[length + 1] && strcmp(own + length + 2, setting + length + 2) == 0))
      return true;
  }
  return false;
}

// One setting of each knob at most. The others wait.
static IdList take_group(Menu *menu, const StringList *arguments) {
  IdList group = {0}, deferred = {0};
  Map knobs = {0};
  while (menu->waiting.count && group.count < menu->group_size) {
    uint32_t next = vec_pop(&menu->waiting);
    const Setting *setting = &menu->settings.items[next];
    if (setting->state != SETTING_IDLE || arguments_set(arguments, setting->word))
      continue;
    IdList *list = map_add(&knobs, setting->knob) ? &group : &deferred;
    vec_push(list, next);
  }
  while (deferred.count)
    vec_push(&menu->waiting, vec_pop(&deferred));
  vec_free(&deferred);
  map_free(&knobs);
  return group;
}

// opt writes -mattr into each function's header, so only the instructions count, unless the whole text is asked for.
static uint64_t fingerprint(const SubjectOutput *output, bool is_whole) {
  if (output->untried || output->outcome.verdict == VERDICT_FAILED)
    return BROKEN;
  if (!output->function)
    return output->hash | 1;
  Buffer text = {0};
  ir_print_alone(&text, output->function);
  const char *start = is_whole ? text.items : next_line(strstr(text.items, "\ndefine ") + 1),
             *end = is_whole ? text.items + text.count : strstr(start, "\n}");
  uint64_t hash = hash_bytes(start, (size_t)(end - start));
  vec_free(&text);
  return hash | 1;
}

typedef struct {
  const Menu *menu;
  const uint32_t *settings;
  uint32_t count;
} Trial;

static void use_settings(Probe *probe, Trial trial) {
  StringList arguments = {0}; // borrows its words
  vec_assign(&arguments, &probe->arguments);
  for (uint32_t i = 0; i < trial.count; i++)
    vec_push(&arguments, (char *)trial.menu->settings.items[trial.settings[i]].word);
  subject_set_arguments(probe->subject, &arguments);
  vec_free(&arguments);
  probe->subject->error = (Error){0};
  probe->cost += COST_OF_A_PROCESS;
}

// Of all the instructions at once. Most groups change nothing, and this shows it without reading the output.
static uint64_t fingerprint_of_text(Probe *probe, Trial trial) {
  Buffer output = {0};
  uint64_t hash = BROKEN;
  use_settings(probe, trial);
  if (probe->subject->options.kind->run_text(probe->subject, probe->text, &output))
    for (const char *at = buffer_string(&output), *end; (at = strstr(at, "\ndefine ")) && (end = strstr(at, "\n}"));
         at = end)
      hash = (hash * 3 + hash_bytes(line_end(at + 1), (size_t)(end - line_end(at + 1)))) | 1;
  vec_free(&output);
  VEC_EACH (f, &probe->module->functions)
    probe->cost += (Cost)COST_OF_A_LINE * (*f)->nodes.count / 2;
  return hash;
}

static void take_fingerprints(Probe *probe, Trial trial, Function *const *functions, uint32_t count, uint64_t *prints) {
  Subject *subject = probe->subject;
  use_settings(probe, trial);
  bool ran = subject_transform(subject, functions, count, false);
  for (uint32_t i = 0; i < count; i++) {
    const SubjectOutput *output = &subject->outputs.items[i];
    prints[i] = ran ? fingerprint(output, strcmp(subject->options.pass, NO_PASS) == 0) : BROKEN;
    probe->cost += output->outcome.reason == REASON_HANG ? COST_OF_A_HANG : 0;
    probe->cost += (Cost)READING_FACTOR * COST_OF_A_LINE * functions[i]->nodes.count / 2;
  }
}

static uint64_t fingerprint_under(Probe *probe, Trial trial, Function *f) {
  uint64_t print;
  take_fingerprints(probe, trial, &f, 1, &print);
  return print;
}

bool probe_open(Probe *probe, Subject *subject, const Module *module, Function *canary) {
  *probe = (Probe){.subject = subject, .module = module, .canary = canary};
  VEC_EACH (argument, &subject->options.arguments)
    vec_push(&probe->arguments, copy_string(*argument));
  subject->is_probed = true;
  vec_extend(&probe->usual,
             MIN(module->functions.count, subject->options.kind->generates_code ? MAX_COMPILED_FUNCTIONS : UINT32_MAX));
  take_fingerprints(probe, (Trial){0}, module->functions.items, probe->usual.count, probe->usual.items);
  uint32_t sound = 0;
  while (sound < probe->usual.count && probe->usual.items[sound] != BROKEN)
    sound++;
  probe->usual.count = sound;
  if (sound == module->functions.count && subject->options.kind->run_text) {
    Buffer text = optimizer_input(subject, module->functions.items, sound, false);
    probe->text = buffer_release(&text);
    probe->usual_text = fingerprint_of_text(probe, (Trial){0});
  }
  return sound > 0;
}

void probe_close(Probe *probe) {
  probe->subject->is_probed = false;
  subject_set_arguments(probe->subject, &probe->arguments);
  string_list_free(&probe->arguments);
  vec_free(&probe->usual);
  free(probe->text);
}

// The place in the group of the first setting with which the function's output differs; for the canary, breaks.
static uint32_t find_culprit(Probe *probe, Trial group, Function *f, uint64_t usual) {
  uint32_t harmless = 0, enough = group.count;
  while (enough - harmless > 1) {
    group.count = (harmless + enough) / 2;
    uint64_t print = fingerprint_under(probe, group, f);
    if (f == probe->canary ? print == BROKEN : print != usual)
      enough = group.count;
    else
      harmless = group.count;
  }
  return harmless;
}

// LLVM names an option whose value it refuses, which saves the search.
static uint32_t find_unusable(Probe *probe, Trial group) {
  const char *name = strstr(probe->subject->error.message, "for the -");
  name = name ? name + strlen("for the ") + strspn(name + strlen("for the "), "-") : "";
  size_t length = strcspn(name, " ");
  for (uint32_t i = 0; length && i < group.count; i++) {
    const char *word = group.menu->settings.items[group.settings[i]].word + 1;
    if (strncmp(word, name, length) == 0 && word[length] == '=')
      return i;
  }
  return find_culprit(probe, group, probe->canary, BROKEN);
}

// Some options of opt give functions an attribute, or strip one. What then runs is not the function that is checked.
static bool rewrites_input(Probe *probe, Trial alone, Function *f) {
  Subject *subject = probe->subject;
  const char *pass = subject->options.pass;
  if (!subject->options.kind->runs_pass || starts_with(alone.menu->settings.items[*alone.settings].word, "-mattr="))
    return false;
  subject_set_pass(subject, NO_PASS, false);
  bool rewrites = fingerprint_under(probe, alone, f) != fingerprint_under(probe, (Trial){0}, f);
  subject_set_pass(subject, pass, false);
  return rewrites;
}

// With the arguments of the last trial.
static bool stops_code_running(Probe *probe) {
  probe->subject->is_probed = false;
  bool stops = probe->subject->options.kind->generates_code && !canary_survives(probe->subject, probe->canary);
  probe->subject->is_probed = true;
  return stops;
}

// Returns the place of the setting that the group is to go on without, or its count if the whole group is idle.
static uint32_t examine(Probe *probe, Menu *menu, Trial group) {
  if (probe->usual_text != BROKEN && fingerprint_of_text(probe, group) == probe->usual_text)
    return group.count;
  if (fingerprint_under(probe, group, probe->canary) == BROKEN) {
    uint32_t culprit = find_unusable(probe, group);
    menu->settings.items[group.settings[culprit]].state = SETTING_UNUSABLE;
    return culprit;
  }
  uint32_t count = probe->usual.count, witness = 0;
  uint64_t *prints = NEW(uint64_t, count);
  take_fingerprints(probe, group, probe->module->functions.items, count, prints);
  while (witness < count && prints[witness] == probe->usual.items[witness])
    witness++;
  free(prints);
  if (witness == count)
    return group.count;
  Function *f = probe->module->functions.items[witness];
  uint64_t usual = fingerprint_under(probe, (Trial){0}, f);
  uint32_t culprit = find_culprit(probe, group, f, usual);
  Trial alone = {menu, group.settings + culprit, 1};
  Setting *setting = &menu->settings.items[*alone.settings];
  if (fingerprint_under(probe, alone, f) == usual)
    return culprit;
  if (rewrites_input(probe, alone, f) || stops_code_running(probe))
    setting->state = SETTING_UNUSABLE;
  else
    menu_mark_effective(menu, setting->word);
  return culprit;
}

const char *probe_next(Probe *probe, Menu *menu, Random *random) {
  if (!menu->waiting.count)
    begin_sweep(menu, random);
  IdList group = take_group(menu, &probe->arguments);
  uint32_t known = menu->effective.count,
           culprit = group.count ? examine(probe, menu, (Trial){menu, group.items, group.count}) : 0;
  // One setting may have hidden another.
  for (uint32_t i = group.count; culprit < group.count && i--;)
    if (i != culprit)
      vec_push(&menu->waiting, group.items[i]);
  probe->cost += group.count ? 0 : COST_OF_A_PROCESS;
  vec_free(&group);
  return menu->effective.count > known ? menu->settings.items[vec_last(&menu->effective)].word : NULL;
}

// It copies an integer and a global's byte, so that a program that runs it needs calls, memory and addresses to work.
Function *canary_new(Module *module) {
  Type word = type_int(32);
  Function *f = function_new(module, "canary", word);
  Value block = ir_add_block(f), value = ir_add_argument(f, word, 0),
        pointer = ir_add_argument(f, type_ptr(module->pointer_bits), 0);
  bool has_variable = module->globals.count && !module->globals.items->is_function && !module->globals.items->is_label;
  Value source = has_variable ? ir_global_address(f, 0) : pointer,
        loaded = ir_append(f, block, operation_of(OP_LOAD, word), &source, 1);
  ir_append(f, block, operation_of(OP_STORE, (Type){0}), (Value[]){loaded, pointer}, 2);
  ir_append(f, block, operation_of(OP_RET, (Type){0}), &value, 1);
  return f;
}

bool canary_survives(Subject *subject, Function *canary) {
  if (!subject_transform(subject, &canary, 1, false))
    return false;
  const SubjectOutput *output = subject->outputs.items;
  if (!output->machine_ir)
    return output->function || output->outcome.verdict == VERDICT_BOUNDED;
  // An option may change the ABI, or bring opcodes that are not known.
  SubjectResult result = subject->options.kind->judge(subject, canary, output);
  bool is_proved = result.check.outcome.verdict == VERDICT_PROVED;
  subject_result_free(&result);
  return is_proved;
}
