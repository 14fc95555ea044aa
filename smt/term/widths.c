// How many bits a value, or the exact result of an operation, is known to need.
#include "smt/term/normalizer.h"

unsigned value_width(const Normalizer *n, Term t, bool is_signed) {
  const TermNode *node = term_node(n->terms, t);
  switch (node->op) {
  case T_CONSTANT:
    return is_signed ? bits_signed_length(bits_signed(node->value, node->bits)) : bits_length(node->value);
  case T_ZEXT: return term_bits(n->terms, node->operands[0]) + is_signed;
  case T_SEXT: return is_signed ? term_bits(n->terms, node->operands[0]) : node->bits;
  default: return node->bits;
  }
}

void rely_on_false(Normalizer *n, TermOp predicate, Term a, Term b) {
  if (n->terms->log)
    vec_push(&n->premises, (Equation){term_raw(n->terms, predicate, a, b), TERM_FALSE});
}

Bits value_maximum(Normalizer *n, Term t) {
  if (term_op(n->terms, t) == T_ZEXT)
    t = term_operand(n->terms, t, 0);
  if (term_is_constant(n->terms, t))
    return term_value(n->terms, t);
  Term bound = map_get(&n->upper, t);
  if (!bound)
    return bits_mask(term_bits(n->terms, t));
  rely_on_false(n, T_ULT, bound, t);
  return term_value(n->terms, bound);
}

static bool is_shift_predicate(TermOp predicate) { return predicate == T_USHL_WRAPS || predicate == T_SSHL_WRAPS; }

bool known_not_to_wrap(Normalizer *n, TermOp predicate, unsigned bits, bool is_signed, Term a, Term b) {
  bool b_is_signed = is_signed && !is_shift_predicate(predicate);
  if (value_width(n, a, is_signed) > bits || value_width(n, b, b_is_signed) > bits)
    return false;
  Terms *terms = n->terms;
  Term narrow_a = normal_resize(n, a, bits, is_signed), narrow_b = normal_resize(n, b, bits, b_is_signed);
  Term wraps = term_binary(terms, predicate, narrow_a, narrow_b);
  if (wraps != TERM_FALSE && map_get(&n->known, wraps) != TERM_FALSE)
    return false;
  if (terms->log)
    rely_on_false(n, predicate, term_raw_resize(terms, a, bits, is_signed),
                  term_raw_resize(terms, b, bits, b_is_signed));
  return true;
}

static TermOp wrap_predicate(TermOp op, bool is_signed) {
  switch (op) {
  case T_ADD: return is_signed ? T_SADD_WRAPS : T_UADD_WRAPS;
  case T_SUB: return T_SSUB_WRAPS;
  case T_MUL: return is_signed ? T_SMUL_WRAPS : T_UMUL_WRAPS;
  case T_SHL: return is_signed ? T_SSHL_WRAPS : T_USHL_WRAPS;
  default: return T_SDIV_WRAPS;
  }
}

static unsigned product_width(const Normalizer *n, bool is_signed, Term a, Term b) {
  unsigned b_width = value_width(n, b, is_signed);
  bool scales = term_is_constant(n->terms, b) && bits_power_of_two(term_value(n->terms, b)) &&
                !(is_signed && bits_negative(term_value(n->terms, b), term_bits(n->terms, b)));
  return value_width(n, a, is_signed) + (scales ? bits_trailing_zeros(term_value(n->terms, b)) : b_width);
}

static unsigned width_from_operands(Normalizer *n, TermOp op, bool is_signed, Term a, Term b) {
  unsigned a_width = value_width(n, a, is_signed);
  switch (op) {
  case T_ADD:
  case T_SUB: return MAX(a_width, value_width(n, b, is_signed)) + 1;
  case T_MUL: return MIN(product_width(n, is_signed, a, b), product_width(n, is_signed, b, a));
  case T_SHL: {
    Bits amount = value_maximum(n, b);
    return amount < MAX_BITS ? a_width + (unsigned)amount : NO_WIDTH;
  }
  default: return a_width + (term_is_constant(n->terms, b) && !term_is(n->terms, b, ~(Bits)0) ? 0 : 1);
  }
}

static bool non_negative(const Normalizer *n, Term t) { return value_width(n, t, false) < term_bits(n->terms, t); }

unsigned result_width(Normalizer *n, TermOp op, bool is_signed, Term a, Term b) {
  if (op == T_SUB && !is_signed) {
    if (normal_binary(n, T_ULT, a, b) != TERM_FALSE)
      return NO_WIDTH;
    rely_on_false(n, T_ULT, a, b);
    return value_width(n, a, false);
  }
  unsigned width = width_from_operands(n, op, is_signed, a, b);
  for (uint32_t i = 0; i < n->widths.count; i++) {
    unsigned bits = n->widths.items[i];
    if (bits < width && known_not_to_wrap(n, wrap_predicate(op, is_signed), bits, is_signed, a, b))
      width = bits;
    // Operands that leave the sign bit free give a result that does so too.
    bool leave_sign = !is_signed && value_width(n, a, false) < bits && (op == T_SHL || value_width(n, b, false) < bits);
    if (leave_sign && bits <= width && known_not_to_wrap(n, wrap_predicate(op, true), bits, false, a, b))
      width = bits - 1;
  }
  if (is_signed && op != T_SDIV && non_negative(n, a) && (op == T_SHL || non_negative(n, b))) {
    unsigned magnitude = result_width(n, op, false, a, b);
    width = MIN(width, magnitude + 1);
  }
  return width;
}
