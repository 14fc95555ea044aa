// Width-generic rewrites: IR with placeholder types such as iN, and a line "; widths: N < W" that constrains them.
#pragma once

#include "engine/support/buffer.h"

enum { MAX_GENERIC_WIDTHS = 6, GENERIC_SAMPLE = 200 };

typedef struct {
  uint8_t of[MAX_GENERIC_WIDTHS];
} Widths;

typedef VEC(Widths) WidthsList;

typedef struct {
  const char *text; // borrowed
  char names[MAX_GENERIC_WIDTHS + 1];
  const char *constraint; // NULL if there is none
} Generic;

// Takes the text's first constraint.
bool generic_parse(Generic *generic, const char *text, Error *error);
const char *generic_next_constraint(const char *at); // what follows the next "; widths:", however it is spaced; or NULL
unsigned generic_line(const Generic *generic, const char *at);
// Every allowed combination of `choices`, or of 1 to 64 and 128 if that is empty. With more than two widths, unless
// `all`: those of the targets' widths, and a fixed sample of GENERIC_SAMPLE others.
bool generic_list_widths(const Generic *generic, const IdList *choices, bool all, WidthsList *list, Error *error);
void generic_instantiate(Buffer *out, const Generic *generic, Widths widths);
void generic_print_widths(Buffer *out, const Generic *generic, Widths widths); // "N=8 W=32"
