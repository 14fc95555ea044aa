// Adding instructions to a function of widen's IR. Constants are folded and equal expressions shared, and nothing else
// is changed.
#pragma once

#include "engine/ir/ir.h"

typedef struct {
  Function *f;
  Value before; // what is built goes before this instruction, or at the end of this block
  Map shared;
} IrBuilder;

Value build(IrBuilder *b, Operation operation, const Value *operands, uint32_t count);
static inline Value build_constant(IrBuilder *b, unsigned bits, Bits value) {
  return ir_int(b->f, type_int(bits), value & bits_mask(bits));
}
Value build_flagged(IrBuilder *b, Opcode op, unsigned flags, Value left, Value right);
static inline Value build_binary(IrBuilder *b, Opcode op, Value left, Value right) {
  return build_flagged(b, op, 0, left, right);
}
static inline Value build_with(IrBuilder *b, Opcode op, Value left, Bits right) {
  return build_binary(b, op, left, build_constant(b, ir_bits(b->f, left), right));
}
static inline Value build_not(IrBuilder *b, Value v) { return build_with(b, OP_XOR, v, ~(Bits)0); }
Value build_unary(IrBuilder *b, Opcode op, unsigned flags, Value v);
Value build_compare(IrBuilder *b, Predicate predicate, Value left, Value right);
static inline Value build_compare_zero(IrBuilder *b, Predicate predicate, Value v) {
  return build_compare(b, predicate, v, build_constant(b, ir_bits(b->f, v), 0));
}
Value build_select(IrBuilder *b, Value condition, Value if_true, Value if_false);
Value build_overflow(IrBuilder *b, Opcode op, Value left, Value right); // only the truth value
// Whether `left + right + carry`, or for a subtraction `left - right - carry`, overflows as `op` says.
Value build_overflow_with_carry(IrBuilder *b, Opcode op, Value left, Value right, Value carry);
Value build_high_product(IrBuilder *b, Value left, Opcode left_extension, Value right, Opcode right_extension);
Value build_funnel(IrBuilder *b, Opcode op, Value high, Value low, Value amount);

Value build_resize(IrBuilder *b, Value v, unsigned bits, Opcode extension); // or truncates
Value build_extract(IrBuilder *b, Value v, unsigned low, unsigned bits);
Value build_concatenation(IrBuilder *b, Value low, Value high);
Value build_insert(IrBuilder *b, Value whole, Value part, unsigned low);
Value build_arbitrary(IrBuilder *b, Type type); // any bits, but the same at each use
Value build_integer(IrBuilder *b, Value v);     // a pointer's address, or any other value itself
Value build_pointer(IrBuilder *b, Value v);     // the pointer that build_integer was given, or else one made from `v`
Value build_anonymous_pointer(IrBuilder *b, Value pointer); // made from its address
Value build_step(IrBuilder *b, unsigned flags, Value pointer, Value bytes);
Value build_load(IrBuilder *b, Operation load, Value pointer);

// Computes the value again as early as its operands allow, and leaves the builder there. `bound` is set to the
// instruction that it cannot rise above, or 0.
Value build_hoisted(IrBuilder *b, Value v, Value *bound);

Value add_phi_like(Function *f, Value phi, Type type); // beside it, with its blocks and no values yet
Value first_after_phis(const Function *f, Value block);
bool may_vary(const Function *f, Value v); // from one use to the next, since it comes from undef
void remove_unused_values(Function *f);    // but no load or division, since it may be undefined
void fold_identities(Function *f);         // such as x + 0 and x / x, whose division stays
