// The meaning of single operations, as terms.
#pragma once

#include "smt/term/term.h"
#include "smt/world.h"

typedef struct {
  Term bits, poison;
  Term object; // of a pointer; otherwise 0
} Cell;

typedef struct {
  Type type;
  uint32_t first; // its cells in the encoder
} Symbolic;

typedef struct {
  Terms *terms;
  const World *world;
  VEC(Cell) cells;
  IdList objects; // the terms whose bounds were asked for
} Encoder;

void encoder_begin(Encoder *e, Terms *terms, const World *world); // empties the terms, and keeps its own storage
void encoder_free(Encoder *e);

static inline Cell symbolic_cell(const Encoder *e, Symbolic value, unsigned cell) {
  return e->cells.items[value.first + cell];
}
Symbolic symbolic_new(Encoder *e, Type type, const Cell *cells);
Term symbolic_poison(Encoder *e, Symbolic value); // in any cell
Cell cell_choose(Encoder *e, Term condition, Cell a, Cell b);
Symbolic symbolic_choose(Encoder *e, Term condition, Symbolic a, Symbolic b);
Term cell_refines(Encoder *e, Cell source, Cell target); // given that the source is not poison
Term symbolic_refines(Encoder *e, Symbolic source, Symbolic target);

// Of an operation whose result is a function of its operands. A freeze or an any-extend takes its choice as a last
// operand. Adds the condition for undefined behaviour to `ub`.
Symbolic encode_operation(Encoder *e, const Operation *is, const Symbolic *operands, uint32_t count, Term *ub);
Symbolic encode_restriction(Encoder *e, Symbolic value, const Attributes *attributes); // poison where they do not hold
Cell encode_integer(Encoder *e, const Operation *is, const Cell *operands, Term *ub);  // one lane
Term encode_overflow(Encoder *e, Opcode op, Term a, Term b, Term *result);

Term object_constant(Encoder *e, uint32_t object);
Term object_base(Encoder *e, Term object);
Term object_size(Encoder *e, Term object);
Term object_of_address(Encoder *e, Term address); // what inttoptr gives
Term pointer_in_bounds(Encoder *e, Term object, Term address);
Term pointer_spans(Encoder *e, Cell pointer, uint64_t size);
Term address_aligned(Encoder *e, Term address, unsigned align_log2);
Cell encode_gep(Encoder *e, const Operation *is, const Symbolic *operands, uint32_t count);
Term encode_layout(Encoder *e); // what holds of every object that was mentioned

// The bits of a value in the order in which a bitcast or a store sees them.
Cell symbolic_extract(Encoder *e, Symbolic value, unsigned low, unsigned bits);
