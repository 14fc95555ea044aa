// Learning from assumptions, and proving a goal under them.
#include "smt/term/normalizer.h"

enum { MAX_CASE_DEPTH = 5, MAX_CASES = 64 };

static void record(Normalizer *n, Term t, Term equal) {
  if (t != equal && !term_is_constant(n->terms, t))
    map_put(&n->known, t, equal);
}

static void learn_bound(Normalizer *n, Term t, Bits maximum) {
  if (maximum >= value_maximum(n, t))
    return;
  Terms *terms = n->terms;
  if (term_op(terms, t) == T_ZEXT)
    t = term_operand(terms, t, 0);
  Term low = maximum ? normal_resize(n, t, bits_length(maximum), false) : TERM_FALSE;
  if (maximum)
    map_put(&n->upper, low, term_like(terms, low, maximum));
  record(n, t, term_resize(terms, low, term_bits(terms, t), false));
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

static void learn_comparison(Normalizer *n, const TermNode *node, bool holds) {
  const Terms *terms = n->terms;
  Term a = node->operands[0], b = node->operands[1];
  Term constant = holds ? b : a, bounded = holds ? a : b;
  if (node->op == T_EQ && holds)
    learn_equality(n, a, b);
  if (node->op == T_ULT && term_is_constant(terms, constant))
    learn_bound(n, bounded, term_value(terms, constant) - holds);
  if (node->op != T_SLT || !term_is_constant(terms, holds ? a : b))
    return;
  unsigned bits = term_bits(terms, a);
  if (bits_signed(term_value(terms, holds ? a : b), bits) >= (holds ? -1 : 0))
    learn_bound(n, holds ? b : a, bits_signed_max(bits));
}

static void assume(Normalizer *n, Term t, bool holds, bool thorough);

static void learn(Normalizer *n, Term t, bool holds, bool thorough) {
  const TermNode node = *term_node(n->terms, t);
  if (node.op == T_CONSTANT) {
    n->contradiction |= t != term_truth(holds);
  } else if (node.op == T_NOT) {
    learn(n, node.operands[0], !holds, thorough);
  } else if (node.op == (holds ? T_AND : T_OR)) {
    assume(n, t, holds, thorough);
  } else {
    record(n, t, term_truth(holds));
    vec_push(&n->learned, holds ? t : term_not(n->terms, t));
    if (node.op == T_AND || node.op == T_OR || node.op == T_ITE)
      vec_push(&n->clauses, t);
    if (node.op >= T_EQ && node.op <= T_SLT)
      learn_comparison(n, &node, holds);
    if (thorough)
      map_clear(&n->normal);
  }
}

static void assume(Normalizer *n, Term t, bool holds, bool thorough) {
  TermNode node = *term_node(n->terms, t);
  if (node.op == T_NOT) {
    assume(n, node.operands[0], !holds, thorough);
    return;
  }
  if (node.op == (holds ? T_AND : T_OR)) {
    // Assumptions share their parts, so each is visited once in a pass.
    if (!map_add(&n->visited, key_pair(t, holds)))
      return;
    assume(n, node.operands[0], holds, thorough);
    assume(n, node.operands[1], holds, thorough);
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
  Term rest = normalizer_reduce(n, assumption, goal);
  if (rest == TERM_TRUE)
    return true;
  Term condition = depth && *cases_left ? choose_case(n, rest) : 0;
  if (!condition)
    return false;
  --*cases_left;
  // Running through the values of an index is a list of cases, not a tree.
  if (term_op(terms, condition) == T_EQ && term_is_constant(terms, term_operand(terms, condition, 1)))
    return prove_cases(n, term_and(terms, assumption, condition), goal, depth - 1, cases_left) &&
           prove_cases(n, term_and(terms, assumption, term_not(terms, condition)), goal, depth, cases_left);
  return prove_cases(n, term_and(terms, assumption, term_not(terms, condition)), goal, depth - 1, cases_left) &&
         prove_cases(n, term_and(terms, assumption, condition), goal, depth - 1, cases_left);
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
}
