// Operations on whole values whose operands have been drawn.
#include "smt/run/run.h"

static const Lane poison_lane = {.poison = true};

Lane pointer_from_address(const Run *run, Bits address) {
  return (Lane){.bits = address, .object = address || run->world->null_is_valid ? OBJECT_INTEGER : OBJECT_NONE};
}

Lane datum_bits(const Run *run, Datum datum, unsigned low, unsigned count) {
  Lane result = {0};
  unsigned width = datum.type.bits, lanes = type_lanes(datum.type);
  for (unsigned done = 0; done < count && low + done < lanes * width;) {
    unsigned place = (low + done) / width, inside = (low + done) % width, taken = MIN(width - inside, count - done);
    Lane lane = datum_lane(run, datum, run->world->big_endian ? lanes - 1 - place : place);
    result = (Lane){result.bits | (lane.bits >> inside & bits_mask(taken)) << done, lane.object,
                    result.poison || lane.poison};
    done += taken;
  }
  return result;
}

static bool is_inside(Run *run, uint32_t object, Bits address) {
  ObjectUse *use = run_object(run, object);
  if (address < use->base || address - use->base > use->size)
    return false;
  use->lowest = MIN(use->lowest, (uint64_t)address);
  use->highest = MAX(use->highest, (uint64_t)address);
  use->needed = true;
  use->direct_needs++;
  return true;
}

static bool step_breaks_flags(unsigned flags, Bits address, Bits offset, Bits total, unsigned bits) {
  Bits ignored;
  SignedBits moved = (SignedBits)address + bits_signed(offset, bits);
  bool signed_wrap =
      moved < 0 || (Bits)moved > bits_mask(bits) || compute_overflow(OP_SADD_OVERFLOW, total, offset, bits, &ignored);
  return ((flags & FLAG_NUSW) && signed_wrap) || ((flags & FLAG_NUW) && address + offset > bits_mask(bits));
}

static Lane compute_gep(Run *run, const Operation *is, const Datum *operands, uint32_t count) {
  unsigned bits = is->type.bits;
  bool nusw = is->flags & FLAG_NUSW, nuw = is->flags & FLAG_NUW;
  Lane pointer = datum_lane(run, operands[0], 0);
  Bits total = 0, mask = bits_mask(bits);
  for (uint32_t i = 1; i < count; i++) {
    GepStep step = gep_steps(run->world->pool, is)[i - 1];
    Lane index = step.is_field ? (Lane){.bits = 1} : datum_lane(run, operands[i], 0);
    SignedBits value = step.is_field ? 1 : bits_signed(index.bits, operands[i].type.bits);
    Bits offset;
    pointer.poison |= index.poison || (nusw && bits_signed_length(value) > bits) || (nuw && index.bits > mask);
    pointer.poison |= compute_overflow(OP_SMUL_OVERFLOW, (Bits)value & mask, step.bytes & mask, bits, &offset) && nusw;
    pointer.poison |= compute_overflow(OP_UMUL_OVERFLOW, (Bits)value & mask, step.bytes & mask, bits, &offset) && nuw;
    pointer.poison |= step_breaks_flags(is->flags, pointer.bits, offset, total, bits);
    Bits moved = (pointer.bits + offset) & mask;
    if ((is->flags & FLAG_INBOUNDS) && offset && !pointer.poison) {
      if (pointer.object == OBJECT_INTEGER)
        run_guess(run, "the bounds of a pointer that was made from an integer");
      else
        pointer.poison = !is_inside(run, pointer.object, pointer.bits) || !is_inside(run, pointer.object, moved);
    }
    pointer.bits = moved;
    total = (total + offset) & mask;
  }
  return pointer;
}

static Lane compute_vector_cell(const Run *run, const Operation *is, const Datum *operands, unsigned cell) {
  unsigned lanes = operands[0].type.lanes;
  if (is->op == OP_SHUFFLEVECTOR) {
    int32_t from = shuffle_mask(run->world->pool, is)[cell];
    return from < 0                 ? poison_lane
           : (unsigned)from < lanes ? datum_lane(run, operands[0], (unsigned)from)
                                    : datum_lane(run, operands[1], (unsigned)from - lanes);
  }
  Lane index = datum_lane(run, operands[is->op == OP_INSERTELEMENT ? 2 : 1], 0);
  if (index.poison || index.bits >= lanes)
    return poison_lane;
  if (is->op == OP_EXTRACTELEMENT)
    return datum_lane(run, operands[0], (unsigned)index.bits);
  return index.bits == cell ? datum_lane(run, operands[1], 0) : datum_lane(run, operands[0], cell);
}

static Lane compute_cell(Run *run, const Operation *is, const Datum *operands, uint32_t count, unsigned cell) {
  unsigned lanes = type_lanes(is->type);
  switch (is->op) {
  case OP_CONSTANT: return is->type.kind == TYPE_PTR ? pointer_from_address(run, 0) : (Lane){.bits = is->immediate};
  case OP_POISON: return poison_lane;
  case OP_GLOBAL: {
    ObjectUse *use = run_object(run, world_global_object(run->world, is->detail));
    use->origins++;
    return (Lane){.bits = use->base, .object = use->object};
  }
  case OP_VECTOR: return datum_lane(run, operands[cell], 0);
  case OP_GEP: return compute_gep(run, is, operands, count);
  case OP_INTTOPTR:
    return datum_lane(run, operands[0], 0).poison
               ? poison_lane
               : pointer_from_address(run, datum_lane(run, operands[0], 0).bits & bits_mask(is->type.bits));
  case OP_BITCAST:
    return datum_bits(run, operands[0], is->type.bits * (run->world->big_endian ? lanes - 1 - cell : cell),
                      is->type.bits);
  case OP_SELECT: {
    Lane condition = datum_lane(run, operands[0], operands[0].type.lanes ? cell : 0);
    return condition.poison ? poison_lane : datum_lane(run, operands[condition.bits ? 1 : 2], cell);
  }
  case OP_EXTRACTELEMENT:
  case OP_INSERTELEMENT:
  case OP_SHUFFLEVECTOR: return compute_vector_cell(run, is, operands, cell);
  case OP_EXTRACTVALUE: return datum_lane(run, operands[0], is->immediate ? lanes + cell : cell);
  default: break;
  }
  Lane inputs[3] = {0};
  REQUIRE(count && count <= 3);
  for (uint32_t i = 0; i < count; i++)
    inputs[i] = datum_lane(run, operands[i], cell % lanes);
  if (is->type.kind != TYPE_PAIR)
    return compute_lane(run, is, inputs, operands[0].type.bits);
  Bits result;
  bool overflows = compute_overflow(is->op, inputs[0].bits, inputs[1].bits, is->type.bits, &result);
  return (Lane){.bits = cell < lanes ? result : overflows, .poison = inputs[0].poison || inputs[1].poison};
}

// The source may put an alloca anywhere, so a run shows only one of the things that it can do with the address.
static unsigned address_taint(Run *run, const Operation *is, const Datum *operands) {
  if (is->op == OP_INTTOPTR && run->side == TARGET && !datum_lane(run, operands[0], 0).bits &&
      !datum_lane(run, operands[0], 0).poison)
    return run_note_guess(run, "what a pointer that is made from 0 may reach");
  if ((is->op != OP_PTRTOINT && is->op != OP_ICMP) || operands[0].type.kind != TYPE_PTR)
    return 0;
  uint32_t first = datum_lane(run, operands[0], 0).object,
           second = is->op == OP_ICMP ? datum_lane(run, operands[1], 0).object : OBJECT_NONE;
  if (first == second && is->op == OP_ICMP && is->variant < CMP_SGT)
    return 0;
  for (unsigned i = 0; i < 1U + (is->op == OP_ICMP); i++)
    run_note_pointer(run, operands[i], true);
  return run->side == SOURCE && MAX(first, second) >= OBJECT_FIRST_LOCAL
             ? run_note_guess(run, "the address of an alloca")
             : 0;
}

Datum compute_operation(Run *run, const Operation *is, const Datum *operands, uint32_t count) {
  Lane lanes[MAX_CELLS];
  unsigned taint = address_taint(run, is, operands);
  for (uint32_t i = 0; i < count; i++)
    taint |= operands[i].taint;
  if (opcode_is_division(is->op))
    run->taint |= opcode_is_signed_division(is->op) ? taint : operands[1].taint;
  for (unsigned i = 0; i < type_cells(is->type); i++)
    lanes[i] = compute_cell(run, is, operands, count, i);
  return datum_new(run, is->type, lanes, taint);
}
