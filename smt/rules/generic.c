#include "smt/rules/generic.h"

#include "engine/support/map.h"
#include "engine/support/random.h"

#include <ctype.h>

enum { MAX_COMBINATIONS = 20000000, SAMPLE_ATTEMPTS = 200000, MAX_NESTING = 32, MAX_LISTED_BITS = 64 };

static bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

// A capital letter that stands for a width: in a type (iN, v4iN), or alone as a number.
static bool is_placeholder(const char *text, const char *at, bool in_type) {
  if (!isupper((unsigned char)*at) || is_word_part(at[1]) || at[1] == ':' || at == text)
    return false;
  if (!in_type)
    return strchr(" ,(-", at[-1]) != NULL;
  return at[-1] == 'i' && (at - 1 == text || (!isalpha((unsigned char)at[-2]) && !strchr("%@_", at[-2])));
}

const char *generic_next_constraint(const char *at) {
  while ((at = strchr(at, ';'))) {
    at += strspn(at, "; \t");
    if (strncasecmp(at, "width", strlen("width")) != 0)
      continue;
    at += strlen("width");
    at += strspn(at, "sS \t");
    if (*at == ':')
      return at + 1;
  }
  return NULL;
}

unsigned generic_line(const Generic *generic, const char *at) {
  unsigned line = 1;
  for (const char *before = generic->text; before < at; before++)
    line += *before == '\n';
  return line;
}

bool generic_parse(Generic *generic, const char *text, Error *error) {
  *generic = (Generic){.text = text, .constraint = generic_next_constraint(text)};
  for (const char *at = text; *at; at += *at == ';' ? strcspn(at, "\n") : 1) {
    if (!is_placeholder(text, at, true) || strchr(generic->names, *at))
      continue;
    if (strlen(generic->names) == MAX_GENERIC_WIDTHS)
      return fail(error, "more than %d widths in one rule", MAX_GENERIC_WIDTHS);
    generic->names[strlen(generic->names)] = *at;
  }
  return true;
}

typedef struct {
  const Generic *generic;
  Widths widths;
  const char *at;
  unsigned depth;
  bool malformed;
} Constraint;

static bool accept(Constraint *c, const char *token) {
  c->at += strspn(c->at, " \t\r");
  bool found = starts_with(c->at, token);
  c->at += found ? strlen(token) : 0;
  return found;
}

static int32_t sum(Constraint *c);

static int32_t atom(Constraint *c) {
  if (c->depth < MAX_NESTING && accept(c, "(")) {
    c->depth++;
    int32_t value = sum(c);
    c->depth--;
    c->malformed |= !accept(c, ")");
    return value;
  }
  accept(c, "");
  const char *name = *c->at ? strchr(c->generic->names, *c->at) : NULL;
  char *end;
  int32_t value = name ? c->widths.of[name - c->generic->names] : (int32_t)strtoul(c->at, &end, 10);
  c->malformed |= !name && !isdigit((unsigned char)*c->at);
  c->at = name ? c->at + 1 : end;
  return value;
}

static int32_t product(Constraint *c) {
  int64_t value = atom(c);
  for (bool times, over = false; (times = accept(c, "*")) || (over = accept(c, "/")) || accept(c, "%");) {
    int64_t other = atom(c);
    if (times || !other)
      value = (int32_t)(value * other);
    else
      value = (int32_t)(over ? value / other : value % other);
  }
  return (int32_t)value;
}

static int32_t sum(Constraint *c) {
  int64_t value = product(c);
  for (bool plus; (plus = accept(c, "+")) || accept(c, "-");)
    value += plus ? product(c) : -(int64_t)product(c);
  return (int32_t)value;
}

// Comparisons may be chained, and are joined by commas or &&.
static bool holds(Constraint *c) {
  static const struct {
    const char *token;
    bool less, equal, greater;
  } relations[] = {{"<=", true, true, false}, {">=", false, true, true}, {"==", false, true, false},
                   {"!=", true, false, true}, {"<", true, false, false}, {">", false, false, true},
                   {"=", false, true, false}};
  bool all = true;
  do {
    int32_t left = sum(c);
    bool compared = false;
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
      if (!accept(c, relations[i].token))
        continue;
      int32_t right = sum(c);
      all &= (left < right && relations[i].less) || (left == right && relations[i].equal) ||
             (left > right && relations[i].greater);
      left = right;
      compared = true;
      i = SIZE_MAX;
    }
    c->malformed |= !compared;
  } while (accept(c, ",") || accept(c, "&&"));
  c->malformed |= *c->at && *c->at != '\n';
  return all;
}

static bool allows(const Generic *generic, Widths widths) {
  return !generic->constraint || holds(&(Constraint){generic, widths, generic->constraint, 0, false});
}

static void add_combinations(const Generic *generic, const IdList *choices, Widths widths, size_t next,
                             WidthsList *list) {
  if (!generic->names[next]) {
    if (allows(generic, widths))
      vec_push(list, widths);
    return;
  }
  VEC_EACH (choice, choices) {
    widths.of[next] = (uint8_t)*choice;
    add_combinations(generic, choices, widths, next + 1, list);
  }
}

static void add_sample(const Generic *generic, const IdList *choices, WidthsList *list) {
  Random random = {0};
  Map seen = {0};
  VEC_EACH (widths, list)
    map_add(&seen, hash_bytes(widths, sizeof *widths));
  for (uint32_t attempt = 0, wanted = list->count + GENERIC_SAMPLE; attempt < SAMPLE_ATTEMPTS && list->count < wanted;
       attempt++) {
    Widths widths = {0};
    for (size_t i = 0; generic->names[i]; i++)
      widths.of[i] = (uint8_t)choices->items[random_below(&random, choices->count)];
    if (allows(generic, widths) && map_add(&seen, hash_bytes(&widths, sizeof widths)))
      vec_push(list, widths);
  }
  map_free(&seen);
}

static bool constraint_is_well_formed(const Generic *generic, Error *error) {
  Constraint trial = {.generic = generic, .at = generic->constraint};
  if (generic->constraint)
    holds(&trial);
  if (!trial.malformed)
    return true;
  error_format(error,
               "cannot read the constraint on the widths; it may use %s%s numbers, + - * / %%, comparisons and commas",
               generic->names, *generic->names ? " (each letter)," : "");
  error->line = generic_line(generic, generic->constraint);
  return false;
}

bool generic_list_widths(const Generic *generic, const IdList *choices, bool all, WidthsList *list, Error *error) {
  if (!constraint_is_well_formed(generic, error))
    return false;
  IdList every = {0}, of_targets = {(uint32_t[]){1, 8, 16, 32, 64, 128}, 6, 6};
  for (uint32_t width = 1; width <= MAX_LISTED_BITS; width++)
    vec_push(&every, width);
  vec_push(&every, MAX_BITS);
  bool samples = !choices->count && !all && strlen(generic->names) > 2;
  const IdList *fallback = samples ? &of_targets : &every, *used = choices->count ? choices : fallback;
  uint64_t combinations = 1;
  for (size_t i = 0; generic->names[i]; i++)
    combinations *= used->count;
  if (combinations <= MAX_COMBINATIONS)
    add_combinations(generic, used, (Widths){0}, 0, list);
  if (samples)
    add_sample(generic, &every, list);
  vec_free(&every);
  if (combinations > MAX_COMBINATIONS)
    return fail(error, "more than %d combinations of widths", MAX_COMBINATIONS);
  return list->count || fail(error, "no widths satisfy the constraint");
}

void generic_instantiate(Buffer *out, const Generic *generic, Widths widths) {
  for (const char *at = generic->text; *at; at++) {
    const char *name = strchr(generic->names, *at);
    if (name && (is_placeholder(generic->text, at, true) || is_placeholder(generic->text, at, false)))
      buffer_add_unsigned(out, widths.of[name - generic->names]);
    else
      buffer_add_char(out, *at);
  }
}

void generic_print_widths(Buffer *out, const Generic *generic, Widths widths) {
  for (size_t i = 0; generic->names[i]; i++)
    buffer_printf(out, "%s%c=%u", i ? " " : "", generic->names[i], widths.of[i]);
}
