// Every rewrite of a term that is made on random input is put to Z3, and each law must be met.
// lit/prove/multiplication.smt2 proves the facts about products and quotients at all widths.
#include "engine/support/random.h"
#include "smt/term/ladder.h"

#include "tests/unit/unit.h"

enum { ROUNDS = 6000, PROVED_FOR_EACH_KIND = 12, MAX_SOLVED_BITS = 9, RUNS = 40 };

typedef struct {
  Law law;
  Term before, after;
} Rewrite;

typedef struct {
  Terms terms;
  Random random;
  VEC(Rewrite) rewrites;
  IdList values[2], assumptions; // narrow and wide
  unsigned bits[2];
} Round;

static void note(void *state, Law law, Term before, Term after) {
  vec_push(&((Round *)state)->rewrites, (Rewrite){law, before, after});
}

static Term pick(Round *r, unsigned wide) {
  if (random_percent(&r->random, 25))
    return term_constant(&r->terms, r->bits[wide], random_boundary_bits(&r->random, r->bits[wide]));
  return r->values[wide].items[r->values[wide].count - 1 - random_below(&r->random, MIN(r->values[wide].count, 5))];
}

// The same operation at both widths, as promotion makes it, under some of the facts that flags give.
static Term grow(Round *r) {
  Terms *terms = &r->terms;
  Random *random = &r->random;
  Term a = pick(r, 0), b = pick(r, 0);
  bool is_signed = random_percent(random, 50);
  Term wide_a = random_percent(random, 80) ? term_resize(terms, a, r->bits[1], is_signed) : pick(r, 1),
       wide_b = random_percent(random, 80) ? term_resize(terms, b, r->bits[1], is_signed) : pick(r, 1);
  for (unsigned i = random_below(random, 4); i--;) {
    Term fact = term_binary(terms, T_EQ + random_below(random, TERM_OP_COUNT - T_EQ), a, b);
    vec_push(&r->assumptions, random_percent(random, 85) ? term_not(terms, fact) : fact);
  }
  TermOp op = T_AND + random_below(random, T_EQ - T_AND), predicate = T_EQ + random_below(random, TERM_OP_COUNT - T_EQ);
  Term narrow = term_binary(terms, op, a, b), wide = term_binary(terms, op, wide_a, wide_b),
       truth = term_binary(terms, predicate, wide_a, wide_b);
  vec_push(&r->values[0],
           random_percent(random, 80) ? narrow : term_resize(terms, term_not(terms, wide), r->bits[0], false));
  vec_push(&r->values[1], random_percent(random, 80) ? wide : term_ite(terms, truth, wide, wide_b));
  Term same = term_equal(terms, wide, term_resize(terms, narrow, r->bits[1], is_signed));
  return term_ite(terms, term_equal(terms, narrow, a), truth,
                  random_percent(random, 90) ? same : term_or(terms, same, term_not(terms, same)));
}

static Bits answer(void *state, const Question *question) { return random_boundary_bits(state, question->bits); }

static bool fails_on_some_input(Round *r, Term violation) {
  IdList order = {0};
  TermValues values = {0};
  bool fails = false;
  terms_under(&r->terms, violation, &order);
  for (unsigned run = 0; run < RUNS && !fails; run++) {
    terms_evaluate(&r->terms, &order, (Oracle){answer, &r->random}, &values);
    fails = values.items[violation];
  }
  vec_free(&order);
  vec_free(&values);
  return fails;
}

// Built with no rewriting, which is what is under test.
static Term raw(Round *r, TermOp op, Term a, Term b) {
  return term_intern(&r->terms, (TermNode){.op = (uint8_t)op, .bits = 1, .operands = {a, b}});
}

static void every_rewrite_is_valid(void **state) {
  (void)state;
  Round r = {.random = {1}};
  Normalizer normalizer = {.terms = &r.terms};
  Solver *solver = solver_new();
  unsigned proved[LAW_COUNT][TERM_OP_COUNT] = {0}, by_law[LAW_COUNT] = {0};
  for (unsigned round = 0; round < ROUNDS; round++) {
    terms_reset(&r.terms);
    r.terms.audit = (Audit){note, &r};
    r.rewrites.count = r.values[0].count = r.values[1].count = r.assumptions.count = 0;
    r.bits[0] = 1 + random_below(&r.random, round % 2 ? 5 : 64);
    r.bits[1] = r.bits[0] + 1 + random_below(&r.random, round % 2 ? 4 : 64);
    for (uint32_t i = 0; i < 4; i++)
      vec_push(&r.values[i / 3], term_symbol(&r.terms, ASK_UNKNOWN, i, r.bits[i / 3]));
    Term goal = TERM_FALSE, assumed = TERM_TRUE;
    for (unsigned i = 1 + random_below(&r.random, 3); i--;)
      goal = term_binary(&r.terms, T_XOR, goal, grow(&r));
    VEC_EACH (fact, &r.assumptions)
      assumed = term_and(&r.terms, assumed, *fact);
    uint32_t unconditional = r.rewrites.count;
    vec_push(&r.rewrites, (Rewrite){LAW_KNOWN, goal, normalizer_reduce(&normalizer, assumed, goal)});
    r.terms.audit = (Audit){0};
    for (uint32_t i = 0; i < r.rewrites.count; i++) {
      Rewrite rewrite = r.rewrites.items[i];
      Term violation = raw(&r, T_AND, i < unconditional ? TERM_TRUE : assumed,
                           raw(&r, T_NOT, raw(&r, T_EQ, rewrite.before, rewrite.after), 0));
      unsigned *count = &proved[rewrite.law][term_op(&r.terms, rewrite.before)];
      assert_false(fails_on_some_input(&r, violation));
      if (r.bits[1] > MAX_SOLVED_BITS || *count == PROVED_FOR_EACH_KIND)
        continue;
      assert_int_equal(solver_check(solver, &r.terms, violation, (Query){.budget = 100000000}), SOLVER_UNSAT);
      ++*count;
      by_law[rewrite.law]++;
    }
  }
  for (Law law = 0; law < LAW_COUNT; law++)
    assert_int_not_equal(by_law[law], 0);
  solver_free(solver);
  normalizer_free(&normalizer);
  terms_free(&r.terms);
}

static void the_cache_compares_whole_obligations(void **state) {
  (void)state;
  Terms terms = {0};
  Cache cache = {0};
  terms_reset(&terms);
  Term x = term_symbol(&terms, ASK_UNKNOWN, 0, 8), stored = term_with(&terms, T_ULT, x, 3),
       other = term_with(&terms, T_ULT, x, 4);
  assert_int_equal(cache_lookup(&cache, &terms, other), CACHE_MISS);
  uint64_t other_hash = hash_bytes(cache.key.items, cache.key.count);
  assert_int_equal(cache_lookup(&cache, &terms, stored), CACHE_MISS);
  cache_store(&cache, CACHE_VALID);
  map_put(&cache.keys.by_hash, other_hash, 1); // as if the two collided
  assert_int_equal(cache_lookup(&cache, &terms, other), CACHE_MISS);
  assert_int_equal(cache_lookup(&cache, &terms, stored), CACHE_VALID);
  cache_free(&cache);
  terms_free(&terms);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_rewrite_is_valid),
                                     cmocka_unit_test(the_cache_compares_whole_obligations)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
