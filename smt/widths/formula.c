#include "smt/widths/formula.h"

enum { SMALL_BITS = 126 };

static const struct {
  const char *spelling;
  bool is_boolean;
} ops[] = {
#define X(name, spelling, is_boolean) {spelling, is_boolean},
    INT_OPS(X)
#undef X
};

_Static_assert(sizeof(IntNode) == 32, "padding would break interning by bytes");

static IntTerm intern(Formulas *f, IntNode node) { return pool_intern(f, &node, sizeof node); }

IntTerm int_numeral(Formulas *f, Bits magnitude) { return intern(f, (IntNode){magnitude, INT_NUMERAL, {0}}); }

IntTerm int_fresh(Formulas *f, IntOp variable_or_proposition) {
  return intern(f, (IntNode){f->entries.count, variable_or_proposition, {0}});
}

bool int_is_small(const Formulas *f, IntTerm t, SignedBits *value) {
  const IntNode *node = int_node(f, t);
  bool is_negated =
      node->op == INT_SUBTRACT && int_op(f, node->of[0]) == INT_NUMERAL && !int_node(f, node->of[0])->magnitude;
  if (is_negated)
    node = int_node(f, node->of[1]);
  *value = (SignedBits)(is_negated ? -node->magnitude : node->magnitude);
  return node->op == INT_NUMERAL && bits_length(node->magnitude) <= SMALL_BITS;
}

IntTerm int_small(Formulas *f, SignedBits value) {
  if (value >= 0)
    return int_numeral(f, (Bits)value);
  return intern(f, (IntNode){0, INT_SUBTRACT, {int_numeral(f, 0), int_numeral(f, -(Bits)value)}});
}

static IntTerm fold_connective(Formulas *f, IntOp op, IntTerm a, IntTerm b) {
  IntOp absorbing = op == INT_AND ? INT_FALSE : INT_TRUE, neutral = op == INT_AND ? INT_TRUE : INT_FALSE;
  if (a == b || int_op(f, a) == absorbing || int_op(f, b) == neutral)
    return a;
  return int_op(f, b) == absorbing || int_op(f, a) == neutral ? b : 0;
}

static IntTerm fold_sum(Formulas *f, IntOp op, IntTerm a, IntTerm b) {
  SignedBits x, y;
  const IntNode *left = int_node(f, a);
  if (int_is_small(f, b, &y) && int_is_small(f, a, &x))
    return int_small(f, op == INT_ADD ? x + y : x - y);
  if (b == int_numeral(f, 0))
    return a;
  return left->op == (op == INT_ADD ? INT_SUBTRACT : INT_ADD) && left->of[1] == b ? left->of[0] : 0;
}

static IntTerm fold(Formulas *f, IntOp op, IntTerm a, IntTerm b) {
  SignedBits x, y;
  switch (op) {
  case INT_NOT:
    if (int_op(f, a) == INT_TRUE || int_op(f, a) == INT_FALSE)
      return int_truth(f, int_op(f, a) == INT_FALSE);
    return int_op(f, a) == INT_NOT ? int_node(f, a)->of[0] : 0;
  case INT_AND:
  case INT_OR: return fold_connective(f, op, a, b);
  case INT_EQUAL:
  case INT_LESS:
    if (a == b)
      return int_truth(f, op == INT_EQUAL);
    return int_is_small(f, a, &x) && int_is_small(f, b, &y) ? int_truth(f, op == INT_LESS && x < y) : 0;
  case INT_ADD:
  case INT_SUBTRACT: return fold_sum(f, op, a, b);
  default: return 0;
  }
}

IntTerm int_make(Formulas *f, IntOp op, IntTerm a, IntTerm b) {
  IntTerm folded = fold(f, op, a, b);
  return folded ? folded : intern(f, (IntNode){0, op, {a, b}});
}

IntTerm int_ite(Formulas *f, IntTerm condition, IntTerm a, IntTerm b) {
  if (a == b || int_op(f, condition) == INT_TRUE)
    return a;
  if (int_op(f, condition) == INT_FALSE)
    return b;
  if (ops[int_op(f, a)].is_boolean)
    return int_or(f, int_and(f, condition, a), int_and(f, int_not(f, condition), b));
  return intern(f, (IntNode){0, INT_ITE, {condition, a, b}});
}

void int_print_definition(Buffer *out, const Formulas *f, IntTerm t) {
  const IntNode *node = int_node(f, t);
  const char *sort = ops[node->op].is_boolean ? "Bool" : "Int";
  if (node->op == INT_VARIABLE || node->op == INT_PROPOSITION) {
    buffer_printf(out, "(declare-const t%u %s)\n", t, sort);
    return;
  }
  buffer_printf(out, "(define-fun t%u () %s %s%s", t, sort, node->of[0] ? "(" : "", ops[node->op].spelling);
  if (node->op == INT_NUMERAL)
    buffer_add_unsigned(out, node->magnitude);
  for (size_t i = 0; i < COUNT_OF(node->of) && node->of[i]; i++)
    buffer_printf(out, " t%u", node->of[i]);
  buffer_add(out, node->of[0] ? "))\n" : ")\n");
}
