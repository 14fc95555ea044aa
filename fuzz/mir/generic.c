// GlobalISel's generic opcodes, and the few that a target adds to them before selection.
#include "fuzz/mir/lifter.h"

static Value flagged_cast(Lifter *l, Opcode op, unsigned flags, Value v, unsigned bits) {
  if (!flags || bits == ir_bits(l->b.f, v))
    return build_resize(&l->b, v, bits, op);
  return build(&l->b, (Operation){.op = (uint16_t)op, .type = type_int(bits), .flags = (uint16_t)flags}, &v, 1);
}

static Value in_register(Lifter *l, Opcode op, Value v, unsigned bits) {
  if (bits >= ir_bits(l->b.f, v))
    return v;
  return build(&l->b, (Operation){.op = (uint16_t)op, .type = ir_type(l->b.f, v), .immediate = bits}, &v, 1);
}

// The value in so many bits, or poison if it does not fit them.
static Value fitted(Lifter *l, Value v, unsigned bits) {
  const Function *f = l->b.f;
  bool fits = ir_is_int_constant(f, v) ? bits_length(ir_immediate(f, v)) <= bits
                                       : ir_op(f, v) == OP_ZEXT && ir_bits(f, ir_operand(f, v, 0)) <= bits;
  return build_resize(&l->b, fits ? v : in_register(l, OP_ASSERTZEXT, v, bits), bits, OP_ZEXT);
}

// On both targets a truth value is 0 or 1. What another value does differs between them.
static Value truth(Lifter *l, unsigned index) { return fitted(l, input(l, index), 1); }

static void output_truth(Lifter *l, const MirOperand *o, Value v) {
  write_content(l, o, content_of(l, build_resize(&l->b, v, defined_type(l, o).bits, OP_ZEXT)));
}

static void lift_constant(Lifter *l) {
  if (l->inputs[0]->bits != l->bits)
    lift_malformed(l, (Type){0});
  output(l, input(l, 0));
}

static void lift_identity(Lifter *l) { write_content(l, l->outputs[0], read_content(l, l->inputs[0])); }

static void lift_freeze_register(Lifter *l) {
  output(l, build_unary(&l->b, OP_FREEZE, 0,
                        content_value(l, read_content(l, l->inputs[0]), defined_type(l, l->outputs[0]))));
}

static void lift_arithmetic(Lifter *l) {
  Value left = input(l, 0);
  output(l, lift_binary(l, l->row->op, left, l->letters[1] == 'a' ? fitted(l, input(l, 1), l->bits) : input(l, 1)));
}

// `detail` has the flags that the opcode always has. A count may have another width than its operand.
static void lift_unary(Lifter *l) {
  Value v = input(l, 0);
  if (l->row->op == OP_BSWAP && l->bits % 16)
    lift_malformed(l, (Type){0});
  output(l, build_resize(&l->b, build_unary(&l->b, l->row->op, l->row->detail, v), l->bits, OP_ZEXT));
}

static void lift_cast(Lifter *l) {
  Value v = input(l, 0);
  Opcode op = l->row->op;
  if (op == OP_TRUNC ? l->bits >= ir_bits(l->b.f, v) : l->bits <= ir_bits(l->b.f, v))
    lift_malformed(l, (Type){0});
  else
    output(l, flagged_cast(l, op, take_flags(l, op), v, l->bits));
}

static void lift_in_register(Lifter *l) {
  Value v = input(l, 0);
  unsigned bits = input_number(l, 1, 1, l->bits);
  output(l, l->row->op == OP_SEXT ? build_resize(&l->b, build_resize(&l->b, v, bits, OP_ZEXT), l->bits, OP_SEXT)
                                  : in_register(l, l->row->op, v, bits));
}

static void lift_compare(Lifter *l) {
  Content left = read_content(l, l->inputs[1]);
  if (l->inputs[0]->kind != MIR_PREDICATE) {
    lift_malformed(l, (Type){0});
    return;
  }
  Operation compare = {.op = OP_ICMP,
                       .type = type_int(1),
                       .variant = (uint8_t)l->inputs[0]->index,
                       .flags = (uint16_t)take_flags(l, OP_ICMP)};
  Value operands[2] = {content_value(l, left, left.type)};
  operands[1] = content_value(l, read_content(l, l->inputs[2]), left.type);
  output_truth(l, l->outputs[0], build(&l->b, compare, operands, 2));
}

static void lift_three_way(Lifter *l) {
  Value operands[2] = {input(l, 0)};
  operands[1] = read_register(l, l->inputs[1], ir_bits(l->b.f, operands[0]));
  output(l, build(&l->b, operation_of(l->row->op, type_int(l->bits)), operands, 2));
}

static void lift_select(Lifter *l) {
  Type type = defined_type(l, l->outputs[0]);
  Value condition = truth(l, 0), if_true = content_value(l, read_content(l, l->inputs[1]), type);
  output(l, build_select(&l->b, condition, if_true, content_value(l, read_content(l, l->inputs[2]), type)));
}

static void lift_overflow(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op, base = opcode_table[op].base;
  Value left = input(l, 0), right = input(l, 1), carry = l->input_count > 2 ? truth(l, 2) : 0,
        result = build_binary(b, base, left, right);
  if (carry && l->bits == 1)
    lift_malformed(l, (Type){0});
  output(l, carry ? build_binary(b, base, result, build_resize(b, carry, l->bits, OP_ZEXT)) : result);
  output_truth(l, l->outputs[1],
               carry ? build_overflow_with_carry(b, op, left, right, carry) : build_overflow(b, op, left, right));
}

static void lift_high_product(Lifter *l) {
  Value left = input(l, 0), right = input(l, 1);
  output(l, 2 * l->bits > MAX_BITS ? lift_fail(l, type_int(l->bits), "%s of more than 64 bits", l->opcode->name)
                                   : build_high_product(&l->b, left, l->row->op, right, l->row->op));
}

static void lift_quotient_and_remainder(Lifter *l) {
  Value left = input(l, 0), right = input(l, 1);
  output(l, build_binary(&l->b, l->row->op, left, right));
  write_content(l, l->outputs[1], content_of(l, build_binary(&l->b, (Opcode)l->row->detail, left, right)));
}

static void lift_absolute_difference(Lifter *l) {
  Value left = input(l, 0), right = input(l, 1), larger = build_binary(&l->b, l->row->op, left, right);
  output(l, build_binary(&l->b, OP_SUB, larger, build_binary(&l->b, (Opcode)l->row->detail, left, right)));
}

// With only two inputs, it is a rotation.
static void lift_funnel(Lifter *l) {
  IrBuilder *b = &l->b;
  Value high = input(l, 0), low = l->input_count > 2 ? input(l, 1) : high, amount = input(l, l->input_count - 1);
  if (ir_bits(b->f, amount) > l->bits && !bits_power_of_two(l->bits))
    amount = build_with(b, OP_UREM, amount, l->bits);
  output(l, build_funnel(b, l->row->op, high, low, build_resize(b, amount, l->bits, OP_ZEXT)));
}

static void lift_bit_field(Lifter *l) {
  Value v = input(l, 0), low = input(l, 1), bits = input(l, 2);
  const Function *f = l->b.f;
  if (!ir_is_int_constant(f, low) || !ir_is_int_constant(f, bits) || !ir_immediate(f, bits) ||
      ir_immediate(f, low) >= l->bits || ir_immediate(f, bits) > l->bits - ir_immediate(f, low)) {
    lift_malformed(l, (Type){0});
    return;
  }
  v = build_extract(&l->b, v, (unsigned)ir_immediate(f, low), (unsigned)ir_immediate(f, bits));
  output(l, build_resize(&l->b, v, l->bits, l->row->op));
}

static void lift_extract(Lifter *l) {
  Value v = input(l, 0);
  unsigned whole = ir_bits(l->b.f, v);
  output(l, whole < l->bits ? lift_malformed(l, type_int(l->bits))
                            : build_extract(&l->b, v, input_number(l, 1, 0, whole - l->bits), l->bits));
}

static void lift_insert(Lifter *l) {
  Value whole = input(l, 0), part = input(l, 1);
  unsigned bits = ir_bits(l->b.f, part);
  output(l, bits > l->bits ? lift_malformed(l, type_int(l->bits))
                           : build_insert(&l->b, whole, part, input_number(l, 2, 0, l->bits - bits)));
}

static void lift_merge(Lifter *l) {
  const MirInstruction *instruction = l->instruction;
  Value whole = input(l, 0);
  unsigned bits = ir_bits(l->b.f, whole);
  if (bits * (instruction->operands.count - 1) != l->bits)
    lift_malformed(l, (Type){0});
  for (uint32_t i = 2; i < instruction->operands.count && !l->has_failed; i++)
    whole = build_concatenation(&l->b, whole, read_register(l, &instruction->operands.items[i], bits));
  output(l, whole);
}

static void lift_unmerge(Lifter *l) {
  const MirInstruction *instruction = l->instruction;
  uint32_t count = instruction->operands.count - 1;
  Value whole = count && count * l->bits <= MAX_BITS
                    ? read_register(l, &instruction->operands.items[count], count * l->bits)
                    : lift_malformed(l, type_int(1));
  for (uint32_t i = 0; i < count && !l->has_failed; i++)
    write_content(l, &instruction->operands.items[i], content_of(l, build_extract(&l->b, whole, i * l->bits, l->bits)));
}

static void lift_pointer_add(Lifter *l) {
  Value pointer = input(l, 0), bytes = read_register(l, l->inputs[1], WORD_BITS);
  unsigned flags = take_flags(l, OP_GEP);
  output(l, build_step(&l->b, flags & FLAG_INBOUNDS ? flags | FLAG_NUSW : flags, pointer, bytes));
}

static void lift_pointer_mask(Lifter *l) {
  Value operands[2] = {input(l, 0)};
  operands[1] = read_register(l, l->inputs[1], WORD_BITS);
  output(l, build(&l->b, operation_of(OP_PTRMASK, type_ptr(WORD_BITS)), operands, 2));
}

static void lift_pointer_to_integer(Lifter *l) {
  output(l, build_resize(&l->b, build_integer(&l->b, input(l, 0)), l->bits, OP_ZEXT));
}

static void lift_integer_to_pointer(Lifter *l) {
  Value address = build_resize(&l->b, input(l, 0), WORD_BITS, OP_ZEXT);
  output(l, build(&l->b, operation_of(OP_INTTOPTR, type_ptr(WORD_BITS)), &address, 1));
}

static unsigned memory_bits(Lifter *l, bool is_store, unsigned register_bits) {
  const MirAccess *access = find_access(l, is_store);
  if (access && access->bits <= register_bits)
    return access->bits;
  lift_malformed(l, (Type){0});
  return register_bits;
}

static void lift_generic_load(Lifter *l) {
  Type type = defined_type(l, l->outputs[0]);
  unsigned bits = memory_bits(l, false, l->bits);
  Value v = lift_load(l, read_content(l, l->inputs[0]), bits == l->bits ? type : type_int(bits));
  output(l, build_resize(&l->b, v, l->bits, l->row->op));
}

static void lift_generic_store(Lifter *l) {
  Value v = input(l, 0);
  v = build_resize(&l->b, v, memory_bits(l, true, ir_bits(l->b.f, v)), OP_ZEXT);
  lift_store(l, read_content(l, l->inputs[1]), v);
}

static void lift_branch(Lifter *l) { branch_if(l, truth(l, 0), l->inputs[1]); }

// clang-format off
static const MirRow generic_rows[] = {
  {.name = "G_CONSTANT", "dq", lift_constant},
  {.name = "G_CONSTANT_FOLD_BARRIER", "dr", lift_identity},
  {.name = "G_IMPLICIT_DEF", "d", lift_undefined},
  {.name = "G_FREEZE", "dr", lift_freeze_register},
  {.name = "G_ADD", "drr", lift_arithmetic, OP_ADD},
  {.name = "G_SUB", "drr", lift_arithmetic, OP_SUB},
  {.name = "G_MUL", "drr", lift_arithmetic, OP_MUL},
  {.name = "G_UDIV", "drr", lift_arithmetic, OP_UDIV},
  {.name = "G_SDIV", "drr", lift_arithmetic, OP_SDIV},
  {.name = "G_UREM", "drr", lift_arithmetic, OP_UREM},
  {.name = "G_SREM", "drr", lift_arithmetic, OP_SREM},
  {.name = "G_AND", "drr", lift_arithmetic, OP_AND},
  {.name = "G_OR", "drr", lift_arithmetic, OP_OR},
  {.name = "G_XOR", "drr", lift_arithmetic, OP_XOR},
  {.name = "G_SHL", "dra", lift_arithmetic, OP_SHL},
  {.name = "G_LSHR", "dra", lift_arithmetic, OP_LSHR},
  {.name = "G_ASHR", "dra", lift_arithmetic, OP_ASHR},
  {.name = "G_SMIN", "drr", lift_arithmetic, OP_SMIN},
  {.name = "G_SMAX", "drr", lift_arithmetic, OP_SMAX},
  {.name = "G_UMIN", "drr", lift_arithmetic, OP_UMIN},
  {.name = "G_UMAX", "drr", lift_arithmetic, OP_UMAX},
  {.name = "G_UADDSAT", "drr", lift_arithmetic, OP_UADD_SAT},
  {.name = "G_SADDSAT", "drr", lift_arithmetic, OP_SADD_SAT},
  {.name = "G_USUBSAT", "drr", lift_arithmetic, OP_USUB_SAT},
  {.name = "G_SSUBSAT", "drr", lift_arithmetic, OP_SSUB_SAT},
  {.name = "G_USHLSAT", "dra", lift_arithmetic, OP_USHL_SAT},
  {.name = "G_SSHLSAT", "dra", lift_arithmetic, OP_SSHL_SAT},
  {.name = "G_UMULH", "drr", lift_high_product, OP_ZEXT},
  {.name = "G_SMULH", "drr", lift_high_product, OP_SEXT},
  {.name = "G_UDIVREM", "ddrr", lift_quotient_and_remainder, OP_UDIV, OP_UREM},
  {.name = "G_SDIVREM", "ddrr", lift_quotient_and_remainder, OP_SDIV, OP_SREM},
  {.name = "G_ABDU", "drr", lift_absolute_difference, OP_UMAX, OP_UMIN},
  {.name = "G_ABDS", "drr", lift_absolute_difference, OP_SMAX, OP_SMIN},
  {.name = "G_UADDO", "dorr", lift_overflow, OP_UADD_OVERFLOW},
  {.name = "G_SADDO", "dorr", lift_overflow, OP_SADD_OVERFLOW},
  {.name = "G_USUBO", "dorr", lift_overflow, OP_USUB_OVERFLOW},
  {.name = "G_SSUBO", "dorr", lift_overflow, OP_SSUB_OVERFLOW},
  {.name = "G_UMULO", "dorr", lift_overflow, OP_UMUL_OVERFLOW},
  {.name = "G_SMULO", "dorr", lift_overflow, OP_SMUL_OVERFLOW},
  {.name = "G_UADDE", "dorrt", lift_overflow, OP_UADD_OVERFLOW},
  {.name = "G_SADDE", "dorrt", lift_overflow, OP_SADD_OVERFLOW},
  {.name = "G_USUBE", "dorrt", lift_overflow, OP_USUB_OVERFLOW},
  {.name = "G_SSUBE", "dorrt", lift_overflow, OP_SSUB_OVERFLOW},
  {.name = "G_ABS", "dr", lift_unary, OP_ABS},
  {.name = "G_BSWAP", "dr", lift_unary, OP_BSWAP},
  {.name = "G_BITREVERSE", "dr", lift_unary, OP_BITREVERSE},
  {.name = "G_CTPOP", "da", lift_unary, OP_CTPOP},
  {.name = "G_CTLZ", "da", lift_unary, OP_CTLZ},
  {.name = "G_CTTZ", "da", lift_unary, OP_CTTZ},
  {.name = "G_CTLZ_ZERO_UNDEF", "da", lift_unary, OP_CTLZ, FLAG_EDGE_POISON},
  {.name = "G_CTTZ_ZERO_UNDEF", "da", lift_unary, OP_CTTZ, FLAG_EDGE_POISON},
  {.name = "G_FSHL", "drra", lift_funnel, OP_FSHL},
  {.name = "G_FSHR", "drra", lift_funnel, OP_FSHR},
  {.name = "G_ROTL", "dra", lift_funnel, OP_FSHL},
  {.name = "G_ROTR", "dra", lift_funnel, OP_FSHR},
  {.name = "G_UBFX", "draa", lift_bit_field, OP_ZEXT},
  {.name = "G_SBFX", "draa", lift_bit_field, OP_SEXT},
  {.name = "G_TRUNC", "dw", lift_cast, OP_TRUNC},
  {.name = "G_ZEXT", "dn", lift_cast, OP_ZEXT},
  {.name = "G_SEXT", "dn", lift_cast, OP_SEXT},
  {.name = "G_ANYEXT", "dn", lift_cast, OP_ANYEXT},
  {.name = "G_SEXT_INREG", "drh", lift_in_register, OP_SEXT},
  {.name = "G_ASSERT_ZEXT", "drh", lift_in_register, OP_ASSERTZEXT},
  {.name = "G_ASSERT_SEXT", "drh", lift_in_register, OP_ASSERTSEXT},
  {.name = "G_EXTRACT", "dwh", lift_extract},
  {.name = "G_INSERT", "drnh", lift_insert},
  {.name = "G_MERGE_VALUES", "dn*", lift_merge},
  {.name = "G_UNMERGE_VALUES", "d*", lift_unmerge},
  {.name = "G_ICMP", "ocaa", lift_compare},
  {.name = "G_UCMP", "daa", lift_three_way, OP_UCMP},
  {.name = "G_SCMP", "daa", lift_three_way, OP_SCMP},
  {.name = "G_SELECT", "dtrr", lift_select},
  {.name = "G_PTR_ADD", "dpa", lift_pointer_add},
  {.name = "G_PTRMASK", "dpa", lift_pointer_mask},
  {.name = "G_PTRTOINT", "dp", lift_pointer_to_integer},
  {.name = "G_INTTOPTR", "da", lift_integer_to_pointer},
  {.name = "G_GLOBAL_VALUE", "ds", lift_symbol},
  {.name = "G_FRAME_INDEX", "ds", lift_symbol},
  {.name = "G_LOAD", "dp", lift_generic_load, OP_ANYEXT},
  {.name = "G_ZEXTLOAD", "dp", lift_generic_load, OP_ZEXT},
  {.name = "G_SEXTLOAD", "dp", lift_generic_load, OP_SEXT},
  {.name = "G_STORE", "ap", lift_generic_store},
  {.name = "G_PHI", "d*", lift_phi},
  {.name = "G_BR", "b", lift_jump},
  {.name = "G_BRCOND", "tb", lift_branch},
};
// clang-format on

const MirTable generic_table = {.rows = generic_rows, .count = COUNT_OF(generic_rows)};

static void lift_page(Lifter *l) { write_content(l, l->outputs[0], high_part(l, l->inputs[0], "aarch64-page")); }

static void lift_page_offset(Lifter *l) {
  write_content(l, l->outputs[0],
                join_parts(l, read_content(l, l->inputs[0]), l->inputs[1], "aarch64-pageoff, aarch64-nc"));
}

static const MirRow aarch64_rows[] = {
    {.name = "ADRP", "ds", lift_page},
    {.name = "G_ADD_LOW", "dps", lift_page_offset},
    {.name = "RET_ReallyLR", "", lift_return},
};

const MirTable aarch64_table = {.rows = aarch64_rows, .count = COUNT_OF(aarch64_rows)};
