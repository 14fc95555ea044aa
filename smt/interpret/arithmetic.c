// Integer operations on one lane, as the LangRef words them.
#include "smt/interpret/run.h"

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

static Scalar wrapping(const Operation *operation, Opcode unsigned_form, Opcode signed_form, Bits a, Bits b) {
  Scalar result = {0};
  bool unsigned_wrap = compute_overflow(unsigned_form, a, b, operation->type.bits, &result.bits);
  bool signed_wrap = compute_overflow(signed_form, a, b, operation->type.bits, &result.bits);
  result.poison = ((operation->flags & FLAG_NUW) && unsigned_wrap) || ((operation->flags & FLAG_NSW) && signed_wrap);
  return result;
}

static Scalar divide(Run *run, const Operation *operation, Scalar a, Scalar b) {
  unsigned bits = operation->type.bits;
  bool is_signed = opcode_is_signed_division(operation->op);
  const char *problem = b.bits ? NULL : "division by zero";
  if (b.poison)
    problem = "division by poison";
  if (is_signed && !problem && b.bits == bits_mask(bits) && (a.poison || a.bits == bits_sign(bits)))
    problem = "signed division overflows";
  if (problem) {
    run_end(run, RUN_UNDEFINED, problem);
    return (Scalar){0};
  }
  Bits quotient = is_signed ? (Bits)(bits_signed(a.bits, bits) / bits_signed(b.bits, bits)) : a.bits / b.bits;
  Bits remainder = (a.bits - quotient * b.bits) & bits_mask(bits);
  return (Scalar){.bits = operation->op == OP_UREM || operation->op == OP_SREM ? remainder : quotient,
                  .poison = (operation->flags & FLAG_EXACT) && remainder};
}

static Scalar shift(const Operation *operation, Bits a, Bits b) {
  unsigned bits = operation->type.bits, amount = (unsigned)b;
  if (b >= bits)
    return (Scalar){.poison = true};
  SignedBits value = bits_signed(a, bits);
  if (operation->op == OP_LSHR || operation->op == OP_ASHR)
    return (Scalar){.bits = operation->op == OP_LSHR ? a >> amount : (Bits)(value >> amount),
                    .poison = (operation->flags & FLAG_EXACT) && (a & bits_mask(amount))};
  bool unsigned_wrap = a && bits_length(a) + amount > bits,
       signed_wrap = a && bits_signed_length(value) + amount > bits;
  if (operation->op == OP_USHL_SAT && unsigned_wrap)
    return (Scalar){.bits = bits_mask(bits)};
  if (operation->op == OP_SSHL_SAT && signed_wrap)
    return (Scalar){.bits = bits_signed_max(bits) + (value < 0)};
  return (Scalar){.bits = a << amount,
                  .poison = ((operation->flags & FLAG_NUW) && unsigned_wrap) ||
                            ((operation->flags & FLAG_NSW) && signed_wrap)};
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

// The place from which result bit `i` comes, in the first operand written above the second.
static unsigned origin_of_bit(Opcode op, unsigned i, unsigned bits, unsigned amount) {
  switch (op) {
  case OP_FSHL: return bits + i - amount;
  case OP_FSHR: return i + amount;
  case OP_BSWAP: return 2 * bits - 8 - i / 8 * 8 + i % 8;
  default: return 2 * bits - 1 - i;
  }
}

static Bits rearrange(Opcode op, const Scalar *operands, unsigned bits) {
  Bits result = 0;
  for (unsigned i = 0; i < bits; i++) {
    unsigned from = origin_of_bit(op, i, bits, (unsigned)(operands[2].bits % bits));
    result |= (operands[from < bits].bits >> from % bits & 1) << i;
  }
  return result;
}

static Scalar own_result(Run *run, const Operation *operation, const Scalar *operands, unsigned from) {
  Bits a = operands[0].bits, b = operands[1].bits;
  unsigned bits = operation->type.bits, narrow = (unsigned)operation->immediate;
  bool edge = operation->flags & FLAG_EDGE_POISON, negative = bits_negative(a, from);
  switch (operation->op) {
  case OP_ADD: return wrapping(operation, OP_UADD_OVERFLOW, OP_SADD_OVERFLOW, a, b);
  case OP_SUB: return wrapping(operation, OP_USUB_OVERFLOW, OP_SSUB_OVERFLOW, a, b);
  case OP_MUL: return wrapping(operation, OP_UMUL_OVERFLOW, OP_SMUL_OVERFLOW, a, b);
  case OP_UDIV:
  case OP_SDIV:
  case OP_UREM:
  case OP_SREM: return divide(run, operation, operands[0], operands[1]);
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR:
  case OP_USHL_SAT:
  case OP_SSHL_SAT: return shift(operation, a, b);
  case OP_AND: return (Scalar){.bits = a & b};
  case OP_OR: return (Scalar){.bits = a | b, .poison = (operation->flags & FLAG_DISJOINT) && (a & b)};
  case OP_XOR: return (Scalar){.bits = a ^ b};
  case OP_TRUNC:
    return (Scalar){.bits = a,
                    .poison = ((operation->flags & FLAG_NUW) && bits_length(a) > bits) ||
                              ((operation->flags & FLAG_NSW) && !fits_signed(bits_signed(a, from), bits))};
  case OP_ZEXT:
  case OP_PTRTOINT: return (Scalar){.bits = a, .poison = (operation->flags & FLAG_NNEG) && negative};
  case OP_SEXT: return (Scalar){.bits = bits_sext(a, from, bits)};
  case OP_ANYEXT: return (Scalar){.bits = a | b << from};
  case OP_SEXT_INREG: return (Scalar){.bits = bits_sext(a & bits_mask(narrow), narrow, bits)};
  case OP_ASSERTSEXT: return (Scalar){.bits = a, .poison = !fits_signed(bits_signed(a, bits), narrow)};
  case OP_ASSERTZEXT: return (Scalar){.bits = a, .poison = bits_length(a) > narrow};
  case OP_ICMP:
    return (Scalar){.bits = holds(operation->variant, order(a, b, from, predicate_is_signed(operation->variant))),
                    .poison = (operation->flags & FLAG_SAMESIGN) && negative != bits_negative(b, from)};
  case OP_UCMP:
  case OP_SCMP: return (Scalar){.bits = (Bits)order(a, b, from, operation->op == OP_SCMP)};
  case OP_SMIN:
  case OP_UMIN: return (Scalar){.bits = order(a, b, bits, operation->op == OP_SMIN) > 0 ? b : a};
  case OP_SMAX:
  case OP_UMAX: return (Scalar){.bits = order(a, b, bits, operation->op == OP_SMAX) < 0 ? b : a};
  case OP_ABS: return (Scalar){.bits = negative ? -a : a, .poison = edge && a == bits_sign(bits)};
  case OP_CTPOP:
    return (Scalar){.bits = (unsigned)(__builtin_popcountll((uint64_t)a) + __builtin_popcountll((uint64_t)(a >> 64)))};
  case OP_CTLZ: return (Scalar){.bits = bits - bits_length(a), .poison = edge && !a};
  case OP_CTTZ: return (Scalar){.bits = MIN(bits_trailing_zeros(a), bits), .poison = edge && !a};
  case OP_BSWAP:
  case OP_BITREVERSE:
  case OP_FSHL:
  case OP_FSHR: return (Scalar){.bits = rearrange(operation->op, operands, bits)};
  case OP_UADD_SAT:
  case OP_SADD_SAT:
  case OP_USUB_SAT:
  case OP_SSUB_SAT: return (Scalar){.bits = saturate(operation->op, a, b, bits)};
  default: UNREACHABLE();
  }
}

Scalar compute_scalar(Run *run, const Operation *operation, const Scalar *operands, unsigned operand_bits) {
  Scalar result = own_result(run, operation, operands, operand_bits);
  result.bits &= bits_mask(operation->type.bits);
  result.poison |= operands[0].poison || operands[1].poison || operands[2].poison;
  return result;
}
