#include "smt/rules/outline.h"

#include "engine/ir/operation.h"

static int bracket(const Token *token) {
  if (token->kind != TOKEN_TEXT)
    return 0;
  return (strchr("([{", *token->start) != NULL) - (strchr(")]}", *token->start) != NULL);
}

static bool begins_function(const Token *token) { return token_is(token, "define") || token_is(token, "declare"); }

static bool begins_item(const Token *token) {
  static const char keywords[] = "attributes\tsource_filename\tmodule\tuselistorder\tuselistorder_bb\t^";
  return token->kind == TOKEN_END || begins_function(token) ||
         words_contain(keywords, token->start, (size_t)token_length(token)) ||
         (token_is(token, "target") && !token_is(token + 1, "(")) ||
         (strchr("@%!$", *token->start) && token_is(token + 1, "="));
}

// A definition ends with its body, the first brace after its name. Lines mean nothing to LLVM, so any other item ends
// only where the next begins.
static bool parse_item(Item *item, const Token *at, Error *error) {
  *item = (Item){.kind = token_is(at, "define") ? ITEM_DEFINITION : ITEM_DECLARATION, .first = at};
  if (!begins_item(at)) {
    error_format(error, "expected a function or another top-level entity, but found `%.*s`", token_length(at),
                 at->start);
    error->line = at->line;
    return false;
  }
  if (!begins_function(at))
    *item = (Item){.kind = ITEM_OTHER, .first = at, .name = at};
  bool is_complete = false;
  for (int depth = 0; !is_complete && at->kind != TOKEN_END && (at == item->first || !begins_function(at)); at++) {
    depth += bracket(at);
    item->letters |= at->letters;
    if (!item->name && *at->start == '@')
      item->name = at;
    is_complete = depth <= 0 && item->name && (item->kind == ITEM_DEFINITION ? token_is(at, "}") : begins_item(at + 1));
  }
  item->end = at;
  if (item->name && (is_complete || item->kind != ITEM_DEFINITION))
    return true;
  error_format(error, item->name ? "this function's body is not closed with a }" : "this function has no name");
  error->line = item->first->line;
  return false;
}

bool items_parse(Items *items, const Generic *generic, Error *error) {
  Item item;
  for (const Token *at = generic->tokens.items; at->kind != TOKEN_END; at = item.end) {
    if (!parse_item(&item, at, error))
      return false;
    vec_push(items, item);
  }
  return true;
}

const Item *item_named(const Items *items, const Token *name) {
  VEC_EACH (item, items)
    if (tokens_equal(item->name, name))
      return item;
  return NULL;
}

const Item *item_defining(const Items *items, const char *function_name) {
  char *name = format_string("@%s", function_name);
  const Item *item = item_named(items, &(Token){.start = name, .end = name + strlen(name)});
  free(name);
  return item && item->kind == ITEM_DEFINITION ? item : NULL;
}

char *item_function_name(const Item *item) {
  return format_string("%.*s", token_length(item->name) - 1, item->name->start + 1);
}
