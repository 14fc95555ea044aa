// Finding the pairs in modules.
#pragma once

#include "engine/ir/ir.h"

typedef struct {
  Function *source, *target;
} Pair;

typedef VEC(Pair) Pairs;

// Adds each @srcX that has a @tgtX. Returns a function that is named like one of them but has no partner, or NULL.
const Function *pairs_in_module(const Module *module, Pairs *pairs);

// Names are as LLVM spells them, without the @.
bool pair_names_source(const char *name);
char *pair_partner_name(const char *name); // NULL unless it begins with src or tgt; the caller frees it
bool pair_needs_partner(const char *name);
