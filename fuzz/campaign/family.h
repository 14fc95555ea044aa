// A family is the inputs that descend from one seed file, or all that descend from none. They share a module's
// declarations, and the options and the target that the file's RUN line asks for, so they can go in one batch.
#pragma once

#include "engine/llvm/reader.h"
#include "fuzz/campaign/feature_corpus.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/sketch/sketch.h"
#include "fuzz/subject/subject.h"

typedef struct {
  char *text;
  char *path;     // of the stored input, if that is to go unless it shows something new; else NULL
  bool is_stored; // or else it is a seed
} Waiting;

typedef struct {
  char *preamble, *pipeline; // the latter is NULL if it has none of its own
  StringList arguments;
  bool has_target; // and so keeps its triple and its layout
  enum { FAMILY_ACCEPTED, FAMILY_WITHOUT_ARGUMENTS, FAMILY_REFUSED } standing;
  VEC(Waiting) waiting; // to be run as they are
  FeatureCorpus parents;
  Cost spent;           // on its mutants
  uint32_t cheap_seeds; // how many have been run since its last costly batch
  uint32_t tickets;     // in the lottery for being mutated
} Family;

Family *family_new(const char *preamble);
void family_free(Family *family);
char *family_input(const Family *family, const Sketch *sketch); // as it is stored
// Adds each function of an IR file as an input of version 2, once for each RUN line that runs a pass.
bool seed_file_read(StringList *inputs, Reader *reader, const char *path, bool keeps_target, Error *error);
// With no target of its own. Returns NULL if it is too large.
char *function_as_input(const Function *f, const char *preamble);
