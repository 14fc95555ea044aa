// Pointers and the bounds of objects.
#include "smt/encode/encoder.h"

Term object_constant(Encoder *e, uint32_t object) { return term_constant(e->terms, OBJECT_BITS, object); }

Term object_base(Encoder *e, Term object) {
  id_list_add_once(&e->objects, object);
  return term_apply(e->terms, SYMBOL_OBJECT_BASE, 0, e->context->pointer_bits, object, 0, 0);
}

// No object spans half of the address space.
Term object_size(Encoder *e, Term object) {
  unsigned bits = e->context->pointer_bits;
  return term_resize(e->terms, term_apply(e->terms, SYMBOL_OBJECT_SIZE, 0, bits - 1, object, 0, 0), bits, false);
}

// A function may have prefix data, wherever it is defined, so its address need not be where its object begins.
Term global_address(Encoder *e, Term object) {
  Terms *terms = e->terms;
  Term base = object_base(e, object);
  if (!context_global(e->context, (uint32_t)term_value(terms, object))->is_function)
    return base;
  Term prefix = term_apply(terms, SYMBOL_OPAQUE, 0, e->context->pointer_bits, object, 0, 0);
  return term_ite(terms, term_binary(terms, T_ULT, prefix, object_size(e, object)),
                  term_binary(terms, T_ADD, base, prefix), base);
}

Term address_symbol(Encoder *e, SymbolKind kind, Type type, Term epoch, Term address) {
  address = term_resize(e->terms, address, e->context->pointer_bits, false);
  return term_apply(e->terms, kind, e->spaces_coincide ? 0 : type.spelling, OBJECT_BITS, epoch ? epoch : address,
                    epoch ? address : 0, 0);
}

Term object_of_address(Encoder *e, Type type, Term address) {
  bool is_null = !e->context->null_is_valid && !type.spelling && term_is(e->terms, address, 0);
  return is_null ? object_constant(e, OBJECT_NONE) : address_symbol(e, SYMBOL_OWNER, type, 0, address);
}

// Two address spaces may show the same object, at any distance.
Term flat_address(Encoder *e, Type type, Term object, Term address) {
  unsigned bits = e->context->pointer_bits;
  address = term_resize(e->terms, address, bits, false);
  if (!type.spelling || e->spaces_coincide)
    return address;
  return term_binary(e->terms, T_ADD, address,
                     term_apply(e->terms, SYMBOL_SPACE_OFFSET, type.spelling, bits, object, 0, 0));
}

static Term offset_in(Encoder *e, Term object, Term address) {
  return term_binary(e->terms, T_DISTANCE, address, object_base(e, object));
}

Term pointer_in_bounds(Encoder *e, Term object, Term address) {
  if (e->ignores_bounds && !term_is_constant(e->terms, object))
    return TERM_TRUE;
  return term_at_most(e->terms, offset_in(e, object, address), object_size(e, object));
}

Term address_aligned(Encoder *e, Term address, unsigned align_log2) {
  return align_log2 ? term_with(e->terms, T_EQ,
                                term_resize(e->terms, address, MIN(align_log2, term_bits(e->terms, address)), false), 0)
                    : TERM_TRUE;
}

// The offset that one index adds. Its poison includes what the flags forbid of the scaling.
static SymbolicScalar scaled_index(Encoder *e, const Operation *gep, SymbolicScalar index, GepStep step) {
  Terms *terms = e->terms;
  unsigned bits = gep_index_bits(gep), flags = gep->flags;
  Operation operation = {.op = OP_TRUNC,
                         .type = type_int(bits),
                         .flags = (uint16_t)((flags & FLAG_NUSW ? FLAG_NSW : 0) | (flags & FLAG_NUW))};
  SymbolicScalar stride = {term_constant(terms, bits, step.bytes), TERM_FALSE, 0};
  Term no_ub = TERM_FALSE;
  if (step.is_field)
    return stride;
  if (term_bits(terms, index.bits) > bits)
    index = encode_integer(e, &operation, (SymbolicScalar[3]){index}, &no_ub);
  index.bits = term_resize(terms, index.bits, bits, true);
  operation.op = OP_MUL;
  return encode_integer(e, &operation, (SymbolicScalar[3]){index, stride}, &no_ub);
}

// The bits above a narrow index stay as they are.
static Term with_low_bits(Terms *terms, Term address, Term low) {
  unsigned bits = term_bits(terms, address);
  if (term_bits(terms, low) == bits)
    return low;
  return term_binary(terms, T_OR, term_with(terms, T_AND, address, ~bits_mask(term_bits(terms, low))),
                     term_resize(terms, low, bits, false));
}

static Term stays_inside(Encoder *e, Type type, Term object, Term from, Term to) {
  return term_and(e->terms, pointer_in_bounds(e, object, flat_address(e, type, object, from)),
                  pointer_in_bounds(e, object, flat_address(e, type, object, to)));
}

SymbolicScalar encode_gep(Encoder *e, const Operation *operation, const Symbolic *operands, uint32_t count,
                          unsigned lane) {
  Terms *terms = e->terms;
  unsigned bits = gep_index_bits(operation);
  SymbolicScalar pointer = symbolic_scalar(e, operands[0], operands[0].type.lanes ? lane : 0);
  Term total = term_constant(terms, bits, 0);
  for (uint32_t i = 1; i < count; i++) {
    GepStep step = gep_steps(e->context->pool, operation)[i - 1];
    SymbolicScalar index = symbolic_scalar(e, operands[i], operands[i].type.lanes ? lane : 0),
                   offset = scaled_index(e, operation, index, step);
    Term address = term_resize(terms, pointer.bits, bits, false), poison = offset.poison;
    Term moved = term_is_constant(terms, offset.bits)
                     ? term_add_constant(terms, address, term_value(terms, offset.bits))
                     : term_binary(terms, T_ADD, address, offset.bits);
    Term whole = with_low_bits(terms, pointer.bits, moved);
    if (operation->flags & FLAG_INBOUNDS) {
      // It is an index other than 0 that asks for this, even one that moves nothing.
      Term is_zero = term_with(terms, T_EQ, step.bytes & bits_mask(bits) ? offset.bits : index.bits, 0);
      Term stays = stays_inside(e, operation->type, pointer.object, pointer.bits, whole);
      poison = term_or(terms, poison, term_not(terms, term_or(terms, is_zero, stays)));
    }
    // In address space 0, staying inside an object rules out the wraps that nusw forbids.
    if ((operation->flags & FLAG_NUSW) && (!(operation->flags & FLAG_INBOUNDS) || operation->type.spelling)) {
      Term wraps = term_differs(terms, term_negative(terms, offset.bits), term_binary(terms, T_ULT, moved, address));
      poison = term_or(terms, poison, term_or(terms, wraps, term_binary(terms, T_SADD_WRAPS, total, offset.bits)));
    }
    if (operation->flags & FLAG_NUW)
      poison = term_or(terms, poison, term_binary(terms, T_UADD_WRAPS, address, offset.bits));
    total = term_binary(terms, T_ADD, total, offset.bits);
    pointer = (SymbolicScalar){whole, term_or(terms, pointer.poison, poison), pointer.object};
  }
  return pointer;
}

static Term layout_of(Encoder *e, Term object) {
  Terms *terms = e->terms;
  Term base = object_base(e, object), size = object_size(e, object), at_null = term_with(terms, T_EQ, base, 0);
  Term real = term_not(terms, term_binary(terms, T_UADD_WRAPS, base, size));
  if (!e->context->null_is_valid)
    real = term_and(terms, real, term_not(terms, at_null));
  // Where a pointer is narrow, a run keeps every object within its reach.
  if (e->spaces_coincide && e->context->address_bits < e->context->pointer_bits)
    real =
        term_and(terms, real,
                 term_with(terms, T_ULT, term_binary(terms, T_ADD, base, size), bits_sign(e->context->address_bits)));
  Term holds = term_ite(terms, term_with(terms, T_ULT, object, OBJECT_FIRST_GLOBAL),
                        term_and(terms, at_null, term_with(terms, T_EQ, size, 0)), real);
  if (!term_is_constant(terms, object))
    return holds;
  const Global *global = context_global(e->context, (uint32_t)term_value(terms, object));
  const Local *local = context_local(e->context, (uint32_t)term_value(terms, object));
  if (!global && !local)
    return holds;
  // A size that no object can have says nothing, and must not make the layout impossible.
  uint64_t bytes = global ? global->size : local->size;
  Term stated = term_like(terms, size, bytes);
  if (bytes <= bits_signed_max(e->context->pointer_bits) && (global || bytes))
    holds =
        term_and(terms, holds,
                 global && global->may_be_larger ? term_at_most(terms, stated, size) : term_equal(terms, size, stated));
  unsigned align_log2 = global ? global->align_log2 : local->align_log2;
  return term_and(terms, holds, address_aligned(e, base, MIN(align_log2, e->context->pointer_bits - 2)));
}

Term encode_layout(Encoder *e) {
  Term holds = TERM_TRUE;
  for (uint32_t i = 0; i < e->objects.count; i++)
    holds = term_and(e->terms, holds, layout_of(e, e->objects.items[i]));
  return holds;
}
