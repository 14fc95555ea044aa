// The target and the arguments with which LLVM gets each batch of a campaign.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/schedule.h"

typedef struct Variation Variation;

Variation *variation_new(Campaign *campaign, uint64_t seed);
// Gives the campaign's subject its arguments for a batch of that many functions, and returns the target.
const Target *variation_choose(Variation *variation, uint32_t count);
void variation_note(Variation *variation, uint64_t inputs, uint64_t changed); // of the batches that had the last choice
// A share of what the campaign spends goes into finding the settings that matter. Returns whether a probe is due.
bool variation_earn(Variation *variation, Cost spent);
void variation_probe(Variation *variation, const Module *module); // tries settings on its functions
void variation_free(Variation *variation);
