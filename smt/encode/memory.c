// Memory: bytes that are named by an object and an address, and that remember the object of a stored pointer.
#include "smt/encode/function.h"

enum { MAX_SPELLED_OUT_BYTES = 512 };

Term object_is_local(Encoder *e, Term object) {
  return term_not(e->terms, term_with(e->terms, T_ULT, object, OBJECT_FIRST_LOCAL));
}

Term object_is_shared(Encoder *e, Term object) {
  Term shared = term_not(e->terms, object_is_local(e, object));
  for (uint32_t i = 0; i < e->world->locals.count; i++)
    if (e->world->locals.items[i].escapes)
      shared = term_or(e->terms, shared, term_with(e->terms, T_EQ, object, OBJECT_FIRST_LOCAL + i));
  return shared;
}

static Term is_global(Encoder *e, Term object) {
  return term_with(e->terms, T_ULT, term_with(e->terms, T_SUB, object, OBJECT_FIRST_GLOBAL), e->world->globals.count);
}

static Term is_read_only(Encoder *e, Term object) {
  Terms *terms = e->terms;
  Term read_only = term_and(terms, term_not(terms, term_or(terms, object_is_local(e, object), is_global(e, object))),
                            term_apply(terms, ASK_OBJECT_READ_ONLY, 0, 1, object, 0, 0));
  for (uint32_t i = 0; i < e->world->globals.count; i++)
    if (e->world->globals.items[i].constant)
      read_only = term_or(terms, read_only, term_with(terms, T_EQ, object, OBJECT_FIRST_GLOBAL + i));
  return read_only;
}

static Term is_freed(Behaviour *b, Term object) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  Term freed = term_apply(terms, ASK_OBJECT_DANGLING, 0, 1, object, 0, 0);
  VEC_EACH (event, &b->events)
    if (event->frees)
      freed =
          term_or(terms, freed,
                  term_and(terms, event->guard, term_apply(terms, ASK_OBJECT_FREED, 0, 1, event->epoch, object, 0)));
  return term_and(terms, term_not(terms, term_or(terms, object_is_local(e, object), is_global(e, object))), freed);
}

static bool is_waved_through(const Behaviour *b, Cell pointer) {
  return b->purpose == TO_SHOW_UNDEFINED && !term_is_constant(b->encoder->terms, pointer.object);
}

Term memory_accessible(Behaviour *b, Cell *pointer, uint64_t size, bool for_writing) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  if (is_waved_through(b, *pointer))
    return TERM_TRUE;
  // A pointer that is made from an address reaches whatever lives there.
  if (b->side == TARGET && term_op(terms, pointer->object) == T_SYMBOL &&
      pointer->object == object_of_address(e, pointer->bits))
    pointer->object = term_apply(terms, ASK_HOLDER, 0, OBJECT_BITS, b->epoch, pointer->bits, 0);
  Term accessible = term_and(terms, pointer_spans(e, *pointer, size), term_not(terms, is_freed(b, pointer->object)));
  accessible =
      term_and(terms, accessible,
               term_not(terms, term_binary(terms, T_UADD_WRAPS, pointer->bits, term_like(terms, pointer->bits, size))));
  if (b->side == SOURCE)
    b->holders =
        term_and(terms, b->holders,
                 term_implies(terms, accessible,
                              term_equal(terms, pointer->object,
                                         term_apply(terms, ASK_HOLDER, 0, OBJECT_BITS, b->epoch, pointer->bits, 0))));
  return for_writing ? term_and(terms, accessible, term_not(terms, is_read_only(e, pointer->object))) : accessible;
}

static Cell outside_byte(Encoder *e, Term epoch, Term object, Term address) {
  Terms *terms = e->terms;
  bool is_initial = term_is(terms, epoch, 0);
  Term pointee = term_apply(terms, ASK_BYTE_OBJECT, 0, OBJECT_BITS, epoch, object, address);
  if (is_initial)
    pointee = term_with(terms, T_AND, pointee, OBJECT_FIRST_LOCAL - 1);
  else
    pointee = term_ite(terms, object_is_shared(e, pointee), pointee, object_constant(e, OBJECT_NONE));
  return (Cell){term_apply(terms, ASK_BYTE_BITS, 0, 8, epoch, object, address),
                term_apply(terms, ASK_BYTE_POISON, 0, 1, epoch, object, address), pointee};
}

static Cell constant_byte(Encoder *e, const Global *global, Term object, Term address, Cell unknown) {
  Terms *terms = e->terms;
  Term offset = term_binary(terms, T_SUB, address, object_base(e, object));
  Cell byte = {unknown.bits, TERM_FALSE, object_constant(e, OBJECT_INTEGER)};
  const unsigned char *contents = pool_data(e->world->pool, global->contents);
  for (uint32_t i = 0; global->size <= MAX_SPELLED_OUT_BYTES && i < global->size; i++)
    byte.bits = term_ite(terms, term_with(terms, T_EQ, offset, i), term_constant(terms, 8, contents[i]), byte.bits);
  return byte;
}

static Cell initial_byte(Behaviour *b, Term object, Term address) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  Cell byte = outside_byte(e, term_constant(terms, EPOCH_BITS, 0), object, address);
  for (uint32_t i = 0; i < e->world->globals.count; i++) {
    const Global *global = &e->world->globals.items[i];
    Term is_this = term_with(terms, T_EQ, object, OBJECT_FIRST_GLOBAL + i);
    if (is_this == TERM_FALSE)
      continue;
    if (global->may_hold_undef)
      b->inexact = "a constant that may hold undef";
    if (global->contents)
      byte = cell_choose(e, is_this,
                         constant_byte(e, global, object_constant(e, OBJECT_FIRST_GLOBAL + i), address, byte), byte);
  }
  if (!e->world->locals.count || object_is_local(e, object) == TERM_FALSE)
    return byte;
  Cell undef = symbolic_cell(e, behaviour_fresh(b, type_int(8), true), 0);
  undef.object = object_constant(e, OBJECT_INTEGER);
  return cell_choose(e, object_is_local(e, object), undef, byte);
}

Cell memory_byte(Behaviour *b, uint32_t write_count, Term object, Term address) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  uint32_t first = write_count;
  const Write *writes = b->writes.items;
  while (first && !(writes[first - 1].guard == TERM_TRUE && writes[first - 1].object == object &&
                    writes[first - 1].address == address))
    first--;
  Cell byte = first ? writes[first - 1].byte : initial_byte(b, object, address);
  for (const Write *write = writes + first; first < write_count; first++, write++) {
    if (!write->epoch) {
      Term hits = term_and(terms, term_equal(terms, write->object, object), term_equal(terms, write->address, address));
      byte = cell_choose(e, term_and(terms, write->guard, hits), write->byte, byte);
      continue;
    }
    Term writable = term_and(terms, object_is_shared(e, object), term_not(terms, is_read_only(e, object)));
    Term written = term_and(terms, writable, term_apply(terms, ASK_BYTE_WRITTEN, 0, 1, write->epoch, object, address));
    byte = cell_choose(e, term_and(terms, write->guard, written), outside_byte(e, write->epoch, object, address), byte);
  }
  return byte;
}

static Term byte_address(Encoder *e, Cell pointer, unsigned significance, unsigned size) {
  return term_add_constant(e->terms, pointer.bits, e->world->big_endian ? size - 1 - significance : significance);
}

static Term padding(Behaviour *b, Term used_bits) {
  Terms *terms = b->encoder->terms;
  unsigned used = term_bits(terms, used_bits);
  Term rest =
      b->purpose == TO_REFUTE ? term_constant(terms, 8, 0) : term_apply(terms, ASK_PADDING, used, 8, used_bits, 0, 0);
  return term_binary(terms, T_OR, term_resize(terms, used_bits, 8, false), term_with(terms, T_SHL, rest, used));
}

// A width that is not whole bytes reads back only what a store of that width wrote.
static Term without_padding(Behaviour *b, Term byte, unsigned used) {
  Terms *terms = b->encoder->terms;
  Term low = term_resize(terms, byte, used, false);
  if (b->purpose == TO_REFUTE)
    return byte;
  return term_ite(terms, term_equal(terms, byte, padding(b, low)), term_resize(terms, low, 8, false),
                  term_apply(terms, ASK_MISREAD, used, 8, byte, 0, 0));
}

static Term loaded_object(Encoder *e, const Cell *bytes, unsigned size, Term address) {
  Terms *terms = e->terms;
  Term intact = term_not(terms, term_with(terms, T_EQ, bytes[0].object, OBJECT_INTEGER));
  for (unsigned i = 1; i < size; i++)
    intact = term_and(terms, intact, term_equal(terms, bytes[i].object, bytes[0].object));
  return term_ite(terms, intact, bytes[0].object, object_of_address(e, address));
}

static bool is_wholly_undef(const Encoder *e, Symbolic value) {
  for (unsigned i = 0; i < type_cells(value.type); i++) {
    Cell cell = symbolic_cell(e, value, i);
    if (cell.poison != TERM_FALSE || !term_node(e->terms, cell.bits)->has_undef || term_operand(e->terms, cell.bits, 0))
      return false;
  }
  return true;
}

Symbolic memory_load(Behaviour *b, Cell pointer, Type type) {
  Encoder *e = b->encoder;
  unsigned size = type_store_size(type), lanes = type_lanes(type), used = type_total_bits(type) % 8;
  if (is_waved_through(b, pointer))
    return behaviour_fresh(b, type, false);
  Cell *bytes = NEW(Cell, size), cells[MAX_LANES];
  for (unsigned i = 0; i < size; i++) {
    Cell byte = memory_byte(b, b->writes.count, pointer.object, byte_address(e, pointer, i, size));
    if (used && i == size - 1)
      byte.bits = without_padding(b, byte.bits, used);
    bytes[e->world->big_endian ? size - 1 - i : i] = byte;
  }
  Symbolic row = symbolic_new(e, type_vector(type_int(8), size), bytes);
  // A pointer that is wholly undef may have any object. One that is partly so is given fewer than it may have.
  if (type.kind == TYPE_PTR && symbolic_has_undef(e, row)) {
    b->unfaithful = "a pointer that is loaded from undef";
    if (is_wholly_undef(e, row)) {
      free(bytes);
      return behaviour_fresh(b, type, true);
    }
  }
  for (unsigned i = 0; i < lanes; i++) {
    cells[i] = symbolic_extract(e, row, (e->world->big_endian ? lanes - 1 - i : i) * type.bits, type.bits);
    cells[i].object = type.kind == TYPE_PTR ? loaded_object(e, bytes, size, cells[i].bits) : 0;
  }
  free(bytes);
  return symbolic_new(e, type, cells);
}

static bool is_plain_undef(const Encoder *e, Symbolic value) {
  for (unsigned i = 0; i < type_cells(value.type); i++) {
    Cell cell = symbolic_cell(e, value, i);
    if (term_node(e->terms, cell.poison)->has_undef ||
        (term_node(e->terms, cell.bits)->has_undef && term_operand(e->terms, cell.bits, 0)))
      return false;
    for (unsigned k = 0; k < i && term_node(e->terms, cell.bits)->has_undef; k++)
      if (symbolic_cell(e, value, k).bits == cell.bits) // a splat, whose lanes must agree
        return false;
  }
  return true;
}

// The bytes of a null pointer are those of the integer 0.
static Term stored_object(Encoder *e, Symbolic value) {
  Terms *terms = e->terms;
  Cell cell = symbolic_cell(e, value, 0);
  if (value.type.kind != TYPE_PTR)
    return object_constant(e, OBJECT_INTEGER);
  Term is_null =
      term_and(terms, term_with(terms, T_EQ, cell.bits, 0), term_with(terms, T_EQ, cell.object, OBJECT_NONE));
  return term_ite(terms, is_null, object_constant(e, OBJECT_INTEGER), cell.object);
}

void memory_store(Behaviour *b, Term guard, Cell pointer, Symbolic value) {
  Encoder *e = b->encoder;
  // Bytes are compared one by one, which would let the source choose each apart from the others.
  if (b->side == SOURCE && b->purpose == TO_PROVE && !is_plain_undef(e, value)) {
    value = behaviour_pin(b, value);
    b->freezes = true;
  }
  // A byte is poison as a whole, which is too much for the lanes that share it.
  for (unsigned i = 1; value.type.bits % 8 && i < type_lanes(value.type); i++)
    if (b->side == SOURCE && symbolic_cell(e, value, i).poison != symbolic_cell(e, value, 0).poison)
      b->inexact = b->unfaithful = "poison in a lane that shares its byte with another";
  unsigned size = type_store_size(value.type), used = type_total_bits(value.type) % 8;
  Term pointee = stored_object(e, value);
  for (unsigned i = 0; i < size; i++) {
    Cell byte = symbolic_extract(e, value, 8 * i, 8);
    if (used && i == size - 1)
      byte.bits = padding(b, term_resize(e->terms, byte.bits, used, false));
    byte.object = pointee;
    vec_push(&b->writes, (Write){guard, pointer.object, byte_address(e, pointer, i, size), byte, 0});
  }
}
