// Z3's contexts, budgets and models.
#include "smt/solver/translate.h"

#include "engine/support/alarm.h"

// A context keeps every expression that was made in it, and costs about as much to make as ten small queries.
enum {
  SETUP_WORK = 10000,
  FLOAT_WORK_FACTOR = 5,
  MAX_CONTEXT_TERMS = 50000,
  MAX_CORE_CIRCUIT = 1 << 19, // four divisions of 128 bits, which take about a gigabyte
  BACKSTOP_UNITS_PER_MILLISECOND = 500,
  MIN_BACKSTOP_MILLISECONDS = 1000,
  BACKSTOP_MEGABYTES = 1500
};

struct Solver {
  Z3_context z3;
  Z3_model model;
  uint64_t terms_seen, context_work; // in this context
  uint64_t work;
  SolverLimit limit;
};

Solver *solver_new(void) { return NEW(Solver, 1); }

static void drop_model(Solver *solver) {
  if (solver->model)
    Z3_model_dec_ref(solver->z3, solver->model);
  solver->model = NULL;
}

static void drop_context(Solver *solver) {
  drop_model(solver);
  if (solver->z3)
    Z3_del_context(solver->z3);
  *solver = (Solver){.work = solver->work, .limit = solver->limit};
}

void solver_free(Solver *solver) {
  if (solver)
    drop_context(solver);
  free(solver);
}

static void open_context(Solver *solver) {
  if (solver->terms_seen > MAX_CONTEXT_TERMS)
    drop_context(solver);
  if (solver->z3)
    return;
  Z3_config config = Z3_mk_config();
  solver->z3 = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(solver->z3, NULL); // an error leaves the query undecided
}

static Z3_context prepare(Solver *solver, uint64_t terms) {
  drop_model(solver);
  open_context(solver);
  solver->terms_seen += terms;
  return solver->z3;
}

static Z3_tactic held(Z3_context z3, Z3_tactic tactic) {
  Z3_tactic_inc_ref(z3, tactic);
  return tactic;
}

typedef Z3_tactic (*Combinator)(Z3_context, Z3_tactic, Z3_tactic);

// Releases both parts.
static Z3_tactic combine(Z3_context z3, Combinator combinator, Z3_tactic first, Z3_tactic second) {
  Z3_tactic both = held(z3, combinator(z3, first, second));
  Z3_tactic_dec_ref(z3, first);
  Z3_tactic_dec_ref(z3, second);
  return both;
}

static Z3_tactic chain(Z3_context z3, const char *const *names) {
  Z3_tactic first = held(z3, Z3_mk_tactic(z3, *names));
  return names[1] ? combine(z3, Z3_tactic_and_then, first, chain(z3, names + 1)) : first;
}

// The SAT solver is several times faster than the SMT core here, but only takes a formula whose functions could be
// expanded away.
static Z3_tactic ground_tactic(Z3_context z3, const char *core) {
  Z3_tactic prepare = chain(z3, (const char *[]){"simplify", "propagate-values", "solve-eqs", "simplify",
                                                 "ackermannize_bv", "simplify", NULL});
  Z3_tactic blast = chain(z3, (const char *[]){"solve-eqs", "elim-uncnstr", "simplify", "bit-blast", "sat", NULL}),
            general = chain(z3, (const char *[]){core, NULL});
  Z3_probe is_plain = Z3_mk_probe(z3, "is-qfbv");
  Z3_probe_inc_ref(z3, is_plain);
  Z3_tactic finish = held(z3, Z3_tactic_cond(z3, is_plain, blast, general));
  Z3_probe_dec_ref(z3, is_plain);
  Z3_tactic_dec_ref(z3, blast);
  Z3_tactic_dec_ref(z3, general);
  return combine(z3, Z3_tactic_and_then, prepare, finish);
}

static Z3_solver new_solver(Z3_context z3, const Terms *terms, Term formula, Query query) {
  // The SMT core heeds no limit while it builds a formula's circuits, so it must not be given large ones.
  const char *core =
      query.abstract_arithmetic || term_circuit_size(terms, formula) <= MAX_CORE_CIRCUIT ? "smt" : "fail";
  // Not qe-light, which can grow without bound and heeds neither the budget nor the timeout.
  Z3_tactic tactic =
      query.all_source_choices ? chain(z3, (const char *[]){"simplify", core, NULL}) : ground_tactic(z3, core);
  if (!query.all_source_choices && term_has_floats(terms, formula))
    tactic = combine(z3, Z3_tactic_and_then,
                     chain(z3, (const char *[]){"simplify", "propagate-values", "fpa2bv", NULL}), tactic);
  Z3_solver solver = Z3_mk_solver_from_tactic(z3, tactic);
  Z3_solver_inc_ref(z3, solver);
  Z3_tactic_dec_ref(z3, tactic);
  return solver;
}

static void set_limits(Z3_context z3, Z3_solver solver, uint64_t budget) {
  Z3_params params = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, params);
  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"), (unsigned)MIN(MAX(budget, 1), UINT32_MAX));
  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "max_memory"), BACKSTOP_MEGABYTES);
  Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
  Z3_solver_set_params(z3, solver, params);
  Z3_params_dec_ref(z3, params);
}

typedef struct {
  Z3_context z3;
  Z3_solver solver;
} RunningQuery;

static void interrupt_query(void *state) {
  const RunningQuery *query = state;
  Z3_solver_interrupt(query->z3, query->solver);
}

// Not Z3's own timeout: while one of those runs, Z3 4.8 makes fork spin in every other thread.
static Z3_lbool check_with_backstop(Z3_context z3, Z3_solver solver, uint64_t budget) {
  Alarm backstop;
  RunningQuery query = {z3, solver};
  alarm_set(&backstop, MIN_BACKSTOP_MILLISECONDS + budget / BACKSTOP_UNITS_PER_MILLISECOND, interrupt_query, &query);
  Z3_lbool result = Z3_solver_check(z3, solver);
  alarm_cancel(&backstop);
  return result;
}

static void count_work(Solver *solver, Z3_solver z3_solver) {
  Z3_context z3 = solver->z3;
  Z3_stats statistics = Z3_solver_get_statistics(z3, z3_solver);
  Z3_stats_inc_ref(z3, statistics);
  for (unsigned i = 0; i < Z3_stats_size(z3, statistics); i++) {
    if (strcmp(Z3_stats_get_key(z3, statistics, i), "rlimit count") != 0 || !Z3_stats_is_uint(z3, statistics, i))
      continue;
    uint32_t total = Z3_stats_get_uint_value(z3, statistics, i);
    solver->work += (uint32_t)(total - solver->context_work);
    solver->context_work = total;
  }
  solver->work += SETUP_WORK;
  Z3_stats_dec_ref(z3, statistics);
}

uint64_t solver_work(const Solver *solver) { return solver->work; }

void solver_set_limit(Solver *solver, SolverLimit limit) { solver->limit = limit; }

static bool has_given_up(const Solver *solver) { return solver->limit.work && !solver->limit.undecided; }

static SolverAnswer check_once(Solver *solver, const Terms *terms, Term formula, Query query) {
  Z3_context z3 = prepare(solver, terms->nodes.count);
  Z3_solver z3_solver = new_solver(z3, terms, formula, query);
  set_limits(z3, z3_solver, query.budget);
  Z3_solver_assert(z3, z3_solver, translate_formula(z3, terms, formula, query));
  Z3_lbool result = Z3_get_error_code(z3) == Z3_OK ? check_with_backstop(z3, z3_solver, query.budget) : Z3_L_UNDEF;
  if (Z3_get_error_code(z3) != Z3_OK)
    result = Z3_L_UNDEF;
  if (result == Z3_L_TRUE && (solver->model = Z3_solver_get_model(z3, z3_solver)))
    Z3_model_inc_ref(z3, solver->model);
  count_work(solver, z3_solver);
  Z3_solver_dec_ref(z3, z3_solver);
  if (result == Z3_L_FALSE)
    return SOLVER_UNSAT;
  return solver->model ? SOLVER_SAT : SOLVER_UNKNOWN;
}

static bool quantifies_floats(const Terms *terms, Term formula) {
  IdList order = {0};
  bool does = false;
  terms_under(terms, formula, &order);
  VEC_EACH (t, &order)
    does |= term_is_float(term_node(terms, *t)) && term_node(terms, *t)->has_source_choice;
  vec_free(&order);
  return does;
}

SolverAnswer solver_check(Solver *solver, const Terms *terms, Term formula, Query query) {
  // Z3 4.8 finds models of these that are none.
  if (has_given_up(solver) || (query.all_source_choices && quantifies_floats(terms, formula)))
    return SOLVER_UNKNOWN;
  if (solver->limit.work)
    query = (Query){MIN(query.budget, solver->limit.work), query.abstract_arithmetic, query.all_source_choices,
                    query.is_portable, false};
  // Z3 counts little of what it spends on the circuits of floats.
  if (!query.abstract_arithmetic && term_has_floats(terms, formula) && term_has_hard_arithmetic(terms, formula))
    query = (Query){.budget = query.budget / FLOAT_WORK_FACTOR, .all_source_choices = query.all_source_choices};
  bool reused = solver->z3 && solver->terms_seen <= MAX_CONTEXT_TERMS;
  SolverAnswer answer = check_once(solver, terms, formula, query);
  if (answer != SOLVER_UNKNOWN)
    return answer;
  // The work that a query takes depends on what the context has seen, and a verdict should not.
  drop_context(solver);
  solver->limit.undecided -= solver->limit.undecided != 0;
  if (!reused || !query.retry_fresh)
    return answer;
  answer = check_once(solver, terms, formula, query);
  if (answer == SOLVER_UNKNOWN)
    drop_context(solver);
  return answer;
}

// On these formulas Z3's older arithmetic solver, without relevancy, is several times as fast as its default.
static void prefer_simplex(Z3_context z3, Z3_solver z3_solver) {
  enum { SIMPLEX = 2 };
  Z3_params params = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, params);
  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "arith.solver"), SIMPLEX);
  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "relevancy"), 0);
  Z3_solver_set_params(z3, z3_solver, params);
  Z3_params_dec_ref(z3, params);
}

SolverAnswer solver_check_arithmetic(Solver *solver, const Terms *terms, Term formula, uint64_t budget) {
  // Z3 counts a pivot as one unit, however large the tableau is.
  enum { MAX_ARITHMETIC_TERMS = 600 };
  if (has_given_up(solver) || term_size(terms, formula) > MAX_ARITHMETIC_TERMS)
    return SOLVER_UNKNOWN;
  if (solver->limit.work)
    budget = MIN(budget, solver->limit.arithmetic_work);
  Z3_context z3 = prepare(solver, terms->nodes.count);
  Z3_solver z3_solver = Z3_mk_simple_solver(z3);
  Z3_solver_inc_ref(z3, z3_solver);
  set_limits(z3, z3_solver, budget);
  prefer_simplex(z3, z3_solver);
  bool is_exact;
  Z3_solver_assert(z3, z3_solver, translate_to_arithmetic(z3, terms, formula, &is_exact));
  Z3_lbool result = Z3_get_error_code(z3) == Z3_OK ? check_with_backstop(z3, z3_solver, budget) : Z3_L_UNDEF;
  if (Z3_get_error_code(z3) != Z3_OK)
    result = Z3_L_UNDEF;
  count_work(solver, z3_solver);
  Z3_solver_dec_ref(z3, z3_solver);
  if (result == Z3_L_FALSE)
    return SOLVER_UNSAT;
  return result == Z3_L_TRUE && is_exact ? SOLVER_SAT : SOLVER_UNKNOWN;
}

static Bits answer_from_model(void *state, const InputSymbol *input) {
  Solver *solver = state;
  Z3_ast value;
  Bits bits = 0;
  if (Z3_model_eval(solver->z3, solver->model, translate_symbol(solver->z3, input), true, &value) &&
      Z3_is_numeral_ast(solver->z3, value))
    parse_bits(Z3_get_numeral_string(solver->z3, value), &bits);
  return bits;
}

Oracle solver_model(Solver *solver) {
  REQUIRE(solver->model);
  return (Oracle){answer_from_model, solver};
}

static void print_script(Z3_context z3, Buffer *out, const char *logic, Z3_ast formula) {
  buffer_add(out, Z3_benchmark_to_smtlib_string(z3, "unsat means that the claim holds", logic, "unknown", "", 0, NULL,
                                                formula));
}

void solver_print(Solver *solver, Buffer *out, const Terms *terms, Term formula, Query query) {
  Z3_context z3 = prepare(solver, terms->nodes.count);
  const char *logic = query.all_source_choices ? "UFBV" : "QF_UFBV";
  query.is_portable = true;
  print_script(z3, out, term_has_floats(terms, formula) ? "ALL" : logic, translate_formula(z3, terms, formula, query));
}

bool solver_simplifies_to_false(Solver *solver, const Terms *terms, Term formula) {
  Z3_context z3 = prepare(solver, terms->nodes.count);
  Z3_params params = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, params);
  Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "som"), true); // sums of products
  Z3_ast simpler = Z3_simplify_ex(z3, translate_formula(z3, terms, formula, (Query){0}), params);
  bool is_false = Z3_get_error_code(z3) == Z3_OK && Z3_get_bool_value(z3, simpler) == Z3_L_FALSE;
  Z3_params_dec_ref(z3, params);
  return is_false;
}

static Z3_ast translate_shape(Solver *solver, const Shape *shape, Theory theory) {
  enum { TERMS_PER_NODE = 20 };
  Z3_context z3 = prepare(solver, (uint64_t)TERMS_PER_NODE * shape->nodes.count);
  return theory == THEORY_BITS ? translate_bit_by_bit(z3, shape) : translate_over_integers(z3, shape);
}

bool solver_proves_shape(Solver *solver, const Shape *shape, Theory theory, uint64_t budget) {
  Z3_ast formula = translate_shape(solver, shape, theory);
  Z3_context z3 = solver->z3;
  Z3_solver z3_solver = Z3_mk_simple_solver(z3);
  Z3_solver_inc_ref(z3, z3_solver);
  set_limits(z3, z3_solver, budget);
  Z3_solver_assert(z3, z3_solver, formula);
  bool proved = Z3_get_error_code(z3) == Z3_OK && check_with_backstop(z3, z3_solver, budget) == Z3_L_FALSE &&
                Z3_get_error_code(z3) == Z3_OK;
  Z3_solver_dec_ref(z3, z3_solver);
  return proved;
}

void solver_print_shape(Solver *solver, Buffer *out, const Shape *shape, Theory theory) {
  Z3_ast formula = translate_shape(solver, shape, theory);
  print_script(solver->z3, out, "QF_UFLIA", formula);
}

SolverAnswer solver_check_script(Solver *solver, const char *script, uint64_t budget, const StringList *wanted,
                                 uint64_t *values) {
  drop_context(solver);
  Z3_context z3 = prepare(solver, MAX_CONTEXT_TERMS + 1); // so that the next query does not inherit it either
  Z3_solver z3_solver = Z3_mk_simple_solver(z3);
  Z3_solver_inc_ref(z3, z3_solver);
  set_limits(z3, z3_solver, budget);
  Z3_solver_from_string(z3, z3_solver, script);
  Z3_lbool result = Z3_get_error_code(z3) == Z3_OK ? check_with_backstop(z3, z3_solver, budget) : Z3_L_UNDEF;
  if (Z3_get_error_code(z3) != Z3_OK)
    result = Z3_L_UNDEF;
  if (result == Z3_L_TRUE && (solver->model = Z3_solver_get_model(z3, z3_solver)))
    Z3_model_inc_ref(z3, solver->model);
  for (uint32_t i = 0; solver->model && i < wanted->count; i++) {
    Z3_ast value, name = Z3_mk_const(z3, Z3_mk_string_symbol(z3, wanted->items[i]), Z3_mk_int_sort(z3));
    if (!Z3_model_eval(z3, solver->model, name, true, &value) || !Z3_get_numeral_uint64(z3, value, &values[i]))
      values[i] = 0;
  }
  count_work(solver, z3_solver);
  Z3_solver_dec_ref(z3, z3_solver);
  if (result == Z3_L_FALSE)
    return SOLVER_UNSAT;
  return solver->model ? SOLVER_SAT : SOLVER_UNKNOWN;
}

const char *solver_version(void) { return Z3_get_full_version(); }
