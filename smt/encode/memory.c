// Memory: bytes that are named by an object and an address, and that remember the object of a stored pointer.
#include "smt/encode/function.h"

enum { MAX_SPELLED_OUT_BYTES = 512 };

Term object_is_local(Encoder *e, Term object) {
  return term_not(e->terms, term_with(e->terms, T_ULT, object, OBJECT_FIRST_LOCAL));
}

Term object_is_shared(Encoder *e, Term object) {
  Term shared = term_not(e->terms, object_is_local(e, object));
  for (uint32_t i = 0; i < e->context->locals.count; i++)
    if (e->context->locals.items[i].escapes)
      shared = term_or(e->terms, shared, term_with(e->terms, T_EQ, object, OBJECT_FIRST_LOCAL + i));
  return shared;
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

static bool is_waved_through(const Behaviour *b, SymbolicScalar pointer) {
  return b->purpose == TO_SHOW_UNDEFINED && !term_is_constant(b->encoder->terms, pointer.object);
}

Term memory_accessible(Behaviour *b, Type type, SymbolicScalar *pointer, Term size, bool for_writing) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  Term holder = address_symbol(e, SYMBOL_HOLDER, type, b->epoch, pointer->bits);
  bool is_unchecked = is_waved_through(b, *pointer);
  if (b->purpose != TO_REFUTE || (b->side == TARGET && pointer->object == object_of_address(e, type, pointer->bits))) {
    Map resolved = {0};
    pointer->object = reached_object(terms, &resolved, pointer->object, holder);
    map_free(&resolved);
  }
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

static SymbolicScalar outside_byte(Encoder *e, Term epoch, Term object, Term address) {
  Terms *terms = e->terms;
  bool is_initial = term_is(terms, epoch, 0);
  Term pointee = term_apply(terms, SYMBOL_BYTE_OBJECT, 0, OBJECT_BITS, epoch, object, address);
  if (is_initial)
    pointee = term_with(terms, T_AND, pointee, OBJECT_FIRST_LOCAL - 1);
  else
    pointee = term_ite(terms, object_is_shared(e, pointee), pointee, object_constant(e, OBJECT_NONE));
  return (SymbolicScalar){term_apply(terms, SYMBOL_BYTE_BITS, 0, 8, epoch, object, address),
                          term_apply(terms, SYMBOL_BYTE_POISON, 0, 1, epoch, object, address), pointee};
}

static SymbolicScalar constant_byte(Encoder *e, const Global *global, Term object, Term address,
                                    SymbolicScalar unknown) {
  Terms *terms = e->terms;
  Term offset = term_binary(terms, T_SUB, address, object_base(e, object));
  SymbolicScalar byte = {unknown.bits, TERM_FALSE, object_constant(e, OBJECT_INTEGER)};
  const unsigned char *contents = pool_data(e->context->pool, global->contents);
  for (uint32_t i = 0; global->size <= MAX_SPELLED_OUT_BYTES && i < global->size; i++)
    byte.bits = term_ite(terms, term_with(terms, T_EQ, offset, i), term_constant(terms, 8, contents[i]), byte.bits);
  return byte;
}

static SymbolicScalar initial_byte(Behaviour *b, Term object, Term address) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  SymbolicScalar byte = outside_byte(e, term_constant(terms, EPOCH_BITS, 0), object, address);
  for (uint32_t i = 0; i < e->context->globals.count; i++) {
    const Global *global = &e->context->globals.items[i];
    Term is_this = term_with(terms, T_EQ, object, OBJECT_FIRST_GLOBAL + i);
    if (is_this == TERM_FALSE)
      continue;
    if (global->may_hold_undef)
      b->proof_approximation = "a constant that may hold undef";
    if (global->contents)
      byte = scalar_choose(e, is_this,
                           constant_byte(e, global, object_constant(e, OBJECT_FIRST_GLOBAL + i), address, byte), byte);
  }
  if (!e->context->locals.count || object_is_local(e, object) == TERM_FALSE)
    return byte;
  SymbolicScalar undef = symbolic_scalar(e, behaviour_fresh(b, type_int(8), true), 0);
  undef.object = object_constant(e, OBJECT_INTEGER);
  return scalar_choose(e, object_is_local(e, object), undef, byte);
}

static Term write_hits(Terms *terms, const Write *write, Term object, Term address) {
  return term_and(
      terms, write->guard,
      term_and(terms, term_equal(terms, write->object, object), term_equal(terms, write->address, address)));
}

SymbolicScalar memory_byte(Behaviour *b, uint32_t write_count, Term object, Term address) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  uint32_t first = write_count;
  const Write *writes = b->writes.items;
  while (first && !(writes[first - 1].guard == TERM_TRUE && writes[first - 1].object == object &&
                    writes[first - 1].address == address))
    first--;
  SymbolicScalar byte = first ? writes[first - 1].byte : initial_byte(b, object, address);
  for (const Write *write = writes + first; first < write_count; first++, write++) {
    if (!write->epoch) {
      byte = scalar_choose(e, write_hits(terms, write, object, address), write->byte, byte);
      continue;
    }
    Term writable = term_and(terms, object_is_shared(e, object),
                             term_not(terms, term_or(terms, is_read_only(e, object), is_private_copy(b, object))));
    Term written =
        term_and(terms, writable, term_apply(terms, SYMBOL_BYTE_WRITTEN, 0, 1, write->epoch, object, address));
    byte =
        scalar_choose(e, term_and(terms, write->guard, written), outside_byte(e, write->epoch, object, address), byte);
  }
  return byte;
}

Term memory_is_written(Behaviour *b, const Write *like) {
  Terms *terms = b->encoder->terms;
  Term written = TERM_FALSE;
  VEC_EACH (write, &b->writes)
    if (!write->epoch)
      written = term_or(terms, written,
                        term_and(terms, write_hits(terms, write, like->object, like->address),
                                 term_equal(terms, write->synchronized, like->synchronized)));
  return written;
}

static unsigned piece_of(Type type, unsigned byte) {
  return type_total_bits(type) % 8 ? type_total_bits(type) << 16 | byte : WHOLE_BYTES;
}

bool memory_has_pieces(const Behaviour *b) {
  VEC_EACH (write, &b->writes)
    if (write->piece > WHOLE_BYTES)
      return true;
  return false;
}

Term memory_piece(Behaviour *b, uint32_t write_count, Term object, Term address) {
  Terms *terms = b->encoder->terms;
  Term piece = term_constant(terms, PIECE_BITS, NOT_STORED);
  for (const Write *write = b->writes.items; write_count--; write++)
    if (!write->epoch)
      piece = term_ite(terms, write_hits(terms, write, object, address), term_like(terms, piece, write->piece), piece);
  return piece;
}

// A width that is not whole bytes reads only what a store of that width wrote at that address, and nothing else reads
// that.
static Term is_misread(Behaviour *b, Term object, Term address, unsigned piece) {
  Terms *terms = b->encoder->terms;
  if (piece == WHOLE_BYTES && !memory_has_pieces(b))
    return TERM_FALSE;
  Term stored = memory_piece(b, b->writes.count, object, address);
  return term_not(terms,
                  term_or(terms, term_with(terms, T_EQ, stored, NOT_STORED), term_with(terms, T_EQ, stored, piece)));
}

static Term byte_address(Encoder *e, SymbolicScalar pointer, unsigned significance, unsigned size) {
  return term_add_constant(e->terms, pointer.bits, e->context->big_endian ? size - 1 - significance : significance);
}

static Term padding(Behaviour *b, Term used_bits) {
  Terms *terms = b->encoder->terms;
  unsigned used = term_bits(terms, used_bits);
  Term rest = b->purpose == TO_REFUTE ? term_constant(terms, 8, 0)
                                      : term_apply(terms, SYMBOL_PADDING, used, 8, used_bits, 0, 0);
  return term_binary(terms, T_OR, term_resize(terms, used_bits, 8, false), term_with(terms, T_SHL, rest, used));
}

// A width that is not whole bytes reads back only what a store of that width wrote.
static Term without_padding(Behaviour *b, Term byte, unsigned used) {
  Terms *terms = b->encoder->terms;
  Term low = term_resize(terms, byte, used, false);
  if (b->purpose == TO_REFUTE)
    return byte;
  return term_ite(terms, term_equal(terms, byte, padding(b, low)), term_resize(terms, low, 8, false),
                  term_apply(terms, SYMBOL_MISREAD, used, 8, byte, 0, 0));
}

static Term loaded_object(Encoder *e, Type type, const SymbolicScalar *bytes, Term address) {
  Terms *terms = e->terms;
  Term intact = term_not(terms, term_with(terms, T_EQ, bytes[0].object, OBJECT_INTEGER));
  for (unsigned i = 1; i < type.bits / 8U; i++)
    intact = term_and(terms, intact, term_equal(terms, bytes[i].object, bytes[0].object));
  Term of_integer =
      term_ite(terms, term_with(terms, T_EQ, address, 0), object_of_address(e, type, term_like(terms, address, 0)),
               object_of_address(e, type, address));
  return term_ite(terms, intact, bytes[0].object, of_integer);
}

static bool is_wholly_undef(const Encoder *e, Symbolic value) {
  for (unsigned i = 0; i < type_scalars(value.type); i++) {
    SymbolicScalar scalar = symbolic_scalar(e, value, i);
    if (scalar.poison != TERM_FALSE || !term_node(e->terms, scalar.bits)->has_undef ||
        term_operand(e->terms, scalar.bits, 0))
      return false;
  }
  return true;
}

Symbolic memory_load(Behaviour *b, SymbolicScalar pointer, Type type) {
  Encoder *e = b->encoder;
  unsigned size = type_store_size(type), lanes = type_lanes(type), used = type_total_bits(type) % 8;
  if (is_waved_through(b, pointer))
    return behaviour_fresh(b, type, false);
  if (b->may_move_undef && object_is_shared(e, pointer.object) != TERM_FALSE)
    b->proof_approximation = "undef that may pass through a call";
  SymbolicScalar *bytes = NEW(SymbolicScalar, size), scalars[MAX_LANES];
  for (unsigned i = 0; i < size; i++) {
    SymbolicScalar byte = memory_byte(b, b->writes.count, pointer.object, byte_address(e, pointer, i, size));
    // What the target then gets is not even the same at each use, so a proof must hold for poison.
    if (b->side == TARGET && b->purpose == TO_PROVE)
      byte.poison = term_or(e->terms, byte.poison,
                            is_misread(b, pointer.object, byte_address(e, pointer, i, size), piece_of(type, i)));
    if (used && i == size - 1)
      byte.bits = without_padding(b, byte.bits, used);
    bytes[e->context->big_endian ? size - 1 - i : i] = byte;
  }
  Symbolic row = symbolic_new(e, type_vector(type_int(8), size), bytes);
  // A pointer that is wholly undef may have any object. One that is partly so is given fewer than it may have.
  if (type.kind == TYPE_PTR && symbolic_has_undef(e, row)) {
    b->refutation_approximation = "a pointer that is loaded from undef";
    if (is_wholly_undef(e, row)) {
      free(bytes);
      return behaviour_fresh(b, type, true);
    }
  }
  for (unsigned i = 0; i < lanes; i++) {
    scalars[i] = symbolic_extract(e, row, (e->context->big_endian ? lanes - 1 - i : i) * type.bits, type.bits);
    scalars[i].object = type.kind == TYPE_PTR ? loaded_object(e, type, bytes + i * type.bits / 8, scalars[i].bits) : 0;
  }
  free(bytes);
  return symbolic_new(e, type, scalars);
}

static bool is_plain_undef(const Encoder *e, Symbolic value) {
  for (unsigned i = 0; i < type_scalars(value.type); i++) {
    SymbolicScalar scalar = symbolic_scalar(e, value, i);
    if (term_node(e->terms, scalar.poison)->has_undef ||
        (term_node(e->terms, scalar.bits)->has_undef && term_operand(e->terms, scalar.bits, 0)))
      return false;
    for (unsigned k = 0; k < i && term_node(e->terms, scalar.bits)->has_undef; k++)
      if (symbolic_scalar(e, value, k).bits == scalar.bits) // a splat, whose lanes must agree
        return false;
  }
  return true;
}

// The bytes of a null pointer are those of the integer 0.
static Term stored_object(Encoder *e, Symbolic value, unsigned significance) {
  Terms *terms = e->terms;
  if (value.type.kind != TYPE_PTR)
    return object_constant(e, OBJECT_INTEGER);
  unsigned place = 8 * significance / value.type.bits;
  SymbolicScalar scalar =
      symbolic_scalar(e, value, e->context->big_endian ? type_lanes(value.type) - 1 - place : place);
  if (value.type.spelling)
    return scalar.object;
  Term is_null =
      term_and(terms, term_with(terms, T_EQ, scalar.bits, 0), term_with(terms, T_EQ, scalar.object, OBJECT_NONE));
  return term_ite(terms, is_null, object_constant(e, OBJECT_INTEGER), scalar.object);
}

void memory_store(Behaviour *b, Term guard, SymbolicScalar pointer, Symbolic value) {
  Encoder *e = b->encoder;
  // Bytes are compared one by one, which would let the source choose each apart from the others.
  if (b->side == SOURCE && b->purpose == TO_PROVE && !is_plain_undef(e, value)) {
    value = behaviour_pin(b, value);
    b->freezes = true;
  }
  // A byte is poison as a whole, which is too much for the lanes that share it.
  for (unsigned i = 1; value.type.bits % 8 && i < type_lanes(value.type); i++)
    if (b->side == SOURCE && symbolic_scalar(e, value, i).poison != symbolic_scalar(e, value, 0).poison)
      b->proof_approximation = b->refutation_approximation = "poison in a lane that shares its byte with another";
  unsigned size = type_store_size(value.type), used = type_total_bits(value.type) % 8;
  for (unsigned i = 0; i < size; i++) {
    SymbolicScalar byte = symbolic_extract(e, value, 8 * i, 8);
    if (used && i == size - 1)
      byte.bits = padding(b, term_resize(e->terms, byte.bits, used, false));
    byte.object = stored_object(e, value, i);
    vec_push(&b->writes, (Write){guard, pointer.object, byte_address(e, pointer, i, size), byte,
                                 piece_of(value.type, i), b->synchronized, 0});
  }
}
