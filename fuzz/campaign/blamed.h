// Filing the steps of a real build that fail, in a folder that is a campaign like any other.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/subject/step.h"

typedef struct {
  Subject *subject; // of the whole pipeline
  const Trace *trace;
  const Step *step;
  const SubjectResult *failure;
  const json_t *origin; // where in the user's program it is
  double found_after;
} BlamedStep;

// Reduces the step's function and files it, unless the folder has its cause already. The finding is named in `triaged`.
void blamed_step_file(const BlamedStep *blamed, const char *folder, Pool *pool, Triaged *triaged);
// For a step that is what the subject makes of one function.
void blamed_function_file(const BlamedStep *blamed, Function *f, const char *folder, Triaged *triaged);
// Enters a run in campaign.json.
bool blamed_run_save(const Store *store, const char *subject, const Counts *counts, double seconds, Error *error);
