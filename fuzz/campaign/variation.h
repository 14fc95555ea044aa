// The target and the arguments with which LLVM gets each batch of a campaign.
#pragma once

#include "fuzz/campaign/campaign.h"

typedef struct Variation Variation;

Variation *variation_new(Campaign *campaign, uint64_t seed);
// Gives the campaign's subject its arguments for a batch of that many functions, and returns the target.
const Target *variation_choose(Variation *variation, uint32_t count);
// After the batch: may try further settings on its functions.
void variation_learn(Variation *variation, const Module *module, bool changed_any);
void variation_free(Variation *variation);
