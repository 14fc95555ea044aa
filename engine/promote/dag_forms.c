// Into and out of the DAG stage's opcodes.
#include "engine/promote/engine.h"

void dag_select(Engine *e, Value ext) {
  const Function *f = e->f;
  Txn *txn = &e->txn;
  if (!is_scalar_ext(f, ext) || !width_in(e->target.dag.widths, ir_bits(f, ext)))
    return;
  Opcode kind = ir_op(f, ext);
  Value inner = ir_operand(f, ext, 0);
  unsigned narrow = ir_bits(f, inner);
  if (ir_op(f, inner) == OP_LOAD && !ir_operation(f, inner)->variant && ir_sole_user(f, inner) &&
      ir_block(f, inner) == ir_block(f, ext) && target_has_extending_load(&e->target, kind, narrow, ir_bits(f, ext))) {
    txn_begin_rule(txn, COVER_SELECT);
    txn_change_opcode(txn, inner, OP_LOAD, kind, narrow);
    txn_change_type(txn, inner, ir_type(f, ext));
    txn_remove(txn, ext, inner);
  } else if (ir_op(f, inner) == OP_TRUNC && (ir_flags(f, inner) & (kind == OP_SEXT ? FLAG_NSW : FLAG_NUW)) &&
             ir_bits(f, ir_operand(f, inner, 0)) == ir_bits(f, ext)) {
    // The flag is the promise that the value is already an extension.
    txn_begin_rule(txn, COVER_SELECT);
    txn_set_flags(txn, ext, 0);
    txn_change_opcode(txn, ext, kind == OP_SEXT ? OP_ASSERTSEXT : OP_ASSERTZEXT, OP_NONE, narrow);
    txn_set_operand(txn, ir_slot(f, ext, 0), ir_operand(f, inner, 0));
    remove_dead_chain(e, inner);
  }
  engine_commit(e, COVER_SELECT);
}

static void lower_load(Engine *e, Value load) {
  const Operation operation = *ir_operation(e->f, load);
  Value ext = txn_build(&e->txn, operation_of(operation.variant == OP_SEXT ? OP_SEXT : OP_ZEXT, operation.type), &load,
                        1, ir_next(e->f, load), "promoted");
  txn_replace_uses(&e->txn, load, ext);
  txn_change_opcode(&e->txn, load, OP_LOAD, OP_NONE, 0);
  txn_change_type(&e->txn, load, load_memory_type(&operation));
}

static void lower_in_register(Engine *e, Value v) {
  Opcode op = ir_op(e->f, v);
  Operation narrowing = operation_of(OP_TRUNC, type_int(ir_index(e->f, v)));
  if (op == OP_ASSERTSEXT)
    narrowing.flags = FLAG_NSW;
  else if (op == OP_ASSERTZEXT)
    narrowing.flags = FLAG_NUW;
  Value trunc = txn_build(&e->txn, narrowing, (Value[]){ir_operand(e->f, v, 0)}, 1, v, "promoted");
  txn_set_operand(&e->txn, ir_slot(e->f, v, 0), trunc);
  txn_change_opcode(&e->txn, v, op == OP_ASSERTZEXT ? OP_ZEXT : OP_SEXT, OP_NONE, 0);
}

void dag_lower(Engine *e, Value v) {
  Opcode op = ir_op(e->f, v);
  bool extends_load = op == OP_LOAD && ir_operation(e->f, v)->variant;
  if (!extends_load && op != OP_ANYEXT && opcode_table[op].form != FORM_IN_REGISTER)
    return;
  txn_begin_rule(&e->txn, COVER_LOWER);
  if (extends_load)
    lower_load(e, v);
  else if (op == OP_ANYEXT)
    txn_change_opcode(&e->txn, v, OP_ZEXT, OP_NONE, 0);
  else
    lower_in_register(e, v);
  engine_commit(e, COVER_LOWER);
}
