// Integer operations on one lane.
#include "smt/encode/encoder.h"

static Term flagged(const Operation *operation, unsigned flag, Terms *terms, TermOp predicate, Term a, Term b) {
  return operation->flags & flag ? term_binary(terms, predicate, a, b) : TERM_FALSE;
}

static Term too_far(Terms *terms, Term amount) {
  unsigned bits = term_bits(terms, amount);
  return term_not(terms, term_with(terms, T_ULT, amount, bits));
}

static SymbolicScalar wrapping(Terms *terms, const Operation *operation, TermOp op, TermOp unsigned_wrap,
                               TermOp signed_wrap, Term a, Term b) {
  Term poison = op == T_SHL ? too_far(terms, b) : TERM_FALSE;
  poison = term_or(terms, poison, flagged(operation, FLAG_NUW, terms, unsigned_wrap, a, b));
  poison = term_or(terms, poison, flagged(operation, FLAG_NSW, terms, signed_wrap, a, b));
  return (SymbolicScalar){term_binary(terms, op, a, b), poison, 0};
}

static SymbolicScalar division(Terms *terms, const Operation *operation, const SymbolicScalar *operands, Term *ub) {
  Term a = operands[0].bits, b = operands[1].bits;
  bool is_signed = opcode_is_signed_division(operation->op);
  *ub = term_or(terms, *ub, term_or(terms, operands[1].poison, term_with(terms, T_EQ, b, 0)));
  // A poison dividend could be the smallest value.
  if (is_signed)
    *ub = term_or(terms, *ub,
                  term_ite(terms, operands[0].poison, term_with(terms, T_EQ, b, ~(Bits)0),
                           term_binary(terms, T_SDIV_WRAPS, a, b)));
  TermOp remainder = is_signed ? T_SREM : T_UREM;
  if (operation->op == OP_UREM || operation->op == OP_SREM)
    return (SymbolicScalar){term_binary(terms, remainder, a, b), TERM_FALSE, 0};
  Term inexact = operation->flags & FLAG_EXACT
                     ? term_not(terms, term_with(terms, T_EQ, term_binary(terms, remainder, a, b), 0))
                     : TERM_FALSE;
  return (SymbolicScalar){term_binary(terms, is_signed ? T_SDIV : T_UDIV, a, b), inexact, 0};
}

static Term compare(Terms *terms, Predicate predicate, Term a, Term b) {
  TermOp order = predicate_is_signed(predicate) ? T_SLT : T_ULT;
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

static SymbolicScalar truncation(Terms *terms, const Operation *operation, Term a) {
  Term poison = operation->flags & FLAG_NUW ? loses_bits(terms, a, operation->type.bits, false) : TERM_FALSE;
  if (operation->flags & FLAG_NSW)
    poison = term_or(terms, poison, loses_bits(terms, a, operation->type.bits, true));
  return (SymbolicScalar){term_resize(terms, a, operation->type.bits, false), poison, 0};
}

Term encode_overflow(Encoder *e, Opcode op, Term a, Term b, Term *result) {
  static const struct {
    TermOp result, wraps[2]; // unsigned, then signed
  } arithmetic[OPCODE_COUNT] = {[OP_ADD] = {T_ADD, {T_UADD_WRAPS, T_SADD_WRAPS}},
                                [OP_SUB] = {T_SUB, {T_ULT, T_SSUB_WRAPS}},
                                [OP_MUL] = {T_MUL, {T_UMUL_WRAPS, T_SMUL_WRAPS}},
                                [OP_SHL] = {T_SHL, {T_USHL_WRAPS, T_SSHL_WRAPS}}};
  const OpcodeInfo *info = &opcode_table[op];
  REQUIRE(info->base);
  *result = term_binary(e->terms, arithmetic[info->base].result, a, b);
  return term_binary(e->terms, arithmetic[info->base].wraps[info->is_signed], a, b);
}

static SymbolicScalar saturating(Encoder *e, Opcode op, Term a, Term b) {
  Terms *terms = e->terms;
  unsigned bits = term_bits(terms, a);
  bool is_shift = opcode_table[op].base == OP_SHL, is_signed = opcode_table[op].is_signed;
  Term result, wraps = encode_overflow(e, op, a, b, &result);
  Term limit = is_signed ? term_ite(terms, term_negative(terms, a), term_like(terms, a, bits_sign(bits)),
                                    term_like(terms, a, bits_signed_max(bits)))
                         : term_like(terms, a, op == OP_USUB_SAT ? 0 : ~(Bits)0);
  return (SymbolicScalar){term_ite(terms, wraps, limit, result), is_shift ? too_far(terms, b) : TERM_FALSE, 0};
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

static SymbolicScalar intrinsic(Encoder *e, const Operation *operation, Term a, Term b, Term c) {
  Terms *terms = e->terms;
  SymbolicScalar result = {.poison = TERM_FALSE};
  if (operation->flags & FLAG_EDGE_POISON)
    result.poison = term_with(terms, T_EQ, a, operation->op == OP_ABS ? bits_sign(operation->type.bits) : 0);
  switch (operation->op) {
  case OP_SMIN:
  case OP_UMIN:
    result.bits = term_ite(terms, compare(terms, operation->op == OP_SMIN ? CMP_SLT : CMP_ULT, a, b), a, b);
    break;
  case OP_SMAX:
  case OP_UMAX:
    result.bits = term_ite(terms, compare(terms, operation->op == OP_SMAX ? CMP_SGT : CMP_UGT, a, b), a, b);
    break;
  case OP_ABS:
    result.bits = term_ite(terms, term_negative(terms, a), term_binary(terms, T_SUB, term_like(terms, a, 0), a), a);
    break;
  case OP_CTPOP:
  case OP_CTLZ:
  case OP_CTTZ: result.bits = count_bits(terms, operation->op, a); break;
  case OP_BSWAP:
  case OP_BITREVERSE: result.bits = reverse(terms, a, operation->op == OP_BSWAP ? 8 : 1); break;
  case OP_FSHL:
  case OP_FSHR: result.bits = funnel(terms, operation->op, a, b, c); break;
  case OP_UCMP:
  case OP_SCMP:
    result.bits = term_ite(terms, compare(terms, operation->op == OP_SCMP ? CMP_SLT : CMP_ULT, a, b),
                           term_constant(terms, operation->type.bits, ~(Bits)0),
                           term_resize(terms, term_differs(terms, a, b), operation->type.bits, false));
    break;
  case OP_UADD_SAT:
  case OP_SADD_SAT:
  case OP_USUB_SAT:
  case OP_SSUB_SAT:
  case OP_USHL_SAT:
  case OP_SSHL_SAT: return saturating(e, operation->op, a, b);
  default: UNREACHABLE();
  }
  return result;
}

static SymbolicScalar own_result(Encoder *e, const Operation *operation, const SymbolicScalar *operands, Term *ub) {
  Terms *terms = e->terms;
  Term a = operands[0].bits, b = operands[1].bits;
  unsigned bits = operation->type.bits, narrow = (unsigned)operation->immediate;
  switch (operation->op) {
  case OP_ADD: return wrapping(terms, operation, T_ADD, T_UADD_WRAPS, T_SADD_WRAPS, a, b);
  case OP_SUB: return wrapping(terms, operation, T_SUB, T_ULT, T_SSUB_WRAPS, a, b);
  case OP_MUL: return wrapping(terms, operation, T_MUL, T_UMUL_WRAPS, T_SMUL_WRAPS, a, b);
  case OP_SHL: return wrapping(terms, operation, T_SHL, T_USHL_WRAPS, T_SSHL_WRAPS, a, b);
  case OP_UDIV:
  case OP_SDIV:
  case OP_UREM:
  case OP_SREM: return division(terms, operation, operands, ub);
  case OP_LSHR:
  case OP_ASHR: {
    Term poison = too_far(terms, b);
    poison = term_or(terms, poison, flagged(operation, FLAG_EXACT, terms, T_SHIFTS_OUT, a, b));
    return (SymbolicScalar){term_binary(terms, operation->op == OP_LSHR ? T_LSHR : T_ASHR, a, b), poison, 0};
  }
  case OP_AND:
  case OP_XOR:
    return (SymbolicScalar){term_binary(terms, operation->op == OP_AND ? T_AND : T_XOR, a, b), TERM_FALSE, 0};
  case OP_OR:
    return (SymbolicScalar){term_binary(terms, T_OR, a, b),
                            operation->flags & FLAG_DISJOINT
                                ? term_not(terms, term_with(terms, T_EQ, term_binary(terms, T_AND, a, b), 0))
                                : TERM_FALSE,
                            0};
  case OP_TRUNC: return truncation(terms, operation, a);
  case OP_ZEXT:
  case OP_SEXT:
  case OP_PTRTOINT:
    return (SymbolicScalar){term_resize(terms, a, bits, operation->op == OP_SEXT),
                            operation->flags & FLAG_NNEG ? term_negative(terms, a) : TERM_FALSE, 0};
  case OP_ANYEXT:
    return (SymbolicScalar){
        term_binary(terms, T_OR, term_resize(terms, a, bits, false), term_with(terms, T_SHL, b, term_bits(terms, a))),
        TERM_FALSE, 0};
  case OP_SEXT_INREG: return (SymbolicScalar){refit(terms, a, narrow, true), TERM_FALSE, 0};
  case OP_ASSERTSEXT:
  case OP_ASSERTZEXT: return (SymbolicScalar){a, loses_bits(terms, a, narrow, operation->op == OP_ASSERTSEXT), 0};
  case OP_ICMP:
    return (SymbolicScalar){compare(terms, operation->variant, a, b),
                            operation->flags & FLAG_SAMESIGN
                                ? term_differs(terms, term_negative(terms, a), term_negative(terms, b))
                                : TERM_FALSE,
                            0};
  default: return intrinsic(e, operation, a, b, operands[2].bits);
  }
}

SymbolicScalar encode_integer(Encoder *e, const Operation *operation, const SymbolicScalar *operands, Term *ub) {
  Term inherited = TERM_FALSE;
  for (unsigned i = 0; i < 3 && operands[i].bits; i++)
    inherited = term_or(e->terms, inherited, operands[i].poison);
  SymbolicScalar result = own_result(e, operation, operands, ub);
  result.poison = term_or(e->terms, inherited, result.poison);
  return result;
}
