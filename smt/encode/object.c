// Objects: whose they are, whether they live, and which of them an access may reach.
#include "smt/encode/function.h"

enum { MAX_OBJECT_DEPTH = 6 };

// The caller's objects have no top bit, which the forms that they are given show.
static bool is_plainly_callers(const Terms *terms, Term object, unsigned depth) {
  const TermNode *node = term_node(terms, object);
  if (depth > MAX_OBJECT_DEPTH)
    return false;
  switch (node->op) {
  case T_CONSTANT: return node->value < OBJECT_FIRST_LOCAL;
  case T_ZEXT: return true;
  case T_AND: return is_plainly_callers(terms, node->operands[1], depth + 1);
  case T_ITE:
    return is_plainly_callers(terms, node->operands[1], depth + 1) &&
           is_plainly_callers(terms, node->operands[2], depth + 1);
  default: return false;
  }
}

Term object_is_local(Encoder *e, Term object) {
  if (is_plainly_callers(e->terms, object, 0))
    return TERM_FALSE;
  return term_not(e->terms, term_with(e->terms, T_ULT, object, OBJECT_FIRST_LOCAL));
}

Term object_is_alloca(Encoder *e, Term object) {
  Term is_alloca = object_is_local(e, object);
  for (uint32_t i = 0; i < e->context->locals.count; i++)
    if (!e->context->locals.items[i].allocas[SOURCE] && !e->context->locals.items[i].allocas[TARGET])
      is_alloca =
          term_and(e->terms, is_alloca, term_not(e->terms, term_with(e->terms, T_EQ, object, OBJECT_FIRST_LOCAL + i)));
  return is_alloca;
}

Term object_is_shared(Encoder *e, Term object) {
  Term shared = term_not(e->terms, object_is_local(e, object));
  for (uint32_t i = 0; i < e->context->locals.count; i++)
    if (e->context->locals.items[i].escapes)
      shared = term_or(e->terms, shared, term_with(e->terms, T_EQ, object, OBJECT_FIRST_LOCAL + i));
  return shared;
}

Term objects_equal(Encoder *e, Term a, Term b) {
  if (!e->context->locals.count)
    return term_equal(e->terms, a, b);
  Term first = object_is_local(e, a), second = object_is_local(e, b);
  bool are_apart = first != second && term_is_constant(e->terms, first) && term_is_constant(e->terms, second);
  return are_apart ? TERM_FALSE : term_equal(e->terms, a, b);
}

Term object_from_outside(Encoder *e, Term object) {
  return term_ite(e->terms, term_with(e->terms, T_EQ, object, OBJECT_INTEGER), object_constant(e, OBJECT_NONE), object);
}

static Term is_global(Encoder *e, Term object) {
  return term_with(e->terms, T_ULT, term_with(e->terms, T_SUB, object, OBJECT_FIRST_GLOBAL), e->context->globals.count);
}

static Term is_constant_global(Encoder *e, Term object) {
  Term is_constant = TERM_FALSE;
  for (uint32_t i = 0; i < e->context->globals.count; i++)
    if (e->context->globals.items[i].constant)
      is_constant = term_or(e->terms, is_constant, term_with(e->terms, T_EQ, object, OBJECT_FIRST_GLOBAL + i));
  return is_constant;
}

static Term is_read_only(Encoder *e, Term object) {
  Terms *terms = e->terms;
  Term read_only = term_and(terms, term_not(terms, term_or(terms, object_is_local(e, object), is_global(e, object))),
                            term_apply(terms, SYMBOL_OBJECT_READ_ONLY, 0, 1, object, 0, 0));
  return term_or(terms, read_only, is_constant_global(e, object));
}

static Term is_private_copy(const Behaviour *b, Term object) {
  Terms *terms = b->encoder->terms;
  Term is_copy = TERM_FALSE;
  VEC_EACH (copy, &b->copies)
    is_copy = term_or(terms, is_copy, term_equal(terms, object, *copy));
  return is_copy;
}

Term object_is_writable_by_events(const Behaviour *b, Term object) {
  Encoder *e = b->encoder;
  return term_and(e->terms, object_is_shared(e, object),
                  term_not(e->terms, term_or(e->terms, is_read_only(e, object), is_private_copy(b, object))));
}

// The target's event is the source's, so it frees nothing where the source's attributes say so.
static Term may_free(const Behaviour *b, const Event *event) {
  Terms *terms = b->encoder->terms;
  Term frees = event->guard;
  for (uint32_t i = 0; b->source && i < b->source->events.count; i++) {
    const Event *theirs = &b->source->events.items[i];
    if (!theirs->frees)
      frees = term_and(terms, frees,
                       term_not(terms, term_and(terms, theirs->guard, term_equal(terms, theirs->epoch, event->epoch))));
  }
  return frees;
}

static Term is_freed(Behaviour *b, Term object) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  Term freed = term_apply(terms, SYMBOL_OBJECT_DANGLING, 0, 1, object, 0, 0);
  VEC_EACH (event, &b->events)
    if (event->frees)
      freed = term_or(terms, freed,
                      term_and(terms, term_and(terms, may_free(b, event), term_not(terms, is_private_copy(b, object))),
                               term_apply(terms, SYMBOL_OBJECT_FREED, 0, 1, event->epoch, object, 0)));
  return term_and(terms, term_not(terms, term_or(terms, object_is_local(e, object), is_global(e, object))), freed);
}

// A pointer that is made from an integer reaches whatever lives at the address that it has when it is used.
static Term reached_object(Terms *terms, Map *resolved, Term object, Term holder) {
  const TermNode node = *term_node(terms, object);
  if (node.op == T_SYMBOL && symbol_kind(&node) == SYMBOL_OWNER)
    return holder;
  Term result = node.op == T_ITE ? map_get(resolved, object) : object;
  if (result)
    return result;
  Term if_true = reached_object(terms, resolved, node.operands[1], holder);
  result = term_ite(terms, node.operands[0], if_true, reached_object(terms, resolved, node.operands[2], holder));
  map_put(resolved, object, result);
  return result;
}

Term object_reached(Encoder *e, Term object, Term holder) {
  Map resolved = {0};
  object = reached_object(e->terms, &resolved, object, holder);
  map_free(&resolved);
  return object;
}

bool is_waved_through(const Behaviour *b, SymbolicScalar pointer) {
  return b->purpose == TO_SHOW_UNDEFINED && !term_is_constant(b->encoder->terms, pointer.object);
}

Term memory_accessible(Behaviour *b, Type type, SymbolicScalar *pointer, Term size, bool for_writing) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  Term holder = address_symbol(e, SYMBOL_HOLDER, type, b->epoch, pointer->bits);
  bool is_unchecked = is_waved_through(b, *pointer);
  if (b->purpose != TO_REFUTE || (b->side == TARGET && pointer->object == object_of_address(e, type, pointer->bits)))
    pointer->object = object_reached(e, pointer->object, holder);
  pointer->bits = flat_address(e, type, pointer->object, pointer->bits);
  if (is_unchecked)
    return TERM_TRUE;
  Term end = term_is_constant(terms, size) ? term_add_constant(terms, pointer->bits, term_value(terms, size))
                                           : term_binary(terms, T_ADD, pointer->bits, size);
  Term accessible =
      term_and(terms, pointer_in_bounds(e, pointer->object, pointer->bits), pointer_in_bounds(e, pointer->object, end));
  accessible = term_and(terms, accessible, term_not(terms, is_freed(b, pointer->object)));
  accessible = term_and(terms, accessible, term_not(terms, term_binary(terms, T_UADD_WRAPS, pointer->bits, size)));
  // Constants may share an address, so it does not tell which of them is there.
  if (b->side == SOURCE)
    b->holders = term_and(
        terms, b->holders,
        term_implies(terms, term_and(terms, accessible, term_not(terms, is_constant_global(e, pointer->object))),
                     term_equal(terms, pointer->object, holder)));
  return for_writing ? term_and(terms, accessible, term_not(terms, is_read_only(e, pointer->object))) : accessible;
}

// A size that no object has stays one.
Term memory_size(Encoder *e, uint64_t bytes) {
  return term_constant(e->terms, e->context->pointer_bits, MIN(bytes, bits_mask(e->context->pointer_bits)));
}

Term range_holds(Encoder *e, Term start, Term length, Term address) {
  return term_binary(e->terms, T_ULT, term_binary(e->terms, T_DISTANCE, address, start), length);
}

Term ranges_overlap(Encoder *e, Term a, Term a_length, Term b, Term b_length) {
  return term_or(e->terms, range_holds(e, a, a_length, b), range_holds(e, b, b_length, a));
}
