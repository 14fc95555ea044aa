// The rewrites that need facts.
#include "smt/term/normalizer.h"

typedef struct {
  Law law;
  Term result; // 0 when no rewrite applies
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

static Rewrite narrow(Normalizer *n, Law law, const TermNode *node, unsigned bits, bool is_signed) {
  bits = MAX(bits, 1);
  if (bits >= term_bits(n->terms, node->operands[node->op == T_ITE]))
    return (Rewrite){0};
  return (Rewrite){law, normal_resize(n, at_width(n, *node, bits), node->bits, is_signed)};
}

static unsigned wider(const Normalizer *n, Term a, Term b, bool is_signed) {
  return MAX(value_width(n, a, is_signed), value_width(n, b, is_signed));
}

static Rewrite narrow_to_operands(Normalizer *n, Law law, const TermNode *node, Term a, Term b) {
  Rewrite rewrite = narrow(n, law, node, wider(n, a, b, false), false);
  return rewrite.result ? rewrite : narrow(n, law, node, wider(n, a, b, true), true);
}

static Term push_trunc(Normalizer *n, Term wide, unsigned bits) {
  const TermNode node = *term_node(n->terms, wide);
  switch (node.op) {
  case T_SHL:
    if (term_is_constant(n->terms, node.operands[1]) && term_value(n->terms, node.operands[1]) >= bits)
      return term_constant(n->terms, bits, 0);
    return value_width(n, node.operands[1], false) <= bits ? at_width(n, node, bits) : 0;
  case T_NOT:
  case T_ITE:
  case T_AND:
  case T_OR:
  case T_XOR:
  case T_ADD:
  case T_SUB:
  case T_MUL: return at_width(n, node, bits);
  default: return 0;
  }
}

static Rewrite rewrite_arithmetic(Normalizer *n, const TermNode *node) {
  Term a = node->operands[0], b = node->operands[1];
  unsigned least = node->op == T_SHL ? value_width(n, b, false) : 0;
  Rewrite rewrite = {0};
  for (unsigned is_signed = 0; is_signed < 2 && !rewrite.result; is_signed++) {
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
    return (Rewrite){LAW_NON_NEGATIVE, normal_binary(n, T_LSHR, a, b)};
  unsigned width = value_width(n, a, is_signed);
  bool by_constant = term_is_constant(terms, b);
  if (by_constant && term_value(terms, b) >= width)
    return (Rewrite){LAW_RANGE,
                     is_signed ? normal_binary(n, T_ASHR, a, term_like(terms, a, width - 1)) : term_like(terms, a, 0)};
  Rewrite rewrite = narrow(n, LAW_NARROW_SHIFT, node, MAX(width, value_width(n, b, false)), is_signed);
  if (rewrite.result || !by_constant)
    return rewrite;
  Term kept = term_resize(terms, t, node->bits - (unsigned)term_value(terms, b), false);
  return (Rewrite){LAW_NARROW_SHIFT, normal_resize(n, normalize(n, kept), node->bits, is_signed)};
}

static Rewrite rewrite_signed_division(Normalizer *n, const TermNode *node) {
  Term a = node->operands[0], b = node->operands[1];
  if (wider(n, a, b, false) < node->bits)
    return (Rewrite){LAW_NON_NEGATIVE, normal_binary(n, node->op == T_SDIV ? T_UDIV : T_UREM, a, b)};
  unsigned result = node->op == T_SDIV ? result_width(n, T_SDIV, true, a, b) : 0;
  return narrow(n, LAW_NARROW_DIVISION, node, MAX(result, wider(n, a, b, true)), true);
}

static Rewrite rewrite_equality(Normalizer *n, const TermNode *node) {
  Terms *terms = n->terms;
  Term a = node->operands[0], b = node->operands[1];
  if (term_is_constant(terms, b) &&
      (term_value(terms, b) > value_maximum(n, a) || value_width(n, b, true) > value_width(n, a, true)))
    return (Rewrite){LAW_RANGE, TERM_FALSE};
  Term difference = linear_difference(n, a, b);
  if (term_is_constant(terms, difference))
    return (Rewrite){LAW_LINEAR, term_truth(!term_value(terms, difference))};
  return narrow_to_operands(n, LAW_NARROW_COMPARE, node, a, b);
}

static Rewrite rewrite_order(Normalizer *n, const TermNode *node) {
  Terms *terms = n->terms;
  Term a = node->operands[0], b = node->operands[1];
  unsigned bits = term_bits(terms, a);
  if (node->op == T_ULT) {
    if (term_is_constant(terms, b) && value_maximum(n, a) < term_value(terms, b))
      return (Rewrite){LAW_RANGE, TERM_TRUE};
    if (term_is_constant(terms, a) && value_maximum(n, b) <= term_value(terms, a))
      return (Rewrite){LAW_RANGE, TERM_FALSE};
    return narrow_to_operands(n, LAW_NARROW_COMPARE, node, a, b);
  }
  if (wider(n, a, b, false) < bits)
    return (Rewrite){LAW_NON_NEGATIVE, normal_binary(n, T_ULT, a, b)};
  if (term_is_constant(terms, a) && value_width(n, b, false) < bits)
    return (Rewrite){LAW_RANGE, TERM_TRUE};
  if (term_is_constant(terms, b) && value_width(n, a, false) < bits)
    return (Rewrite){LAW_RANGE, TERM_FALSE};
  return narrow(n, LAW_NARROW_COMPARE, node, wider(n, a, b, true), true);
}

static Rewrite rewrite_wrap(Normalizer *n, const TermNode *node, TermOp op, bool is_signed) {
  Term a = node->operands[0], b = node->operands[1];
  unsigned bits = term_bits(n->terms, a);
  if (result_width(n, op, is_signed, a, b) <= bits)
    return (Rewrite){LAW_FITS, TERM_FALSE};
  // If a narrow operand is negative, the other is too small to carry, and stays so when both are sign-extended.
  for (uint32_t i = 0; !is_signed && i < n->widths.count; i++) {
    unsigned narrow_bits = n->widths.items[i];
    if (narrow_bits > 1 && narrow_bits < bits && known_not_to_wrap(n, node->op, narrow_bits, true, a, b))
      return (Rewrite){LAW_FITS_SIGN_EXTENDED, TERM_FALSE};
  }
  return (Rewrite){0};
}

static Rewrite rewrite(Normalizer *n, Term t) {
  const TermNode node = *term_node(n->terms, t);
  Term a = node.operands[0], b = node.operands[1];
  switch (node.op) {
  case T_TRUNC: return (Rewrite){LAW_PUSH_TRUNC, push_trunc(n, a, node.bits)};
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
  case T_DISTANCE: return (Rewrite){LAW_LINEAR, linear_difference(n, a, b)};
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

static Term audited(const Normalizer *n, Term before, Rewrite rewrite) {
  const Audit *audit = &n->terms->audit;
  if (rewrite.result && audit->rewritten)
    audit->rewritten(audit->state, rewrite.law, before, rewrite.result);
  return rewrite.result ? rewrite.result : before;
}

Term normalize(Normalizer *n, Term t) {
  if (term_is_constant(n->terms, t))
    return t;
  Term result = map_get(&n->normal, t);
  if (result)
    return result;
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
    result = normalize(n, audited(n, t, (Rewrite){LAW_KNOWN, known}));
  else
    result = changed ? normalize(n, term_make(n->terms, node)) : audited(n, t, rewrite(n, t));
  map_put(&n->normal, t, result);
  if (!map_get(&n->normal, result) && !map_get(&n->known, result))
    map_put(&n->normal, result, result);
  return result;
}
