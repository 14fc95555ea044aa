// An index of a module as LLVM prints it. The C API has no getter for some attributes, and none for spelling.
#pragma once

#include "engine/ir/ir.h"

typedef VEC(const char *) LineList;

typedef struct {
  Module *module;
  LineList globals, functions, types; // their first lines, in the module's own order
  Map lines;                          // from a name to its line's offset in the text
  Map canonical;                      // from a name to the Text of what it stands for
  uint32_t distinct_count;
  bool is_misread; // the text and the C API disagree on some attribute
} Listing;

// Reads module->text, and fills module->entities.
void listing_build(Listing *listing, Module *module);
void listing_free(Listing *listing);
const char *listing_line(const Listing *listing,
                         const char *name); // the line that defines the token at `name`, or NULL

// Adds the text with each type, attribute group and metadata name replaced by what it stands for,
// so that it can be compared with text from another function or module.
void listing_add_canonical(Listing *listing, Buffer *out, const char *text, const char *end);
void listing_begin_function(Listing *listing);

static inline const char *line_end(const char *line) { return line + strcspn(line, "\n"); }
static inline const char *next_line(const char *line) { return line_end(line) + (*line_end(line) != 0); }
static inline const char *skip_spaces(const char *at) { return at + strspn(at, " "); }
