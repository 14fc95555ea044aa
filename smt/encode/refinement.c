// The condition under which the target does something that the source does not.
#include "smt/encode/function.h"

#include "smt/model/attributes.h"

enum { MAX_EVENT_PAIRS = 20000, MAX_COMPARED_BYTES = 20000, MAX_DISJOINT_OBJECTS = 40 };

// Only the solver can say that no choice of the source will do, so it must not rule one out by a difference of
// provenance that the interpreter would not report.
static Symbolic with_doubtful_provenance_of(Encoder *e, Symbolic source, Symbolic target) {
  Terms *terms = e->terms;
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(source.type); i++) {
    scalars[i] = symbolic_scalar(e, source, i);
    Term own = scalars[i].object, other = symbolic_scalar(e, target, i).object;
    if (!own)
      continue;
    Term from_integer =
        term_or(terms, term_with(terms, T_EQ, own, OBJECT_INTEGER), term_with(terms, T_EQ, other, OBJECT_INTEGER));
    Term allocas = term_and(terms, object_is_local(e, own), object_is_local(e, other));
    Term doubtful = term_or(terms, term_or(terms, from_integer, allocas), term_with(terms, T_EQ, own, OBJECT_NONE));
    scalars[i].object = term_ite(terms, doubtful, other, own);
  }
  return symbolic_new(e, source.type, scalars);
}

// Two draws tell an undef from a frozen value. They are not enough if the source has both.
static Term value_refines(Refinement *r, Symbolic source, Symbolic target) {
  Encoder *e = &r->encoder;
  Behaviour *from = &r->sides[SOURCE], *to = &r->sides[TARGET];
  bool varies = symbolic_has_undef(e, target);
  if (varies && from->freezes && symbolic_has_undef(e, source))
    from->proof_approximation = behaviour_obstacle(from, "undef beside a frozen value");
  Term holds = TERM_TRUE;
  for (unsigned draw = 0; draw < 1U + (varies && from->freezes); draw++) {
    Symbolic drawn = behaviour_pin(from, source), shown = behaviour_pin(to, target);
    bool lenient = from->purpose == TO_REFUTE && from->choices.count;
    Symbolic allowed = lenient ? with_doubtful_provenance_of(e, drawn, shown) : drawn;
    holds = term_and(e->terms, holds, symbolic_refines(e, allowed, shown));
    for (unsigned i = 0; from->choices.count && i < type_scalars(source.type); i++)
      vec_push(&r->wishes, (Wish){symbolic_scalar(e, drawn, i), symbolic_scalar(e, shown, i)});
  }
  return holds;
}

// A caller sees its own memory when the function returns, which is when `event` is NULL, or unwinds.
static Term is_visible(Refinement *r, const Event *event, bool sees_memory, Term object, Term address) {
  Encoder *e = &r->encoder;
  Terms *terms = e->terms;
  Term to_caller = !event || event->unwinds ? term_not(terms, object_is_local(e, object)) : TERM_FALSE;
  if (!sees_memory || to_caller == TERM_TRUE || object_is_shared(e, object) == TERM_FALSE)
    return to_caller;
  Term hidden = hidden_from_event(&r->sides[SOURCE], event, object, address);
  return hidden == TERM_FALSE
             ? object_is_shared(e, object)
             : term_or(terms, to_caller, term_and(terms, object_is_shared(e, object), term_not(terms, hidden)));
}

typedef struct {
  uint32_t write_counts[2];
  const Event *event; // of the source
  bool sees_memory;
} Moment;

static Term byte_refines(Refinement *r, const Moment *moment, Term object, Term address) {
  const uint32_t *write_counts = moment->write_counts;
  Encoder *e = &r->encoder;
  Terms *terms = e->terms;
  Term visible = is_visible(r, moment->event, moment->sees_memory, object, address);
  if (visible == TERM_FALSE)
    return TERM_TRUE;
  SymbolicScalar bytes[2];
  for (Side side = SOURCE; side <= TARGET; side++)
    bytes[side] = memory_byte(&r->sides[side], write_counts[side], object, address);
  // An undef byte may turn out to be part of a pointer.
  if (r->sides[SOURCE].purpose == TO_REFUTE && term_node(terms, bytes[SOURCE].bits)->has_undef)
    bytes[SOURCE].object = bytes[TARGET].object;
  Symbolic source = symbolic_new(e, type_int(8), &bytes[SOURCE]);
  Term holds = value_refines(r, source, symbolic_new(e, type_int(8), &bytes[TARGET]));
  // The same bits are not the same value if they were stored as parts of different odd widths.
  if (r->sides[SOURCE].purpose == TO_PROVE &&
      (memory_has_pieces(&r->sides[SOURCE]) || memory_has_pieces(&r->sides[TARGET]))) {
    Term own = memory_piece(&r->sides[TARGET], write_counts[TARGET], object, address);
    Term alike = term_equal(terms, own, memory_piece(&r->sides[SOURCE], write_counts[SOURCE], object, address));
    holds = term_and(terms, holds, term_or(terms, alike, term_with(terms, T_EQ, own, NOT_STORED)));
  }
  return term_implies(terms, visible, holds);
}

static Term memory_refines(Refinement *r, const Moment *moment) {
  const uint32_t *write_counts = moment->write_counts;
  Terms *terms = r->encoder.terms;
  Behaviour *source = &r->sides[SOURCE];
  if (!write_counts[SOURCE] && !write_counts[TARGET])
    return TERM_TRUE;
  // One unknown byte stands for all, unless the source could then choose after seeing which it is.
  // Only a choice that lasts ties one byte to another.
  bool has_ranges = memory_has_ranges(source) || memory_has_ranges(&r->sides[TARGET]);
  if (has_ranges && source->freezes)
    source->proof_approximation = behaviour_obstacle(source, "a long memset or memcpy beside a frozen value or a NaN");
  if (has_ranges || (!source->choices.count && !source->undef_count && !r->encoder.context->locals.count))
    return byte_refines(r, moment, term_symbol(terms, SYMBOL_PROBE, PROBE_OBJECT, OBJECT_BITS),
                        term_symbol(terms, SYMBOL_PROBE, PROBE_ADDRESS, r->encoder.context->pointer_bits));
  Term holds = TERM_TRUE;
  Map compared = {0};
  for (Side side = SOURCE; side <= TARGET; side++) {
    for (uint32_t i = 0; i < write_counts[side] && !r->sides[SOURCE].unsupported; i++) {
      Write write = r->sides[side].writes.items[i];
      r->bytes_compared += write_counts[SOURCE] + write_counts[TARGET] > 64 ? 8 : 1;
      if (r->bytes_compared > MAX_COMPARED_BYTES)
        r->sides[SOURCE].unsupported = "too many stores to compare";
      if (!write.epoch && map_add(&compared, key_pair(write.object, write.address)))
        holds = term_and(terms, holds, byte_refines(r, moment, write.object, write.address));
    }
  }
  map_free(&compared);
  return holds;
}

static Term event_refines(Refinement *r, const Event *source, const Event *target) {
  Terms *terms = r->encoder.terms;
  Term together =
      term_and(terms, term_and(terms, source->guard, target->guard), term_equal(terms, source->epoch, target->epoch));
  if (together == TERM_FALSE || !same_event(r->encoder.context, source->instruction, target->instruction))
    return term_not(terms, together);
  bool sees_memory = source->sees_memory || target->sees_memory;
  Term holds = sees_memory || source->unwinds
                   ? memory_refines(r, &(Moment){{source->write_count, target->write_count}, source, sees_memory})
                   : TERM_TRUE;
  for (uint32_t i = 0; i < source->operand_count; i++)
    holds = term_and(terms, holds,
                     value_refines(r, r->sides[SOURCE].event_operands.items[source->first_operand + i],
                                   r->sides[TARGET].event_operands.items[target->first_operand + i]));
  return term_implies(terms, together, holds);
}

// A store that the source does not make may race with another thread, even if it writes what was there.
static Term invents_no_store(Refinement *r) {
  Terms *terms = r->encoder.terms;
  Term holds = TERM_TRUE;
  VEC_EACH (write, &r->sides[TARGET].writes) {
    if (write->epoch || r->sides[SOURCE].unsupported)
      continue;
    Write byte = *write;
    Term is_shared = term_and(terms, write->guard, object_is_shared(&r->encoder, write->object));
    if (write->length) {
      Term offset = term_symbol(terms, SYMBOL_PROBE, PROBE_OFFSET, r->encoder.context->pointer_bits);
      byte.address = term_binary(terms, T_ADD, write->address, offset);
      is_shared = term_and(terms, is_shared, term_binary(terms, T_ULT, offset, write->length));
    }
    if (is_shared != TERM_FALSE)
      holds = term_and(terms, holds, term_implies(terms, is_shared, memory_is_written(&r->sides[SOURCE], &byte)));
  }
  return holds;
}

// `in_step`: the target makes each event that the source makes after a choice and before it is undefined.
static Term observations_refine(Refinement *r, Term *in_step) {
  Terms *terms = r->encoder.terms;
  Behaviour *source = &r->sides[SOURCE], *target = &r->sides[TARGET];
  if ((uint64_t)source->events.count * target->events.count > MAX_EVENT_PAIRS)
    source->unsupported = "too many calls to encode whole";
  Term holds = term_and(terms, term_equal(terms, source->epoch, target->epoch),
                        term_equal(terms, source->returns, target->returns));
  *in_step = TERM_TRUE;
  VEC_EACH (from, &source->events) {
    Term matches = TERM_TRUE;
    for (uint32_t i = 0; i < target->events.count && !source->unsupported; i++)
      matches = term_and(terms, matches, event_refines(r, from, &target->events.items[i]));
    holds = term_and(terms, holds, matches);
    if (from->follows_choice)
      *in_step = term_and(terms, *in_step,
                          term_implies(terms, term_and(terms, from->guard, term_not(terms, from->ub_before)),
                                       term_and(terms, matches, term_at_most(terms, from->epoch, target->epoch))));
  }
  Term final = memory_refines(r, &(Moment){{source->writes.count, target->writes.count}, NULL, false});
  if (source->result.type.kind && target->result.type.kind)
    final = term_and(terms, final, value_refines(r, source->result, target->result));
  return term_and(terms, holds, term_implies(terms, source->returns, final));
}

// The sides on which the object is there from entry to return, at an address of its own.
static unsigned sides_holding(const Encoder *e, Term object) {
  if (!term_is_constant(e->terms, object))
    return 0;
  const Global *global = context_global(e->context, (uint32_t)term_value(e->terms, object));
  const Local *local = context_local(e->context, (uint32_t)term_value(e->terms, object));
  if (global)
    return global->is_label || (!global->constant && !global->may_be_larger && !global->unnamed_addr && global->size)
               ? 1U << SOURCE | 1U << TARGET
               : 0;
  unsigned sides = 0;
  for (Side side = SOURCE; local && !local->starts_dead[SOURCE] && !local->starts_dead[TARGET] && side <= TARGET;
       side++)
    if (local->allocas[side] && ir_is_static_alloca(e->context->functions[side], local->allocas[side]))
      sides |= 1U << side;
  return sides;
}

// If they did not, saying that they lie apart would be an assumption that nothing satisfies.
static bool objects_fit(const PairContext *context) {
  Bits needed = 0;
  VEC_EACH (global, &context->globals)
    needed += global->size + ((Bits)1 << global->align_log2);
  VEC_EACH (local, &context->locals)
    needed += local->size + ((Bits)1 << local->align_log2);
  return needed <= bits_signed_max(context->pointer_bits);
}

// A proof may only rely on objects that certainly live side by side.
static Term objects_are_disjoint(Encoder *e, Purpose purpose) {
  Terms *terms = e->terms;
  Term holds = TERM_TRUE;
  if (purpose == TO_PROVE && !objects_fit(e->context))
    return holds;
  for (uint32_t i = 0; i < MIN(e->objects.count, MAX_DISJOINT_OBJECTS); i++) {
    if (purpose == TO_REFUTE)
      holds = term_and(terms, holds,
                       term_with(terms, T_ULT, e->objects.items[i], OBJECT_FIRST_LOCAL + e->context->locals.count));
    for (uint32_t k = 0; k < i; k++) {
      Term a = e->objects.items[i], b = e->objects.items[k];
      if (purpose == TO_PROVE && !(sides_holding(e, a) & sides_holding(e, b)))
        continue;
      Term a_end = term_binary(terms, T_ADD, object_base(e, a), object_size(e, a)),
           b_end = term_binary(terms, T_ADD, object_base(e, b), object_size(e, b));
      Term apart =
          term_or(terms, term_at_most(terms, a_end, object_base(e, b)), term_at_most(terms, b_end, object_base(e, a)));
      holds = term_and(terms, holds, term_or(terms, term_equal(terms, a, b), apart));
    }
  }
  return holds;
}

// The layout must not depend on a choice of the source, or the source could choose one that is impossible.
static void forget_chosen_objects(Encoder *e) {
  for (uint32_t i = e->objects.count; i--;)
    if (term_node(e->terms, e->objects.items[i])->has_source_choice ||
        term_node(e->terms, e->objects.items[i])->has_undef)
      vec_remove(&e->objects, i);
}

void encode_refinement(Refinement *r, Terms *terms, const PairContext *context, Purpose purpose, unsigned iterations) {
  *r = (Refinement){0};
  Encoder *e = &r->encoder;
  Behaviour *source = &r->sides[SOURCE], *target = &r->sides[TARGET];
  encoder_begin(e, terms, context);
  encode_function(source, e, SOURCE, purpose, iterations);
  encode_target(target, source, iterations);
  if (source->unsupported || target->unsupported)
    return;
  Term in_step;
  Term differs =
      term_and(terms, term_not(terms, target->unfinished), term_not(terms, observations_refine(r, &in_step)));
  r->violation = term_and(terms, term_not(terms, term_or(terms, source->ub, source->unfinished)),
                          term_or(terms, target->ub, differs));
  // A callee's answer is to the call that the target makes. The source may not choose to make another, and then be
  // undefined because of that answer.
  r->ub_excuses_all = purpose != TO_PROVE || in_step == TERM_TRUE || !term_node(terms, source->ub)->has_source_choice;
  if (!r->ub_excuses_all)
    r->violation = term_or(terms, r->violation,
                           term_and(terms, term_not(terms, term_or(terms, source->unfinished, target->unfinished)),
                                    term_not(terms, in_step)));
  r->invented_store = purpose == TO_PROVE
                          ? term_and(terms, term_not(terms, term_or(terms, source->ub, source->unfinished)),
                                     term_not(terms, invents_no_store(r)))
                          : TERM_FALSE;
  // It is an easier query on its own, unless the source must answer both with the same choices.
  if (term_node(terms, r->invented_store)->has_source_choice) {
    r->violation = term_or(terms, r->violation, r->invented_store);
    r->invented_store = TERM_FALSE;
  }
  for (uint32_t i = 0; i < context->globals.count; i++)
    object_base(e, object_constant(e, OBJECT_FIRST_GLOBAL + i));
  forget_chosen_objects(e);
  r->given = term_and(terms, encode_layout(e), objects_are_disjoint(e, purpose));
  if (ir_has_opcode(context->functions[TARGET], OP_INTTOPTR) && !term_node(terms, source->holders)->has_source_choice)
    r->given = term_and(terms, r->given, source->holders);
}

void refinement_free(Refinement *r) {
  behaviour_free(&r->sides[SOURCE]);
  behaviour_free(&r->sides[TARGET]);
  encoder_free(&r->encoder);
  vec_free(&r->wishes);
}
