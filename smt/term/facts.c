// Learning from assumptions, and proving a goal under them.
#include "smt/term/normalizer.h"

enum { MAX_CASE_DEPTH = 5, MAX_CASES = 64 };

static bool is_spent(const Normalizer *n) { return n->step_limit && n->steps > n->step_limit; }

static void record(Normalizer *n, Term t, Term equal) {
  if (t != equal && !term_is_constant(n->terms, t))
    map_put(&n->known, t, equal);
}

// Logs that `conclusion` follows from the truth value of `fact`.
static void infer(Normalizer *n, Term fact, bool holds, Equation conclusion) {
  if (n->terms->log && conclusion.left != conclusion.right)
    term_log(n->terms, LAW_CONSEQUENCE, conclusion, fact, &(Equation){fact, term_truth(holds)}, 1);
}

static void justify_bound(Normalizer *n, Term fact, bool holds, Term t, Bits maximum) {
  Terms *terms = n->terms;
  const TermNode comparison = *term_node(terms, fact);
  if (comparison.op == T_ULT && holds) {
    Term limit = comparison.operands[1], one = term_like(terms, limit, 1);
    infer(n, fact, true,
          (Equation){term_raw(terms, T_ULT, term_raw(terms, T_SUB, limit, one), comparison.operands[0]), TERM_FALSE});
    fact = term_raw(terms, T_ULT, term_binary(terms, T_SUB, limit, one), comparison.operands[0]);
    holds = false;
  }
  unsigned bits = bits_length(maximum);
  Term low = bits ? term_raw_resize(terms, t, bits, false) : TERM_FALSE;
  infer(n, fact, holds, (Equation){t, term_raw_resize(terms, low, term_bits(terms, t), false)});
  if (maximum == bits_mask(bits))
    return;
  Term limit = term_operand(terms, fact, 0);
  infer(n, fact, holds,
        (Equation){term_raw(terms, T_ULT, term_raw_resize(terms, limit, bits, false), low), TERM_FALSE});
  term_resize(terms, limit, bits, false); // logs its value
}

static void learn_bound(Normalizer *n, Term fact, bool holds, Term t, Bits maximum) {
  uint32_t premises = n->premises.count;
  bool is_news = maximum < value_maximum(n, t);
  n->premises.count = premises;
  if (!is_news)
    return;
  Terms *terms = n->terms;
  if (term_op(terms, t) == T_ZEXT)
    t = term_operand(terms, t, 0);
  Term low = maximum ? normal_resize(n, t, bits_length(maximum), false) : TERM_FALSE;
  if (maximum != bits_mask(bits_length(maximum)))
    map_put(&n->upper, low, term_like(terms, low, maximum));
  record(n, t, term_resize(terms, low, term_bits(terms, t), false));
  if (terms->log)
    justify_bound(n, fact, holds, t, maximum);
}

static unsigned narrowest(const Normalizer *n, Term t) {
  return term_is_constant(n->terms, t) ? 0 : MIN(value_width(n, t, false), value_width(n, t, true));
}

static void learn_equality(Normalizer *n, Term a, Term b) {
  if (narrowest(n, a) > narrowest(n, b))
    record(n, a, b);
  else
    record(n, b, a);
}

static void learn_comparison(Normalizer *n, Term fact, bool holds) {
  const Terms *terms = n->terms;
  const TermNode node = *term_node(terms, fact);
  Term a = node.operands[0], b = node.operands[1], lesser = holds ? a : b, greater = holds ? b : a;
  unsigned bits = term_bits(terms, a);
  if (node.op == T_EQ && holds) {
    infer(n, fact, true, (Equation){a, b});
    learn_equality(n, a, b);
  }
  if (node.op == T_ULT && term_is_constant(terms, greater))
    learn_bound(n, fact, holds, lesser, term_value(terms, greater) - holds);
  if (node.op == T_SLT && term_is_constant(terms, lesser) &&
      bits_signed(term_value(terms, lesser), bits) >= (holds ? -1 : 0))
    learn_bound(n, fact, holds, greater, bits_signed_max(bits));
}

static void assume(Normalizer *n, Term t, bool holds, bool thorough);

static void learn(Normalizer *n, Term t, bool holds, bool thorough) {
  const TermNode node = *term_node(n->terms, t);
  if (node.op == T_CONSTANT) {
    n->contradiction |= t != term_truth(holds);
  } else if (node.op == T_NOT) {
    infer(n, t, holds, (Equation){node.operands[0], term_truth(!holds)});
    learn(n, node.operands[0], !holds, thorough);
  } else if (node.op == (holds ? T_AND : T_OR)) {
    assume(n, t, holds, thorough);
  } else {
    record(n, t, term_truth(holds));
    vec_push(&n->learned, (Equation){t, term_truth(holds)});
    if (node.op == T_AND || node.op == T_OR || node.op == T_ITE)
      vec_push(&n->clauses, t);
    if (node.op >= T_EQ && node.op <= T_SLT)
      learn_comparison(n, t, holds);
    if (thorough)
      map_clear(&n->normal);
  }
}

static void assume(Normalizer *n, Term t, bool holds, bool thorough) {
  if (is_spent(n)) // what follows from fewer assumptions follows from all
    return;
  TermNode node = *term_node(n->terms, t);
  if (node.op == T_NOT) {
    infer(n, t, holds, (Equation){node.operands[0], term_truth(!holds)});
    assume(n, node.operands[0], !holds, thorough);
    return;
  }
  if (node.op == (holds ? T_AND : T_OR)) {
    // Assumptions share their parts, so each is visited once in a pass.
    if (!map_add(&n->visited, key_pair(t, holds)))
      return;
    for (unsigned i = 0; i < 2; i++) {
      infer(n, t, holds, (Equation){node.operands[i], term_truth(holds)});
      assume(n, node.operands[i], holds, thorough);
    }
    return;
  }
  for (unsigned i = 0; i < 3 && node.operands[i]; i++)
    node.operands[i] = normalize(n, node.operands[i]);
  t = term_make(n->terms, node);
  // That an operation does not wrap is looked up by its operands, so it is kept as it stands.
  bool is_wrap = term_op(n->terms, t) >= T_UADD_WRAPS && term_op(n->terms, t) <= T_SDIV_WRAPS && !holds;
  if (is_wrap)
    id_list_add_once(&n->widths, term_bits(n->terms, term_operand(n->terms, t, 0)));
  learn(n, is_wrap ? t : normalize(n, t), holds, thorough);
}

Term normalizer_reduce(Normalizer *n, Term assumption, Term goal) {
  map_clear(&n->known);
  map_clear(&n->upper);
  map_clear(&n->normal);
  n->widths.count = n->learned.count = n->clauses.count = 0;
  n->contradiction = false;
  Term rest = goal;
  // A fact can change the normal form of one that was learned before it.
  for (unsigned pass = 0; pass < 3 && rest != TERM_TRUE; pass++) {
    uint32_t learned = n->learned.count;
    map_clear(&n->visited);
    assume(n, assumption, true, pass > 0);
    VEC_EACH (fixed, &n->cases)
      assume(n, fixed->left, fixed->right == TERM_TRUE, pass > 0);
    if (n->contradiction)
      return TERM_TRUE;
    if (pass && learned == n->learned.count)
      break;
    map_clear(&n->normal);
    rest = normalize(n, goal);
  }
  return rest;
}

static Term first_atom(const Terms *terms, Term t) {
  while (term_op(terms, t) == T_NOT || term_op(terms, t) == T_AND || term_op(terms, t) == T_OR ||
         term_op(terms, t) == T_ITE)
    t = term_operand(terms, t, 0);
  return t;
}

// The condition of a choice in the goal, or else a literal of a clause that is still open.
static Term choose_case(Normalizer *n, Term rest) {
  IdList order = {0};
  Term chosen = 0;
  terms_under(n->terms, rest, &order);
  VEC_EACH (t, &order)
    if (!chosen && term_op(n->terms, *t) == T_ITE)
      chosen = term_operand(n->terms, *t, 0);
  vec_free(&order);
  for (uint32_t i = 0; !chosen && i < n->clauses.count; i++) {
    TermNode clause = *term_node(n->terms, n->clauses.items[i]);
    for (unsigned k = 0; k < 3 && clause.operands[k]; k++)
      clause.operands[k] = normalize(n, clause.operands[k]);
    Term open = term_make(n->terms, clause);
    if (term_op(n->terms, open) == clause.op)
      chosen = first_atom(n->terms, open);
  }
  return chosen;
}

static bool prove_cases(Normalizer *n, Term assumption, Term goal, unsigned depth, unsigned *cases_left) {
  Terms *terms = n->terms;
  Derivation *log = terms->log;
  uint32_t logged = log ? log->steps.count : 0;
  Term rest = normalizer_reduce(n, assumption, goal);
  if (rest == TERM_TRUE && log)
    vec_push(&log->steps, (ProofStep){.kind = STEP_DONE});
  if (rest == TERM_TRUE)
    return true;
  Term condition = depth && *cases_left && !is_spent(n) ? choose_case(n, rest) : 0;
  if (!condition)
    return false;
  --*cases_left;
  // Running through the values of an index is a list of cases, not a tree.
  bool is_list = term_op(terms, condition) == T_EQ && term_is_constant(terms, term_operand(terms, condition, 1));
  Equation first = {condition, term_truth(is_list)};
  if (log) {
    log->steps.count = logged;
    vec_push(&log->steps, (ProofStep){.kind = STEP_SPLIT, .conclusion = first});
  }
  vec_push(&n->cases, first);
  bool proved = prove_cases(n, assumption, goal, depth - 1, cases_left);
  vec_last(&n->cases).right = term_truth(!is_list);
  proved = proved && prove_cases(n, assumption, goal, is_list ? depth : depth - 1, cases_left);
  n->cases.count--;
  return proved;
}

bool normalizer_prove_by_cases(Normalizer *n, Term assumption, Term goal) {
  return prove_cases(n, assumption, goal, MAX_CASE_DEPTH, &(unsigned){MAX_CASES});
}

void normalizer_free(Normalizer *n) {
  map_free(&n->normal);
  map_free(&n->known);
  map_free(&n->upper);
  map_free(&n->visited);
  vec_free(&n->widths);
  vec_free(&n->learned);
  vec_free(&n->clauses);
  vec_free(&n->cases);
  vec_free(&n->premises);
}
