// The calls whose effect on memory the interpreter knows.
#include "smt/run/run.h"

enum { MAX_INTRINSIC_BYTES = 1 << 14 };

static void run_lifetime(Run *run, Lane pointer, bool starts) {
  ObjectUse *use = run_object(run, pointer.object);
  if (!world_local(run->world, pointer.object) || (starts && use->written && use->size > MAX_INTRINSIC_BYTES)) {
    run_guess(run, "a lifetime marker");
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

static void run_transfer(Run *run, const Datum *operands, bool fills, bool may_overlap) {
  uint64_t size =
      (uint64_t)datum_lane(run, datum_require_defined(run, operands[2], "a length that is poison or undef"), 0).bits;
  if (size > MAX_INTRINSIC_BYTES)
    run_end(run, RUN_UNFINISHED, "a very long copy");
  if (!size || run->end != RUN_GOING)
    return;
  Lane to = datum_lane(run, datum_require_defined(run, operands[0], "access through poison or undef"), 0);
  Lane from = datum_lane(
      run, fills ? operands[1] : datum_require_defined(run, operands[1], "access through poison or undef"), 0);
  if (!run_reach(run, &to, size, true) || (!fills && !run_reach(run, &from, size, false)))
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
static void run_free_call(Run *run, Datum given) {
  Lane pointer = datum_lane(run, datum_require_defined(run, given, "free of poison or undef"), 0);
  if (!pointer.bits || run->end != RUN_GOING)
    return;
  if (pointer.object < OBJECT_FIRST_GLOBAL || pointer.object >= OBJECT_FIRST_LOCAL ||
      world_global(run->world, pointer.object) || run_object(run, pointer.object)->lowest < pointer.bits)
    run_guess(run, "which pointers may be freed");
  if (run_reach(run, &pointer, 0, true))
    run_object(run, pointer.object)->ended = true;
}

bool run_known_call(Run *run, Value call, const Datum *operands) {
  const char *signature = ir_text(run->f, ir_operation(run->f, call)->detail), *callee = strchr(signature, '@');
  uint32_t count = ir_operand_count(run->f, call);
  if (!callee || !count || !(ir_operation(run->f, call)->effects & EFFECT_CALL))
    return false;
  bool fills = starts_with(callee, "@llvm.memset.p0."), moves = starts_with(callee, "@llvm.memmove.p0.p0.");
  if (fills || moves || starts_with(callee, "@llvm.memcpy.p0.p0."))
    run_transfer(run, operands, fills, moves);
  else if (starts_with(callee, "@llvm.lifetime."))
    run_lifetime(run, datum_lane(run, operands[count - 1], 0), starts_with(callee, "@llvm.lifetime.start"));
  else if (ir_operation(run->f, call)->effects & EFFECT_IS_FREE)
    run_free_call(run, operands[0]);
  else
    return false;
  return true;
}
