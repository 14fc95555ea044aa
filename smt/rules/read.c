// Splitting a file into rules. LLVM cannot parse it until the widths are filled in, so this goes by tokens.
#include "smt/rules/rule.h"

#include "engine/ir/token.h"
#include "smt/model/pairs.h"

typedef struct {
  const char *start, *end;
  char *name;
} FunctionText;

typedef VEC(FunctionText) FunctionTexts;

static const char *next_token(const char *at) { return *at == ';' ? at + strcspn(at, "\n") : token_end(at); }

// The body is the first brace after the name that no other bracket holds.
static const char *read_definition(const char *at, FunctionTexts *definitions) {
  FunctionText found = {.start = at};
  for (long depth = 0; *at && !found.end; at = next_token(at)) {
    if (*at == '@' && !found.name)
      found.name = format_string("%.*s", (int)(token_end(at) - at - 1), at + 1);
    depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    if (*at == '}' && !depth && found.name)
      found.end = at + 1;
  }
  found.end = at;
  if (found.name)
    vec_push(definitions, found);
  return at;
}

static FunctionTexts list_definitions(const char *text) {
  FunctionTexts definitions = {0};
  for (const char *at = text; *at;)
    at = words_contain("define", at, (size_t)(token_end(at) - at)) ? read_definition(at, &definitions) : next_token(at);
  return definitions;
}

static const FunctionText *partner_of(const FunctionTexts *definitions, const FunctionText *half) {
  char *wanted = pair_partner_name(half->name);
  const FunctionText *partner = NULL;
  VEC_EACH (definition, definitions)
    if (wanted && strcmp(definition->name, wanted) == 0)
      partner = definition;
  free(wanted);
  return partner;
}

// The other rules are blanked, so that a file of many is not read whole for each instance.
static char *text_of_pair(const char *text, const FunctionTexts *definitions, const FunctionText *source) {
  Buffer kept = {0};
  VEC_EACH (other, definitions) {
    const FunctionText *partner = partner_of(definitions, other);
    if (!partner || other == source || partner == source)
      continue;
    buffer_append(&kept, text, (size_t)(other->start - text));
    for (text = other->start; text < other->end; text++)
      if (*text == '\n')
        buffer_add_char(&kept, '\n');
  }
  buffer_add(&kept, text);
  return buffer_release(&kept);
}

// The last one that begins before the end of the rule's source; failing that, the file's first.
static const char *constraint_for(const Generic *file, const FunctionText *source) {
  const char *constraint = file->constraint;
  for (const char *next = constraint; next && next < source->end; next = generic_next_constraint(next))
    constraint = next;
  return constraint;
}

static bool every_constraint_governs(const Generic *file, const FunctionTexts *definitions, Error *error) {
  for (const char *constraint = file->constraint; constraint; constraint = generic_next_constraint(constraint)) {
    bool governs = false;
    VEC_EACH (definition, definitions)
      governs |= pair_names_source(definition->name) && constraint_for(file, definition) == constraint;
    if (governs)
      continue;
    error_format(error, "this constraint governs no rule; put it above a @src, and join several with commas");
    error->line = generic_line(file, constraint);
    return false;
  }
  return true;
}

static bool is_valid_somewhere(const Rule *rule, Reader *reader, bool is_constrained, Error *error) {
  Pool pool = {0};
  Widths tried = rule->widths.items[rule->widths.count / 2];
  Module *module = rule_instantiate(rule, tried, reader, &pool, error);
  bool valid = module != NULL;
  if (!valid && *rule->generic.names) {
    Buffer widths = {0};
    unsigned line = error->line;
    generic_print_widths(&widths, &rule->generic, tried);
    error_format(error, "%s (with %s%s)", error->message, widths.items,
                 is_constrained ? "" : "; a line such as \"; widths: N < W\" may be missing");
    error->line = line;
    vec_free(&widths);
  }
  module_free(module);
  pool_free(&pool);
  return valid;
}

static bool all_have_partners(const Generic *file, const FunctionTexts *definitions, Error *error) {
  bool has_pair = false;
  VEC_EACH (definition, definitions) {
    has_pair |= partner_of(definitions, definition) != NULL;
    if (partner_of(definitions, definition) || !pair_needs_partner(definition->name))
      continue;
    error_format(error, "@%s has no partner", definition->name);
    error->line = generic_line(file, definition->start);
    return false;
  }
  return has_pair || fail(error, "no pair of @src and @tgt");
}

static void drop_rules(Rules *rules, uint32_t kept) {
  while (rules->count > kept) {
    Rule rule = vec_pop(rules);
    free(rule.name);
    free(rule.text);
    vec_free(&rule.widths);
  }
}

bool rules_read(Rules *rules, Reader *reader, const char *text, const IdList *choices, bool all_widths, Error *error) {
  Generic file;
  FunctionTexts definitions = list_definitions(text);
  uint32_t earlier = rules->count;
  bool valid = generic_parse(&file, text, error) && all_have_partners(&file, &definitions, error) &&
               every_constraint_governs(&file, &definitions, error);
  VEC_EACH (source, &definitions) {
    if (!valid || !pair_names_source(source->name) || !partner_of(&definitions, source))
      continue;
    Rule rule = {copy_string(source->name), text_of_pair(text, &definitions, source), file, {0}};
    rule.generic.constraint = constraint_for(&file, source);
    valid = generic_list_widths(&rule.generic, choices, all_widths, &rule.widths, error);
    rule.generic.text = rule.text;
    rule.generic.constraint = NULL;
    valid = valid && is_valid_somewhere(&rule, reader, file.constraint, error);
    vec_push(rules, rule);
  }
  if (!valid)
    drop_rules(rules, earlier);
  VEC_EACH (definition, &definitions)
    free(definition->name);
  vec_free(&definitions);
  return valid;
}

void rules_free(Rules *rules) {
  drop_rules(rules, 0);
  vec_free(rules);
}
