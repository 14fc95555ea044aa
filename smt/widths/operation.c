#include "smt/widths/operation.h"

typedef struct {
  Formulas *f;
  const IntOperation *operation;
  IntTerm a, b, n, zero;
} Operands;

static IntTerm as_i1(Formulas *f, IntTerm holds) { return int_ite(f, holds, int_numeral(f, 1), int_numeral(f, 0)); }

IntTerm int_is_set(Formulas *f, IntTerm i1) {
  const IntNode *node = int_node(f, i1);
  if (node->op == INT_ITE && node->of[1] == int_numeral(f, 1) && node->of[2] == int_numeral(f, 0))
    return node->of[0];
  return int_differ(f, i1, int_numeral(f, 0));
}

IntTerm int_wrapped(Formulas *f, IntTerm x, IntTerm width) {
  return x == int_numeral(f, 0) || x == int_numeral(f, 1) ? x : int_low(f, x, width);
}

static IntTerm reading(const Operands *o, IntTerm x, bool is_signed) {
  return is_signed && x != o->zero ? int_signed(o->f, x, o->n) : x;
}

static IntTerm is_negative(const Operands *o, IntTerm x) { return int_less(o->f, reading(o, x, true), o->zero); }
static IntTerm sign_bit(const Operands *o) { return int_pow2(o->f, int_less_one(o->f, o->n)); }
static IntTerm least(const Operands *o, bool is_signed) { return is_signed ? int_negate(o->f, sign_bit(o)) : o->zero; }
static IntTerm most(const Operands *o, bool is_signed) {
  return int_less_one(o->f, is_signed ? sign_bit(o) : int_pow2(o->f, o->n));
}

// What add, sub, mul, shl or trunc would give if nothing wrapped.
static IntTerm unbounded(const Operands *o, Opcode op, bool is_signed) {
  IntTerm a = reading(o, o->a, is_signed);
  switch (op) {
  case OP_ADD: return int_add(o->f, a, reading(o, o->b, is_signed));
  case OP_SUB: return int_subtract(o->f, a, reading(o, o->b, is_signed));
  case OP_MUL: return int_make(o->f, INT_MULTIPLY, a, reading(o, o->b, is_signed));
  case OP_SHL: return int_make(o->f, INT_SHL, a, o->b);
  case OP_TRUNC: return a;
  default: UNREACHABLE();
  }
}

static IntTerm wraps(const Operands *o, Opcode op, bool is_signed) {
  IntTerm exact = unbounded(o, op, is_signed), width = op == OP_TRUNC ? o->operation->result_width : o->n;
  if (op == OP_ADD || op == OP_SUB)
    return int_or(o->f, int_less(o->f, exact, least(o, is_signed)), int_less(o->f, most(o, is_signed), exact));
  return int_differ(o->f, int_make(o->f, is_signed ? INT_SIGNED : INT_LOW, exact, width), exact);
}

static IntTerm saturated(const Operands *o, Opcode op, bool is_signed) {
  IntTerm exact = unbounded(o, op, is_signed),
          bound = int_ite(o->f, int_less(o->f, exact, o->zero), least(o, is_signed), most(o, is_signed));
  return int_low(o->f, int_ite(o->f, wraps(o, op, is_signed), bound, exact), o->n);
}

static IntTerm holds(const Operands *o, Predicate predicate) {
  IntTerm a = reading(o, o->a, predicate_is_signed(predicate)), b = reading(o, o->b, predicate_is_signed(predicate));
  switch (predicate) {
  case CMP_EQ: return int_equal(o->f, a, b);
  case CMP_NE: return int_differ(o->f, a, b);
  case CMP_UGT:
  case CMP_SGT: return int_less(o->f, b, a);
  case CMP_UGE:
  case CMP_SGE: return int_at_most(o->f, b, a);
  case CMP_ULT:
  case CMP_SLT: return int_less(o->f, a, b);
  case CMP_ULE:
  case CMP_SLE: return int_at_most(o->f, a, b);
  default: UNREACHABLE();
  }
}

static IntTerm bitwise(const Operands *o, Opcode op) {
  Formulas *f = o->f;
  static const IntOp ops[OPCODE_COUNT] = {[OP_AND] = INT_BIT_AND, [OP_OR] = INT_BIT_OR, [OP_XOR] = INT_BIT_XOR};
  if (o->n != int_numeral(f, 1))
    return int_make(f, ops[op], o->a, o->b);
  IntTerm a = int_is_set(f, o->a), b = int_is_set(f, o->b);
  if (op == OP_XOR)
    return as_i1(f, int_ite(f, a, int_not(f, b), b));
  return as_i1(f, int_make(f, op == OP_AND ? INT_AND : INT_OR, a, b));
}

static IntTerm divided(const Operands *o, Opcode op) {
  bool is_signed = opcode_table[op].is_signed;
  IntTerm a = reading(o, o->a, is_signed), b = reading(o, o->b, is_signed),
          exact = op == OP_UREM || op == OP_SREM ? int_remainder(o->f, a, b) : int_make(o->f, INT_QUOTIENT, a, b);
  return is_signed ? int_low(o->f, exact, o->n) : exact;
}

static IntTerm funnel_shift(const Operands *o, IntTerm count) {
  Formulas *f = o->f;
  IntTerm amount = int_ite(f, int_less(f, count, o->n), count, int_remainder(f, count, o->n)),
          rest = int_subtract(f, o->n, amount);
  bool is_left = o->operation->op == OP_FSHL;
  return int_make(f, INT_BIT_OR, int_low(f, int_make(f, INT_SHL, o->a, is_left ? amount : rest), o->n),
                  int_make(f, INT_SHR, o->b, is_left ? rest : amount));
}

static IntTerm value_of(const Operands *o, const IntLane *operands) {
  Formulas *f = o->f;
  Opcode op = o->operation->op;
  const OpcodeInfo *info = &opcode_table[op];
  IntTerm a = o->a, b = o->b, n = o->n, to = o->operation->result_width, all_ones = int_low(f, int_small(f, -1), to),
          less = b ? holds(o, info->is_signed ? CMP_SLT : CMP_ULT) : 0;
  if (info->form == FORM_OVERFLOW)
    return int_low(f, unbounded(o, info->base, false), n);
  if (info->base)
    return saturated(o, info->base, info->is_signed);
  if (opcode_is_division(op))
    return divided(o, op);
  switch (op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL:
  case OP_TRUNC: return int_low(f, unbounded(o, op, false), to);
  case OP_LSHR: return int_make(f, INT_SHR, a, b);
  case OP_ASHR: return int_low(f, int_make(f, INT_SHR, reading(o, a, true), b), n);
  case OP_AND:
  case OP_OR:
  case OP_XOR: return bitwise(o, op);
  case OP_ZEXT: return a;
  case OP_SEXT:
    return n == int_numeral(f, 1) ? int_ite(f, int_is_set(f, a), all_ones, o->zero)
                                  : int_low(f, reading(o, a, true), to);
  case OP_ICMP: return as_i1(f, holds(o, o->operation->predicate));
  case OP_SMIN:
  case OP_UMIN: return int_ite(f, less, a, b);
  case OP_SMAX:
  case OP_UMAX: return int_ite(f, less, b, a);
  case OP_UCMP:
  case OP_SCMP: return int_ite(f, less, all_ones, as_i1(f, holds(o, CMP_NE)));
  case OP_ABS: return int_ite(f, is_negative(o, a), int_low(f, int_negate(f, a), n), a);
  case OP_CTPOP: return int_make(f, INT_ONES, a, 0);
  case OP_CTLZ: return int_subtract(f, n, int_make(f, INT_LENGTH, a, 0));
  case OP_CTTZ: return int_ite(f, int_equal(f, a, o->zero), n, int_make(f, INT_TRAILING, a, 0));
  case OP_BSWAP: return int_low(f, int_make(f, INT_SWAPPED, a, n), n);
  case OP_BITREVERSE: return int_low(f, int_make(f, INT_REVERSED, a, n), n);
  case OP_FSHL:
  case OP_FSHR: return funnel_shift(o, operands[2].value);
  default: UNREACHABLE();
  }
}

static IntTerm breaks(const Operands *o, Flag flag) {
  Formulas *f = o->f;
  Opcode op = o->operation->op;
  switch (flag) {
  case FLAG_NUW:
  case FLAG_NSW: return wraps(o, op, flag == FLAG_NSW);
  case FLAG_EXACT:
    return int_differ(f, opcode_is_shift(op) ? int_low(f, o->a, o->b) : divided(o, op == OP_SDIV ? OP_SREM : OP_UREM),
                      o->zero);
  case FLAG_DISJOINT: return int_differ(f, bitwise(o, OP_AND), o->zero);
  case FLAG_NNEG: return is_negative(o, o->a);
  case FLAG_SAMESIGN: return int_ite(f, is_negative(o, o->a), int_not(f, is_negative(o, o->b)), is_negative(o, o->b));
  case FLAG_EDGE_POISON: return int_equal(f, o->a, op == OP_ABS ? sign_bit(o) : o->zero);
  default: UNREACHABLE();
  }
}

static Operands operands_of(Formulas *f, const IntOperation *operation, const IntLane *operands) {
  IntTerm second = opcode_table[operation->op].operand_count > 1 ? operands[1].value : 0;
  return (Operands){f, operation, operands[0].value, second, operation->width, int_numeral(f, 0)};
}

IntLane int_compute(Formulas *f, const IntOperation *operation, const IntLane *operands) {
  Operands o = operands_of(f, operation, operands);
  const OpcodeInfo *info = &opcode_table[operation->op];
  IntTerm poison = int_truth(f, false);
  for (int i = 0; i < info->operand_count; i++)
    poison = int_or(f, poison, operands[i].poison);
  if (opcode_is_shift(operation->op) || info->base == OP_SHL)
    poison = int_or(f, poison, int_at_most(f, o.n, o.b));
  for (unsigned flags = operation->flags; flags; flags &= flags - 1)
    poison = int_or(f, poison, breaks(&o, (Flag)(flags & -flags)));
  return (IntLane){value_of(&o, operands), poison};
}

IntTerm int_traps(Formulas *f, const IntOperation *operation, const IntLane *operands) {
  if (!opcode_is_division(operation->op))
    return int_truth(f, false);
  Operands o = operands_of(f, operation, operands);
  IntTerm traps = int_or(f, operands[1].poison, int_equal(f, o.b, o.zero)),
          may_be_least = int_or(f, operands[0].poison, int_equal(f, o.a, sign_bit(&o)));
  if (opcode_is_signed_division(operation->op))
    return int_or(f, traps, int_and(f, may_be_least, int_equal(f, o.b, most(&o, false))));
  return traps;
}

IntTerm int_overflow_bit(Formulas *f, const IntOperation *operation, const IntLane *operands) {
  Operands o = operands_of(f, operation, operands);
  return as_i1(f, wraps(&o, opcode_table[operation->op].base, opcode_table[operation->op].is_signed));
}
