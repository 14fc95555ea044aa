// Undoes what editors, mail and web pages do to IR, and explains the errors that it cannot undo.
#pragma once

#include "engine/support/buffer.h"

enum { MAX_NESTING = 1000 };

bool is_bitcode(const Buffer *contents);
// Every line keeps its number.
bool tidy_source(Buffer *text, Error *error);
bool tidy_characters(Buffer *text, Error *error); // only its first step
// Needs no parser, so it works for any release's. Returns whether there was any. Every line keeps its number.
bool remove_debug_information(Buffer *text);
// Adds the likely cause to an error of LLVM's parser.
void explain_parse_error(const char *text, Error *error);
// Finds the line of the instruction that a message of LLVM's verifier quotes.
unsigned locate_verifier_error(const char *text, const char *message);
// The string of a line such as `target triple = "..."`; the caller frees it. NULL when there is none.
char *find_target_string(const char *text, const char *keyword);
