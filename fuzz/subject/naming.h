// The parts of explain_pair. Each name_ function adds a phrase; one that returns false has added none.
#pragma once

#include "fuzz/subject/cause.h"
#include "fuzz/subject/phrase.h"
#include "fuzz/subject/witness.h"

#define IS_POISON ", which is poison"

// cause.c
void add_becomes(Buffer *out, const Witness *w, Rewrite r);
IdList own_expression(const Witness *w, Side side, Value v);
void name_expressions(Buffer *out, const Witness *w, Rewrite r);

// name_address.c
IdList replaced_steps(const Witness *w, Rewrite r);
bool name_address(Buffer *out, const Witness *w, Rewrite r);

// name_poison.c
Value origin_of_poison(const Witness *w, Value v);
void add_origin(Buffer *out, const Witness *w, Value origin);
bool has_lost_freeze(const Witness *w, Value v);
CauseKind name_escape(Buffer *out, const Witness *w, Value v);
CauseKind name_poison(Buffer *out, const Witness *w, Rewrite r);

// name_effects.c
bool accesses_memory(const Function *f, Value v);
bool writes_memory(const Function *f, Value v);
bool name_reordering(Buffer *out, const Counterparts *c, Value only);
bool name_changed_write(Buffer *out, const Witness *w);
