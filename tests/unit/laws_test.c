// The kernel accepts what the rewriting of random terms logs, under every law, and nothing that is false.
#include "engine/support/random.h"
#include "smt/solver/ladder.h"
#include "smt/term/falsify.h"

#include "tests/unit/unit.h"

#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 1500, FALSE_LEMMAS = 600, BUDGET = 1000000 };

typedef struct {
  Terms terms;
  Derivation log;
  Normalizer normalizer;
  Kernel kernel;
  Term assumed;
  Random random;
  IdList values[2], assumptions; // narrow and wide
  unsigned bits[2];
} Round;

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

// Returns a goal, and leaves its assumption in the round.
static Term begin_round(Round *r, bool is_small) {
  Terms *terms = &r->terms;
  terms_reset(terms);
  r->values[0].count = r->values[1].count = r->assumptions.count = 0;
  r->bits[0] = 1 + random_below(&r->random, is_small ? 5 : 64);
  r->bits[1] = r->bits[0] + 1 + random_below(&r->random, is_small ? 4 : 64);
  for (uint32_t i = 0; i < 4; i++)
    vec_push(&r->values[i / 3], term_symbol(terms, SYMBOL_UNKNOWN, i, r->bits[i / 3]));
  Term wide = r->values[1].items[0],
       goal = term_equal(terms, wide, term_add_constant(terms, term_add_constant(terms, wide, 1), 2));
  goal = term_or(terms, goal,
                 term_differs(terms, term_with(terms, T_SHL, wide, 1), term_binary(terms, T_ADD, wide, wide)));
  for (unsigned i = 1 + random_below(&r->random, 2); i--;)
    goal = term_binary(terms, T_XOR, goal, grow(r));
  r->assumed = TERM_TRUE;
  VEC_EACH (fact, &r->assumptions)
    r->assumed = term_and(terms, r->assumed, *fact);
  return goal;
}

static int open_round(void **state) {
  Round *r = *state = NEW(Round, 1);
  r->random.state = 1;
  r->terms.log = &r->log;
  terms_reset(&r->terms);
  r->normalizer.terms = &r->terms;
  library_init(&r->kernel.library, BUDGET, NULL, NULL);
  return 0;
}

static int close_round(void **state) {
  Round *r = *state;
  kernel_free(&r->kernel);
  normalizer_free(&r->normalizer);
  terms_free(&r->terms);
  vec_free(&r->log.steps);
  vec_free(&r->log.premises);
  vec_free(&r->values[0]);
  vec_free(&r->values[1]);
  vec_free(&r->assumptions);
  free(r);
  return 0;
}

static void every_rewrite_is_confirmed(void **state) {
  Round *r = *state;
  unsigned by_law[LAW_COUNT] = {0};
  for (unsigned round = 0; round < ROUNDS; round++) {
    Term goal = begin_round(r, round % 2);
    uint32_t built = r->log.steps.count;
    assert_int_equal(kernel_confirm_constructors(&r->kernel, &r->terms, built), Z3_CONFIRMS);
    Term rest = normalizer_reduce(&r->normalizer, r->assumed, goal);
    term_equal(&r->terms, rest, rest);
    assert_true(kernel_accepts(&r->kernel, &r->terms, built, r->assumed, term_raw(&r->terms, T_EQ, goal, rest)));
    VEC_EACH (step, &r->log.steps)
      by_law[step->law]++;
  }
  for (Law law = 0; law < LAW_SOLVED; law++)
    if (!by_law[law])
      fail_msg("law %u is never met", law);
}

// Z3 is given narrower quotients, bounds in place of products and named distances, which must mean the same.
static void the_solver_computes_as_terms_do(void **state) {
  enum { QUERIES = 400 };
  Round *r = *state;
  Terms *terms = &r->terms;
  Solver *solver = solver_new();
  for (unsigned round = 0; round < QUERIES; round++) {
    static const TermOp ops[] = {T_MUL, T_UDIV, T_SDIV, T_UREM, T_SREM, T_DISTANCE, T_UMUL_WRAPS, T_SMUL_WRAPS};
    begin_round(r, round % 2);
    Term a = term_resize(terms, pick(r, 0), r->bits[1], random_percent(&r->random, 50));
    Term b = term_resize(terms, pick(r, 0), r->bits[1], random_percent(&r->random, 50));
    if (random_percent(&r->random, 50))
      b = term_like(terms, b, random_boundary_bits(&r->random, r->bits[1]));
    TermOp op = ONE_OF(ops, &r->random);
    Term result = term_binary(terms, op, op == T_DISTANCE ? term_binary(terms, T_ADD, a, pick(r, 1)) : a, b);
    IdList order = {0};
    TermValues values = {0};
    terms_under(terms, result, &order);
    terms_evaluate(terms, &order, valuation_oracle(&(Valuation){.run = round}), &values);
    Term differs = term_differs(terms, result, term_like(terms, result, values.items[result]));
    VEC_EACH (t, &order)
      if (term_op(terms, *t) == T_SYMBOL)
        differs = term_and(terms, differs, term_with(terms, T_EQ, *t, values.items[*t]));
    assert_int_equal(solver_check(solver, terms, differs, (Query){.budget = BUDGET}), SOLVER_UNSAT);
    vec_free(&order);
    vec_free(&values);
  }
  solver_free(solver);
}

// With every symbol fixed, a term can have its value, and can have another only where the translation is not exact.
static void integers_compute_as_terms_do(void **state) {
  enum { QUERIES = 600 };
  Round *r = *state;
  Terms *terms = &r->terms;
  Solver *solver = solver_new();
  unsigned exact = 0;
  for (unsigned round = 0; round < QUERIES; round++) {
    begin_round(r, round % 2);
    Term result =
        round % 3 ? term_binary(terms, T_AND + random_below(&r->random, TERM_OP_COUNT - T_AND), pick(r, 1), pick(r, 1))
                  : grow(r);
    IdList order = {0};
    TermValues values = {0};
    terms_under(terms, result, &order);
    terms_evaluate(terms, &order, valuation_oracle(&(Valuation){.run = round}), &values);
    Term fixed = TERM_TRUE, same = term_with(terms, T_EQ, result, values.items[result]);
    VEC_EACH (t, &order)
      if (term_op(terms, *t) == T_SYMBOL)
        fixed = term_and(terms, fixed, term_with(terms, T_EQ, *t, values.items[*t]));
    assert_int_not_equal(solver_check_arithmetic(solver, terms, term_and(terms, fixed, same), BUDGET), SOLVER_UNSAT);
    SolverAnswer other = solver_check_arithmetic(solver, terms, term_and(terms, fixed, term_not(terms, same)), BUDGET);
    assert_int_not_equal(other, SOLVER_SAT);
    exact += other == SOLVER_UNSAT;
    vec_free(&order);
    vec_free(&values);
  }
  assert_true(exact > QUERIES / 3);
  solver_free(solver);
}

static void search_finds_what_chance_does_not(void **state) {
  Terms *terms = &((Round *)*state)->terms;
  Term x = term_symbol(terms, SYMBOL_UNKNOWN, 0, 64), y = term_symbol(terms, SYMBOL_UNKNOWN, 1, 64);
  Term first = term_with(terms, T_EQ, term_with(terms, T_XOR, x, 0x123456789), 0xFEDCBA987);
  assert_true(formula_is_easily_true(
      terms, term_and(terms, first, term_with(terms, T_EQ, term_binary(terms, T_ADD, x, y), 77))));
  assert_false(formula_is_easily_true(terms, term_and(terms, first, term_with(terms, T_ULT, x, 9))));
}

static void damage(TermNode *node, Random *random) {
  if (node->op == T_CONSTANT)
    node->value = random_boundary_bits(random, node->bits);
  else if (node->op == T_ZEXT || node->op == T_SEXT)
    node->op = node->op == T_ZEXT ? T_SEXT : T_ZEXT;
  else if (node->op >= T_EQ)
    node->op = (uint8_t)(T_EQ + random_below(random, TERM_OP_COUNT - T_EQ));
  else if (node->op >= T_AND)
    node->op = (uint8_t)(T_AND + random_below(random, T_EQ - T_AND));
}

// A true lemma with one part changed is as near to true as a false one gets.
static void no_false_lemma_is_proved_for_every_width(void **state) {
  Round *r = *state;
  Library *library = &r->kernel.library;
  for (unsigned false_ones = 0; false_ones < FALSE_LEMMAS;) {
    Term goal = begin_round(r, true);
    uint32_t built = r->log.steps.count;
    normalizer_reduce(&r->normalizer, r->assumed, goal);
    if (built == r->log.steps.count)
      continue;
    const ProofStep *step = &r->log.steps.items[built + random_below(&r->random, r->log.steps.count - built)];
    if (step->law < LAW_CONSEQUENCE)
      continue;
    lemma_extract(&library->lemma, &r->terms, &r->log, step, CUT_IN_EXTENSIONS, KEEP_CONSTANTS);
    damage(&library->lemma.nodes.items[random_below(&r->random, library->lemma.nodes.count - 2)], &r->random);
    if (!formula_is_easily_true(&library->scratch, lemma_violation(&library->lemma, &library->scratch)) ||
        !shape_of(&library->shape, &library->lemma, random_below(&r->random, (DETAIL_SUMS | DETAIL_EDGES) + 1)))
      continue;
    false_ones++;
    assert_false(solver_proves_shape(library->solver, &library->shape, THEORY_INTEGERS, BUDGET));
    assert_false(shape_is_bitwise(&library->shape) &&
                 solver_proves_shape(library->solver, &library->shape, THEORY_BITS, BUDGET));
  }
}

static Term byte_below(Terms *terms, Bits limit) {
  return term_with(terms, T_ULT, term_symbol(terms, SYMBOL_UNKNOWN, 0, 8), limit);
}

static void a_spent_normalizer_gives_up(void **state) {
  Round *r = *state;
  Term small = byte_below(&r->terms, 4), goal = byte_below(&r->terms, 9);
  assert_true(normalizer_prove_by_cases(&r->normalizer, small, goal));
  r->normalizer.step_limit = 1;
  r->normalizer.steps = 2;
  assert_false(normalizer_prove_by_cases(&r->normalizer, small, goal));
  assert_false(normalizer_prove_by_cases(&r->normalizer, goal, small));
}

static void forged_derivations_are_rejected(void **state) {
  Round *r = *state;
  Terms *terms = &r->terms;
  Term small = byte_below(terms, 4), goal = byte_below(terms, 9);
  Equation fact = {small, TERM_TRUE};
  r->log.steps.count = 0;
  term_log(terms, LAW_RANGE, (Equation){goal, TERM_TRUE}, goal, &fact, 1);
  assert_true(kernel_accepts(&r->kernel, terms, 0, small, goal));
  assert_false(kernel_accepts(&r->kernel, terms, 0, TERM_TRUE, goal)); // the premise is not established

  ProofStep lemma = r->log.steps.items[0];
  r->log.steps.items[0] = (ProofStep){.kind = STEP_SPLIT, .conclusion = fact};
  for (unsigned i = 0; i < 2; i++) {
    vec_push(&r->log.steps, lemma);
    vec_push(&r->log.steps, (ProofStep){.kind = STEP_DONE});
  }
  assert_false(kernel_accepts(&r->kernel, terms, 0, TERM_TRUE, goal)); // the second case leans on the first

  r->log.steps.count = 0;
  term_log(terms, LAW_RANGE, (Equation){goal, TERM_TRUE}, goal, NULL, 0);
  assert_false(kernel_accepts(&r->kernel, terms, 0, small, goal)); // the lemma is false
  assert_int_equal(kernel_confirm_constructors(&r->kernel, terms, 1), Z3_DISAGREES);
}

static void an_ill_typed_term_is_never_made(void **state) {
  Terms *terms = &((Round *)*state)->terms;
  terms_reset(terms);
  Term x = term_symbol(terms, SYMBOL_UNKNOWN, 0, 8), nibble = term_symbol(terms, SYMBOL_UNKNOWN, 1, 4);
  const TermNode nodes[] = {{.op = T_ZEXT, .bits = 8, .operands = {x}},
                            {.op = T_ADD, .bits = 8, .operands = {nibble, x}},
                            {.op = T_ITE, .bits = 8, .operands = {nibble, x, x}},
                            {.op = T_CONSTANT, .bits = 4, .value = 16}};
  for (size_t i = 0; i < COUNT_OF(nodes); i++) {
    int status;
    pid_t child = fork();
    if (!child)
      _exit(!term_intern(terms, nodes[i]));
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
  }
}

static CacheAnswer look_up(Cache *cache, const Terms *terms, Term formula) {
  cache_begin_key(cache, KEY_OBLIGATION);
  cache_add_formula(cache, terms, formula);
  return cache_lookup(cache, false);
}

static void the_cache_compares_whole_obligations(void **state) {
  (void)state;
  Terms terms = {0};
  Cache cache = {0};
  terms_reset(&terms);
  Term x = term_symbol(&terms, SYMBOL_UNKNOWN, 0, 8), stored = term_with(&terms, T_ULT, x, 3),
       other = term_with(&terms, T_ULT, x, 4);
  assert_int_equal(look_up(&cache, &terms, other), CACHE_MISS);
  uint64_t other_hash = hash_bytes(cache.key.items, cache.key.count);
  assert_int_equal(look_up(&cache, &terms, stored), CACHE_MISS);
  cache_store(&cache, CACHE_VALID, false);
  map_put(&cache.keys.by_hash, other_hash, 1); // as if the two collided
  assert_int_equal(look_up(&cache, &terms, other), CACHE_MISS);
  assert_int_equal(look_up(&cache, &terms, stored), CACHE_VALID);
  cache_free(&cache);
  terms_free(&terms);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(every_rewrite_is_confirmed, open_round, close_round),
      cmocka_unit_test_setup_teardown(no_false_lemma_is_proved_for_every_width, open_round, close_round),
      cmocka_unit_test_setup_teardown(the_solver_computes_as_terms_do, open_round, close_round),
      cmocka_unit_test_setup_teardown(integers_compute_as_terms_do, open_round, close_round),
      cmocka_unit_test_setup_teardown(search_finds_what_chance_does_not, open_round, close_round),
      cmocka_unit_test_setup_teardown(a_spent_normalizer_gives_up, open_round, close_round),
      cmocka_unit_test_setup_teardown(forged_derivations_are_rejected, open_round, close_round),
      cmocka_unit_test_setup_teardown(an_ill_typed_term_is_never_made, open_round, close_round),
      cmocka_unit_test(the_cache_compares_whole_obligations)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
