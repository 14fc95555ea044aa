// Whole values, and the operations on them.
#include "smt/encode/encoder.h"

void encoder_begin(Encoder *e, Terms *terms, const PairContext *context) {
  terms_reset(terms);
  e->terms = terms;
  e->context = context;
  e->scalars.count = e->objects.count = 0;
  e->spaces_coincide = e->ignores_bounds = false;
}

void encoder_free(Encoder *e) {
  vec_free(&e->scalars);
  vec_free(&e->objects);
}

Symbolic symbolic_new(Encoder *e, Type type, const SymbolicScalar *scalars) {
  Symbolic value = {type, e->scalars.count};
  for (unsigned i = 0; i < type_scalars(type); i++)
    vec_push(&e->scalars, scalars[i]);
  return value;
}

Term symbolic_poison(Encoder *e, Symbolic value) {
  Term poison = TERM_FALSE;
  for (unsigned i = 0; i < type_scalars(value.type); i++)
    poison = term_or(e->terms, poison, symbolic_scalar(e, value, i).poison);
  return poison;
}

SymbolicScalar scalar_choose(Encoder *e, Term condition, SymbolicScalar a, SymbolicScalar b) {
  Terms *terms = e->terms;
  return (SymbolicScalar){term_ite(terms, condition, a.bits, b.bits), term_ite(terms, condition, a.poison, b.poison),
                          a.object ? term_ite(terms, condition, a.object, b.object) : 0};
}

Symbolic symbolic_choose(Encoder *e, Term condition, Symbolic a, Symbolic b) {
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(a.type); i++)
    scalars[i] = scalar_choose(e, condition, symbolic_scalar(e, a, i), symbolic_scalar(e, b, i));
  return symbolic_new(e, a.type, scalars);
}

Term scalar_refines(Encoder *e, SymbolicScalar source, SymbolicScalar target) {
  Term same = term_equal(e->terms, source.bits, target.bits);
  if (source.object)
    same = term_and(e->terms, same, term_equal(e->terms, source.object, target.object));
  return term_and(e->terms, term_not(e->terms, target.poison), same);
}

Term symbolic_refines(Encoder *e, Symbolic source, Symbolic target) {
  Term holds = TERM_TRUE;
  for (unsigned i = 0; i < type_scalars(source.type); i++) {
    SymbolicScalar from = symbolic_scalar(e, source, i), to = symbolic_scalar(e, target, i);
    if (memcmp(&from, &to, sizeof from) != 0)
      holds = term_and(e->terms, holds, term_or(e->terms, from.poison, scalar_refines(e, from, to)));
  }
  return holds;
}

// The same bits may pass as one type and fail as another.
static Term passes_unknown_test(Encoder *e, const char *word, size_t length, Type type, Term bits) {
  Term name = term_constant(e->terms, 64, key_pair(pool_intern(e->context->pool, word, length), type.spelling));
  return term_apply(e->terms, SYMBOL_OPAQUE, 0, 1, name, bits, 0);
}

// A foreign vector or aggregate is one scalar here, but a test fails lane by lane. So what fails becomes another
// unknown value, and it is left open whether that counts as poison.
static SymbolicScalar poisoned_by_test(Encoder *e, Type type, SymbolicScalar scalar, Term fails, uint64_t test) {
  Terms *terms = e->terms;
  if (type.kind == TYPE_FOREIGN && strchr("<[{%", *type_spelling(e->context->pool, type))) {
    Term name = term_constant(terms, 64, test);
    scalar.bits =
        term_ite(terms, fails, term_apply(terms, SYMBOL_OPAQUE, 1, type.bits, name, scalar.bits, 0), scalar.bits);
    fails = term_and(terms, fails, term_apply(terms, SYMBOL_OPAQUE, 2, 1, name, scalar.bits, 0));
  }
  scalar.poison = term_or(terms, scalar.poison, fails);
  return scalar;
}

Symbolic encode_restriction(Encoder *e, Symbolic value, const Attributes *attributes) {
  if (!attributes_restrict(attributes))
    return value;
  Terms *terms = e->terms;
  SymbolicScalar scalars[MAX_SCALARS];
  Text test = value.type.kind >= TYPE_AGGREGATE ? pool_intern(e->context->pool, attributes, sizeof *attributes) : 0;
  for (unsigned i = 0; i < type_scalars(value.type); i++) {
    SymbolicScalar *scalar = &scalars[i];
    *scalar = symbolic_scalar(e, value, i);
    Term allowed = term_truth(!attributes->range_count);
    for (uint32_t k = 0; k < attributes->range_count; k++) {
      const Bits *range = attributes->ranges[k];
      allowed = term_or(terms, allowed,
                        term_with(terms, T_ULT, term_with(terms, T_SUB, scalar->bits, range[0]), range[1] - range[0]));
    }
    if (attributes->nonnull)
      allowed = term_and(terms, allowed, term_not(terms, term_with(terms, T_EQ, scalar->bits, 0)));
    allowed = term_and(terms, allowed, address_aligned(e, scalar->bits, attributes->align_log2));
    allowed = term_and(
        terms, allowed,
        term_not(terms, float_is_forbidden(e, scalar_type(e, value.type, i), scalar->bits, attributes->nofpclass)));
    // What a foreign value holds is not modelled, so whether it passes is one more unknown.
    if (value.type.kind == TYPE_FOREIGN)
      allowed = term_apply(terms, SYMBOL_OPAQUE, test, 1, scalar->bits, 0, 0);
    // So is whether it passes each attribute that is not modelled.
    const char *list = pool_get(e->context->pool, attributes->unmodelled), *word;
    for (size_t length; (length = words_next(&list, &word));)
      if (attribute_traits(word) & MAKES_POISON)
        allowed =
            term_and(terms, allowed, passes_unknown_test(e, word, length, scalar_type(e, value.type, i), scalar->bits));
    *scalar = poisoned_by_test(e, scalar_type(e, value.type, i), *scalar, term_not(terms, allowed), test);
  }
  return symbolic_new(e, value.type, scalars);
}

SymbolicScalar symbolic_extract(Encoder *e, Symbolic value, unsigned low, unsigned bits) {
  Terms *terms = e->terms;
  unsigned lanes = type_lanes(value.type), width = value.type.bits;
  SymbolicScalar result = {term_constant(terms, bits, 0), TERM_FALSE, 0};
  for (unsigned place = low / width; place < lanes && place * width < low + bits; place++) {
    SymbolicScalar lane = symbolic_scalar(e, value, e->context->big_endian ? lanes - 1 - place : place);
    unsigned from = MAX(low, place * width);
    Term piece = term_slice(terms, lane.bits, from - place * width, bits);
    result.bits = term_binary(terms, T_OR, result.bits, term_with(terms, T_SHL, piece, from - low));
    result.poison = term_or(terms, result.poison, lane.poison);
    result.object = lane.object;
  }
  return result;
}

static SymbolicScalar poison_scalar(Encoder *e, Type type, unsigned scalar) {
  type = scalar_type(e, type, scalar);
  return (SymbolicScalar){term_constant(e->terms, type.bits, 0), TERM_TRUE,
                          type.kind == TYPE_PTR ? object_constant(e, OBJECT_NONE) : 0};
}

static Term index_is(Encoder *e, SymbolicScalar index, unsigned lane) {
  return lane > bits_mask(term_bits(e->terms, index.bits)) ? TERM_FALSE : term_with(e->terms, T_EQ, index.bits, lane);
}

static Term index_is_bad(Encoder *e, SymbolicScalar index, unsigned lanes) {
  Term beyond = lanes > bits_mask(term_bits(e->terms, index.bits))
                    ? TERM_FALSE
                    : term_not(e->terms, term_with(e->terms, T_ULT, index.bits, lanes));
  return term_or(e->terms, index.poison, beyond);
}

static SymbolicScalar poisoned_if(Encoder *e, SymbolicScalar scalar, Term poison) {
  return (SymbolicScalar){scalar.bits, term_or(e->terms, poison, scalar.poison), scalar.object};
}

static SymbolicScalar extract_lane(Encoder *e, Symbolic vector, SymbolicScalar index) {
  SymbolicScalar result = symbolic_scalar(e, vector, 0);
  for (unsigned lane = 1; lane < vector.type.lanes; lane++)
    result = scalar_choose(e, index_is(e, index, lane), symbolic_scalar(e, vector, lane), result);
  return poisoned_if(e, result, index_is_bad(e, index, vector.type.lanes));
}

static SymbolicScalar shuffled_lane(Encoder *e, const Operation *operation, const Symbolic *operands, unsigned lane) {
  int32_t from = shuffle_mask(e->context->pool, operation)[lane];
  unsigned lanes = operands[0].type.lanes;
  return from < 0 ? poison_scalar(e, operation->type, lane)
                  : symbolic_scalar(e, operands[(unsigned)from / lanes], (unsigned)from % lanes);
}

static SymbolicScalar address_scalar(Encoder *e, const Operation *operation, SymbolicScalar integer) {
  Term address = term_resize(e->terms, integer.bits, operation->type.bits, false);
  return (SymbolicScalar){address, integer.poison, object_of_address(e, operation->type, address)};
}

static SymbolicScalar overflow_scalar(Encoder *e, const Operation *operation, const Symbolic *operands,
                                      unsigned scalar) {
  unsigned lanes = type_lanes(operands[0].type);
  SymbolicScalar a = symbolic_scalar(e, operands[0], scalar % lanes),
                 b = symbolic_scalar(e, operands[1], scalar % lanes);
  Term result, wraps = encode_overflow(e, operation->op, a.bits, b.bits, &result);
  return (SymbolicScalar){scalar < lanes ? result : wraps, term_or(e->terms, a.poison, b.poison), 0};
}

// Its fast-math flags speak only of the value that it picks.
static SymbolicScalar selected_scalar(Encoder *e, const Operation *operation, const Symbolic *operands,
                                      unsigned scalar) {
  SymbolicScalar condition = symbolic_scalar(e, operands[0], operands[0].type.lanes ? scalar : 0);
  SymbolicScalar picked = scalar_choose(e, condition.bits, symbolic_scalar(e, operands[1], scalar),
                                        symbolic_scalar(e, operands[2], scalar));
  Term is_forbidden = float_is_forbidden(e, scalar_type(e, operation->type, scalar), picked.bits,
                                         flags_forbidden_classes(operation->flags));
  picked =
      poisoned_by_test(e, scalar_type(e, operation->type, scalar), picked, is_forbidden, key_pair(operation->flags, 0));
  return poisoned_if(e, picked, condition.poison);
}

// The mask is as wide as an index, and the bits above it stay.
static SymbolicScalar masked_pointer(Encoder *e, SymbolicScalar pointer, SymbolicScalar mask) {
  Terms *terms = e->terms;
  Term cleared = term_resize(terms, term_not(terms, mask.bits), term_bits(terms, pointer.bits), false);
  pointer.bits = term_binary(terms, T_AND, pointer.bits, term_not(terms, cleared));
  return poisoned_if(e, pointer, mask.poison);
}

static SymbolicScalar reduced_lanes(Encoder *e, const Operation *operation, Symbolic vector, Term *ub) {
  Operation step = operation_of(opcode_table[operation->op].base, operation->type);
  SymbolicScalar result = symbolic_scalar(e, vector, 0);
  for (unsigned lane = 1; lane < vector.type.lanes; lane++)
    result = encode_integer(e, &step, (SymbolicScalar[3]){result, symbolic_scalar(e, vector, lane)}, ub);
  return result;
}

// A shift of terms moves every bit out, as x86's does.
static SymbolicScalar packed_shift(Encoder *e, const Operation *operation, const Symbolic *operands, unsigned lane) {
  static const TermOp shifts[] = {T_SHL, T_LSHR, T_ASHR};
  enum { COUNT_BITS = 64 };
  Terms *terms = e->terms;
  SymbolicScalar value = symbolic_scalar(e, operands[0], lane),
                 count = {term_constant(terms, COUNT_BITS, 0), TERM_FALSE, 0};
  for (unsigned i = 0; i < type_lanes(operands[1].type) && i * operands[1].type.bits < COUNT_BITS; i++) {
    SymbolicScalar part = symbolic_scalar(e, operands[1], i);
    count.bits = term_binary(
        terms, T_OR, count.bits,
        term_with(terms, T_SHL, term_resize(terms, part.bits, COUNT_BITS, false), (Bits)i * operands[1].type.bits));
    count.poison = term_or(terms, count.poison, part.poison);
  }
  unsigned bits = operation->type.bits;
  Term amount = term_ite(terms, term_with(terms, T_ULT, count.bits, bits), term_resize(terms, count.bits, bits, false),
                         term_constant(terms, bits, bits));
  return (SymbolicScalar){term_binary(terms, shifts[operation->op - OP_X86_SHL], value.bits, amount),
                          term_or(terms, value.poison, count.poison), 0};
}

static SymbolicScalar encode_scalar(Encoder *e, const Operation *operation, const Symbolic *operands, uint32_t count,
                                    unsigned scalar, Term *ub) {
  Terms *terms = e->terms;
  switch (operation->op) {
  case OP_CONSTANT: {
    SymbolicScalar constant = {term_constant(terms, operation->type.bits, operation->immediate), TERM_FALSE, 0};
    return operation->type.kind == TYPE_PTR ? address_scalar(e, operation, constant) : constant;
  }
  case OP_POISON: return poison_scalar(e, operation->type, scalar);
  case OP_GLOBAL: {
    Term object = object_constant(e, context_global_object(e->context, operation->detail));
    return (SymbolicScalar){global_address(e, object), TERM_FALSE, object};
  }
  case OP_VECTOR: return symbolic_scalar(e, operands[scalar], 0);
  case OP_GEP: return encode_gep(e, operation, operands, count, scalar);
  case OP_INTTOPTR: return address_scalar(e, operation, symbolic_scalar(e, operands[0], scalar));
  case OP_BITCAST:
    return symbolic_extract(e, operands[0],
                            (e->context->big_endian ? type_lanes(operation->type) - 1 - scalar : scalar) *
                                operation->type.bits,
                            operation->type.bits);
  case OP_SELECT: return selected_scalar(e, operation, operands, scalar);
  case OP_EXPECT: return symbolic_scalar(e, operands[0], scalar);
  case OP_PTRMASK:
    return masked_pointer(e, symbolic_scalar(e, operands[0], scalar), symbolic_scalar(e, operands[1], scalar));
  case OP_FREEZE: {
    SymbolicScalar value = symbolic_scalar(e, operands[0], scalar),
                   frozen = scalar_choose(e, value.poison, symbolic_scalar(e, operands[1], scalar), value);
    return (SymbolicScalar){frozen.bits, TERM_FALSE, frozen.object};
  }
  case OP_EXTRACTELEMENT: return extract_lane(e, operands[0], symbolic_scalar(e, operands[1], 0));
  case OP_INSERTELEMENT: {
    SymbolicScalar index = symbolic_scalar(e, operands[2], 0);
    return poisoned_if(e,
                       scalar_choose(e, index_is(e, index, scalar), symbolic_scalar(e, operands[1], 0),
                                     symbolic_scalar(e, operands[0], scalar)),
                       index_is_bad(e, index, operation->type.lanes));
  }
  case OP_SHUFFLEVECTOR: return shuffled_lane(e, operation, operands, scalar);
  case OP_EXTRACTVALUE: return symbolic_scalar(e, operands[0], (unsigned)operation->immediate + scalar);
  case OP_INSERTVALUE: {
    unsigned inside = scalar - (unsigned)operation->immediate;
    return inside < type_scalars(operands[1].type) ? symbolic_scalar(e, operands[1], inside)
                                                   : symbolic_scalar(e, operands[0], scalar);
  }
  default: break;
  }
  if (opcode_table[operation->op].form == FORM_PACKED)
    return packed_shift(e, operation, operands, scalar);
  if (opcode_table[operation->op].form == FORM_OVERFLOW)
    return overflow_scalar(e, operation, operands, scalar);
  if (opcode_table[operation->op].form == FORM_REDUCTION)
    return reduced_lanes(e, operation, operands[0], ub);
  SymbolicScalar lanes[4] = {0};
  REQUIRE(count && count <= COUNT_OF(lanes));
  for (uint32_t i = 0; i < count; i++)
    lanes[i] = symbolic_scalar(e, operands[i], scalar);
  return opcode_table[operation->op].form == FORM_FLOAT ? encode_float(e, operation, operands[0].type, lanes)
                                                        : encode_integer(e, operation, lanes, ub);
}

Symbolic encode_operation(Encoder *e, const Operation *operation, const Symbolic *operands, uint32_t count, Term *ub) {
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(operation->type); i++)
    scalars[i] = encode_scalar(e, operation, operands, count, i, ub);
  return symbolic_new(e, operation->type, scalars);
}
