#include "smt/generalize/draft.h"

#include "smt/rules/outline.h"
#include "smt/suggest/vacuity.h"

#include <ctype.h>

// A role past ROLE_SLOT is a later slot.
enum { ROLE_TEXT, ROLE_UNUSED_LABEL, ROLE_WIDTHS, ROLE_ARGUMENTS_END, ROLE_SOURCE_START, ROLE_TARGET_START, ROLE_SLOT };

static unsigned literal_width(const Pattern *p, WidthExpr type) {
  return type ? (unsigned)MIN(width_node(&p->text.nodes, type)->number, UINT32_MAX) : 0;
}

// `letter_count` if it has none.
static unsigned letter_of(const Pattern *p, unsigned width) {
  unsigned letter = 0;
  while (letter < p->letter_count && p->original.of[letter] != width)
    letter++;
  return letter;
}

static bool is_one_of(const Token *token, const char *words) {
  return words_contain(words, token->start, (size_t)token_length(token));
}

// Where the constant indices of a line begin, whose types and values are no part of the arithmetic.
static const Token *indices_of(const Token *first, const Token *end) {
  const Token *indices = end;
  bool has_indices = false;
  int depth = 0;
  for (const Token *at = first; at != end; at++) {
    if (token_is(at, "getelementptr") || token_is(at, "alloca"))
      return at;
    has_indices |= is_one_of(at, "extractelement\tinsertelement\tshufflevector\textractvalue\tinsertvalue");
    depth += is_one_of(at, "<\t{\t[") - is_one_of(at, ">\t}\t]");
    if (has_indices && !depth && token_is(at, ","))
      indices = at;
  }
  return indices;
}

static void mark_types(Pattern *p, const Token *first, const Token *end, bool *widths) {
  const Token *indices = indices_of(first, end);
  for (const Token *at = first; at != end; at++) {
    unsigned width = at->kind == TOKEN_TYPE ? literal_width(p, at->value) : 0;
    bool is_arithmetic = width > 1 && width <= MAX_BITS && (at < indices || *at[1].start == '%');
    if (is_arithmetic)
      widths[width] = true;
    if (is_arithmetic || starts_with(at->start, "@llvm."))
      p->roles.items[at - p->text.tokens.items] = ROLE_WIDTHS;
  }
}

static void mark_constants(Pattern *p, const Token *first, const Token *end, bool in_source) {
  bool must_be_constant = *first->start == '!';
  for (const Token *at = first + 1, *indices = indices_of(first, end); at < indices; at++) {
    must_be_constant |= is_one_of(at - 1, "<\tswitch\trange");
    unsigned width = literal_width(p, at->type);
    if (at->kind != TOKEN_CONSTANT || letter_of(p, width) == p->letter_count || token_is(at + 1, "x") ||
        (at[-1].kind != TOKEN_TYPE && !is_one_of(at - 1, ",\t[")))
      continue;
    Slot slot = {letter_of(p, width),
                 width_evaluate(&p->text.nodes, at->value, "", (Widths){{0}}).low & bits_mask(width), false,
                 must_be_constant, at};
    uint32_t index = 0;
    for (const Slot *other = p->slots.items; index < p->slots.count; index++, other++)
      if (other->letter == slot.letter && other->value == slot.value && other->must_be_constant == must_be_constant)
        break;
    if (index == p->slots.count)
      vec_push(&p->slots, slot);
    p->slots.items[index].in_source |= in_source;
    p->roles.items[at - p->text.tokens.items] = ROLE_SLOT + index;
  }
}

static const Token *line_end(const Token *at, const Token *end) {
  for (unsigned line = at->line; at != end && at->line == line;)
    at++;
  return at;
}

// The printer gives the entry block a label, on the line after the header.
static void mark_header(Pattern *p, const Item *item, bool is_source) {
  const Token *at = item->name + 1;
  for (int depth = 0; (depth += token_is(at, "(") - token_is(at, ")"));)
    at++;
  p->roles.items[at - p->text.tokens.items] = ROLE_ARGUMENTS_END;
  const Token *label = line_end(at, item->end);
  bool is_used = false;
  for (at = label; at != item->end; at++)
    is_used |= *at->start == '%' && tokens_equal(&(Token){.start = at->start + 1, .end = at->end}, label);
  p->roles.items[label - p->text.tokens.items] = is_used ? ROLE_TEXT : ROLE_UNUSED_LABEL;
  p->roles.items[label + 1 - p->text.tokens.items] = is_source ? ROLE_SOURCE_START : ROLE_TARGET_START;
}

static bool choose_letters(Pattern *p, const bool *widths, Error *error) {
  static const char *const names[MAX_GENERIC_WIDTHS + 1] = {"", "N", "NW", "MNW", "MNVW", "LMNVW", "KLMNVW"};
  for (unsigned width = 0; width <= MAX_BITS; width++) {
    if (widths[width] && p->letter_count == MAX_GENERIC_WIDTHS)
      return fail(error, "it has more than %d widths", MAX_GENERIC_WIDTHS);
    if (widths[width])
      p->original.of[p->letter_count++] = (uint8_t)width;
  }
  p->names = names[p->letter_count];
  return p->letter_count || fail(error, "it has no integer type of 2 to %d bits", MAX_BITS);
}

static bool is_taken(const Pattern *p, const char *prefix) {
  VEC_EACH (token, &p->text.tokens) {
    const char *name = token->start + (*token->start == '%');
    if (starts_with(name, prefix) && (isdigit((unsigned char)name[strlen(prefix)]) || name[strlen(prefix)] == '.'))
      return true;
  }
  return false;
}

bool pattern_parse(Pattern *p, const char *pair, Error *error) {
  static const char *const prefixes[] = {"C", "K", "constant", "generalized"};
  Items items = {0};
  bool widths[MAX_BITS + 1] = {0}, valid = generic_parse(&p->text, pair, error) && items_parse(&items, &p->text, error);
  vec_extend(&p->roles, p->text.tokens.count);
  for (int pass = 0; pass < 2 && valid; pass++) {
    VEC_EACH (item, &items) {
      bool is_source = token_is(item->name, "@src");
      if (item->kind == ITEM_OTHER && *item->first->start != '!')
        continue;
      for (const Token *at = item->first, *end; at != item->end; at = end) {
        end = line_end(at, item->end);
        if (pass)
          mark_constants(p, at, end, is_source);
        else
          mark_types(p, at, end, widths);
      }
      if (is_source || token_is(item->name, "@tgt"))
        mark_header(p, item, is_source);
    }
    valid = pass || choose_letters(p, widths, error);
  }
  for (size_t i = COUNT_OF(prefixes); i--;)
    p->prefix = p->prefix && is_taken(p, prefixes[i]) ? p->prefix : prefixes[i];
  vec_free(&items);
  return valid;
}

void pattern_free(Pattern *p) {
  generic_free(&p->text);
  vec_free(&p->slots);
  vec_free(&p->roles);
}

void draft_free(Draft *draft) {
  string_list_free(&draft->constants);
  string_list_free(&draft->constraints);
  vec_free(&draft->arguments);
  vec_free(&draft->preludes[0]);
  vec_free(&draft->preludes[1]);
}

static void print_with_letters(Buffer *out, const Pattern *p, const Token *token) {
  const char *done = token->start;
  REQUIRE(done);
  for (const char *at = token->kind == TOKEN_TYPE ? done + 1 : name_next_width(token, done); at;
       at = name_next_width(token, at + 1)) {
    char *end;
    unsigned letter = letter_of(p, (unsigned)strtoul(at, &end, 10));
    if (letter == p->letter_count)
      continue;
    buffer_printf(out, "%.*s%c", (int)(at - done), done, p->names[letter]);
    done = end;
  }
  buffer_append(out, done, (size_t)(token->end - done));
}

Rule draft_rule(const Pattern *p, const Draft *draft) {
  Buffer out = {0};
  for (uint32_t i = 0; i < draft->constraints.count; i++)
    buffer_printf(&out, "%s%s%s", i ? ", " : "; widths: ", draft->constraints.items[i],
                  i + 1 < draft->constraints.count ? "" : "\n");
  const char *done = p->text.text;
  VEC_EACH (token, &p->text.tokens) {
    uint32_t role = p->roles.items[token - p->text.tokens.items];
    if (!role)
      continue;
    buffer_append(&out, done, (size_t)(token->start - done));
    done = token->end;
    if (role == ROLE_UNUSED_LABEL)
      buffer_truncate(&out, out.count - 1); // its newline
    else if (role == ROLE_WIDTHS)
      print_with_letters(&out, p, token);
    else if (role == ROLE_ARGUMENTS_END)
      buffer_printf(&out, "%s)",
                    buffer_string(&draft->arguments) + (draft->arguments.count && token_is(token - 1, "(") ? 2 : 0));
    else if (role < ROLE_SLOT)
      buffer_printf(&out, "%s%s", p->roles.items[token - 1 - p->text.tokens.items] ? "" : ":",
                    buffer_string(&draft->preludes[role == ROLE_TARGET_START]));
    else
      buffer_add(&out, draft->constants.items[role - ROLE_SLOT]);
  }
  buffer_add(&out, done);
  Rule rule = {.name = copy_string("src")};
  REQUIRE(generic_parse(&rule.generic, out.items, &(Error){0}));
  vec_free(&out);
  return rule;
}

Widths widths_for_rule(const Pattern *p, const Rule *rule, Widths own) {
  Widths theirs = {0};
  for (size_t i = 0; rule->generic.names[i]; i++)
    theirs.of[i] = own.of[strchr(p->names, rule->generic.names[i]) - p->names];
  return theirs;
}

Widths widths_from_rule(const Pattern *p, const Rule *rule, Widths theirs) {
  Widths own = {0};
  for (size_t i = 0; rule->generic.names[i]; i++)
    own.of[strchr(p->names, rule->generic.names[i]) - p->names] = theirs.of[i];
  return own;
}

bool seems_right_at(const Pattern *p, const Rule *rule, Checker *checker, Widths widths) {
  Outcome outcome = rule_check_instance(rule, widths_for_rule(p, rule, widths), checker);
  bool seems = !verdict_is_failure(outcome.verdict) && outcome.verdict != VERDICT_UNSUPPORTED;
  outcome_free(&outcome);
  return seems;
}

bool is_meaningful_at(const Pattern *p, const Rule *rule, Widths widths) {
  Pool pool = {0};
  Module *module =
      rule_instantiate(rule, widths_for_rule(p, rule, widths), &(Reader){.trusted = true}, &pool, &(Error){0});
  bool is = module && does_something(p->prover, module_find(module, "src"));
  module_free(module);
  pool_free(&pool);
  return is;
}
