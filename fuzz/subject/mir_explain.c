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
  if (c->request.drops_flags || (!c->is_right_without_flags && fails_with_only(c, w, 0, 0)))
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

// From the likeliest way in which a value of the target stands for one of the source.
typedef enum { BY_OPERATION, BY_ABSENCE, BY_NOTHING, KINSHIP_COUNT } Kinship;

static bool is_same_operation(const MirCheck *c, Rewrite r) {
  if (ir_op(c->source, r.from) == OP_LOAD)
    return origin_of(c, r.to)->accesses.count && id_list_contains(&c->exact.registers, r.to);
  Opcode op = ir_op(c->source, r.from);
  return op == ir_op(c->exact.function, r.to) && opcode_table[op].form != FORM_CAST;
}

static Value register_for(const MirCheck *c, const Witness *w, Value wanted, Kinship kinship, unsigned *patches) {
  VEC_EACH (v, &c->exact.registers)
    if (kinship == BY_ABSENCE && is_known_integer(w, TARGET, *v) && holds(w, *v, wanted))
      return 0;
  VEC_EACH (step, &witness_run(w, TARGET)->trace) {
    Rewrite r = {wanted, step->instruction};
    if (is_known_integer(w, TARGET, r.to) && origin_of(c, r.to) && !holds(w, r.to, wanted) &&
        ir_bits(c->exact.function, r.to) >= ir_bits(c->source, wanted) &&
        (kinship == BY_OPERATION ? is_same_operation(c, r) : id_list_contains(&c->exact.registers, r.to)) &&
        ++*patches < MAX_PATCHES && (is_cured_by(w, r, false) || is_cured_by(w, r, true)))
      return r.to;
  }
  return 0;
}

// The source's first value that some register would mend the run by holding.
static Rewrite find_wrong_register(const MirCheck *c, const Witness *w) {
  unsigned patches = 0;
  for (Kinship kinship = 0; kinship < KINSHIP_COUNT; kinship++) {
    VEC_EACH (step, &witness_run(w, SOURCE)->trace) {
      Rewrite r = {step->instruction, 0};
      if (is_known_integer(w, SOURCE, r.from) && !witness_is_poison(w, SOURCE, r.from) &&
          (r.to = register_for(c, w, r.from, kinship, &patches)))
        return r;
    }
  }
  return (Rewrite){0};
}

// Where the source has poison too, the target's may be harmless, unless that is what shows.
static Value first_poison(const MirCheck *c, const Witness *w) {
  VEC_EACH (step, &witness_run(w, SOURCE)->trace)
    if (w->replay.difference.reason != REASON_POISON && witness_is_poison(w, SOURCE, step->instruction))
      return 0;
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
  else if (ir_bits(w->functions[side], v) == 1)
    buffer_add(out, witness_scalar(w, side, v).bits ? "true" : "false");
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
  Value poison = first_poison(c, w);
  if (poison)
    return format_string("`%s` gives poison", origin_of(c, poison)->line);
  Rewrite wrong = find_wrong_register(c, w);
  const MirInstruction *last = origin_of(c, last_resort(w));
  if (!wrong.to)
    return last ? format_string("it shows at `%s`", last->line) : NULL;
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
  bool is_assumed = ir_op(c->exact.function, run->at) == OP_ASSUME;
  shown->target = format_string("undefined behaviour at `%s`: %s", origin_of(c, run->at)->line,
                                is_assumed ? "it traps, or its address is less aligned than it says" : run->problem);
}

char *mir_explain(MirCheck *c) {
  const Witness *w = c->witness;
  Counterexample *shown = c->outcome.counterexample;
  WrongFlag wrong = w ? find_wrong_flag(c, w) : (WrongFlag){0};
  if (shown) {
    free(shown->first_difference);
    shown->first_difference = NULL;
    shown->culprit = 0;
  }
  if (shown && w) {
    shown->first_difference = wrong.value ? describe_wrong_flag(c, w, wrong) : describe_wrong_register(c, w);
    describe_target(c, w, shown);
  }
  if (!wrong.value)
    return NULL;
  c->outcome.reason = REASON_POISON;
  return format_string("%s on %s", flag_spelling((Flag)wrong.flag), origin_of(c, wrong.value)->opcode);
}
