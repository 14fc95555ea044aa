// The value of a term.
#include "smt/term/term.h"

#include "engine/support/ieee.h"

#include <math.h>

static Bits shift_left(Bits a, Bits amount, unsigned width) {
  return amount >= width ? 0 : a << (unsigned)amount & bits_mask(width);
}
static Bits shift_right(Bits a, Bits amount, unsigned width) { return amount >= width ? 0 : a >> (unsigned)amount; }
static Bits shift_right_signed(Bits a, Bits amount, unsigned width) {
  return (Bits)(bits_signed(a, width) >> (unsigned)MIN(amount, width - 1)) & bits_mask(width);
}
static Bits magnitude(Bits a, unsigned width) { return (bits_negative(a, width) ? -a : a) & bits_mask(width); }

static bool product_exceeds(Bits a, Bits b, Bits limit) { return a && b > limit / a; }

static Bits compute_predicate(TermOp op, Bits a, Bits b, unsigned width) {
  switch (op) {
  case T_EQ: return a == b;
  case T_ULT: return a < b;
  case T_SLT: return bits_signed(a, width) < bits_signed(b, width);
  case T_UADD_WRAPS: return b > bits_mask(width) - a;
  case T_SADD_WRAPS: return bits_negative(~(a ^ b) & (a ^ (a + b)), width);
  case T_SSUB_WRAPS: return bits_negative((a ^ b) & (a ^ (a - b)), width);
  case T_UMUL_WRAPS: return product_exceeds(a, b, bits_mask(width));
  case T_SMUL_WRAPS:
    return product_exceeds(magnitude(a, width), magnitude(b, width),
                           bits_signed_max(width) + bits_negative(a ^ b, width));
  case T_USHL_WRAPS: return shift_right(shift_left(a, b, width), b, width) != a;
  case T_SSHL_WRAPS: return shift_right_signed(shift_left(a, b, width), b, width) != a;
  case T_SDIV_WRAPS: return a == bits_sign(width) && b == bits_mask(width);
  case T_SHIFTS_OUT: return shift_left(shift_right(a, b, width), b, width) != a;
  default: UNREACHABLE();
  }
}

static Bits compute_signed_division(TermOp op, Bits a, Bits b, unsigned width) {
  if (!b)
    return op == T_SDIV ? 0 : a;
  Bits result = op == T_SDIV ? magnitude(a, width) / magnitude(b, width) : magnitude(a, width) % magnitude(b, width);
  return bits_negative(op == T_SDIV ? a ^ b : a, width) ? -result : result;
}

static Bits compute(TermOp op, const Bits operands[3], unsigned width) {
  Bits a = operands[0], b = operands[1];
  switch (op) {
  case T_NOT: return ~a;
  case T_ZEXT:
  case T_TRUNC: return a;
  case T_SEXT: return (Bits)bits_signed(a, width);
  case T_ITE: return a ? b : operands[2];
  case T_AND: return a & b;
  case T_OR: return a | b;
  case T_XOR: return a ^ b;
  case T_ADD: return a + b;
  case T_SUB:
  case T_DISTANCE: return a - b;
  case T_MUL: return a * b;
  case T_UDIV: return b ? a / b : 0;
  case T_UREM: return b ? a % b : a;
  case T_SDIV:
  case T_SREM: return compute_signed_division(op, a, b, width);
  case T_SHL: return shift_left(a, b, width);
  case T_LSHR: return shift_right(a, b, width);
  case T_ASHR: return shift_right_signed(a, b, width);
  default: return compute_predicate(op, a, b, width);
  }
}

Bits term_compute(const Terms *terms, const TermNode *node, const Bits operands[3]) {
  return node->op == T_CONSTANT
             ? node->value
             : compute(node->op, operands, term_bits(terms, node->operands[0])) & bits_mask(node->bits);
}

static Bits compute_float(const InputSymbol *input) {
  if (input->kind == SYMBOL_FLOAT_OF_UNSIGNED)
    return ieee_from_unsigned(input->arguments[0], input->bits);
  double a = ieee_value(input->arguments[0], input->argument_bits[0]), b = ieee_value(input->arguments[1], input->bits);
  static double (*const roundings[])(double) = {floor, ceil, trunc, round, nearbyint}; // by Rounding
  double c = ieee_value(input->arguments[2], input->bits);
  switch (input->kind) {
  case SYMBOL_FLOAT_SQRT: return ieee_round(sqrt(a), input->bits);
  case SYMBOL_FLOAT_FMA: return ieee_fused(a, b, c, input->bits);
  case SYMBOL_FLOAT_INTEGRAL: return ieee_round(roundings[input->index](a), input->bits);
  case SYMBOL_FLOAT_ADD: return ieee_round(a + b, input->bits);
  case SYMBOL_FLOAT_MUL: return ieee_round(a * b, input->bits);
  case SYMBOL_FLOAT_DIV: return ieee_round(a / b, input->bits);
  default: return ieee_round(a, input->bits);
  }
}

InputSymbol term_input(const Terms *terms, const TermNode *node, const TermValues *values) {
  InputSymbol input = {.kind = symbol_kind(node), .index = symbol_index(node), .bits = node->bits};
  for (unsigned i = 0; i < 3 && node->operands[i]; i++) {
    input.arguments[i] = values->items[node->operands[i]];
    input.argument_bits[i] = (uint8_t)term_bits(terms, node->operands[i]);
  }
  return input;
}

void terms_evaluate(const Terms *terms, const IdList *order, Oracle oracle, TermValues *values) {
  vec_extend(values, terms->nodes.count);
  VEC_EACH (t, order) {
    const TermNode *node = term_node(terms, *t);
    InputSymbol input = term_input(terms, node, values);
    if (node->op != T_SYMBOL)
      values->items[*t] = term_compute(terms, node, input.arguments);
    else if (term_is_float(node))
      values->items[*t] = compute_float(&input);
    else
      values->items[*t] = oracle.answer(oracle.state, &input) & bits_mask(node->bits);
  }
}
