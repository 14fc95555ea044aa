// Whole values, and the operations on them.
#include "smt/encode/encoder.h"

void encoder_begin(Encoder *e, Terms *terms, const World *world) {
  terms_reset(terms);
  e->terms = terms;
  e->world = world;
  e->cells.count = e->objects.count = 0;
}

void encoder_free(Encoder *e) {
  vec_free(&e->cells);
  vec_free(&e->objects);
}

Symbolic symbolic_new(Encoder *e, Type type, const Cell *cells) {
  Symbolic value = {type, e->cells.count};
  for (unsigned i = 0; i < type_cells(type); i++)
    vec_push(&e->cells, cells[i]);
  return value;
}

Term symbolic_poison(Encoder *e, Symbolic value) {
  Term poison = TERM_FALSE;
  for (unsigned i = 0; i < type_cells(value.type); i++)
    poison = term_or(e->terms, poison, symbolic_cell(e, value, i).poison);
  return poison;
}

Cell cell_choose(Encoder *e, Term condition, Cell a, Cell b) {
  Terms *terms = e->terms;
  return (Cell){term_ite(terms, condition, a.bits, b.bits), term_ite(terms, condition, a.poison, b.poison),
                a.object ? term_ite(terms, condition, a.object, b.object) : 0};
}

Symbolic symbolic_choose(Encoder *e, Term condition, Symbolic a, Symbolic b) {
  Cell cells[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(a.type); i++)
    cells[i] = cell_choose(e, condition, symbolic_cell(e, a, i), symbolic_cell(e, b, i));
  return symbolic_new(e, a.type, cells);
}

Term cell_refines(Encoder *e, Cell source, Cell target) {
  Term same = term_equal(e->terms, source.bits, target.bits);
  if (source.object)
    same = term_and(e->terms, same, term_equal(e->terms, source.object, target.object));
  return term_and(e->terms, term_not(e->terms, target.poison), same);
}

Term symbolic_refines(Encoder *e, Symbolic source, Symbolic target) {
  Term holds = TERM_TRUE;
  for (unsigned i = 0; i < type_cells(source.type); i++) {
    Cell from = symbolic_cell(e, source, i), to = symbolic_cell(e, target, i);
    if (memcmp(&from, &to, sizeof from) != 0)
      holds = term_and(e->terms, holds, term_or(e->terms, from.poison, cell_refines(e, from, to)));
  }
  return holds;
}

Symbolic encode_restriction(Encoder *e, Symbolic value, const Attributes *attributes) {
  if (!attributes_restrict(attributes))
    return value;
  Terms *terms = e->terms;
  Cell cells[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(value.type); i++) {
    Cell *cell = &cells[i];
    *cell = symbolic_cell(e, value, i);
    Term allowed = term_truth(!attributes->range_count);
    for (uint32_t k = 0; k < attributes->range_count; k++) {
      const Bits *range = attributes->ranges[k];
      allowed = term_or(terms, allowed,
                        term_with(terms, T_ULT, term_with(terms, T_SUB, cell->bits, range[0]), range[1] - range[0]));
    }
    if (attributes->nonnull)
      allowed = term_and(terms, allowed, term_not(terms, term_with(terms, T_EQ, cell->bits, 0)));
    allowed = term_and(terms, allowed, address_aligned(e, cell->bits, attributes->align_log2));
    // What a foreign value holds is not modelled, so whether it passes is one more unknown.
    if (value.type.kind == TYPE_FOREIGN)
      allowed = term_apply(terms, ASK_OPAQUE, pool_intern(e->world->pool, attributes, sizeof *attributes), 1,
                           cell->bits, 0, 0);
    cell->poison = term_or(terms, cell->poison, term_not(terms, allowed));
  }
  return symbolic_new(e, value.type, cells);
}

Cell symbolic_extract(Encoder *e, Symbolic value, unsigned low, unsigned bits) {
  Terms *terms = e->terms;
  unsigned lanes = type_lanes(value.type), width = value.type.bits;
  Cell result = {term_constant(terms, bits, 0), TERM_FALSE, 0};
  for (unsigned place = low / width; place < lanes && place * width < low + bits; place++) {
    Cell lane = symbolic_cell(e, value, e->world->big_endian ? lanes - 1 - place : place);
    unsigned from = MAX(low, place * width);
    Term piece = term_slice(terms, lane.bits, from - place * width, bits);
    result.bits = term_binary(terms, T_OR, result.bits, term_with(terms, T_SHL, piece, from - low));
    result.poison = term_or(terms, result.poison, lane.poison);
    result.object = lane.object;
  }
  return result;
}

static Cell poison_cell(Encoder *e, Type type, unsigned cell) {
  return (Cell){term_constant(e->terms, type_cell_bits(type, cell), 0), TERM_TRUE,
                type.kind == TYPE_PTR ? object_constant(e, OBJECT_NONE) : 0};
}

static Term index_is(Encoder *e, Cell index, unsigned lane) {
  return lane > bits_mask(term_bits(e->terms, index.bits)) ? TERM_FALSE : term_with(e->terms, T_EQ, index.bits, lane);
}

static Term index_is_bad(Encoder *e, Cell index, unsigned lanes) {
  Term beyond = lanes > bits_mask(term_bits(e->terms, index.bits))
                    ? TERM_FALSE
                    : term_not(e->terms, term_with(e->terms, T_ULT, index.bits, lanes));
  return term_or(e->terms, index.poison, beyond);
}

static Cell poisoned_if(Encoder *e, Cell cell, Term poison) {
  return (Cell){cell.bits, term_or(e->terms, poison, cell.poison), cell.object};
}

static Cell extract_lane(Encoder *e, Symbolic vector, Cell index) {
  Cell result = symbolic_cell(e, vector, 0);
  for (unsigned lane = 1; lane < vector.type.lanes; lane++)
    result = cell_choose(e, index_is(e, index, lane), symbolic_cell(e, vector, lane), result);
  return poisoned_if(e, result, index_is_bad(e, index, vector.type.lanes));
}

static Cell shuffled_lane(Encoder *e, const Operation *is, const Symbolic *operands, unsigned lane) {
  int32_t from = shuffle_mask(e->world->pool, is)[lane];
  unsigned lanes = operands[0].type.lanes;
  return from < 0 ? poison_cell(e, is->type, lane)
                  : symbolic_cell(e, operands[(unsigned)from / lanes], (unsigned)from % lanes);
}

static Cell address_cell(Encoder *e, const Operation *is, Cell integer) {
  Term address = term_resize(e->terms, integer.bits, is->type.bits, false);
  return (Cell){address, integer.poison, object_of_address(e, address)};
}

static Cell overflow_cell(Encoder *e, const Operation *is, const Symbolic *operands, unsigned cell) {
  unsigned lanes = type_lanes(is->type);
  Cell a = symbolic_cell(e, operands[0], cell % lanes), b = symbolic_cell(e, operands[1], cell % lanes);
  Term result, wraps = encode_overflow(e, is->op, a.bits, b.bits, &result);
  return (Cell){cell < lanes ? result : wraps, term_or(e->terms, a.poison, b.poison), 0};
}

static Cell encode_cell(Encoder *e, const Operation *is, const Symbolic *operands, uint32_t count, unsigned cell,
                        Term *ub) {
  Terms *terms = e->terms;
  switch (is->op) {
  case OP_CONSTANT: {
    Cell constant = {term_constant(terms, is->type.bits, is->immediate), TERM_FALSE, 0};
    return is->type.kind == TYPE_PTR ? address_cell(e, is, constant) : constant;
  }
  case OP_POISON: return poison_cell(e, is->type, cell);
  case OP_GLOBAL: {
    Term object = object_constant(e, world_global_object(e->world, is->detail));
    return (Cell){object_base(e, object), TERM_FALSE, object};
  }
  case OP_VECTOR: return symbolic_cell(e, operands[cell], 0);
  case OP_GEP: return encode_gep(e, is, operands, count);
  case OP_INTTOPTR: return address_cell(e, is, symbolic_cell(e, operands[0], 0));
  case OP_BITCAST:
    return symbolic_extract(
        e, operands[0], (e->world->big_endian ? type_lanes(is->type) - 1 - cell : cell) * is->type.bits, is->type.bits);
  case OP_SELECT: {
    Cell condition = symbolic_cell(e, operands[0], operands[0].type.lanes ? cell : 0);
    return poisoned_if(
        e, cell_choose(e, condition.bits, symbolic_cell(e, operands[1], cell), symbolic_cell(e, operands[2], cell)),
        condition.poison);
  }
  case OP_FREEZE: {
    Cell value = symbolic_cell(e, operands[0], cell),
         frozen = cell_choose(e, value.poison, symbolic_cell(e, operands[1], cell), value);
    return (Cell){frozen.bits, TERM_FALSE, frozen.object};
  }
  case OP_EXTRACTELEMENT: return extract_lane(e, operands[0], symbolic_cell(e, operands[1], 0));
  case OP_INSERTELEMENT: {
    Cell index = symbolic_cell(e, operands[2], 0);
    return poisoned_if(
        e,
        cell_choose(e, index_is(e, index, cell), symbolic_cell(e, operands[1], 0), symbolic_cell(e, operands[0], cell)),
        index_is_bad(e, index, is->type.lanes));
  }
  case OP_SHUFFLEVECTOR: return shuffled_lane(e, is, operands, cell);
  case OP_EXTRACTVALUE: return symbolic_cell(e, operands[0], (unsigned)is->immediate * type_lanes(is->type) + cell);
  default: break;
  }
  if (opcode_table[is->op].form == FORM_OVERFLOW)
    return overflow_cell(e, is, operands, cell);
  Cell lanes[3] = {0};
  REQUIRE(count && count <= 3);
  for (uint32_t i = 0; i < count; i++)
    lanes[i] = symbolic_cell(e, operands[i], cell);
  return encode_integer(e, is, lanes, ub);
}

Symbolic encode_operation(Encoder *e, const Operation *is, const Symbolic *operands, uint32_t count, Term *ub) {
  Cell cells[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(is->type); i++)
    cells[i] = encode_cell(e, is, operands, count, i, ub);
  return symbolic_new(e, is->type, cells);
}
