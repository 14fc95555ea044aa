// Naming wrong code after the rewrite that made it: what became what, and why that is wrong. Both sides are run on a
// counterexample, and only the place where they part is described, so the rest of the function does not matter.
#include "fuzz/subject/naming.h"

enum { REPAIR_BUDGET = DEFAULT_BUDGET / 100, REPAIR_ITERATIONS = 2 };

void add_becomes(Buffer *out, const Witness *w, Rewrite r) {
  phrase_add_opcode(out, w->functions[SOURCE], r.from);
  buffer_add(out, " becomes ");
  phrase_add_contrast(out, &w->counterparts, r.from, r.to);
  phrase_add_opcode(out, w->functions[TARGET], r.to);
}

// The values that went into `v` on the run, nearest first. It stops at those that have a counterpart.
IdList own_expression(const Witness *w, Side side, Value v) {
  const Function *f = w->functions[side];
  const Value *counterparts = side == SOURCE ? w->counterparts.in_target : w->counterparts.in_source;
  IdList values = {0};
  Map seen = {0};
  vec_push(&values, v);
  for (uint32_t next = 0; next < values.count; next++) {
    Value user = values.items[next];
    for (uint32_t i = 0; (!next || !counterparts[user]) && i < ir_operand_count(f, user); i++)
      if (witness_has_value(w, side, ir_operand(f, user, i)) && map_add(&seen, ir_operand(f, user, i)))
        vec_push(&values, ir_operand(f, user, i));
  }
  map_free(&seen);
  return values;
}

// The instruction that a new one was made for: the first to use the same values that the target has not yet run.
static Value instruction_replaced_by(const Witness *w, Value new) {
  const Function *source = w->functions[SOURCE];
  IdList inputs = own_expression(w, TARGET, new);
  Value found = 0;
  VEC_EACH (step, &witness_run(w, SOURCE)->trace) {
    Value v = step->instruction, kept = w->counterparts.in_target[v];
    for (uint32_t i = 0; !found && !(kept && witness_has_value(w, TARGET, kept)) && i < ir_operand_count(source, v);
         i++) {
      Value operand = ir_operand(source, v, i), same = w->counterparts.in_target[operand];
      bool is_undefined = ir_op(source, operand) == OP_UNDEF || ir_op(source, operand) == OP_POISON;
      found = is_undefined || (same && id_list_contains(&inputs, same)) ? v : 0;
    }
  }
  vec_free(&inputs);
  return found;
}

static bool ends_at_new_branch(const Witness *w) {
  const Run *run = witness_run(w, TARGET);
  Opcode op = ir_op(run->f, run->at);
  return run->end == RUN_UNDEFINED && (op == OP_BRANCH || op == OP_SWITCH) && !w->counterparts.in_source[run->at];
}

static CauseKind name_new_branch(Buffer *out, const Witness *w) {
  Value old = instruction_replaced_by(w, witness_run(w, TARGET)->at);
  if (old)
    phrase_add_opcode(out, w->functions[SOURCE], old);
  buffer_printf(out, "%s a branch, whose condition is not frozen", old ? " becomes" : "there is now");
  return CAUSE_REWRITE;
}

void name_expressions(Buffer *out, const Witness *w, Rewrite r) {
  const Counterparts *c = &w->counterparts;
  Value kept = c->in_target[r.from];
  // What the target still has, or had from the start, is no part of the rewrite.
  if (witness_agrees(w, (Rewrite){r.from, kept}))
    buffer_add(out, "a value");
  else
    phrase_add_expression(out, c->source, r.from, c->in_target);
  buffer_add(out, " becomes ");
  Value old = c->in_source[r.to];
  if (witness_agrees(w, (Rewrite){old, r.to})) {
    buffer_add(out, "an existing value");
    return;
  }
  if (!kept || kept == r.to)
    phrase_add_contrast(out, c, r.from, r.to);
  phrase_add_expression(out, c->target, r.to, c->in_source);
}

static CauseKind name_wrong_value(Buffer *out, const Witness *w, Rewrite r) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  bool is_same_read =
      accesses_memory(target, r.to) && operation_equal(ir_operation(source, r.from), ir_operation(target, r.to));
  if (is_same_read && (name_reordering(out, &w->counterparts, r.to) || name_changed_write(out, w)))
    return CAUSE_REWRITE;
  if (witness_is_poison(w, TARGET, r.to) && !witness_is_poison(w, SOURCE, r.from))
    return name_poison(out, w, r);
  if (ir_type(target, r.to).kind != TYPE_PTR || !name_address(out, w, r)) {
    name_expressions(out, w, r);
    buffer_add(out, ", which gives another value");
  }
  return CAUSE_REWRITE;
}

static void name_undefined_instruction(Buffer *out, const Witness *w, Value at) {
  const Function *target = w->functions[TARGET];
  Value old = w->counterparts.in_source[at];
  if (!old)
    old = instruction_replaced_by(w, at);
  bool was_run = old && (!type_scalars(ir_type(target, at)) || witness_has_value(w, SOURCE, old));
  if (was_run) {
    add_becomes(out, w, (Rewrite){old, at});
  } else {
    phrase_add_opcode(out, target, at);
    buffer_add(out, " runs where it did not");
  }
  buffer_add(out, ", which is undefined behaviour");
}

static bool is_spelled_alike(const Counterparts *c, Rewrite r) {
  uint32_t count = ir_operand_count(c->source, r.from);
  bool alike = operation_equal(ir_operation(c->source, r.from), ir_operation(c->target, r.to)) &&
               count == ir_operand_count(c->target, r.to);
  for (uint32_t i = 0; alike && i < count; i++)
    alike = ir_use(c->source, ir_slot(c->source, r.from, i))->attributes ==
            ir_use(c->target, ir_slot(c->target, r.to, i))->attributes;
  return alike;
}

// An instruction that kept its name may have changed all the same.
static void name_all_changes(Buffer *out, const Function *source, const Function *target) {
  Counterparts c = counterparts_find(source, target);
  for (Value v = 1; v < source->nodes.count; v++)
    if (ir_is_placed(source, v) && c.in_target[v] && !is_spelled_alike(&c, (Rewrite){v, c.in_target[v]})) {
      c.in_source[c.in_target[v]] = 0;
      c.in_target[v] = 0;
    }
  phrase_add_unmatched(out, source, c.in_target);
  buffer_add(out, " becomes ");
  phrase_add_unmatched(out, target, c.in_source);
  buffer_add(out, ", which behaves differently");
  counterparts_free(&c);
}

static CauseKind name_witness(Buffer *out, Witness *w) {
  Rewrite wrong = witness_divergence(w);
  if (wrong.to)
    return name_wrong_value(out, w, wrong);
  const Run *run = witness_run(w, TARGET);
  bool is_undefined = run->end == RUN_UNDEFINED;
  if ((!is_undefined || writes_memory(run->f, run->at)) &&
      (name_changed_write(out, w) || name_reordering(out, &w->counterparts, 0)))
    return CAUSE_REWRITE;
  if (is_undefined)
    name_undefined_instruction(out, w, run->at);
  else
    name_all_changes(out, w->functions[SOURCE], run->f);
  return CAUSE_REWRITE;
}

// Each of these two makes the target more defined, and returns whether it changed anything.
static bool drop_poison_flags(Function *f) {
  bool changed = false;
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v) || !(ir_flags(f, v) & FLAGS_POISON))
      continue;
    ir_edit(f, v)->operation.flags &= (uint16_t)~FLAGS_POISON;
    changed = true;
  }
  return changed;
}

static bool zero_undef(Function *f) {
  bool changed = false;
  for (Value v = 1; v < f->nodes.count; v++) {
    if (ir_op(f, v) != OP_UNDEF || ir_type(f, v).kind != TYPE_INT || !ir_use_count(f, v))
      continue;
    ir_replace_uses(f, v, ir_int(f, ir_type(f, v), 0));
    changed = true;
  }
  return changed;
}

static unsigned widest_undef_operand(const Function *f, Value v) {
  unsigned bits = 0;
  for (uint32_t i = 0; v && i < ir_operand_count(f, v); i++)
    if (ir_op(f, ir_operand(f, v, i)) == OP_UNDEF)
      bits = MAX(bits, type_total_bits(ir_type(f, ir_operand(f, v, i))));
  return bits;
}

// The target's undef is at fault, whichever instruction it is given to. Returns false if none has changed.
static bool name_undef(Buffer *out, const Witness *w) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  for (Value v = 1; v < target->nodes.count; v++) {
    if (!ir_is_placed(target, v))
      continue;
    unsigned old = widest_undef_operand(source, w->counterparts.in_source[v]), new = widest_undef_operand(target, v);
    if (old && new > old) {
      buffer_add(out, "undef becomes a wider undef, which can take more values");
      return true;
    }
  }
  return false;
}

// Each use of undef may see another value, so a rewrite must not add uses of what may be undef.
static bool name_repeated_use(Buffer *out, const Witness *w) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  VEC_EACH (step, &witness_run(w, TARGET)->trace) {
    Value old = w->counterparts.in_source[step->instruction];
    if (!old || !(step->result.taint & TAINT_CHOICE) || ir_op(target, step->instruction) == OP_FREEZE ||
        ir_use_count(target, step->instruction) <= ir_use_count(source, old))
      continue;
    IR_EACH_USE (use, source, old) {
      if (w->counterparts.in_target[ir_user(source, use)])
        continue;
      phrase_add_opcode(out, source, ir_user(source, use));
      buffer_add(out, " becomes several uses of its operand, which may be undef");
      return true;
    }
  }
  return false;
}

// What a failure does not need must stay out of its name. So if the target still fails when it is repaired, the repair
// is kept. Returns whether the repair removes the failure instead.
static bool is_cured_by(Checker *checker, Witness **w, Function **target, bool (*repair)(Function *)) {
  Function *repaired = function_clone(*target);
  bool changed = repair(repaired);
  Witness *simpler = changed ? witness_find(checker, (*w)->functions[SOURCE], repaired) : NULL;
  if (simpler) {
    witness_free(*w);
    *w = simpler;
  }
  function_free(simpler ? *target : repaired);
  *target = simpler ? repaired : *target;
  return changed && !simpler;
}

static CauseKind name_after_repairs(Buffer *out, Checker *checker, Witness **w, Function **target) {
  bool needs_flags = is_cured_by(checker, w, target, drop_poison_flags);
  if (is_cured_by(checker, w, target, zero_undef) && !ends_at_new_branch(*w) &&
      (name_undef(out, *w) || name_repeated_use(out, *w)))
    return CAUSE_CULPRIT;
  (*w)->blames_flags = needs_flags;
  if (!ends_at_new_branch(*w))
    return name_witness(out, *w);
  Value condition = ir_operand(*target, witness_run(*w, TARGET)->at, 0);
  bool was_frozen = needs_flags && has_lost_freeze(*w, origin_of_poison(*w, condition));
  return was_frozen ? name_escape(out, *w, condition) : name_new_branch(out, *w);
}

CauseKind explain_pair(Buffer *out, const Function *source, const Function *target) {
  Checker *checker =
      checker_new((CheckOptions){.terse = true, .aim = AIM_REFUTE_BY_RUNNING, .confirming = CONFIRM_NOTHING});
  Function *simplest = function_clone(target);
  Witness *w = witness_find(checker, source, simplest);
  // Where running shows the failure, running is enough to show that it has gone.
  if (!w) {
    checker->options.aim = AIM_DECIDE;
    w = witness_find(checker, source, simplest);
    checker->options.aim = AIM_REFUTE;
    checker->options.iterations = REPAIR_ITERATIONS;
    checker_set_budget(checker, REPAIR_BUDGET);
    if (w)
      model_assign(&checker->last_counterexample, &w->replay.model, NULL);
  }
  CauseKind kind = CAUSE_REWRITE;
  if (w)
    kind = name_after_repairs(out, checker, &w, &simplest);
  else
    name_all_changes(out, source, target);
  witness_free(w);
  function_free(simplest);
  checker_free(checker);
  return kind;
}
