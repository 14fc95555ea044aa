// Integer operations on one lane, as the LangRef words them.
#include "smt/run/run.h"

static bool fits_signed(SignedBits value, unsigned bits) { return bits_signed_length(value) <= bits; }

bool compute_overflow(Opcode op, Bits a, Bits b, unsigned bits, Bits *result) {
  SignedBits x = bits_signed(a, bits), y = bits_signed(b, bits), exact = 0;
  Bits natural = 0;
  bool beyond = false;
  switch (op) {
  case OP_UADD_OVERFLOW: beyond = __builtin_add_overflow(a, b, &natural); break;
  case OP_USUB_OVERFLOW: beyond = __builtin_sub_overflow(a, b, &natural); break;
  case OP_UMUL_OVERFLOW: beyond = __builtin_mul_overflow(a, b, &natural); break;
  case OP_SADD_OVERFLOW: beyond = __builtin_add_overflow(x, y, &exact); break;
  case OP_SSUB_OVERFLOW: beyond = __builtin_sub_overflow(x, y, &exact); break;
  default: beyond = __builtin_mul_overflow(x, y, &exact);
  }
  *result = (natural | (Bits)exact) & bits_mask(bits);
  return beyond || natural > bits_mask(bits) || !fits_signed(exact, bits);
}

static Lane wrapping(const Operation *is, Opcode unsigned_form, Bits a, Bits b) {
  Lane result = {0};
  bool unsigned_wrap = compute_overflow(unsigned_form, a, b, is->type.bits, &result.bits);
  bool signed_wrap = compute_overflow(unsigned_form + 1, a, b, is->type.bits, &result.bits);
  result.poison = ((is->flags & FLAG_NUW) && unsigned_wrap) || ((is->flags & FLAG_NSW) && signed_wrap);
  return result;
}

static Lane divide(Run *run, const Operation *is, Lane a, Lane b) {
  unsigned bits = is->type.bits;
  bool is_signed = opcode_is_signed_division(is->op);
  const char *problem = b.poison ? "division by poison" : b.bits ? NULL : "division by zero";
  if (is_signed && !problem && b.bits == bits_mask(bits) && (a.poison || a.bits == bits_sign(bits)))
    problem = "signed division overflows";
  if (problem) {
    run_end(run, RUN_UNDEFINED, problem);
    return (Lane){0};
  }
  Bits quotient = is_signed ? (Bits)(bits_signed(a.bits, bits) / bits_signed(b.bits, bits)) : a.bits / b.bits;
  Bits remainder = (a.bits - quotient * b.bits) & bits_mask(bits);
  return (Lane){.bits = is->op == OP_UREM || is->op == OP_SREM ? remainder : quotient,
                .poison = (is->flags & FLAG_EXACT) && remainder};
}

static Lane shift(const Operation *is, Bits a, Bits b) {
  unsigned bits = is->type.bits, amount = (unsigned)b;
  if (b >= bits)
    return (Lane){.poison = true};
  SignedBits value = bits_signed(a, bits);
  if (is->op == OP_LSHR || is->op == OP_ASHR)
    return (Lane){.bits = is->op == OP_LSHR ? a >> amount : (Bits)(value >> amount),
                  .poison = (is->flags & FLAG_EXACT) && (a & bits_mask(amount))};
  bool unsigned_wrap = a && bits_length(a) + amount > bits,
       signed_wrap = a && bits_signed_length(value) + amount > bits;
  if (is->op == OP_USHL_SAT && unsigned_wrap)
    return (Lane){.bits = bits_mask(bits)};
  if (is->op == OP_SSHL_SAT && signed_wrap)
    return (Lane){.bits = bits_signed_max(bits) + (value < 0)};
  return (Lane){.bits = a << amount,
                .poison = ((is->flags & FLAG_NUW) && unsigned_wrap) || ((is->flags & FLAG_NSW) && signed_wrap)};
}

static int order(Bits a, Bits b, unsigned bits, bool is_signed) {
  Bits bias = is_signed ? bits_sign(bits) : 0;
  return ((a ^ bias) > (b ^ bias)) - ((a ^ bias) < (b ^ bias));
}

static bool holds(Predicate predicate, int sign) {
  switch (predicate) {
  case CMP_EQ: return sign == 0;
  case CMP_NE: return sign != 0;
  case CMP_UGT:
  case CMP_SGT: return sign > 0;
  case CMP_UGE:
  case CMP_SGE: return sign >= 0;
  case CMP_ULT:
  case CMP_SLT: return sign < 0;
  default: return sign <= 0;
  }
}

static Bits saturate(Opcode op, Bits a, Bits b, unsigned bits) {
  Bits result;
  switch (op) {
  case OP_UADD_SAT: return compute_overflow(OP_UADD_OVERFLOW, a, b, bits, &result) ? bits_mask(bits) : result;
  case OP_USUB_SAT: return a > b ? a - b : 0;
  case OP_SADD_SAT:
    return compute_overflow(OP_SADD_OVERFLOW, a, b, bits, &result) ? bits_signed_max(bits) + bits_negative(b, bits)
                                                                   : result;
  default:
    return compute_overflow(OP_SSUB_OVERFLOW, a, b, bits, &result) ? bits_signed_max(bits) + !bits_negative(b, bits)
                                                                   : result;
  }
}

static Bits rearrange(Opcode op, const Lane *operands, unsigned bits) {
  Bits result = 0;
  unsigned amount = (unsigned)(operands[2].bits % bits);
  for (unsigned i = 0; i < bits; i++) {
    // The place of result bit i, in the first operand written above the second.
    unsigned from = op == OP_FSHL    ? bits + i - amount
                    : op == OP_FSHR  ? i + amount
                    : op == OP_BSWAP ? 2 * bits - 8 - i / 8 * 8 + i % 8
                                     : 2 * bits - 1 - i;
    result |= (operands[from < bits].bits >> from % bits & 1) << i;
  }
  return result;
}

static Lane own_result(Run *run, const Operation *is, const Lane *operands, unsigned from) {
  Bits a = operands[0].bits, b = operands[1].bits;
  unsigned bits = is->type.bits, narrow = (unsigned)is->immediate;
  bool edge = is->flags & FLAG_EDGE_POISON, negative = bits_negative(a, from);
  switch (is->op) {
  case OP_ADD: return wrapping(is, OP_UADD_OVERFLOW, a, b);
  case OP_SUB: return wrapping(is, OP_USUB_OVERFLOW, a, b);
  case OP_MUL: return wrapping(is, OP_UMUL_OVERFLOW, a, b);
  case OP_UDIV:
  case OP_SDIV:
  case OP_UREM:
  case OP_SREM: return divide(run, is, operands[0], operands[1]);
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR:
  case OP_USHL_SAT:
  case OP_SSHL_SAT: return shift(is, a, b);
  case OP_AND: return (Lane){.bits = a & b};
  case OP_OR: return (Lane){.bits = a | b, .poison = (is->flags & FLAG_DISJOINT) && (a & b)};
  case OP_XOR: return (Lane){.bits = a ^ b};
  case OP_TRUNC:
    return (Lane){.bits = a,
                  .poison = ((is->flags & FLAG_NUW) && bits_length(a) > bits) ||
                            ((is->flags & FLAG_NSW) && !fits_signed(bits_signed(a, from), bits))};
  case OP_ZEXT:
  case OP_PTRTOINT: return (Lane){.bits = a, .poison = (is->flags & FLAG_NNEG) && negative};
  case OP_SEXT: return (Lane){.bits = bits_sext(a, from, bits)};
  case OP_ANYEXT: return (Lane){.bits = a | b << from};
  case OP_SEXT_INREG: return (Lane){.bits = bits_sext(a & bits_mask(narrow), narrow, bits)};
  case OP_ASSERTSEXT: return (Lane){.bits = a, .poison = !fits_signed(bits_signed(a, bits), narrow)};
  case OP_ASSERTZEXT: return (Lane){.bits = a, .poison = bits_length(a) > narrow};
  case OP_ICMP:
    return (Lane){.bits = holds(is->variant, order(a, b, from, is->variant >= CMP_SGT)),
                  .poison = (is->flags & FLAG_SAMESIGN) && negative != bits_negative(b, from)};
  case OP_UCMP:
  case OP_SCMP: return (Lane){.bits = (Bits)order(a, b, from, is->op == OP_SCMP)};
  case OP_SMIN:
  case OP_UMIN: return (Lane){.bits = order(a, b, bits, is->op == OP_SMIN) > 0 ? b : a};
  case OP_SMAX:
  case OP_UMAX: return (Lane){.bits = order(a, b, bits, is->op == OP_SMAX) < 0 ? b : a};
  case OP_ABS: return (Lane){.bits = negative ? -a : a, .poison = edge && a == bits_sign(bits)};
  case OP_CTPOP:
    return (Lane){.bits = (unsigned)(__builtin_popcountll((uint64_t)a) + __builtin_popcountll((uint64_t)(a >> 64)))};
  case OP_CTLZ: return (Lane){.bits = bits - bits_length(a), .poison = edge && !a};
  case OP_CTTZ: return (Lane){.bits = MIN(bits_trailing_zeros(a), bits), .poison = edge && !a};
  case OP_BSWAP:
  case OP_BITREVERSE:
  case OP_FSHL:
  case OP_FSHR: return (Lane){.bits = rearrange(is->op, operands, bits)};
  case OP_UADD_SAT:
  case OP_SADD_SAT:
  case OP_USUB_SAT:
  case OP_SSUB_SAT: return (Lane){.bits = saturate(is->op, a, b, bits)};
  default: UNREACHABLE();
  }
}

Lane compute_lane(Run *run, const Operation *is, const Lane *operands, unsigned operand_bits) {
  Lane result = own_result(run, is, operands, operand_bits);
  result.bits &= bits_mask(is->type.bits);
  result.poison |= operands[0].poison || operands[1].poison || operands[2].poison;
  return result;
}
