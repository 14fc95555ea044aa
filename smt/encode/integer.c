// Integer operations on one lane.
#include "smt/encode/encoder.h"

static Term flagged(const Operation *is, unsigned flag, Terms *terms, TermOp predicate, Term a, Term b) {
  return is->flags & flag ? term_binary(terms, predicate, a, b) : TERM_FALSE;
}

static Term too_far(Terms *terms, Term amount) {
  unsigned bits = term_bits(terms, amount);
  return term_not(terms, term_with(terms, T_ULT, amount, bits));
}

static Cell wrapping(Terms *terms, const Operation *is, TermOp op, TermOp unsigned_wrap, TermOp signed_wrap, Term a,
                     Term b) {
  Term poison = op == T_SHL ? too_far(terms, b) : TERM_FALSE;
  poison = term_or(terms, poison, flagged(is, FLAG_NUW, terms, unsigned_wrap, a, b));
  poison = term_or(terms, poison, flagged(is, FLAG_NSW, terms, signed_wrap, a, b));
  return (Cell){term_binary(terms, op, a, b), poison, 0};
}

static Cell division(Terms *terms, const Operation *is, const Cell *operands, Term *ub) {
  Term a = operands[0].bits, b = operands[1].bits;
  bool is_signed = opcode_is_signed_division(is->op);
  *ub = term_or(terms, *ub, term_or(terms, operands[1].poison, term_with(terms, T_EQ, b, 0)));
  // A poison dividend could be the smallest value.
  if (is_signed)
    *ub = term_or(terms, *ub,
                  term_ite(terms, operands[0].poison, term_with(terms, T_EQ, b, ~(Bits)0),
                           term_binary(terms, T_SDIV_WRAPS, a, b)));
  TermOp remainder = is_signed ? T_SREM : T_UREM;
  if (is->op == OP_UREM || is->op == OP_SREM)
    return (Cell){term_binary(terms, remainder, a, b), TERM_FALSE, 0};
  Term inexact = is->flags & FLAG_EXACT
                     ? term_not(terms, term_with(terms, T_EQ, term_binary(terms, remainder, a, b), 0))
                     : TERM_FALSE;
  return (Cell){term_binary(terms, is_signed ? T_SDIV : T_UDIV, a, b), inexact, 0};
}

static Term compare(Terms *terms, Predicate predicate, Term a, Term b) {
  TermOp order = predicate >= CMP_SGT ? T_SLT : T_ULT;
  switch (predicate) {
  case CMP_EQ: return term_equal(terms, a, b);
  case CMP_NE: return term_differs(terms, a, b);
  case CMP_ULT:
  case CMP_SLT: return term_binary(terms, order, a, b);
  case CMP_UGT:
  case CMP_SGT: return term_binary(terms, order, b, a);
  case CMP_UGE:
  case CMP_SGE: return term_not(terms, term_binary(terms, order, a, b));
  default: return term_not(terms, term_binary(terms, order, b, a));
  }
}

static Term refit(Terms *terms, Term a, unsigned narrow, bool is_signed) {
  return term_resize(terms, term_resize(terms, a, narrow, false), term_bits(terms, a), is_signed);
}
static Term loses_bits(Terms *terms, Term a, unsigned narrow, bool is_signed) {
  return term_differs(terms, a, refit(terms, a, narrow, is_signed));
}

static Cell truncation(Terms *terms, const Operation *is, Term a) {
  Term poison = is->flags & FLAG_NUW ? loses_bits(terms, a, is->type.bits, false) : TERM_FALSE;
  if (is->flags & FLAG_NSW)
    poison = term_or(terms, poison, loses_bits(terms, a, is->type.bits, true));
  return (Cell){term_resize(terms, a, is->type.bits, false), poison, 0};
}

Term encode_overflow(Encoder *e, Opcode op, Term a, Term b, Term *result) {
  static const TermOp operations[][2] = {{T_ADD, T_UADD_WRAPS}, {T_ADD, T_SADD_WRAPS}, {T_SUB, T_ULT},
                                         {T_SUB, T_SSUB_WRAPS}, {T_MUL, T_UMUL_WRAPS}, {T_MUL, T_SMUL_WRAPS}};
  *result = term_binary(e->terms, operations[op - OP_UADD_OVERFLOW][0], a, b);
  return term_binary(e->terms, operations[op - OP_UADD_OVERFLOW][1], a, b);
}

static Cell saturating(Encoder *e, Opcode op, Term a, Term b) {
  Terms *terms = e->terms;
  unsigned bits = term_bits(terms, a);
  bool is_shift = op == OP_USHL_SAT || op == OP_SSHL_SAT,
       is_signed = op == OP_SADD_SAT || op == OP_SSUB_SAT || op == OP_SSHL_SAT;
  Term result = term_binary(terms, T_SHL, a, b);
  Term wraps = is_shift ? term_binary(terms, is_signed ? T_SSHL_WRAPS : T_USHL_WRAPS, a, b)
                        : encode_overflow(e, OP_UADD_OVERFLOW + (op - OP_UADD_SAT), a, b, &result);
  Term limit = is_signed ? term_ite(terms, term_negative(terms, a), term_like(terms, a, bits_sign(bits)),
                                    term_like(terms, a, bits_signed_max(bits)))
                         : term_like(terms, a, op == OP_USUB_SAT ? 0 : ~(Bits)0);
  return (Cell){term_ite(terms, wraps, limit, result), is_shift ? too_far(terms, b) : TERM_FALSE, 0};
}

static Term count_bits(Terms *terms, Opcode op, Term a) {
  unsigned bits = term_bits(terms, a), count_width = bits_length(bits);
  Term count = term_constant(terms, count_width, op == OP_CTPOP ? 0 : bits);
  for (unsigned i = 0; i < bits; i++) {
    Term bit = term_slice(terms, a, op == OP_CTTZ ? bits - 1 - i : i, 1);
    if (op == OP_CTPOP)
      count = term_binary(terms, T_ADD, count, term_resize(terms, bit, count_width, false));
    else
      count = term_ite(terms, bit, term_like(terms, count, bits - 1 - i), count);
  }
  return term_resize(terms, count, bits, false);
}

static Term reverse(Terms *terms, Term a, unsigned unit) {
  unsigned bits = term_bits(terms, a);
  Term result = term_like(terms, a, 0);
  for (unsigned low = 0; low < bits; low += unit)
    result = term_binary(
        terms, T_OR, result,
        term_with(terms, T_SHL, term_resize(terms, term_slice(terms, a, low, unit), bits, false), bits - unit - low));
  return result;
}

static Term funnel(Terms *terms, Opcode op, Term high, Term low, Term amount) {
  unsigned bits = term_bits(terms, high);
  Term near =
      bits_power_of_two(bits) ? term_with(terms, T_AND, amount, bits - 1) : term_with(terms, T_UREM, amount, bits);
  Term far = term_binary(terms, T_SUB, term_like(terms, near, bits), near);
  return term_binary(terms, T_OR, term_binary(terms, T_SHL, high, op == OP_FSHL ? near : far),
                     term_binary(terms, T_LSHR, low, op == OP_FSHL ? far : near));
}

static Cell intrinsic(Encoder *e, const Operation *is, Term a, Term b, Term c) {
  Terms *terms = e->terms;
  Cell result = {.poison = TERM_FALSE};
  if (is->flags & FLAG_EDGE_POISON)
    result.poison = term_with(terms, T_EQ, a, is->op == OP_ABS ? bits_sign(is->type.bits) : 0);
  switch (is->op) {
  case OP_SMIN:
  case OP_UMIN: result.bits = term_ite(terms, compare(terms, is->op == OP_SMIN ? CMP_SLT : CMP_ULT, a, b), a, b); break;
  case OP_SMAX:
  case OP_UMAX: result.bits = term_ite(terms, compare(terms, is->op == OP_SMAX ? CMP_SGT : CMP_UGT, a, b), a, b); break;
  case OP_ABS:
    result.bits = term_ite(terms, term_negative(terms, a), term_binary(terms, T_SUB, term_like(terms, a, 0), a), a);
    break;
  case OP_CTPOP:
  case OP_CTLZ:
  case OP_CTTZ: result.bits = count_bits(terms, is->op, a); break;
  case OP_BSWAP:
  case OP_BITREVERSE: result.bits = reverse(terms, a, is->op == OP_BSWAP ? 8 : 1); break;
  case OP_FSHL:
  case OP_FSHR: result.bits = funnel(terms, is->op, a, b, c); break;
  case OP_UCMP:
  case OP_SCMP:
    result.bits = term_ite(terms, compare(terms, is->op == OP_SCMP ? CMP_SLT : CMP_ULT, a, b),
                           term_constant(terms, is->type.bits, ~(Bits)0),
                           term_resize(terms, term_differs(terms, a, b), is->type.bits, false));
    break;
  default: return saturating(e, is->op, a, b);
  }
  return result;
}

static Cell own_result(Encoder *e, const Operation *is, const Cell *operands, Term *ub) {
  Terms *terms = e->terms;
  Term a = operands[0].bits, b = operands[1].bits;
  unsigned bits = is->type.bits, narrow = (unsigned)is->immediate;
  switch (is->op) {
  case OP_ADD: return wrapping(terms, is, T_ADD, T_UADD_WRAPS, T_SADD_WRAPS, a, b);
  case OP_SUB: return wrapping(terms, is, T_SUB, T_ULT, T_SSUB_WRAPS, a, b);
  case OP_MUL: return wrapping(terms, is, T_MUL, T_UMUL_WRAPS, T_SMUL_WRAPS, a, b);
  case OP_SHL: return wrapping(terms, is, T_SHL, T_USHL_WRAPS, T_SSHL_WRAPS, a, b);
  case OP_UDIV:
  case OP_SDIV:
  case OP_UREM:
  case OP_SREM: return division(terms, is, operands, ub);
  case OP_LSHR:
  case OP_ASHR: {
    Term poison = too_far(terms, b);
    poison = term_or(terms, poison, flagged(is, FLAG_EXACT, terms, T_SHIFTS_OUT, a, b));
    return (Cell){term_binary(terms, is->op == OP_LSHR ? T_LSHR : T_ASHR, a, b), poison, 0};
  }
  case OP_AND:
  case OP_XOR: return (Cell){term_binary(terms, is->op == OP_AND ? T_AND : T_XOR, a, b), TERM_FALSE, 0};
  case OP_OR:
    return (Cell){term_binary(terms, T_OR, a, b),
                  is->flags & FLAG_DISJOINT
                      ? term_not(terms, term_with(terms, T_EQ, term_binary(terms, T_AND, a, b), 0))
                      : TERM_FALSE,
                  0};
  case OP_TRUNC: return truncation(terms, is, a);
  case OP_ZEXT:
  case OP_SEXT:
  case OP_PTRTOINT:
    return (Cell){term_resize(terms, a, bits, is->op == OP_SEXT),
                  is->flags & FLAG_NNEG ? term_negative(terms, a) : TERM_FALSE, 0};
  case OP_ANYEXT:
    return (Cell){
        term_binary(terms, T_OR, term_resize(terms, a, bits, false), term_with(terms, T_SHL, b, term_bits(terms, a))),
        TERM_FALSE, 0};
  case OP_SEXT_INREG: return (Cell){refit(terms, a, narrow, true), TERM_FALSE, 0};
  case OP_ASSERTSEXT:
  case OP_ASSERTZEXT: return (Cell){a, loses_bits(terms, a, narrow, is->op == OP_ASSERTSEXT), 0};
  case OP_ICMP:
    return (Cell){compare(terms, is->variant, a, b),
                  is->flags & FLAG_SAMESIGN ? term_differs(terms, term_negative(terms, a), term_negative(terms, b))
                                            : TERM_FALSE,
                  0};
  default: return intrinsic(e, is, a, b, operands[2].bits);
  }
}

Cell encode_integer(Encoder *e, const Operation *is, const Cell *operands, Term *ub) {
  Term inherited = TERM_FALSE;
  for (unsigned i = 0; i < 3 && operands[i].bits; i++)
    inherited = term_or(e->terms, inherited, operands[i].poison);
  Cell result = own_result(e, is, operands, ub);
  result.poison = term_or(e->terms, inherited, result.poison);
  return result;
}
