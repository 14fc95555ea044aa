// Arithmetic on floats in one form, with the signs moved outwards and the operands in order. The sign and the payload
// of a NaN may come from any operand, so each form has the same set of results.
#include "smt/lockstep/simulation.h"

static bool is_negation(const Exprs *x, Expr e) {
  const ExprNode *node = expr_node(x, e);
  return node->role == ROLE_VALUE && node->operation.op == OP_FNEG && !node->operation.flags &&
         !node->operation.attributes;
}

Expr float_negated(Exprs *x, Expr e) {
  const ExprNode node = *expr_node(x, e);
  if (node.role == ROLE_VALUE && node.operation.op == OP_CONSTANT)
    return expr_int(x, node.operation.type, node.operation.immediate ^ bits_sign(node.operation.type.bits));
  return is_negation(x, e) ? expr_operand(x, e, 0) : expr_cast(x, OP_FNEG, e, expr_type(x, e));
}

// Returns whether it had a sign to take off.
static bool take_sign(Exprs *x, Expr *e) {
  const Operation *operation = &expr_node(x, *e)->operation;
  bool is_negative = is_negation(x, *e) || (expr_node(x, *e)->role == ROLE_VALUE && operation->op == OP_CONSTANT &&
                                            bits_negative(operation->immediate, operation->type.bits));
  *e = is_negative ? float_negated(x, *e) : *e;
  return is_negative;
}

bool canonical_float(Exprs *x, Operation *operation, Expr *operands) {
  Opcode op = operation->op;
  bool is_fused = op == OP_FMULADD || op == OP_FMA, negates = false;
  if (operation->attributes || !type_is_ieee(x->context->pool, operation->type))
    return false;
  if (op == OP_FSUB) {
    operation->op = OP_FADD;
    operands[1] = float_negated(x, operands[1]);
  }
  for (unsigned i = 0; i < 2 && (is_fused || op == OP_FMUL || op == OP_FDIV); i++)
    negates ^= take_sign(x, &operands[i]);
  if ((is_fused || opcode_table[operation->op].commutes) && operands[0] < operands[1]) {
    Expr first = operands[0];
    operands[0] = operands[1];
    operands[1] = first;
  }
  if (is_fused && negates)
    operands[0] = float_negated(x, operands[0]);
  return negates && !is_fused;
}

// An extension changes no number, and that of zeroes leaves none negative.
Expr canonical_conversion(Exprs *x, Expr conversion) {
  Operation outer = expr_node(x, conversion)->operation;
  Expr integer = expr_operand(x, conversion, 0);
  const ExprNode inner = *expr_node(x, integer);
  if (inner.role != ROLE_VALUE || inner.operation.attributes || expr_is_opaque(x, conversion) ||
      (inner.operation.op != OP_ZEXT && (inner.operation.op != OP_SEXT || outer.op != OP_SITOFP)))
    return conversion;
  outer.op = inner.operation.op == OP_ZEXT ? OP_UITOFP : OP_SITOFP;
  outer.flags = inner.operation.flags;
  return expr_make(x, ROLE_VALUE, outer, (Expr[]){expr_operand(x, integer, 0)}, 1);
}
