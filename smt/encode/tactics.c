// Ways for the source to choose. Any term that has no choice of the source in it is a choice that the source may make,
// so nothing here can make a proof wrong. A good guess only saves the solver a quantifier.
#include "smt/encode/function.h"

typedef struct {
  Terms *terms;
  Map chosen, visited;
  Equations now, later; // a term, and the value that is wanted of it
} Plan;

static bool is_open(const Plan *p, Term t) { return term_node(p->terms, t)->has_source_choice; }

static void want(Plan *p, Term t, Term value) {
  if (is_open(p, t))
    vec_push(&p->now, (Equation){t, value});
}

// A condition comes last, since it usually looks at values that have been settled by then.
static void want_of_choice(Plan *p, const Term operands[3], Term value) {
  Terms *terms = p->terms;
  want(p, operands[2], value);
  want(p, operands[1], value);
  if (is_open(p, operands[0]) && !is_open(p, operands[1]))
    vec_push(&p->later, (Equation){operands[0], term_equal(terms, operands[1], value)});
  else if (is_open(p, operands[0]) && !is_open(p, operands[2]))
    vec_push(&p->later, (Equation){operands[0], term_differs(terms, operands[2], value)});
}

static void want_of_sum(Plan *p, TermOp op, Term a, Term b, Term value) {
  Terms *terms = p->terms;
  if (!is_open(p, a)) {
    want(p, b,
         op == T_SUB ? term_binary(terms, T_SUB, a, value) : term_binary(terms, op == T_ADD ? T_SUB : op, value, a));
    return;
  }
  Term other = is_open(p, b) ? term_like(terms, b, 0) : b;
  TermOp inverse = op == T_ADD ? T_SUB : T_ADD;
  want(p, b, other);
  want(p, a, term_binary(terms, op == T_XOR ? op : inverse, value, other));
}

static void want_of_comparison(Plan *p, TermOp op, Term a, Term b, Term holds) {
  Terms *terms = p->terms;
  Term least = term_like(terms, a, op == T_SLT ? bits_sign(term_bits(terms, a)) : 0), greatest = term_not(terms, least);
  if (op != T_EQ) {
    want(p, a, term_ite(terms, holds, least, greatest));
    want(p, b, term_ite(terms, holds, greatest, least));
    return;
  }
  Term open = is_open(p, a) ? a : b, other = open == a ? b : a;
  if (is_open(p, other)) {
    want(p, other, least);
    other = least;
  }
  want(p, open, term_ite(terms, holds, other, term_not(terms, other)));
}

static void pursue(Plan *p, Term t, Term value) {
  Terms *terms = p->terms;
  const TermNode node = *term_node(terms, t);
  Term a = node.operands[0], b = node.operands[1];
  switch (node.op) {
  case T_SYMBOL:
    if (!a)
      map_put(&p->chosen, t, value);
    else if (symbol_kind(&node) == SYMBOL_FLOAT_RESIZE)
      want(p, a, float_nan_resized(terms, value, term_bits(terms, a)));
    for (unsigned i = 0; i < 3 && node.operands[i] && term_is_float(&node) && term_bits(terms, a) == node.bits; i++)
      want(p, node.operands[i], value); // a NaN passes through
    break;
  case T_NOT: want(p, a, term_not(terms, value)); break;
  case T_ZEXT:
  case T_SEXT:
  case T_TRUNC: want(p, a, term_resize(terms, value, term_bits(terms, a), false)); break;
  case T_ITE: want_of_choice(p, node.operands, value); break;
  case T_ADD:
  case T_SUB:
  case T_XOR: want_of_sum(p, node.op, a, b, value); break;
  case T_AND:
  case T_OR:
    want(p, b, value);
    want(p, a, value);
    break;
  case T_SHL:
  case T_LSHR:
  case T_ASHR:
    want(p, b, term_like(terms, b, 0));
    want(p, a, is_open(p, b) ? value : term_binary(terms, node.op == T_SHL ? T_LSHR : T_SHL, value, b));
    break;
  case T_EQ:
  case T_ULT:
  case T_SLT: want_of_comparison(p, node.op, a, b, value); break;
  default: break;
  }
}

// A wanted value can itself depend on a choice, as the target's byte at an address that the source chose does.
static void carry_out(Plan *p) {
  while (p->now.count || p->later.count) {
    Equation next = p->now.count ? vec_pop(&p->now) : vec_pop(&p->later);
    if (!is_open(p, next.right) && map_add(&p->visited, next.left))
      pursue(p, next.left, next.right);
  }
}

// The source's nth choice of a width is the target's nth.
static void mirror_the_rest(Plan *p, const Refinement *r) {
  const IdList *theirs = &r->sides[TARGET].choices;
  uint32_t next[MAX_BITS + 1] = {0}; // by width
  VEC_EACH (choice, &r->sides[SOURCE].choices) {
    unsigned bits = term_bits(p->terms, *choice);
    while (next[bits] < theirs->count && term_bits(p->terms, theirs->items[next[bits]]) != bits)
      next[bits]++;
    Term mirrored = next[bits] < theirs->count ? theirs->items[next[bits]++] : term_constant(p->terms, bits, 0);
    if (!map_get(&p->chosen, *choice))
      map_put(&p->chosen, *choice, mirrored);
  }
}

Term violation_under(Refinement *r, Tactic tactic) {
  Plan p = {.terms = r->encoder.terms};
  // The first wish is pursued first, since a value that is seen early has the fewest choices to serve it.
  for (uint32_t i = r->wishes.count; i--;) {
    const Wish *wish = &r->wishes.items[i];
    if (tactic == TACTIC_SPOIL)
      want(&p, wish->source.poison, TERM_TRUE);
    if (tactic != TACTIC_MATCH)
      continue;
    want(&p, wish->source.object, wish->target.object);
    want(&p, wish->source.bits, wish->target.bits);
  }
  if (tactic == TACTIC_SPOIL)
    want(&p, r->sides[SOURCE].ub, TERM_TRUE);
  carry_out(&p);
  mirror_the_rest(&p, r);
  Term violation = p.chosen.count ? term_substitute(p.terms, r->violation, &p.chosen) : r->violation;
  REQUIRE(!is_open(&p, violation));
  map_free(&p.chosen);
  map_free(&p.visited);
  vec_free(&p.now);
  vec_free(&p.later);
  return violation;
}
