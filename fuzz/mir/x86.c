// x86-64's integer instructions, with POPCNT, LZCNT and the simpler ones of BMI. A flag that an instruction leaves
// undefined is arbitrary here, and so are some that LLVM never reads, such as a shift's.
#include "fuzz/mir/lifter.h"

enum { HALF_WORD_BITS = 32, LAST_CONDITION = 15, ADDRESS_OPERANDS = 5 };

static Content base_address(Lifter *l, const MirOperand *base) {
  if (base->kind == MIR_STACK || base->kind == MIR_FIXED_STACK)
    return symbol_address(l, base);
  return base->kind == MIR_NO_REGISTER ? content_of(l, build_constant(&l->b, WORD_BITS, 0)) : read_content(l, base);
}

// The base, the scale, the index, the displacement and the segment. Relative to $rip, a symbol stands for itself.
static Content address(Lifter *l, const MirOperand *operands) {
  const MirOperand *base = operands, *scale = base + 1, *index = base + 2, *offset = base + 3, *segment = base + 4;
  IrBuilder *b = &l->b;
  Type word = type_int(WORD_BITS);
  bool is_relative = strcmp(base->name, "$rip") == 0, has_index = index->kind != MIR_NO_REGISTER,
       is_symbol = offset->kind == MIR_GLOBAL || offset->kind == MIR_POOL;
  if (segment->kind != MIR_NO_REGISTER)
    return content_of(l, lift_malformed(l, word));
  if (is_relative && is_symbol && !has_index && strcmp(offset->target_flags, "x86-gotpcrel") == 0)
    return (Content){.holding = HOLDS_GOT_ADDRESS, .type = word, .symbol = offset};
  if (*offset->target_flags)
    return content_of(l, lift_fail(l, word, "target-flags(%s) in %s", offset->target_flags, l->opcode->name));
  if (scale->kind != MIR_IMMEDIATE || !bits_power_of_two(scale->value) || scale->value > 8 ||
      (is_relative && (has_index || !is_symbol)) ||
      (!is_symbol && (offset->kind != MIR_IMMEDIATE || bits_signed_length((SignedBits)offset->value) > HALF_WORD_BITS)))
    return content_of(l, lift_malformed(l, word));
  bool has_base = !is_relative && base->kind != MIR_NO_REGISTER;
  Content sum = is_symbol ? symbol_address(l, offset) : base_address(l, base);
  if (is_symbol && has_base) {
    Value symbol = content_value(l, sum, word);
    sum = content_of(l, build_binary(b, OP_ADD, symbol, content_value(l, base_address(l, base), word)));
  }
  if (has_index) {
    Value scaled = build_with(b, OP_SHL, read_register(l, index, WORD_BITS), bits_trailing_zeros(scale->value));
    sum = content_of(l, build_binary(b, OP_ADD, content_value(l, sum, word), scaled));
  }
  return is_symbol ? sum : displaced(l, sum, offset->value);
}

static void set_comparison(Lifter *l, Value left, Value right) {
  if (status_is_wanted(l))
    l->physical.status =
        (StatusFlags){.left = left, .right = right, .result = build_binary(&l->b, OP_SUB, left, right)};
}

static void set_status(Lifter *l, Opcode op, Value left, Value right) {
  IrBuilder *b = &l->b;
  if (!status_is_wanted(l))
    return;
  if (op == OP_SUB) {
    set_comparison(l, left, right);
  } else if (op == OP_ADD) {
    StatusFlags *s = &l->physical.status;
    s->result = build_binary(b, op, left, right);
    s->carry = build_overflow(b, OP_UADD_OVERFLOW, left, right);
    s->overflow = build_overflow(b, OP_SADD_OVERFLOW, left, right);
  } else if (op == OP_MUL) {
    l->physical.status.carry = l->physical.status.overflow = build_overflow(b, OP_SMUL_OVERFLOW, left, right);
  } else {
    Value result = left == right && op == OP_AND ? left : build_binary(b, op, left, right);
    set_comparison(l, result, build_constant(b, l->bits, 0));
  }
}

static void lift_arithmetic(Lifter *l) {
  Value left = input(l, 0), right = input(l, 1);
  set_status(l, l->row->op, left, right);
  output(l, lift_binary(l, l->row->op, left, right));
}

static void lift_test(Lifter *l) {
  Value left = input(l, 0);
  set_status(l, l->row->op, left, input(l, 1));
}

// It is emitted as an `or` or as an addition, so the two must agree. Then it cannot wrap either.
static void lift_disjoint(Lifter *l) {
  Value left = input(l, 0), right = input(l, 1);
  l->flags &= ~(unsigned)(FLAG_DISJOINT | FLAGS_WRAP);
  output(l, lift_claimed(l, build_flagged(&l->b, OP_OR, FLAG_DISJOINT, left, right)));
}

static void lift_with_carry(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op;
  Value left = input(l, 0), right = input(l, 1), carry = status_carry(l);
  Value partial = build_binary(b, op, left, right),
        result = build_binary(b, op, partial, build_resize(b, carry, l->bits, OP_ZEXT));
  if (status_is_wanted(l)) {
    StatusFlags *s = &l->physical.status;
    s->result = result;
    s->carry = build_overflow_with_carry(b, op == OP_ADD ? OP_UADD_OVERFLOW : OP_USUB_OVERFLOW, left, right, carry);
    s->overflow = build_overflow_with_carry(b, op == OP_ADD ? OP_SADD_OVERFLOW : OP_SSUB_OVERFLOW, left, right, carry);
  }
  output(l, result);
}

// The carry stays as it was.
static void lift_step(Lifter *l) {
  Value v = input(l, 0), step = build_constant(&l->b, l->bits, l->row->op == OP_ADD ? 1 : ~(Bits)0);
  set_status(l, OP_ADD, v, step);
  l->physical.status.carry = status_is_wanted(l) ? status_carry(l) : 0;
  output(l, lift_binary(l, OP_ADD, v, step));
}

static void lift_negation(Lifter *l) {
  Value zero = build_constant(&l->b, l->bits, 0), v = input(l, 0);
  set_comparison(l, zero, v);
  output(l, lift_binary(l, OP_SUB, zero, v));
}

static void lift_complement(Lifter *l) { output(l, build_not(&l->b, input(l, 0))); }

// It is an operand, or else 1 or in $cl, as the form's name says.
static Value shift_count(Lifter *l, unsigned index, unsigned bits) {
  Value count = index < l->input_count             ? input(l, index)
                : ends_with(l->opcode->name, "CL") ? read_physical(l, "$cl")
                                                   : build_constant(&l->b, bits, 1);
  return build_with(&l->b, OP_AND, build_resize(&l->b, count, bits, OP_ZEXT), MAX(l->bits, HALF_WORD_BITS) - 1);
}

// The count of a short shift can exceed its width, where IR's shift is poison.
static void lift_shift(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op;
  Value v = input(l, 0), count = shift_count(l, 1, l->bits);
  if (l->bits >= HALF_WORD_BITS || (l->flags && !l->request.drops_flags) || l->request.form == LIFT_UNFROZEN ||
      (ir_is_int_constant(b->f, count) && ir_immediate(b->f, count) < l->bits)) {
    output(l, lift_binary(l, op, v, count));
    return;
  }
  v = build_resize(b, v, HALF_WORD_BITS, op == OP_ASHR ? OP_SEXT : OP_ZEXT);
  v = lift_binary(l, op, v, build_resize(b, count, HALF_WORD_BITS, OP_ZEXT));
  output(l, build_resize(b, v, l->bits, OP_ZEXT));
}

static void lift_rotation(Lifter *l) {
  Value v = input(l, 0);
  output(l, build_funnel(&l->b, l->row->op, v, v, shift_count(l, 1, l->bits)));
}

static void lift_double_shift(Lifter *l) {
  Value own = input(l, 0), other = input(l, 1), count = shift_count(l, 2, l->bits);
  bool is_left = l->row->op == OP_FSHL;
  output(l, build_funnel(&l->b, l->row->op, is_left ? own : other, is_left ? other : own, count));
}

static const char *accumulator(unsigned bits, bool is_high) {
  static const char *const names[][2] = {{"$al", "$ah"}, {"$ax", "$dx"}, {"$eax", "$edx"}, {"$rax", "$rdx"}};
  return names[bits_trailing_zeros(bits / 8)][is_high];
}

static void write_accumulators(Lifter *l, Value low, Value high) {
  if (l->bits == 8) {
    write_physical(l, "$ax", build_concatenation(&l->b, low, high));
    return;
  }
  unsigned bits = l->bits == HALF_WORD_BITS ? WORD_BITS : l->bits; // an instruction of 32 bits clears the rest
  write_physical(l, accumulator(bits, false), build_resize(&l->b, low, bits, OP_ZEXT));
  write_physical(l, accumulator(bits, true), build_resize(&l->b, high, bits, OP_ZEXT));
}

// `op` extends the operands. The instruction's flags are those of the low half.
static void lift_full_product(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode extension = l->row->op;
  Value left = read_physical(l, accumulator(l->bits, false)), right = input(l, 0),
        low = lift_binary(l, OP_MUL, left, right);
  if (status_is_wanted(l))
    l->physical.status.carry = l->physical.status.overflow =
        build_overflow(b, extension == OP_SEXT ? OP_SMUL_OVERFLOW : OP_UMUL_OVERFLOW, left, right);
  write_accumulators(l, low, build_high_product(b, left, extension, right, extension));
}

static void lift_spread_sign(Lifter *l) {
  unsigned bits = l->row->detail;
  Value low = read_physical(l, accumulator(bits, false));
  write_physical(l, accumulator(bits, false), low);
  write_physical(l, accumulator(bits, true), build_with(&l->b, OP_ASHR, low, bits - 1));
}

// Whether the dividend is plainly no more than its low half, extended.
static bool is_extended(Lifter *l, Value low, Value high, Opcode extension) {
  const Function *f = l->b.f;
  if (l->bits == 8) {
    Value whole = read_physical(l, "$ax");
    while (ir_op(f, whole) == OP_TRUNC && !ir_flags(f, whole))
      whole = ir_operand(f, whole, 0);
    return ir_op(f, whole) == extension && ir_bits(f, ir_operand(f, whole, 0)) <= l->bits;
  }
  return high ==
         (extension == OP_SEXT ? build_with(&l->b, OP_ASHR, low, l->bits - 1) : build_constant(&l->b, l->bits, 0));
}

// It traps on a divisor of zero, and on a quotient that does not fit.
static void lift_division(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op, extension = op == OP_SDIV ? OP_SEXT : OP_ZEXT;
  Value dividend = read_physical(l, accumulator(l->bits, false)), high = read_physical(l, accumulator(l->bits, true)),
        divisor = input(l, 0);
  bool is_wide = !is_extended(l, dividend, high, extension);
  if (is_wide) {
    dividend = build_concatenation(b, dividend, high);
    divisor = build_resize(b, divisor, 2 * l->bits, extension);
  }
  Value quotient = lift_binary(l, op, dividend, divisor), low = build_resize(b, quotient, l->bits, OP_ZEXT),
        remainder = build_binary(b, op == OP_SDIV ? OP_SREM : OP_UREM, dividend, divisor);
  if (is_wide) {
    Value fits = build_compare(b, CMP_EQ, quotient, build_resize(b, low, 2 * l->bits, extension));
    build(b, operation_of(OP_ASSUME, (Type){0}), &fits, 1);
  }
  write_accumulators(l, low, build_resize(b, remainder, l->bits, OP_ZEXT));
}

// The value is its last operand, and `op` extends it.
static void lift_move(Lifter *l) {
  Value v = input(l, l->input_count - 1);
  if (l->flags & FLAG_NNEG && l->row->op == OP_ZEXT) {
    Operation zext = {.op = OP_ZEXT, .type = type_int(l->bits), .flags = (uint16_t)take_flags(l, OP_ZEXT)};
    v = lift_claimed(l, build(&l->b, zext, &v, 1));
  }
  output(l, build_resize(&l->b, v, l->bits, l->row->op));
}

static void lift_zero(Lifter *l) { output(l, build_constant(&l->b, HALF_WORD_BITS, 0)); }

static void lift_spread_carry(Lifter *l) { output(l, build_resize(&l->b, status_carry(l), l->bits, OP_SEXT)); }

static void lift_address(Lifter *l) {
  Content sum = address(l, l->inputs[0]);
  // They are those of whichever operation was the root of its pattern, and say nothing of its own sum.
  l->flags = 0;
  if (l->bits == WORD_BITS)
    write_content(l, l->outputs[0], sum);
  else
    output(l, build_resize(&l->b, content_value(l, sum, type_int(WORD_BITS)), l->bits, OP_ZEXT));
}

static Value condition(Lifter *l) {
  return status_condition(l, input_number(l, l->input_count - 1, 0, LAST_CONDITION));
}

static void lift_conditional_move(Lifter *l) {
  Value if_false = input(l, 0), if_true = input(l, 1);
  output(l, build_select(&l->b, condition(l), if_true, if_false));
}

static void lift_set(Lifter *l) { output(l, build_resize(&l->b, condition(l), 8, OP_ZEXT)); }
static void lift_branch(Lifter *l) { branch_if(l, condition(l), l->inputs[0]); }

// Only on registers, where the bit's number wraps. BT has no `op`.
static void lift_bit_test(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op;
  Value v = input(l, 0), place = build_with(b, OP_AND, input(l, 1), l->bits - 1),
        bit = build_binary(b, OP_SHL, build_constant(b, l->bits, 1), place);
  l->physical.status.carry = build_resize(b, build_binary(b, OP_LSHR, v, place), 1, OP_ZEXT);
  if (op)
    output(l, lift_binary(l, op, v, op == OP_AND ? build_not(b, bit) : bit));
}

// With nothing to find, the whole register stays as it was.
static void lift_scan(Lifter *l) {
  IrBuilder *b = &l->b;
  Type type = type_int(l->bits), half = type_int(HALF_WORD_BITS);
  Content old = read_content(l, l->inputs[0]);
  Value v = input(l, 1), is_zero = build_compare_zero(b, CMP_EQ, v), place = build_unary(b, l->row->op, 0, v);
  if (l->row->op == OP_CTLZ)
    place = build_with(b, OP_XOR, place, l->bits - 1);
  Content found = content_of(l, build_select(b, is_zero, content_value(l, old, type), place));
  if (l->bits == HALF_WORD_BITS)
    found.upper = build_select(b, is_zero, old.upper ? old.upper : build_arbitrary(b, half), ir_int(b->f, half, 0));
  l->physical.status.zero = is_zero;
  write_content(l, l->outputs[0], found);
}

static void lift_count(Lifter *l) {
  IrBuilder *b = &l->b;
  Value v = input(l, 0), count = build_unary(b, l->row->op, 0, v);
  l->physical.status.zero = build_compare_zero(b, CMP_EQ, count);
  if (l->row->op != OP_CTPOP)
    l->physical.status.carry = build_compare_zero(b, CMP_EQ, v);
  output(l, count);
}

static void lift_byte_swap(Lifter *l) { output(l, build_unary(&l->b, OP_BSWAP, 0, input(l, 0))); }

static void lift_and_not(Lifter *l) {
  Value left = build_not(&l->b, input(l, 0)), result = build_binary(&l->b, OP_AND, left, input(l, 1));
  l->physical.status.zero = build_compare_zero(&l->b, CMP_EQ, result);
  output(l, result);
}

// `op` joins the operand with its predecessor; with OP_SUB, it is masked with its negation.
static void lift_lowest_bit(Lifter *l) {
  IrBuilder *b = &l->b;
  Opcode op = l->row->op;
  Value v = input(l, 0), before = build_with(b, OP_ADD, v, ~(Bits)0),
        result = op == OP_SUB ? build_binary(b, OP_AND, v, build_not(b, before)) : build_binary(b, op, v, before);
  l->physical.status.zero = build_compare_zero(b, CMP_EQ, result);
  output(l, result);
}

enum { SHORT = 8 + 16 + 32, LONG = 32 + 64, WORDS = 16 + LONG, ALL = 8 + WORDS };
enum { SETS = ROW_SETS_FLAGS, READS = ROW_READS_FLAGS };

// clang-format off
static const MirForm binary[] = {
  {"rr", "drr", ALL, 0}, {"rm", "drm", ALL, 0}, {"mr", "mr", ALL, 0},
  {"ri", "dri", SHORT, 0}, {"ri32", "dri", 64, 0}, {"ri8", "drj", WORDS, 0},
  {"mi", "mi", SHORT, 0}, {"mi32", "mi", 64, 0}, {"mi8", "mj", WORDS, 0}, {0}};
static const MirForm disjoint[] = {{"rr_DB", "drr", ALL, 0}, {"ri_DB", "dri", SHORT, 0}, {"ri32_DB", "dri", 64, 0}, {0}};
static const MirForm compare[] = {
  {"rr", "rr", ALL, 0}, {"rm", "rm", ALL, 0}, {"mr", "mr", ALL, 0},
  {"ri", "ri", SHORT, 0}, {"ri32", "ri", 64, 0}, {"ri8", "rj", WORDS, 0},
  {"mi", "mi", SHORT, 0}, {"mi32", "mi", 64, 0}, {"mi8", "mj", WORDS, 0}, {0}};
static const MirForm test[] = {
  {"rr", "rr", ALL, 0}, {"mr", "mr", ALL, 0},
  {"ri", "ri", SHORT, 0}, {"ri32", "ri", 64, 0}, {"mi", "mi", SHORT, 0}, {"mi32", "mi", 64, 0}, {0}};
static const MirForm unary[] = {{"r", "dr", ALL, 0}, {"m", "m", ALL, 0}, {0}};
static const MirForm shift[] = {
  {"ri", "drh", ALL, 0}, {"r1", "dr", ALL, 0}, {"rCL", "dr", ALL, 0},
  {"mi", "mh", ALL, 0}, {"m1", "m", ALL, 0}, {"mCL", "m", ALL, 0}, {0}};
static const MirForm double_shift[] = {
  {"rri8", "drrh", LONG, 0}, {"rrCL", "drr", LONG, 0}, {"mri8", "mrh", LONG, 0}, {"mrCL", "mr", LONG, 0}, {0}};
static const MirForm product[] = {
  {"rr", "drr", WORDS, 0}, {"rm", "drm", WORDS, 0},
  {"rri", "dri", 16 + 32, 0}, {"rri32", "dri", 64, 0}, {"rri8", "drj", WORDS, 0},
  {"rmi", "dmi", 16 + 32, 0}, {"rmi32", "dmi", 64, 0}, {"rmi8", "dmj", WORDS, 0}, {0}};
static const MirForm on_accumulator[] = {{"r", "r", ALL, 0}, {"m", "m", ALL, 0}, {0}};
static const MirForm move[] = {
  {"rr", "dr", ALL, 0}, {"rm", "dm", ALL, 0}, {"mr", "mr", ALL, 0}, {"mr_NOREX", "mr", 8, 0},
  {"ri", "dq", ALL, 0}, {"ri32", "di", 64, 0}, {"mi", "mi", SHORT, 0}, {"mi32", "mi", 64, 0}, {0}};
static const MirForm extension[] = {
  {"rr8", "dn", WORDS, 8}, {"rr8_NOREX", "dn", 32, 8}, {"rm8", "dm", WORDS, 8},
  {"rr16", "dn", LONG, 16}, {"rm16", "dm", LONG, 16}, {0}};
static const MirForm long_extension[] = {{"rr32", "dn", 64, 32}, {"rm32", "dm", 64, 32}, {0}};
static const MirForm conditional[] = {{"rr", "drrc", WORDS, 0}, {"rm", "drmc", WORDS, 0}, {0}};
static const MirForm bit_test[] = {{"rr", "rr", WORDS, 0}, {"ri8", "rh", WORDS, 0}, {0}};
static const MirForm bit_change[] = {{"rr", "drr", WORDS, 0}, {"ri8", "drh", WORDS, 0}, {0}};
static const MirForm scan[] = {{"rr", "drr", WORDS, 0}, {"rm", "drm", WORDS, 0}, {0}};
static const MirForm count[] = {{"rr", "dr", WORDS, 0}, {"rm", "dm", WORDS, 0}, {0}};
static const MirForm bmi_unary[] = {{"rr", "dr", LONG, 0}, {"rm", "dm", LONG, 0}, {0}};
static const MirForm bmi_binary[] = {{"rr", "drr", LONG, 0}, {"rm", "drm", LONG, 0}, {0}};
static const MirForm bmi_shift[] = {{"rr", "drr", LONG, 0}, {"rm", "dmr", LONG, 0}, {0}};
static const MirForm bmi_rotation[] = {{"ri", "drh", LONG, 0}, {"mi", "dmh", LONG, 0}, {0}};
static const MirForm swap[] = {{"r", "dr", LONG, 0}, {0}};
static const MirForm spread[] = {{"r", "d", LONG, 0}, {0}};

static const MirRow rows[] = {
  {"ADD", NULL, lift_arithmetic, OP_ADD, 0, SETS, binary},
  {"ADD", NULL, lift_disjoint, OP_OR, 0, SETS, disjoint},
  {"SUB", NULL, lift_arithmetic, OP_SUB, 0, SETS, binary},
  {"AND", NULL, lift_arithmetic, OP_AND, 0, SETS, binary},
  {"OR", NULL, lift_arithmetic, OP_OR, 0, SETS, binary},
  {"XOR", NULL, lift_arithmetic, OP_XOR, 0, SETS, binary},
  {"ADC", NULL, lift_with_carry, OP_ADD, 0, SETS | READS, binary},
  {"SBB", NULL, lift_with_carry, OP_SUB, 0, SETS | READS, binary},
  {"CMP", NULL, lift_test, OP_SUB, 0, SETS, compare},
  {"TEST", NULL, lift_test, OP_AND, 0, SETS, test},
  {"INC", NULL, lift_step, OP_ADD, 0, SETS, unary},
  {"DEC", NULL, lift_step, OP_SUB, 0, SETS, unary},
  {"NEG", NULL, lift_negation, OP_SUB, 0, SETS, unary},
  {"NOT", NULL, lift_complement, OP_XOR, 0, 0, unary},
  {"SHL", NULL, lift_shift, OP_SHL, 0, SETS, shift},
  {"SHR", NULL, lift_shift, OP_LSHR, 0, SETS, shift},
  {"SAR", NULL, lift_shift, OP_ASHR, 0, SETS, shift},
  {"ROL", NULL, lift_rotation, OP_FSHL, 0, SETS, shift},
  {"ROR", NULL, lift_rotation, OP_FSHR, 0, SETS, shift},
  {"SHLD", NULL, lift_double_shift, OP_FSHL, 0, SETS, double_shift},
  {"SHRD", NULL, lift_double_shift, OP_FSHR, 0, SETS, double_shift},
  {"IMUL", NULL, lift_arithmetic, OP_MUL, 0, SETS, product},
  {"IMUL", NULL, lift_full_product, OP_SEXT, 0, SETS, on_accumulator},
  {"MUL", NULL, lift_full_product, OP_ZEXT, 0, SETS, on_accumulator},
  {"IDIV", NULL, lift_division, OP_SDIV, 0, SETS, on_accumulator},
  {"DIV", NULL, lift_division, OP_UDIV, 0, SETS, on_accumulator},
  {.name = "CWD", "", lift_spread_sign, OP_NONE, 16},
  {.name = "CDQ", "", lift_spread_sign, OP_NONE, 32},
  {.name = "CQO", "", lift_spread_sign, OP_NONE, 64},
  {"MOV", NULL, lift_move, OP_NONE, 0, 0, move},
  {"MOVZX", NULL, lift_move, OP_ZEXT, 0, 0, extension},
  {"MOVSX", NULL, lift_move, OP_SEXT, 0, 0, extension},
  {"MOVSX", NULL, lift_move, OP_SEXT, 0, 0, long_extension},
  {.name = "MOV32r0", "d", lift_zero, OP_NONE, 0, SETS},
  {.name = "MOV32ri64", "du", lift_move},
  {.name = "LEA64r", "dm", lift_address},
  {.name = "LEA64_32r", "dm", lift_address},
  {"CMOV", NULL, lift_conditional_move, OP_NONE, 0, READS, conditional},
  {.name = "SETCCr", "dc", lift_set, OP_NONE, 0, READS},
  {.name = "SETCCm", "mc", lift_set, OP_NONE, 0, READS},
  {"SETB_C", NULL, lift_spread_carry, OP_NONE, 0, SETS | READS, spread},
  {"BT", NULL, lift_bit_test, OP_NONE, 0, SETS, bit_test},
  {"BTS", NULL, lift_bit_test, OP_OR, 0, SETS, bit_change},
  {"BTR", NULL, lift_bit_test, OP_AND, 0, SETS, bit_change},
  {"BTC", NULL, lift_bit_test, OP_XOR, 0, SETS, bit_change},
  {"BSF", NULL, lift_scan, OP_CTTZ, 0, SETS, scan},
  {"BSR", NULL, lift_scan, OP_CTLZ, 0, SETS, scan},
  {"BSWAP", NULL, lift_byte_swap, OP_NONE, 0, 0, swap},
  {"POPCNT", NULL, lift_count, OP_CTPOP, 0, SETS, count},
  {"LZCNT", NULL, lift_count, OP_CTLZ, 0, SETS, count},
  {"TZCNT", NULL, lift_count, OP_CTTZ, 0, SETS, count},
  {"ANDN", NULL, lift_and_not, OP_NONE, 0, SETS, bmi_binary},
  {"BLSR", NULL, lift_lowest_bit, OP_AND, 0, SETS, bmi_unary},
  {"BLSMSK", NULL, lift_lowest_bit, OP_XOR, 0, SETS, bmi_unary},
  {"BLSI", NULL, lift_lowest_bit, OP_SUB, 0, SETS, bmi_unary},
  {"SHLX", NULL, lift_shift, OP_SHL, 0, 0, bmi_shift},
  {"SHRX", NULL, lift_shift, OP_LSHR, 0, 0, bmi_shift},
  {"SARX", NULL, lift_shift, OP_ASHR, 0, 0, bmi_shift},
  {"RORX", NULL, lift_rotation, OP_FSHR, 0, 0, bmi_rotation},
  {.name = "INSERT_SUBREG", "drn*", lift_insert_sub_register},
  {.name = "SUBREG_TO_REG", "d*", lift_sub_register_to_register},
  {.name = "JCC_1", "bc", lift_branch, OP_NONE, 0, READS},
  {.name = "JMP_1", "b", lift_jump},
  {.name = "RET", "*", lift_return},
};
// clang-format on

const MirTable x86_table = {rows, COUNT_OF(rows), 0, HALF_WORD_BITS, HALF_WORD_BITS, ADDRESS_OPERANDS, address};
