// Instructions that compute nothing, such as `xor 0, %x`. One that is left in a result looks like an oversight, and
// hides which operands the fault takes.
#include "fuzz/reduce/edit.h"

// Whether the constant leaves the other operand as it is, or decides the result alone.
static bool is_degenerate(const Function *f, Value v, uint32_t side) {
  Value constant = ir_operand(f, v, side);
  Opcode op = ir_op(f, v);
  if (!ir_is_int_constant(f, constant))
    return false;
  if (!ir_immediate(f, constant))
    return op != OP_SUB || side;
  if (ir_signed_immediate(f, constant) == -1 && (op == OP_AND || op == OP_OR || (op == OP_ASHR && !side)))
    return true;
  return ir_immediate(f, constant) == 1 && (op == OP_MUL || (opcode_is_division(op) && side));
}

bool instruction_is_idle(const Function *f, Value v) {
  Opcode op = ir_op(f, v);
  if (op == OP_SELECT)
    return ir_is_int_constant(f, ir_operand(f, v, 0)) || ir_operand(f, v, 1) == ir_operand(f, v, 2);
  if (op == OP_GEP)
    return ir_operand_count(f, v) == 2 && ir_is_int_constant(f, ir_operand(f, v, 1)) &&
           !ir_immediate(f, ir_operand(f, v, 1));
  if (op == OP_ICMP)
    return ir_operand(f, v, 0) == ir_operand(f, v, 1);
  if (opcode_table[op].form != FORM_BINARY)
    return false;
  if (ir_operand(f, v, 0) == ir_operand(f, v, 1) && op != OP_ADD && op != OP_MUL && !opcode_is_shift(op))
    return true;
  return is_degenerate(f, v, 0) || is_degenerate(f, v, 1);
}

bool instruction_is_back_to_front(const Function *f, Value v) {
  return opcode_table[ir_op(f, v)].commutes && ir_operand_count(f, v) == 2 && ir_is_constant(f, ir_operand(f, v, 0)) &&
         !ir_is_constant(f, ir_operand(f, v, 1));
}
