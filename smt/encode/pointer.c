// Pointers and the bounds of objects.
#include "smt/encode/encoder.h"

Term object_constant(Encoder *e, uint32_t object) { return term_constant(e->terms, OBJECT_BITS, object); }

Term object_base(Encoder *e, Term object) {
  id_list_add_once(&e->objects, object);
  return term_apply(e->terms, ASK_OBJECT_BASE, 0, e->world->pointer_bits, object, 0, 0);
}

// No object spans half of the address space.
Term object_size(Encoder *e, Term object) {
  unsigned bits = e->world->pointer_bits;
  return term_resize(e->terms, term_apply(e->terms, ASK_OBJECT_SIZE, 0, bits - 1, object, 0, 0), bits, false);
}

Term object_of_address(Encoder *e, Term address) {
  Term owner = term_apply(e->terms, ASK_OWNER, 0, OBJECT_BITS, address, 0, 0);
  bool is_null = !e->world->null_is_valid && term_is(e->terms, address, 0);
  return is_null ? object_constant(e, OBJECT_NONE) : owner;
}

static Term offset_in(Encoder *e, Term object, Term address) {
  return term_binary(e->terms, T_DISTANCE, address, object_base(e, object));
}

Term pointer_in_bounds(Encoder *e, Term object, Term address) {
  return term_at_most(e->terms, offset_in(e, object, address), object_size(e, object));
}

Term pointer_spans(Encoder *e, Cell pointer, uint64_t size) {
  if (size > bits_signed_max(e->world->pointer_bits))
    return TERM_FALSE;
  return term_and(e->terms, pointer_in_bounds(e, pointer.object, pointer.bits),
                  pointer_in_bounds(e, pointer.object, term_add_constant(e->terms, pointer.bits, size)));
}

Term address_aligned(Encoder *e, Term address, unsigned align_log2) {
  return align_log2 ? term_with(e->terms, T_EQ,
                                term_resize(e->terms, address, MIN(align_log2, term_bits(e->terms, address)), false), 0)
                    : TERM_TRUE;
}

// The offset that one index adds. Its poison includes what the flags forbid of the scaling.
static Cell scaled_index(Encoder *e, unsigned flags, Cell index, GepStep step) {
  Terms *terms = e->terms;
  unsigned bits = e->world->pointer_bits;
  Operation is = {.op = OP_TRUNC,
                  .type = type_int(bits),
                  .flags = (uint16_t)((flags & FLAG_NUSW ? FLAG_NSW : 0) | (flags & FLAG_NUW))};
  Cell stride = {term_constant(terms, bits, step.bytes), TERM_FALSE, 0};
  Term no_ub = TERM_FALSE;
  if (step.is_field)
    return stride;
  if (term_bits(terms, index.bits) > bits)
    index = encode_integer(e, &is, (Cell[3]){index}, &no_ub);
  index.bits = term_resize(terms, index.bits, bits, true);
  is.op = OP_MUL;
  return encode_integer(e, &is, (Cell[3]){index, stride}, &no_ub);
}

Cell encode_gep(Encoder *e, const Operation *is, const Symbolic *operands, uint32_t count) {
  Terms *terms = e->terms;
  Cell pointer = symbolic_cell(e, operands[0], 0);
  Term total = term_like(terms, pointer.bits, 0);
  for (uint32_t i = 1; i < count; i++) {
    Cell offset = scaled_index(e, is->flags, symbolic_cell(e, operands[i], 0), gep_steps(e->world->pool, is)[i - 1]);
    Term address = pointer.bits, moved = term_binary(terms, T_ADD, address, offset.bits), poison = offset.poison;
    if (term_is_constant(terms, offset.bits))
      moved = term_add_constant(terms, address, term_value(terms, offset.bits));
    if (is->flags & FLAG_INBOUNDS) {
      // Staying inside an object rules out the wraps that nusw forbids.
      Term stays =
          term_and(terms, pointer_in_bounds(e, pointer.object, address), pointer_in_bounds(e, pointer.object, moved));
      poison = term_or(terms, poison, term_not(terms, term_or(terms, term_with(terms, T_EQ, offset.bits, 0), stays)));
    } else if (is->flags & FLAG_NUSW) {
      Term wraps = term_differs(terms, term_negative(terms, offset.bits), term_binary(terms, T_ULT, moved, address));
      poison = term_or(terms, poison, term_or(terms, wraps, term_binary(terms, T_SADD_WRAPS, total, offset.bits)));
    }
    if (is->flags & FLAG_NUW)
      poison = term_or(terms, poison, term_binary(terms, T_UADD_WRAPS, address, offset.bits));
    total = term_binary(terms, T_ADD, total, offset.bits);
    pointer = (Cell){moved, term_or(terms, pointer.poison, poison), pointer.object};
  }
  return pointer;
}

static Term layout_of(Encoder *e, Term object) {
  Terms *terms = e->terms;
  Term base = object_base(e, object), size = object_size(e, object), at_null = term_with(terms, T_EQ, base, 0);
  Term real = term_not(terms, term_binary(terms, T_UADD_WRAPS, base, size));
  if (!e->world->null_is_valid)
    real = term_and(terms, real, term_not(terms, at_null));
  Term holds = term_ite(terms, term_with(terms, T_ULT, object, OBJECT_FIRST_GLOBAL),
                        term_and(terms, at_null, term_with(terms, T_EQ, size, 0)), real);
  if (!term_is_constant(terms, object))
    return holds;
  const Global *global = world_global(e->world, (uint32_t)term_value(terms, object));
  const Local *local = world_local(e->world, (uint32_t)term_value(terms, object));
  if (!global && !local)
    return holds;
  // A size that no object can have says nothing, and must not make the layout impossible.
  uint64_t bytes = global ? global->size : local->size;
  Term stated = term_like(terms, size, bytes);
  if (bytes <= bits_signed_max(e->world->pointer_bits) && (global || bytes))
    holds =
        term_and(terms, holds,
                 global && global->may_be_larger ? term_at_most(terms, stated, size) : term_equal(terms, size, stated));
  unsigned align_log2 = global ? global->align_log2 : local->align_log2;
  return term_and(terms, holds, address_aligned(e, base, MIN(align_log2, e->world->pointer_bits - 2)));
}

Term encode_layout(Encoder *e) {
  Term holds = TERM_TRUE;
  for (uint32_t i = 0; i < e->objects.count; i++)
    holds = term_and(e->terms, holds, layout_of(e, e->objects.items[i]));
  return holds;
}
