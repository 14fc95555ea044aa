#include "smt/generalize/precondition.h"

enum {
  MAX_COMPARISONS = 4,
  MAX_WEIGHT = 7,
  MIN_KEPT = 8,
  EXAMPLES_PER_WEIGHT = 3, // what simplicity is worth
};

static uint32_t count_outside(const ExampleSet *set, const ExampleSet *holds) {
  uint32_t count = 0;
  for (size_t i = 0; i < EXAMPLE_WORDS; i++)
    count += (uint32_t)__builtin_popcountll(set->words[i] & ~holds->words[i]);
  return count;
}

static void intersect(ExampleSet *set, const ExampleSet *other) {
  for (size_t i = 0; i < EXAMPLE_WORDS; i++)
    set->words[i] &= other->words[i];
}

static void add_comparisons(Comparisons *list, Map *distinct, const ConstantTerms *t, uint32_t left, uint32_t right) {
  const ConstantTerm *x = &t->terms.items[left], *y = &t->terms.items[right];
  ExampleSet equal = {0}, below = {0}, less = {0}, all = {0};
  for (uint32_t i = 0; i < t->examples.count; i++) {
    Bits sign = bits_sign(t->examples.items[i].widths.of[x->letter]);
    example_add(&all, i, true);
    example_add(&equal, i, x->values[i] == y->values[i]);
    example_add(&below, i, x->values[i] < y->values[i]);
    example_add(&less, i, (x->values[i] ^ sign) < (y->values[i] ^ sign));
  }
  for (Predicate p = 0; p < PREDICATE_COUNT; p++) {
    Comparison comparison = {p, left, right, {{0}}};
    for (size_t i = 0; i < EXAMPLE_WORDS; i++) {
      uint64_t eq = equal.words[i], ult = below.words[i], slt = less.words[i],
               holds[PREDICATE_COUNT] = {eq, ~eq, ~(ult | eq), ~ult, ult, ult | eq, ~(slt | eq), ~slt, slt, slt | eq};
      comparison.holds.words[i] = holds[p] & all.words[i] & ~x->poison.words[i] & ~y->poison.words[i];
    }
    if (example_is_in(&comparison.holds, 0) && map_add(distinct, hash_bytes(&comparison.holds, sizeof(ExampleSet))))
      vec_push(list, comparison);
  }
}

// The smallest first, and no two that hold of the same examples.
static Comparisons list_comparisons(const ConstantTerms *t) {
  Comparisons list = {0};
  Map distinct = {0};
  const ConstantTerm *terms = t->terms.items;
  for (unsigned size = 2; size <= MAX_TERM_SIZE + 1; size++)
    for (uint32_t left = 0; left < t->small_terms && terms[left].size < size; left++)
      for (uint32_t right = 0; !terms[left].is_constant && right < t->small_terms &&
                               terms[right].size <= MIN(size - terms[left].size, terms[left].size);
           right++)
        if (terms[left].size + terms[right].size == size && terms[left].letter == terms[right].letter)
          add_comparisons(&list, &distinct, t, left, right);
  map_free(&distinct);
  return list;
}

static uint32_t size_of(const ExampleSet *set) { return count_outside(set, &(ExampleSet){0}); }

unsigned comparison_weight(const ConstantTerms *t, const Comparison *c) {
  return t->terms.items[c->left].weight + t->terms.items[c->right].weight;
}

static const Comparison *best_comparison(const ConstantTerms *t, const Comparisons *all, unsigned max_weight,
                                         const ExampleSet *good, const ExampleSet *bad) {
  const Comparison *best = NULL;
  uint64_t best_gain = 0, best_cost = 1;
  VEC_EACH (c, all) {
    // The square favours one comparison that says it all over several that each lose a little less.
    uint64_t excluded = comparison_weight(t, c) <= max_weight ? count_outside(bad, &c->holds) : 0,
             gain = excluded * excluded,
             cost = count_outside(good, &c->holds) + EXAMPLES_PER_WEIGHT * comparison_weight(t, c);
    if (gain * best_cost > best_gain * cost) {
      best = c;
      best_gain = gain;
      best_cost = cost;
    }
  }
  return best;
}

static ExampleSet allowed_by(const Comparisons *list, ExampleSet set, const Comparison *but) {
  VEC_EACH (c, list)
    if (c != but)
      intersect(&set, &c->holds);
  return set;
}

// Returns whether it excludes every wrong example.
static bool cover(const ConstantTerms *t, const Labels *labels, const Comparisons *all, unsigned max_weight,
                  Comparisons *chosen) {
  ExampleSet good = labels->good, bad = labels->bad;
  for (const Comparison *best;
       chosen->count < MAX_COMPARISONS && size_of(&bad) && (best = best_comparison(t, all, max_weight, &good, &bad));) {
    vec_push(chosen, *best);
    intersect(&good, &best->holds);
    intersect(&bad, &best->holds);
  }
  for (uint32_t i = chosen->count; i--;) {
    ExampleSet without = allowed_by(chosen, labels->bad, &chosen->items[i]);
    if (!size_of(&without))
      vec_remove(chosen, i);
  }
  return !size_of(&bad) && size_of(&good) >= MIN_KEPT;
}

// An intricate precondition can fit the examples by chance, so it must keep many more of them than a simple one.
bool learn_precondition(const ConstantTerms *t, const Labels *labels, Comparisons *precondition) {
  Comparisons all = size_of(&labels->bad) ? list_comparisons(t) : (Comparisons){0}, chosen = {0};
  int best_score = INT32_MIN;
  for (unsigned max_weight = 2; max_weight <= MAX_WEIGHT; max_weight++, chosen.count = 0) {
    if (!cover(t, labels, &all, max_weight, &chosen))
      continue;
    ExampleSet kept = allowed_by(&chosen, labels->good, NULL);
    int score = (int)size_of(&kept);
    VEC_EACH (c, &chosen)
      score -= (int)(EXAMPLES_PER_WEIGHT * comparison_weight(t, c));
    if (score > best_score)
      vec_assign(precondition, &chosen);
    best_score = MAX(best_score, score);
  }
  vec_free(&all);
  vec_free(&chosen);
  return best_score > INT32_MIN;
}
