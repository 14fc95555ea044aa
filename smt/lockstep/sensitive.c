// The values of which it matters whether they are poison, and not only that they are refined. Poison in one of them may
// be all that keeps a pointer from an event, or an operand from an attribute that is not modelled.
#include "smt/lockstep/simulation.h"

typedef struct {
  const Function *f;
  Map *found;
  IdList pending;
} Slice;

static void reach(Slice *slice, Value v) {
  if (ir_is_placed(slice->f, v) && map_add(slice->found, v))
    vec_push(&slice->pending, v);
}

static bool is_sink(const Simulation *s, Side side, Value v, uint32_t index) {
  const Function *f = side_function(s, side);
  const Attributes *slot =
      ir_op(f, v) == OP_RET ? attributes_get(ir_pool(f), f->return_attributes) : ir_slot_attributes(f, v, index);
  Value passed = ir_operand(f, v, index);
  if ((!is_event(f, v) && ir_op(f, v) != OP_RET) || slot->noundef || ir_slot(f, v, index) == ir_address_slot(f, v))
    return false;
  return (ir_operation(f, v)->effects & EFFECT_EXACT) || (slot->traits & BY_STATE) ||
         map_get(&s->confined[side], passed) ||
         (s->follows_pointers && type_may_hold_pointer(ir_pool(f), ir_type(f, passed)));
}

// Any new pointer may break `tail` or `noalias`. Poison in an index only hides one that is there anyway.
static bool chooses_pointer(const Function *f, Value v, uint32_t index) {
  Opcode op = ir_op(f, v);
  return (op == OP_SELECT || op == OP_EXTRACTELEMENT || op == OP_INSERTELEMENT) && ir_type(f, v).kind == TYPE_PTR &&
         ir_type(f, ir_operand(f, v, index)).kind != TYPE_PTR;
}

static void reach_stored_values(Slice *slice) {
  for (Value v = 1; v < slice->f->nodes.count; v++)
    if (ir_is_placed(slice->f, v) && ir_op(slice->f, v) == OP_STORE)
      reach(slice, ir_operand(slice->f, v, 0));
}

void find_sensitive_values(Simulation *s, Side side) {
  const Function *f = side_function(s, side);
  Slice slice = {f, &s->sensitive[side], {0}};
  for (Value v = 1; v < f->nodes.count; v++)
    for (uint32_t i = 0; ir_is_placed(f, v) && i < ir_operand_count(f, v); i++)
      if (is_sink(s, side, v, i) || chooses_pointer(f, v, i))
        reach(&slice, ir_operand(f, v, i));
  bool reads_memory = false;
  while (slice.pending.count) {
    Value v = vec_pop(&slice.pending);
    if (ir_attributes(f, v)->noundef)
      continue;
    if (ir_op(f, v) == OP_LOAD && !reads_memory)
      reach_stored_values(&slice);
    reads_memory |= ir_op(f, v) == OP_LOAD;
    for (uint32_t i = 0; ir_op(f, v) != OP_LOAD && !is_event(f, v) && i < ir_operand_count(f, v); i++)
      reach(&slice, ir_operand(f, v, i));
  }
  s->memory_is_sensitive |= reads_memory;
  vec_free(&slice.pending);
}
