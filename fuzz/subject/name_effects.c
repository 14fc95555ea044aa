// Naming accesses and calls that are moved, dropped, added or resized.
#include "fuzz/subject/naming.h"

bool accesses_memory(const Function *f, Value v) {
  return ir_address_slot(f, v) || (ir_operation(f, v)->effects & (EFFECT_READS | EFFECT_WRITES));
}

bool writes_memory(const Function *f, Value v) {
  return ir_op(f, v) == OP_STORE || (ir_operation(f, v)->effects & (EFFECT_WRITES | EFFECT_ORDERED));
}

// Two accesses, at least one a write, that are in the other order in the target. `only` narrows the search.
bool name_reordering(Buffer *out, const Counterparts *c, Value only) {
  const Function *source = c->source, *target = c->target;
  Map places = {0};
  IdList earlier = {0};
  Value moved = 0, crossed = 0;
  VEC_EACH (block, &source->blocks)
    IR_EACH_INSTRUCTION (v, source, *block)
      map_put(&places, v, places.count + 1);
  VEC_EACH (block, &target->blocks) {
    IR_EACH_INSTRUCTION (v, target, *block) {
      if (moved || !c->in_source[v] || !accesses_memory(target, v))
        continue;
      VEC_EACH (other, &earlier) {
        if (map_get(&places, c->in_source[*other]) < map_get(&places, c->in_source[v]) ||
            (only && only != v && only != *other) || !(writes_memory(target, v) || writes_memory(target, *other)))
          continue;
        moved = writes_memory(target, v) ? *other : v;
        crossed = moved == v ? *other : v;
      }
      vec_push(&earlier, v);
    }
  }
  if (moved) {
    phrase_add_opcode(out, target, moved);
    buffer_add(out, " moves across ");
    phrase_add_opcode(out, target, crossed);
    buffer_add(out, ", which may write the same memory");
  }
  map_free(&places);
  vec_free(&earlier);
  return moved != 0;
}

// The first write that the other side lacks, of those whose operand the run computed.
static Value unmatched_write(const Witness *w, Side side) {
  const Function *f = w->functions[side];
  const Value *counterparts = side == SOURCE ? w->counterparts.in_target : w->counterparts.in_source;
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_is_placed(f, v) && writes_memory(f, v) && !counterparts[v] &&
        (!ir_operand_count(f, v) || witness_has_value(w, side, ir_operand(f, v, 0))))
      return v;
  return 0;
}

static Rewrite resized_store(const Counterparts *c) {
  for (Value v = 1; v < c->target->nodes.count; v++)
    if (c->in_source[v] && ir_op(c->target, v) == OP_STORE &&
        !type_equal(ir_type(c->source, ir_operand(c->source, c->in_source[v], 0)),
                    ir_type(c->target, ir_operand(c->target, v, 0))))
      return (Rewrite){c->in_source[v], v};
  return (Rewrite){0};
}

bool name_changed_write(Buffer *out, const Witness *w) {
  const Function *target = w->functions[TARGET];
  Rewrite r = resized_store(&w->counterparts);
  if (!r.to)
    r = (Rewrite){unmatched_write(w, SOURCE), unmatched_write(w, TARGET)};
  Value stored = r.to && ir_op(target, r.to) == OP_STORE ? ir_operand(target, r.to, 0) : 0;
  if (stored && witness_is_poison(w, TARGET, stored) && ir_is_placed(target, origin_of_poison(w, stored)) &&
      !w->counterparts.in_source[origin_of_poison(w, stored)]) {
    buffer_add(out, "a stored value becomes ");
    add_origin(out, w, origin_of_poison(w, stored));
    buffer_add(out, IS_POISON);
  } else if (r.from && r.to) {
    add_becomes(out, w, r);
    buffer_add(out, ", which has another effect");
  } else if (r.from || r.to) {
    phrase_add_opcode(out, w->functions[r.from ? SOURCE : TARGET], r.from ? r.from : r.to);
    buffer_printf(out, " is %s, though it has an effect", r.from ? "dropped" : "added");
  }
  return r.from || r.to;
}
