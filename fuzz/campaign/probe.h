// Finding out by experiment which of a subject's settings change its output. They are tried by the hundred, and a group
// that makes a difference is halved until one setting is left.
#pragma once

#include "fuzz/campaign/schedule.h"
#include "fuzz/subject/inventory.h"

typedef struct {
  uint64_t inputs, changed;
} Yield;

typedef struct {
  const char *word;
  uint32_t knob;
  bool is_likely;
  Yield yield;                                                      // of the batches that had it
  enum { SETTING_IDLE, SETTING_EFFECTIVE, SETTING_UNUSABLE } state; // idle so far
} Setting;

typedef struct {
  Knobs knobs;
  VEC(Setting) settings;
  Map places;     // from a word's hash to 1 + its place among the settings
  IdList waiting; // for their turn in this sweep; the last is next
  IdList effective;
  IdList likely;   // of knobs that name the pass, or share a rare word with its name or an effective one's
  Map word_counts; // of the knobs' names
  uint32_t group_size, sweeps;
} Menu;

void menu_open(Menu *menu, Knobs knobs, uint32_t group_size); // takes the knobs
void menu_close(Menu *menu);
Setting *menu_find(const Menu *menu, const char *word);    // NULL if it has none such
void menu_mark_kindred(Menu *menu, const char *effective); // as likely; that is an option, or a pipeline
bool menu_mark_effective(Menu *menu, const char *word);    // whether the menu has it, and it was idle

typedef VEC(uint64_t) Fingerprints;

typedef struct {
  Subject *subject;
  StringList arguments; // to which the settings are added
  const Module *module; // the functions that they are tried on
  Function *canary;     // so plain that a failure on it is the fault of the settings
  char *text;           // of the module, if the subject takes text
  uint64_t usual_text;  // the fingerprint of what it makes of that
  Fingerprints usual;   // of the outputs with no setting added
  Cost cost;
} Probe;

// Uses the functions before the first that breaks the subject as it is, and returns false if there are none. It must be
// closed even so.
bool probe_open(Probe *probe, Subject *subject, const Module *module, Function *canary);
// Tries the menu's next group. Returns a setting that changes the output, or NULL.
const char *probe_next(Probe *probe, Menu *menu, Random *random);
void probe_close(Probe *probe); // gives the subject its arguments back

Function *canary_new(Module *module);
bool canary_survives(Subject *subject, Function *canary);             // with the subject's present arguments
bool arguments_set(const StringList *arguments, const char *setting); // its option, or its feature, to any value
