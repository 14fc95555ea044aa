#include "smt/refine/expr.h"

void exprs_reset(Exprs *x, const PairContext *context) {
  x->context = context;
  x->integers_have_provenance = x->has_generic_lanes = false;
  x->nodes.count = x->operands.count = x->leaf_count = 0;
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
  const Attributes *attributes = attributes_get(x->context->pool, node->operation.attributes);
  if (node->operation.op == OP_INTTOPTR && x->integers_have_provenance)
    return true;
  bool only_restricts = node->role == ROLE_RESTRICTION && !(attributes->traits & (MAKES_UB | ALLOWS_CHOICE));
  return node->operation.op == OP_OPAQUE || node->operation.op == OP_OPAQUE_CONSTANT ||
         (attributes->unmodelled && !only_restricts);
}

static bool makes_no_poison(const Exprs *x, const ExprNode *node) {
  Opcode op = node->operation.op;
  if (node->role != ROLE_VALUE || (node->operation.flags & (FLAGS_POISON | FLAGS_FINITE)) ||
      attributes_get(x->context->pool, node->operation.attributes)->unmodelled)
    return false;
  return op == OP_CONSTANT || op == OP_GLOBAL || op == OP_UNDEF || op == OP_VECTOR || op == OP_ICMP ||
         op == OP_SELECT || opcode_table[op].form == FORM_CAST ||
         (opcode_table[op].form == FORM_BINARY && !opcode_is_shift(op));
}

static Type lane_type(Exprs *x, Type type) {
  if (type.kind != TYPE_FOREIGN)
    return type;
  Type lane = type_generic_lane(x->context->pool, type, x->context->pointer_bits);
  x->has_generic_lanes |= lane.kind != TYPE_FOREIGN;
  return lane;
}

// Copies of an undef agree, which one lane cannot say. Returns 0 if the operation is not known lane by lane.
static Expr on_one_lane(Exprs *x, Operation operation, const Expr *operands, uint32_t count) {
  if (operation.op == OP_OPAQUE_CONSTANT)
    return strcmp(pool_get(x->context->pool, operation.detail), "zeroinitializer") == 0 ? expr_int(x, operation.type, 0)
                                                                                        : 0;
  if (operation.op != OP_OPAQUE || operation.attributes)
    return 0;
  if (operation.variant == SCALABLE_SPLAT && operation_calls(&expr_node(x, operands[0])->operation, SCALABLE_INSERT)) {
    Expr scalar = expr_operand(x, operands[0], 1);
    const Operation *place = &expr_node(x, expr_operand(x, operands[0], 2))->operation;
    return place->op == OP_CONSTANT && !place->immediate && !expr_node(x, scalar)->may_be_undef ? scalar : 0;
  }
  bool is_step = operation.variant == SCALABLE_GEP;
  for (uint32_t i = 0; i < count; i++)
    is_step &= !expr_node(x, operands[i])->may_be_undef && expr_type(x, operands[i]).kind != TYPE_FOREIGN;
  if (!is_step)
    return 0;
  memcpy(&operation, pool_data(x->context->pool, (Text)operation.immediate), sizeof operation);
  return expr_make(x, ROLE_VALUE, operation, operands, count);
}

Expr expr_make(Exprs *x, Role role, Operation operation, const Expr *operands, uint32_t count) {
  if (operation.type.kind == TYPE_FOREIGN && (operation.type = lane_type(x, operation.type)).kind != TYPE_FOREIGN) {
    Expr lane = role == ROLE_VALUE ? on_one_lane(x, operation, operands, count) : 0;
    if (lane)
      return lane;
    // A scalar undef is chosen once for all lanes, so it must not pass for one that is chosen in each.
    if (operation.op == OP_UNDEF)
      operation.variant = 1;
  }
  uint64_t key = hash_bytes(&operation, sizeof operation) + role;
  for (uint32_t i = 0; i < count; i++)
    key = (key ^ operands[i]) * 0x9E3779B97F4A7C15U;
  for (Expr found; (found = map_get(&x->index, key)); key++) {
    const ExprNode *node = expr_node(x, found);
    if (node->role == role && node->count == count && operation_equal(&node->operation, &operation) &&
        (!count || memcmp(x->operands.items + node->first, operands, count * sizeof *operands) == 0))
      return found;
  }
  ExprNode node = {operation,
                   x->operands.count,
                   count,
                   role,
                   operation.op == OP_UNDEF || (operation.effects & EFFECT_MAKES_UNDEF),
                   false,
                   (operation.flags & FLAG_INBOUNDS) != 0,
                   operation.op == OP_SELECT,
                   0};
  node.never_poison = makes_no_poison(x, &node);
  for (uint32_t i = 0; i < count; i++) {
    node.may_be_undef |= expr_node(x, operands[i])->may_be_undef;
    node.never_poison &= expr_node(x, operands[i])->never_poison;
    node.has_bounds |= expr_node(x, operands[i])->has_bounds;
    node.has_select |= expr_node(x, operands[i])->has_select;
    node.leaves |= expr_node(x, operands[i])->leaves;
    vec_push(&x->operands, operands[i]);
  }
  REQUIRE(operation.op != OP_FREEZE || !node.may_be_undef); // that would be no function of its operands
  node.never_poison |= operation.op == OP_FREEZE;
  vec_push(&x->nodes, node);
  map_put(&x->index, key, x->nodes.count - 1);
  return x->nodes.count - 1;
}

static Text restricting_part(Pool *pool, Text attributes, bool with_unmodelled) {
  if (!attributes)
    return 0;
  Attributes part = *attributes_get(pool, attributes);
  part.abi = part.noundef = 0;
  part.dereferenceable = 0;
  if (with_unmodelled)
    return attributes_intern(pool, &part);
  Buffer kept = {0};
  const char *list = part.traits & MAKES_POISON ? pool_get(pool, part.unmodelled) : "", *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (attribute_traits(word) & MAKES_POISON)
      buffer_printf(&kept, "%s%.*s", kept.count ? "\t" : "", (int)length, word);
  part.unmodelled = pool_intern(pool, kept.items, kept.count);
  vec_free(&kept);
  return attributes_intern(pool, &part);
}

Expr expr_leaf(Exprs *x, Type type, bool may_be_undef, Text attributes) {
  bool defined = attributes_require_defined(attributes_get(x->context->pool, attributes));
  Operation operation = {.type = lane_type(x, type),
                         .attributes = defined ? restricting_part(x->context->pool, attributes, false) : 0};
  vec_push(&x->nodes, (ExprNode){operation, 0, 0, ROLE_LEAF, may_be_undef && !defined, defined, false, false,
                                 (uint64_t)1 << x->leaf_count++ % 64});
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
  Operation operation = *ir_operation(f, constant);
  uint32_t count = ir_operand_count(f, constant);
  if (operation.op == OP_GLOBAL)
    operation.immediate = 0; // its name tells it apart, in any module
  if (!count)
    return expr_make(x, ROLE_VALUE, operation, NULL, 0);
  Expr *operands = NEW(Expr, count);
  for (uint32_t i = 0; i < count; i++)
    operands[i] = expr_constant(x, f, ir_operand(f, constant, i));
  Expr e = expr_make(x, ROLE_VALUE, operation, operands, count);
  free(operands);
  return e;
}

Expr expr_restrict(Exprs *x, Expr e, Text attributes, bool with_unmodelled) {
  Text part = restricting_part(x->context->pool, attributes, with_unmodelled);
  const ExprNode *node = expr_node(x, e);
  if (!part || (node->role == ROLE_LEAF && attributes_imply(x->context->pool, node->operation.attributes, part)))
    return e;
  return expr_make(x, ROLE_RESTRICTION, (Operation){.type = expr_type(x, e), .attributes = part}, &e, 1);
}

Expr expr_natural(Exprs *x, Expr e) {
  Attributes range = {.ranges = {{0, bits_sign(expr_type(x, e).bits)}}, .range_count = 1};
  Text natural = attributes_intern(x->context->pool, &range);
  const ExprNode *node = expr_node(x, e);
  return node->role == ROLE_RESTRICTION && node->operation.attributes == natural ? e
                                                                                 : expr_restrict(x, e, natural, false);
}

Expr expr_cast(Exprs *x, Opcode op, Expr e, Type to) { return expr_make(x, ROLE_VALUE, operation_of(op, to), &e, 1); }
Expr expr_binary(Exprs *x, Opcode op, Expr a, Expr b) {
  return expr_make(x, ROLE_VALUE, operation_of(op, expr_type(x, a)), (Expr[]){a, b}, 2);
}
Expr expr_defined(Exprs *x, Expr e) { return expr_make(x, ROLE_DEFINED, (Operation){0}, &e, 1); }

Expr expr_compare(Exprs *x, Predicate predicate, Expr a, Expr b) {
  return expr_make(x, ROLE_VALUE, (Operation){.op = OP_ICMP, .type = type_int(1), .variant = (uint8_t)predicate},
                   (Expr[]){a, b}, 2);
}

Operation expr_operation(const Function *f, Value v) {
  Operation operation = *ir_operation(f, v);
  if (operation.attributes)
    operation.attributes = attributes_intern(
        ir_pool(f), &(Attributes){.unmodelled = ir_attributes(f, v)->unmodelled, .abi = ir_attributes(f, v)->abi});
  return operation;
}
