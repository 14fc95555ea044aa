// The rewrites that need no facts. They are made as each term is built.
#include "smt/term/term.h"

static bool commutes(TermOp op) {
  switch (op) {
  case T_AND:
  case T_OR:
  case T_XOR:
  case T_ADD:
  case T_MUL:
  case T_EQ:
  case T_UADD_WRAPS:
  case T_SADD_WRAPS:
  case T_UMUL_WRAPS:
  case T_SMUL_WRAPS: return true;
  default: return false;
  }
}

static Simplification fold(Terms *terms, const TermNode *node) {
  Bits values[3] = {0};
  for (unsigned i = 0; i < 3 && node->operands[i]; i++) {
    if (!term_is_constant(terms, node->operands[i]))
      return (Simplification){0};
    values[i] = term_value(terms, node->operands[i]);
  }
  return (Simplification){LAW_FOLD, term_constant(terms, node->bits, term_compute(terms, node, values))};
}

static Simplification simplify_cast(Terms *terms, const TermNode *node) {
  TermOp inner = term_op(terms, node->operands[0]);
  bool merges = inner == node->op || inner == T_ZEXT || (inner == T_SEXT && node->op == T_TRUNC);
  if (!merges)
    return (Simplification){0};
  return (Simplification){LAW_CAST_OF_CAST,
                          term_resize(terms, term_operand(terms, node->operands[0], 0), node->bits, inner == T_SEXT)};
}

static Term simplify_choice(Terms *terms, Term condition, Term a, Term b) {
  if (condition == TERM_TRUE || a == b)
    return a;
  if (condition == TERM_FALSE)
    return b;
  if (term_op(terms, condition) == T_NOT)
    return term_ite(terms, term_operand(terms, condition, 0), b, a);
  if (a == TERM_TRUE)
    return term_or(terms, condition, b);
  if (a == TERM_FALSE)
    return term_and(terms, term_not(terms, condition), b);
  if (b == TERM_TRUE)
    return term_implies(terms, condition, a);
  return b == TERM_FALSE ? term_and(terms, condition, a) : 0;
}

static Simplification simplify_with_zero(TermOp op, Term a, Term zero) {
  switch (op) {
  case T_AND:
  case T_MUL:
  case T_UDIV:
  case T_SDIV: return (Simplification){LAW_ABSORB, zero};
  case T_EQ:
  case T_SLT:
  case T_DISTANCE: return (Simplification){0};
  default: return op > T_EQ ? (Simplification){LAW_ABSORB, TERM_FALSE} : (Simplification){LAW_NEUTRAL, a};
  }
}

static Simplification simplify_with_constant(Terms *terms, TermOp op, Term a, Term b) {
  bool is_truth = term_bits(terms, a) == 1;
  if (op == T_EQ && is_truth)
    return (Simplification){LAW_NEUTRAL, b == TERM_TRUE ? a : term_not(terms, a)};
  if (term_is(terms, b, 0))
    return simplify_with_zero(op, a, b);
  if (term_is(terms, b, 1) && (op == T_MUL || op == T_UDIV))
    return (Simplification){LAW_NEUTRAL, a};
  if (term_is(terms, b, 1) && (op == T_UMUL_WRAPS || (op == T_SMUL_WRAPS && !is_truth)))
    return (Simplification){LAW_ABSORB, TERM_FALSE};
  if (!term_is(terms, b, ~(Bits)0))
    return op == T_SDIV_WRAPS ? (Simplification){LAW_ABSORB, TERM_FALSE} : (Simplification){0};
  if (op == T_XOR)
    return (Simplification){LAW_COMPLEMENT, term_not(terms, a)};
  return op == T_AND ? (Simplification){LAW_NEUTRAL, a} : (Simplification){LAW_ABSORB, op == T_OR ? b : 0};
}

static Term simplify_same_operands(Terms *terms, TermOp op, Term a) {
  switch (op) {
  case T_AND:
  case T_OR: return a;
  case T_XOR:
  case T_SUB:
  case T_DISTANCE: return term_like(terms, a, 0);
  case T_EQ: return TERM_TRUE;
  case T_ULT:
  case T_SLT:
  case T_SSUB_WRAPS: return TERM_FALSE;
  default: return 0;
  }
}

static Term without_offset(const Terms *terms, Term t) {
  return term_op(terms, t) == T_ADD && term_is_constant(terms, term_operand(terms, t, 1)) ? term_operand(terms, t, 0)
                                                                                          : t;
}

static bool is_complement(const Terms *terms, Term a, Term b) {
  return term_op(terms, b) == T_NOT && term_operand(terms, b, 0) == a;
}

static Simplification simplify_binary(Terms *terms, TermOp op, Term a, Term b) {
  if (term_is_constant(terms, b))
    return simplify_with_constant(terms, op, a, b);
  if (a == b)
    return (Simplification){LAW_SAME_OPERANDS, simplify_same_operands(terms, op, a)};
  if ((op == T_AND || op == T_OR) && is_complement(terms, a, b))
    return (Simplification){LAW_COMPLEMENT, term_like(terms, a, op == T_OR ? ~(Bits)0 : 0)};
  if (op == T_EQ && without_offset(terms, a) == without_offset(terms, b))
    return (Simplification){LAW_DISTINCT_OFFSETS, TERM_FALSE};
  return (Simplification){0};
}

Simplification term_simplify(Terms *terms, const TermNode *node) {
  Simplification folded = fold(terms, node);
  if (folded.result)
    return folded;
  const Term *operands = node->operands;
  switch (node->op) {
  case T_NOT:
    return (Simplification){LAW_COMPLEMENT,
                            term_op(terms, operands[0]) == T_NOT ? term_operand(terms, operands[0], 0) : 0};
  case T_ZEXT:
  case T_SEXT:
  case T_TRUNC: return simplify_cast(terms, node);
  case T_ITE: return (Simplification){LAW_CHOICE, simplify_choice(terms, operands[0], operands[1], operands[2])};
  default: return simplify_binary(terms, node->op, operands[0], operands[1]);
  }
}

bool term_swaps_operands(const Terms *terms, const TermNode *node) {
  Term a = node->operands[0], b = node->operands[1];
  return commutes(node->op) && !term_is_constant(terms, b) && (term_is_constant(terms, a) || b < a);
}
