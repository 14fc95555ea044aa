// The calls whose effect on memory the interpreter knows.
#include "smt/interpret/run.h"

#include "smt/model/effects.h"

enum { MAX_INTRINSIC_BYTES = 1 << 14, BYTES_PER_STEP = 16 };

static void run_lifetime(Run *run, Scalar pointer, bool starts) {
  ObjectUse *use = run_object(run, pointer.object);
  if (!context_local(run->context, pointer.object) || (starts && use->written && use->size > MAX_INTRINSIC_BYTES)) {
    run_approximate(run, "a lifetime marker");
    return;
  }
  use->ended = !starts;
  for (uint64_t offset = 0, size = starts && use->written ? use->size : 0; offset < size; offset++) {
    Byte byte = byte_undef(run);
    byte.object = pointer.object;
    byte.address = (uint64_t)pointer.bits + offset;
    run_write(run, byte);
  }
}

static void run_transfer(Run *run, const ConcreteValue *operands, bool fills, bool may_overlap) {
  Bits length =
      concrete_scalar(run, concrete_require_defined(run, operands[2], "a length that is poison or undef"), 0).bits;
  uint64_t size = (uint64_t)MIN(length, UINT64_MAX);
  if (!size || run->end != RUN_GOING)
    return;
  Scalar to = concrete_scalar(run, concrete_require_defined(run, operands[0], "access through poison or undef"), 0);
  Scalar from = concrete_scalar(
      run, fills ? operands[1] : concrete_require_defined(run, operands[1], "access through poison or undef"), 0);
  if (!run_reach(run, &to, size, true) || (!fills && !run_reach_alive(run, &from, size)))
    return;
  if (!fills && !may_overlap && to.bits != from.bits && to.bits < from.bits + size && from.bits < to.bits + size)
    run_end(run, RUN_UNDEFINED, "memcpy between overlapping ranges");
  if (size > MAX_INTRINSIC_BYTES || size / BYTES_PER_STEP > run->steps_left)
    run_end(run, RUN_UNFINISHED, "a very long copy");
  if (run->end != RUN_GOING)
    return;
  run->steps_left -= size / BYTES_PER_STEP;
  uint32_t before = run->writes.count;
  for (uint64_t i = 0; i < size; i++) {
    Byte byte = fills ? (Byte){.undef = operands[1],
                               .pointee = OBJECT_INTEGER,
                               .bits = (uint8_t)from.bits,
                               .taint = (uint8_t)operands[1].taint,
                               .poison = from.poison}
                      : run_byte(run, from.object, (uint64_t)from.bits + i, before, run->events.count);
    byte.object = to.object;
    byte.address = (uint64_t)to.bits + i;
    run_write(run, byte);
  }
}

// An object is only as large as the runs need, so the allocation is taken to begin at the pointer if it can.
static void run_free_call(Run *run, ConcreteValue given) {
  Scalar pointer = concrete_scalar(run, concrete_require_defined(run, given, "free of poison or undef"), 0);
  if (!pointer.bits || run->end != RUN_GOING)
    return;
  if (pointer.object < OBJECT_FIRST_GLOBAL || pointer.object >= OBJECT_FIRST_LOCAL ||
      context_global(run->context, pointer.object) || run_object(run, pointer.object)->lowest < pointer.bits)
    run_approximate(run, "which pointers may be freed");
  if (run_reach(run, &pointer, 0, true))
    run_object(run, pointer.object)->ended = true;
}

static bool lane_is_on(Run *run, ConcreteValue mask, unsigned lane) {
  run->taint |= mask.taint;
  if (concrete_scalar(run, mask, lane).poison)
    run_approximate(run, "a mask that is poison");
  return concrete_scalar(run, mask, lane).bits && run->end == RUN_GOING;
}

// `data` is what is stored, or what the lanes that are off yield.
static ConcreteValue run_masked(Run *run, ConcreteValue given, ConcreteValue mask, ConcreteValue data, bool is_store) {
  Type element = type_element(data.type);
  unsigned size = type_store_size(element);
  uint32_t object = OBJECT_NONE;
  for (unsigned i = 0; i < data.type.lanes; i++) {
    if (!lane_is_on(run, mask, i))
      continue;
    ConcreteValue lane = concrete_new(run, type_int(32), &(Scalar){.bits = i}, 0), address = given;
    if (given.type.lanes)
      address = concrete_apply(run, &(Operation){.op = OP_EXTRACTELEMENT, .type = type_element(given.type)},
                               (ConcreteValue[]){given, lane}, 2);
    Scalar pointer = concrete_scalar(run, concrete_require_defined(run, address, "access through poison or undef"), 0);
    if (!given.type.lanes)
      pointer.bits = (pointer.bits + (Bits)i * size) & bits_mask(given.type.bits);
    if (run->end != RUN_GOING ||
        !(is_store ? run_reach(run, &pointer, size, true) : run_reach_alive(run, &pointer, size)))
      break;
    if (!given.type.lanes && object && object != pointer.object)
      run_end(run, RUN_UNDEFINED, "lanes in two objects");
    object = pointer.object;
    if (is_store)
      run_store(run, pointer,
                concrete_apply(run, &(Operation){.op = OP_EXTRACTELEMENT, .type = element},
                               (ConcreteValue[]){data, lane}, 2));
    else
      data = concrete_apply(run, &(Operation){.op = OP_INSERTELEMENT, .type = data.type},
                            (ConcreteValue[]){data, run_load(run, pointer, element), lane}, 3);
  }
  return is_store ? (ConcreteValue){0} : data;
}

// Whether its attributes are all such as free and the lifetime markers keep.
static bool keeps_its_attributes(const Function *f, Value call, bool frees) {
  const char *word;
  for (const char *list = ir_text(f, ir_attributes(f, call)->unmodelled); words_next(&list, &word);)
    if (!((attribute_traits(word) & KEPT_BY_STUBS) && !attribute_is(word, "noreturn")) &&
        !attribute_is(word, "willreturn") && !attribute_is(word, "memory") && !attribute_is(word, "\"alloc-family\"") &&
        !(frees ? starts_with(word, "allockind(\"free\")") : attribute_is(word, "nofree")))
      return false;
  uint32_t last = ir_operand_count(f, call) - 1;
  for (const char *list = ir_text(f, ir_slot_attributes(f, call, last)->unmodelled); words_next(&list, &word);)
    if (!attribute_is(word, "allocptr") && !attribute_is(word, "captures"))
      return false;
  return (ir_operation(f, call)->effects & EFFECT_AS_DECLARED) && operand_access_kinds(f, call, last) == MAY_ACCESS;
}

ConcreteValue run_known_call(Run *run, Value call, const ConcreteValue *operands) {
  KnownCall known = ir_operation(run->f, call)->variant;
  if (ir_attributes(run->f, call)->traits & GOVERNS_NEIGHBOURS)
    run_approximate(run, "aliasing metadata");
  if (!operation_is_memory_intrinsic(ir_operation(run->f, call)) &&
      !keeps_its_attributes(run->f, call, known == CALL_FREE))
    run_approximate(run, "the attributes of a call");
  switch (known) {
  case CALL_MEMSET:
  case CALL_MEMCPY:
  case CALL_MEMMOVE:
    run_transfer(run, operands, known == CALL_MEMSET, known == CALL_MEMMOVE);
    return ir_type(run->f, call).kind == TYPE_PTR ? operands[0] : (ConcreteValue){0};
  case CALL_MASKED_LOAD: return run_masked(run, operands[0], operands[1], operands[2], false);
  case CALL_MASKED_STORE: return run_masked(run, operands[1], operands[2], operands[0], true);
  case CALL_LIFETIME_START:
  case CALL_LIFETIME_END:
    run_lifetime(run, concrete_scalar(run, operands[ir_operand_count(run->f, call) - 1], 0),
                 known == CALL_LIFETIME_START);
    break;
  case CALL_FREE: run_free_call(run, operands[0]); break;
  default: UNREACHABLE();
  }
  return (ConcreteValue){0};
}
