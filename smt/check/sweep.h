// Merging the terms of the two sides that are equal. Internal to this folder.
#pragma once

#include "smt/encode/function.h"
#include "smt/solver/ladder.h"

void sweep_refinement(Ladder *ladder, Refinement *r);
