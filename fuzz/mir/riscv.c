// RV64IM, with Zba, Zbb and Zbs.
#include "fuzz/mir/lifter.h"

enum { HALF_WORD_BITS = 32, IMMEDIATE_BITS = 12, UPPER_IMMEDIATE_BITS = 20 };

static Value operand(Lifter *l, unsigned index) {
  return build_resize(&l->b, input(l, index), l->row->traits & ROW_ON_WORDS ? HALF_WORD_BITS : WORD_BITS, OP_ZEXT);
}

static void result(Lifter *l, Value v) { output(l, build_resize(&l->b, v, WORD_BITS, OP_SEXT)); }

static Value amount(Lifter *l, unsigned index) {
  Value v = operand(l, index);
  return build_with(&l->b, OP_AND, v, ir_bits(l->b.f, v) - 1);
}

// `detail` is whether the second operand is complemented.
static void lift_operation(Lifter *l) {
  Opcode op = l->row->op;
  Value left = operand(l, 0), right = opcode_is_shift(op) ? amount(l, 1) : operand(l, 1);
  result(l, lift_binary(l, op, left, l->row->detail ? build_not(&l->b, right) : right));
}

// No division traps. The weakened form is undefined where IR's is.
static void lift_division(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op;
  Value left = operand(l, 0), right = operand(l, 1);
  if (lift_is_weakened(l)) {
    result(l, lift_binary(l, op, left, right));
    return;
  }
  unsigned bits = ir_bits(b->f, left);
  Value by_zero = build_compare_zero(b, CMP_EQ, right), is_odd = by_zero, ones = build_constant(b, bits, ~(Bits)0);
  if (opcode_is_signed_division(op)) {
    Value is_least = build_compare(b, CMP_EQ, left, build_constant(b, bits, bits_sign(bits)));
    is_odd = build_binary(b, OP_OR, by_zero, build_binary(b, OP_AND, is_least, build_compare(b, CMP_EQ, right, ones)));
  }
  Value usual = lift_binary(l, op, left, build_select(b, is_odd, build_constant(b, bits, 1), right));
  result(l, build_select(b, by_zero, op == OP_UDIV || op == OP_SDIV ? ones : left, usual));
}

// `op` extends the first operand, and `detail` the second.
static void lift_high_product(Lifter *l) {
  Value left = input(l, 0);
  output(l, build_high_product(&l->b, left, l->row->op, input(l, 1), (Opcode)l->row->detail));
}

static Value comparison(Lifter *l) {
  Value operands[2] = {input(l, 0)};
  operands[1] = input(l, 1);
  Operation compare = {.op = OP_ICMP,
                       .type = type_int(1),
                       .variant = (uint8_t)l->row->detail,
                       .flags = (uint16_t)take_flags(l, OP_ICMP)};
  return lift_claimed(l, build(&l->b, compare, operands, 2));
}

static void lift_set(Lifter *l) { output(l, build_resize(&l->b, comparison(l), WORD_BITS, OP_ZEXT)); }
static void lift_branch(Lifter *l) { branch_if(l, comparison(l), l->inputs[2]); }

static void lift_unary(Lifter *l) { result(l, build_unary(&l->b, l->row->op, 0, operand(l, 0))); }

static void lift_rotation(Lifter *l) {
  Value v = operand(l, 0);
  result(l, build_funnel(&l->b, l->row->op, v, v, operand(l, 1)));
}

// From `detail` bits.
static void lift_extension(Lifter *l) {
  output(l, build_resize(&l->b, build_resize(&l->b, input(l, 0), l->row->detail, OP_ZEXT), WORD_BITS, l->row->op));
}

// With OP_ZEXT, only its low 32 bits count.
static Value index_operand(Lifter *l) {
  Value v = input(l, 0);
  return l->row->op == OP_ZEXT ? build_with(&l->b, OP_AND, v, UINT32_MAX) : v;
}

static void lift_shift_and_add(Lifter *l) {
  Value scaled = build_with(&l->b, OP_SHL, index_operand(l), l->row->detail);
  output(l, lift_binary(l, OP_ADD, scaled, input(l, 1)));
}

static void lift_unsigned_shift(Lifter *l) {
  Value v = index_operand(l);
  output(l, lift_binary(l, OP_SHL, v, amount(l, 1)));
}

static void lift_single_bit(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op;
  Value v = input(l, 0), place = amount(l, 1), bit = build_binary(b, OP_SHL, build_constant(b, WORD_BITS, 1), place);
  output(l, op == OP_LSHR ? build_with(b, OP_AND, build_binary(b, OP_LSHR, v, place), 1)
                          : lift_binary(l, op, v, op == OP_AND ? build_not(b, bit) : bit));
}

// A register or a stack object, and then an immediate or the low part of a symbol's address.
static Content address(Lifter *l, const MirOperand *operands) {
  bool is_object = operands->kind == MIR_STACK || operands->kind == MIR_FIXED_STACK;
  Content base = is_object ? symbol_address(l, operands) : read_content(l, operands);
  if (operands[1].kind != MIR_IMMEDIATE)
    return join_parts(l, base, operands + 1, "riscv-lo");
  if (!is_object && bits_signed_length((SignedBits)operands[1].value) > IMMEDIATE_BITS)
    lift_malformed(l, (Type){0});
  return displaced(l, base, operands[1].value);
}

static void lift_add_immediate(Lifter *l) {
  const MirOperand *o = l->inputs[0];
  if (o->kind > MIR_PHYSICAL || o[1].kind != MIR_IMMEDIATE) {
    write_content(l, l->outputs[0], address(l, o));
    return;
  }
  l->letters[0] = 'r';
  l->letters[1] = 'i';
  l->inputs[1] = o + 1;
  lift_operation(l);
}

static void lift_upper_immediate(Lifter *l) {
  if (l->inputs[0]->kind != MIR_IMMEDIATE)
    write_content(l, l->outputs[0], high_part(l, l->inputs[0], "riscv-hi"));
  else
    result(l, build_with(&l->b, OP_SHL, operand(l, 0), IMMEDIATE_BITS));
}

// An offset would go into the relocation, and not be added to the address that is loaded.
static void lift_got_entry(Lifter *l) {
  if (l->inputs[0]->value)
    lift_malformed(l, (Type){0});
  lift_symbol(l);
}

static void lift_both_parts(Lifter *l) {
  write_content(l, l->outputs[0], join_parts(l, high_part(l, l->inputs[0], "riscv-hi"), l->inputs[1], "riscv-lo"));
}

static void lift_move_immediate(Lifter *l) { output(l, input(l, 0)); }

// Of `detail` bits.
static void lift_riscv_load(Lifter *l) {
  output(l,
         build_resize(&l->b, lift_load(l, address(l, l->inputs[0]), type_int(l->row->detail)), WORD_BITS, l->row->op));
}

static void lift_riscv_store(Lifter *l) {
  Value v = build_resize(&l->b, input(l, 0), l->row->detail, OP_ZEXT);
  lift_store(l, address(l, l->inputs[1]), v);
}

// clang-format off
static const MirRow rows[] = {
  {.name = "ADD", "drr", lift_operation, OP_ADD},
  {.name = "ADDI", "dm", lift_add_immediate, OP_ADD},
  {.name = "ADDW", "drr", lift_operation, OP_ADD, 0, ROW_ON_WORDS},
  {.name = "ADDIW", "dri", lift_operation, OP_ADD, 0, ROW_ON_WORDS},
  {.name = "SUB", "drr", lift_operation, OP_SUB},
  {.name = "SUBW", "drr", lift_operation, OP_SUB, 0, ROW_ON_WORDS},
  {.name = "AND", "drr", lift_operation, OP_AND},
  {.name = "ANDI", "dri", lift_operation, OP_AND},
  {.name = "OR", "drr", lift_operation, OP_OR},
  {.name = "ORI", "dri", lift_operation, OP_OR},
  {.name = "XOR", "drr", lift_operation, OP_XOR},
  {.name = "XORI", "dri", lift_operation, OP_XOR},
  {.name = "SLL", "drr", lift_operation, OP_SHL},
  {.name = "SLLI", "drh", lift_operation, OP_SHL},
  {.name = "SLLW", "drr", lift_operation, OP_SHL, 0, ROW_ON_WORDS},
  {.name = "SLLIW", "drh", lift_operation, OP_SHL, 0, ROW_ON_WORDS},
  {.name = "SRL", "drr", lift_operation, OP_LSHR},
  {.name = "SRLI", "drh", lift_operation, OP_LSHR},
  {.name = "SRLW", "drr", lift_operation, OP_LSHR, 0, ROW_ON_WORDS},
  {.name = "SRLIW", "drh", lift_operation, OP_LSHR, 0, ROW_ON_WORDS},
  {.name = "SRA", "drr", lift_operation, OP_ASHR},
  {.name = "SRAI", "drh", lift_operation, OP_ASHR},
  {.name = "SRAW", "drr", lift_operation, OP_ASHR, 0, ROW_ON_WORDS},
  {.name = "SRAIW", "drh", lift_operation, OP_ASHR, 0, ROW_ON_WORDS},
  {.name = "SLT", "drr", lift_set, OP_ICMP, CMP_SLT},
  {.name = "SLTI", "dri", lift_set, OP_ICMP, CMP_SLT},
  {.name = "SLTU", "drr", lift_set, OP_ICMP, CMP_ULT},
  {.name = "SLTIU", "dri", lift_set, OP_ICMP, CMP_ULT},
  {.name = "LUI", "du", lift_upper_immediate, OP_NONE, 0, ROW_ON_WORDS},
  {.name = "LB", "dm", lift_riscv_load, OP_SEXT, 8},
  {.name = "LBU", "dm", lift_riscv_load, OP_ZEXT, 8},
  {.name = "LH", "dm", lift_riscv_load, OP_SEXT, 16},
  {.name = "LHU", "dm", lift_riscv_load, OP_ZEXT, 16},
  {.name = "LW", "dm", lift_riscv_load, OP_SEXT, 32},
  {.name = "LWU", "dm", lift_riscv_load, OP_ZEXT, 32},
  {.name = "LD", "dm", lift_riscv_load, OP_ZEXT, 64},
  {.name = "SB", "rm", lift_riscv_store, OP_NONE, 8},
  {.name = "SH", "rm", lift_riscv_store, OP_NONE, 16},
  {.name = "SW", "rm", lift_riscv_store, OP_NONE, 32},
  {.name = "SD", "rm", lift_riscv_store, OP_NONE, 64},
  {.name = "BEQ", "rrb", lift_branch, OP_ICMP, CMP_EQ},
  {.name = "BNE", "rrb", lift_branch, OP_ICMP, CMP_NE},
  {.name = "BLT", "rrb", lift_branch, OP_ICMP, CMP_SLT},
  {.name = "BGE", "rrb", lift_branch, OP_ICMP, CMP_SGE},
  {.name = "BLTU", "rrb", lift_branch, OP_ICMP, CMP_ULT},
  {.name = "BGEU", "rrb", lift_branch, OP_ICMP, CMP_UGE},
  {.name = "PseudoBR", "b", lift_jump},
  {.name = "PseudoRET", "", lift_return},
  {.name = "PseudoMovImm", "dq", lift_move_immediate},
  {.name = "PseudoMovAddr", "dss", lift_both_parts},
  {.name = "PseudoLLA", "ds", lift_symbol},
  {.name = "PseudoLGA", "ds", lift_got_entry},

  {.name = "MUL", "drr", lift_operation, OP_MUL},
  {.name = "MULW", "drr", lift_operation, OP_MUL, 0, ROW_ON_WORDS},
  {.name = "MULH", "drr", lift_high_product, OP_SEXT, OP_SEXT},
  {.name = "MULHU", "drr", lift_high_product, OP_ZEXT, OP_ZEXT},
  {.name = "MULHSU", "drr", lift_high_product, OP_SEXT, OP_ZEXT},
  {.name = "DIV", "drr", lift_division, OP_SDIV},
  {.name = "DIVU", "drr", lift_division, OP_UDIV},
  {.name = "REM", "drr", lift_division, OP_SREM},
  {.name = "REMU", "drr", lift_division, OP_UREM},
  {.name = "DIVW", "drr", lift_division, OP_SDIV, 0, ROW_ON_WORDS},
  {.name = "DIVUW", "drr", lift_division, OP_UDIV, 0, ROW_ON_WORDS},
  {.name = "REMW", "drr", lift_division, OP_SREM, 0, ROW_ON_WORDS},
  {.name = "REMUW", "drr", lift_division, OP_UREM, 0, ROW_ON_WORDS},

  {.name = "SH1ADD", "drr", lift_shift_and_add, OP_NONE, 1},
  {.name = "SH2ADD", "drr", lift_shift_and_add, OP_NONE, 2},
  {.name = "SH3ADD", "drr", lift_shift_and_add, OP_NONE, 3},
  {.name = "ADD_UW", "drr", lift_shift_and_add, OP_ZEXT, 0},
  {.name = "SH1ADD_UW", "drr", lift_shift_and_add, OP_ZEXT, 1},
  {.name = "SH2ADD_UW", "drr", lift_shift_and_add, OP_ZEXT, 2},
  {.name = "SH3ADD_UW", "drr", lift_shift_and_add, OP_ZEXT, 3},
  {.name = "SLLI_UW", "drh", lift_unsigned_shift, OP_ZEXT},

  {.name = "ANDN", "drr", lift_operation, OP_AND, true},
  {.name = "ORN", "drr", lift_operation, OP_OR, true},
  {.name = "XNOR", "drr", lift_operation, OP_XOR, true},
  {.name = "MIN", "drr", lift_operation, OP_SMIN},
  {.name = "MINU", "drr", lift_operation, OP_UMIN},
  {.name = "MAX", "drr", lift_operation, OP_SMAX},
  {.name = "MAXU", "drr", lift_operation, OP_UMAX},
  {.name = "CLZ", "dr", lift_unary, OP_CTLZ},
  {.name = "CTZ", "dr", lift_unary, OP_CTTZ},
  {.name = "CPOP", "dr", lift_unary, OP_CTPOP},
  {.name = "CLZW", "dr", lift_unary, OP_CTLZ, 0, ROW_ON_WORDS},
  {.name = "CTZW", "dr", lift_unary, OP_CTTZ, 0, ROW_ON_WORDS},
  {.name = "CPOPW", "dr", lift_unary, OP_CTPOP, 0, ROW_ON_WORDS},
  {.name = "REV8_RV64", "dr", lift_unary, OP_BSWAP},
  {.name = "SEXT_B", "dr", lift_extension, OP_SEXT, 8},
  {.name = "SEXT_H", "dr", lift_extension, OP_SEXT, 16},
  {.name = "ZEXT_H_RV64", "dr", lift_extension, OP_ZEXT, 16},
  {.name = "ROL", "drr", lift_rotation, OP_FSHL},
  {.name = "ROR", "drr", lift_rotation, OP_FSHR},
  {.name = "RORI", "drh", lift_rotation, OP_FSHR},
  {.name = "ROLW", "drr", lift_rotation, OP_FSHL, 0, ROW_ON_WORDS},
  {.name = "RORW", "drr", lift_rotation, OP_FSHR, 0, ROW_ON_WORDS},
  {.name = "RORIW", "drh", lift_rotation, OP_FSHR, 0, ROW_ON_WORDS},

  {.name = "BSET", "drr", lift_single_bit, OP_OR},
  {.name = "BSETI", "drh", lift_single_bit, OP_OR},
  {.name = "BCLR", "drr", lift_single_bit, OP_AND},
  {.name = "BCLRI", "drh", lift_single_bit, OP_AND},
  {.name = "BINV", "drr", lift_single_bit, OP_XOR},
  {.name = "BINVI", "drh", lift_single_bit, OP_XOR},
  {.name = "BEXT", "drr", lift_single_bit, OP_LSHR},
  {.name = "BEXTI", "drh", lift_single_bit, OP_LSHR},
};

// Each of the target's own generic opcodes is selected as the instruction of its name.
static const MirRow generic_rows[] = {
  {.name = "G_SLLW", "drr", lift_operation, OP_SHL, 0, ROW_ON_WORDS},
  {.name = "G_SRLW", "drr", lift_operation, OP_LSHR, 0, ROW_ON_WORDS},
  {.name = "G_SRAW", "drr", lift_operation, OP_ASHR, 0, ROW_ON_WORDS},
  {.name = "G_DIVW", "drr", lift_division, OP_SDIV, 0, ROW_ON_WORDS},
  {.name = "G_DIVUW", "drr", lift_division, OP_UDIV, 0, ROW_ON_WORDS},
  {.name = "G_REMUW", "drr", lift_division, OP_UREM, 0, ROW_ON_WORDS},
  {.name = "G_ROLW", "drr", lift_rotation, OP_FSHL, 0, ROW_ON_WORDS},
  {.name = "G_RORW", "drr", lift_rotation, OP_FSHR, 0, ROW_ON_WORDS},
  {.name = "G_CLZW", "dr", lift_unary, OP_CTLZ, 0, ROW_ON_WORDS},
  {.name = "G_CTZW", "dr", lift_unary, OP_CTTZ, 0, ROW_ON_WORDS},
  {.name = "G_CONSTANT_POOL", "ds", lift_symbol},
  {.name = "PseudoRET", "", lift_return},
};
// clang-format on

const MirTable riscv_table = {rows, COUNT_OF(rows), WORD_BITS, IMMEDIATE_BITS, UPPER_IMMEDIATE_BITS, 2, address};
const MirTable riscv_generic_table = {.rows = generic_rows, .count = COUNT_OF(generic_rows), .bits = WORD_BITS};
