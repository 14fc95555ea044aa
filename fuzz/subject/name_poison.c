// Naming poison: where it is made, or what lets it through.
#include "fuzz/subject/naming.h"

// Follows poison back through the target, to the instruction or the constant that makes it.
static IdList path_of_poison(const Witness *w, Value v) {
  const Function *f = w->functions[TARGET];
  IdList path = {0};
  Map seen = {0};
  for (Value next = v; next && map_add(&seen, next);) {
    v = next;
    vec_push(&path, v);
    next = witness_chosen(w, TARGET, v);
    for (uint32_t i = 0; !next && ir_is_placed(f, v) && i < ir_operand_count(f, v); i++)
      next = witness_is_poison(w, TARGET, ir_operand(f, v, i)) ? ir_operand(f, v, i) : 0;
  }
  map_free(&seen);
  return path;
}

Value origin_of_poison(const Witness *w, Value v) {
  IdList path = path_of_poison(w, v);
  Value origin = vec_last(&path);
  vec_free(&path);
  return origin;
}

// One flag that is enough for the failure.
static unsigned guilty_flag(const Witness *w, Value v) {
  unsigned flags = ir_flags(w->functions[TARGET], v) & FLAGS_POISON, guilty = 0;
  for (unsigned flag = 1; flag <= flags && !guilty; flag <<= 1) {
    if (!(flags & flag))
      continue;
    Function *edited = function_clone(w->functions[TARGET]);
    unsigned kept = flag == FLAG_INBOUNDS ? FLAG_INBOUNDS | FLAG_NUSW : flag;
    ir_edit(edited, v)->operation.flags &= (uint16_t)(~flags | kept);
    guilty = witness_survives(w, TARGET, edited) ? kept : 0;
    function_free(edited);
  }
  return guilty ? guilty : flags;
}

// The instruction of the source that `new` was made from, or failing that the whole that was rewritten.
static Value forerunner(const Witness *w, Rewrite r, Value new) {
  if (w->counterparts.in_source[new])
    return w->counterparts.in_source[new];
  IdList old = own_expression(w, SOURCE, r.from);
  Value found = 0;
  VEC_EACH (v, &old)
    if (!found && ir_op(w->functions[SOURCE], *v) == ir_op(w->functions[TARGET], new))
      found = *v;
  vec_free(&old);
  return found ? found : r.from;
}

static CauseKind name_flag(Buffer *out, const Witness *w, Rewrite whole, Rewrite r) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  unsigned flag = guilty_flag(w, r.to), had = ir_flags(source, r.from) & flag;
  bool is_address = ir_op(target, r.to) == OP_GEP;
  if (is_address) {
    IdList steps = replaced_steps(w, whole);
    had = steps.count ? flag : 0;
    VEC_EACH (step, &steps)
      had &= ir_flags(source, *step);
    vec_free(&steps);
    buffer_add(out, opcode_table[OP_GEP].spelling);
  } else {
    phrase_add_opcode(out, source, r.from);
  }
  phrase_add_flags(out, had == flag ? flag : 0);
  buffer_add(out, " becomes ");
  if (had == flag && is_address)
    buffer_add(out, "another ");
  else if (had == flag)
    phrase_add_contrast(out, &w->counterparts, r.from, r.to);
  phrase_add_opcode(out, target, r.to);
  phrase_add_flags(out, flag);
  buffer_add(out, IS_POISON);
  return is_address ? CAUSE_REWRITE : CAUSE_CULPRIT;
}

void add_origin(Buffer *out, const Witness *w, Value origin) {
  phrase_add_opcode(out, w->functions[TARGET], origin);
  phrase_add_flags(out, guilty_flag(w, origin));
}

// Whether a freeze that came after the instruction now comes before it, or has gone.
bool has_lost_freeze(const Witness *w, Value v) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  Value old = w->counterparts.in_source[v];
  bool is_lost = false;
  for (uint32_t i = 0; old && i < MIN(ir_operand_count(target, v), ir_operand_count(source, old)); i++)
    is_lost |=
        ir_op(target, ir_operand(target, v, i)) == OP_FREEZE && ir_op(source, ir_operand(source, old, i)) != OP_FREEZE;
  for (UseId use = old ? ir_node(source, old)->first_use : 0; use; use = ir_use(source, use)->next) {
    Value kept = w->counterparts.in_target[ir_user(source, use)];
    is_lost |= ir_op(source, ir_user(source, use)) == OP_FREEZE &&
               (!kept || ir_op(target, kept) != OP_FREEZE || ir_operand(target, kept, 0) != v);
  }
  return is_lost;
}

// A flag makes poison on both sides, but only the target lets it get as far as `v`.
CauseKind name_escape(Buffer *out, const Witness *w, Value v) {
  IdList path = path_of_poison(w, v);
  Value origin = vec_last(&path), first_new = 0;
  VEC_EACH (step, &path)
    if (*step != origin && !w->counterparts.in_source[*step] && ir_op(w->functions[TARGET], *step) != OP_PHI)
      first_new = *step;
  if (has_lost_freeze(w, origin)) {
    buffer_add(out, "freeze of ");
    add_origin(out, w, origin);
    buffer_add(out, " becomes ");
  } else {
    buffer_add(out, "a value becomes ");
    if (first_new)
      phrase_add_opcode(out, w->functions[TARGET], first_new);
    buffer_add(out, first_new ? " of " : "");
  }
  add_origin(out, w, origin);
  buffer_add(out, ", which lets poison through");
  vec_free(&path);
  return CAUSE_CULPRIT;
}

// Whether the source has the same instruction on the same operands, on a path that its run did not take. Running it
// early does no harm: the fault is in what now uses it.
static bool is_only_speculated(const Witness *w, Value v) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  Value old = w->counterparts.in_source[v];
  bool is_same = old && ir_is_placed(target, v) && !witness_has_value(w, SOURCE, old) &&
                 operation_equal(ir_operation(source, old), ir_operation(target, v)) &&
                 ir_operand_count(source, old) == ir_operand_count(target, v);
  for (uint32_t i = 0; is_same && i < ir_operand_count(target, v); i++)
    is_same = w->counterparts.in_source[ir_operand(target, v, i)] == ir_operand(source, old, i);
  return is_same;
}

CauseKind name_poison(Buffer *out, const Witness *w, Rewrite r) {
  const Function *target = w->functions[TARGET];
  Value origin = origin_of_poison(w, r.to), old = forerunner(w, r, origin);
  // An operand that is undef may spare the source's run the poison that its freeze was there for.
  bool is_new = !witness_is_poison(w, SOURCE, old) &&
                !(w->blames_flags && (has_lost_freeze(w, origin) || is_only_speculated(w, origin)));
  if (is_new && (ir_flags(target, origin) & FLAGS_POISON))
    return name_flag(out, w, r, (Rewrite){old, origin});
  if (!is_new && w->blames_flags && (ir_flags(target, origin) & FLAGS_POISON))
    return name_escape(out, w, r.to);
  if (is_new && ir_is_constant(target, origin) && origin != r.to) {
    buffer_printf(out, "an operand becomes %spoison, which reaches the result",
                  ir_type(target, origin).lanes ? "a vector with " : "");
    return CAUSE_CULPRIT;
  }
  name_expressions(out, w, r);
  buffer_add(out, is_new ? IS_POISON : ", which lets poison through");

  return CAUSE_REWRITE;
}
