// What a gene's bytes stand for: widths, constants, flags and operands.
#include "fuzz/generate/builder.h"

static const uint8_t usual_widths[16] = {32, 64, 16, 8, 32, 64, 16, 8, 32, 64, 24, 1, 128, 5, 48, 33};

unsigned gene_width(uint8_t type) {
  return type < FIRST_EXPLICIT_TYPE ? usual_widths[type % COUNT_OF(usual_widths)] : type - FIRST_EXPLICIT_TYPE + 1U;
}
uint8_t gene_type(unsigned width) { return (uint8_t)(FIRST_EXPLICIT_TYPE + width - 1); }

Bits gene_constant(const Gene *gene, unsigned width) {
  uint32_t word = 0;
  for (unsigned i = 0; i < sizeof gene->constant; i++)
    word |= (uint32_t)gene->constant[i] << 8 * i;
  Bits bit = (Bits)1 << word % width;
  const Bits by_style[STYLE_COUNT] = {bits_sext(word, 32, MAX_BITS),
                                      word,
                                      bits_sign(width) + bits_sext(word & 0xFF, 8, MAX_BITS),
                                      bit,
                                      bits_mask(word % width + 1),
                                      -bit,
                                      (Bits)word << 32,
                                      (Bits)word << 32 | word};
  return by_style[gene->style % STYLE_COUNT] & bits_mask(width);
}

// The releases of LLVM that brought these in.
enum { NNEG_SINCE = 18, TRUNC_AND_GEP_FLAGS_SINCE = 19, RANGE_SINCE = 19, SAMESIGN_SINCE = 20 };

static unsigned flags_in_dialect(Dialect dialect, Opcode op) {
  unsigned version = dialect.llvm_version ? dialect.llvm_version : UINT32_MAX,
           missing = version < SAMESIGN_SINCE ? FLAG_SAMESIGN : 0;
  if (version < TRUNC_AND_GEP_FLAGS_SINCE && (op == OP_TRUNC || op == OP_GEP))
    missing |= FLAGS_WRAP | FLAG_NUSW;
  if (version < NNEG_SINCE)
    missing |= FLAG_NNEG | FLAG_DISJOINT;
  return FLAGS_POISON & ~missing;
}

unsigned gene_flags(const Builder *b, Opcode op) {
  unsigned flags = 0, given = b->gene->flags;
  for (unsigned left = opcode_table[op].allowed_flags & FLAGS_POISON; left; left &= left - 1, given >>= 1)
    flags |= given & 1 ? left & -left : 0;
  flags &= flags_in_dialect(b->dialect, op);
  return flags & FLAG_INBOUNDS ? flags | FLAG_NUSW : flags;
}

Value emit_instruction(Builder *b, Operation operation, const Value *operands, uint32_t count) {
  Value v = ir_append(b->f, b->block, operation, operands, count);
  if (type_scalars(operation.type) && operation.type.kind != TYPE_AGGREGATE)
    vec_push(&b->visible, v);
  return v;
}

// Accesses are mostly unaligned, so that few inputs are undefined.
static Operation access_operation(Builder *b, Opcode op, Type type, unsigned flags) {
  Operation operation = operation_of(op, op == OP_LOAD ? type : (Type){0});
  bool is_natural = bits_power_of_two(type_total_bits(type)) && type_total_bits(type) >= 8 &&
                    type_total_bits(type) <= b->f->module->pointer_bits;
  if (is_natural && (flags & ALIGNED_ACCESS))
    operation.align_log2 = (uint8_t)bits_trailing_zeros(type_store_size(type));
  if ((flags & VOLATILE_ACCESS) == VOLATILE_ACCESS)
    operation.flags = FLAG_VOLATILE;
  if ((flags & ACCESS_BITS) == ATOMIC_ACCESS && is_natural && !type.lanes && !b->dialect.runnable) {
    operation.flags = FLAG_ATOMIC;
    operation.detail = pool_string(ir_pool(b->f), "monotonic");
  }
  return operation;
}

Value emit_load(Builder *b, Type type, Value address, unsigned flags) {
  return emit_instruction(b, access_operation(b, OP_LOAD, type, flags), &address, 1);
}
void emit_store(Builder *b, Value value, Value address, unsigned flags) {
  emit_instruction(b, access_operation(b, OP_STORE, ir_type(b->f, value), flags), (Value[]){value, address}, 2);
}

static Value old_argument(const Builder *b, Type type, unsigned skipped) {
  Value found = 0;
  VEC_EACH (argument, &b->f->arguments)
    if (type_equal(ir_type(b->f, *argument), type) && *argument != b->sink && (!found || (skipped && skipped--)))
      found = *argument;
  return found;
}

Value new_argument(Builder *b, Type type) {
  Value old = b->f->arguments.count >= MAX_ARGUMENTS ? old_argument(b, type, b->gene->c % 4) : 0;
  if (old)
    return old;
  unsigned wish = b->gene->style / STYLE_COUNT;
  Attributes attributes = {.noundef = wish % 8 == 1};
  if (type_is_scalar_int(type) && type.bits < 32 && (wish % 8 == 2 || wish % 8 == 3))
    attributes.abi = pool_string(ir_pool(b->f), wish == 3 ? "signext" : "zeroext");
  if (type_is_scalar_int(type) && type.bits >= 8 && wish == 4 &&
      (!b->dialect.llvm_version || b->dialect.llvm_version >= RANGE_SINCE)) {
    attributes.range_count = 1;
    attributes.ranges[0][1] = 100;
  }
  return ir_add_argument(b->f, type, attributes_intern(ir_pool(b->f), &attributes));
}

static bool fits(const Builder *b, Value v, Sort sort, Type type, bool exact) {
  Type own = ir_type(b->f, v);
  if (exact)
    return type_equal(own, type);
  switch (sort) {
  case SORT_VECTOR: return own.lanes;
  case SORT_POINTER: return own.kind == TYPE_PTR;
  default: return type_is_scalar_int(own) && (sort == SORT_INTEGER || own.bits == 1);
  }
}

static Value count_back(const Builder *b, unsigned steps, Sort sort, Type type, bool exact) {
  unsigned count = 0;
  VEC_EACH (v, &b->visible)
    count += fits(b, *v, sort, type, exact);
  steps = count ? steps % count : 0;
  for (uint32_t i = b->visible.count; i--;)
    if (fits(b, b->visible.items[i], sort, type, exact) && !steps--)
      return b->visible.items[i];
  return 0;
}

int reference_to(const Builder *b, Value v, Sort sort, bool exact) {
  int steps = 0;
  for (uint32_t i = b->visible.count; i-- && steps < REFER_CONSTANT;) {
    if (b->visible.items[i] == v)
      return fits(b, v, sort, ir_type(b->f, v), exact) ? steps : -1;
    steps += fits(b, b->visible.items[i], sort, ir_type(b->f, v), exact);
  }
  return -1;
}

Value refer(Builder *b, uint8_t reference, Sort sort, Type type, bool exact) {
  Function *f = b->f;
  Type pointer = type_ptr(f->module->pointer_bits);
  bool is_pointer = sort == SORT_POINTER;
  Value v = 0;
  if (reference < REFER_CONSTANT)
    v = count_back(b, reference, sort, type, exact);
  else if (reference < REFER_ARGUMENT)
    return is_pointer ? ir_global_address(f, reference % f->module->globals.count)
                      : ir_int(f, type, gene_constant(b->gene, type.bits));
  else if (reference < REFER_MEMORY)
    v = 0;
  else if (reference < REFER_OLD_ARGUMENT && !is_pointer)
    return emit_load(b, type,
                     refer(b, reference % 2 ? REFER_ARGUMENT : REFER_OLD_ARGUMENT, SORT_POINTER, pointer, true), 0);
  else if (reference >= REFER_POISON && is_pointer && !b->dialect.runnable)
    return ir_int(f, pointer, 0);
  else if (reference < REFER_UNDEF || is_pointer || b->dialect.runnable)
    v = old_argument(b, type, reference % 4);
  else
    return reference < REFER_POISON ? ir_undef(f, type) : ir_poison(f, type);
  if (v)
    return v;
  // Arguments are in scope everywhere, but are only counted through from where they first appear.
  vec_push(&b->visible, new_argument(b, type));
  return vec_last(&b->visible);
}

Value refer_integer(Builder *b, uint8_t reference) {
  return refer(b, reference, SORT_INTEGER, type_int(gene_width(b->gene->type)), false);
}
Value refer_pointer(Builder *b, uint8_t reference) {
  return refer(b, reference, SORT_POINTER, type_ptr(b->f->module->pointer_bits), false);
}

Value refer_like(Builder *b, uint8_t reference, Value other) {
  Type type = ir_type(b->f, other);
  return refer(b, reference, type.kind == TYPE_PTR ? SORT_POINTER : SORT_INTEGER, type, true);
}

// A constant condition would leave half of the function dead, so a comparison stands in for it.
Value refer_truth(Builder *b, uint8_t reference) {
  if (reference < REFER_CONSTANT || (reference >= REFER_ARGUMENT && reference < REFER_MEMORY))
    return refer(b, reference, SORT_TRUTH, type_int(1), false);
  Value compared = refer_integer(b, reference % 4);
  Operation operation = {.op = OP_ICMP, .type = type_int(1), .variant = b->gene->op % PREDICATE_COUNT};
  return emit_instruction(b, operation, (Value[]){compared, refer_like(b, REFER_CONSTANT, compared)}, 2);
}
