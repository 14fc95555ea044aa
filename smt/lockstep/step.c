// Single instructions. What the source does becomes a fact, since nothing is owed where it is undefined.
// What the target does becomes an obligation.
#include "smt/lockstep/simulation.h"

#include "smt/model/attributes.h"

bool is_event(const Function *f, Value v) {
  return ir_op(f, v) == OP_STORE || (ir_flags(f, v) & FLAGS_ACCESS) || (ir_operation(f, v)->effects & EFFECT_ORDERED);
}

static bool require(Simulation *s, Path *path, Side side, Expr truth, uint64_t key) {
  if (side == SOURCE) {
    path_assume(path, truth, key);
    return true;
  }
  if (path_shows(s, path, truth, s->effort))
    return true;
  if (s->may_owe)
    vec_push(&path->debts, (Binding){key_pair(path->at[TARGET], path->debts.count), truth});
  return s->may_owe;
}

bool require_defined(Simulation *s, Path *path, Side side, Expr e) {
  return expr_is_defined(s->exprs, e) || require(s, path, side, expr_defined(s->exprs, e), 0);
}

Expr with_attributes(Simulation *s, Path *path, Side side, Expr e, Text attributes, Text granted,
                     bool with_unmodelled) {
  if (!attributes)
    return e;
  const Attributes *own = attributes_get(s->context->pool, attributes);
  e = expr_restrict(s->exprs, e, attributes, with_unmodelled);
  if (side == TARGET && own->dereferenceable > attributes_get(s->context->pool, granted)->dereferenceable)
    return 0;
  return !attributes_require_defined(own) || require_defined(s, path, side, e) ? e : 0;
}

bool step_arguments(Simulation *s, Path *path) {
  const Function *source = s->context->functions[SOURCE];
  Expr *leaves = NEW(Expr, source->arguments.count);
  for (uint32_t i = 0; i < source->arguments.count; i++)
    leaves[i] = expr_leaf(s->exprs, ir_type(source, source->arguments.items[i]), argument_may_be_undef(s->context, i),
                          ir_operation(source, source->arguments.items[i])->attributes);
  s->last_argument = s->exprs->nodes.count - 1;
  bool defined = true;
  for (Side side = SOURCE; side <= TARGET; side++) {
    const Function *f = s->context->functions[side];
    for (uint32_t i = 0; defined && i < f->arguments.count; i++) {
      Expr e = with_attributes(s, path, side, leaves[i], ir_operation(f, f->arguments.items[i])->attributes,
                               ir_operation(source, source->arguments.items[i])->attributes, false);
      defined = e != 0;
      if (e)
        map_put(&s->fixed, key_pair(side, f->arguments.items[i]), e);
    }
  }
  free(leaves);
  return defined;
}

// The source takes the target's choice, so each is shared by at most one pair.
static Expr choose(Simulation *s, Path *path, Side side, Value v, Opcode op, Expr e) {
  const Function *source = s->context->functions[SOURCE];
  Exprs *x = s->exprs;
  Operation operation = operation_of(op, ir_type(s->context->functions[side], v));
  bool is_function = op == OP_ANYEXT || !expr_node(x, e)->may_be_undef;
  uint32_t similar = 0;
  for (uint32_t i = 0; side == TARGET && i < path->offers.count; i++) {
    Offer offer = path->offers.items[i];
    const Operation *theirs = ir_operation(source, offer.instruction);
    if (!offer.is_choice || (theirs->effects & EFFECT_CHOOSES) || theirs->op == OP_PHI ||
        (theirs->op == OP_FREEZE) != (op == OP_FREEZE) || !type_equal(theirs->type, operation.type))
      continue;
    if (may_stand_for(s, path, (Expr[]){offer.operand, e}, v, MIN(s->effort, EFFORT_BRIEF))) {
      vec_remove(&path->offers, i);
      return offer.result;
    }
    if (!similar && is_function && expr_node(x, offer.result)->count)
      similar = i + 1;
  }
  Expr choice = similar ? expr_operand(x, path->offers.items[similar - 1].result, 1) : expr_choice(x, operation.type);
  if (similar)
    vec_remove(&path->offers, similar - 1);
  Expr result = is_function ? expr_make(x, ROLE_VALUE, operation, (Expr[]){e, choice}, 2) : choice;
  if (side == SOURCE)
    vec_push(&path->offers, (Offer){.instruction = v, .operand = e, .result = result, .is_choice = true});
  return result;
}

Expr finish_load(Simulation *s, Path *path, Side side, Value v, Expr loaded, Value partner) {
  const Operation *operation = ir_operation(s->context->functions[side], v);
  loaded = with_attributes(s, path, side, loaded, operation->attributes,
                           ir_operation(s->context->functions[SOURCE], partner)->attributes, false);
  if (!loaded || !operation->variant)
    return loaded;
  return operation->variant == OP_ANYEXT ? choose(s, path, side, v, OP_ANYEXT, loaded)
                                         : expr_cast(s->exprs, operation->variant, loaded, operation->type);
}

// The source is also free to align it better. It does so if that is all that tells the two lists of allocas apart.
static unsigned alignment_chosen(const Simulation *s, Value alloca) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  unsigned align_log2 = ir_operation(source, alloca)->align_log2, raised = align_log2;
  Value own = ir_next(source, source->blocks.items[0]), other = ir_next(target, target->blocks.items[0]);
  for (; ir_op(source, own) == OP_ALLOCA && ir_op(target, other) == OP_ALLOCA;
       own = ir_next(source, own), other = ir_next(target, other)) {
    if (ir_operation(source, own)->size != ir_operation(target, other)->size)
      return align_log2;
    raised = own == alloca ? MAX(raised, ir_operation(target, other)->align_log2) : raised;
  }
  return ir_op(source, own) == OP_ALLOCA || ir_op(target, other) == OP_ALLOCA ? align_log2 : raised;
}

// An alloca is a new object. A pair of one size may be taken for the same, since the source is free to put its own
// where the target does.
static Expr step_alloca(Simulation *s, Path *path, Side side, Value v) {
  const Operation *operation = ir_operation(s->context->functions[side], v);
  Expr count = path_operand(s, path, side, v, 0);
  if (!require_defined(s, path, side, count))
    return 0;
  // Partners are looked for by name first, since equal sizes are common.
  for (unsigned by_name = 2; side == TARGET && by_name--;) {
    for (uint32_t i = 0; i < path->offers.count; i++) {
      Offer offer = path->offers.items[i];
      const Node *theirs = ir_node(s->context->functions[SOURCE], offer.instruction);
      Text name = ir_node(s->context->functions[TARGET], v)->spelling.name;
      if (by_name && (theirs->spelling.name != name || strchr("0123456789", *pool_get(s->context->pool, name))))
        continue;
      if (theirs->operation.op != OP_ALLOCA || theirs->operation.size != operation->size ||
          offer.align_log2 > operation->align_log2 ||
          (ir_starts_dead(s->context->functions[TARGET], v) &&
           !ir_starts_dead(s->context->functions[SOURCE], offer.instruction)) ||
          !path_proves(s, path, GOAL_REFINES, offer.operand, count, s->effort))
        continue;
      vec_remove(&path->offers, i);
      return offer.result;
    }
  }
  unsigned align_log2 = side == SOURCE ? alignment_chosen(s, v) : operation->align_log2;
  Attributes known = {.noundef = true,
                      .nonnull = !s->context->null_is_valid,
                      .align_log2 =
                          MIN(align_log2, s->context->pointer_bits - 1)}; // any more is met by no address but null
  Expr result = expr_leaf(s->exprs, operation->type, false, attributes_intern(s->context->pool, &known));
  if (side == SOURCE)
    vec_push(&path->offers, (Offer){.instruction = v, .operand = count, .result = result, .align_log2 = align_log2});
  return result;
}

static bool target_has_fewer(const PairContext *context, const Operation *operation) {
  int surplus = 0;
  for (Side side = SOURCE; side <= TARGET; side++)
    VEC_EACH (node, &context->functions[side]->nodes)
      if (node->state == NODE_PLACED && operation_equal(&node->operation, operation))
        surplus += side == SOURCE ? 1 : -1;
  return surplus > 0;
}

static bool chooses_alike(const Operation *a, const Operation *b) {
  if (opcode_table[a->op].makes_nan && opcode_table[b->op].makes_nan)
    return type_equal(a->type, b->type);
  return a->op == b->op && a->detail == b->detail;
}

// An operation that may give another result each time takes a choice as its last operand. The source repeats its
// own where the target seems to have merged two. Each is offered once, since the target never has to repeat itself.
static Expr choose_result(Simulation *s, Path *path, Side side, Value v, Operation operation, Expr *operands,
                          uint32_t count) {
  Exprs *x = s->exprs;
  uint32_t taken = 0;
  for (uint32_t i = 0; i < path->offers.count; i++) {
    Offer offer = path->offers.items[i];
    const ExprNode *theirs = expr_node(x, offer.result);
    if (!offer.is_choice || !chooses_alike(&theirs->operation, &operation))
      continue;
    bool same = theirs->operation.op == operation.op && theirs->count == count + 1 &&
                memcmp(x->operands.items + theirs->first, operands, count * sizeof *operands) == 0;
    if (same || (!taken && side == TARGET))
      taken = i + 1;
    if (same)
      break;
  }
  if (taken && side == SOURCE && !target_has_fewer(s->context, ir_operation(s->context->functions[SOURCE], v)))
    taken = 0;
  operands[count] = taken ? path->offers.items[taken - 1].operand
                          : expr_choice(x, opcode_table[operation.op].makes_nan ? operation.type : type_int(1));
  Expr result = expr_make(x, ROLE_VALUE, operation, operands, count + 1);
  if (side == SOURCE && !taken)
    vec_push(&path->offers, (Offer){.instruction = v, .operand = operands[count], .result = result, .is_choice = true});
  else if (side == TARGET && taken)
    vec_remove(&path->offers, taken - 1);
  return result;
}

Expr step_phi(Simulation *s, Path *path, Side side, Value phi, Value from) {
  const Function *f = s->context->functions[side];
  Expr operands[2] = {expr_restrict(s->exprs,
                                    path_value(s, path, side, map_get(&s->incoming[side], key_pair(phi, from))),
                                    ir_operation(f, phi)->attributes, true)};
  if (side == SOURCE && s->plan.knows_signs && map_get(&s->natural_phis, phi))
    return expr_natural(s->exprs, operands[0]);
  Text flags = ir_operation(f, phi)->attributes ? ir_attributes(f, phi)->unmodelled : 0;
  // Any other fast-math flag allows more than one result.
  if (!flags || !(ir_attributes(f, phi)->traits & ALLOWS_CHOICE))
    return operands[0];
  return choose_result(s, path, side, phi, (Operation){.op = OP_OPAQUE, .type = ir_type(f, phi), .detail = flags},
                       operands, 1);
}

// Z3 would not see the canonical forms, so they are not used where it is to confirm the proof.
static Expr apply_operation(Simulation *s, Path *path, Side side, Value v, Operation operation, Expr *operands,
                            uint32_t count) {
  Exprs *x = s->exprs;
  bool may_rewrite = ladder_trusts_rewriting(s->refiner->ladder);
  if (operation.effects & EFFECT_CHOOSES) {
    bool negates = may_rewrite && canonical_float(x, &operation, operands);
    Expr result = choose_result(s, path, side, v, operation, operands, count);
    return negates ? float_negated(x, result) : result;
  }
  if (may_rewrite && operation.op == OP_FNEG && !operation.flags && !operation.attributes &&
      type_is_ieee(s->context->pool, operation.type))
    return float_negated(x, operands[0]);
  Expr result = expr_make(x, ROLE_VALUE, operation, operands, count);
  if (s->plan.unrolls && may_rewrite && !expr_node(x, result)->leaves)
    return refiner_evaluate(s->refiner, result);
  if (may_rewrite && (operation.op == OP_UITOFP || operation.op == OP_SITOFP))
    return canonical_conversion(x, result);
  return may_rewrite && operation.op == OP_GEP ? canonical_address(x, result) : select_folded(s, path, result);
}

// A call that touches no memory keeps that promise.
static Text without_tail(Pool *pool, Text attributes) {
  Attributes rest = *attributes_get(pool, attributes);
  Buffer kept = {0};
  const char *list = pool_get(pool, rest.unmodelled), *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (!attribute_is(word, "tail"))
      buffer_printf(&kept, "%s%.*s", kept.count ? "\t" : "", (int)length, word);
  rest.unmodelled = pool_intern(pool, kept.items, kept.count);
  vec_free(&kept);
  return attributes_intern(pool, &rest);
}

static Expr step_operation(Simulation *s, Path *path, Side side, Value v) {
  const Function *f = s->context->functions[side];
  Operation operation = expr_operation(f, v);
  if (operation.op == OP_OPAQUE)
    operation.attributes = without_tail(s->context->pool, operation.attributes);
  uint32_t count = ir_operand_count(f, v);
  Expr few[4] = {0}, *operands = count < COUNT_OF(few) ? few : NEW(Expr, count + 1), result = 0;
  bool defined = true;
  for (uint32_t i = 0; i < count && defined; i++) {
    operands[i] = with_attributes(s, path, side, path_operand(s, path, side, v, i),
                                  ir_use(f, ir_slot(f, v, i))->attributes, 0, true);
    defined = operands[i] != 0;
  }
  if (defined && (opcode_is_division(operation.op) || (operation.effects & EFFECT_TRAPS)))
    defined = require(s, path, side, expr_make(s->exprs, ROLE_SAFE, operation, operands, count), 0);
  if (defined && operation.op == OP_ASSUME)
    result = require(s, path, side, operands[0], key_pair(v, 0)) ? operands[0] : 0;
  else if (defined)
    result = with_attributes(s, path, side, apply_operation(s, path, side, v, operation, operands, count),
                             ir_operation(f, v)->attributes, 0, false);
  if (operands != few)
    free(operands);
  return result;
}

// A quotient that both sides share is only a number to whatever uses it.
static Expr shared_quotient(Simulation *s, const Path *path, Value v, Expr own) {
  const Function *source = side_function(s, SOURCE);
  Text name = ir_node(side_function(s, TARGET), v)->spelling.name;
  for (Value theirs = 1; theirs < source->nodes.count; theirs++) {
    if (ir_op(source, theirs) != ir_op(side_function(s, TARGET), v) || ir_node(source, theirs)->spelling.name != name)
      continue;
    Expr e = map_get(&path->values, key_pair(SOURCE, theirs));
    // Each must refine the other, or what the target knows of its own would be lost.
    if (e && may_stand_for(s, path, (Expr[]){e, own}, v, EFFORT_REWRITE) &&
        path_proves(s, path, GOAL_REFINES, own, e, EFFORT_REWRITE))
      return e;
  }
  return own;
}

bool step_instruction(Simulation *s, Path *path, Side side, Value v) {
  Opcode op = ir_op(s->context->functions[side], v);
  Expr result;
  switch (op) {
  case OP_LOAD: result = side == SOURCE ? source_load(s, path, v) : target_load(s, path, v); break;
  case OP_ALLOCA: result = step_alloca(s, path, side, v); break;
  case OP_FREEZE:
  case OP_ANYEXT: result = choose(s, path, side, v, op, path_operand(s, path, side, v, 0)); break;
  default: result = step_operation(s, path, side, v);
  }
  if (result && side == TARGET && opcode_is_division(op))
    result = shared_quotient(s, path, v, result);
  if (result)
    path_define(path, side, v, result);
  return result != 0;
}
