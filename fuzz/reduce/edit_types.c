// Edits that change a type everywhere at once.
#include "fuzz/reduce/edit.h"

static Type mapped(const Function *f, Type type, Edit edit) {
  if (edit.kind == EDIT_LANES)
    return type.lanes ? type_vector(type, edit.first) : type;
  if (type_is_overflow_pair(ir_pool(f), type))
    return type_overflow_pair(ir_pool(f), mapped(f, type_field(ir_pool(f), type, 0), edit));
  if (type.kind == TYPE_INT && type.bits == edit.first)
    type.bits = (uint8_t)edit.second;
  return type;
}

// A constant keeps its meaning where that is plain: small, or at the edge of its range.
static Bits mapped_bits(Bits value, unsigned from, unsigned to, bool is_amount) {
  if (is_amount && value < to / 2)
    return value;
  if (is_amount)
    return from - value < to ? to - (from - value) : to / 2;
  if (bits_signed_length(bits_signed(value, from)) <= to)
    return bits_sext(value, from, MAX_BITS);
  Bits from_edge = bits_sext((value - bits_sign(from)) & bits_mask(from), from, MAX_BITS);
  return bits_signed_length((SignedBits)from_edge) < to ? bits_sign(to) + from_edge : value;
}

static Value mapped_constant(Function *f, Value constant, Edit edit, bool is_amount) {
  Type type = mapped(f, ir_type(f, constant), edit);
  if (ir_op(f, constant) == OP_UNDEF || ir_op(f, constant) == OP_POISON)
    return ir_constant(f, operation_of(ir_op(f, constant), type), NULL, 0);
  if (ir_is_int_constant(f, constant))
    return ir_int(f, type, mapped_bits(ir_immediate(f, constant), ir_bits(f, constant), type.bits, is_amount));
  if (ir_op(f, constant) != OP_VECTOR || type.kind == TYPE_AGGREGATE)
    return 0;
  Value lanes[MAX_LANES] = {0};
  for (unsigned i = 0; i < type_lanes(type); i++) {
    lanes[i] = ir_operand(f, constant, i % ir_operand_count(f, constant));
    if (edit.kind == EDIT_WIDTH && !(lanes[i] = mapped_constant(f, lanes[i], edit, is_amount)))
      return 0;
  }
  return type.lanes ? ir_constant(f, operation_of(OP_VECTOR, type), lanes, type.lanes) : lanes[0];
}

static bool map_operands(Function *f, Value v, Edit edit) {
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
    Value operand = ir_operand(f, v, i);
    bool is_field = ir_op(f, v) == OP_GEP && i && gep_steps(ir_pool(f), ir_operation(f, v))[i - 1].is_field;
    if (type_equal(ir_type(f, operand), mapped(f, ir_type(f, operand), edit)) || is_field || ir_op(f, v) == OP_ALLOCA)
      continue;
    if (ir_node(f, v)->spelling.form || ir_op(f, v) == OP_SWITCH ||
        (ir_op(f, v) == OP_STORE && ir_type(f, operand).kind == TYPE_AGGREGATE))
      return false; // its text or its offsets are of the old type, or its cases may collide
    if (!ir_is_constant(f, operand))
      continue;
    Value constant = mapped_constant(f, operand, edit, opcode_is_shift(ir_op(f, v)) && i);
    if (!constant ||
        (opcode_is_division(ir_op(f, v)) && i && ir_is_int_constant(f, constant) && !ir_immediate(f, constant)))
      return false;
    ir_set_operand(f, ir_slot(f, v, i), constant);
  }
  return true;
}

static void remove_idle_operation(Function *f, Value v) {
  Opcode op = ir_op(f, v);
  Type first = ir_operand_count(f, v) ? ir_type(f, ir_operand(f, v, 0)) : (Type){0};
  bool is_lane_move = op == OP_EXTRACTELEMENT || op == OP_INSERTELEMENT || op == OP_SHUFFLEVECTOR;
  if (is_lane_move && !first.lanes)
    replace_value(f, v, ir_operand(f, v, op == OP_INSERTELEMENT));
  else if (opcode_table[op].form == FORM_CAST && type_equal(first, ir_type(f, v)))
    replace_value(f, v, ir_operand(f, v, 0));
  else if (is_lane_move && op != OP_SHUFFLEVECTOR &&
           ir_is_int_constant(f, ir_operand(f, v, ir_operand_count(f, v) - 1))) {
    Value index = ir_operand(f, v, ir_operand_count(f, v) - 1);
    ir_set_operand(f, ir_slot(f, v, ir_operand_count(f, v) - 1),
                   ir_int(f, ir_type(f, index), MIN(ir_immediate(f, index), first.lanes - 1U)));
  }
}

bool edit_types(Function *f, Edit edit) {
  uint32_t count = f->nodes.count;
  for (Value v = 1; v < count; v++)
    if (ir_is_placed(f, v) && !map_operands(f, v, edit))
      return false;
  for (Value v = 1; v < count; v++) {
    Type type = mapped(f, ir_type(f, v), edit);
    if ((!ir_is_placed(f, v) && ir_op(f, v) != OP_ARGUMENT) || type_equal(type, ir_type(f, v)))
      continue;
    if (ir_node(f, v)->spelling.form || ir_attributes(f, v)->range_count ||
        (type.kind == TYPE_AGGREGATE && ir_op(f, v) == OP_LOAD))
      return false;
    ir_edit(f, v)->operation.type = type;
  }
  if (!type_equal(f->return_type, mapped(f, f->return_type, edit)))
    f->return_attributes = 0;
  f->return_type = mapped(f, f->return_type, edit);
  for (Value v = 1; v < count; v++)
    if (ir_is_placed(f, v))
      remove_idle_operation(f, v);
  return true;
}
