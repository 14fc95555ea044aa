// The genes that stand for instructions.
#include "fuzz/generate/builder.h"

enum { MAX_VECTOR_BITS = 512, THREE_WAY_SINCE = 19 }; // the latter is a release of LLVM
enum { COMPARES_POINTERS = 0xFF };                    // the `c` of a GENE_COMPARE

const Opcode gene_binary_opcodes[BINARY_COUNT] = {OP_ADD,  OP_SUB, OP_MUL, OP_SHL, OP_AND,  OP_OR,   OP_XOR,  OP_LSHR,
                                                  OP_ASHR, OP_ADD, OP_SHL, OP_ADD, OP_UDIV, OP_SDIV, OP_UREM, OP_SREM};
const Opcode gene_intrinsic_opcodes[32] = {
    OP_SMIN,          OP_SMAX,          OP_UMIN,          OP_UMAX,          OP_ABS,           OP_CTPOP,
    OP_CTLZ,          OP_CTTZ,          OP_BSWAP,         OP_BITREVERSE,    OP_FSHL,          OP_FSHR,
    OP_UADD_SAT,      OP_SADD_SAT,      OP_USUB_SAT,      OP_SSUB_SAT,      OP_USHL_SAT,      OP_SSHL_SAT,
    OP_UADD_OVERFLOW, OP_SADD_OVERFLOW, OP_USUB_OVERFLOW, OP_SSUB_OVERFLOW, OP_UMUL_OVERFLOW, OP_SMUL_OVERFLOW,
    OP_UCMP,          OP_SCMP,          OP_CTLZ,          OP_CTTZ,          OP_CTPOP,         OP_ABS,
    OP_UADD_OVERFLOW, OP_FSHL};

static const struct {
  const char *spelling;
  uint32_t index_count;
  GepStep steps[3];
} elements[ELEMENT_TYPE_COUNT] = {{"i8", 1, {{1, 0}}},
                                  {"i16", 1, {{2, 0}}},
                                  {"i32", 1, {{4, 0}}},
                                  {"i64", 1, {{8, 0}}},
                                  {"i8", 1, {{1, 0}}},
                                  {"[4 x i8]", 1, {{4, 0}}},
                                  {"[3 x i8]", 1, {{3, 0}}},
                                  {"[9 x i8]", 1, {{9, 0}}},
                                  {"[16 x i8]", 1, {{16, 0}}},
                                  {"[6 x i16]", 1, {{12, 0}}},
                                  {"[16 x i32]", 2, {{64, 0}, {4, 0}}},
                                  {"[2 x i16]", 2, {{4, 0}, {2, 0}}},
                                  {"{ i32, [8 x i16] }", 3, {{20, 0}, {4, 1}, {2, 0}}},
                                  {"[8 x i8]", 2, {{8, 0}, {1, 0}}},
                                  {"[4294967300 x i8]", 1, {{4294967300, 0}}},
                                  {"[1073741824 x i16]", 1, {{2147483648, 0}}}};

uint64_t element_stride(unsigned element) {
  return elements[element].index_count == 1 ? elements[element].steps[0].bytes : 0;
}

static Operation flagged(const Builder *b, Opcode op, Type type) {
  return (Operation){.op = (uint16_t)op, .type = type, .flags = (uint16_t)gene_flags(b, op)};
}

static Type gene_vector_type(const Gene *gene) {
  static const uint8_t lanes[] = {4, 2, 8, 2, 4, 16, 3, 1};
  unsigned width = gene_width(gene->type), count = lanes[gene->c % COUNT_OF(lanes)];
  return type_vector(type_int(width), width * count > MAX_VECTOR_BITS ? 2 : count);
}

static Value refer_vector(Builder *b, uint8_t reference) {
  return refer(b, reference, SORT_VECTOR, gene_vector_type(b->gene), false);
}

static bool needs_library(const Builder *b, Opcode op, Type type) {
  bool multiplies = op == OP_MUL || op == OP_UMUL_OVERFLOW || op == OP_SMUL_OVERFLOW || opcode_is_shift(op);
  return b->dialect.runnable && type.bits > b->f->module->pointer_bits * (multiplies && op <= OP_XOR ? 2 : 1) &&
         (multiplies || opcode_is_division(op));
}

static Value add_binary(Builder *b, Value left) {
  Function *f = b->f;
  Type type = ir_type(f, left);
  Opcode op = gene_binary_opcodes[b->gene->op % COUNT_OF(gene_binary_opcodes)];
  if (needs_library(b, op, type))
    op = OP_ADD;
  Value right = refer_like(b, b->gene->b, left);
  bool is_swapped = b->gene->flags >= SWAPS_OPERANDS;
  if (b->gene->b >= REFER_CONSTANT && b->gene->b < REFER_ARGUMENT && !is_swapped) {
    Bits constant = gene_constant(b->gene, type.bits);
    if (opcode_is_shift(op))
      constant %= type.bits;
    else if (opcode_is_division(op) && !constant)
      constant = 1;
    right = ir_int(f, type, constant);
  }
  return emit_instruction(b, flagged(b, op, type), (Value[]){is_swapped ? right : left, is_swapped ? left : right}, 2);
}

static unsigned usual_wider(unsigned bits, bool may_be_32) {
  if (bits < 32 && may_be_32)
    return 32;
  return bits < 64 ? 64 : MAX_BITS;
}

static unsigned usual_narrower(unsigned bits) {
  for (unsigned usual = 32; usual >= 8; usual /= 2)
    if (bits > usual)
      return usual;
  return 1;
}

// The width that the gene names if it lies in the right direction, or else a usual one that does.
static Value add_resize(Builder *b, Value source, bool extends) {
  Type type = ir_type(b->f, source);
  unsigned from = type.bits, to = gene_width(b->gene->type);
  if (extends && to <= from)
    to = usual_wider(from, b->gene->c % 2);
  if (!extends && to >= from)
    to = usual_narrower(from);
  if (to == from)
    return 0;
  Opcode extension = b->gene->op % 2 ? OP_SEXT : OP_ZEXT;
  return emit_instruction(b, flagged(b, extends ? extension : OP_TRUNC, type_with_bits(type, to)), &source, 1);
}

// The gene's type is that of the result, so a value that has to be made for it takes a width of its own.
static Value resize_source(Builder *b, bool extends) {
  static const uint8_t narrow[] = {32, 8, 16, 1}, wide[] = {64, 32, 16, 64};
  return refer(b, b->gene->a, SORT_INTEGER, type_int((extends ? narrow : wide)[b->gene->b % 4]), false);
}

static Value add_compare(Builder *b, Value left) {
  Operation operation = flagged(b, OP_ICMP, type_with_bits(ir_type(b->f, left), 1));
  operation.variant = b->gene->op % PREDICATE_COUNT;
  return emit_instruction(b, operation, (Value[]){left, refer_like(b, b->gene->b, left)}, 2);
}

void weigh(Builder *b, Value choice) {
  static const char *const weights[] = {", !prof !{!\"branch_weights\", i32 1, i32 2000}",
                                        ", !prof !{!\"branch_weights\", i32 2000, i32 1}"};
  if (b->gene->flags >= HAS_BRANCH_WEIGHTS)
    ir_edit(b->f, choice)->spelling.metadata = pool_string(ir_pool(b->f), weights[b->gene->flags % 2]);
}

static Value add_select(Builder *b, Value first) {
  Value second = refer_like(b, b->gene->b, first), condition = refer_truth(b, b->gene->c);
  Value select =
      emit_instruction(b, operation_of(OP_SELECT, ir_type(b->f, first)), (Value[]){condition, first, second}, 3);
  weigh(b, select);
  return select;
}

static Value add_intrinsic(Builder *b, Value first) {
  Type type = ir_type(b->f, first);
  Opcode op = gene_intrinsic_opcodes[b->gene->op % COUNT_OF(gene_intrinsic_opcodes)];
  bool is_too_new =
      opcode_table[op].form == FORM_THREE_WAY && b->dialect.llvm_version && b->dialect.llvm_version < THREE_WAY_SINCE;
  if ((op == OP_BSWAP && type.bits % 16) || is_too_new || needs_library(b, op, type))
    op = OP_CTPOP;
  Value operands[3] = {first};
  for (int i = 1; i < opcode_table[op].operand_count; i++)
    operands[i] = refer_like(b, i == 1 ? b->gene->b : b->gene->c, first);
  Form form = opcode_table[op].form;
  Type result = type;
  if (form == FORM_OVERFLOW)
    result = type_overflow_pair(ir_pool(b->f), type);
  else if (form == FORM_THREE_WAY)
    result = type_with_bits(type, 8);
  Value call = emit_instruction(b, flagged(b, op, result), operands, (uint32_t)opcode_table[op].operand_count);
  if (form != FORM_OVERFLOW)
    return call;
  emit_instruction(b,
                   (Operation){.op = OP_EXTRACTVALUE, .type = type_with_bits(type, 1), .immediate = type_scalars(type)},
                   &call, 1);
  return emit_instruction(b, operation_of(OP_EXTRACTVALUE, type), &call, 1);
}

static Value add_address(Builder *b) {
  Function *f = b->f;
  unsigned pointer_bits = f->module->pointer_bits, element = b->gene->op % ELEMENT_TYPE_COUNT;
  if (elements[element].steps[0].bytes > bits_signed_max(pointer_bits))
    element = ELEMENT_I32;
  Value operands[4] = {refer_pointer(b, b->gene->a)};
  uint32_t count = elements[element].index_count;
  Type index = type_int(b->gene->type % 2 ? pointer_bits : gene_width(b->gene->type));
  operands[count] = refer(b, b->gene->b, SORT_INTEGER, index, false);
  if (count > 1)
    operands[1] = b->gene->c % 2 ? ir_int(f, type_int(pointer_bits), 0)
                                 : refer(b, b->gene->c / 2 % 4, SORT_INTEGER, index, false);
  if (count > 2)
    operands[2] = ir_int(f, type_int(32), 1);
  Operation operation = flagged(b, OP_GEP, type_ptr(pointer_bits));
  operation.detail = pool_intern(ir_pool(f), elements[element].steps, count * sizeof(GepStep));
  Value address = emit_instruction(b, operation, operands, count + 1);
  ir_edit(f, address)->spelling.element = pool_string(ir_pool(f), elements[element].spelling);
  return address;
}

static Value add_alloca(Builder *b) {
  Function *f = b->f;
  Operation operation = {.op = OP_ALLOCA, .type = type_ptr(f->module->pointer_bits), .size = 64, .align_log2 = 4};
  Value v = ir_create(f, operation, (Value[]){ir_int(f, type_int(32), 1)}, 1);
  ir_link_after(f, v, f->blocks.items[0]);
  ir_edit(f, v)->spelling.element = pool_string(ir_pool(f), "[64 x i8]");
  vec_push(&b->visible, v);
  return v;
}

// Spelled as the reader would import it, which the round-trip harness confirms.
static Value add_call(Builder *b) {
  Pool *pool = ir_pool(b->f);
  Value argument = b->gene->op % 2 ? refer_integer(b, b->gene->a) : 0;
  unsigned bits = argument ? ir_bits(b->f, argument) : gene_width(b->gene->type);
  char *name = format_string(argument ? "@use%u" : "@get%u", bits);
  char *declaration =
      argument ? format_string("declare void %s(i%u)", name, bits) : format_string("declare i%u %s()", bits, name);
  char *form = argument ? format_string("call void %s(i%u %c0%c)", name, bits, HOLE_OPEN, HOLE_CLOSE)
                        : format_string("call i%u %s()", bits, name);
  char *signature = argument ? format_string("call\tvoid%si%u", name, bits) : format_string("call\ti%u%s", bits, name);
  Operation operation = {.op = OP_OPAQUE,
                         .type = argument ? (Type){0} : type_int(bits),
                         .detail = pool_string(pool, signature),
                         .effects = EFFECTS_UNKNOWN | EFFECT_CALL | EFFECT_AS_DECLARED | EFFECT_OPEN | EFFECT_PLAIN};
  Value call = emit_instruction(b, operation, &argument, argument != 0);
  ir_edit(b->f, call)->spelling.form = pool_string(pool, form);
  map_put(&b->f->module->entities, pool_string(pool, name), pool_string(pool, declaration));
  free(name);
  free(declaration);
  free(form);
  free(signature);
  return argument ? 0 : call;
}

static Value lane_index(Builder *b, uint8_t reference, Value vector) {
  static const uint8_t widths[] = {32, 32, 64, 32, 8, 32, 2, 1};
  if (reference < REFER_CONSTANT || reference >= REFER_ARGUMENT)
    return refer(b, reference, SORT_INTEGER, type_int(32), false);
  return ir_int(b->f, type_int(widths[b->gene->flags % COUNT_OF(widths)]),
                b->gene->constant[0] % ir_type(b->f, vector).lanes);
}

static Value add_vector(Builder *b, Value vector) {
  Type type = ir_type(b->f, vector);
  int32_t mask[MAX_LANES];
  switch (b->gene->op / 16 % 8) {
  case 0: {
    Value scalar = refer(b, b->gene->b, SORT_INTEGER, type_element(type), true);
    return emit_instruction(b, operation_of(OP_INSERTELEMENT, type),
                            (Value[]){vector, scalar, lane_index(b, REFER_CONSTANT, vector)}, 3);
  }
  case 1: {
    for (unsigned i = 0; i < type.lanes; i++)
      mask[i] = (int32_t)((b->gene->constant[i % 4] + i / 4) % (2U * type.lanes + 1)) - 1;
    Operation operation = {
        .op = OP_SHUFFLEVECTOR, .type = type, .detail = pool_intern(ir_pool(b->f), mask, type.lanes * sizeof *mask)};
    return emit_instruction(b, operation, (Value[]){vector, refer_like(b, b->gene->b, vector)}, 2);
  }
  case 2:
    return type_total_bits(type) <= MAX_BITS
               ? emit_instruction(b, operation_of(OP_BITCAST, type_int(type_total_bits(type))), &vector, 1)
               : 0;
  case 3: return add_resize(b, vector, b->gene->b % 2);
  case 4: return add_compare(b, vector);
  case 5: return add_intrinsic(b, vector);
  default: return add_binary(b, vector);
  }
}

static Value add_access(Builder *b, bool is_store) {
  const Gene *gene = b->gene;
  Type type = type_int(gene_width(gene->type));
  Sort sort = SORT_INTEGER;
  if (gene->op % ACCESS_FORMS == VECTOR_ACCESS && !b->dialect.scalar) {
    type = gene_vector_type(gene);
    sort = SORT_VECTOR;
  } else if (gene->op % ACCESS_FORMS == POINTER_ACCESS) {
    type = type_ptr(b->f->module->pointer_bits);
    sort = SORT_POINTER;
  }
  Value stored = is_store ? refer(b, gene->b, sort, type, false) : 0;
  Value address = refer_pointer(b, gene->a);
  if (!is_store)
    return emit_load(b, type, address, gene->flags);
  emit_store(b, stored, address, gene->flags);
  return 0;
}

static Value add_assumption(Builder *b) {
  Value call = emit_instruction(b, operation_of(OP_ASSUME, (Type){0}), (Value[]){refer_truth(b, b->gene->a)}, 1);
  ir_set_slot_attributes(b->f, ir_slot(b->f, call, 0),
                         attributes_intern(ir_pool(b->f), &(Attributes){.noundef = true})); // as LLVM declares it
  return 0;
}

static Value add_unary(Builder *b, Opcode op, Type type, Value operand) {
  return emit_instruction(b, operation_of(op, type.kind ? type : ir_type(b->f, operand)), &operand, 1);
}

Value add_instruction(Builder *b) {
  const Gene *gene = b->gene;
  unsigned pointer_bits = b->f->module->pointer_bits, kind = gene->kind % GENE_KIND_COUNT;
  if (b->dialect.scalar && (kind == GENE_EXTRACT || kind == GENE_VECTOR))
    kind = GENE_BINARY;
  switch (kind) {
  case GENE_BINARY: return add_binary(b, refer_integer(b, gene->a));
  case GENE_EXTEND: return add_resize(b, resize_source(b, true), true);
  case GENE_TRUNCATE: return add_resize(b, resize_source(b, false), false);
  case GENE_COMPARE:
    return add_compare(b, gene->c == COMPARES_POINTERS ? refer_pointer(b, gene->a) : refer_integer(b, gene->a));
  case GENE_SELECT: return add_select(b, refer_integer(b, gene->a));
  case GENE_FREEZE: return add_unary(b, OP_FREEZE, (Type){0}, refer_integer(b, gene->a));
  case GENE_INTRINSIC: return add_intrinsic(b, refer_integer(b, gene->a));
  case GENE_LOAD: return add_access(b, false);
  case GENE_STORE: return add_access(b, true);
  case GENE_ADDRESS: return add_address(b);
  case GENE_SELECT_ADDRESS: return add_select(b, refer_pointer(b, gene->a));
  case GENE_TO_INTEGER:
    return add_unary(b, OP_PTRTOINT, type_int(gene->op % 8 ? pointer_bits : gene_width(gene->type)),
                     refer_pointer(b, gene->a));
  case GENE_TO_POINTER:
    if (gene->op >= UNUSUAL_OP)
      return add_unary(b, OP_BITCAST, (Type){0}, refer_pointer(b, gene->a));
    return add_unary(b, OP_INTTOPTR, type_ptr(pointer_bits),
                     refer(b, gene->a, SORT_INTEGER, type_int(pointer_bits), gene->op % 8));
  case GENE_ALLOCA: return add_alloca(b);
  case GENE_CALL: return b->dialect.runnable ? 0 : add_call(b);
  case GENE_ASSUME: return add_assumption(b);
  case GENE_EXTRACT: {
    Value vector = refer_vector(b, gene->a);
    return emit_instruction(b, operation_of(OP_EXTRACTELEMENT, type_element(ir_type(b->f, vector))),
                            (Value[]){vector, lane_index(b, gene->b, vector)}, 2);
  }
  default: return add_vector(b, refer_vector(b, gene->a));
  }
}
