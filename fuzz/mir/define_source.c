// Taking poison out of the source where machine code has none. Memory holds only bits until the function stores
// something else, so what is loaded before then is defined. A freeze may give any value for poison, and so may give the
// one that a machine computes.
#include "fuzz/mir/build.h"
#include "fuzz/mir/lift.h"

#include "engine/ir/cfg.h"

typedef struct {
  IrBuilder b;
  Map raw; // by value: one that is never poison, and is equal to it unless that is
} Definer;

static Value raw_of(const Definer *d, Value v) {
  const Function *f = d->b.f;
  bool is_defined = ir_op(f, v) == OP_CONSTANT || ir_op(f, v) == OP_GLOBAL ||
                    (ir_op(f, v) == OP_ARGUMENT && ir_attributes(f, v)->noundef);
  return is_defined ? v : map_get(&d->raw, v);
}

static bool makes_poison_only_by_flags(const Function *f, Value v) {
  Opcode op = ir_op(f, v);
  Form form = opcode_table[op].form;
  return type_is_scalar_int(ir_type(f, v)) && !ir_operation(f, v)->attributes &&
         (form == FORM_BINARY || op == OP_TRUNC || opcode_is_ext(op) || op == OP_PTRTOINT || op == OP_ICMP ||
          op == OP_SELECT);
}

// The same operation without its flags, and with a shift's amount masked. 0 if it cannot be had.
static Value raw_operation(Definer *d, Value v) {
  Function *f = d->b.f;
  Operation operation = *ir_operation(f, v);
  Value operands[3] = {0};
  bool is_same = !operation.flags;
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
    if (!(operands[i] = raw_of(d, ir_operand(f, v, i))))
      return 0;
    is_same &= operands[i] == ir_operand(f, v, i);
  }
  d->b.before = ir_next(f, v);
  if (opcode_is_shift(operation.op) &&
      !(ir_is_int_constant(f, operands[1]) && ir_immediate(f, operands[1]) < operation.type.bits)) {
    if (!bits_power_of_two(operation.type.bits))
      return 0;
    operands[1] = build_with(&d->b, OP_AND, operands[1], operation.type.bits - 1U);
    is_same = false;
  }
  operation.flags = 0;
  if (is_same)
    return v;
  // Another division could be undefined where this one is only poison.
  if (opcode_is_division(operation.op) && (operands[0] != ir_operand(f, v, 0) || operands[1] != ir_operand(f, v, 1)))
    return 0;
  return build(&d->b, operation, operands, ir_operand_count(f, v));
}

bool may_start_undefined(const Function *f) {
  bool may = ir_has_opcode(f, OP_ALLOCA) || ir_has_opcode(f, OP_OPAQUE_CONSTANT);
  VEC_EACH (global, &f->module->globals)
    may |= global->may_hold_undef || global->definition;
  return may;
}

// Returns whether memory still holds only bits.
static bool define_instruction(Definer *d, Value v, bool is_clean) {
  Function *f = d->b.f;
  Opcode op = ir_op(f, v);
  Attributes attributes = *ir_attributes(f, v);
  Value raw = makes_poison_only_by_flags(f, v) ? raw_operation(d, v) : 0;
  if (op == OP_LOAD && is_clean && !ir_flags(f, v) && type_is_scalar_int(ir_type(f, v)) && ir_bits(f, v) % 8 == 0 &&
      !attributes_restrict(&attributes)) {
    attributes.noundef = true;
    ir_edit(f, v)->operation.attributes = attributes_intern(ir_pool(f), &attributes);
    raw = v;
  }
  if (op == OP_FREEZE && raw_of(d, ir_operand(f, v, 0)))
    ir_replace_uses(f, v, raw_of(d, ir_operand(f, v, 0)));
  if (raw)
    map_put(&d->raw, v, raw);
  if (raw)
    map_put(&d->raw, raw, raw);
  if (op == OP_STORE)
    return is_clean && raw_of(d, ir_operand(f, v, 0)) == ir_operand(f, v, 0);
  return is_clean && (op != OP_OPAQUE || ir_is_pure(f, v));
}

void mir_define_source(Function *f) {
  Definer d = {.b.f = f};
  Map clean = {0}; // the blocks at whose end memory holds only bits
  Value first_new = f->nodes.count;
  Cfg cfg;
  cfg_build(&cfg, f);
  VEC_EACH (block, &cfg.order) {
    bool is_clean = block != cfg.order.items || !may_start_undefined(f);
    VEC_EACH (predecessor, &cfg_block(&cfg, *block)->predecessors)
      is_clean = is_clean && map_get(&clean, *predecessor);
    IR_EACH_INSTRUCTION (v, f, *block)
      is_clean = v >= first_new ? is_clean : define_instruction(&d, v, is_clean);
    if (is_clean)
      map_add(&clean, *block);
  }
  // A division that is left over would only cost a proof.
  for (Value v = f->nodes.count; v-- > 1;)
    if (ir_is_placed(f, v) && !ir_use_count(f, v) && (v >= first_new || ir_op(f, v) == OP_FREEZE))
      ir_erase(f, v);
  cfg_free(&cfg);
  map_free(&clean);
  map_free(&d.raw);
  map_free(&d.b.shared);
}
