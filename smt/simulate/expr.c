#include "smt/simulate/expr.h"

void exprs_reset(Exprs *x, const World *world) {
  x->world = world;
  x->nodes.count = x->operands.count = 0;
  map_clear(&x->index);
  vec_extend(&x->nodes, 1);
  vec_extend(&x->operands, 1);
}

void exprs_free(Exprs *x) {
  vec_free(&x->nodes);
  vec_free(&x->operands);
  map_free(&x->index);
}

bool expr_is_opaque(const Exprs *x, Expr e) {
  const ExprNode *node = expr_node(x, e);
  return node->is.op == OP_OPAQUE || node->is.op == OP_OPAQUE_CONSTANT ||
         attributes_get(x->world->pool, node->is.attributes)->promises;
}

static bool makes_no_poison(const Exprs *x, const ExprNode *node) {
  Opcode op = node->is.op;
  if (node->role != ROLE_VALUE || (node->is.flags & FLAGS_POISON) ||
      attributes_get(x->world->pool, node->is.attributes)->promises)
    return false;
  return op == OP_CONSTANT || op == OP_GLOBAL || op == OP_UNDEF || op == OP_VECTOR || op == OP_ICMP ||
         op == OP_SELECT || opcode_table[op].form == FORM_CAST ||
         (opcode_table[op].form == FORM_BINARY && !opcode_is_shift(op));
}

Expr expr_make(Exprs *x, Role role, Operation is, const Expr *operands, uint32_t count) {
  uint64_t key = hash_bytes(&is, sizeof is) + role;
  for (uint32_t i = 0; i < count; i++)
    key = (key ^ operands[i]) * 0x9E3779B97F4A7C15U;
  for (Expr found; (found = map_get(&x->index, key)); key++) {
    const ExprNode *node = expr_node(x, found);
    if (node->role == role && node->count == count && operation_equal(&node->is, &is) &&
        (!count || memcmp(x->operands.items + node->first, operands, count * sizeof *operands) == 0))
      return found;
  }
  ExprNode node = {is, x->operands.count, count, role, is.op == OP_UNDEF || (is.effects & EFFECT_MAKES_UNDEF), false};
  node.never_poison = makes_no_poison(x, &node);
  for (uint32_t i = 0; i < count; i++) {
    node.may_be_undef |= expr_node(x, operands[i])->may_be_undef;
    node.never_poison &= expr_node(x, operands[i])->never_poison;
    vec_push(&x->operands, operands[i]);
  }
  REQUIRE(is.op != OP_FREEZE || !node.may_be_undef); // that would be no function of its operands
  node.never_poison |= is.op == OP_FREEZE;
  vec_push(&x->nodes, node);
  map_put(&x->index, key, x->nodes.count - 1);
  return x->nodes.count - 1;
}

static Text restricting_part(Pool *pool, Text attributes, bool with_promises) {
  if (!attributes)
    return 0;
  Attributes part = *attributes_get(pool, attributes);
  part.abi = part.noundef = 0;
  part.dereferenceable = 0;
  if (!with_promises)
    part.promises = 0;
  return attributes_intern(pool, &part);
}

Expr expr_leaf(Exprs *x, Type type, bool may_be_undef, Text attributes) {
  bool defined = attributes_demand_defined(attributes_get(x->world->pool, attributes));
  Operation is = {.type = type, .attributes = defined ? restricting_part(x->world->pool, attributes, false) : 0};
  vec_push(&x->nodes, (ExprNode){is, 0, 0, ROLE_LEAF, may_be_undef && !defined, defined});
  return x->nodes.count - 1;
}

Expr expr_choice(Exprs *x, Type type) {
  Expr leaf = expr_leaf(x, type, false, 0);
  x->nodes.items[leaf].never_poison = true;
  return leaf;
}

Expr expr_int(Exprs *x, Type type, Bits value) {
  return expr_make(x, ROLE_VALUE, (Operation){.op = OP_CONSTANT, .type = type, .immediate = value}, NULL, 0);
}

Expr expr_constant(Exprs *x, const Function *f, Value constant) {
  Operation is = *ir_operation(f, constant);
  uint32_t count = ir_operand_count(f, constant);
  if (is.op == OP_GLOBAL)
    is.immediate = 0; // its name tells it apart, in any module
  if (!count)
    return expr_make(x, ROLE_VALUE, is, NULL, 0);
  Expr *operands = NEW(Expr, count);
  for (uint32_t i = 0; i < count; i++)
    operands[i] = expr_constant(x, f, ir_operand(f, constant, i));
  Expr e = expr_make(x, ROLE_VALUE, is, operands, count);
  free(operands);
  return e;
}

Expr expr_restrict(Exprs *x, Expr e, Text attributes, bool with_promises) {
  Text part = restricting_part(x->world->pool, attributes, with_promises);
  const ExprNode *node = expr_node(x, e);
  if (!part || (node->role == ROLE_LEAF && attributes_imply(x->world->pool, node->is.attributes, part)))
    return e;
  return expr_make(x, ROLE_RESTRICTION, (Operation){.type = expr_type(x, e), .attributes = part}, &e, 1);
}

Expr expr_cast(Exprs *x, Opcode op, Expr e, Type to) { return expr_make(x, ROLE_VALUE, operation(op, to), &e, 1); }
Expr expr_binary(Exprs *x, Opcode op, Expr a, Expr b) {
  return expr_make(x, ROLE_VALUE, operation(op, expr_type(x, a)), (Expr[]){a, b}, 2);
}
Expr expr_defined(Exprs *x, Expr e) { return expr_make(x, ROLE_DEFINED, (Operation){0}, &e, 1); }

Expr expr_compare(Exprs *x, Predicate predicate, Expr a, Expr b) {
  return expr_make(x, ROLE_VALUE, (Operation){.op = OP_ICMP, .type = type_int(1), .variant = (uint8_t)predicate},
                   (Expr[]){a, b}, 2);
}

Operation expr_operation(const Function *f, Value v) {
  Operation is = *ir_operation(f, v);
  if (is.attributes)
    is.attributes = attributes_intern(
        ir_pool(f), &(Attributes){.promises = ir_attributes(f, v)->promises, .abi = ir_attributes(f, v)->abi});
  return is;
}
