// Single instructions. What the source does becomes a fact, since nothing is owed where it is undefined.
// What the target does becomes an obligation.
#include "smt/lockstep/simulation.h"

#include "smt/model/attributes.h"
#include "smt/model/tags.h"

bool is_event(const Function *f, Value v) {
  return ir_op(f, v) == OP_STORE || (ir_flags(f, v) & FLAGS_ACCESS) || (ir_operation(f, v)->effects & EFFECT_ORDERED);
}

static bool require(Simulation *s, Path *path, Side side, Expr truth, uint64_t key) {
  if (side == TARGET)
    return path_shows(s, path, truth, s->effort);
  path_assume(path, truth, key);
  return true;
}

static bool require_defined(Simulation *s, Path *path, Side side, Expr e) {
  return expr_is_defined(s->exprs, e) || require(s, path, side, expr_defined(s->exprs, e), 0);
}

// `granted` are the attributes that the source has in the same place. Returns 0 if the target may be undefined.
static Expr with_attributes(Simulation *s, Path *path, Side side, Expr e, Text attributes, Text granted,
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

static Expr operand(Simulation *s, const Path *path, Side side, Value v, uint32_t index) {
  return path_value(s, path, side, ir_operand(s->context->functions[side], v, index));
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

static Expr finish_load(Simulation *s, Path *path, Side side, Value v, Expr loaded, Value partner) {
  const Operation *operation = ir_operation(s->context->functions[side], v);
  loaded = with_attributes(s, path, side, loaded, operation->attributes,
                           ir_operation(s->context->functions[SOURCE], partner)->attributes, false);
  if (!loaded || !operation->variant)
    return loaded;
  return operation->variant == OP_ANYEXT ? choose(s, path, side, v, OP_ANYEXT, loaded)
                                         : expr_cast(s->exprs, operation->variant, loaded, operation->type);
}

// Metadata that is not modelled may make one load poison, and not another of the same bytes.
static bool may_restrict_value(const Function *f, Value load) {
  const char *list = ir_text(f, ir_attributes(f, load)->unmodelled), *word;
  while (words_next(&list, &word))
    if (!(attribute_traits(word) & TAGS_ACCESS))
      return true;
  return false;
}

static bool loads_alike(const Function *f, Value a, Value b) {
  return ir_attributes(f, a)->unmodelled == ir_attributes(f, b)->unmodelled ||
         (!may_restrict_value(f, a) && !may_restrict_value(f, b));
}

// Whether the source's load yields what the offer holds, unless the source is undefined.
static bool repeats(Simulation *s, const Offer *offer, Value load) {
  const Function *f = s->context->functions[SOURCE];
  Opcode op = ir_op(f, offer->instruction);
  if (offer->is_choice || (op != OP_LOAD && op != OP_STORE) ||
      !type_equal(expr_type(s->exprs, offer->result), ir_accessed_type(f, load)))
    return false;
  return loads_alike(f, offer->instruction, load);
}

// An offer of the same address and type, which no event since can have written, has the same bytes.
static Expr source_load(Simulation *s, Path *path, Value v) {
  const Function *f = s->context->functions[SOURCE];
  Offer made = {.instruction = v, .operand = operand(s, path, SOURCE, v, 0)};
  Type type = load_memory_type(ir_operation(f, v));
  VEC_EACH (offer, &path->offers)
    if (offer->operand == made.operand && repeats(s, offer, v) &&
        (!offer->by_scope || same_scopes(f, offer->instruction, v)))
      made.result = offer->result;
  if (!made.result)
    made.result = expr_leaf(s->exprs, type, s->context->leaks_undef, ir_operation(f, v)->attributes);
  vec_push(&path->offers, made);
  require_defined(s, path, SOURCE, made.operand);
  return finish_load(s, path, SOURCE, v, made.result, v);
}

// Returns 1 + the place of the offer. Equal addresses are tried first, then the offers from the last match on.
static uint32_t find_load(Simulation *s, Path *path, Value v) {
  const Function *source = s->context->functions[SOURCE], *target = s->context->functions[TARGET];
  Expr address = operand(s, path, TARGET, v, 0);
  enum { SAME, REWRITTEN, WITH_FACTS, SOLVED };
  for (unsigned attempt = SAME; attempt <= (s->effort == EFFORT_REWRITE ? WITH_FACTS : SOLVED); attempt++) {
    for (uint32_t tried = 0; tried < path->offers.count && s->steps_left > 0; tried++) {
      uint32_t at = (path->next_offer + tried) % path->offers.count;
      Offer offer = path->offers.items[at];
      if (offer.is_choice || offer.age != OFFER_FRESH || (attempt == SAME && offer.operand != address) ||
          !same_event(s->context, offer.instruction, v) ||
          ir_operation(source, offer.instruction)->align_log2 < ir_operation(target, v)->align_log2)
        continue;
      bool matches =
          attempt <= REWRITTEN
              ? refiner_prove(s->refiner, (Goal){GOAL_ADDRESS, offer.operand, address, NULL, 0}, EFFORT_REWRITE)
              : path_proves(s, path, GOAL_ADDRESS, offer.operand, address,
                            attempt == SOLVED ? s->effort : EFFORT_REWRITE);
      if (matches)
        return path->next_offer = at + 1;
    }
  }
  return 0;
}

// A load of the target needs one of the source since the last write, to show that it is defined and what it yields.
static Expr target_load(Simulation *s, Path *path, Value v) {
  uint32_t found = find_load(s, path, v);
  return found ? finish_load(s, path, TARGET, v, path->offers.items[found - 1].result,
                             path->offers.items[found - 1].instruction)
               : 0;
}

// An alloca is a new object. A pair of one size may be taken for the same, since the source is free to put its own
// where the target does.
static Expr step_alloca(Simulation *s, Path *path, Side side, Value v) {
  const Operation *operation = ir_operation(s->context->functions[side], v);
  Expr count = operand(s, path, side, v, 0);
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
          theirs->operation.align_log2 > operation->align_log2 ||
          (ir_starts_dead(s->context->functions[TARGET], v) &&
           !ir_starts_dead(s->context->functions[SOURCE], offer.instruction)) ||
          !path_proves(s, path, GOAL_REFINES, offer.operand, count, s->effort))
        continue;
      vec_remove(&path->offers, i);
      return offer.result;
    }
  }
  Attributes known = {
      .noundef = true,
      .nonnull = !s->context->null_is_valid,
      .align_log2 = MIN(operation->align_log2, s->context->pointer_bits - 1)}; // any more is met by no address but null
  Expr result = expr_leaf(s->exprs, operation->type, false, attributes_intern(s->context->pool, &known));
  if (side == SOURCE)
    vec_push(&path->offers, (Offer){.instruction = v, .operand = count, .result = result});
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
  Text flags = ir_operation(f, phi)->attributes ? ir_attributes(f, phi)->unmodelled : 0;
  // Any other fast-math flag allows more than one result.
  if (!flags || !(ir_attributes(f, phi)->traits & ALLOWS_CHOICE))
    return operands[0];
  return choose_result(s, path, side, phi, (Operation){.op = OP_OPAQUE, .type = ir_type(f, phi), .detail = flags},
                       operands, 1);
}

static Expr step_operation(Simulation *s, Path *path, Side side, Value v) {
  const Function *f = s->context->functions[side];
  Operation operation = expr_operation(f, v);
  uint32_t count = ir_operand_count(f, v);
  Expr few[4] = {0}, *operands = count < COUNT_OF(few) ? few : NEW(Expr, count + 1), result = 0;
  bool defined = true;
  for (uint32_t i = 0; i < count && defined; i++) {
    operands[i] =
        with_attributes(s, path, side, operand(s, path, side, v, i), ir_use(f, ir_slot(f, v, i))->attributes, 0, true);
    defined = operands[i] != 0;
  }
  if (defined && (opcode_is_division(operation.op) || (operation.effects & EFFECT_TRAPS)))
    defined = require(s, path, side, expr_make(s->exprs, ROLE_SAFE, operation, operands, count), 0);
  if (defined && operation.op == OP_ASSUME)
    result = require(s, path, side, operands[0], key_pair(v, 0)) ? operands[0] : 0;
  else if (defined)
    result = with_attributes(s, path, side,
                             operation.effects & EFFECT_CHOOSES
                                 ? choose_result(s, path, side, v, operation, operands, count)
                                 : expr_make(s->exprs, ROLE_VALUE, operation, operands, count),
                             ir_operation(f, v)->attributes, 0, false);
  if (operands != few)
    free(operands);
  return result;
}

bool step_instruction(Simulation *s, Path *path, Side side, Value v) {
  Opcode op = ir_op(s->context->functions[side], v);
  Expr result;
  switch (op) {
  case OP_LOAD: result = side == SOURCE ? source_load(s, path, v) : target_load(s, path, v); break;
  case OP_ALLOCA: result = step_alloca(s, path, side, v); break;
  case OP_FREEZE:
  case OP_ANYEXT: result = choose(s, path, side, v, op, operand(s, path, side, v, 0)); break;
  default: result = step_operation(s, path, side, v);
  }
  if (result)
    path_define(path, side, v, result);
  return result != 0;
}

static bool passes_refinement(Simulation *s, Path *path, GoalKind kind, const Expr values[2], const Text attributes[2],
                              Value passed) {
  const Attributes *granted = attributes_get(s->context->pool, attributes[SOURCE]),
                   *own = attributes_get(s->context->pool, attributes[TARGET]);
  Expr source = with_attributes(s, path, SOURCE, values[SOURCE], attributes[SOURCE], 0, false);
  // What refines a defined value is defined.
  Expr target = attributes_require_defined(granted) && own->dereferenceable <= granted->dereferenceable
                    ? expr_restrict(s->exprs, values[TARGET], attributes[TARGET], false)
                    : with_attributes(s, path, TARGET, values[TARGET], attributes[TARGET], attributes[SOURCE], false);
  return target && path_proves(s, path, kind, source, target, s->effort) &&
         (kind == GOAL_ADDRESS || reveals_no_new_pointer(s, path, values, passed));
}

static bool event_operands_refine(Simulation *s, Path *path) {
  const Function *source = s->context->functions[SOURCE], *target = s->context->functions[TARGET];
  Value from = path->at[SOURCE], to = path->at[TARGET];
  for (uint32_t i = 0; i < ir_operand_count(source, from); i++) {
    if (ir_op(source, ir_operand(source, from, i)) == OP_BLOCK)
      continue;
    Expr values[2] = {operand(s, path, SOURCE, from, i), operand(s, path, TARGET, to, i)};
    Text attributes[2] = {ir_use(source, ir_slot(source, from, i))->attributes,
                          ir_use(target, ir_slot(target, to, i))->attributes};
    // A volatile access need not be inside an object, and an opaque one may be volatile.
    bool is_address = ir_slot(source, from, i) == ir_address_slot(source, from),
         is_device = (ir_flags(source, from) & FLAG_VOLATILE) || ir_op(source, from) == OP_OPAQUE;
    if (is_address)
      require_defined(s, path, SOURCE, values[SOURCE]);
    if (((ir_operation(target, to)->effects & EFFECT_EXACT) ||
         (s->computes_returned && ir_op(target, to) == OP_STORE && !is_address)) &&
        !path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], s->effort))
      return false;
    // Poison may be all that keeps an attribute such as `returned` true.
    if ((ir_slot_attributes(target, to, i)->traits & BY_STATE) && !ir_slot_attributes(source, from, i)->noundef &&
        !replaces_no_poison(s, path, values))
      return false;
    if (!passes_refinement(s, path, is_address && !is_device ? GOAL_ADDRESS : GOAL_REFINES, values, attributes,
                           ir_operand(target, to, i)))
      return false;
  }
  return true;
}

// The same event, on refined operands and after the same earlier events, may do the same: both share its result.
bool step_event(Simulation *s, Path *path) {
  const Operation *from = ir_operation(s->context->functions[SOURCE], path->at[SOURCE]),
                  *to = ir_operation(s->context->functions[TARGET], path->at[TARGET]);
  if (!same_event(s->context, path->at[SOURCE], path->at[TARGET]) || from->align_log2 < to->align_log2 ||
      !event_operands_refine(s, path))
    return false;
  age_offers(s, path);
  if (!type_scalars(from->type))
    return true;
  Expr returned = expr_leaf(s->exprs, from->op == OP_LOAD ? load_memory_type(from) : from->type,
                            s->context->leaks_undef, from->attributes);
  for (Side side = SOURCE; side <= TARGET; side++) {
    Expr result = from->op == OP_LOAD
                      ? finish_load(s, path, side, path->at[side], returned, path->at[SOURCE])
                      : with_attributes(s, path, side, returned, (side == SOURCE ? from : to)->attributes,
                                        from->attributes, false);
    if (!result)
      return false;
    path_define(path, side, path->at[side], result);
  }
  return true;
}

bool step_return(Simulation *s, Path *path) {
  const Function *source = s->context->functions[SOURCE], *target = s->context->functions[TARGET];
  if (!unmodelled_imply(s->context->pool, ir_attributes(source, path->at[SOURCE]),
                        ir_attributes(target, path->at[TARGET])))
    return false;
  if (!ir_operand_count(source, path->at[SOURCE]))
    return true;
  Expr values[2] = {operand(s, path, SOURCE, path->at[SOURCE], 0), operand(s, path, TARGET, path->at[TARGET], 0)};
  // What refines poison need not be the argument that both sides mark as returned.
  Value promised = returned_argument(target);
  if (promised && values[SOURCE] != values[TARGET] &&
      !path_proves(s, path, GOAL_REFINES, path_value(s, path, TARGET, promised), values[TARGET], s->effort) &&
      !path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], s->effort))
    return false;
  return passes_refinement(s, path, GOAL_REFINES, values,
                           (Text[]){source->return_attributes, target->return_attributes},
                           ir_operand(target, path->at[TARGET], 0));
}
