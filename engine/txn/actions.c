// The actions. Each stores what undo.c needs to reverse it.
#include "engine/txn/undo.h"

static Action begin(const Txn *txn, ActionKind kind, Value subject, Value other) {
  return (Action){.kind = kind, .rule = txn->rule, .subject = subject, .other = other, .first_saved = txn->saved.count};
}

static void finish(Txn *txn, Action action) {
  vec_push(&txn->log, action);
  txn_notify(txn, (TxnEvent){.kind = EVENT_ACTION, .action = &vec_last(&txn->log)});
}

static void redirect(Txn *txn, UseId slot, Value value) {
  const Use *use = ir_use(txn->function, slot);
  vec_push(&txn->saved, (SavedUse){slot, use->previous, use->value});
  ir_set_operand(txn->function, slot, value);
}

void txn_set_operand(Txn *txn, UseId slot, Value value) {
  Action action = begin(txn, ACTION_SET_OPERAND, ir_user(txn->function, slot), value);
  redirect(txn, slot, value);
  finish(txn, action);
}

void txn_hide_operands(Txn *txn, Value v) {
  Function *f = txn->function;
  Action action = begin(txn, ACTION_HIDE_OPERANDS, v, 0);
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    redirect(txn, ir_slot(f, v, i), ir_poison(f, ir_type(f, ir_operand(f, v, i))));
  finish(txn, action);
}

void txn_replace_uses(Txn *txn, Value old, Value replacement) {
  Function *f = txn->function;
  REQUIRE(old != replacement);
  Action action = begin(txn, ACTION_REPLACE_USES, old, replacement);
  action.old.successor = ir_node(f, old)->successor;
  for (UseId use = ir_node(f, old)->first_use, next; use; use = next) {
    next = ir_use(f, use)->next;
    if (ir_user(f, use) != replacement)
      redirect(txn, use, replacement);
  }
  ir_edit(f, old)->successor = ir_use_count(f, old) ? 0 : replacement;
  finish(txn, action);
}

void txn_change_type(Txn *txn, Value v, Type type) {
  Action action = begin(txn, ACTION_CHANGE_TYPE, v, 0);
  action.old.type = ir_type(txn->function, v);
  ir_edit(txn->function, v)->operation.type = type;
  finish(txn, action);
}

void txn_change_opcode(Txn *txn, Value v, Opcode op, Opcode load_extension, unsigned narrow_bits) {
  Action action = begin(txn, ACTION_CHANGE_OPCODE, v, 0);
  Operation *operation = &ir_edit(txn->function, v)->operation;
  action.old.opcode.op = operation->op;
  action.old.opcode.variant = operation->variant;
  action.old.opcode.width = (uint8_t)operation->immediate;
  operation->op = (uint16_t)op;
  operation->variant = (uint8_t)load_extension;
  operation->immediate = narrow_bits;
  finish(txn, action);
}

Value txn_build(Txn *txn, Operation operation, const Value *operands, uint32_t count, Value before, const char *name) {
  Function *f = txn->function;
  Value v = ir_create(f, operation, operands, count);
  Text hint = pool_string(ir_pool(f), name), debug = ir_node(f, before)->spelling.debug;
  Node *node = ir_edit(f, v);
  node->spelling.name = hint;
  node->name_is_hint = true;
  if (debug && !strchr(ir_text(f, debug) + 1, ',') && starts_with(ir_text(f, debug), ", !dbg "))
    node->spelling.debug = debug;
  ir_link_after(f, v, ir_previous(f, before));
  finish(txn, begin(txn, ACTION_BUILD, v, 0));
  return v;
}

Value txn_build_cast(Txn *txn, Opcode op, Value source, unsigned bits, Value before, const char *name) {
  Function *f = txn->function;
  switch (ir_op(f, source)) {
  case OP_CONSTANT:
    return ir_int(f, type_int(bits), op == OP_SEXT ? (Bits)ir_signed_immediate(f, source) : ir_immediate(f, source));
  case OP_POISON: return ir_poison(f, type_int(bits));
  // A wide undef would make the new bits arbitrary too.
  case OP_UNDEF: return PLANTED(txn, UNDEF_WIDENED) ? ir_undef(f, type_int(bits)) : ir_int(f, type_int(bits), 0);
  default: return txn_build(txn, operation_of(op, type_int(bits)), &source, 1, before, name);
  }
}

void txn_remove(Txn *txn, Value v, Value replacement) {
  Function *f = txn->function;
  txn_hide_operands(txn, v);
  if (replacement)
    txn_replace_uses(txn, v, replacement);
  Action action = begin(txn, ACTION_REMOVE, v, replacement);
  action.old.position = ir_previous(f, v);
  ir_unlink(f, v);
  ir_edit(f, v)->state = NODE_REMOVED;
  finish(txn, action);
}

void txn_move_after(Txn *txn, Value v, Value position) {
  Function *f = txn->function;
  if (position == v || ir_previous(f, v) == position)
    return;
  Action action = begin(txn, ACTION_MOVE, v, position);
  action.old.position = ir_previous(f, v);
  ir_unlink(f, v);
  ir_link_after(f, v, position);
  finish(txn, action);
}

void txn_set_flags(Txn *txn, Value v, unsigned flags) {
  if (flags == ir_flags(txn->function, v))
    return;
  Action action = begin(txn, ACTION_SET_FLAGS, v, 0);
  action.old.flags = ir_flags(txn->function, v);
  ir_edit(txn->function, v)->operation.flags = (uint16_t)flags;
  finish(txn, action);
}

void txn_record_origin(Txn *txn, Value v, Origin origin) {
  Action action = begin(txn, ACTION_RECORD_ORIGIN, v, 0);
  action.old.origin = ir_node(txn->function, v)->origin;
  ir_edit(txn->function, v)->origin = origin;
  finish(txn, action);
}
