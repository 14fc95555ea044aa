// A promoted phi has bits that nothing uses, and that stand for nothing in the source. Here it loses them, and its
// users get arbitrary ones in their place. That is sound whichever bits go.
#include "fuzz/mir/lifter.h"

// How many of an operand's low bits decide the `wanted` low bits of its user.
static unsigned demanded_of(const Function *f, Value user, uint32_t operand, unsigned wanted) {
  unsigned all = ir_bits(f, ir_operand(f, user, operand));
  Value right = ir_operand_count(f, user) == 2 ? ir_operand(f, user, 1) : 0;
  bool by_constant = right && ir_is_int_constant(f, right);
  unsigned amount = by_constant ? (unsigned)MIN(ir_immediate(f, right), MAX_BITS) : 0;
  if (!wanted && ir_is_pure(f, user))
    return 0;
  switch (ir_flags(f, user) ? OP_NONE : ir_op(f, user)) {
  case OP_AND: return by_constant ? MIN(wanted, bits_length(ir_immediate(f, right))) : wanted;
  case OP_SHL: return operand ? all : wanted - MIN(wanted, amount);
  case OP_LSHR:
  case OP_ASHR: return by_constant ? MIN(all, wanted + amount) : all;
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_OR:
  case OP_XOR:
  case OP_PHI:
  case OP_SELECT:
  case OP_FREEZE:
  case OP_TRUNC:
  case OP_ZEXT:
  case OP_SEXT:
  case OP_ANYEXT: return MIN(all, wanted);
  default: return all;
  }
}

static unsigned *demanded_bits(const Function *f) {
  unsigned *demanded = NEW(unsigned, f->nodes.count);
  IdList pending = {0};
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_is_placed(f, v))
      vec_push(&pending, v);
  while (pending.count) {
    Value user = vec_pop(&pending);
    for (uint32_t i = 0; i < ir_operand_count(f, user); i++) {
      Value operand = ir_operand(f, user, i);
      unsigned bits = ir_is_placed(f, operand) ? demanded_of(f, user, i, demanded[user]) : 0;
      if (bits <= demanded[operand])
        continue;
      demanded[operand] = bits;
      vec_push(&pending, operand);
    }
  }
  vec_free(&pending);
  return demanded;
}

static void narrow_phi(IrBuilder *b, Value phi, unsigned bits) {
  Function *f = b->f;
  Value narrow = add_phi_like(f, phi, type_int(bits));
  for (uint32_t i = 0; i < ir_operand_count(f, phi); i += 2) {
    b->before = ir_terminator(f, ir_operand(f, phi, i + 1));
    Value incoming = build_resize(b, ir_operand(f, phi, i), bits, OP_ZEXT);
    ir_set_operand(f, ir_slot(f, narrow, i), incoming);
  }
  b->before = first_after_phis(f, ir_block(f, phi));
  ir_replace_uses(f, phi, build_resize(b, narrow, ir_bits(f, phi), OP_ANYEXT));
  ir_erase(f, phi);
}

void narrow_phis(IrBuilder *b) {
  const Function *f = b->f;
  unsigned *demanded = demanded_bits(f);
  for (Value v = 1, count = f->nodes.count; v < count; v++)
    if (ir_is_placed(f, v) && ir_op(f, v) == OP_PHI && type_is_scalar_int(ir_type(f, v)) && demanded[v] &&
        demanded[v] < ir_bits(f, v))
      narrow_phi(b, v, demanded[v]);
  free(demanded);
}
