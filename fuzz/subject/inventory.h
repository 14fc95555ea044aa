// What a subject that is LLVM says of itself: its targets' layouts, its options, its CPUs and its features.
#pragma once

#include "fuzz/subject/subject.h"

// An option or a feature, and the arguments that set it.
typedef struct {
  StringList settings;
  bool names_pass; // its name or its help mentions a pass that the subject runs
} Knob;

typedef VEC(Knob) Knobs;

// These leave out what only prints or writes files, and what allows LLVM to change a function's meaning.
Knobs subject_option_knobs(Subject *subject); // the optimization level among them
Knobs subject_feature_knobs(Subject *subject, const char *triple, StringList *cpus);
void knobs_free(Knobs *knobs);

// The two that parse, for a listing that is at hand.
Knobs knobs_of_options(const char *listing, const char *pass);
Knobs knobs_of_features(const char *listing, StringList *cpus);

// Each is the `data_layout` of a SubjectKind.
char *program_data_layout(Subject *subject, const char *triple);
char *linked_data_layout(Subject *subject, const char *triple);
