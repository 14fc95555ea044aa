// Expressions for the values around a change. The leaves are stable values, which both sides share.
//
// Behind a phi lies an earlier moment of the run: the one at which its block was entered. A frame names such a moment.
// A value has its own leaf in a frame unless its block dominates the phi's, so that it cannot have run again since.
#include "smt/window/change.h"

enum { MAX_EXPANDED = 300, MAX_STEPS = 3000, MAX_FRAME_DEPTH = 8, MAX_UNDEF_SEARCH = 48 };
typedef enum { KEY_SOURCE, KEY_TARGET, KEY_LEAF, KEY_CHOICE, KEY_FRAME } KeyKind;

static const Function *side_function(const Change *change, Side side) { return change->context->functions[side]; }
static uint64_t built_key(KeyKind kind, uint32_t frame, Value v) { return key_pair(frame << 3 | kind, v); }

bool change_is_stable(const Change *change, Value v) {
  const Function *before = side_function(change, SOURCE), *after = side_function(change, TARGET);
  if (v < after->nodes.count && !ir_is_placed(after, v) && ir_node(after, v)->state != NODE_ERASED &&
      ir_node(after, v)->state < NODE_DETACHED)
    return true;
  return ir_is_placed(before, v) && ir_is_placed(after, v) && type_equal(ir_type(before, v), ir_type(after, v)) &&
         !map_get(&change->unstable, v);
}

static bool is_computed(const Function *f, Value v) {
  return ir_is_pure(f, v) || opcode_is_division(ir_op(f, v)) || ir_op(f, v) == OP_ANYEXT;
}

void change_choose_expanded(Change *change, const Value *roots, uint32_t count, unsigned depth, bool through_phis) {
  IdList pending = {0}; // pairs of a value and the depth that is left
  map_clear(&change->expanded);
  map_clear(&change->built);
  change->frames.count = change->steps = 0;
  vec_extend(&change->frames, 1);
  for (uint32_t i = 0; i < count; i++) {
    vec_push(&pending, roots[i]);
    vec_push(&pending, depth);
  }
  for (uint32_t at = 0; at < pending.count; at += 2) {
    Value v = pending.items[at];
    uint32_t left = pending.items[at + 1];
    bool is_stable = change_is_stable(change, v);
    if (is_stable && (!left || change->expanded.count > MAX_EXPANDED))
      continue;
    for (Side side = SOURCE; side <= TARGET; side++) {
      const Function *f = side_function(change, side);
      if (!ir_is_placed(f, v) || !(is_computed(f, v) || (ir_op(f, v) == OP_PHI && (through_phis || !is_stable))) ||
          !map_add(&change->expanded, key_pair(side, v)))
        continue;
      for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
        vec_push(&pending, ir_operand(f, v, i));
        vec_push(&pending, left - is_stable);
      }
    }
  }
  vec_free(&pending);
}

static uint32_t own_frame(const Change *change, const Function *f, uint32_t frame, Value v) {
  Value block = ir_block(f, v);
  while (frame && (!block || (block != change->frames.items[frame].block &&
                              cfg_block_dominates(change->cfg, block, change->frames.items[frame].block))))
    frame = change->frames.items[frame].parent;
  return frame;
}

static Expr shared(Change *change, KeyKind kind, uint32_t frame, Value v, Type type, bool is_undef, Text attributes) {
  Exprs *x = &change->refiner->exprs;
  Expr e = map_get(&change->built, built_key(kind, frame, v));
  if (!e)
    map_put(&change->built, built_key(kind, frame, v),
            e = kind == KEY_CHOICE ? expr_choice(x, type) : expr_leaf(x, type, is_undef, attributes));
  return e;
}

static bool extends_arbitrarily(const Function *f, Value v) {
  return ir_is_placed(f, v) &&
         (ir_op(f, v) == OP_ANYEXT || (ir_op(f, v) == OP_LOAD && ir_operation(f, v)->variant == OP_ANYEXT));
}

// The source chooses what the target does; or zeroes, where the target no longer chooses.
static Expr high_bits(Change *change, uint32_t frame, Value v, Type type) {
  const Function *after = side_function(change, TARGET);
  if (!extends_arbitrarily(after, v) || !type_equal(ir_type(after, v), type))
    return type.lanes ? 0 : expr_int(&change->refiner->exprs, type, 0);
  return shared(change, KEY_CHOICE, frame, v, type, false, 0);
}

static Expr build(Change *change, Side side, uint32_t frame, Value v);

static Expr build_operation(Change *change, Side side, uint32_t frame, Value v, Role role) {
  const Function *f = side_function(change, side);
  Exprs *x = &change->refiner->exprs;
  uint32_t count = ir_operand_count(f, v);
  Expr few[4] = {0}, *operands = count < COUNT_OF(few) ? few : NEW(Expr, count);
  bool complete = true;
  for (uint32_t i = 0; i < count && complete; i++) {
    operands[i] = build(change, side, frame, ir_operand(f, v, i));
    complete = operands[i] != 0;
    if (complete)
      operands[i] = expr_restrict(x, operands[i], ir_use(f, ir_slot(f, v, i))->attributes, true);
  }
  if (ir_op(f, v) == OP_ANYEXT) {
    operands[count] = high_bits(change, frame, v, ir_type(f, v));
    complete &= operands[count++] != 0;
  }
  Expr e = complete ? expr_make(x, role, expr_operation(f, v), operands, count) : 0;
  if (operands != few)
    free(operands);
  return e && role == ROLE_VALUE ? expr_restrict(x, e, ir_operation(f, v)->attributes, false) : e;
}

static bool is_within(const Change *change, uint32_t frame, Value block) {
  unsigned depth = 0;
  for (; frame && change->frames.items[frame].block != block; frame = change->frames.items[frame].parent)
    depth++;
  return frame || depth >= MAX_FRAME_DEPTH;
}

// A choice among the incoming values, by an unknown that says which edge was taken.
static Expr build_phi(Change *change, Side side, uint32_t frame, Value phi) {
  const Function *f = side_function(change, side);
  Exprs *x = &change->refiner->exprs;
  Value block = ir_block(f, phi);
  uint32_t earlier = map_get(&change->built, built_key(KEY_FRAME, frame, block));
  if (!earlier) {
    earlier = change->frames.count;
    vec_push(&change->frames, (struct Frame){frame, block});
    map_put(&change->built, built_key(KEY_FRAME, frame, block), earlier);
  }
  Expr edge = shared(change, KEY_CHOICE, frame, block, type_int(32), false, 0), result = 0;
  VEC_EACH (from, &cfg_block(change->cfg, block)->predecessors) {
    if (!cfg_reachable(change->cfg, *from))
      continue;
    Expr incoming = build(change, side, earlier, ir_phi_incoming(f, phi, *from));
    if (!incoming)
      return 0;
    Expr taken = expr_compare(x, CMP_EQ, edge, expr_int(x, type_int(32), ir_index(f, *from)));
    result = result ? expr_make(x, ROLE_VALUE, operation_of(OP_SELECT, ir_type(f, phi)),
                                (Expr[]){taken, incoming, result}, 3)
                    : incoming;
  }
  return result ? expr_restrict(x, result, ir_operation(f, phi)->attributes, true) : 0;
}

static Expr build_load(Change *change, Side side, uint32_t frame, Value v) {
  const Operation *operation = ir_operation(side_function(change, side), v);
  Exprs *x = &change->refiner->exprs;
  Expr loaded = shared(change, KEY_LEAF, frame, v, load_memory_type(operation), change->context->leaks_undef,
                       operation->attributes);
  if (operation->variant != OP_ANYEXT)
    return operation->variant ? expr_cast(x, operation->variant, loaded, operation->type) : loaded;
  return expr_make(x, ROLE_VALUE, operation_of(OP_ANYEXT, operation->type),
                   (Expr[]){loaded, high_bits(change, frame, v, operation->type)}, 2);
}

// Of a value before the change. Looks only so far back, and beyond that takes it to be possible.
static bool may_be_undef(const Change *change, Value v) {
  const Function *f = side_function(change, SOURCE);
  Value met[MAX_UNDEF_SEARCH] = {v};
  for (uint32_t at = 0, count = 1; change->context->has_undef && at < count; at++) {
    const Operation *operation = ir_operation(f, met[at]);
    bool is_from_outside = operation->op == OP_LOAD || (operation->effects & EFFECT_ORDERED);
    if (operation->op == OP_UNDEF || (operation->effects & EFFECT_MAKES_UNDEF) ||
        (is_from_outside && change->context->leaks_undef) ||
        (operation->op == OP_ARGUMENT && argument_may_be_undef(change->context, ir_index(f, met[at]))))
      return true;
    for (uint32_t i = 0; !is_from_outside && operation->op != OP_FREEZE && i < ir_operand_count(f, met[at]); i++) {
      uint32_t place = 0;
      while (place < count && met[place] != ir_operand(f, met[at], i))
        place++;
      if (place == MAX_UNDEF_SEARCH)
        return true;
      met[place] = ir_operand(f, met[at], i);
      count += place == count;
    }
  }
  return false;
}

static Expr build_anew(Change *change, Side side, uint32_t frame, Value v) {
  const Function *f = side_function(change, side), *before = side_function(change, SOURCE);
  Opcode op = ir_op(f, v);
  if (op == OP_LOAD)
    return build_load(change, side, frame, v);
  if (map_get(&change->expanded, key_pair(side, v))) {
    if (op != OP_PHI)
      return build_operation(change, side, frame, v, ROLE_VALUE);
    if (!is_within(change, frame, ir_block(f, v)))
      return build_phi(change, side, frame, v);
  }
  if (change_is_stable(change, v))
    return shared(change, KEY_LEAF, frame, v, ir_type(f, v), may_be_undef(change, v),
                  ir_operation(before, v)->attributes);
  // Nothing is known of it on the other side.
  return expr_leaf(&change->refiner->exprs, ir_type(f, v), change->context->has_undef, 0);
}

static Expr build(Change *change, Side side, uint32_t frame, Value v) {
  const Function *f = side_function(change, side);
  if (ir_is_constant(f, v))
    return expr_constant(&change->refiner->exprs, f, v);
  frame = own_frame(change, f, frame, v);
  Expr e = map_get(&change->built, built_key((KeyKind)side, frame, v));
  if (e || ++change->steps > MAX_STEPS)
    return e;
  e = build_anew(change, side, frame, v);
  if (e)
    map_put(&change->built, built_key((KeyKind)side, frame, v), e);
  return e;
}

Expr change_value(Change *change, Side side, Value v) { return build(change, side, 0, v); }
Expr change_operation(Change *change, Side side, Value v, Role role) {
  return build_operation(change, side, 0, v, role);
}
