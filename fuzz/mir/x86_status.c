// The conditions that x86's flags answer.
#include "fuzz/mir/lifter.h"

// Each odd code is the opposite of the one before it.
typedef enum { IF_OVERFLOW, IF_BELOW, IF_ZERO, IF_BELOW_OR_EQUAL, IF_SIGN, IF_PARITY, IF_LESSER, IF_AT_MOST } Test;

bool status_is_wanted(const Lifter *l) {
  VEC_EACH (o, &l->instruction->implicit)
    if (o->is_def && o->is_dead && strcmp(o->name, "$eflags") == 0)
      return false;
  return true;
}

static Value or_arbitrary(Lifter *l, Value flag) { return flag ? flag : build_arbitrary(&l->b, type_int(1)); }

static Value has_even_parity(IrBuilder *b, Value result) {
  Value count = build_unary(b, OP_CTPOP, 0, build_resize(b, result, 8, OP_ZEXT));
  return build_not(b, build_resize(b, count, 1, OP_ZEXT));
}

static Value test_flags(Lifter *l, Test test) {
  IrBuilder *b = &l->b;
  const StatusFlags *s = &l->status;
  if (test == IF_BELOW_OR_EQUAL || test == IF_AT_MOST) {
    Value is_less = test_flags(l, test == IF_AT_MOST ? IF_LESSER : IF_BELOW);
    return build_binary(b, OP_OR, is_less, test_flags(l, IF_ZERO));
  }
  if (test == IF_LESSER) {
    Value sign = test_flags(l, IF_SIGN);
    return build_binary(b, OP_XOR, sign, test_flags(l, IF_OVERFLOW));
  }
  if (test == IF_OVERFLOW)
    return s->left ? build_overflow(b, OP_SSUB_OVERFLOW, s->left, s->right) : or_arbitrary(l, s->overflow);
  if (test == IF_BELOW)
    return or_arbitrary(l, s->carry);
  if (!s->result)
    return or_arbitrary(l, test == IF_ZERO ? s->zero : 0);
  return test == IF_PARITY ? has_even_parity(b, s->result)
                           : build_compare_zero(b, test == IF_ZERO ? CMP_EQ : CMP_SLT, s->result);
}

Value status_condition(Lifter *l, unsigned code) {
  static const Predicate predicates[][2] = {[IF_BELOW] = {CMP_ULT, CMP_UGE},
                                            [IF_ZERO] = {CMP_EQ, CMP_NE},
                                            [IF_BELOW_OR_EQUAL] = {CMP_ULE, CMP_UGT},
                                            [IF_LESSER] = {CMP_SLT, CMP_SGE},
                                            [IF_AT_MOST] = {CMP_SLE, CMP_SGT}};
  Test test = (Test)(code / 2);
  if (l->status.left && predicates[test][1])
    return build_compare(&l->b, predicates[test][code % 2], l->status.left, l->status.right);
  Value holds = test_flags(l, test);
  return code % 2 ? build_not(&l->b, holds) : holds;
}

Value status_carry(Lifter *l) { return status_condition(l, 2 * IF_BELOW); }
