#include "smt/solver/ladder.h"

#include "smt/term/falsify.h"

enum {
  BRIEF_SHARE = 20,
  LEAST_WASTED_SHARE = 7,
  ARITHMETIC_SHARE = 10,
  MAX_ARITHMETIC_WORK = 80000,
  WASTED_WORK_IN_BUDGETS = 2
};
// The normalizer's allowance for one goal. It has a floor, since a small budget is meant to keep Z3 out, not this.
enum { LEAST_STEPS = 500000, STEPS_ONCE_SPENT = 20000, BUDGET_PER_STEP = 10, WASTED_STEPS_IN_ALLOWANCES = 4 };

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
  kernel_free(&ladder->kernel);
  vec_free(&ladder->log.steps);
  vec_free(&ladder->log.premises);
}

void ladder_begin_check(Ladder *ladder) {
  ladder->highest = RUNG_SAME_TERMS;
  ladder->wasted_work_left = (int64_t)ladder->budget * WASTED_WORK_IN_BUDGETS;
  ladder->normalizer.step_limit = MAX(ladder->budget / BUDGET_PER_STEP, LEAST_STEPS);
  ladder->wasted_steps_left = (int64_t)ladder->normalizer.step_limit * WASTED_STEPS_IN_ALLOWANCES;
}

bool ladder_can_speculate(const Ladder *ladder) {
  return ladder->wasted_work_left > 0 && ladder->wasted_steps_left > 0;
}

ProofMark ladder_mark(const Ladder *ladder) {
  const Certificate *certificate = &ladder->kernel.library.certificate;
  return (ProofMark){certificate->pending.count, certificate->invariants.count, ladder->unconfirmed};
}

void ladder_abandon(Ladder *ladder, ProofMark mark) {
  ladder->kernel.library.certificate.pending.count = mark.cited;
  ladder->kernel.library.certificate.invariants.count = mark.described;
  ladder->unconfirmed = mark.unconfirmed;
}

static bool proved_at(Ladder *ladder, Rung rung) {
  ladder->highest = MAX(ladder->highest, rung);
  return true;
}

static SolverAnswer ask(Ladder *ladder, Term formula, Query query) {
  if (formula == TERM_FALSE)
    return SOLVER_UNSAT;
  ladder->solver_queries++;
  SolverAnswer answer = solver_check(ladder->solver, &ladder->terms, formula, query);
  // Z3 counts little for making the circuits, which is most of what a brief query costs.
  if (answer == SOLVER_UNKNOWN)
    ladder->wasted_work_left -= (int64_t)MAX(query.budget, ladder->budget / LEAST_WASTED_SHARE);
  if (answer == SOLVER_UNSAT)
    proved_at(ladder, query.abstract_arithmetic ? RUNG_ABSTRACT_Z3 : RUNG_EXACT_Z3);
  return answer;
}

static void note(Ladder *ladder, Confirmation confirmation) {
  ladder->unconfirmed |= confirmation != Z3_CONFIRMS;
  ladder->contradicted |= confirmation == Z3_DISAGREES;
}

// A formula means what the IR does only if every rewrite that went into building it was right.
static void confirm_formula(Ladder *ladder, Term violation, Query query) {
  if (!ladder->terms.log)
    return;
  note(ladder, kernel_confirm_constructors(&ladder->kernel, &ladder->terms, ladder->log.steps.count));
  library_cite_obligation(&ladder->kernel.library, &ladder->terms, violation, query);
}

SolverAnswer ladder_ask(Ladder *ladder, Term formula, Query query) {
  SolverAnswer answer = ask(ladder, formula, query);
  if (answer == SOLVER_UNSAT)
    confirm_formula(ladder, formula, query);
  return answer;
}

bool ladder_finds_model(Ladder *ladder, Term formula) {
  Query query = {.budget = ladder->budget / BRIEF_SHARE};
  return formula != TERM_FALSE && solver_check(ladder->solver, &ladder->terms, formula, query) == SOLVER_SAT;
}

typedef struct {
  Term assumption, goal, violation;
  uint32_t first_step; // of its derivation, in the log
} Obligation;

static Cache *keyed(Cache *cache, CacheKeyKind kind, const Terms *terms, Term violation) {
  cache_begin_key(cache, kind);
  cache_add_formula(cache, terms, violation);
  return cache;
}

// The violation before any rewriting, which is all that a confirmed derivation speaks of.
static Term as_stated(Terms *terms, const Obligation *o) {
  return term_raw(terms, T_AND, o->assumption, term_raw(terms, T_NOT, o->goal, 0));
}

static Cache *confirmed_obligations(Ladder *ladder, const Obligation *o) {
  return keyed(&ladder->cache, KEY_CONFIRMED_OBLIGATION, &ladder->terms, as_stated(&ladder->terms, o));
}

// Where the kernel does not accept the derivation, Z3 gets the obligation itself.
static void confirm_derivation(Ladder *ladder, const Obligation *o, bool is_costly) {
  Library *library = &ladder->kernel.library;
  if (!ladder->terms.log ||
      (!library->certificate.folder && cache_lookup(confirmed_obligations(ladder, o), false) == CACHE_VALID))
    return;
  ProofMark before = ladder_mark(ladder);
  Confirmation confirmation = Z3_CONFIRMS;
  if (!kernel_accepts(&ladder->kernel, &ladder->terms, o->first_step, o->assumption, o->goal)) {
    ProofStep whole = {.law = LAW_SOLVED, .conclusion = {as_stated(&ladder->terms, o), TERM_FALSE}};
    ladder_abandon(ladder, before);
    confirmation = library_confirm(library, &ladder->terms, &ladder->log, &whole);
  }
  note(ladder, confirmation);
  if (confirmation == Z3_CONFIRMS && !library->certificate.folder)
    cache_store(&ladder->cache, CACHE_VALID, is_costly);
}

// What was learned follows from the assumption, and under it the rest equals the goal, so `unsat` carries over.
// So it does with multiplication uninterpreted, since the real one is among its interpretations.
static SolverAnswer solve(Ladder *ladder, const Obligation *o, Query query) {
  Terms *terms = &ladder->terms;
  const Equations *learned = &ladder->normalizer.learned;
  ladder->normalizer.steps = 0;
  Term rest = normalizer_reduce(&ladder->normalizer, o->assumption, o->goal);
  if (terms->log)
    term_log(terms, LAW_SOLVED, (Equation){rest, TERM_TRUE}, 0, learned->items, learned->count);
  uint32_t derived = ladder->log.steps.count;
  Term narrowed = term_not(terms, rest);
  VEC_EACH (fact, learned)
    narrowed = term_and(terms, narrowed, fact->right == TERM_TRUE ? fact->left : term_not(terms, fact->left));
  ladder->log.steps.count = derived;
  if (narrowed != TERM_FALSE && !term_has_floats(terms, narrowed)) {
    ladder->solver_queries++;
    SolverAnswer answer = solver_check_arithmetic(ladder->solver, terms, narrowed,
                                                  MIN(ladder->budget / ARITHMETIC_SHARE, MAX_ARITHMETIC_WORK));
    if (answer == SOLVER_UNSAT)
      proved_at(ladder, RUNG_EXACT_Z3);
    if (answer != SOLVER_UNKNOWN)
      return answer;
  }
  Query abstract = {.budget = ladder->budget / BRIEF_SHARE, .abstract_arithmetic = true};
  if (term_has_hard_arithmetic(terms, narrowed) && ask(ladder, narrowed, abstract) == SOLVER_UNSAT)
    return SOLVER_UNSAT;
  return ask(ladder, narrowed, query);
}

static bool climb(Ladder *ladder, const Obligation *o, Effort effort) {
  Terms *terms = &ladder->terms;
  ladder->normalizer.steps = 0;
  if (!ladder->paranoid && normalizer_prove_by_cases(&ladder->normalizer, o->assumption, o->goal)) {
    confirm_derivation(ladder, o, false);
    return proved_at(ladder, RUNG_NORMALIZER);
  }
  ladder->wasted_steps_left -= (int64_t)ladder->normalizer.steps;
  // Easy goals can still be proved.
  if (ladder->wasted_steps_left <= 0)
    ladder->normalizer.step_limit = STEPS_ONCE_SPENT;
  if (effort == EFFORT_REWRITE)
    return false;
  ladder->log.steps.count = o->first_step;
  CacheAnswer cached =
      ladder->paranoid ? CACHE_MISS : cache_lookup(keyed(&ladder->cache, KEY_OBLIGATION, terms, o->violation), true);
  if (cached == CACHE_INVALID)
    return false;
  if (cached == CACHE_VALID && (!terms->log || (!ladder->kernel.library.certificate.folder &&
                                                cache_lookup(confirmed_obligations(ladder, o), true) == CACHE_VALID)))
    return proved_at(ladder, RUNG_CACHE);
  if (ladder->wasted_work_left <= 0 || formula_is_easily_true(terms, o->violation))
    return false;
  Query query = {.budget = effort == EFFORT_FULL ? ladder->budget : ladder->budget / BRIEF_SHARE};
  if (ladder->paranoid)
    return ask(ladder, o->violation, query) == SOLVER_UNSAT;
  SolverAnswer answer = solve(ladder, o, query);
  if (answer != SOLVER_UNKNOWN)
    cache_store(keyed(&ladder->cache, KEY_OBLIGATION, terms, o->violation),
                answer == SOLVER_UNSAT ? CACHE_VALID : CACHE_INVALID, true);
  if (answer == SOLVER_UNSAT)
    confirm_derivation(ladder, o, true);
  return answer == SOLVER_UNSAT;
}

bool ladder_prove(Ladder *ladder, Term assumption, Term goal, Effort effort) {
  Terms *terms = &ladder->terms;
  Obligation o = {assumption, goal, term_and(terms, assumption, term_not(terms, goal)), 0};
  o.first_step = ladder->log.steps.count;
  bool proved = o.violation == TERM_FALSE || climb(ladder, &o, effort);
  ladder->log.steps.count = o.first_step;
  if (!proved)
    return false;
  confirm_formula(ladder, o.violation, (Query){0});
  ladder->log.steps.count = 0; // the next goal on these terms is part of the same proof
  return true;
}
