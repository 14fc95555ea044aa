// The builtin fuzzer's inputs of version 2, for a subject that runs a pass: which to try next, and what to keep.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/trial.h"
#include "fuzz/sketch/sketch.h"

typedef struct Explorer Explorer;

Explorer *explorer_new(Campaign *campaign, SharedStats *stats, uint64_t seed, unsigned version);
void explorer_free(Explorer *explorer); // may be NULL; after the subject is closed, which may have borrowed its pass
void explorer_replay(Explorer *explorer, const char *input, const char *pruned_path);
void explorer_choose_pass(Explorer *explorer); // a seed's, unless the user has chosen one
void explorer_notice(Explorer *explorer, const Target *target, const Function *f,
                     const Judged *judged); // of another generator's input

// The first, small batches are of seeds, or else of genomes.
Stage explorer_choose_stage(Explorer *explorer, bool is_full);
// Runs one batch of the chosen stage, which must not be that of genomes, with at most `most` inputs.
Cost explorer_run(Explorer *explorer, const Target *target, uint64_t most);
void explorer_charge(Explorer *explorer, Cost cost); // for a batch of the chosen stage
// Functions that are not yet known to change, as those that need an option do not. It may be NULL.
Module *explorer_sample(Explorer *explorer, const Target *target, Pool *pool);
