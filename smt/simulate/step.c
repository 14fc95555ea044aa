// Single instructions. What the source does becomes a fact, since nothing is owed where it is undefined.
// What the target does becomes an obligation.
#include "smt/simulate/simulation.h"

#include "smt/promises.h"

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
                            bool with_promises) {
  if (!attributes)
    return e;
  const Attributes *own = attributes_get(s->world->pool, attributes);
  e = expr_restrict(s->exprs, e, attributes, with_promises);
  if (side == TARGET && own->dereferenceable > attributes_get(s->world->pool, granted)->dereferenceable)
    return 0;
  return !attributes_demand_defined(own) || require_defined(s, path, side, e) ? e : 0;
}

bool step_arguments(Simulation *s, Path *path) {
  const Function *source = s->world->functions[SOURCE];
  Expr *leaves = NEW(Expr, source->arguments.count);
  for (uint32_t i = 0; i < source->arguments.count; i++)
    leaves[i] = expr_leaf(s->exprs, ir_type(source, source->arguments.items[i]), false,
                          ir_operation(source, source->arguments.items[i])->attributes);
  s->last_argument = s->exprs->nodes.count - 1;
  bool defined = true;
  for (Side side = SOURCE; side <= TARGET; side++) {
    const Function *f = s->world->functions[side];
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
  return path_value(s, path, side, ir_operand(s->world->functions[side], v, index));
}

// The source takes the target's choice, so each is shared by at most one pair.
static Expr choose(Simulation *s, Path *path, Side side, Value v, Opcode op, Expr e) {
  const Function *source = s->world->functions[SOURCE];
  Exprs *x = s->exprs;
  Operation is = operation(op, ir_type(s->world->functions[side], v));
  bool is_function = op == OP_ANYEXT || !expr_node(x, e)->may_be_undef;
  uint32_t similar = 0;
  for (uint32_t i = 0; side == TARGET && i < path->offers.count; i++) {
    Offer offer = path->offers.items[i];
    const Operation *theirs = ir_operation(source, offer.instruction);
    if (!offer.is_choice || theirs->op == OP_OPAQUE || theirs->op == OP_PHI ||
        (theirs->op == OP_FREEZE) != (op == OP_FREEZE) || !type_equal(theirs->type, is.type))
      continue;
    if (may_stand_for(s, path, (Expr[]){offer.operand, e}, v, MIN(s->effort, EFFORT_BRIEF))) {
      vec_remove(&path->offers, i);
      return offer.result;
    }
    if (!similar && is_function && expr_node(x, offer.result)->count)
      similar = i + 1;
  }
  Expr choice = similar ? expr_operand(x, path->offers.items[similar - 1].result, 1) : expr_choice(x, is.type);
  if (similar)
    vec_remove(&path->offers, similar - 1);
  Expr result = is_function ? expr_make(x, ROLE_VALUE, is, (Expr[]){e, choice}, 2) : choice;
  if (side == SOURCE)
    vec_push(&path->offers, (Offer){v, e, result, true});
  return result;
}

static Expr finish_load(Simulation *s, Path *path, Side side, Value v, Expr loaded, Value partner) {
  const Operation *is = ir_operation(s->world->functions[side], v);
  loaded = with_attributes(s, path, side, loaded, is->attributes,
                           ir_operation(s->world->functions[SOURCE], partner)->attributes, false);
  if (!loaded || !is->variant)
    return loaded;
  return is->variant == OP_ANYEXT ? choose(s, path, side, v, OP_ANYEXT, loaded)
                                  : expr_cast(s->exprs, is->variant, loaded, is->type);
}

// Metadata that is not modelled may make one load poison, and not another of the same bytes.
static bool may_restrict_value(const Function *f, Value load) {
  const char *list = ir_text(f, ir_attributes(f, load)->promises), *word;
  while (words_next(&list, &word))
    if (!words_contain("!tbaa\t!noalias\t!alias.scope\t!llvm.access.group", word, strcspn(word, " \t")))
      return true;
  return false;
}

static bool loads_alike(const Function *f, Value a, Value b) {
  return ir_attributes(f, a)->promises == ir_attributes(f, b)->promises ||
         (!may_restrict_value(f, a) && !may_restrict_value(f, b));
}

static Expr source_load(Simulation *s, Path *path, Value v) {
  const Function *f = s->world->functions[SOURCE];
  Offer made = {v, operand(s, path, SOURCE, v, 0), 0, false};
  Type type = load_memory_type(ir_operation(f, v));
  VEC_EACH (offer, &path->offers)
    if (offer->operand == made.operand && !offer->is_choice && ir_op(f, offer->instruction) == OP_LOAD &&
        type_equal(expr_type(s->exprs, offer->result), type) && loads_alike(f, offer->instruction, v))
      made.result = offer->result;
  if (!made.result)
    made.result = expr_leaf(s->exprs, type, s->world->leaks_undef, ir_operation(f, v)->attributes);
  vec_push(&path->offers, made);
  require_defined(s, path, SOURCE, made.operand);
  return finish_load(s, path, SOURCE, v, made.result, v);
}

// Returns 1 + the place of the offer. Equal addresses are tried first, then the offers from the last match on.
static uint32_t find_load(Simulation *s, Path *path, Value v) {
  const Function *source = s->world->functions[SOURCE], *target = s->world->functions[TARGET];
  Expr address = operand(s, path, TARGET, v, 0);
  enum { SAME, REWRITTEN, WITH_FACTS, SOLVED };
  for (unsigned attempt = SAME; attempt <= (s->effort == EFFORT_REWRITE ? WITH_FACTS : SOLVED); attempt++) {
    for (uint32_t tried = 0; tried < path->offers.count && s->steps_left > 0; tried++) {
      uint32_t at = (path->next_offer + tried) % path->offers.count;
      Offer offer = path->offers.items[at];
      if (offer.is_choice || (attempt == SAME && offer.operand != address) ||
          !same_event(s->world, offer.instruction, v) ||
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

static Expr target_load(Simulation *s, Path *path, Value v) {
  uint32_t found = find_load(s, path, v);
  return found ? finish_load(s, path, TARGET, v, path->offers.items[found - 1].result,
                             path->offers.items[found - 1].instruction)
               : 0;
}

static Expr step_alloca(Simulation *s, Path *path, Side side, Value v) {
  const Operation *is = ir_operation(s->world->functions[side], v);
  Expr count = operand(s, path, side, v, 0);
  if (!require_defined(s, path, side, count))
    return 0;
  // Partners are looked for by name first, since equal sizes are common.
  for (unsigned by_name = 2; side == TARGET && by_name--;) {
    for (uint32_t i = 0; i < path->offers.count; i++) {
      Offer offer = path->offers.items[i];
      const Node *theirs = ir_node(s->world->functions[SOURCE], offer.instruction);
      Text name = ir_node(s->world->functions[TARGET], v)->spelling.name;
      if (by_name && (theirs->spelling.name != name || strchr("0123456789", *pool_get(s->world->pool, name))))
        continue;
      if (theirs->is.op != OP_ALLOCA || theirs->is.size != is->size || theirs->is.align_log2 > is->align_log2 ||
          !path_proves(s, path, GOAL_REFINES, offer.operand, count, s->effort))
        continue;
      vec_remove(&path->offers, i);
      return offer.result;
    }
  }
  Attributes known = {.noundef = true, .nonnull = !s->world->null_is_valid, .align_log2 = is->align_log2};
  Expr result = expr_leaf(s->exprs, is->type, false, attributes_intern(s->world->pool, &known));
  if (side == SOURCE)
    vec_push(&path->offers, (Offer){v, count, result, false});
  return result;
}

static bool target_has_fewer(const World *world, const Operation *is) {
  int surplus = 0;
  for (Side side = SOURCE; side <= TARGET; side++)
    VEC_EACH (node, &world->functions[side]->nodes)
      if (node->state == NODE_PLACED && operation_equal(&node->is, is))
        surplus += side == SOURCE ? 1 : -1;
  return surplus > 0;
}

// An opaque operation that may give another result each time takes a choice as its last operand. The source repeats its
// own where the target seems to have merged two. Each is offered once, since the target never has to repeat itself.
static Expr choose_result(Simulation *s, Path *path, Side side, Value v, Operation is, Expr *operands, uint32_t count) {
  Exprs *x = s->exprs;
  uint32_t taken = 0;
  for (uint32_t i = 0; i < path->offers.count; i++) {
    Offer offer = path->offers.items[i];
    const ExprNode *theirs = expr_node(x, offer.result);
    if (!offer.is_choice || theirs->is.op != OP_OPAQUE || theirs->is.detail != is.detail || theirs->count != count + 1)
      continue;
    bool same = memcmp(x->operands.items + theirs->first, operands, count * sizeof *operands) == 0;
    if (same || (!taken && side == TARGET))
      taken = i + 1;
    if (same)
      break;
  }
  if (taken && side == SOURCE && !target_has_fewer(s->world, ir_operation(s->world->functions[SOURCE], v)))
    taken = 0;
  operands[count] = taken ? path->offers.items[taken - 1].operand : expr_choice(x, type_int(1));
  Expr result = expr_make(x, ROLE_VALUE, is, operands, count + 1);
  if (side == SOURCE && !taken)
    vec_push(&path->offers, (Offer){v, operands[count], result, true});
  else if (side == TARGET && taken)
    vec_remove(&path->offers, taken - 1);
  return result;
}

Expr step_phi(Simulation *s, Path *path, Side side, Value phi, Value from) {
  const Function *f = s->world->functions[side];
  Expr operands[2] = {expr_restrict(s->exprs, path_value(s, path, side, ir_phi_incoming(f, phi, from)),
                                    ir_operation(f, phi)->attributes, true)};
  Text flags = ir_operation(f, phi)->attributes ? ir_attributes(f, phi)->promises : 0;
  // Any other fast-math flag allows more than one result.
  if (!flags || words_include("nnan\tninf", ir_text(f, flags)))
    return operands[0];
  return choose_result(s, path, side, phi, (Operation){.op = OP_OPAQUE, .type = ir_type(f, phi), .detail = flags},
                       operands, 1);
}

static Expr step_operation(Simulation *s, Path *path, Side side, Value v) {
  const Function *f = s->world->functions[side];
  Operation is = expr_operation(f, v);
  uint32_t count = ir_operand_count(f, v);
  Expr few[4] = {0}, *operands = count < COUNT_OF(few) ? few : NEW(Expr, count + 1), result = 0;
  bool defined = true;
  for (uint32_t i = 0; i < count && defined; i++) {
    operands[i] =
        with_attributes(s, path, side, operand(s, path, side, v, i), ir_use(f, ir_slot(f, v, i))->attributes, 0, true);
    defined = operands[i] != 0;
  }
  if (defined && (opcode_is_division(is.op) || (is.effects & EFFECT_TRAPS)))
    defined = require(s, path, side, expr_make(s->exprs, ROLE_SAFE, is, operands, count), 0);
  if (defined && is.op == OP_ASSUME)
    result = require(s, path, side, operands[0], key_pair(v, 0)) ? operands[0] : 0;
  else if (defined)
    result = with_attributes(s, path, side,
                             is.effects & EFFECT_CHOOSES ? choose_result(s, path, side, v, is, operands, count)
                                                         : expr_make(s->exprs, ROLE_VALUE, is, operands, count),
                             ir_operation(f, v)->attributes, 0, false);
  if (operands != few)
    free(operands);
  return result;
}

bool step_instruction(Simulation *s, Path *path, Side side, Value v) {
  Opcode op = ir_op(s->world->functions[side], v);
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
  const Attributes *granted = attributes_get(s->world->pool, attributes[SOURCE]),
                   *own = attributes_get(s->world->pool, attributes[TARGET]);
  Expr source = with_attributes(s, path, SOURCE, values[SOURCE], attributes[SOURCE], 0, false);
  // What refines a defined value is defined.
  Expr target = attributes_demand_defined(granted) && own->dereferenceable <= granted->dereferenceable
                    ? expr_restrict(s->exprs, values[TARGET], attributes[TARGET], false)
                    : with_attributes(s, path, TARGET, values[TARGET], attributes[TARGET], attributes[SOURCE], false);
  return target && path_proves(s, path, kind, source, target, s->effort) &&
         (kind == GOAL_ADDRESS || reveals_no_new_pointer(s, path, values, passed));
}

static bool event_operands_refine(Simulation *s, Path *path) {
  const Function *source = s->world->functions[SOURCE], *target = s->world->functions[TARGET];
  Value from = path->at[SOURCE], to = path->at[TARGET];
  for (uint32_t i = 0; i < ir_operand_count(source, from); i++) {
    if (ir_op(source, ir_operand(source, from, i)) == OP_BLOCK)
      continue;
    Expr values[2] = {operand(s, path, SOURCE, from, i), operand(s, path, TARGET, to, i)};
    Text attributes[2] = {ir_use(source, ir_slot(source, from, i))->attributes,
                          ir_use(target, ir_slot(target, to, i))->attributes};
    // A volatile access need not be inside an object.
    bool is_address = ir_slot(source, from, i) == ir_address_slot(source, from),
         is_device = (ir_flags(source, from) & FLAG_VOLATILE) ||
                     strstr(ir_text(source, ir_operation(source, from)->detail), "volatile");
    if (is_address)
      require_defined(s, path, SOURCE, values[SOURCE]);
    if (!passes_refinement(s, path, is_address && !is_device ? GOAL_ADDRESS : GOAL_REFINES, values, attributes,
                           ir_operand(target, to, i)))
      return false;
  }
  return true;
}

static void withdraw_offers(Path *path) {
  uint32_t kept = 0;
  VEC_EACH (offer, &path->offers)
    if (offer->is_choice)
      path->offers.items[kept++] = *offer;
  path->offers.count = kept;
  path->next_offer = 0;
}

bool step_event(Simulation *s, Path *path) {
  const Operation *from = ir_operation(s->world->functions[SOURCE], path->at[SOURCE]),
                  *to = ir_operation(s->world->functions[TARGET], path->at[TARGET]);
  if (!same_event(s->world, path->at[SOURCE], path->at[TARGET]) || from->align_log2 < to->align_log2 ||
      !event_operands_refine(s, path))
    return false;
  if (from->op != OP_OPAQUE || (from->effects & (EFFECT_WRITES | EFFECT_FREES)))
    withdraw_offers(path);
  if (!type_cells(from->type))
    return true;
  Expr returned = expr_leaf(s->exprs, from->op == OP_LOAD ? load_memory_type(from) : from->type, s->world->leaks_undef,
                            from->attributes);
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
  const Function *source = s->world->functions[SOURCE], *target = s->world->functions[TARGET];
  if (!promises_imply(s->world->pool, ir_attributes(source, path->at[SOURCE]), ir_attributes(target, path->at[TARGET])))
    return false;
  if (!ir_operand_count(source, path->at[SOURCE]))
    return true;
  Expr values[2] = {operand(s, path, SOURCE, path->at[SOURCE], 0), operand(s, path, TARGET, path->at[TARGET], 0)};
  // What refines poison need not be the argument that both sides promise to return.
  Value promised = returned_argument(target);
  if (promised && values[SOURCE] != values[TARGET] &&
      !path_proves(s, path, GOAL_REFINES, path_value(s, path, TARGET, promised), values[TARGET], s->effort) &&
      !path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], s->effort))
    return false;
  return passes_refinement(s, path, GOAL_REFINES, values,
                           (Text[]){source->return_attributes, target->return_attributes},
                           ir_operand(target, path->at[TARGET], 0));
}
