// The arguments of a function, as a user writes them.
#pragma once

#include "smt/interpret/run.h"

// Puts them into the model, a word each. Fails if their number or a type is wrong.
bool bind_arguments(Model *model, const Function *f, char *const *words, uint32_t count, Error *error);
