// The mutators: every write to a node or a use passes through here, and into the journal.
#include "engine/ir/ir.h"

static const uint64_t ORDER_GAP = (uint64_t)1 << 32;

Node *ir_edit(Function *f, Value v) {
  if (f->journal.recording)
    vec_push(&f->journal.nodes, (struct NodeWrite){f->nodes.items[v], v});
  return &f->nodes.items[v];
}

static Use *edit_use(Function *f, UseId use) {
  if (f->journal.recording)
    vec_push(&f->journal.uses, (struct UseWrite){f->uses.items[use], use});
  return &f->uses.items[use];
}

static void leave_use_list(Function *f, UseId slot) {
  Use use = *ir_use(f, slot);
  if (!use.value)
    return;
  Node *value = ir_edit(f, use.value);
  value->use_count--;
  *(use.previous ? &edit_use(f, use.previous)->next : &value->first_use) = use.next;
  *(use.next ? &edit_use(f, use.next)->previous : &value->last_use) = use.previous;
  *edit_use(f, slot) = (Use){.user = use.user, .attributes = use.attributes};
}

static void join_use_list(Function *f, UseId slot, Value v, UseId after) {
  if (!v)
    return;
  Node *value = ir_edit(f, v);
  UseId before = after ? ir_use(f, after)->next : value->first_use;
  value->use_count++;
  *(after ? &edit_use(f, after)->next : &value->first_use) = slot;
  *(before ? &edit_use(f, before)->previous : &value->last_use) = slot;
  Use *use = edit_use(f, slot);
  use->value = v;
  use->previous = after;
  use->next = before;
}

void ir_set_operand(Function *f, UseId slot, Value value) {
  leave_use_list(f, slot);
  join_use_list(f, slot, value, ir_node(f, value)->last_use);
}

void ir_restore_operand(Function *f, UseId slot, Value value, UseId after) {
  leave_use_list(f, slot);
  join_use_list(f, slot, value, after);
}

void ir_set_slot_attributes(Function *f, UseId slot, Text attributes) { edit_use(f, slot)->attributes = attributes; }

void ir_replace_uses(Function *f, Value old, Value replacement) {
  while (old != replacement && ir_use_count(f, old))
    ir_set_operand(f, ir_node(f, old)->first_use, replacement);
}

void ir_remove_operands(Function *f, Value v, uint32_t first, uint32_t count) {
  uint32_t total = ir_operand_count(f, v);
  for (uint32_t i = first; i < total; i++)
    ir_set_operand(f, ir_slot(f, v, i), i + count < total ? ir_operand(f, v, i + count) : 0);
  ir_edit(f, v)->operand_count -= count;
}

void ir_add_slots(Function *f, Value v, uint32_t count) {
  REQUIRE(!ir_operand_count(f, v));
  UseId slots = f->uses.count;
  vec_extend(&f->uses, slots + count);
  Node *node = ir_edit(f, v);
  node->operands = slots;
  node->operand_count = count;
  for (uint32_t i = 0; i < count; i++)
    edit_use(f, slots + i)->user = v;
}

static Value add_node(Function *f, Operation operation, NodeState state, const Value *operands, uint32_t count) {
  Value v = f->nodes.count;
  vec_extend(&f->nodes, v + 1);
  vec_extend(&f->order, v + 1);
  *ir_edit(f, v) = (Node){.operation = operation, .state = (uint8_t)state};
  if (count)
    ir_add_slots(f, v, count);
  for (uint32_t i = 0; operands && i < count; i++)
    ir_set_operand(f, ir_slot(f, v, i), operands[i]);
  return v;
}

Value ir_create(Function *f, Operation operation, const Value *operands, uint32_t count) {
  return add_node(f, operation, NODE_DETACHED, operands, count);
}

Value ir_append(Function *f, Value block, Operation operation, const Value *operands, uint32_t count) {
  Value v = ir_create(f, operation, operands, count);
  ir_link_after(f, v, ir_previous(f, block));
  return v;
}

Value ir_add_argument(Function *f, Type type, Text attributes) {
  Operation operation = {.op = OP_ARGUMENT, .type = type, .immediate = f->arguments.count, .attributes = attributes};
  vec_push(&f->arguments, add_node(f, operation, NODE_FIXED, NULL, 0));
  return vec_last(&f->arguments);
}

Value ir_add_block(Function *f) {
  Value block = add_node(f, (Operation){.op = OP_BLOCK, .type.kind = TYPE_LABEL, .immediate = f->blocks.count},
                         NODE_FIXED, NULL, 0);
  Node *node = ir_edit(f, block);
  node->block = node->previous = node->next = block;
  vec_push(&f->blocks, block);
  return block;
}

static bool same_constant(const Function *f, Value v, const Operation *operation, const Value *operands,
                          uint32_t count) {
  if (!ir_is_constant(f, v) || !operation_equal(ir_operation(f, v), operation) || ir_operand_count(f, v) != count)
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (ir_operand(f, v, i) != operands[i])
      return false;
  return true;
}

// LLVM reads a vector of nothing but undef, or of nothing but poison, as one such constant.
static bool is_wholly_undefined(const Function *f, const Value *lanes, uint32_t count) {
  for (uint32_t i = 1; i < count; i++)
    if (lanes[i] != lanes[0])
      return false;
  return count && (ir_op(f, lanes[0]) == OP_UNDEF || ir_op(f, lanes[0]) == OP_POISON);
}

Value ir_constant(Function *f, Operation operation, const Value *operands, uint32_t count) {
  if (operation.op == OP_VECTOR && is_wholly_undefined(f, operands, count))
    return ir_constant(f, operation_of(ir_op(f, operands[0]), operation.type), NULL, 0);
  uint64_t key =
      hash_bytes(&operation, sizeof operation) + (count ? hash_bytes(operands, count * sizeof *operands) : 0);
  for (Value found; (found = map_get(&f->constants, key)); key++)
    if (same_constant(f, found, &operation, operands, count))
      return found;
  Value v = add_node(f, operation, NODE_CONSTANT, operands, count);
  map_put(&f->constants, key, v);
  return v;
}

Value ir_int(Function *f, Type type, Bits value) {
  Value scalar = ir_constant(
      f, (Operation){.op = OP_CONSTANT, .type = type_element(type), .immediate = value & bits_mask(type.bits)}, NULL,
      0);
  if (!type.lanes)
    return scalar;
  Value lanes[MAX_LANES];
  for (unsigned i = 0; i < type.lanes; i++)
    lanes[i] = scalar;
  return ir_constant(f, operation_of(OP_VECTOR, type), lanes, type.lanes);
}

Value ir_undef(Function *f, Type type) { return ir_constant(f, operation_of(OP_UNDEF, type), NULL, 0); }
Value ir_poison(Function *f, Type type) { return ir_constant(f, operation_of(OP_POISON, type), NULL, 0); }

Value ir_global_address(Function *f, uint32_t global) {
  Operation operation = {.op = OP_GLOBAL,
                         .type = type_ptr(f->module->pointer_bits),
                         .immediate = global,
                         .detail = f->module->globals.items[global].name};
  return ir_constant(f, operation, NULL, 0);
}

Operation ir_byte_gep(Function *f, unsigned flags) {
  GepStep step = {.bytes = 1};
  return (Operation){.op = OP_GEP,
                     .type = type_ptr(f->module->pointer_bits),
                     .flags = (uint16_t)flags,
                     .detail = pool_intern(ir_pool(f), &step, sizeof step)};
}

// Takes the middle of the gap. When there is none, spreads out just enough of the following instructions.
static void assign_order(Function *f, Value v) {
  uint64_t *order = f->order.items;
  Value block = ir_block(f, v), end = ir_next(f, v);
  uint64_t low = order[ir_previous(f, v)], crowded = 1;
  while (end != block && order[end] - low <= crowded * crowded) {
    end = ir_next(f, end);
    crowded++;
  }
  uint64_t step = end == block ? ORDER_GAP : (order[end] - low) / (crowded + 1);
  for (; v != end; v = ir_next(f, v))
    order[v] = low += step;
}

void ir_link_after(Function *f, Value v, Value position) {
  REQUIRE(!ir_is_placed(f, v) && ir_block(f, position));
  Value next = ir_next(f, position);
  Node *node = ir_edit(f, v);
  node->state = NODE_PLACED;
  node->block = ir_block(f, position);
  node->previous = position;
  node->next = next;
  ir_edit(f, position)->next = v;
  ir_edit(f, next)->previous = v;
  assign_order(f, v);
}

void ir_unlink(Function *f, Value v) {
  REQUIRE(ir_is_placed(f, v));
  Node *node = ir_edit(f, v);
  ir_edit(f, node->previous)->next = node->next;
  ir_edit(f, node->next)->previous = node->previous;
  node->state = NODE_DETACHED;
  node->block = node->previous = node->next = 0;
}

void ir_erase(Function *f, Value v) {
  if (ir_is_placed(f, v))
    ir_unlink(f, v);
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    leave_use_list(f, ir_slot(f, v, i));
  Node *node = ir_edit(f, v);
  REQUIRE(!node->use_count);
  node->state = NODE_ERASED;
  node->origin = (Origin){0};
}
