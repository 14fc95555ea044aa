// Chooses what each constant stands for: 31 may be itself, N-1 or mask(5).
#include "smt/generalize/draft.h"

enum {
  MAX_SPELLINGS = 7,
  MAX_COMBINATIONS = 160,
  MAX_TOTAL_RANK = 12,
  MAX_OFFSET = 40,
  LARGE_EXPONENT = 8,
  PROBES = 4
};

typedef enum { COST_PLAIN = 1, COST_TWO_LETTERS = 2, COST_LITERAL = 3, COST_OFFSET = 4 } Cost;

typedef struct {
  char *text;
  unsigned cost;
} Spelled;

typedef VEC(Spelled) Spellings;

// Keeps the list in order of cost, and takes over the text.
static void add_spelling(Spellings *list, unsigned cost, char *text) {
  vec_push(list, (Spelled){0});
  uint32_t at = list->count - 1;
  for (; at && list->items[at - 1].cost > cost; at--)
    list->items[at] = list->items[at - 1];
  list->items[at].text = text;
  list->items[at].cost = cost;
}

static void keep_cheapest(Spellings *list, uint32_t count) {
  while (list->count > count)
    free(vec_pop(list).text);
  if (!count)
    vec_free(list);
}

// Takes over `base`, whose value is `offset` short of what is wanted.
static void add_offset(Spellings *list, unsigned cost, char *base, int offset) {
  if (abs(offset) > 1)
    cost += COST_OFFSET + (unsigned)abs(offset) / 4 + (offset > 0);
  if (abs(offset) <= MAX_OFFSET && (offset < 2 || cost < 2 * COST_OFFSET))
    add_spelling(list, cost + (offset > 0), offset ? format_string("%s%+d", base, offset) : copy_string(base));
  free(base);
}

static Spellings spell_number(const Pattern *p, int number) {
  Spellings list = {0};
  int sign = number < 0 ? -1 : 1;
  for (unsigned a = 0; a < p->letter_count; a++) {
    int width = p->original.of[a];
    add_offset(&list, COST_PLAIN, format_string("%s%c", sign < 0 ? "-" : "", p->names[a]), number - sign * width);
    if (number == 2 * width || 2 * number == width)
      add_spelling(&list, COST_OFFSET, format_string(number > width ? "2*%c" : "%c/2", p->names[a]));
    for (unsigned b = 0; b < a; b++)
      add_offset(&list, COST_TWO_LETTERS,
                 format_string("%c-%c", p->names[sign < 0 ? b : a], p->names[sign < 0 ? a : b]),
                 number - sign * (width - p->original.of[b]));
  }
  return list;
}

// `format` has one %s, for an exponent.
static void add_powers(Spellings *list, const Pattern *p, const char *format, unsigned exponent) {
  Spellings exponents = spell_number(p, (int)exponent);
  VEC_EACH (e, &exponents) {
    const char *hole = strstr(format, "%s");
    // A large power near a width is seldom there by chance, and a small one far from any width always is.
    unsigned cost =
        exponent >= LARGE_EXPONENT && e->cost <= COST_PLAIN + COST_OFFSET ? MIN(e->cost, COST_TWO_LETTERS) : e->cost;
    if (exponent < LARGE_EXPONENT && cost > COST_PLAIN + COST_OFFSET)
      continue;
    bool needs_brackets = e->text[1] && hole[-1] == '^';
    add_spelling(list, cost,
                 format_string("%.*s%s%s%s%s", (int)(hole - format), format, needs_brackets ? "(" : "", e->text,
                               needs_brackets ? ")" : "", hole + 2));
  }
  keep_cheapest(&exponents, 0);
}

// A run of ones, as a power of two less a smaller one; or its complement.
static void add_runs(Spellings *list, const Pattern *p, Bits value, unsigned width, bool complements) {
  Bits bits = (complements ? ~value : value) & bits_mask(width);
  unsigned first = bits_trailing_zeros(bits), end = bits_length(bits);
  if (!bits || bits != (bits_mask(end) & ~bits_mask(first)) || (complements && (!first || end == width)))
    return;
  if (end == width && first) {
    add_powers(list, p, "-2^%s", first);
  } else if (!first) {
    add_powers(list, p, "mask(%s)", end);
  } else if (first + 1 == end) {
    add_powers(list, p, complements ? "~2^%s" : "2^%s", first);
  } else {
    Spellings starts = {0};
    add_powers(&starts, p, "2^%s", first);
    add_spelling(&starts, COST_PLAIN + 1, format_string("2^%u", first));
    for (uint32_t i = 0; i < MIN(starts.count, 2); i++) {
      char *format = format_string(complements ? "~(2^%%s-%s)" : "2^%%s-%s", starts.items[i].text);
      add_powers(list, p, format, end);
      free(format);
    }
    keep_cheapest(&starts, 0);
  }
}

static Spellings spell_slot(const Pattern *p, const Slot *slot) {
  unsigned width = p->original.of[slot->letter];
  SignedBits value = bits_signed(slot->value, width);
  bool is_unit = value >= -1 && value <= 1;
  Spellings list =
      value && value >= -2 * MAX_BITS && value <= 2 * MAX_BITS ? spell_number(p, (int)value) : (Spellings){0};
  add_spelling(&list, is_unit ? 0 : COST_LITERAL, format_string("%.*s", token_length(slot->token), slot->token->start));
  if (slot->value == bits_sign(width) || slot->value == bits_signed_max(width)) {
    add_spelling(&list, 0, copy_string(value < 0 ? "signbit" : "smax"));
  } else if (!is_unit) {
    add_runs(&list, p, slot->value, width, false);
    add_runs(&list, p, slot->value, width, true);
  }
  keep_cheapest(&list,
                is_unit ? 1U + (value == 1 && list.count > 1 && list.items[1].cost < COST_LITERAL) : MAX_SPELLINGS);
  return list;
}

typedef struct {
  const Pattern *pattern;
  Draft *draft;
  Spellings *choices; // by slot
  uint32_t *ranks, *best;
  Widths probes[PROBES];
  unsigned best_score, tried;
  bool is_meaningful; // the original is, so a spelling must not be right only by making the source poison
} Search;

// The first keeps nothing but the order of the widths. The others keep their ratios, their differences, or the first.
static void choose_probes(Search *s) {
  const Pattern *p = s->pattern;
  int widest = p->original.of[p->letter_count - 1];
  for (int i = 0, last = (int)p->letter_count - 1; i <= last; i++) {
    int width = p->original.of[i], step = 3 + 4 * i * i, room = widest + 3 + 4 * last * last <= MAX_BITS;
    s->probes[0].of[i] = (uint8_t)(room ? width + step : MAX(width - 1 - 2 * (last - i) * (last - i), i + 2));
    s->probes[1].of[i] = (uint8_t)(2 * widest <= MAX_BITS ? 2 * width : MAX(width / 2, 1));
    s->probes[2].of[i] = (uint8_t)(widest < MAX_BITS ? width + 1 : width - 1);
    s->probes[3].of[i] = (uint8_t)(i < last ? width : widest < MAX_BITS ? width + 1 : width - 1);
  }
}

static void apply(const Search *s, const uint32_t *ranks) {
  string_list_free(&s->draft->constants);
  for (uint32_t i = 0; i < s->pattern->slots.count; i++)
    vec_push(&s->draft->constants, copy_string(s->choices[i].items[ranks[i]].text));
}

static bool is_done(const Search *s) { return s->best_score == (1U << PROBES) - 1 || s->tried >= MAX_COMBINATIONS; }

static unsigned score_of(const Search *s, const Rule *rule, Checker *checker, unsigned possible) {
  for (unsigned i = 0; i < PROBES && possible > s->best_score; i++)
    if ((possible >> (PROBES - 1 - i) & 1) && !seems_right_at(s->pattern, rule, checker, s->probes[i]))
      possible &= ~(1U << (PROBES - 1 - i));
  return possible;
}

static void try_combination(Search *s) {
  apply(s, s->ranks);
  Rule rule = draft_rule(s->pattern, s->draft);
  unsigned score = score_of(s, &rule, s->pattern->runner, (1U << PROBES) - 1);
  score = score_of(s, &rule, s->pattern->prover, score);
  for (unsigned i = 0; i < PROBES && score > s->best_score && s->is_meaningful; i++)
    if ((score >> (PROBES - 1 - i) & 1) && !is_meaningful_at(s->pattern, &rule, s->probes[i]))
      score &= ~(1U << (PROBES - 1 - i));
  if (score > s->best_score) {
    s->best_score = score;
    memcpy(s->best, s->ranks, s->pattern->slots.count * sizeof *s->ranks);
  }
  s->tried++;
  rule_free(&rule);
}

// Every way in which the slots from `slot` on can have ranks that add up to `total`.
static void try_ranks(Search *s, uint32_t slot, uint32_t total) {
  if (slot == s->pattern->slots.count) {
    if (!total)
      try_combination(s);
    return;
  }
  for (uint32_t rank = 0; rank <= total && rank < s->choices[slot].count && !is_done(s); rank++) {
    s->ranks[slot] = rank;
    try_ranks(s, slot + 1, total - rank);
  }
}

void choose_spellings(const Pattern *pattern, Draft *draft, bool *is_natural) {
  uint32_t count = pattern->slots.count;
  Search s = {.pattern = pattern,
              .draft = draft,
              .choices = NEW(Spellings, count + 1),
              .ranks = NEW(uint32_t, count + 1),
              .best = NEW(uint32_t, count + 1)};
  for (uint32_t i = 0; i < count; i++)
    s.choices[i] = spell_slot(pattern, &pattern->slots.items[i]);
  choose_probes(&s);
  apply(&s, s.ranks);
  Rule rule = draft_rule(pattern, draft);
  s.is_meaningful = is_meaningful_at(pattern, &rule, pattern->original);
  rule_free(&rule);
  try_combination(&s);
  // Constants often go together, so next all are numbers but for those that follow most plainly from the widths.
  for (uint32_t i = 0; i < count; i++)
    while (s.choices[i].items[s.ranks[i]].cost && s.choices[i].items[s.ranks[i]].cost != COST_LITERAL &&
           s.ranks[i] + 1 < s.choices[i].count)
      s.ranks[i]++;
  if (!is_done(&s))
    try_combination(&s);
  for (uint32_t total = 1; total <= MAX_TOTAL_RANK && !is_done(&s); total++)
    try_ranks(&s, 0, total);
  apply(&s, s.best);
  for (uint32_t i = 0; i < count; i++) {
    unsigned cost = s.choices[i].items[s.best[i]].cost;
    is_natural[i] = cost < (s.best_score ? COST_LITERAL : 1);
    keep_cheapest(&s.choices[i], 0);
  }
  free(s.choices);
  free(s.ranks);
  free(s.best);
}
