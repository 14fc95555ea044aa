// Operations on whole values whose operands have been drawn.
#include "smt/interpret/run.h"

static const Scalar poison_scalar = {.poison = true};

Scalar pointer_from_address(const Run *run, Type type, Bits address) {
  bool may_reach = address || type.spelling || run->context->null_is_valid;
  return (Scalar){.bits = address, .object = may_reach ? OBJECT_INTEGER : OBJECT_NONE};
}

Scalar concrete_bits(const Run *run, ConcreteValue concrete, unsigned low, unsigned count) {
  Scalar result = {0};
  unsigned width = concrete.type.bits, lanes = type_lanes(concrete.type);
  for (unsigned done = 0; done < count && low + done < lanes * width;) {
    unsigned place = (low + done) / width, inside = (low + done) % width, taken = MIN(width - inside, count - done);
    Scalar lane = concrete_scalar(run, concrete, run->context->big_endian ? lanes - 1 - place : place);
    result = (Scalar){result.bits | (lane.bits >> inside & bits_mask(taken)) << done, lane.object,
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

// A scalar stands for a splat.
static Scalar lane_of(const Run *run, ConcreteValue concrete, unsigned lane) {
  return concrete_scalar(run, concrete, concrete.type.lanes ? lane : 0);
}

static Scalar compute_gep(Run *run, const Operation *operation, const ConcreteValue *operands, uint32_t count,
                          unsigned lane) {
  unsigned bits = gep_index_bits(operation);
  bool nusw = operation->flags & FLAG_NUSW, nuw = operation->flags & FLAG_NUW;
  Scalar pointer = lane_of(run, operands[0], lane);
  Bits total = 0, mask = bits_mask(bits);
  for (uint32_t i = 1; i < count; i++) {
    GepStep step = gep_steps(run->context->pool, operation)[i - 1];
    Scalar index = step.is_field ? (Scalar){.bits = 1} : lane_of(run, operands[i], lane);
    SignedBits value = step.is_field ? 1 : bits_signed(index.bits, operands[i].type.bits);
    Bits offset;
    pointer.poison |= index.poison || (nusw && bits_signed_length(value) > bits) || (nuw && index.bits > mask);
    pointer.poison |= compute_overflow(OP_SMUL_OVERFLOW, (Bits)value & mask, step.bytes & mask, bits, &offset) && nusw;
    pointer.poison |= compute_overflow(OP_UMUL_OVERFLOW, (Bits)value & mask, step.bytes & mask, bits, &offset) && nuw;
    pointer.poison |= step_breaks_flags(operation->flags, pointer.bits & mask, offset, total, bits);
    Bits moved = (pointer.bits & ~mask) | ((pointer.bits + offset) & mask);
    if ((operation->flags & FLAG_INBOUNDS) && lane_of(run, operands[i], lane).bits && !pointer.poison) {
      if (pointer.object == OBJECT_INTEGER)
        run_approximate(run, "the bounds of a pointer that was made from an integer");
      else if (run_is_function(run, pointer.object))
        run_approximate(run, "the bytes round a function");
      else
        pointer.poison = !is_inside(run, pointer.object, pointer.bits) || !is_inside(run, pointer.object, moved);
    }
    pointer.bits = moved;
    total = (total + offset) & mask;
  }
  return pointer;
}

static Scalar compute_vector_scalar(const Run *run, const Operation *operation, const ConcreteValue *operands,
                                    unsigned scalar) {
  unsigned lanes = operands[0].type.lanes;
  if (operation->op == OP_SHUFFLEVECTOR) {
    int32_t from = shuffle_mask(run->context->pool, operation)[scalar];
    return from < 0 ? poison_scalar : concrete_scalar(run, operands[(unsigned)from >= lanes], (unsigned)from % lanes);
  }
  Scalar index = concrete_scalar(run, operands[operation->op == OP_INSERTELEMENT ? 2 : 1], 0);
  if (index.poison || index.bits >= lanes)
    return poison_scalar;
  if (operation->op == OP_EXTRACTELEMENT)
    return concrete_scalar(run, operands[0], (unsigned)index.bits);
  return index.bits == scalar ? concrete_scalar(run, operands[1], 0) : concrete_scalar(run, operands[0], scalar);
}

static Scalar compute_select(Run *run, const Operation *operation, const ConcreteValue *operands, unsigned scalar) {
  Scalar condition = lane_of(run, operands[0], scalar),
         picked = concrete_scalar(run, operands[condition.bits ? 1 : 2], scalar);
  bool is_forbidden = run_forbids_class(run, type_scalar(run->context->pool, operation->type, scalar), picked.bits,
                                        flags_forbidden_classes(operation->flags));
  return condition.poison || is_forbidden ? poison_scalar : picked;
}

static Scalar compute_packed_shift(const Run *run, const Operation *operation, Scalar value, ConcreteValue counts) {
  enum { COUNT_BITS = 64 };
  unsigned bits = operation->type.bits;
  Bits count = 0;
  for (unsigned i = counts.type.lanes ? COUNT_BITS / counts.type.bits : 1; i--;) {
    count = count << counts.type.bits | concrete_scalar(run, counts, i).bits;
    value.poison |= concrete_scalar(run, counts, i).poison;
  }
  if (operation->op == OP_X86_ASHR)
    value.bits = (Bits)(bits_signed(value.bits, bits) >> MIN(count, bits - 1));
  else if (count >= bits)
    value.bits = 0;
  else
    value.bits = operation->op == OP_X86_SHL ? value.bits << count : value.bits >> count;
  value.bits &= bits_mask(bits);
  return value;
}

static Scalar compute_reduction(Run *run, const Operation *operation, ConcreteValue vector) {
  Operation step = operation_of(opcode_table[operation->op].base, operation->type);
  Scalar inputs[3] = {concrete_scalar(run, vector, vector.type.lanes - 1U)};
  for (unsigned lane = vector.type.lanes - 1U; lane--;) {
    inputs[1] = concrete_scalar(run, vector, lane);
    inputs[0] = compute_scalar(run, &step, inputs, vector.type.bits);
  }
  return inputs[0];
}

static Scalar compute_part(Run *run, const Operation *operation, const ConcreteValue *operands, uint32_t count,
                           unsigned scalar) {
  unsigned lanes = type_lanes(operation->type);
  switch (operation->op) {
  case OP_CONSTANT:
    return operation->type.kind == TYPE_PTR ? pointer_from_address(run, operation->type, 0)
                                            : (Scalar){.bits = operation->immediate};
  case OP_POISON: return poison_scalar;
  case OP_GLOBAL: {
    ObjectUse *use = run_object(run, context_global_object(run->context, operation->detail));
    use->origins++;
    return (Scalar){.bits = use->base, .object = use->object};
  }
  case OP_VECTOR: return concrete_scalar(run, operands[scalar], 0);
  case OP_GEP: return compute_gep(run, operation, operands, count, scalar);
  case OP_INTTOPTR: {
    Scalar address = concrete_scalar(run, operands[0], scalar);
    return address.poison ? poison_scalar
                          : pointer_from_address(run, operation->type, address.bits & bits_mask(operation->type.bits));
  }
  case OP_BITCAST:
    return concrete_bits(run, operands[0],
                         operation->type.bits * (run->context->big_endian ? lanes - 1 - scalar : scalar),
                         operation->type.bits);
  case OP_SELECT: return compute_select(run, operation, operands, scalar);
  case OP_EXPECT: return concrete_scalar(run, operands[0], scalar);
  case OP_PTRMASK: {
    Scalar pointer = concrete_scalar(run, operands[0], scalar), mask = concrete_scalar(run, operands[1], scalar);
    return (Scalar){pointer.bits & (mask.bits | ~bits_mask(operands[1].type.bits)), pointer.object,
                    pointer.poison || mask.poison};
  }
  case OP_EXTRACTELEMENT:
  case OP_INSERTELEMENT:
  case OP_SHUFFLEVECTOR: return compute_vector_scalar(run, operation, operands, scalar);
  case OP_EXTRACTVALUE: return concrete_scalar(run, operands[0], scalar + (unsigned)operation->immediate);
  case OP_INSERTVALUE:
    if (scalar < operation->immediate || scalar >= operation->immediate + type_scalars(operands[1].type))
      return concrete_scalar(run, operands[0], scalar);
    return concrete_scalar(run, operands[1], scalar - (unsigned)operation->immediate);
  default: break;
  }
  Scalar inputs[4] = {0};
  REQUIRE(count && count <= COUNT_OF(inputs));
  lanes = type_lanes(operands[0].type);
  for (uint32_t i = 0; i < count; i++)
    inputs[i] = concrete_scalar(run, operands[i], scalar % type_lanes(operands[i].type));
  switch (opcode_table[operation->op].form) {
  case FORM_PACKED: return compute_packed_shift(run, operation, inputs[0], operands[1]);
  case FORM_REDUCTION: return compute_reduction(run, operation, operands[0]);
  case FORM_FLOAT: return compute_float(run, operation, inputs, count, operands[0].type);
  case FORM_OVERFLOW: break;
  default: return compute_scalar(run, operation, inputs, operands[0].type.bits);
  }
  Bits result;
  bool overflows = compute_overflow(operation->op, inputs[0].bits, inputs[1].bits, operands[0].type.bits, &result);
  return (Scalar){.bits = scalar < lanes ? result : overflows, .poison = inputs[0].poison || inputs[1].poison};
}

// The source may put an alloca anywhere, so a run shows only one of the things that it can do with the address.
unsigned run_address_taint(Run *run, uint32_t object) {
  if (run_is_function(run, object))
    return run_note_approximation(run, "the address of a function");
  return run->side == SOURCE && object >= OBJECT_FIRST_LOCAL ? run_note_approximation(run, "the address of an alloca")
                                                             : 0;
}

static unsigned address_taint(Run *run, const Operation *operation, const ConcreteValue *operands, unsigned lane) {
  if (operation->op == OP_INTTOPTR && run->side == TARGET && !concrete_scalar(run, operands[0], lane).bits &&
      !concrete_scalar(run, operands[0], lane).poison)
    return run_note_approximation(run, "what a pointer that is made from 0 may reach");
  if ((operation->op != OP_PTRTOINT && operation->op != OP_ICMP && operation->op != OP_PTRMASK) ||
      operands[0].type.kind != TYPE_PTR)
    return 0;
  uint32_t first = concrete_scalar(run, operands[0], lane).object,
           second = operation->op == OP_ICMP ? concrete_scalar(run, operands[1], lane).object : OBJECT_NONE;
  if (first == second && operation->op == OP_ICMP && !predicate_is_signed(operation->variant)) {
    run_object(run, first)->compared = true;
    return 0;
  }
  for (unsigned i = 0; i < 1U + (operation->op == OP_ICMP); i++)
    run_note_pointer(run, operands[i], true);
  return run_address_taint(run, first) | run_address_taint(run, second);
}

ConcreteValue compute_operation(Run *run, const Operation *operation, const ConcreteValue *operands, uint32_t count) {
  Scalar lanes[MAX_SCALARS];
  unsigned taint = 0;
  for (unsigned i = 0; i < type_lanes(operation->type); i++)
    taint |= address_taint(run, operation, operands, i);
  for (uint32_t i = 0; i < count; i++)
    taint |= operands[i].taint;
  if (opcode_is_division(operation->op))
    run->taint |= opcode_is_signed_division(operation->op) ? taint : operands[1].taint;
  for (unsigned i = 0; i < type_scalars(operation->type); i++)
    lanes[i] = compute_part(run, operation, operands, count, i);
  return concrete_new(run, operation->type, lanes, taint);
}
