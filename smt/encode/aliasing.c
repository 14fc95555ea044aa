// What noalias, readonly, captures, memory(...) and aliasing metadata let a proof assume of the source: it is undefined
// where accesses meet that they keep apart. Leaving any of this out can only lose a proof.
#include "smt/encode/function.h"

#include "smt/model/flow.h"
#include "smt/model/tags.h"

enum { MAX_PAIRS = 4000, MAX_GUARDED_BYTES = 64 };

// A pointer through which alone its bytes may be reached: a noalias argument, or an alloca.
typedef struct {
  Value root;
  Flow flow;
  bool is_constant; // nothing writes those bytes
} Owner;

typedef struct Aliasing {
  VEC(Owner) owners;
  IdList owner_of; // by access: 1 + the place of its owner, or 0
  bool declares_scopes;
} Aliasing;

static const Function *function_of(const Behaviour *b) { return b->encoder->context->functions[b->side]; }

static uint32_t find_owner(Aliasing *a, const Function *f, Value root) {
  const char *words = ir_text(f, ir_attributes(f, root)->unmodelled);
  if (ir_op(f, root) != OP_ALLOCA && !(ir_op(f, root) == OP_ARGUMENT && words_find(words, "noalias")))
    return 0;
  for (uint32_t i = 0; i < a->owners.count; i++)
    if (a->owners.items[i].root == root)
      return i + 1;
  vec_push(&a->owners, (Owner){root, flow_of(f, root), !(access_kinds_allowed(words) & MAY_WRITE)});
  return a->owners.count;
}

static const Aliasing *aliasing_of(Behaviour *b) {
  if (b->aliasing)
    return b->aliasing;
  const Function *f = function_of(b);
  Aliasing *a = b->aliasing = NEW(Aliasing, 1);
  VEC_EACH (access, &b->accesses) {
    Value root = pointer_only_root(f, access->pointer);
    vec_push(&a->owner_of, root ? find_owner(a, f, root) : 0);
  }
  a->declares_scopes = declares_scopes(f);
  return a;
}

void aliasing_free(Behaviour *b) {
  if (!b->aliasing)
    return;
  VEC_EACH (owner, &b->aliasing->owners)
    flow_free(&owner->flow);
  vec_free(&b->aliasing->owners);
  vec_free(&b->aliasing->owner_of);
  free(b->aliasing);
}

static const Owner *owner_of(Behaviour *b, const MemoryAccess *access) {
  uint32_t place = aliasing_of(b)->owner_of.items[access - b->accesses.items];
  return place ? &b->aliasing->owners.items[place - 1] : NULL;
}

static bool noalias_keeps_apart(Behaviour *b, const MemoryAccess *owned, const MemoryAccess *other) {
  const Owner *owner = owner_of(b, owned);
  return owner && ir_op(function_of(b), owner->root) == OP_ARGUMENT &&
         !pointer_may_be_based_on(function_of(b), other->pointer, &owner->flow);
}

// A declaration begins its scope afresh, and is an event.
static Term in_one_scope(Behaviour *b, Term epoch, Term other_epoch) {
  return aliasing_of(b)->declares_scopes ? term_equal(b->encoder->terms, epoch, other_epoch) : TERM_TRUE;
}

static Term are_kept_apart(Behaviour *b, const MemoryAccess *one, const MemoryAccess *other) {
  const Function *f = function_of(b);
  if (noalias_keeps_apart(b, one, other) || noalias_keeps_apart(b, other, one))
    return TERM_TRUE;
  if (one->instruction == other->instruction || !has_tags(f, one->instruction) || !has_tags(f, other->instruction))
    return TERM_FALSE;
  if (types_keep_apart(f, one->instruction, other->instruction))
    return TERM_TRUE;
  return scopes_keep_apart(f, one->instruction, other->instruction) ||
                 scopes_keep_apart(f, other->instruction, one->instruction)
             ? in_one_scope(b, one->epoch, other->epoch)
             : TERM_FALSE;
}

static bool is_out_of_reach(const Function *f, const Owner *owner, Value event, AccessKind kind) {
  return (owner->is_constant && kind == MAY_WRITE) || flow_is_out_of_reach(f, &owner->flow, event, kind);
}

// A callee that synchronizes may have another thread reach anything.
static Term callee_may_reach(Behaviour *b, const Event *event, AccessKind kind, Term object) {
  Encoder *e = b->encoder;
  const Function *f = function_of(b);
  Value call = event->instruction;
  if (!call_has_word(f, call, "nosync"))
    return TERM_TRUE;
  MemoryEffects effects = instruction_memory_effects(f, call);
  Term reaches = term_truth((effects.kinds[LOCATION_OTHER] | effects.kinds[LOCATION_ERRNO]) & kind);
  for (uint32_t i = 0; i < event->operand_count; i++) {
    Symbolic passed = b->event_operands.items[event->first_operand + i];
    if (!type_may_hold_pointer(e->context->pool, passed.type) || !(operand_access_kinds(f, call, i) & kind))
      continue;
    if (!type_is_scalar_pointer(passed.type) || symbolic_has_undef(e, passed) || b->purpose == TO_SHOW_UNDEFINED)
      return TERM_TRUE;
    reaches = term_or(e->terms, reaches,
                      objects_equal(e, object, object_reached(e, symbolic_scalar(e, passed, 0).object, object)));
  }
  return reaches;
}

// Whether the event must not touch the access's bytes in that way.
static Term is_kept_from(Behaviour *b, const MemoryAccess *access, const Event *event, AccessKind kind) {
  const Function *f = function_of(b);
  const Owner *owner = owner_of(b, access);
  if (owner && is_out_of_reach(f, owner, event->instruction, kind))
    return TERM_TRUE;
  Term by_scope = (ir_operation(f, event->instruction)->effects & EFFECT_CALL) && !b->aliasing->declares_scopes &&
                          scopes_keep_apart(f, access->instruction, event->instruction)
                      ? TERM_TRUE
                      : TERM_FALSE;
  return term_or(b->encoder->terms, by_scope,
                 term_not(b->encoder->terms, callee_may_reach(b, event, kind, access->object)));
}

static Term event_writes(Behaviour *b, const MemoryAccess *access, const Event *event) {
  Terms *terms = b->encoder->terms;
  Term writes = TERM_FALSE;
  if (!term_is_constant(terms, access->size) || object_is_shared(b->encoder, access->object) == TERM_FALSE)
    return writes;
  for (unsigned i = 0; i < MIN(term_value(terms, access->size), MAX_GUARDED_BYTES); i++)
    writes = term_or(terms, writes,
                     term_apply(terms, SYMBOL_BYTE_WRITTEN, 0, 1, event->epoch, access->object,
                                term_add_constant(terms, access->address, i)));
  return writes;
}

static bool says_anything(const Behaviour *b) {
  const Function *f = function_of(b);
  bool does = b->events.count || ir_has_trait(f, TAGS_ACCESS);
  VEC_EACH (argument, &f->arguments)
    does |= (ir_attributes(f, *argument)->traits & GOVERNS_NEIGHBOURS) != 0;
  return does;
}

Term aliasing_is_broken(Behaviour *source) {
  Encoder *e = source->encoder;
  Terms *terms = e->terms;
  Term broken = TERM_FALSE;
  uint32_t pairs = 0;
  if (!says_anything(source))
    return broken;
  VEC_EACH (one, &source->accesses) {
    for (const MemoryAccess *other = source->accesses.items; other < one && pairs < MAX_PAIRS; other++) {
      Term shared = one->writes || other->writes ? objects_equal(e, one->object, other->object) : TERM_FALSE;
      pairs += shared != TERM_FALSE;
      Term apart = shared == TERM_FALSE ? TERM_FALSE : are_kept_apart(source, one, other);
      if (apart == TERM_FALSE)
        continue;
      Term meet = term_and(terms, shared, ranges_overlap(e, one->address, one->size, other->address, other->size));
      broken = term_or(terms, broken,
                       term_and(terms, term_and(terms, one->guard, other->guard), term_and(terms, apart, meet)));
    }
    for (uint32_t i = 0; i < source->events.count && pairs++ < MAX_PAIRS; i++) {
      const Event *event = &source->events.items[i];
      Term kept = event->writes ? is_kept_from(source, one, event, MAY_WRITE) : TERM_FALSE;
      if (kept != TERM_FALSE)
        broken = term_or(terms, broken,
                         term_and(terms, term_and(terms, one->guard, event->guard),
                                  term_and(terms, kept, event_writes(source, one, event))));
    }
  }
  return broken;
}

Term hidden_from_event(Behaviour *source, const Event *event, Term object, Term address) {
  Encoder *e = source->encoder;
  Terms *terms = e->terms;
  Term hidden = term_not(terms, callee_may_reach(source, event, MAY_READ, object));
  VEC_EACH (access, &source->accesses) {
    Term same = access->writes ? objects_equal(e, access->object, object) : TERM_FALSE;
    Term kept = same == TERM_FALSE ? TERM_FALSE : is_kept_from(source, access, event, MAY_READ);
    if (kept == TERM_FALSE)
      continue;
    // An alloca is out of reach whether or not the store is made.
    const Owner *owner = owner_of(source, access);
    bool is_private = owner && ir_op(function_of(source), owner->root) == OP_ALLOCA &&
                      term_is_constant(terms, access->object) &&
                      is_out_of_reach(function_of(source), owner, event->instruction, MAY_READ);
    Term is_stored =
        term_and(terms, term_and(terms, access->guard, kept), range_holds(e, access->address, access->size, address));
    hidden = term_or(terms, hidden, term_and(terms, same, is_private ? TERM_TRUE : is_stored));
  }
  return hidden;
}
