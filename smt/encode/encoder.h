// The meaning of single operations, as terms.
#pragma once

#include "smt/model/context.h"
#include "smt/term/term.h"

typedef struct {
  Term bits, poison;
  Term object; // of a pointer; otherwise 0
} SymbolicScalar;

typedef struct {
  Type type;
  uint32_t first; // its scalars in the encoder
} Symbolic;

typedef struct {
  Terms *terms;
  const PairContext *context;
  VEC(SymbolicScalar) scalars;
  IdList objects;       // the terms whose bounds were asked for
  bool ignores_bounds;  // of the caller's objects, so that less is undefined than really is
  bool spaces_coincide; // an object has one address in all address spaces, as it has in the interpreter
} Encoder;

void encoder_begin(Encoder *e, Terms *terms,
                   const PairContext *context); // empties the terms, and keeps its own storage
void encoder_free(Encoder *e);

static inline Type scalar_type(const Encoder *e, Type type, unsigned scalar) {
  return type_scalar(e->context->pool, type, scalar);
}
static inline SymbolicScalar symbolic_scalar(const Encoder *e, Symbolic value, unsigned scalar) {
  return e->scalars.items[value.first + scalar];
}
Symbolic symbolic_new(Encoder *e, Type type, const SymbolicScalar *scalars);
Term symbolic_poison(Encoder *e, Symbolic value); // in any scalar
SymbolicScalar scalar_choose(Encoder *e, Term condition, SymbolicScalar a, SymbolicScalar b);
Symbolic symbolic_choose(Encoder *e, Term condition, Symbolic a, Symbolic b);
Term scalar_refines(Encoder *e, SymbolicScalar source, SymbolicScalar target); // given that the source is not poison
Term symbolic_refines(Encoder *e, Symbolic source, Symbolic target);

// Of an operation whose result is a function of its operands. A freeze, an any-extend or arithmetic on floats takes
// its choice as a last operand. Adds the condition for undefined behaviour to `ub`.
Symbolic encode_operation(Encoder *e, const Operation *operation, const Symbolic *operands, uint32_t count, Term *ub);
Symbolic encode_restriction(Encoder *e, Symbolic value, const Attributes *attributes); // poison where they do not hold
SymbolicScalar encode_integer(Encoder *e, const Operation *operation, const SymbolicScalar *operands,
                              Term *ub); // one lane
Term encode_overflow(Encoder *e, Opcode op, Term a, Term b, Term *result);

SymbolicScalar encode_float(Encoder *e, const Operation *operation, Type from, const SymbolicScalar *operands);
Term float_in_classes(Terms *terms, Term a, unsigned classes);
Term float_zero_with_sign(Terms *terms, Term a, Term is_negative); // any other number stays as it is
Term float_is_forbidden(Encoder *e, Type type, Term a, unsigned classes);
Term float_nan_resized(Terms *terms, Term nan, unsigned bits); // with as much of its payload as fits, and no sign

Term object_constant(Encoder *e, uint32_t object);
Term object_base(Encoder *e, Term object);
Term object_size(Encoder *e, Term object);
Term global_address(Encoder *e, Term object);
// A symbol of an address in the address space of this type, and of an epoch unless that is 0.
Term address_symbol(Encoder *e, SymbolKind kind, Type type, Term epoch, Term address);
Term object_of_address(Encoder *e, Type type, Term address); // what inttoptr gives
// Objects and their bytes lie in address space 0. This is where an address of any space falls there.
Term flat_address(Encoder *e, Type type, Term object, Term address);
Term pointer_in_bounds(Encoder *e, Term object, Term address); // a flat one
Term address_aligned(Encoder *e, Term address, unsigned align_log2);
SymbolicScalar encode_gep(Encoder *e, const Operation *operation, const Symbolic *operands, uint32_t count,
                          unsigned lane);
Term encode_layout(Encoder *e); // what holds of every object that was mentioned

// The bits of a value in the order in which a bitcast or a store sees them.
SymbolicScalar symbolic_extract(Encoder *e, Symbolic value, unsigned low, unsigned bits);
