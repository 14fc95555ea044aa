// Proves attributes from a body, as the passes that infer them do. What is proved here is true of every run, so the
// attribute makes nothing undefined, and a function may gain it.
#pragma once

#include "engine/ir/ir.h"

// `word` is one of a list.
bool body_implies(const Function *f, const char *word);
bool body_implies_of_argument(const Function *f, Value argument, const char *word);
bool body_only_reads(const Function *f); // nothing volatile or atomic, and each of its calls returns
bool body_initializes(const Function *f, Value argument, const char *word);
