// Events and returns, at which the target must do what the source does.
#include "smt/lockstep/simulation.h"

#include "smt/model/attributes.h"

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

// A load on either side then has the source's value.
static bool may_be_reloaded(Simulation *s, const Path *path, const Expr values[2]) {
  return keeps_provenance(s, values) && (!s->memory_is_sensitive || replaces_no_poison(s, path, values));
}

static bool event_operands_refine(Simulation *s, Path *path) {
  const Function *source = s->context->functions[SOURCE], *target = s->context->functions[TARGET];
  Value from = path->at[SOURCE], to = path->at[TARGET];
  for (uint32_t i = 0; i < ir_operand_count(source, from); i++) {
    if (ir_op(source, ir_operand(source, from, i)) == OP_BLOCK)
      continue;
    Expr values[2] = {path_operand(s, path, SOURCE, from, i), path_operand(s, path, TARGET, to, i)};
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
    if (ir_op(target, to) == OP_STORE && !is_address && !may_be_reloaded(s, path, values))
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

bool stores_refinement(Simulation *s, Path *path, const Expr values[2]) {
  return passes_refinement(s, path, GOAL_REFINES, values, (Text[]){0, 0},
                           ir_operand(side_function(s, TARGET), path->at[TARGET], 0)) &&
         may_be_reloaded(s, path, values) &&
         (!s->computes_returned || path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], s->effort));
}

// A volatile access may trap, whatever its intrinsic declares.
bool event_may_stop(const Operation *event) {
  return event->op != OP_OPAQUE || (event->effects & EFFECT_STOPS) || !(event->effects & EFFECT_AS_DECLARED);
}

// An alloca on the other side of such a call has another lifetime.
static void withdraw_allocas(Path *path) {
  for (uint32_t i = path->offers.count; i--;)
    if (!path->offers.items[i].is_choice)
      vec_remove(&path->offers, i);
}

// It is a branch, of which only the true edge goes on.
bool is_guard(const Function *f, Value v) {
  return ir_op(f, v) == OP_OPAQUE && (ir_operation(f, v)->effects & EFFECT_CALL) &&
         ir_operation(f, v)->variant == CALL_GUARD;
}

// The same event, on refined operands and after the same earlier events, may do the same: both share its result.
bool step_event(Simulation *s, Path *path) {
  const Operation *from = ir_operation(s->context->functions[SOURCE], path->at[SOURCE]),
                  *to = ir_operation(s->context->functions[TARGET], path->at[TARGET]);
  if (!same_event(s->context, path->at[SOURCE], path->at[TARGET]) || !event_operands_refine(s, path))
    return false;
  UseId address = ir_address_slot(side_function(s, SOURCE), path->at[SOURCE]);
  if (from->align_log2 < to->align_log2 &&
      (!address ||
       !is_aligned(s, path, path->at[TARGET],
                   path_value(s, path, SOURCE, ir_use(side_function(s, SOURCE), address)->value), to->align_log2)))
    return false;
  if (is_plain_store(side_function(s, SOURCE), path->at[SOURCE])) {
    note_store(s, path, true);
    return true;
  }
  if (!cells_allow_event(s, path) || (event_may_stop(from) && !path_pays_debts(s, path, s->effort)))
    return false;
  note_event(s, path);
  if (operation_calls(from, CALL_STACK) ||
      (ir_attributes(side_function(s, SOURCE), path->at[SOURCE])->traits & CONTROL_DEPENDENT))
    withdraw_allocas(path);
  if (is_guard(side_function(s, SOURCE), path->at[SOURCE]))
    path_assume(path, path_operand(s, path, SOURCE, path->at[SOURCE], 0), key_pair(path->at[SOURCE], 0));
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
                        ir_attributes(target, path->at[TARGET])) ||
      path->stretch.loop_metadata[TARGET] || !cells_allow_return(s, path))
    return false;
  if (!ir_operand_count(source, path->at[SOURCE]))
    return path_pays_debts(s, path, s->effort);
  Expr values[2] = {path_operand(s, path, SOURCE, path->at[SOURCE], 0),
                    path_operand(s, path, TARGET, path->at[TARGET], 0)};
  // What refines poison need not be the argument that both sides mark as returned.
  Value promised = returned_argument(target);
  if (promised && values[SOURCE] != values[TARGET] &&
      !path_proves(s, path, GOAL_REFINES, path_value(s, path, TARGET, promised), values[TARGET], s->effort) &&
      !path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], s->effort))
    return false;
  return passes_refinement(s, path, GOAL_REFINES, values,
                           (Text[]){source->return_attributes, target->return_attributes},
                           ir_operand(target, path->at[TARGET], 0)) &&
         path_pays_debts(s, path, s->effort);
}
