// Giving up the part of a module that the linked LLVM cannot read, and the functions that depend on it.
#pragma once

#include "engine/support/buffer.h"

typedef struct {
  char *name; // as it is spelled, without the @
  char *why;
} LostFunction;

typedef VEC(LostFunction) LostFunctions;

// Takes out of the text what is on the error's line. Fails if that is nothing that can go. Lines keep their numbers.
bool salvage_text(Buffer *text, const Error *error, LostFunctions *lost);
void lost_functions_free(LostFunctions *lost);
