// The first wrong register of a counterexample. Registers have no names in common with the IR, so each guess is tested:
// the function is mended at that register, and the counterexample is run again.
#include "fuzz/subject/mir_check.h"

#include "engine/ir/print.h"

enum { MAX_PATCHES = 2000 }; // each costs a run

static const MirInstruction *origin_of(const MirCheck *c, Value v) {
  uint32_t place = c->exact.origins.items[v];
  return place ? &c->mir.instructions.items[place - 1] : NULL;
}

static bool gives_poison(const Witness *w, Value v) {
  bool gives = false;
  VEC_EACH (step, &w->steps[TARGET].items[v])
    gives |= type_scalars(ir_type(w->functions[TARGET], v)) &&
             concrete_scalar(witness_run(w, TARGET), witness_run(w, TARGET)->trace.items[*step].result, 0).poison;
  return gives;
}

static unsigned stated_flags(const MirCheck *c, Value v) {
  const Function *f = c->exact.function;
  const MirInstruction *origin = ir_is_placed(f, v) ? origin_of(c, v) : NULL;
  return origin ? origin->flags & ir_flags(f, v) & FLAGS_POISON : 0;
}

static bool fails_with_only(const MirCheck *c, const Witness *w, Value kept, unsigned flag) {
  Function *edited = function_clone(c->exact.function);
  for (Value v = 1; v < edited->nodes.count; v++)
    if (stated_flags(c, v))
      ir_edit(edited, v)->operation.flags = (uint16_t)(v != kept ? 0 : flag == FLAG_INBOUNDS ? flag | FLAG_NUSW : flag);
  bool fails = witness_survives(w, TARGET, edited);
  function_free(edited);
  return fails;
}

typedef struct {
  Value value;
  unsigned flag;
} WrongFlag;

// The first that is enough to make the run fail. Failing that, the first that does not hold.
static WrongFlag find_wrong_flag(const MirCheck *c, const Witness *w) {
  WrongFlag first = {0};
  Map tried = {0};
  if (c->request.drops_flags || fails_with_only(c, w, 0, 0))
    return first;
  VEC_EACH (step, &witness_run(w, TARGET)->trace) {
    Value v = step->instruction;
    unsigned flags = map_add(&tried, v) && gives_poison(w, v) ? stated_flags(c, v) : 0;
    for (unsigned flag = FLAG_NUSW; flag; flag /= 2) {
      first = !first.value && (flags & flag) ? (WrongFlag){v, flag} : first;
      if (!(flags & flag) || !fails_with_only(c, w, v, flag))
        continue;
      map_free(&tried);
      return (WrongFlag){v, flag};
    }
  }
  map_free(&tried);
  return first;
}

static bool is_known_integer(const Witness *w, Side side, Value v) {
  return ir_is_placed(w->functions[side], v) && type_is_scalar_int(ir_type(w->functions[side], v)) &&
         w->steps[side].items[v].count == 1;
}

static bool holds(const Witness *w, Value held, Value wanted) {
  unsigned bits = ir_bits(w->functions[SOURCE], wanted);
  return ir_bits(w->functions[TARGET], held) >= bits && !witness_is_poison(w, TARGET, held) &&
         (witness_scalar(w, TARGET, held).bits & bits_mask(bits)) == witness_scalar(w, SOURCE, wanted).bits;
}

static bool is_cured_by(const Witness *w, Rewrite r, bool sign_extends) {
  Function *patched = function_clone(w->functions[TARGET]);
  Type type = ir_type(patched, r.to);
  Bits bits = witness_scalar(w, SOURCE, r.from).bits;
  bits = sign_extends ? bits_sext(bits, ir_bits(w->functions[SOURCE], r.from), MAX_BITS) : bits;
  ir_replace_uses(patched, r.to, ir_int(patched, type, bits & bits_mask(type.bits)));
  bool is_cured = !witness_survives(w, TARGET, patched);
  function_free(patched);
  return is_cured;
}

// The source's first value that no register holds, and the first register that would mend the run by holding it.
static Rewrite find_wrong_register(const MirCheck *c, const Witness *w) {
  IdList registers = {0};
  Rewrite found = {0};
  unsigned patches = 0;
  VEC_EACH (v, &c->exact.registers)
    if (is_known_integer(w, TARGET, *v) && origin_of(c, *v))
      vec_push(&registers, *v);
  VEC_EACH (step, &witness_run(w, SOURCE)->trace) {
    Value wanted = step->instruction;
    bool is_missing = !found.to && is_known_integer(w, SOURCE, wanted) && !witness_is_poison(w, SOURCE, wanted);
    VEC_EACH (v, &registers)
      is_missing = is_missing && !holds(w, *v, wanted);
    VEC_EACH (v, &registers) {
      Rewrite r = {wanted, *v};
      if (is_missing && !found.to && ir_bits(w->functions[TARGET], *v) >= ir_bits(w->functions[SOURCE], wanted) &&
          patches++ < MAX_PATCHES && (is_cured_by(w, r, false) || is_cured_by(w, r, true)))
        found = r;
    }
  }
  vec_free(&registers);
  return found;
}

static Value first_poison(const MirCheck *c, const Witness *w) {
  VEC_EACH (step, &witness_run(w, TARGET)->trace) {
    Value v = step->instruction;
    if (origin_of(c, v) && gives_poison(w, v) &&
        (ir_op(c->exact.function, v) != OP_LOAD || ir_operation(c->exact.function, v)->attributes))
      return v;
  }
  return 0;
}

// The last store to the byte that differs, or else the instruction at which the run ends.
static Value last_resort(const Witness *w) {
  const Difference *difference = &w->replay.difference;
  const Run *run = witness_run(w, TARGET);
  Value at = run->at;
  VEC_EACH (access, &run->accesses)
    if (difference->place == AT_BYTE && ir_op(run->f, access->instruction) == OP_STORE &&
        difference->bytes[TARGET].address - (uint64_t)access->pointer.bits < access->size)
      at = access->instruction;
  return at;
}

static void add_value(Buffer *out, const Witness *w, Side side, Value v) {
  if (witness_is_poison(w, side, v))
    buffer_add(out, "poison");
  else
    buffer_add_signed(out, bits_signed(witness_scalar(w, side, v).bits, ir_bits(w->functions[side], v)));
}

static char *describe_wrong_flag(const MirCheck *c, const Witness *w, WrongFlag wrong) {
  const Function *f = c->exact.function;
  Buffer text = {0};
  buffer_printf(&text, "`%s` breaks its %s", origin_of(c, wrong.value)->line, flag_spelling((Flag)wrong.flag));
  for (uint32_t i = 0; w->steps[TARGET].items[wrong.value].count == 1 && i < ir_operand_count(f, wrong.value); i++) {
    Value operand = ir_operand(f, wrong.value, i);
    buffer_add(&text, i ? " and " : " on ");
    if (ir_is_int_constant(f, operand))
      buffer_add_signed(&text, ir_signed_immediate(f, operand));
    else if (witness_has_value(w, TARGET, operand))
      add_value(&text, w, TARGET, operand);
    else
      ir_print_name(&text, f, operand);
  }
  return buffer_release(&text);
}

static char *describe_wrong_register(const MirCheck *c, const Witness *w) {
  Rewrite wrong = find_wrong_register(c, w);
  Value poison = wrong.to ? 0 : first_poison(c, w);
  const MirInstruction *last = origin_of(c, last_resort(w));
  if (poison)
    return format_string("`%s` breaks what it claims, and gives poison", origin_of(c, poison)->line);
  if (!wrong.to)
    return last ? format_string("no one register is wrong before `%s`", last->line) : NULL;
  Buffer text = {0};
  buffer_printf(&text, "`%s` gives ", origin_of(c, wrong.to)->line);
  add_value(&text, w, TARGET, wrong.to);
  buffer_add(&text, ", but in the source `");
  ir_display_instruction(&text, c->source, wrong.from);
  buffer_add(&text, "` is ");
  add_value(&text, w, SOURCE, wrong.from);
  return buffer_release(&text);
}

static void describe_target(const MirCheck *c, const Witness *w, Counterexample *shown) {
  const Run *run = witness_run(w, TARGET);
  if (run->end != RUN_UNDEFINED || !origin_of(c, run->at))
    return;
  free(shown->target);
  shown->target = format_string("undefined behaviour at `%s`: %s", origin_of(c, run->at)->line, run->problem);
}

// The counterexample is found again, so that the witness has the run that is shown.
char *mir_explain(MirCheck *c, Checker *checker) {
  Aim usual = checker->options.aim;
  checker->options.aim = AIM_REFUTE_BY_RUNNING;
  model_assign(&checker->last_counterexample, &c->counterexample, NULL);
  Witness *w = witness_find(checker, c->source, c->exact.function);
  checker->options.aim = usual;
  if (!w)
    w = witness_find(checker, c->source, c->exact.function);
  if (!w)
    return NULL;
  WrongFlag wrong = find_wrong_flag(c, w);
  if (c->outcome.counterexample) {
    char *first = wrong.value ? describe_wrong_flag(c, w, wrong) : describe_wrong_register(c, w);
    outcome_free(&(Outcome){.counterexample = c->outcome.counterexample});
    c->outcome.reason = w->replay.difference.reason;
    Counterexample *shown = c->outcome.counterexample = replay_describe(&w->replay);
    free(shown->first_difference);
    shown->first_difference = first;
    shown->culprit = 0;
    describe_target(c, w, shown);
  }
  witness_free(w);
  if (!wrong.value)
    return NULL;
  c->outcome.reason = REASON_POISON;
  return format_string("%s on %s", flag_spelling((Flag)wrong.flag), origin_of(c, wrong.value)->opcode);
}
