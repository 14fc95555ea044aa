#include "fuzz/harness/damage.h"

void damage(Function *f, Random *random) {
  Value v = 1 + random_below(random, f->nodes.count - 1);
  while (!ir_is_placed(f, v))
    v = v % (f->nodes.count - 1) + 1;
  const OpcodeInfo *info = &opcode_table[ir_op(f, v)];
  UseId slot = ir_operand_count(f, v) ? ir_slot(f, v, random_below(random, ir_operand_count(f, v))) : 0;
  Value operand = ir_use(f, slot)->value, other = 1 + random_below(random, f->nodes.count - 1);
  switch (random_below(random, 6)) {
  case 0:
    ir_edit(f, v)->operation.flags ^=
        (uint16_t)(random_next(random) & info->allowed_flags & FLAGS_POISON & ~(unsigned)FLAG_NUSW);
    break;
  case 1:
    if (opcode_is_ext(ir_op(f, v)))
      ir_edit(f, v)->operation = operation_of(ir_op(f, v) == OP_SEXT ? OP_ZEXT : OP_SEXT, ir_type(f, v));
    else if (info->form == FORM_BINARY)
      ir_edit(f, v)->operation = operation_of(OP_ADD + random_below(random, OP_XOR - OP_ADD + 1), ir_type(f, v));
    break;
  case 2:
    if (ir_is_int_constant(f, operand) && ir_op(f, v) != OP_SWITCH && ir_op(f, v) != OP_GEP && ir_op(f, v) != OP_ALLOCA)
      ir_set_operand(f, slot, ir_int(f, ir_type(f, operand), ir_immediate(f, operand) + 1));
    break;
  case 3:
    if (slot && ir_op(f, v) != OP_GEP && ir_op(f, v) != OP_SWITCH && ir_op(f, operand) != OP_BLOCK &&
        type_equal(ir_type(f, other), ir_type(f, operand)))
      ir_set_operand(f, slot, other);
    break;
  case 4:
    if (ir_op(f, v) == OP_ICMP)
      ir_edit(f, v)->operation.variant = (uint8_t)random_below(random, PREDICATE_COUNT);
    break;
  default:
    other = ir_previous(f, v);
    if (other == ir_block(f, v) || operation_is_terminator(ir_operation(f, v)))
      break;
    ir_unlink(f, other);
    ir_link_after(f, other, v);
  }
  if (ir_flags(f, v) & FLAG_INBOUNDS)
    ir_edit(f, v)->operation.flags |= FLAG_NUSW;
}
