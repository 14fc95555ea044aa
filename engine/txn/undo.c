// Reversing one action. Undo is strictly newest first, so each sees the state that its own action left.
#include "engine/txn/undo.h"

static void restore_slots(Txn *txn, const Action *action) {
  while (txn->saved.count > action->first_saved) {
    SavedUse saved = vec_pop(&txn->saved);
    if (PLANTED(txn, UNDO_USE_ORDER) && action->kind == ACTION_SET_OPERAND)
      saved.after = 0;
    if (PLANTED(txn, UNDO_REPLACE) && action->kind == ACTION_REPLACE_USES)
      saved.after = ir_node(txn->function, saved.value)->last_use;
    if (PLANTED(txn, UNDO_HIDE) && action->kind == ACTION_HIDE_OPERANDS && txn->saved.count == action->first_saved &&
        !txn->log.count)
      continue;
    ir_restore_operand(txn->function, saved.slot, saved.value, saved.after);
  }
}

void txn_undo_last(Txn *txn) {
  Function *f = txn->function;
  Action action = vec_pop(&txn->log);
  Value v = action.subject;
  restore_slots(txn, &action);
  switch (action.kind) {
  case ACTION_SET_OPERAND:
  case ACTION_HIDE_OPERANDS: break;
  case ACTION_REPLACE_USES: ir_edit(f, v)->successor = action.old.successor; break;
  case ACTION_CHANGE_TYPE:
    if (PLANTED(txn, UNDO_TYPE))
      break;
    ir_edit(f, v)->operation.type = action.old.type;
    break;
  case ACTION_CHANGE_OPCODE: {
    Operation *operation = &ir_edit(f, v)->operation;
    operation->op = action.old.opcode.op;
    operation->variant = action.old.opcode.variant;
    operation->immediate = action.old.opcode.width;
    break;
  }
  case ACTION_BUILD:
    if (PLANTED(txn, UNDO_BUILD) && ir_op(f, v) == OP_TRUNC && !ir_node(f, ir_operand(f, v, 0))->name_is_hint)
      break;
    ir_erase(f, v);
    break;
  case ACTION_REMOVE:
    if (PLANTED(txn, UNDO_REMOVE))
      action.old.position = ir_next(f, action.old.position);
    ir_link_after(f, v, action.old.position);
    break;
  case ACTION_MOVE:
    if (PLANTED(txn, UNDO_MOVE) && ir_block(f, v) == ir_block(f, action.old.position))
      break;
    ir_unlink(f, v);
    ir_link_after(f, v, action.old.position);
    break;
  case ACTION_SET_FLAGS:
    if (PLANTED(txn, UNDO_FLAGS))
      action.old.flags |= ir_flags(f, v);
    ir_edit(f, v)->operation.flags = (uint16_t)action.old.flags;
    break;
  case ACTION_RECORD_ORIGIN:
    if (PLANTED(txn, UNDO_ORIGIN))
      break;
    ir_edit(f, v)->origin = action.old.origin;
    break;
  }
}
