// The calls whose effect on memory the interpreter knows.
#include "smt/interpret/run.h"

enum { MAX_INTRINSIC_BYTES = 1 << 14 };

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
  uint64_t size =
      (uint64_t)concrete_scalar(run, concrete_require_defined(run, operands[2], "a length that is poison or undef"), 0)
          .bits;
  if (size > MAX_INTRINSIC_BYTES)
    run_end(run, RUN_UNFINISHED, "a very long copy");
  if (!size || run->end != RUN_GOING)
    return;
  Scalar to = concrete_scalar(run, concrete_require_defined(run, operands[0], "access through poison or undef"), 0);
  Scalar from = concrete_scalar(
      run, fills ? operands[1] : concrete_require_defined(run, operands[1], "access through poison or undef"), 0);
  if (!run_reach(run, &to, size, true) || (!fills && !run_reach_alive(run, &from, size)))
    return;
  if (!fills && !may_overlap && to.bits != from.bits && to.bits < from.bits + size && from.bits < to.bits + size)
    run_end(run, RUN_UNDEFINED, "memcpy between overlapping ranges");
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

bool run_known_call(Run *run, Value call, const ConcreteValue *operands) {
  const Operation *operation = ir_operation(run->f, call);
  if (operation->variant && (ir_attributes(run->f, call)->traits & GOVERNS_NEIGHBOURS))
    run_approximate(run, "aliasing metadata");
  switch ((KnownCall)operation->variant) {
  case CALL_MEMSET:
  case CALL_MEMCPY:
  case CALL_MEMMOVE:
    run_transfer(run, operands, operation->variant == CALL_MEMSET, operation->variant == CALL_MEMMOVE);
    return true;
  case CALL_LIFETIME_START:
  case CALL_LIFETIME_END:
    run_lifetime(run, concrete_scalar(run, operands[ir_operand_count(run->f, call) - 1], 0),
                 operation->variant == CALL_LIFETIME_START);
    return true;
  case CALL_FREE: run_free_call(run, operands[0]); return true;
  default: return false;
  }
}
