#include "smt/term/ladder.h"

#include "engine/support/random.h"

enum { CONCRETE_RUNS = 64, BRIEF_SHARE = 20, PATIENCE_IN_BUDGETS = 2 };

const char *rung_name(Rung rung) {
  static const char *const names[RUNG_COUNT] = {"same_terms",    "normalizer",  "cache",
                                                "concrete_runs", "z3_abstract", "z3_exact"};
  return names[rung];
}

void ladder_init(Ladder *ladder) {
  terms_reset(&ladder->terms);
  ladder->normalizer.terms = &ladder->terms;
  ladder->solver = solver_new();
}

void ladder_free(Ladder *ladder) {
  terms_free(&ladder->terms);
  normalizer_free(&ladder->normalizer);
  cache_free(&ladder->cache);
  solver_free(ladder->solver);
}

void ladder_begin_check(Ladder *ladder) {
  ladder->highest = RUNG_SAME_TERMS;
  ladder->patience = (int64_t)ladder->budget * PATIENCE_IN_BUDGETS;
}

static bool proved_at(Ladder *ladder, Rung rung) {
  ladder->highest = MAX(ladder->highest, rung);
  return true;
}

// The same question gets the same answer within a run, so that symbols are functions.
static Bits answer_at_random(void *state, const Question *question) {
  uint64_t run = *(const uint64_t *)state;
  Random random = {hash_bytes(question, sizeof *question) + run};
  switch (question->kind) {
  case ASK_OBJECT_BASE: return 64;
  case ASK_OBJECT_SIZE: return run % 4 ? bits_mask(question->bits) >> 1 : random_below(&random, 64);
  default:
    return question->bits == 1 ? random_percent(&random, run % 2 ? 50 : 5)
           : run % 3           ? random_boundary_bits(&random, question->bits)
                               : 64 + random_below(&random, 8);
  }
}

static bool fails_on_some_input(const Terms *terms, Term violation) {
  IdList order = {0};
  TermValues values = {0};
  bool fails = false;
  terms_under(terms, violation, &order);
  for (uint64_t run = 0; run < CONCRETE_RUNS && !fails; run++) {
    terms_evaluate(terms, &order, (Oracle){answer_at_random, &run}, &values);
    fails = values.items[violation];
  }
  vec_free(&order);
  vec_free(&values);
  return fails;
}

SolverAnswer ladder_ask(Ladder *ladder, Term formula, Query query) {
  if (formula == TERM_FALSE)
    return SOLVER_UNSAT;
  ladder->solver_queries++;
  SolverAnswer answer = solver_check(ladder->solver, &ladder->terms, formula, query);
  if (answer == SOLVER_UNKNOWN)
    ladder->patience -= (int64_t)query.budget;
  if (answer == SOLVER_UNSAT)
    proved_at(ladder, query.abstract_arithmetic ? RUNG_ABSTRACT_Z3 : RUNG_EXACT_Z3);
  return answer;
}

static SolverAnswer solve(Ladder *ladder, Term assumption, Term goal, Query query) {
  Terms *terms = &ladder->terms;
  Term narrowed = term_not(terms, normalizer_reduce(&ladder->normalizer, assumption, goal));
  VEC_EACH (fact, &ladder->normalizer.learned)
    narrowed = term_and(terms, narrowed, *fact);
  Query abstract = {.budget = ladder->budget / BRIEF_SHARE, .abstract_arithmetic = true};
  if (term_has_hard_arithmetic(terms, narrowed) && ladder_ask(ladder, narrowed, abstract) == SOLVER_UNSAT)
    return SOLVER_UNSAT;
  return ladder_ask(ladder, narrowed, query);
}

bool ladder_prove(Ladder *ladder, Term assumption, Term goal, Effort effort) {
  Terms *terms = &ladder->terms;
  Term violation = term_and(terms, assumption, term_not(terms, goal));
  if (violation == TERM_FALSE)
    return true;
  if (!ladder->paranoid && normalizer_prove_by_cases(&ladder->normalizer, assumption, goal))
    return proved_at(ladder, RUNG_NORMALIZER);
  if (effort == EFFORT_REWRITE)
    return false;
  CacheAnswer cached = ladder->paranoid ? CACHE_MISS : cache_lookup(&ladder->cache, terms, violation);
  if (cached != CACHE_MISS)
    return cached == CACHE_VALID && proved_at(ladder, RUNG_CACHE);
  if (ladder->patience <= 0 || fails_on_some_input(terms, violation))
    return false;
  Query query = {.budget = effort == EFFORT_FULL ? ladder->budget : ladder->budget / BRIEF_SHARE};
  if (ladder->paranoid)
    return ladder_ask(ladder, violation, query) == SOLVER_UNSAT;
  SolverAnswer answer = solve(ladder, assumption, goal, query);
  if (answer != SOLVER_UNKNOWN)
    cache_store(&ladder->cache, answer == SOLVER_UNSAT ? CACHE_VALID : CACHE_INVALID);
  return answer == SOLVER_UNSAT;
}
