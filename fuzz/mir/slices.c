// Shifts, masks and casts that only move the bits of one value about. Where they come to a field of that value, it is
// written in one way. Each of them is poison just when that value is, so nothing changes but the spelling, and
// that arbitrary bits are chosen anew.
#include "fuzz/mir/lifter.h"

#include "engine/ir/cfg.h"

enum { BIT_ZERO = -1, BIT_ONE = -2, BIT_UNKNOWN = -3, BIT_ARBITRARY = -4 };

typedef struct {
  Value root;             // 0 for a constant
  unsigned steps;         // other than casts
  int16_t bits[MAX_BITS]; // which bit of the root each is
} Slice;

typedef struct {
  const Function *f;
  Map places;
  VEC(Slice) slices;
} Analysis;

static Slice slice_of(const Analysis *a, Value v) {
  uint32_t place = map_get(&a->places, v);
  if (place)
    return a->slices.items[place - 1];
  bool is_constant = ir_is_int_constant(a->f, v);
  Slice slice = {.root = is_constant ? 0 : v};
  for (unsigned i = 0; i < ir_bits(a->f, v); i++)
    slice.bits[i] = (int16_t)(!is_constant ? (int)i : ir_immediate(a->f, v) >> i & 1 ? BIT_ONE : BIT_ZERO);
  return slice;
}

static int16_t combined_bit(Opcode op, int16_t left, int16_t right) {
  int16_t neutral = op == OP_AND ? BIT_ONE : BIT_ZERO, absorbing = op == OP_AND ? BIT_ZERO : BIT_ONE;
  if (left == absorbing || right == absorbing)
    return absorbing;
  return (int16_t)(left == neutral ? right : right == neutral || right == left ? left : BIT_UNKNOWN);
}

static bool describe_logic(const Analysis *a, Value v, Slice *slice) {
  Slice other = slice_of(a, ir_operand(a->f, v, 1));
  bool holds = !slice->root || !other.root || (slice->root == other.root && !may_vary(a->f, other.root));
  slice->root = slice->root ? slice->root : other.root;
  slice->steps += other.steps + 1;
  for (unsigned i = 0; i < ir_bits(a->f, v); i++) {
    holds &= !ir_flags(a->f, v) || slice->bits[i] == BIT_ZERO || other.bits[i] == BIT_ZERO;
    slice->bits[i] = combined_bit(ir_op(a->f, v), slice->bits[i], other.bits[i]);
  }
  return holds;
}

// A flag must be seen to hold: the bits that it speaks of are all zero.
static bool describe_shift(const Function *f, Value v, Slice *slice) {
  unsigned bits = ir_bits(f, v), flags = ir_flags(f, v);
  if (!ir_is_int_constant(f, ir_operand(f, v, 1)) || ir_immediate(f, ir_operand(f, v, 1)) >= bits)
    return false;
  unsigned amount = (unsigned)ir_immediate(f, ir_operand(f, v, 1));
  const Slice old = *slice;
  bool is_left = ir_op(f, v) == OP_SHL, holds = true;
  for (unsigned i = 0; flags && i < amount + !!(flags & FLAG_NSW); i++)
    holds &= old.bits[is_left ? bits - 1 - i : i] == BIT_ZERO;
  for (unsigned i = 0; i < bits; i++) {
    if (is_left ? i >= amount : i + amount < bits)
      slice->bits[i] = old.bits[is_left ? i - amount : i + amount];
    else
      slice->bits[i] = (int16_t)(ir_op(f, v) == OP_ASHR ? old.bits[bits - 1] : BIT_ZERO);
  }
  slice->steps++;
  return holds;
}

static bool describe(const Analysis *a, Value v, Slice *slice) {
  const Function *f = a->f;
  Opcode op = ir_op(f, v);
  bool is_cast = op == OP_TRUNC || op == OP_ANYEXT || opcode_is_ext(op);
  if (!is_cast && op != OP_AND && op != OP_OR && op != OP_ASSERTZEXT && !opcode_is_shift(op))
    return false;
  unsigned from = ir_bits(f, ir_operand(f, v, 0));
  *slice = slice_of(a, ir_operand(f, v, 0));
  if (op == OP_ASSERTZEXT) {
    bool holds = true;
    for (unsigned i = ir_index(f, v); i < from; i++)
      holds &= slice->bits[i] == BIT_ZERO;
    slice->steps += 2;
    return holds;
  }
  if (!is_cast)
    return opcode_is_shift(op) ? describe_shift(f, v, slice) : describe_logic(a, v, slice);
  for (unsigned i = from; i < ir_bits(f, v); i++)
    slice->bits[i] = (int16_t)(op == OP_SEXT ? slice->bits[from - 1] : op == OP_ZEXT ? BIT_ZERO : BIT_ARBITRARY);
  return !ir_flags(f, v);
}

// Zeroes, then a field of the root, and then zeroes, copies of the field's sign or arbitrary bits. Otherwise 0.
static Value respelled(IrBuilder *b, const Slice *slice, unsigned bits) {
  unsigned shift = 0, length = 1;
  while (shift < bits && slice->bits[shift] == BIT_ZERO)
    shift++;
  if (shift == bits || slice->bits[shift] < 0 || (slice->steps < 2 && (shift || slice->bits[0])))
    return 0;
  const int16_t *field = slice->bits + shift;
  while (shift + length < bits && field[length] == field[length - 1] + 1)
    length++;
  int filling = shift + length < bits ? field[length] : BIT_ZERO;
  for (unsigned i = length; shift + i < bits; i++)
    if (field[i] != filling || (filling != field[length - 1] && filling != BIT_ZERO && filling != BIT_ARBITRARY))
      return 0;
  Opcode extension = filling == BIT_ZERO ? OP_ZEXT : filling == BIT_ARBITRARY ? OP_ANYEXT : OP_SEXT;
  Value v = build_extract(b, slice->root, (unsigned)field[0], length);
  return build_with(b, OP_SHL, build_resize(b, v, bits, extension), shift);
}

void simplify_slices(IrBuilder *b) {
  Function *f = b->f;
  Analysis a = {.f = f};
  IdList described = {0};
  Cfg cfg;
  cfg_build(&cfg, f);
  VEC_EACH (block, &cfg.order) {
    IR_EACH_INSTRUCTION (v, f, *block) {
      Slice slice;
      if (!type_is_scalar_int(ir_type(f, v)) || !describe(&a, v, &slice))
        continue;
      vec_push(&a.slices, slice);
      vec_push(&described, v);
      map_put(&a.places, v, a.slices.count);
    }
  }
  for (uint32_t i = 0; i < described.count; i++) {
    b->before = described.items[i];
    Value simple = a.slices.items[i].steps ? respelled(b, &a.slices.items[i], ir_bits(f, b->before)) : 0;
    if (simple && simple != b->before)
      ir_replace_uses(f, b->before, simple);
  }
  cfg_free(&cfg);
  vec_free(&described);
  vec_free(&a.slices);
  map_free(&a.places);
}
