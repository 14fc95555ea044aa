// The target's noalias, readonly and aliasing metadata are not encoded. Instead each access that they could govern must
// be one that the source makes too: of the same bytes and kind, through the same argument, with no stronger tags. Then
// whatever breaks one in the target breaks it in the source.
#include "smt/encode/function.h"

#include "smt/model/attributes.h"
#include "smt/model/flow.h"
#include "smt/model/tags.h"

enum { MAX_MATCHES = 100000 };

// Which governed argument a pointer is based on: 1 + its place among them, or one of these.
enum { BASED_ON_NONE = 0, BASIS_UNKNOWN = -1 };

typedef struct {
  Value argument[2];
  Flow flows[2];
} Governed;

typedef struct {
  Refinement *r;
  const Function *const *functions;
  VEC(Governed) governed;
  VEC(int) source_bases; // by access
  bool has_noalias, declares_scopes;
  uint32_t matches;
  Term violation;
  Obstacle why;
} Matching;

static int basis_of(const Matching *m, Side side, Value pointer) {
  const Function *f = m->functions[side];
  if (!m->governed.count || !type_may_hold_pointer(ir_pool(f), ir_type(f, pointer)))
    return BASED_ON_NONE;
  Value root = pointer_only_root(f, pointer);
  int basis = BASED_ON_NONE;
  VEC_EACH (governed, &m->governed) {
    if (root == governed->argument[side])
      return (int)(governed - m->governed.items) + 1;
    if (pointer_may_be_based_on(f, pointer, &governed->flows[side]))
      basis = BASIS_UNKNOWN;
  }
  return basis;
}

static void forbid(Matching *m, Term condition, Value at) {
  if (condition != TERM_FALSE && (m->violation == TERM_FALSE || condition == TERM_TRUE))
    m->why.at = at;
  m->violation = term_or(m->r->encoder.terms, m->violation, condition);
}

static void match_access(Matching *m, const MemoryAccess *own) {
  Encoder *e = &m->r->encoder;
  Terms *terms = e->terms;
  const Function *target = m->functions[TARGET];
  int basis = basis_of(m, TARGET, own->pointer);
  bool is_tagged = has_tags(target, own->instruction);
  if (!is_tagged && basis == BASED_ON_NONE && (!m->has_noalias || object_is_local(e, own->object) == TERM_TRUE))
    return;
  Term offset = term_symbol(terms, SYMBOL_PROBE, PROBE_OFFSET, e->context->pointer_bits), matched = TERM_FALSE;
  Term address = term_binary(terms, T_ADD, own->address, offset);
  const Behaviour *source = &m->r->sides[SOURCE];
  for (uint32_t i = 0; basis != BASIS_UNKNOWN && i < source->accesses.count && m->matches++ < MAX_MATCHES; i++) {
    const MemoryAccess *theirs = &source->accesses.items[i];
    if (theirs->writes != own->writes || m->source_bases.items[i] != basis ||
        (is_tagged && excludes_own_scope(m->functions[SOURCE], theirs->instruction)) ||
        !tags_imply(m->functions[SOURCE], theirs->instruction, target, own->instruction))
      continue;
    Term covers = theirs->address == own->address && theirs->size == own->size
                      ? TERM_TRUE
                      : range_holds(e, theirs->address, theirs->size, address);
    if (m->declares_scopes && has_scopes(target, own->instruction))
      covers = term_and(terms, covers, term_equal(terms, theirs->epoch, own->epoch));
    covers = term_and(terms, covers, objects_equal(e, theirs->object, own->object));
    if (covers == TERM_TRUE && theirs->guard == own->guard)
      return;
    matched = term_or(terms, matched, term_and(terms, theirs->guard, covers));
  }
  forbid(m,
         term_and(terms, term_and(terms, own->guard, term_binary(terms, T_ULT, offset, own->size)),
                  term_not(terms, matched)),
         own->instruction);
}

// A callee must get the same argument as in the source. And poison may be all that keeps its `captures` true.
static Term operand_differs(Matching *m, const Event *theirs, const Event *own, uint32_t index) {
  Encoder *e = &m->r->encoder;
  Behaviour *sides = m->r->sides;
  int basis = basis_of(m, TARGET, ir_operand(m->functions[TARGET], own->instruction, index));
  if (basis == BASIS_UNKNOWN ||
      basis != basis_of(m, SOURCE, ir_operand(m->functions[SOURCE], theirs->instruction, index)))
    return TERM_TRUE;
  if (!(ir_slot_attributes(m->functions[TARGET], own->instruction, index)->traits & BY_CAPTURE))
    return TERM_FALSE;
  Symbolic from = behaviour_pin(&sides[SOURCE], sides[SOURCE].event_operands.items[theirs->first_operand + index]),
           to = behaviour_pin(&sides[TARGET], sides[TARGET].event_operands.items[own->first_operand + index]);
  return term_not(e->terms, symbolic_refines(e, to, from));
}

static void match_event(Matching *m, const Event *own) {
  Terms *terms = m->r->encoder.terms;
  if (ir_op(m->functions[TARGET], own->instruction) != OP_OPAQUE)
    return;
  VEC_EACH (theirs, &m->r->sides[SOURCE].events) {
    Term together =
        term_and(terms, term_and(terms, theirs->guard, own->guard), term_equal(terms, theirs->epoch, own->epoch));
    if (together == TERM_FALSE || !same_event(m->r->encoder.context, theirs->instruction, own->instruction))
      continue;
    for (uint32_t i = 0; i < own->operand_count; i++)
      forbid(m, term_and(terms, together, operand_differs(m, theirs, own, i)), own->instruction);
  }
}

// Once a governed pointer is in memory or in an integer, a callee could be given it in place of an equal one.
static void forbid_leaks(Matching *m) {
  const Function *f = m->functions[TARGET];
  for (Value v = 1; m->governed.count && v < f->nodes.count; v++) {
    const Operation *operation = ir_operation(f, v);
    bool is_pure_opaque = operation->op == OP_OPAQUE && !(operation->effects & EFFECT_ORDERED);
    if (!ir_is_placed(f, v) || (operation->op != OP_STORE && operation->op != OP_PTRTOINT && !is_pure_opaque &&
                                !operation_calls(operation, CALL_MASKED_STORE)))
      continue;
    for (uint32_t i = 0; i < (is_pure_opaque ? ir_operand_count(f, v) : 1); i++)
      if (basis_of(m, TARGET, ir_operand(f, v, i)) != BASED_ON_NONE)
        forbid(m, TERM_TRUE, v);
  }
}

static void find_governed(Matching *m) {
  const Function *target = m->functions[TARGET];
  for (uint32_t i = 0; i < target->arguments.count; i++) {
    if (!argument_is_governed(target, target->arguments.items[i]))
      continue;
    Governed governed;
    for (Side side = SOURCE; side <= TARGET; side++) {
      governed.argument[side] = m->functions[side]->arguments.items[i];
      governed.flows[side] = flow_of(m->functions[side], governed.argument[side]);
    }
    vec_push(&m->governed, governed);
    m->has_noalias |= (ir_attributes(target, target->arguments.items[i])->traits & GOVERNS_NEIGHBOURS) != 0;
  }
}

// Choices are left open, so that excluding this excludes it for all of them.
Term governed_violation(Refinement *r, Obstacle *why) {
  Terms *terms = r->encoder.terms;
  const Behaviour *source = &r->sides[SOURCE];
  Matching m = {.r = r, .functions = r->encoder.context->functions, .violation = TERM_FALSE};
  m.why = (Obstacle){.what = "noalias, readonly, captures or a tag governs an access or a call that the source may "
                             "not make",
                     .f = m.functions[TARGET]};
  m.declares_scopes = declares_scopes(m.functions[SOURCE]) || declares_scopes(m.functions[TARGET]);
  find_governed(&m);
  VEC_EACH (access, &source->accesses)
    vec_push(&m.source_bases, basis_of(&m, SOURCE, access->pointer));
  forbid_leaks(&m);
  VEC_EACH (access, &r->sides[TARGET].accesses)
    match_access(&m, access);
  VEC_EACH (event, &r->sides[TARGET].events)
    match_event(&m, event);
  VEC_EACH (governed, &m.governed) {
    flow_free(&governed->flows[SOURCE]);
    flow_free(&governed->flows[TARGET]);
  }
  vec_free(&m.governed);
  vec_free(&m.source_bases);
  *why = m.why;
  return term_and(terms, term_not(terms, term_or(terms, source->ub, source->unfinished)), m.violation);
}
