// Splitting a file into rules, each with its own letters and constraint.
#include "smt/rules/rule.h"

#include "smt/model/pairs.h"
#include "smt/rules/outline.h"

typedef struct {
  Generic generic;
  Items items;
  Reader *reader;
  const IdList *choices;
  bool all_widths;
  Error *error;
} RuleFile;

static bool on_line(Error *error, unsigned line) {
  error->line = line;
  return false;
}

static const Item *partner_of(const RuleFile *file, const Item *half) {
  char *name = item_function_name(half), *wanted = half->kind == ITEM_DEFINITION ? pair_partner_name(name) : NULL;
  const Item *partner = wanted ? item_defining(&file->items, wanted) : NULL;
  free(name);
  free(wanted);
  return partner;
}

static bool is_source(const RuleFile *file, const Item *item) {
  return pair_names_source(item->name->start + 1) && partner_of(file, item);
}

// The last one that begins before the end of the rule's source; failing that, the file's first.
static const Token *constraint_for(const RuleFile *file, const Item *source) {
  const Token *constraint = file->generic.constraints.items;
  VEC_EACH (next, &file->generic.constraints)
    if (next->start < source->end[-1].start)
      constraint = next;
  return constraint;
}

static void reach(const RuleFile *file, const Item *item, bool *reached) {
  IdList pending = {0};
  for (;; item = &file->items.items[vec_pop(&pending)]) {
    reached[item - file->items.items] = true;
    for (const Token *token = item->first; token != item->end; token++) {
      const Item *other = strchr("@%!", *token->start) ? item_named(&file->items, token) : NULL;
      if (other && !reached[other - file->items.items])
        id_list_add_once(&pending, (uint32_t)(other - file->items.items));
    }
    if (!pending.count)
      break;
  }
  vec_free(&pending);
}

static void blank(const RuleFile *file, char *text, const char *start, const char *end) {
  for (const char *at = start; at < end; at++)
    if (*at != '\n')
      text[at - file->generic.text] = 0;
}

// What the rule does not reach is left out, so that it has only its own letters. Every line keeps its number.
static char *text_of_rule(const RuleFile *file, const Item *source) {
  bool *reached = NEW(bool, file->items.count);
  char *text = copy_string(file->generic.text);
  size_t length = strlen(text), kept = 0;
  const Token *own = constraint_for(file, source);
  uint32_t letters = 0;
  reach(file, source, reached);
  reach(file, partner_of(file, source), reached);
  VEC_EACH (item, &file->items)
    if (item->kind == ITEM_OTHER && !(item->letters && strchr("@%!", *item->first->start)))
      reach(file, item, reached);
  VEC_EACH (item, &file->items) {
    if (reached[item - file->items.items])
      letters |= item->letters;
    else
      blank(file, text, item->first->start, item->end[-1].end);
  }
  VEC_EACH (constraint, &file->generic.constraints)
    if (!letters || constraint != own)
      blank(file, text, constraint->start, constraint->end);
  for (size_t i = 0; i <= length; i++)
    if (text[i] || i == length)
      text[kept++] = text[i];
  free(reached);
  return text;
}

static bool constraints_are_used(const RuleFile *file) {
  Map governing = {0};
  uint32_t letters = 0;
  bool valid = true;
  VEC_EACH (item, &file->items) {
    letters |= item->letters;
    if (is_source(file, item))
      map_add(&governing, key_pointer(constraint_for(file, item)));
  }
  VEC_EACH (constraint, &file->generic.constraints) {
    if (!map_get(&governing, key_pointer(constraint)))
      error_format(file->error, "this constraint governs no rule; put it above a @src, and join several with commas");
    else if (constraint->letters & ~letters)
      error_format(file->error, "cannot read the constraint on the widths; no rule has the letter %c",
                   'A' + __builtin_ctz(constraint->letters & ~letters));
    else
      continue;
    valid = on_line(file->error, constraint->line);
    break;
  }
  map_free(&governing);
  return valid;
}

static bool all_have_partners(const RuleFile *file) {
  bool has_pair = false, valid = true;
  VEC_EACH (item, &file->items) {
    if (!valid || item->kind != ITEM_DEFINITION)
      continue;
    char *name = item_function_name(item);
    has_pair |= partner_of(file, item) != NULL;
    if (item_named(&file->items, item->name) != item)
      valid = fail(file->error, "@%s is defined twice", name);
    else if (!partner_of(file, item) && pair_needs_partner(name))
      valid = fail(file->error, "@%s has no partner", name);
    if (!valid)
      on_line(file->error, item->first->line);
    free(name);
  }
  return valid && (has_pair || fail(file->error, "no pair of @src and @tgt"));
}

// A stray capital is more likely a slip than a number that may be anything.
static bool letters_are_known(const Generic *generic, Error *error) {
  uint32_t known = generic->type_letters | (generic->constraints.count ? generic->constraints.items->letters : 0);
  VEC_EACH (token, &generic->tokens) {
    if (!(token->letters & ~known))
      continue;
    error_format(error, "%c is not the width of a type, and no constraint names it",
                 'A' + __builtin_ctz(token->letters & ~known));
    return on_line(error, token->line);
  }
  return strlen(generic->names) <= MAX_GENERIC_WIDTHS ||
         fail(error, "more than %d widths in one rule", MAX_GENERIC_WIDTHS);
}

// Those of the `numbers` that it bounds by 0 or less, as 0 <= K and K = 0 do.
static uint32_t bounded_by_zero(const WidthNodes *nodes, WidthExpr e, uint32_t numbers) {
  const WidthNode *node = width_node(nodes, e);
  if (node->op == WIDTH_AND || node->op == WIDTH_OR)
    return bounded_by_zero(nodes, node->left, numbers) | bounded_by_zero(nodes, node->right, numbers);
  bool is_negated = node->op == WIDTH_NOT;
  node = is_negated ? width_node(nodes, node->left) : node;
  bool letter_is_left = width_node(nodes, node->left)->letters;
  const WidthNode *letter = width_node(nodes, letter_is_left ? node->left : node->right);
  WidthExpr other = letter_is_left ? node->right : node->left;
  if (letter->op != WIDTH_LETTER || width_node(nodes, other)->letters || (is_negated && node->op == WIDTH_EQUAL))
    return 0;
  long double bound = width_evaluate(nodes, other, "", (Widths){{0}}).size;
  if (node->op == WIDTH_LESS && !is_negated)
    bound += letter_is_left ? -1 : 1;
  return bound > 0 ? 0 : letter->letters & numbers;
}

// Only positive values are proved, so a constraint must not seem to promise more.
static bool numbers_are_positive(const Generic *generic, Error *error) {
  VEC_EACH (constraint, &generic->constraints) {
    uint32_t letters = bounded_by_zero(&generic->nodes, constraint->value, generic_numbers(generic));
    if (!letters)
      continue;
    int letter = 'A' + __builtin_ctz(letters);
    error_format(
        error, "%c is a positive number, but this constraint allows 0 or less; for a number that may be 0, write %c-1",
        letter, letter);
    return on_line(error, constraint->line);
  }
  return true;
}

static bool is_valid_somewhere(const Rule *rule, Reader *reader, Error *error) {
  Pool pool = {0};
  Widths tried = rule->widths.items[rule->widths.count / 2];
  Module *module = rule_instantiate(rule, tried, reader, &pool, error);
  bool valid = module != NULL;
  if (!valid && *rule->generic.names) {
    Buffer widths = {0};
    unsigned line = error->line;
    generic_print_widths(&widths, &rule->generic, tried);
    error_format(error, "%s (with %s%s)", error->message, widths.items,
                 rule->generic.constraints.count ? "" : "; a line such as \"; widths: N < W\" may be missing");
    error->line = line;
    vec_free(&widths);
  }
  module_free(module);
  pool_free(&pool);
  return valid;
}

static bool add_rule(Rules *rules, const RuleFile *file, const Item *source) {
  Rule rule = {.name = item_function_name(source), .has_chosen_widths = file->choices->count};
  char *text = text_of_rule(file, source);
  bool valid = generic_parse(&rule.generic, text, file->error) && letters_are_known(&rule.generic, file->error) &&
               numbers_are_positive(&rule.generic, file->error) &&
               generic_list_widths(&rule.generic, file->choices, file->all_widths, &rule.widths, file->error) &&
               is_valid_somewhere(&rule, file->reader, file->error);
  vec_push(rules, rule);
  free(text);
  return valid;
}

static void drop_rules(Rules *rules, uint32_t kept) {
  while (rules->count > kept) {
    Rule rule = vec_pop(rules);
    rule_free(&rule);
  }
}

bool rules_read(Rules *rules, Reader *reader, const char *text, const IdList *choices, bool all_widths, Error *error) {
  RuleFile file = {.reader = reader, .choices = choices, .all_widths = all_widths, .error = error};
  uint32_t earlier = rules->count;
  bool valid = generic_parse(&file.generic, text, error) && items_parse(&file.items, &file.generic, error) &&
               all_have_partners(&file) && constraints_are_used(&file);
  VEC_EACH (item, &file.items)
    valid = valid && (!is_source(&file, item) || add_rule(rules, &file, item));
  if (!valid)
    drop_rules(rules, earlier);
  vec_free(&file.items);
  generic_free(&file.generic);
  return valid;
}

void rules_free(Rules *rules) {
  drop_rules(rules, 0);
  vec_free(rules);
}
