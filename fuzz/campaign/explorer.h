// The builtin fuzzer's inputs of version 2, for a subject that runs a pass: which to try next, and what to keep.
#pragma once

#include "fuzz/campaign/trial.h"
#include "fuzz/campaign/variation.h"
#include "fuzz/sketch/sketch.h"

typedef struct Explorer Explorer;

Explorer *explorer_new(Campaign *campaign, SharedStats *stats, uint64_t seed, unsigned version);
void explorer_free(Explorer *explorer); // may be NULL; after the subject is closed, which may have borrowed its pass
void explorer_replay(Explorer *explorer, const char *input, const char *pruned_path);
bool explorer_has_seeds(const Explorer *explorer); // or stored inputs, that are still to be run
void explorer_choose_pass(Explorer *explorer);     // a seed's, unless the user has chosen one
void explorer_notice(Explorer *explorer, const Function *f, const Features *features); // of another generator's input
// Runs one batch of at most `most` inputs. Returns whether it let the variation, which may be NULL, learn from them.
bool explorer_run(Explorer *explorer, const Target *target, uint64_t most, Variation *variation);
