// After selection a pointer is only an address. Here each address that is computed from a pointer becomes a step from
// that pointer again. The address stays the same, and can then reach only one object where it could reach any.
#include "fuzz/mir/lifter.h"

typedef struct {
  IrBuilder *b;
  Map carries;  // the integers that are computed from a pointer
  Map pointers; // by integer
} Recovery;

static bool carries(const Recovery *r, Value v, uint32_t operand) {
  return map_get(&r->carries, ir_operand(r->b->f, v, operand));
}

static bool seems_to_carry(const Recovery *r, Value v, bool through_choices) {
  const Function *f = r->b->f;
  bool any = false;
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    any |= carries(r, v, i);
  switch (ir_op(f, v)) {
  case OP_PTRTOINT: return true;
  case OP_ADD:
  case OP_OR: return carries(r, v, 0) != carries(r, v, 1);
  case OP_FREEZE: return any;
  case OP_SUB: return carries(r, v, 0) && !carries(r, v, 1);
  case OP_PHI:
  case OP_SELECT: return any && through_choices;
  default: return false;
  }
}

static void find_carriers(Recovery *r, const Function *source) {
  const Function *f = r->b->f;
  bool through_choices = false;
  VEC_EACH (node, &source->nodes)
    through_choices |= node->state == NODE_PLACED && node->operation.type.kind == TYPE_PTR &&
                       (node->operation.op == OP_PHI || node->operation.op == OP_SELECT);
  for (uint32_t known = UINT32_MAX; known != r->carries.count;) {
    known = r->carries.count;
    for (Value v = 1; v < f->nodes.count; v++)
      if (ir_is_placed(f, v) && type_equal(ir_type(f, v), type_int(WORD_BITS)) && seems_to_carry(r, v, through_choices))
        map_add(&r->carries, v);
  }
}

static Value pointer_of(Recovery *r, Value v, Value place);

static Value pointer_phi(Recovery *r, Value v) {
  Function *f = r->b->f;
  Value phi = add_phi_like(f, v, type_ptr(WORD_BITS));
  map_put(&r->pointers, v, phi);
  for (uint32_t i = 0; i < ir_operand_count(f, v); i += 2) {
    Value incoming = pointer_of(r, ir_operand(f, v, i), ir_terminator(f, ir_operand(f, v, i + 1)));
    ir_set_operand(f, ir_slot(f, phi, i), incoming);
  }
  return phi;
}

// A step whose length is the distance to the integer keeps every claim that the integer makes.
static Value pointer_step(Recovery *r, Value v) {
  IrBuilder *b = r->b;
  Function *f = b->f;
  uint32_t base = !carries(r, v, 0);
  Value pointer = pointer_of(r, ir_operand(f, v, base), v);
  b->before = ir_next(f, v);
  if (ir_op(f, v) == OP_ADD && !(ir_flags(f, v) & FLAG_NSW))
    return build_step(b, ir_flags(f, v), pointer, ir_operand(f, v, !base));
  return build_step(b, 0, pointer, build_binary(b, OP_SUB, v, build_integer(b, pointer)));
}

// If it is computed from none, the pointer is made from it, before `place`.
static Value pointer_of(Recovery *r, Value v, Value place) {
  IrBuilder *b = r->b;
  Function *f = b->f;
  Opcode op = ir_op(f, v);
  Value pointer = map_get(&r->pointers, v);
  if (pointer)
    return pointer;
  if (op == OP_PTRTOINT || !map_get(&r->carries, v)) {
    b->before = place;
    return build_pointer(b, v);
  }
  if (op == OP_PHI)
    return pointer_phi(r, v);
  if (op == OP_SELECT || op == OP_FREEZE) {
    Value operands[3] = {ir_operand(f, v, 0)};
    for (uint32_t i = op == OP_SELECT; i < ir_operand_count(f, v); i++)
      operands[i] = pointer_of(r, ir_operand(f, v, i), v);
    b->before = v;
    pointer = build(b, operation_of(op, type_ptr(WORD_BITS)), operands, ir_operand_count(f, v));
  } else {
    pointer = pointer_step(r, v);
  }
  map_put(&r->pointers, v, pointer);
  return pointer;
}

void recover_pointers(IrBuilder *b, const Function *source) {
  Function *f = b->f;
  Recovery r = {.b = b};
  uint32_t count = f->nodes.count;
  find_carriers(&r, source);
  // In order, so that the search for each pointer is short.
  for (Value v = 1; v < count; v++)
    if (map_get(&r.carries, v))
      pointer_of(&r, v, v);
  for (Value v = 1; v < count; v++)
    if (ir_is_placed(f, v) && ir_op(f, v) == OP_INTTOPTR && carries(&r, v, 0))
      ir_replace_uses(f, v, pointer_of(&r, ir_operand(f, v, 0), v));
  // One phi is easier to relate to the source's than two.
  for (Value v = 1; v < count; v++) {
    if (ir_op(f, v) != OP_PHI || !map_get(&r.pointers, v))
      continue;
    b->before = first_after_phis(f, ir_block(f, v));
    ir_replace_uses(f, v, build_integer(b, map_get(&r.pointers, v)));
    ir_erase(f, v);
  }
  map_free(&r.carries);
  map_free(&r.pointers);
}
