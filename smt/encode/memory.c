// Memory: bytes that are named by an object and an address, and that remember the object of a stored pointer.
#include "smt/encode/function.h"

enum { MAX_SPELLED_OUT_BYTES = 512, MAX_UNROLLED_BYTES = 64, MAX_COPIED_READS = 20000, MAX_GUARD_DEPTH = 12 };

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
      b->proof_approximation = behaviour_obstacle(b, "a constant that may hold undef");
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

static Term write_hits(Encoder *e, const Write *write, Term object, Term address) {
  Terms *terms = e->terms;
  Term is_there = write->length ? range_holds(e, write->address, write->length, address)
                                : term_equal(terms, write->address, address);
  return term_and(terms, write->guard, term_and(terms, objects_equal(e, write->object, object), is_there));
}

static Term event_hits(const Behaviour *b, const Write *write, Term object, Term address) {
  Terms *terms = b->encoder->terms;
  Term written = term_apply(terms, SYMBOL_BYTE_WRITTEN, 0, 1, write->epoch, object, address);
  return term_and(terms, write->guard, term_and(terms, object_is_writable_by_events(b, object), written));
}

// `place` is the write's own. Each byte of a range that is filled with undef is an undef of its own.
static SymbolicScalar written_byte(Behaviour *b, uint32_t place, Term address) {
  Encoder *e = b->encoder;
  const Write *write = &b->writes.items[place];
  if (!write->length)
    return write->byte;
  if (!write->from.bits)
    return symbolic_scalar(e, behaviour_use(b, symbolic_new(e, type_int(8), &write->byte)), 0);
  if (++b->copied_reads > MAX_COPIED_READS)
    b->unsupported = "too many copies of copies";
  if (b->unsupported)
    return outside_byte(e, b->epoch, write->object, address);
  Term offset = term_binary(e->terms, T_DISTANCE, address, write->address);
  return memory_byte(b, place, write->from.object, term_binary(e->terms, T_ADD, write->from.bits, offset));
}

SymbolicScalar memory_byte(Behaviour *b, uint32_t write_count, Term object, Term address) {
  Encoder *e = b->encoder;
  uint32_t first = write_count;
  const Write *writes = b->writes.items;
  while (first && !(writes[first - 1].guard == TERM_TRUE && writes[first - 1].object == object &&
                    writes[first - 1].address == address && !writes[first - 1].length))
    first--;
  SymbolicScalar byte = first ? writes[first - 1].byte : initial_byte(b, object, address);
  for (const Write *write = writes + first; first < write_count; first++, write++) {
    if (!write->epoch) {
      Term hits = write_hits(e, write, object, address);
      if (hits != TERM_FALSE)
        byte = scalar_choose(e, hits, written_byte(b, first, address), byte);
      continue;
    }
    byte =
        scalar_choose(e, event_hits(b, write, object, address), outside_byte(e, write->epoch, object, address), byte);
  }
  return byte;
}

Term memory_is_written(Behaviour *b, const Write *like) {
  Terms *terms = b->encoder->terms;
  Term written = TERM_FALSE;
  VEC_EACH (write, &b->writes)
    if (!write->epoch)
      written = term_or(terms, written,
                        term_and(terms, write_hits(b->encoder, write, like->object, like->address),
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

bool memory_has_ranges(const Behaviour *b) {
  VEC_EACH (write, &b->writes)
    if (write->length)
      return true;
  return false;
}

Term memory_piece(Behaviour *b, uint32_t write_count, Term object, Term address) {
  Terms *terms = b->encoder->terms;
  Term piece = term_constant(terms, PIECE_BITS, NOT_STORED);
  for (const Write *write = b->writes.items; write_count--; write++)
    if (!write->epoch)
      piece =
          term_ite(terms, write_hits(b->encoder, write, object, address), term_like(terms, piece, write->piece), piece);
  return piece;
}

// A width that is not whole bytes reads only what a store of that width wrote at that address, and nothing else reads
// that.
static Term is_misread(Behaviour *b, uint32_t write_count, Term object, Term address, unsigned piece) {
  Terms *terms = b->encoder->terms;
  if (piece == WHOLE_BYTES && !memory_has_pieces(b))
    return TERM_FALSE;
  Term stored = memory_piece(b, write_count, object, address);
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

static Symbolic load_bytes(Behaviour *b, uint32_t write_count, SymbolicScalar pointer, Type type) {
  Encoder *e = b->encoder;
  unsigned size = type_store_size(type), lanes = type_lanes(type), used = type_total_bits(type) % 8;
  SymbolicScalar *bytes = NEW(SymbolicScalar, size), scalars[MAX_LANES];
  for (unsigned i = 0; i < size; i++) {
    SymbolicScalar byte = memory_byte(b, write_count, pointer.object, byte_address(e, pointer, i, size));
    // What the target then gets is not even the same at each use, so a proof must hold for poison.
    if (b->side == TARGET && b->purpose == TO_PROVE)
      byte.poison =
          term_or(e->terms, byte.poison,
                  is_misread(b, write_count, pointer.object, byte_address(e, pointer, i, size), piece_of(type, i)));
    if (used && i == size - 1)
      byte.bits = without_padding(b, byte.bits, used);
    bytes[e->context->big_endian ? size - 1 - i : i] = byte;
  }
  Symbolic row = symbolic_new(e, type_vector(type_int(8), size), bytes);
  // A pointer that is wholly undef may have any object. One that is partly so is given fewer than it may have.
  if (type.kind == TYPE_PTR && symbolic_has_undef(e, row)) {
    b->refutation_approximation = behaviour_obstacle(b, "a pointer that is loaded from undef");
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

static bool guard_implies(const Terms *terms, Term guard, Term other, unsigned depth) {
  if (other == TERM_TRUE || guard == other)
    return true;
  return depth < MAX_GUARD_DEPTH && term_op(terms, guard) == T_AND &&
         (guard_implies(terms, term_operand(terms, guard, 0), other, depth + 1) ||
          guard_implies(terms, term_operand(terms, guard, 1), other, depth + 1));
}

static bool write_misses(Encoder *e, const Write *write, SymbolicScalar pointer, unsigned size) {
  if (write->epoch)
    return object_is_shared(e, pointer.object) == TERM_FALSE;
  if (objects_equal(e, write->object, pointer.object) == TERM_FALSE)
    return true;
  for (unsigned i = 0; i < size; i++)
    if (write_hits(e, write, pointer.object, term_add_constant(e->terms, pointer.bits, i)) != TERM_FALSE)
      return false;
  return true;
}

// A source that reads undef may as well read any one value, so only the target's reads matter. `length` is short.
static void note_read(Behaviour *b, Term guard, SymbolicScalar pointer, unsigned length) {
  Encoder *e = b->encoder;
  Terms *terms = e->terms;
  if (b->side == SOURCE || !b->may_move_undef || object_is_shared(e, pointer.object) == TERM_FALSE)
    return;
  for (unsigned i = 0; i < length; i++) {
    Term address = term_add_constant(terms, pointer.bits, i), is_moved = TERM_FALSE;
    VEC_EACH (write, &b->writes) {
      if (write->may_be_undef)
        is_moved = term_or(terms, is_moved, event_hits(b, write, pointer.object, address));
      else if (!write->epoch && is_moved != TERM_FALSE)
        is_moved = term_and(terms, is_moved, term_not(terms, write_hits(e, write, pointer.object, address)));
    }
    b->reads_moved_undef = term_or(terms, b->reads_moved_undef, term_and(terms, guard, is_moved));
  }
}

// A store of the same type to the same place gives its value whole, which spares the solver its bytes.
Symbolic memory_load(Behaviour *b, Term guard, SymbolicScalar pointer, Type type) {
  Encoder *e = b->encoder;
  if (is_waved_through(b, pointer))
    return behaviour_fresh(b, type, false);
  note_read(b, guard, pointer, type_store_size(type));
  IdList stores = {0};
  Symbolic value = {0};
  uint32_t count = b->writes.count;
  while (count && !value.type.kind) {
    const Write *write = &b->writes.items[count - 1];
    if (type_equal(write->whole.type, type) && write->object == pointer.object && write->start == pointer.bits) {
      if (guard_implies(e->terms, guard, write->guard, 0))
        value = write->whole;
      else
        vec_push(&stores, count - 1);
      count -= type_store_size(type);
    } else if (write_misses(e, write, pointer, type_store_size(type))) {
      count--;
    } else {
      break;
    }
  }
  if (!value.type.kind)
    value = load_bytes(b, count, pointer, type);
  while (stores.count) {
    const Write *write = &b->writes.items[vec_pop(&stores)];
    value = symbolic_choose(e, write->guard, write->whole, value);
  }
  vec_free(&stores);
  return value;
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

// Bytes are compared one by one, which would let the source choose each apart from the others.
static Symbolic as_stored(Behaviour *b, Symbolic value) {
  if (b->side != SOURCE || b->purpose != TO_PROVE || is_plain_undef(b->encoder, value))
    return value;
  b->freezes = true;
  return behaviour_pin(b, value);
}

static Write byte_write(const Behaviour *b, Term guard, Term object, Term address, SymbolicScalar byte) {
  return (Write){.guard = guard,
                 .object = object,
                 .address = address,
                 .byte = byte,
                 .piece = WHOLE_BYTES,
                 .synchronized = b->synchronized};
}

void memory_store(Behaviour *b, Term guard, SymbolicScalar pointer, Symbolic value) {
  Encoder *e = b->encoder;
  value = as_stored(b, value);
  // A byte is poison as a whole, which is too much for the lanes that share it.
  for (unsigned i = 1; value.type.bits % 8 && i < type_lanes(value.type); i++)
    if (b->side == SOURCE && symbolic_scalar(e, value, i).poison != symbolic_scalar(e, value, 0).poison)
      b->proof_approximation = b->refutation_approximation =
          behaviour_obstacle(b, "poison in a lane that shares its byte with another");
  unsigned size = type_store_size(value.type), used = type_total_bits(value.type) % 8;
  for (unsigned i = 0; i < size; i++) {
    SymbolicScalar byte = symbolic_extract(e, value, 8 * i, 8);
    if (used && i == size - 1)
      byte.bits = padding(b, term_resize(e->terms, byte.bits, used, false));
    byte.object = stored_object(e, value, i);
    vec_push(&b->writes, byte_write(b, guard, pointer.object, byte_address(e, pointer, i, size), byte));
    vec_last(&b->writes).piece = piece_of(value.type, i);
  }
  if (value.type.lanes && value.type.bits % 8)
    return;
  vec_last(&b->writes).whole = value;
  vec_last(&b->writes).start = pointer.bits;
}

static bool is_short(const Terms *terms, Term length) {
  return term_is_constant(terms, length) && term_value(terms, length) <= MAX_UNROLLED_BYTES;
}

void memory_fill(Behaviour *b, Term guard, SymbolicScalar pointer, Term length, Symbolic byte) {
  Encoder *e = b->encoder;
  SymbolicScalar filling = symbolic_scalar(e, as_stored(b, byte), 0);
  filling.object = object_constant(e, OBJECT_INTEGER);
  if (!is_short(e->terms, length)) {
    vec_push(&b->writes, byte_write(b, guard, pointer.object, pointer.bits, filling));
    vec_last(&b->writes).length = length;
    return;
  }
  for (unsigned i = 0; i < term_value(e->terms, length); i++)
    vec_push(&b->writes, byte_write(b, guard, pointer.object, term_add_constant(e->terms, pointer.bits, i),
                                    symbolic_scalar(e, behaviour_use(b, symbolic_new(e, type_int(8), &filling)), 0)));
}

// All bytes are read before any is written.
void memory_copy(Behaviour *b, Term guard, SymbolicScalar to, SymbolicScalar from, Term length) {
  Terms *terms = b->encoder->terms;
  if (is_short(terms, length))
    note_read(b, guard, from, (unsigned)term_value(terms, length));
  else if (b->side == TARGET && b->may_move_undef)
    b->reads_moved_undef = TERM_TRUE;
  if (memory_has_pieces(b))
    b->proof_approximation = behaviour_obstacle(b, "a copy of what may be the padding of a narrow store");
  if (!is_short(terms, length)) {
    vec_push(&b->writes, byte_write(b, guard, to.object, to.bits, (SymbolicScalar){0}));
    vec_last(&b->writes).length = length;
    vec_last(&b->writes).from = from;
    return;
  }
  for (uint32_t i = 0, before = b->writes.count; i < term_value(terms, length); i++) {
    SymbolicScalar byte = memory_byte(b, before, from.object, term_add_constant(terms, from.bits, i));
    vec_push(&b->writes, byte_write(b, guard, to.object, term_add_constant(terms, to.bits, i), byte));
  }
}
