// Edits that several drivers make.
#include "engine/promote/engine.h"

Value widen_in_place(Engine *e, Value v, unsigned bits) {
  Type narrow = ir_type(e->f, v);
  Value trunc = 0;
  if (ir_use_count(e->f, v)) {
    trunc = txn_build(&e->txn, operation_of(OP_TRUNC, narrow), &v, 1, ir_next(e->f, v), "promoted");
    txn_replace_uses(&e->txn, v, trunc);
  }
  txn_change_type(&e->txn, v, type_int(bits));
  return trunc;
}

void remove_dead_chain(Engine *e, Value v) {
  const Function *f = e->f;
  IdList pending = {0};
  vec_push(&pending, v);
  while (pending.count) {
    Value dead = vec_pop(&pending);
    if (!ir_is_placed(f, dead) || ir_use_count(f, dead) || !(ir_is_pure(f, dead) || ir_op(f, dead) == OP_PHI))
      continue;
    for (uint32_t i = 0; i < ir_operand_count(f, dead); i++)
      vec_push(&pending, ir_operand(f, dead, i));
    txn_remove(&e->txn, dead, 0);
  }
  vec_free(&pending);
}
