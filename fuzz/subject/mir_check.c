#include "fuzz/subject/mir_check.h"

enum { QUERY_WORK = 100000, ARITHMETIC_WORK = 10000 }; // nearly every query that Z3 decides takes less

static Outcome not_understood(const Error *why) {
  return outcome_undecided(VERDICT_UNSUPPORTED, why->message, "--mir does not handle %s", why->message);
}

static bool is_in_haste(const Checker *checker) { return checker->options.budget <= MIR_BUDGET; }

// Only whether it is proved matters. A counterexample is kept, to be tried on the exact form.
static Outcome check_weakened(const MirCheck *c, Checker *checker, LiftForm form) {
  LiftRequest request = c->request;
  Lifted lifted;
  Outcome outcome = {.verdict = VERDICT_REFUTED};
  bool was_terse = checker->options.terse;
  Function *tidied = mir_tidied_source(c->source, c->request.mir);
  if (form == LIFT_UNFROZEN && c->request.stage == MIR_ISEL)
    mir_define_source(tidied);
  request.form = form;
  request.source = tidied;
  Aim usual = checker->options.aim;
  if (usual == AIM_DECIDE && is_in_haste(checker))
    checker->options.aim = AIM_REFUTE;
  checker->options.terse = true;
  if (mir_lift(&request, &lifted, &(Error){0})) {
    outcome = check_pair(checker, tidied, lifted.function);
    if (outcome.verdict == VERDICT_REFUTED)
      model_assign(&checker->last_counterexample, &checker->replay.model, NULL);
  }
  checker->options.terse = was_terse;
  checker->options.aim = usual;
  lifted_free(&lifted);
  function_free(tidied);
  return outcome;
}

static Outcome check_exact(MirCheck *c, Checker *checker, Aim aim) {
  Aim usual = checker->options.aim;
  checker->options.aim = aim;
  Outcome outcome = check_pair(checker, c->source, c->exact.function);
  checker->options.aim = usual;
  if (outcome.verdict == VERDICT_REFUTED)
    c->witness = witness_of_replay(&checker->replay, c->source, c->exact.function);
  return outcome;
}

// It is freed unless it is.
static bool is_refutation(Outcome *outcome) {
  if (outcome->verdict == VERDICT_REFUTED)
    return true;
  outcome_free(outcome);
  return false;
}

static bool has_flags(const MirFunction *mir) {
  VEC_EACH (instruction, &mir->instructions)
    if (instruction->flags)
      return true;
  return false;
}

// A flag often breaks only where arbitrary bits are extreme, as a run seldom makes them.
static bool extremes_refute(MirCheck *c, Checker *checker, Outcome *outcome) {
  for (Filling filling = 0; filling < FILLING_COUNT && !c->request.drops_flags && has_flags(&c->mir); filling++) {
    MirCheck filled = {.source = c->source};
    bool is_refuted = mir_lift(&c->request, &filled.exact, &(Error){0});
    if (is_refuted) {
      lifted_fill(&filled.exact, filling);
      *outcome = check_exact(&filled, checker, AIM_REFUTE_BY_RUNNING);
      is_refuted = is_refutation(outcome);
    }
    lifted_free(is_refuted ? &c->exact : &filled.exact);
    if (is_refuted) {
      c->exact = filled.exact;
      c->witness = filled.witness;
      return true;
    }
  }
  return false;
}

static bool runs_refute(MirCheck *c, Checker *checker, Outcome *outcome) {
  *outcome = check_exact(c, checker, AIM_REFUTE_BY_RUNNING);
  return is_refutation(outcome) || extremes_refute(c, checker, outcome);
}

// The weakest form is the easiest to prove. What refutes it may be no more than its weakness.
static Outcome check_forms(MirCheck *c, Checker *checker) {
  static const LiftForm forms[] = {LIFT_UNFROZEN, LIFT_WEAKENED};
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    Outcome weak = check_weakened(c, checker, forms[i]), exact;
    bool is_refuted = weak.verdict != VERDICT_PROVED && runs_refute(c, checker, &exact);
    if (!is_refuted && weak.verdict != VERDICT_REFUTED)
      return weak;
    outcome_free(&weak);
    if (is_refuted)
      return exact;
  }
  return check_exact(c, checker, checker->options.aim);
}

// Once Z3 has given up on one query of a function, such as a division by a constant, it seldom decides the others.
static Outcome decide(MirCheck *c, Checker *checker) {
  Error why;
  if (!mir_lift(&c->request, &c->exact, &why))
    return not_understood(&why);
  // After selection every address is an integer, and longer queries on integers cost much and decide little.
  uint64_t arithmetic_work = c->request.stage == MIR_ISEL ? ARITHMETIC_WORK : QUERY_WORK;
  if (is_in_haste(checker))
    solver_set_limit(checker->ladder.solver, (SolverLimit){QUERY_WORK, arithmetic_work, 1});
  Outcome outcome = check_forms(c, checker);
  solver_set_limit(checker->ladder.solver, (SolverLimit){0});
  return outcome;
}

// A flag that is wrongly kept is common, and must not hide a fault that would be there without it.
static void look_behind_flags(MirCheck *c, Checker *checker) {
  MirCheck bare = {.request = c->request, .source = c->source};
  bare.request.drops_flags = true;
  bare.outcome = decide(&bare, checker);
  bool fails = bare.outcome.verdict == VERDICT_REFUTED;
  c->is_right_without_flags = bare.outcome.verdict == VERDICT_PROVED;
  outcome_free(fails ? &c->outcome : &bare.outcome);
  lifted_free(fails ? &c->exact : &bare.exact);
  witness_free(fails ? c->witness : bare.witness);
  if (!fails)
    return;
  c->witness = bare.witness;
  c->request = bare.request;
  c->exact = bare.exact;
  c->outcome = bare.outcome;
}

void mir_check(MirCheck *c, Checker *checker, const Function *f, const char *document, LiftRequest like) {
  Error why;
  *c = (MirCheck){.request = {.mir = &c->mir,
                              .target = mir_target_for(ir_text(f, f->module->triple), like.stage, &why),
                              .stage = like.stage,
                              .llvm_version = like.llvm_version,
                              .drops_flags = like.drops_flags}};
  if (!c->request.target || !mir_function_read(&c->mir, document, &why) ||
      !(c->request.source = c->source = mir_source(f, c->request.target, &why))) {
    c->outcome = not_understood(&why);
    return;
  }
  c->outcome = decide(c, checker);
  if (c->outcome.verdict == VERDICT_REFUTED && !like.drops_flags && has_flags(&c->mir))
    look_behind_flags(c, checker);
}

void mir_check_free(MirCheck *c) {
  witness_free(c->witness);
  mir_function_free(&c->mir);
  function_free(c->source);
  lifted_free(&c->exact);
  outcome_free(&c->outcome);
}
