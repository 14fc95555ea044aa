#include "fuzz/subject/witness.h"

enum { SCRIPT_BITS = 5 };

// Returns whether the runs differ. Whether the source could choose otherwise is not asked again.
static bool replay_like(Replay *replay, PairContext *context, const Replay *model, const Function *source,
                        const Function *target) {
  if (!context_build(context, source, target, &(Error){0}))
    return false;
  context_match_locals(context);
  model_assign(&replay->model, &model->model, context);
  vec_assign(&replay->favourites, &model->favourites);
  replay->steps = model->steps;
  replay->target_seed = model->target_seed;
  replay_differs(replay);
  return replay->difference.reason != REASON_NONE;
}

// Runs the source with other choices. Returns how many of the target's values it computes too.
static uint32_t rerun_source(Witness *w, uint32_t script) {
  Run *source = &w->replay.runs[SOURCE];
  uint32_t shared = 0;
  source->script = script;
  source->choices.state = 0;
  run_function(source, &w->replay.model, SOURCE, w->replay.steps);
  VEC_EACH (step, &witness_run(w, TARGET)->trace)
    shared += type_scalars(source->values.items[w->counterparts.in_source[step->instruction]].type) != 0;
  return shared;
}

// No choice of the source, as at a freeze, gives what the target does. The one that follows its path tells most.
static void follow_target(Witness *w) {
  uint32_t scripts = 1U << MIN(witness_run(w, SOURCE)->chosen_bits, SCRIPT_BITS), best = 0, most = 0;
  for (uint32_t script = 0; script < scripts; script++) {
    uint32_t shared = rerun_source(w, script);
    best = shared > most ? script : best;
    most = MAX(most, shared);
  }
  rerun_source(w, best);
}

Witness *witness_find(Checker *checker, const Function *source, const Function *target) {
  Outcome outcome = check_pair(checker, source, target);
  bool is_refuted = outcome.verdict == VERDICT_REFUTED;
  outcome_free(&outcome);
  return is_refuted ? witness_of_replay(&checker->replay, source, target) : NULL;
}

Witness *witness_of_replay(const Replay *refuting, const Function *source, const Function *target) {
  Witness *w = NEW(Witness, 1);
  w->functions[SOURCE] = source;
  w->functions[TARGET] = target;
  if (!replay_like(&w->replay, &w->context, refuting, source, target)) {
    witness_free(w);
    return NULL;
  }
  w->counterparts = counterparts_find(source, target);
  follow_target(w);
  for (Side side = SOURCE; side <= TARGET; side++) {
    const Run *run = witness_run(w, side);
    vec_extend(&w->steps[side], w->functions[side]->nodes.count);
    for (uint32_t i = 0; i < run->trace.count; i++)
      vec_push(&w->steps[side].items[run->trace.items[i].instruction], i);
  }
  return w;
}

void witness_free(Witness *w) {
  if (!w)
    return;
  for (Side side = SOURCE; side <= TARGET; side++) {
    VEC_EACH (steps, &w->steps[side])
      vec_free(steps);
    vec_free(&w->steps[side]);
  }
  counterparts_free(&w->counterparts);
  replay_free(&w->replay);
  context_free(&w->context);
  free(w);
}

bool witness_survives(const Witness *w, Side side, const Function *edited) {
  Replay replay = {0};
  PairContext context;
  bool survives = replay_like(&replay, &context, &w->replay, side == SOURCE ? edited : w->functions[SOURCE],
                              side == TARGET ? edited : w->functions[TARGET]);
  replay_free(&replay);
  context_free(&context);
  return survives;
}

static ConcreteValue last_value(const Witness *w, Side side, Value v) {
  const IdList *steps = &w->steps[side].items[v];
  const Run *run = witness_run(w, side);
  return steps->count ? run->trace.items[vec_last(steps)].result : run->values.items[v];
}

void witness_rewind(Witness *w, Rewrite rewrite, uint32_t nth) {
  for (Side side = SOURCE; side <= TARGET; side++) {
    uint32_t now = w->steps[side].items[side == SOURCE ? rewrite.from : rewrite.to].items[nth];
    VEC_EACH (steps, &w->steps[side])
      while (steps->count > 1 && vec_last(steps) > now)
        steps->count--;
  }
}

bool witness_has_value(const Witness *w, Side side, Value v) { return type_scalars(last_value(w, side, v).type) != 0; }

Scalar witness_scalar(const Witness *w, Side side, Value v) {
  return concrete_scalar(witness_run(w, side), last_value(w, side, v), 0);
}

bool witness_is_poison(const Witness *w, Side side, Value v) {
  ConcreteValue value = last_value(w, side, v);
  for (unsigned i = 0; i < type_scalars(value.type); i++)
    if (concrete_scalar(witness_run(w, side), value, i).poison)
      return true;
  return false;
}

// A value has its trace's place for an age. Arguments and constants are older than all.
static uint32_t last_step(const Witness *w, Side side, Value v) {
  const IdList *steps = &w->steps[side].items[v];
  return steps->count ? vec_last(steps) + 1 : 0;
}

// Whether the operand held what the phi took, when it took it.
static bool was_passed_on(const Witness *w, Side side, Value phi, Value operand) {
  const Run *run = witness_run(w, side);
  ConcreteValue held = last_value(w, side, operand);
  VEC_EACH (step, &w->steps[side].items[operand])
    if (*step + 1 < last_step(w, side, phi))
      held = run->trace.items[*step].result;
  Scalar a = concrete_scalar(run, held, 0), b = witness_scalar(w, side, phi);
  return witness_has_value(w, side, operand) && a.poison == b.poison && a.bits == b.bits && a.object == b.object;
}

Value witness_chosen(const Witness *w, Side side, Value v) {
  const Function *f = w->functions[side];
  if (ir_op(f, v) == OP_SELECT && !ir_type(f, ir_operand(f, v, 0)).lanes &&
      !witness_is_poison(w, side, ir_operand(f, v, 0)))
    return ir_operand(f, v, witness_scalar(w, side, ir_operand(f, v, 0)).bits ? 1 : 2);
  Value chosen = 0;
  for (uint32_t i = 0; ir_op(f, v) == OP_PHI && i < ir_operand_count(f, v); i += 2) {
    Value operand = ir_operand(f, v, i);
    if (operand != v && was_passed_on(w, side, v, operand) &&
        (!chosen || last_step(w, side, operand) > last_step(w, side, chosen)))
      chosen = operand;
  }
  return chosen;
}

static bool values_differ(const Witness *w, ConcreteValue from, ConcreteValue to) {
  if (from.type.kind != to.type.kind || type_scalars(from.type) != type_scalars(to.type) ||
      ((from.taint | to.taint) & TAINT_APPROXIMATE))
    return false;
  const Pool *pool = ir_pool(w->functions[SOURCE]);
  for (unsigned i = 0; i < type_scalars(from.type); i++) {
    Type own = type_scalar(pool, from.type, i);
    Bits shared = bits_mask(MIN(own.bits, type_scalar(pool, to.type, i).bits));
    Scalar a = concrete_scalar(witness_run(w, SOURCE), from, i), b = concrete_scalar(witness_run(w, TARGET), to, i);
    bool is_other = ((a.bits ^ b.bits) & shared) || (own.kind == TYPE_PTR && a.object != b.object);
    if (!a.poison && (b.poison || (is_other && !w->blames_flags && !(from.taint & TAINT_CHOICE))))
      return true;
  }
  return false;
}

bool witness_differs_at(const Witness *w, Rewrite rewrite, uint32_t nth) {
  const IdList *old = &w->steps[SOURCE].items[rewrite.from], *new = &w->steps[TARGET].items[rewrite.to];
  return nth < MIN(old->count, new->count) &&
         values_differ(w, witness_run(w, SOURCE)->trace.items[old->items[nth]].result,
                       witness_run(w, TARGET)->trace.items[new->items[nth]].result);
}

bool witness_differs(const Witness *w, Rewrite rewrite) {
  const IdList *old = &w->steps[SOURCE].items[rewrite.from], *new = &w->steps[TARGET].items[rewrite.to];
  bool in_step = false,
       at_last = values_differ(w, last_value(w, SOURCE, rewrite.from), last_value(w, TARGET, rewrite.to));
  for (uint32_t i = 0; i < MIN(old->count, new->count) && !in_step; i++)
    in_step = witness_differs_at(w, rewrite, i);
  if (!old->count || !new->count)
    return at_last;
  // One that runs less often was cut short, and agrees in step; or was sunk out of a loop, and agrees at last.
  return in_step && (old->count == new->count || at_last);
}

bool witness_agrees(const Witness *w, Rewrite rewrite) {
  return witness_has_value(w, SOURCE, rewrite.from) && witness_has_value(w, TARGET, rewrite.to) &&
         type_equal(ir_type(w->functions[SOURCE], rewrite.from), ir_type(w->functions[TARGET], rewrite.to)) &&
         !witness_differs(w, rewrite);
}
