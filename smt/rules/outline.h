// The top-level items of width-generic IR. LLVM cannot parse it until the widths are filled in.
#pragma once

#include "smt/rules/generic.h"

typedef enum { ITEM_DEFINITION, ITEM_DECLARATION, ITEM_OTHER } ItemKind;

typedef struct {
  ItemKind kind;
  const Token *first, *end;
  const Token *name; // of a function; else its first token
  uint32_t letters;
} Item;

typedef VEC(Item) Items;

bool items_parse(Items *items, const Generic *generic, Error *error);
const Item *item_named(const Items *items, const Token *name);            // or NULL
const Item *item_defining(const Items *items, const char *function_name); // without the @; or NULL
char *item_function_name(const Item *item);                               // likewise; the caller frees it
