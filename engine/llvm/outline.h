// A module's text as a list of its top-level entities, for taking some out without LLVM's help.
#pragma once

#include "engine/support/buffer.h"

typedef enum { ENTITY_KEPT, ENTITY_DECLARED, ENTITY_REMOVED } EntityFate;

typedef struct {
  const char *start, *end;
  const char *name; // its token, such as @f, %T, #0 or !1; NULL if it has none
  const char *body; // the opening brace of a function's definition, or NULL
  EntityFate fate;  // only a definition can be declared
} Entity;

typedef VEC(Entity) Outline; // points into the text, and covers all of it

Outline outline_of(const char *text);
void outline_print(Buffer *out, const Outline *outline);      // every line keeps its number
bool entity_mentions(const Entity *entity, const char *name); // in what is left of it
