// Addresses in one form: a chain of single steps, with constant ones run together. Passes spell one address in many
// ways, and showing two of them equal is slow for the solver.
#include "smt/lockstep/simulation.h"

static bool is_constant(const Exprs *x, Expr e) {
  return expr_node(x, e)->role == ROLE_VALUE && expr_node(x, e)->operation.op == OP_CONSTANT;
}

static SignedBits constant_value(const Exprs *x, Expr e) {
  return bits_signed(expr_node(x, e)->operation.immediate, expr_type(x, e).bits);
}

Expr address_step(Exprs *x, Expr base, uint64_t stride, Expr index, unsigned flags) {
  GepStep step = {.bytes = stride};
  Operation gep = {.op = OP_GEP,
                   .type = expr_type(x, base),
                   .flags = (uint16_t)flags,
                   .detail = pool_intern(x->context->pool, &step, sizeof step)};
  return expr_make(x, ROLE_VALUE, gep, (Expr[]){base, index}, 2);
}

static bool is_plain_gep(const Exprs *x, Expr e) {
  const ExprNode *node = expr_node(x, e);
  return node->role == ROLE_VALUE && node->operation.op == OP_GEP && type_is_default_pointer(node->operation.type);
}

static bool moves_by_constant(const Exprs *x, Expr gep, Bits *offset) {
  *offset = 0;
  for (uint32_t i = 1; i < expr_node(x, gep)->count; i++) {
    GepStep step = gep_steps(x->context->pool, &expr_node(x, gep)->operation)[i - 1];
    Expr index = expr_operand(x, gep, i);
    if (!is_constant(x, index))
      return false;
    *offset += step.is_field ? step.bytes : step.bytes * (Bits)constant_value(x, index);
  }
  return true;
}

BasedAddress split_address(const Exprs *x, Expr address) {
  BasedAddress place = {address, 0};
  for (Bits moved; is_plain_gep(x, place.base) && moves_by_constant(x, place.base, &moved);)
    place = (BasedAddress){expr_operand(x, place.base, 0), place.offset + moved};
  return place;
}

// Too short for any sum of two to wrap.
static bool is_short(const Exprs *x, Bits distance) { return distance < (Bits)1 << (x->context->pointer_bits / 2 - 1); }

// Two short steps forward stay inside an object, or do not wrap, just when their sum does.
static Expr step_forward(Exprs *x, Expr base, Bits distance, unsigned flags) {
  Type index = type_int(x->context->pointer_bits);
  flags |= flags & FLAG_NUSW ? FLAG_NUW : 0;
  if (is_plain_gep(x, base) && expr_node(x, base)->count == 2 && expr_node(x, base)->operation.flags == flags) {
    Expr before = expr_operand(x, base, 1);
    GepStep step = *gep_steps(x->context->pool, &expr_node(x, base)->operation);
    if (step.bytes == 1 && !step.is_field && is_constant(x, before) && is_short(x, (Bits)constant_value(x, before)))
      return address_step(x, expr_operand(x, base, 0), 1,
                          expr_int(x, index, (Bits)constant_value(x, before) + distance), flags);
  }
  return address_step(x, base, 1, expr_int(x, index, distance), flags);
}

// The flags speak of each index in turn, but for nusw without inbounds, which speaks of their sum too.
Expr canonical_address(Exprs *x, Expr gep) {
  const ExprNode node = *expr_node(x, gep);
  unsigned flags = node.operation.flags;
  if (!is_plain_gep(x, gep) || node.operation.attributes || node.operation.immediate ||
      (flags & (FLAG_NUSW | FLAG_INBOUNDS)) == FLAG_NUSW)
    return gep;
  Expr address = expr_operand(x, gep, 0);
  for (uint32_t i = 1; i < node.count; i++) {
    GepStep step = gep_steps(x->context->pool, &node.operation)[i - 1];
    Expr index = expr_operand(x, gep, i);
    Bits count = is_constant(x, index) ? (Bits)constant_value(x, index) : ~(Bits)0;
    if (!count)
      continue;
    bool is_near = is_short(x, count) && is_short(x, step.is_field ? step.bytes : count * step.bytes);
    if (!step.bytes || (step.is_field && !is_near))
      return gep;
    address = is_near ? step_forward(x, address, step.is_field ? step.bytes : count * step.bytes, flags)
                      : address_step(x, address, step.bytes, index, flags);
  }
  return address;
}
