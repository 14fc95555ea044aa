// Choices. A term with ASK_UNDEF symbols stands for the set of its values, and never reaches the solver unpinned.
#include "smt/encode/function.h"

enum { MAX_UNDEF_SYMBOLS = 20000, MAX_UNDEF_DEPTH = 2000 };

static Term fresh_symbol(Behaviour *b, unsigned bits, bool is_undef) {
  Terms *terms = b->encoder->terms;
  if (b->undef_count + b->choices.count > MAX_UNDEF_SYMBOLS)
    b->unsupported = "too many uses of undef";
  if (is_undef)
    return term_symbol(terms, ASK_UNDEF, b->undef_count++, bits);
  vec_push(&b->choices,
           term_symbol(terms, b->side == SOURCE ? ASK_SOURCE_CHOICE : ASK_TARGET_CHOICE, b->choices.count, bits));
  return vec_last(&b->choices);
}

Symbolic behaviour_fresh(Behaviour *b, Type type, bool is_undef) {
  Cell cells[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(type); i++) {
    Term bits = fresh_symbol(b, type_cell_bits(type, i), is_undef);
    // An arbitrary pointer of the source may be any that the target comes up with.
    Term object = type.kind != TYPE_PTR ? 0
                  : b->side == SOURCE   ? fresh_symbol(b, OBJECT_BITS, is_undef)
                                        : object_constant(b->encoder, OBJECT_NONE);
    cells[i] = (Cell){bits, TERM_FALSE, object};
  }
  return symbolic_new(b->encoder, type, cells);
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
  for (unsigned i = 0; i < type_cells(value.type); i++) {
    Cell cell = symbolic_cell(e, value, i);
    if (term_node(e->terms, cell.bits)->has_undef || term_node(e->terms, cell.poison)->has_undef ||
        term_node(e->terms, cell.object)->has_undef)
      return true;
  }
  return false;
}

static Symbolic renew_value(Behaviour *b, Symbolic value, bool is_undef) {
  if (!symbolic_has_undef(b->encoder, value))
    return value;
  Map renewed = {0};
  Cell cells[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(value.type); i++) {
    Cell cell = symbolic_cell(b->encoder, value, i);
    cells[i].bits = renew(b, &renewed, cell.bits, is_undef, 0);
    cells[i].poison = renew(b, &renewed, cell.poison, is_undef, 0);
    cells[i].object = renew(b, &renewed, cell.object, is_undef, 0);
  }
  map_free(&renewed);
  return symbolic_new(b->encoder, value.type, cells);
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
