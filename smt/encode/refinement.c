// The condition under which the target does something that the source does not.
#include "smt/encode/function.h"

#include "smt/promises.h"

enum { MAX_EVENT_PAIRS = 20000, MAX_COMPARED_BYTES = 20000, MAX_DISJOINT_OBJECTS = 40 };

// Two draws tell an undef from a frozen value. They are not enough if the source has both.
static Term value_refines(Refinement *r, Symbolic source, Symbolic target) {
  Encoder *e = &r->encoder;
  Behaviour *from = &r->sides[SOURCE], *to = &r->sides[TARGET];
  bool varies = symbolic_has_undef(e, target);
  if (varies && from->freezes && symbolic_has_undef(e, source))
    from->inexact = "undef beside a frozen value";
  Term holds = TERM_TRUE;
  for (unsigned draw = 0; draw < 1U + (varies && from->freezes); draw++) {
    Symbolic drawn = behaviour_pin(from, source);
    holds = term_and(e->terms, holds, symbolic_refines(e, drawn, behaviour_pin(to, target)));
  }
  return holds;
}

static Term byte_refines(Refinement *r, const uint32_t write_counts[2], Term object, Term address, bool at_return) {
  Encoder *e = &r->encoder;
  Terms *terms = e->terms;
  Term visible = at_return ? term_with(terms, T_ULT, object, OBJECT_FIRST_LOCAL) : object_is_shared(e, object);
  if (visible == TERM_FALSE)
    return TERM_TRUE;
  Symbolic bytes[2];
  for (Side side = SOURCE; side <= TARGET; side++) {
    Cell byte = memory_byte(&r->sides[side], write_counts[side], object, address);
    bytes[side] = symbolic_new(e, type_int(8), &byte);
  }
  return term_implies(terms, visible, value_refines(r, bytes[SOURCE], bytes[TARGET]));
}

static Term memory_refines(Refinement *r, const uint32_t write_counts[2], bool at_return) {
  Terms *terms = r->encoder.terms;
  if (!write_counts[SOURCE] && !write_counts[TARGET])
    return TERM_TRUE;
  // One unknown byte stands for all, unless the source could then choose after seeing which it is.
  if (!r->sides[SOURCE].choices.count && !r->sides[SOURCE].undef_count && !r->encoder.world->locals.count)
    return byte_refines(r, write_counts, term_symbol(terms, ASK_PROBE, 0, OBJECT_BITS),
                        term_symbol(terms, ASK_PROBE, 1, r->encoder.world->pointer_bits), at_return);
  Term holds = TERM_TRUE;
  Map compared = {0};
  for (Side side = SOURCE; side <= TARGET; side++) {
    for (uint32_t i = 0; i < write_counts[side] && !r->sides[SOURCE].unsupported; i++) {
      Write write = r->sides[side].writes.items[i];
      r->bytes_compared += write_counts[SOURCE] + write_counts[TARGET] > 64 ? 8 : 1;
      if (r->bytes_compared > MAX_COMPARED_BYTES)
        r->sides[SOURCE].unsupported = "too many stores to compare";
      if (!write.epoch && map_add(&compared, key_pair(write.object, write.address)))
        holds = term_and(terms, holds, byte_refines(r, write_counts, write.object, write.address, at_return));
    }
  }
  map_free(&compared);
  return holds;
}

static Term event_refines(Refinement *r, const Event *source, const Event *target) {
  Terms *terms = r->encoder.terms;
  Term together =
      term_and(terms, term_and(terms, source->guard, target->guard), term_equal(terms, source->epoch, target->epoch));
  if (together == TERM_FALSE || !same_event(r->encoder.world, source->instruction, target->instruction))
    return term_not(terms, together);
  bool sees_memory = source->sees_memory || target->sees_memory;
  Term holds = sees_memory || source->unwinds
                   ? memory_refines(r, (uint32_t[]){source->write_count, target->write_count}, !sees_memory)
                   : TERM_TRUE;
  for (uint32_t i = 0; i < source->operand_count; i++)
    holds = term_and(terms, holds,
                     value_refines(r, r->sides[SOURCE].event_operands.items[source->first_operand + i],
                                   r->sides[TARGET].event_operands.items[target->first_operand + i]));
  return term_implies(terms, together, holds);
}

static Term observations_refine(Refinement *r) {
  Terms *terms = r->encoder.terms;
  Behaviour *source = &r->sides[SOURCE], *target = &r->sides[TARGET];
  if ((uint64_t)source->events.count * target->events.count > MAX_EVENT_PAIRS)
    source->unsupported = "too many calls to encode whole";
  Term holds = term_and(terms, term_equal(terms, source->epoch, target->epoch),
                        term_equal(terms, source->returns, target->returns));
  VEC_EACH (from, &source->events)
    VEC_EACH (to, &target->events)
      if (!source->unsupported)
        holds = term_and(terms, holds, event_refines(r, from, to));
  Term final = memory_refines(r, (uint32_t[]){source->writes.count, target->writes.count}, true);
  if (source->result.type.kind && target->result.type.kind)
    final = term_and(terms, final, value_refines(r, source->result, target->result));
  return term_and(terms, holds, term_implies(terms, source->returns, final));
}

static bool is_variable(const Encoder *e, Term object) {
  if (!term_is_constant(e->terms, object))
    return false;
  const Global *global = world_global(e->world, (uint32_t)term_value(e->terms, object));
  return global ? global->is_label || (!global->constant && !global->may_be_larger && global->size)
                : world_local(e->world, (uint32_t)term_value(e->terms, object)) != NULL;
}

// A proof may only rely on objects that certainly live side by side.
static Term objects_are_disjoint(Encoder *e, Purpose purpose) {
  Terms *terms = e->terms;
  Term holds = TERM_TRUE;
  for (uint32_t i = 0; i < MIN(e->objects.count, MAX_DISJOINT_OBJECTS); i++) {
    if (purpose == TO_REFUTE)
      holds = term_and(terms, holds,
                       term_with(terms, T_ULT, e->objects.items[i], OBJECT_FIRST_LOCAL + e->world->locals.count));
    for (uint32_t k = 0; k < i; k++) {
      Term a = e->objects.items[i], b = e->objects.items[k];
      if (purpose == TO_PROVE && !(is_variable(e, a) && is_variable(e, b)))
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

static bool has_opcode(const Function *f, Opcode op) {
  VEC_EACH (node, &f->nodes)
    if (node->is.op == op && node->state != NODE_ERASED)
      return true;
  return false;
}

// The layout must not depend on a choice of the source, or the source could choose one that is impossible.
static void forget_chosen_objects(Encoder *e) {
  for (uint32_t i = e->objects.count; i--;)
    if (term_node(e->terms, e->objects.items[i])->has_source_choice ||
        term_node(e->terms, e->objects.items[i])->has_undef)
      vec_remove(&e->objects, i);
}

void encode_refinement(Refinement *r, Terms *terms, const World *world, Purpose purpose, unsigned iterations) {
  *r = (Refinement){0};
  Encoder *e = &r->encoder;
  Behaviour *source = &r->sides[SOURCE], *target = &r->sides[TARGET];
  encoder_begin(e, terms, world);
  encode_function(source, e, SOURCE, purpose, iterations);
  encode_function(target, e, TARGET, purpose, iterations);
  if (source->unsupported || target->unsupported)
    return;
  Term differs = term_and(terms, term_not(terms, target->unfinished), term_not(terms, observations_refine(r)));
  r->violation = term_and(terms, term_not(terms, term_or(terms, source->ub, source->unfinished)),
                          term_or(terms, target->ub, differs));
  for (uint32_t i = 0; i < world->globals.count; i++)
    object_base(e, object_constant(e, OBJECT_FIRST_GLOBAL + i));
  forget_chosen_objects(e);
  r->given = term_and(terms, encode_layout(e), objects_are_disjoint(e, purpose));
  if (has_opcode(world->functions[TARGET], OP_INTTOPTR) && !term_node(terms, source->holders)->has_source_choice)
    r->given = term_and(terms, r->given, source->holders);
}

Term refinement_with_mirrored_choices(Refinement *r) {
  Terms *terms = r->encoder.terms;
  const IdList *theirs = &r->sides[TARGET].choices;
  uint32_t next[MAX_BITS + 1] = {0}; // by width
  Map mirrored = {0};
  VEC_EACH (choice, &r->sides[SOURCE].choices) {
    unsigned bits = term_bits(terms, *choice);
    while (next[bits] < theirs->count && term_bits(terms, theirs->items[next[bits]]) != bits)
      next[bits]++;
    map_put(&mirrored, *choice,
            next[bits] < theirs->count ? theirs->items[next[bits]++] : term_constant(terms, bits, 0));
  }
  Term violation = mirrored.count ? term_substitute(terms, r->violation, &mirrored) : r->violation;
  map_free(&mirrored);
  return violation;
}

void refinement_free(Refinement *r) {
  behaviour_free(&r->sides[SOURCE]);
  behaviour_free(&r->sides[TARGET]);
  encoder_free(&r->encoder);
}
