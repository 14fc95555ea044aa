// Learns a constraint on the widths from examples: it must allow the original, and none at which the rule is wrong.
#include "smt/generalize/draft.h"

#include "engine/support/random.h"
#include "smt/widths/prove.h"

enum { EXAMPLES = 70, MAX_ROUNDS = 8, MAX_RUN = 400, PROVED_INSTANCES = 64, NEAR = 4, MAX_NEW_BAD = 8 };

// What an atom costs besides the good examples that it loses.
typedef enum { PENALTY_LOWER_BOUND = 1, PENALTY_RELATION = 2, PENALTY_ODD = 6, PENALTY_UPPER_BOUND = 20 } Penalty;

typedef struct {
  char *text;
  WidthExpr holds;
  unsigned penalty;
} Atom;

typedef struct {
  const Pattern *pattern;
  Draft *draft;
  bool is_less[MAX_GENERIC_WIDTHS + 1][MAX_GENERIC_WIDTHS + 1]; // as casts demand; the last stands for i1
  WidthsList good, bad;
  Map seen, known_atoms;
  WidthNodes nodes;
  VEC(Atom) atoms;
} Learner;

enum { ONE_BIT = MAX_GENERIC_WIDTHS };

static unsigned place_of(const Learner *l, const Token *type) {
  const char *name = type->letters ? strchr(l->pattern->names, type->start[1]) : NULL;
  return name ? (unsigned)(name - l->pattern->names) : ONE_BIT;
}

static const Token *next_type(const Token *at) {
  while (at->kind != TOKEN_TYPE && at->kind != TOKEN_END)
    at++;
  return at;
}

static void find_casts(Learner *l, const Generic *text) {
  VEC_EACH (token, &text->tokens) {
    bool narrows = token_is(token, "trunc");
    if (!narrows && !token_is(token, "zext") && !token_is(token, "sext"))
      continue;
    const Token *to = token;
    while (to->kind != TOKEN_END && !token_is(to, "to"))
      to++;
    unsigned from_place = place_of(l, next_type(token)), to_place = place_of(l, next_type(to));
    l->is_less[narrows ? to_place : from_place][narrows ? from_place : to_place] = true;
  }
}

static void state_casts(Learner *l) {
  const char *names = l->pattern->names;
  StringList *constraints = &l->draft->constraints;
  string_list_free(constraints);
  for (unsigned b = 0; names[b]; b++) {
    bool has_lesser = false;
    for (unsigned a = 0; a < b; a++) {
      bool is_implied = false;
      for (unsigned between = a + 1; between < b; between++)
        is_implied |= l->is_less[a][between] && l->is_less[between][b];
      has_lesser |= l->is_less[a][b];
      if (!l->is_less[a][b] || is_implied)
        continue;
      char *chain =
          constraints->count && ends_with(vec_last(constraints), (char[]){names[a], 0}) ? vec_pop(constraints) : NULL;
      vec_push(constraints, format_string("%s < %c", chain ? chain : (char[]){names[a], 0}, names[b]));
      free(chain);
    }
    if (l->is_less[ONE_BIT][b] && !has_lesser)
      vec_push(constraints, format_string("1 < %c", names[b]));
  }
}

static bool atom_allows(const Learner *l, const Atom *atom, Widths widths) {
  WidthValue holds = width_evaluate(&l->nodes, atom->holds, l->pattern->names, widths);
  return holds.low && !holds.undefined;
}

// Takes over the text.
static void add_atom(Learner *l, unsigned penalty, char *text) {
  const char *at = text;
  Atom atom = {text, 0, penalty};
  if (map_add(&l->known_atoms, hash_bytes(text, strlen(text))) &&
      (atom.holds = width_parse_constraint(&l->nodes, &at)) && atom_allows(l, &atom, l->pattern->original))
    vec_push(&l->atoms, atom);
  else
    free(text);
}

static void add_comparison(Learner *l, unsigned penalty, char left, const char *relation, const char *right,
                           int offset) {
  add_atom(l, penalty + (offset != 0),
           format_string(offset ? "%c %s %s%+d" : "%c %s %s", left, relation, right, offset));
}

// Those that just exclude these widths.
static void add_atoms_against(Learner *l, Widths bad) {
  const Pattern *p = l->pattern;
  for (unsigned b = 0; b < p->letter_count; b++) {
    char name = p->names[b];
    add_atom(l, PENALTY_LOWER_BOUND, format_string("%c > %u", name, bad.of[b]));
    add_atom(l, PENALTY_UPPER_BOUND, format_string("%c <= %d", name, bad.of[b] - 1));
    add_atom(l, 2 * PENALTY_UPPER_BOUND, format_string("%c = %u", name, p->original.of[b]));
    for (unsigned divisor = 2; divisor <= p->original.of[b]; divisor *= 2)
      add_atom(l, PENALTY_ODD, format_string("%c %% %u = 0", name, divisor));
    for (unsigned a = 0; a < p->letter_count; a++) {
      for (int times = 1; times <= NEAR && a < b; times++) {
        char *right = format_string(times > 1 ? "%2$d*%1$c" : "%1$c", p->names[a], times);
        int gap = bad.of[b] - times * bad.of[a], own = p->original.of[b] - times * p->original.of[a];
        unsigned penalty = times > 2 ? PENALTY_ODD : PENALTY_RELATION;
        add_comparison(l, penalty, name, ">=", right, times > 1 && abs(gap) > 2 ? 0 : gap + 1);
        add_comparison(l, 2 * penalty, name, "<=", right, times > 1 && abs(gap) > 2 ? 0 : gap - 1);
        add_comparison(l, penalty, name, "=", right, times > 1 && abs(own) > 1 ? 0 : own);
        free(right);
      }
      for (unsigned c = a + 1; c < b; c++)
        for (const char *relation = ">=\0<=\0=\0"; *relation; relation += strlen(relation) + 1)
          add_comparison(l, PENALTY_RELATION, name, relation, (char[]){p->names[a], '+', p->names[c], 0}, 0);
      for (int less = 0; less <= 2 && a < b; less++)
        for (const char *relation = "<=\0<\0"; *relation; relation += strlen(relation) + 1)
          add_atom(l, PENALTY_RELATION,
                   format_string(less ? "%c %s 2^(%c-%d)" : "%c %s 2^%c", name, relation, p->names[a], less));
    }
  }
}

static uint32_t count_excluded(const Learner *l, const Atom *atom, const WidthsList *list) {
  uint32_t count = 0;
  VEC_EACH (widths, list)
    count += !atom_allows(l, atom, *widths);
  return count;
}

static void keep_allowed(const Learner *l, const Atom *atom, WidthsList *list) {
  for (uint32_t i = list->count; i--;)
    if (!atom_allows(l, atom, list->items[i]))
      vec_remove(list, i);
}

static const Atom *best_atom(const Learner *l, const WidthsList *good, const WidthsList *bad) {
  const Atom *best = NULL;
  uint64_t best_gain = 0, best_cost = 1;
  VEC_EACH (atom, &l->atoms) {
    uint64_t gain = count_excluded(l, atom, bad), cost = gain ? 4 * count_excluded(l, atom, good) + atom->penalty : 1;
    if (gain * gain * best_cost > best_gain * best_gain * cost) {
      best = atom;
      best_gain = gain;
      best_cost = cost;
    }
  }
  return best;
}

// "1 < N" says nothing beside "N > 2".
static void drop_weaker_bounds(StringList *constraints) {
  for (uint32_t i = constraints->count; i--;) {
    const char *text = constraints->items[i];
    bool is_weaker = false;
    VEC_EACH (other, constraints)
      is_weaker |= starts_with(text, "1 < ") && !text[strlen("1 < N")] &&
                   starts_with(*other, (char[]){text[strlen("1 < ")], ' ', '>', ' ', 0});
    if (is_weaker) {
      free(constraints->items[i]);
      vec_remove(constraints, i);
    }
  }
}

static void learn(Learner *l) {
  WidthsList good = {0}, bad = {0};
  VEC(const Atom *) chosen = {0};
  vec_assign(&good, &l->good);
  vec_assign(&bad, &l->bad);
  while (bad.count) { // an atom that pins a letter excludes any, so there is always a best
    vec_push(&chosen, best_atom(l, &good, &bad));
    keep_allowed(l, vec_last(&chosen), &good);
    keep_allowed(l, vec_last(&chosen), &bad);
  }
  state_casts(l);
  for (uint32_t i = 0; i < chosen.count; i++) {
    vec_assign(&bad, &l->bad);
    for (uint32_t other = 0; other < chosen.count; other++)
      if (other != i && chosen.items[other])
        keep_allowed(l, chosen.items[other], &bad);
    if (bad.count)
      vec_push(&l->draft->constraints, copy_string(chosen.items[i]->text));
    else
      chosen.items[i] = NULL;
  }
  drop_weaker_bounds(&l->draft->constraints);
  vec_free(&chosen);
  vec_free(&good);
  vec_free(&bad);
}

static bool add_bad(Learner *l, Widths widths) {
  if (memcmp(&widths, &l->pattern->original, sizeof widths) == 0)
    return false;
  for (uint32_t i = l->good.count; i--;)
    if (memcmp(&widths, &l->good.items[i], sizeof widths) == 0)
      vec_remove(&l->good, i);
  vec_push(&l->bad, widths);
  add_atoms_against(l, widths);
  return true;
}

// Near the original in one of the ways that matter, or small.
static Widths random_example(const Pattern *p, Random *random) {
  Widths widths = {0};
  uint32_t kind = random_below(random, 5), eighths = 1 + random_below(random, 16);
  int shift = (int)random_below(random, 3 * NEAR) - 2 * NEAR, last = 0;
  for (unsigned i = 0; i < p->letter_count; i++) {
    int own = p->original.of[i], near = (int)random_below(random, 2 * NEAR + 1) - NEAR,
        ways[] = {own * (int)eighths / 8, own + shift, random_percent(random, 50) ? own : own + near,
                  last + 1 + (int)random_below(random, NEAR), 1 + (int)random_below(random, 2 * (uint32_t)own)};
    last = MIN(MAX(ways[kind], 1), MAX_BITS);
    widths.of[i] = (uint8_t)last;
  }
  return widths;
}

static void gather_examples(Learner *l, const Rule *rule) {
  const Pattern *p = l->pattern;
  Random random = {0};
  for (unsigned attempt = 0; attempt < 4 * EXAMPLES && l->good.count + l->bad.count < EXAMPLES; attempt++) {
    Widths widths = attempt ? random_example(p, &random) : p->original;
    if (!map_add(&l->seen, hash_bytes(&widths, sizeof widths)) ||
        !generic_allows(&rule->generic, widths_for_rule(p, rule, widths)))
      continue;
    if (seems_right_at(p, rule, p->runner, widths))
      vec_push(&l->good, widths);
    else
      add_bad(l, widths);
  }
}

static int compare_sizes(const void *a, const void *b) {
  int difference = 0;
  for (size_t i = 0; i < MAX_GENERIC_WIDTHS; i++)
    difference += ((const Widths *)a)->of[i] - ((const Widths *)b)->of[i];
  return difference ? difference : memcmp(a, b, sizeof(Widths));
}

// Runs the narrowest that the constraint allows, and a spread of the others. Returns whether any is wrong.
static bool find_bad_by_running(Learner *l, const Rule *rule, uint32_t most) {
  uint32_t found = 0, count = rule->widths.count;
  for (uint32_t i = 0; i < count && found < MAX_NEW_BAD; i += i < most / 2 ? 1 : 1 + 2 * count / most) {
    Widths widths = widths_from_rule(l->pattern, rule, rule->widths.items[i]);
    if (map_add(&l->seen, hash_bytes(&widths, sizeof widths)) &&
        !seems_right_at(l->pattern, rule, l->pattern->runner, widths))
      found += add_bad(l, widths);
  }
  return found;
}

// Proves the prover's hint, the narrowest and a spread of the others. Returns whether any is wrong.
static bool find_bad_by_proving(Learner *l, const Rule *rule, const WidthProof *proof, Assessment *a) {
  WidthsList list = {0};
  bool found = false;
  vec_assign(&list, &rule->widths);
  widths_thin_out(&list, PROVED_INSTANCES / 2);
  for (uint32_t i = 1; i < MIN(rule->widths.count, PROVED_INSTANCES / 2); i++)
    widths_add_once(&list, rule->widths.items[i]);
  width_proof_add_hint(proof, &rule->generic, &list);
  qsort(list.items, list.count, sizeof(Widths), compare_sizes);
  uint64_t limit = solver_work(l->pattern->prover->ladder.solver) + l->pattern->every_width->options.budget;
  a->proved_instances = 0;
  VEC_EACH (widths, &list) {
    if (found || solver_work(l->pattern->prover->ladder.solver) > limit)
      break;
    Outcome outcome = rule_check_instance(rule, *widths, l->pattern->prover);
    a->proved_instances += outcome.verdict == VERDICT_PROVED;
    if (verdict_is_failure(outcome.verdict) || outcome.verdict == VERDICT_UNSUPPORTED) {
      found = true;
      add_bad(l, widths_from_rule(l->pattern, rule, *widths));
    }
    outcome_free(&outcome);
  }
  vec_free(&list);
  return found || !a->proved_instances;
}

static unsigned count_free_letters(const Rule *rule) {
  unsigned count = 0;
  for (size_t i = 0; rule->generic.names[i]; i++) {
    bool varies = false;
    VEC_EACH (widths, &rule->widths)
      varies |= widths->of[i] != rule->widths.items->of[i];
    count += varies;
  }
  return count;
}

static Rule listed_rule(const Learner *l) {
  Rule rule = draft_rule(l->pattern, l->draft);
  generic_list_widths(&rule.generic, &(IdList){0}, false, &rule.widths, &(Error){0});
  VEC_EACH (widths, &l->good)
    if (generic_allows(&rule.generic, widths_for_rule(l->pattern, &rule, *widths)))
      widths_add_once(&rule.widths, widths_for_rule(l->pattern, &rule, *widths));
  if (rule.widths.count)
    qsort(rule.widths.items, rule.widths.count, sizeof(Widths), compare_sizes);
  return rule;
}

static void check_round(Learner *l, bool needs_every_width, Assessment *a) {
  Rule rule = listed_rule(l);
  if (rule.widths.count && !find_bad_by_running(l, &rule, EXAMPLES)) {
    WidthProof proof = prove_every_width(&rule, l->pattern->every_width);
    a->every_width = proof.proved;
    a->holds = proof.proved || (!find_bad_by_running(l, &rule, MAX_RUN) && !needs_every_width &&
                                !find_bad_by_proving(l, &rule, &proof, a));
    a->free_widths = a->holds ? count_free_letters(&rule) : 0;
    free(a->obstacle);
    a->obstacle = proof.obstacle ? copy_string(proof.obstacle) : NULL;
    width_proof_free(&proof);
  }
  rule_free(&rule);
}

Assessment constrain(const Pattern *pattern, Draft *draft, bool needs_every_width) {
  Learner l = {.pattern = pattern, .draft = draft};
  Assessment a = {0};
  Rule rule = draft_rule(pattern, draft);
  find_casts(&l, &rule.generic);
  rule_free(&rule);
  state_casts(&l);
  rule = draft_rule(pattern, draft);
  gather_examples(&l, &rule);
  rule_free(&rule);
  for (unsigned round = 0, known = UINT32_MAX; round < MAX_ROUNDS && !a.holds && known != l.bad.count; round++) {
    known = l.bad.count;
    learn(&l);
    check_round(&l, needs_every_width, &a);
  }
  a.good = l.good;
  if (a.good.count)
    qsort(a.good.items, a.good.count, sizeof(Widths), compare_sizes);
  VEC_EACH (atom, &l.atoms)
    free(atom->text);
  vec_free(&l.atoms);
  vec_free(&l.nodes);
  vec_free(&l.bad);
  map_free(&l.seen);
  map_free(&l.known_atoms);
  return a;
}

void assessment_free(Assessment *assessment) {
  free(assessment->obstacle);
  vec_free(&assessment->good);
}
