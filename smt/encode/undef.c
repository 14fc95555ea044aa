// Choices. A term with SYMBOL_UNDEF symbols stands for the set of its values, and never reaches the solver unpinned.
#include "smt/encode/function.h"

enum { MAX_UNDEF_SYMBOLS = 20000, MAX_UNDEF_DEPTH = 2000 };

static Term fresh_symbol(Behaviour *b, unsigned bits, bool is_undef) {
  Terms *terms = b->encoder->terms;
  if (b->undef_count + b->choices.count > MAX_UNDEF_SYMBOLS)
    b->unsupported = "too many uses of undef";
  if (is_undef)
    return term_symbol(terms, SYMBOL_UNDEF, b->undef_count++, bits);
  vec_push(&b->choices,
           term_symbol(terms, b->side == SOURCE ? SYMBOL_SOURCE_CHOICE : SYMBOL_TARGET_CHOICE, b->choices.count, bits));
  return vec_last(&b->choices);
}

Symbolic behaviour_fresh(Behaviour *b, Type type, bool is_undef) {
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(type); i++) {
    Type own = scalar_type(b->encoder, type, i);
    Term bits = fresh_symbol(b, own.bits, is_undef);
    // An arbitrary pointer of the source may be any that the target comes up with.
    Term object = 0;
    if (own.kind == TYPE_PTR)
      object = b->side == SOURCE ? fresh_symbol(b, OBJECT_BITS, is_undef) : object_constant(b->encoder, OBJECT_NONE);
    scalars[i] = (SymbolicScalar){bits, TERM_FALSE, object};
  }
  return symbolic_new(b->encoder, type, scalars);
}

static Term renew(Behaviour *b, Map *renewed, Term t, bool is_undef, unsigned depth) {
  Terms *terms = b->encoder->terms;
  TermNode node = *term_node(terms, t);
  if (depth > MAX_UNDEF_DEPTH)
    b->unsupported = "too long a computation on undef";
  if (!node.has_undef || b->unsupported)
    return t;
  Term result = map_get(renewed, t);
  if (result)
    return result;
  for (unsigned i = 0; i < 3; i++)
    node.operands[i] = renew(b, renewed, node.operands[i], is_undef, depth + 1);
  result = node.operands[0] ? term_make(terms, node) : fresh_symbol(b, node.bits, is_undef);
  map_put(renewed, t, result);
  return result;
}

bool symbolic_has_undef(const Encoder *e, Symbolic value) {
  for (unsigned i = 0; i < type_scalars(value.type); i++) {
    SymbolicScalar scalar = symbolic_scalar(e, value, i);
    if (term_node(e->terms, scalar.bits)->has_undef || term_node(e->terms, scalar.poison)->has_undef ||
        term_node(e->terms, scalar.object)->has_undef)
      return true;
  }
  return false;
}

static Symbolic renew_value(Behaviour *b, Symbolic value, bool is_undef) {
  if (!symbolic_has_undef(b->encoder, value))
    return value;
  Map renewed = {0};
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(value.type); i++) {
    SymbolicScalar scalar = symbolic_scalar(b->encoder, value, i);
    scalars[i].bits = renew(b, &renewed, scalar.bits, is_undef, 0);
    scalars[i].poison = renew(b, &renewed, scalar.poison, is_undef, 0);
    scalars[i].object = renew(b, &renewed, scalar.object, is_undef, 0);
  }
  map_free(&renewed);
  return symbolic_new(b->encoder, value.type, scalars);
}

Symbolic behaviour_use(Behaviour *b, Symbolic value) { return renew_value(b, value, true); }
Symbolic behaviour_pin(Behaviour *b, Symbolic value) { return renew_value(b, value, false); }

Term behaviour_pin_term(Behaviour *b, Term t) {
  Map renewed = {0};
  t = renew(b, &renewed, t, false, 0);
  map_free(&renewed);
  return t;
}

Term behaviour_undefined(Behaviour *b, Symbolic value) {
  Encoder *e = b->encoder;
  Symbolic one = behaviour_pin(b, value), other = behaviour_pin(b, value);
  return term_or(e->terms, symbolic_poison(e, one), term_not(e->terms, symbolic_refines(e, one, other)));
}
