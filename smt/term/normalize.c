// The rewrites that need facts.
#include "smt/term/normalizer.h"

typedef struct {
  Law law;
  Term result; // 0 when no rewrite applies
  Term raw;    // the result before it was normalized, if that differs and there is a log
} Rewrite;

Term normal_resize(Normalizer *n, Term t, unsigned bits, bool is_signed) {
  return normalize(n, term_resize(n->terms, t, bits, is_signed));
}
Term normal_binary(Normalizer *n, TermOp op, Term a, Term b) { return normalize(n, term_binary(n->terms, op, a, b)); }

// The same operation on the low bits of its operands.
static Term at_width(Normalizer *n, TermNode node, unsigned bits) {
  for (unsigned i = node.op == T_ITE; i < 3 && node.operands[i]; i++)
    node.operands[i] = normal_resize(n, node.operands[i], bits, false);
  if (node.op < T_EQ)
    node.bits = (uint8_t)bits;
  return normalize(n, term_make(n->terms, node));
}

static Term raw_at_width(Terms *terms, TermNode node, unsigned bits) {
  for (unsigned i = node.op == T_ITE; i < 3 && node.operands[i]; i++)
    node.operands[i] = term_raw_resize(terms, node.operands[i], bits, false);
  if (node.op < T_EQ)
    node.bits = (uint8_t)bits;
  return term_intern(terms, node);
}

static Rewrite becomes(Law law, Term result) { return (Rewrite){law, result, 0}; }

static Rewrite becomes_binary(Normalizer *n, Law law, TermOp op, Term a, Term b) {
  Term result = normal_binary(n, op, a, b);
  return (Rewrite){law, result, n->terms->log ? term_raw(n->terms, op, a, b) : 0};
}

static Rewrite narrow(Normalizer *n, Law law, const TermNode *node, unsigned bits, bool is_signed) {
  bits = MAX(bits, 1);
  if (bits >= term_bits(n->terms, node->operands[node->op == T_ITE]))
    return (Rewrite){0};
  Terms *terms = n->terms;
  Term result = normal_resize(n, at_width(n, *node, bits), node->bits, is_signed);
  return (Rewrite){law, result,
                   terms->log ? term_raw_resize(terms, raw_at_width(terms, *node, bits), node->bits, is_signed) : 0};
}

static unsigned wider(const Normalizer *n, Term a, Term b, bool is_signed) {
  return MAX(value_width(n, a, is_signed), value_width(n, b, is_signed));
}

static Rewrite narrow_to_operands(Normalizer *n, Law law, const TermNode *node, Term a, Term b) {
  Rewrite rewrite = narrow(n, law, node, wider(n, a, b, false), false);
  return rewrite.result ? rewrite : narrow(n, law, node, wider(n, a, b, true), true);
}

static Rewrite push_trunc(Normalizer *n, Term wide, unsigned bits) {
  const TermNode node = *term_node(n->terms, wide);
  switch (node.op) {
  case T_SHL:
    if (term_is_constant(n->terms, node.operands[1]) && term_value(n->terms, node.operands[1]) >= bits)
      return becomes(LAW_PUSH_TRUNC, term_constant(n->terms, bits, 0));
    if (value_width(n, node.operands[1], false) > bits)
      return (Rewrite){0};
    break;
  case T_NOT:
  case T_ITE:
  case T_AND:
  case T_OR:
  case T_XOR:
  case T_ADD:
  case T_SUB:
  case T_MUL: break;
  default: return (Rewrite){0};
  }
  Term result = at_width(n, node, bits);
  return (Rewrite){LAW_PUSH_TRUNC, result, n->terms->log ? raw_at_width(n->terms, node, bits) : 0};
}

static Rewrite rewrite_arithmetic(Normalizer *n, const TermNode *node) {
  Term a = node->operands[0], b = node->operands[1];
  unsigned least = node->op == T_SHL ? value_width(n, b, false) : 0;
  uint32_t earlier = n->premises.count;
  Rewrite rewrite = {0};
  for (unsigned is_signed = 0; is_signed < 2 && !rewrite.result; is_signed++) {
    n->premises.count = earlier;
    unsigned width = result_width(n, node->op, is_signed, a, b);
    rewrite = narrow(n, LAW_NARROW_ARITHMETIC, node, MAX(width, least), is_signed);
  }
  return rewrite;
}

static Rewrite rewrite_right_shift(Normalizer *n, Term t, const TermNode *node) {
  Terms *terms = n->terms;
  Term a = node->operands[0], b = node->operands[1];
  bool is_signed = node->op == T_ASHR;
  if (is_signed && value_width(n, a, false) < node->bits)
    return becomes_binary(n, LAW_NON_NEGATIVE, T_LSHR, a, b);
  unsigned width = value_width(n, a, is_signed);
  bool by_constant = term_is_constant(terms, b);
  if (by_constant && term_value(terms, b) >= width)
    return is_signed ? becomes_binary(n, LAW_RANGE, T_ASHR, a, term_like(terms, a, width - 1))
                     : becomes(LAW_RANGE, term_like(terms, a, 0));
  Rewrite rewrite = narrow(n, LAW_NARROW_SHIFT, node, MAX(width, value_width(n, b, false)), is_signed);
  if (rewrite.result || !by_constant)
    return rewrite;
  Term kept = term_resize(terms, t, node->bits - (unsigned)term_value(terms, b), false);
  Term result = normal_resize(n, normalize(n, kept), node->bits, is_signed);
  return (Rewrite){LAW_NARROW_SHIFT, result, terms->log ? term_raw_resize(terms, kept, node->bits, is_signed) : 0};
}

static Rewrite rewrite_signed_division(Normalizer *n, const TermNode *node) {
  Term a = node->operands[0], b = node->operands[1];
  if (wider(n, a, b, false) < node->bits)
    return becomes_binary(n, LAW_NON_NEGATIVE, node->op == T_SDIV ? T_UDIV : T_UREM, a, b);
  unsigned result = node->op == T_SDIV ? result_width(n, T_SDIV, true, a, b) : 0;
  return narrow(n, LAW_NARROW_DIVISION, node, MAX(result, wider(n, a, b, true)), true);
}

static Rewrite rewrite_distance(Normalizer *n, Term a, Term b) {
  Term difference = linear_difference(n, a, b);
  if (!n->terms->log)
    return becomes(LAW_NEUTRAL, difference);
  justify_difference(n, a, b, difference);
  return (Rewrite){LAW_NEUTRAL, difference, term_raw(n->terms, T_SUB, a, b)};
}

static Rewrite rewrite_equality(Normalizer *n, const TermNode *node) {
  Terms *terms = n->terms;
  Term a = node->operands[0], b = node->operands[1];
  if (term_is_constant(terms, b) &&
      (term_value(terms, b) > value_maximum(n, a) || value_width(n, b, true) > value_width(n, a, true)))
    return becomes(LAW_RANGE, TERM_FALSE);
  Term difference = linear_difference(n, a, b);
  if (term_is_constant(terms, difference)) {
    if (terms->log) {
      justify_difference(n, a, b, difference);
      vec_push(&n->premises, (Equation){term_raw(terms, T_SUB, a, b), difference});
    }
    return becomes(LAW_CONSEQUENCE, term_truth(!term_value(terms, difference)));
  }
  return narrow_to_operands(n, LAW_NARROW_COMPARE, node, a, b);
}

static Rewrite rewrite_order(Normalizer *n, const TermNode *node) {
  Terms *terms = n->terms;
  Term a = node->operands[0], b = node->operands[1];
  unsigned bits = term_bits(terms, a);
  if (node->op == T_ULT) {
    if (term_is_constant(terms, b) && value_maximum(n, a) < term_value(terms, b))
      return becomes(LAW_RANGE, TERM_TRUE);
    if (term_is_constant(terms, a) && value_maximum(n, b) <= term_value(terms, a))
      return becomes(LAW_RANGE, TERM_FALSE);
    return narrow_to_operands(n, LAW_NARROW_COMPARE, node, a, b);
  }
  if (wider(n, a, b, false) < bits)
    return becomes_binary(n, LAW_NON_NEGATIVE, T_ULT, a, b);
  if (term_is_constant(terms, a) && value_width(n, b, false) < bits)
    return becomes(LAW_RANGE, TERM_TRUE);
  if (term_is_constant(terms, b) && value_width(n, a, false) < bits)
    return becomes(LAW_RANGE, TERM_FALSE);
  return narrow(n, LAW_NARROW_COMPARE, node, wider(n, a, b, true), true);
}

static Rewrite rewrite_wrap(Normalizer *n, const TermNode *node, TermOp op, bool is_signed) {
  Term a = node->operands[0], b = node->operands[1];
  unsigned bits = term_bits(n->terms, a);
  if (result_width(n, op, is_signed, a, b) <= bits)
    return becomes(LAW_FITS, TERM_FALSE);
  // If a narrow operand is negative, the other is too small to carry, and stays so when both are sign-extended.
  for (uint32_t i = 0; !is_signed && i < n->widths.count; i++) {
    unsigned narrow_bits = n->widths.items[i];
    if (narrow_bits > 1 && narrow_bits < bits && known_not_to_wrap(n, node->op, narrow_bits, true, a, b))
      return becomes(LAW_FITS_SIGN_EXTENDED, TERM_FALSE);
  }
  return (Rewrite){0};
}

static Rewrite rewrite(Normalizer *n, Term t) {
  const TermNode node = *term_node(n->terms, t);
  Term a = node.operands[0], b = node.operands[1];
  switch (node.op) {
  case T_TRUNC: return push_trunc(n, a, node.bits);
  case T_NOT: return narrow(n, LAW_NARROW_BITWISE, &node, value_width(n, a, true), true);
  case T_ITE: return narrow_to_operands(n, LAW_NARROW_BITWISE, &node, b, node.operands[2]);
  case T_AND: {
    Rewrite masked =
        narrow(n, LAW_NARROW_BITWISE, &node, MIN(value_width(n, a, false), value_width(n, b, false)), false);
    return masked.result ? masked : narrow_to_operands(n, LAW_NARROW_BITWISE, &node, a, b);
  }
  case T_OR:
  case T_XOR: return narrow_to_operands(n, LAW_NARROW_BITWISE, &node, a, b);
  case T_ADD:
  case T_SUB:
  case T_MUL:
  case T_SHL: return rewrite_arithmetic(n, &node);
  case T_LSHR:
  case T_ASHR: return rewrite_right_shift(n, t, &node);
  case T_UDIV:
  case T_UREM: return narrow(n, LAW_NARROW_DIVISION, &node, wider(n, a, b, false), false);
  case T_SDIV:
  case T_SREM: return rewrite_signed_division(n, &node);
  case T_DISTANCE: return rewrite_distance(n, a, b);
  case T_EQ: return rewrite_equality(n, &node);
  case T_ULT:
  case T_SLT: return rewrite_order(n, &node);
  case T_UADD_WRAPS:
  case T_SADD_WRAPS: return rewrite_wrap(n, &node, T_ADD, node.op == T_SADD_WRAPS);
  case T_SSUB_WRAPS: return rewrite_wrap(n, &node, T_SUB, true);
  case T_UMUL_WRAPS:
  case T_SMUL_WRAPS: return rewrite_wrap(n, &node, T_MUL, node.op == T_SMUL_WRAPS);
  case T_USHL_WRAPS:
  case T_SSHL_WRAPS: return rewrite_wrap(n, &node, T_SHL, node.op == T_SSHL_WRAPS);
  case T_SDIV_WRAPS: return rewrite_wrap(n, &node, T_SDIV, true);
  case T_SHIFTS_OUT:
    return narrow(n, LAW_NARROW_SHIFT, &node,
                  MAX(MIN(value_width(n, a, false), value_width(n, a, true)), value_width(n, b, false)), false);
  default: return (Rewrite){0};
  }
}

void log_conclusion(Normalizer *n, Law law, Equation conclusion, Term subject, uint32_t first) {
  if (n->terms->log && conclusion.left != conclusion.right)
    term_log(n->terms, law, conclusion, subject, n->premises.count > first ? n->premises.items + first : NULL,
             n->premises.count - first);
  n->premises.count = first;
}

static Term rewritten(Normalizer *n, Term t) {
  uint32_t first = n->premises.count;
  Rewrite made = rewrite(n, t);
  Term result = made.result ? made.result : t;
  log_conclusion(n, made.law, (Equation){t, made.raw ? made.raw : result},
                 made.law == LAW_PUSH_TRUNC ? term_operand(n->terms, t, 0) : t, first);
  return result;
}

Term normalize(Normalizer *n, Term t) {
  if (term_is_constant(n->terms, t))
    return t;
  Term result = map_get(&n->normal, t);
  if (result)
    return result;
  n->steps++;
  map_put(&n->normal, t, t); // a known value may contain the term that it stands for
  TermNode node = *term_node(n->terms, t);
  bool changed = false;
  for (unsigned i = 0; i < 3 && node.operands[i]; i++) {
    Term operand = normalize(n, node.operands[i]);
    changed |= operand != node.operands[i];
    node.operands[i] = operand;
  }
  Term known = map_get(&n->known, t);
  if (known && (!changed || term_is_constant(n->terms, known)))
    result = normalize(n, known);
  else
    result = changed ? normalize(n, term_make(n->terms, node)) : rewritten(n, t);
  map_put(&n->normal, t, result);
  if (!map_get(&n->normal, result) && !map_get(&n->known, result))
    map_put(&n->normal, result, result);
  return result;
}
