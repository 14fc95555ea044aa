// The combinations of widths at which a rule is tried.
#pragma once

#include "smt/rules/generic.h"

enum { GENERIC_SAMPLE = 200, MAX_LISTED_BITS = 64 };

typedef VEC(Widths) WidthsList;

// Whether its constraint holds, and no type that is computed from the letters is too wide to model.
bool generic_allows(const Generic *generic, Widths widths);
// Every allowed combination of `choices`, or of 1 to 64 and 128 if that is empty. With more than two widths, unless
// `all`: those of the targets' widths, and a fixed sample of GENERIC_SAMPLE others.
bool generic_list_widths(const Generic *generic, const IdList *choices, bool all, WidthsList *list, Error *error);
void widths_add_once(WidthsList *list, Widths widths);
// Keeps at most `count`, which is 2 or more, evenly spaced from the first to the last.
void widths_thin_out(WidthsList *list, uint32_t count);
