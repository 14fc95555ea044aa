#include "fuzz/mir/build.h"

#include "smt/interpret/run.h"

static Value folded(Function *f, const Operation *operation, const Value *operands, uint32_t count) {
  Form form = opcode_table[operation->op].form;
  Scalar scalars[3] = {0};
  if (!type_is_scalar_int(operation->type) || opcode_is_division(operation->op) || operation->op == OP_ANYEXT ||
      (form != FORM_BINARY && form != FORM_CAST && operation->op != OP_ICMP))
    return 0;
  for (uint32_t i = 0; i < count; i++) {
    if (!ir_is_int_constant(f, operands[i]))
      return 0;
    scalars[i].bits = ir_immediate(f, operands[i]);
  }
  Scalar result = compute_scalar(NULL, operation, scalars, ir_bits(f, operands[0]));
  return result.poison ? 0 : ir_int(f, operation->type, result.bits);
}

static bool is_at_hand(const IrBuilder *b, Value v, const Operation *operation, const Value *operands, uint32_t count) {
  const Function *f = b->f;
  bool same = v && ir_is_placed(f, v) && ir_block(f, v) == ir_block(f, b->before) &&
              (ir_op(f, b->before) == OP_BLOCK || ir_comes_before(f, v, b->before)) &&
              operation_equal(ir_operation(f, v), operation);
  for (uint32_t i = 0; same && i < count; i++)
    same = ir_operand(f, v, i) == operands[i];
  return same;
}

Value build(IrBuilder *b, Operation operation, const Value *operands, uint32_t count) {
  Function *f = b->f;
  uint64_t key =
      hash_bytes(&operation, sizeof operation) ^ (count ? hash_bytes(operands, count * sizeof *operands) : 0);
  Value v = folded(f, &operation, operands, count);
  if (v)
    return v;
  if (is_at_hand(b, v = map_get(&b->shared, key), &operation, operands, count))
    return v;
  v = ir_create(f, operation, operands, count);
  ir_link_after(f, v, ir_previous(f, b->before));
  // A flag belongs to one machine instruction, which is blamed if it does not hold.
  if (ir_is_pure(f, v) && operation.op != OP_PHI && !operation.flags)
    map_put(&b->shared, key, v);
  return v;
}

static bool is_zero(const Function *f, Value v) { return ir_is_int_constant(f, v) && !ir_immediate(f, v); }

Value build_flagged(IrBuilder *b, Opcode op, unsigned flags, Value left, Value right) {
  bool adds = op == OP_ADD || op == OP_OR || op == OP_XOR;
  if ((adds || op == OP_SUB || opcode_is_shift(op)) && is_zero(b->f, right))
    return left;
  if (adds && is_zero(b->f, left))
    return right;
  return build(b, (Operation){.op = (uint16_t)op, .type = ir_type(b->f, left), .flags = (uint16_t)flags},
               (Value[]){left, right}, 2);
}

Value build_unary(IrBuilder *b, Opcode op, unsigned flags, Value v) {
  return build(b, (Operation){.op = (uint16_t)op, .type = ir_type(b->f, v), .flags = (uint16_t)flags}, &v, 1);
}

Value build_compare(IrBuilder *b, Predicate predicate, Value left, Value right) {
  return build(b, (Operation){.op = OP_ICMP, .type = type_int(1), .variant = (uint8_t)predicate},
               (Value[]){left, right}, 2);
}

Value build_select(IrBuilder *b, Value condition, Value if_true, Value if_false) {
  return build(b, operation_of(OP_SELECT, ir_type(b->f, if_true)), (Value[]){condition, if_true, if_false}, 3);
}

Value build_overflow(IrBuilder *b, Opcode op, Value left, Value right) {
  Value pair =
      build(b, operation_of(op, type_overflow_pair(ir_pool(b->f), ir_type(b->f, left))), (Value[]){left, right}, 2);
  return build(b, (Operation){.op = OP_EXTRACTVALUE, .type = type_int(1), .immediate = 1}, &pair, 1);
}

// If both steps overflow, the second undoes the first.
Value build_overflow_with_carry(IrBuilder *b, Opcode op, Value left, Value right, Value carry) {
  Value first = build_overflow(b, op, left, right), partial = build_binary(b, opcode_table[op].base, left, right),
        second = build_overflow(b, op, partial, build_resize(b, carry, ir_bits(b->f, left), OP_ZEXT));
  return build_binary(b, OP_XOR, first, second);
}

Value build_high_product(IrBuilder *b, Value left, Opcode left_extension, Value right, Opcode right_extension) {
  unsigned bits = ir_bits(b->f, left);
  left = build_resize(b, left, 2 * bits, left_extension);
  right = build_resize(b, right, 2 * bits, right_extension);
  return build_extract(b, build_binary(b, OP_MUL, left, right), bits, bits);
}

Value build_funnel(IrBuilder *b, Opcode op, Value high, Value low, Value amount) {
  return build(b, operation_of(op, ir_type(b->f, high)), (Value[]){high, low, amount}, 3);
}

// The bits that an extension adds are not looked at by a truncation that drops them again.
Value build_resize(IrBuilder *b, Value v, unsigned bits, Opcode extension) {
  const Function *f = b->f;
  while (ir_is_placed(f, v) && !ir_flags(f, v) && bits < ir_bits(f, v) &&
         (opcode_is_ext(ir_op(f, v)) || ir_op(f, v) == OP_ANYEXT || ir_op(f, v) == OP_TRUNC) &&
         bits <= ir_bits(f, ir_operand(f, v, 0)))
    v = ir_operand(f, v, 0);
  if (bits == ir_bits(f, v))
    return v;
  return build(b, operation_of(bits < ir_bits(f, v) ? OP_TRUNC : extension, type_int(bits)), &v, 1);
}

Value build_extract(IrBuilder *b, Value v, unsigned low, unsigned bits) {
  return build_resize(b, build_with(b, OP_LSHR, v, low), bits, OP_ZEXT);
}

Value build_concatenation(IrBuilder *b, Value low, Value high) {
  unsigned shift = ir_bits(b->f, low), bits = shift + ir_bits(b->f, high);
  low = build_resize(b, low, bits, OP_ZEXT);
  return build_binary(b, OP_OR, low, build_with(b, OP_SHL, build_resize(b, high, bits, OP_ZEXT), shift));
}

Value build_insert(IrBuilder *b, Value whole, Value part, unsigned low) {
  Value rest = build_with(b, OP_AND, whole, ~(bits_mask(ir_bits(b->f, part)) << low));
  return build_binary(b, OP_OR, rest, build_with(b, OP_SHL, build_resize(b, part, ir_bits(b->f, whole), OP_ZEXT), low));
}

Value build_arbitrary(IrBuilder *b, Type type) { return build_unary(b, OP_FREEZE, 0, ir_poison(b->f, type)); }

Value build_integer(IrBuilder *b, Value v) {
  Type type = ir_type(b->f, v);
  return type.kind == TYPE_PTR ? build(b, operation_of(OP_PTRTOINT, type_int(type.bits)), &v, 1) : v;
}

Value build_pointer(IrBuilder *b, Value v) {
  if (ir_type(b->f, v).kind == TYPE_PTR)
    return v;
  if (ir_op(b->f, v) == OP_PTRTOINT)
    return ir_operand(b->f, v, 0);
  return build(b, operation_of(OP_INTTOPTR, type_ptr(b->f->module->pointer_bits)), &v, 1);
}

Value build_anonymous_pointer(IrBuilder *b, Value pointer) {
  if (ir_op(b->f, pointer) == OP_INTTOPTR)
    return pointer;
  return build(b, operation_of(OP_INTTOPTR, ir_type(b->f, pointer)), (Value[]){build_integer(b, pointer)}, 1);
}

Value build_step(IrBuilder *b, unsigned flags, Value pointer, Value bytes) {
  if (is_zero(b->f, bytes))
    return pointer;
  Value step = build(b, ir_byte_gep(b->f, flags), (Value[]){pointer, bytes}, 2);
  ir_edit(b->f, step)->spelling.element = pool_string(ir_pool(b->f), "i8");
  return step;
}

Value build_load(IrBuilder *b, Operation load, Value pointer) {
  load.op = OP_LOAD;
  return build(b, load, &pointer, 1);
}

static bool is_hoistable(const Function *f, Value v) {
  return ir_is_placed(f, v) && (ir_is_pure(f, v) || ir_op(f, v) == OP_ANYEXT || ir_op(f, v) == OP_FREEZE) &&
         !opcode_is_division(ir_op(f, v));
}

// Operands are lifted before their users, so one pass down the numbers finds them all.
Value build_hoisted(IrBuilder *b, Value v, Value *bound) {
  Function *f = b->f;
  Value *copies = NEW(Value, v + 1), last_fixed = 0;
  copies[v] = v;
  for (Value user = v; user; user--) {
    for (uint32_t i = 0; copies[user] && is_hoistable(f, user) && i < ir_operand_count(f, user); i++)
      copies[ir_operand(f, user, i)] = ir_operand(f, user, i);
    if (copies[user] && !last_fixed && ir_is_placed(f, user) && !is_hoistable(f, user))
      last_fixed = user;
  }
  b->before = ir_next(f, last_fixed ? last_fixed : f->blocks.items[0]);
  if (ir_op(f, b->before) == OP_PHI)
    b->before = first_after_phis(f, ir_block(f, last_fixed));
  IdList operands = {0};
  for (Value user = 1; user <= v; user++) {
    if (!copies[user] || !is_hoistable(f, user))
      continue;
    for (operands.count = 0; operands.count < ir_operand_count(f, user);) {
      Value operand = copies[ir_operand(f, user, operands.count)];
      // Outside its guard a condition may be poison, and a machine still takes one side.
      if (ir_op(f, user) == OP_SELECT && !operands.count)
        operand = build_unary(b, OP_FREEZE, 0, operand);
      vec_push(&operands, operand);
    }
    copies[user] = build(b, *ir_operation(f, user), operands.items, operands.count);
  }
  v = copies[v];
  *bound = last_fixed;
  vec_free(&operands);
  free(copies);
  return v;
}

Value add_phi_like(Function *f, Value phi, Type type) {
  Value like = ir_create(f, operation_of(OP_PHI, type), NULL, ir_operand_count(f, phi));
  ir_link_after(f, like, phi);
  for (uint32_t i = 1; i < ir_operand_count(f, phi); i += 2)
    ir_set_operand(f, ir_slot(f, like, i), ir_operand(f, phi, i));
  return like;
}

Value first_after_phis(const Function *f, Value block) {
  Value v = ir_next(f, block);
  while (ir_op(f, v) == OP_PHI)
    v = ir_next(f, v);
  return v;
}

bool may_vary(const Function *f, Value v) {
  IdList pending = {0};
  Map seen = {0};
  bool varies = false;
  vec_push(&pending, v);
  while (pending.count && !varies) {
    v = vec_pop(&pending);
    varies = ir_op(f, v) == OP_UNDEF;
    if (ir_op(f, v) == OP_FREEZE || ir_op(f, v) == OP_LOAD || !map_add(&seen, v))
      continue;
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
      vec_push(&pending, ir_operand(f, v, i));
  }
  vec_free(&pending);
  map_free(&seen);
  return varies;
}

void remove_unused_values(Function *f) {
  IdList pending = {0};
  for (Value v = 1; v < f->nodes.count; v++)
    vec_push(&pending, v);
  while (pending.count) {
    Value v = vec_pop(&pending);
    if (!ir_is_placed(f, v) || ir_use_count(f, v) || !ir_is_removable(f, v) || ir_op(f, v) == OP_LOAD ||
        opcode_is_division(ir_op(f, v)))
      continue;
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
      vec_push(&pending, ir_operand(f, v, i));
    ir_erase(f, v);
  }
  vec_free(&pending);
}

// The operand that an operation leaves as it is, or a constant. Only where no flag can make poison of it.
static Value identity_of(Function *f, Value v) {
  Opcode op = ir_op(f, v);
  if (opcode_table[op].form != FORM_BINARY || !type_is_scalar_int(ir_type(f, v)))
    return 0;
  Value left = ir_operand(f, v, 0), right = ir_operand(f, v, 1);
  // In one bit, 1 is -1.
  if ((left == right && may_vary(f, left)) || (op == OP_MUL && ir_bits(f, v) == 1 && ir_flags(f, v)))
    return 0;
  if (left == right && opcode_is_division(op))
    return ir_int(f, ir_type(f, v), op == OP_UDIV || op == OP_SDIV);
  if (left == right)
    return (op == OP_AND || op == OP_OR) && !ir_flags(f, v) ? left : 0;
  bool is_swapped = opcode_table[op].commutes && ir_is_int_constant(f, left);
  Value constant = is_swapped ? left : right;
  Bits neutral = op == OP_AND ? bits_mask(ir_bits(f, v)) : op == OP_MUL || op == OP_UDIV || op == OP_SDIV;
  if (op == OP_UREM || op == OP_SREM || !ir_is_int_constant(f, constant) || ir_immediate(f, constant) != neutral)
    return 0;
  return is_swapped ? right : left;
}

void fold_identities(Function *f) {
  for (Value v = 1; v < f->nodes.count; v++) {
    Value same = ir_is_placed(f, v) ? identity_of(f, v) : 0;
    if (!same || same == v)
      continue;
    ir_replace_uses(f, v, same);
    if (!opcode_is_division(ir_op(f, v)))
      ir_erase(f, v);
  }
}
