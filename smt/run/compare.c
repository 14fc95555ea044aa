// Whether one run refines another.
#include "smt/run/replay.h"

#include "smt/promises.h"

static bool is_certain(const Difference *difference) {
  return difference->reason && !difference->doubt && !difference->by_choice;
}

// Keeps the first difference that is certain, or else the first.
static void consider(Difference *best, Difference found, Run *source, const Run *target, unsigned source_taint,
                     unsigned target_taint) {
  if (!found.reason)
    return;
  source_taint |= source->taint;
  if (source_taint & TAINT_GUESS)
    found.doubt = source->guess;
  else if ((target_taint | target->taint) & TAINT_GUESS)
    found.doubt = target->guess;
  found.by_choice = source_taint & TAINT_CHOICE;
  if (!best->reason || (!is_certain(best) && !found.doubt && (best->doubt || !found.by_choice)))
    *best = found;
}

static const char *object_doubt(uint32_t source, uint32_t target) {
  if (source == OBJECT_INTEGER || target == OBJECT_INTEGER || source == OBJECT_NONE)
    return "the provenance of a pointer that was made from an integer";
  return source >= OBJECT_FIRST_LOCAL && target >= OBJECT_FIRST_LOCAL ? "which alloca stands for which" : NULL;
}

// Allocas of one size are paired by name or by order, which is only a guess.
static bool has_twin(const World *world, uint32_t object) {
  const Local *local = world_local(world, object);
  VEC_EACH (other, &world->locals)
    if (local && other != local && other->size == local->size)
      return true;
  return false;
}

// Two draws tell an undef from a frozen value. The source answers each with a draw of its own.
static void compare_data(Difference *best, Difference found, Run *source, Run *target, Datum from, Datum to) {
  Datum draws[2] = {to, datum_draw(target, to)}, answers[2] = {from, to.recipe ? datum_draw(source, from) : from};
  for (unsigned i = 0; i < 2 * type_cells(from.type) && !found.reason; i++) {
    Lane a = datum_lane(source, answers[i % 2], i / 2), b = datum_lane(target, draws[i % 2], i / 2);
    bool other_object = from.type.kind == TYPE_PTR && a.object != b.object;
    if (a.poison || (!b.poison && a.bits == b.bits && !other_object))
      continue;
    found.reason = b.poison ? REASON_POISON : to.recipe ? REASON_UNDEF : REASON_VALUE;
    if (!b.poison && other_object && (a.bits == b.bits || MAX(a.object, b.object) >= OBJECT_FIRST_LOCAL))
      found.doubt = object_doubt(a.object, b.object);
    if (from.type.kind == TYPE_FOREIGN)
      found.doubt = "a type that is not modelled";
    found.drawn[SOURCE] = answers[i % 2];
    found.drawn[TARGET] = draws[i % 2];
  }
  consider(best, found, source, target, from.taint, to.taint);
}

static void compare_byte(Difference *best, Difference found, Run *const runs[2], const uint32_t write_counts[2],
                         uint32_t epoch, Byte place) {
  for (Side side = SOURCE; side <= TARGET; side++) {
    found.bytes[side] =
        byte_draw(runs[side], run_byte(runs[side], place.object, place.address, write_counts[side], epoch));
    found.bytes[side].object = place.object;
    found.bytes[side].address = place.address;
  }
  Byte a = found.bytes[SOURCE], b = found.bytes[TARGET];
  if (a.poison || (!b.poison && a.bits == b.bits && a.pointee == b.pointee))
    return;
  found.reason = REASON_MEMORY;
  if (!b.poison && a.pointee != b.pointee && (a.bits == b.bits || MAX(a.pointee, b.pointee) >= OBJECT_FIRST_LOCAL) &&
      !found.doubt)
    found.doubt = object_doubt(a.pointee, b.pointee);
  if (a.padded != b.padded && !b.poison)
    found.doubt = "the padding of a narrow store";
  if (has_twin(runs[SOURCE]->world, place.object))
    found.doubt = "which alloca stands for which";
  if (!run_is_shared(runs[SOURCE], place.object, found.event))
    found.doubt = "a call that reaches an alloca";
  consider(best, found, runs[SOURCE], runs[TARGET], a.taint, b.taint);
}

// `compared` are the writes that an earlier comparison has covered.
static void compare_memory(Difference *best, Difference found, Run *const runs[2], const uint32_t write_counts[2],
                           uint32_t compared[2]) {
  uint32_t epoch = found.event ? found.event - 1 : runs[SOURCE]->events.count;
  found.place = AT_BYTE;
  for (Side side = SOURCE; side <= TARGET; side++) {
    for (; compared[side] < write_counts[side] && !is_certain(best); compared[side]++) {
      Byte place = runs[side]->writes.items[compared[side]];
      const Local *local = world_local(runs[side]->world, place.object);
      if (place.object < OBJECT_FIRST_LOCAL || (local && found.event && local->escapes))
        compare_byte(best, found, runs, write_counts, epoch, place);
    }
  }
}

// Only these must stay exactly as they are. An atomic access, or a call with known effects, may be merged or dropped.
static bool is_fixed_event(const Run *run, uint32_t index) {
  if (index >= run->events.count)
    return true;
  const Operation *is = ir_operation(run->f, run->events.items[index].instruction);
  return (is->effects & EFFECT_PLAIN) || (is->flags & FLAG_VOLATILE);
}

static bool is_same_callee(const Run *source, const Run *target, uint32_t index) {
  return index < source->events.count && index < target->events.count &&
         ir_operation(source->f, source->events.items[index].instruction)->detail ==
             ir_operation(target->f, target->events.items[index].instruction)->detail &&
         ir_op(source->f, source->events.items[index].instruction) == OP_OPAQUE;
}

// Returns whether the runs have stayed in step.
static bool compare_events(Difference *best, Run *const runs[2], uint32_t compared[2]) {
  Run *source = runs[SOURCE], *target = runs[TARGET];
  for (uint32_t i = 0; i < MAX(source->events.count, target->events.count) && !is_certain(best); i++) {
    Difference found = {.place = AT_EVENT, .event = i + 1};
    if (!is_fixed_event(source, i) || !is_fixed_event(target, i))
      found.doubt = "an effect that is not modelled";
    if (i >= source->events.count || i >= target->events.count ||
        !same_event(source->world, source->events.items[i].instruction, target->events.items[i].instruction)) {
      if (i >= target->events.count && target->end != RUN_RETURNED)
        return true;
      if (is_same_callee(source, target, i))
        found.doubt = "the attributes of a call";
      found.reason = REASON_MEMORY;
      consider(best, found, source, target, 0, 0);
      return false;
    }
    RunEvent from = source->events.items[i], to = target->events.items[i];
    found.place = AT_OPERAND;
    for (found.operand = 0; found.operand < from.operand_count; found.operand++)
      compare_data(best, found, source, target, source->operands.items[from.first_operand + found.operand],
                   target->operands.items[to.first_operand + found.operand]);
    if (from.effects & EFFECT_READS)
      compare_memory(best, found, runs, (uint32_t[]){from.write_count, to.write_count}, compared);
  }
  return true;
}

Difference runs_compare(Run *source, Run *target) {
  Run *const runs[2] = {source, target};
  Difference best = {0};
  uint32_t compared[2] = {0};
  if ((source->end != RUN_RETURNED && source->end != RUN_STOPPED) || target->end > RUN_UNDEFINED)
    return best;
  bool in_step = compare_events(&best, runs, compared);
  Difference found = {.doubt = in_step ? NULL : "an effect that is not modelled"};
  if (target->end == RUN_UNDEFINED) {
    found.reason = REASON_UB;
    consider(&best, found, source, target, 0, 0);
  } else if (source->end == RUN_RETURNED && in_step) {
    found.place = AT_RESULT;
    compare_data(&best, found, source, target, source->result, target->result);
    compare_memory(&best, found, runs, (uint32_t[]){source->writes.count, target->writes.count}, compared);
  }
  if (source->bad_layout || target->bad_layout)
    best.doubt = "where objects lie in memory";
  if (best.reason && !best.doubt)
    best.doubt = run_doubtful_promise(source);
  if (best.reason && !best.doubt)
    best.doubt = run_doubtful_copy(source) ? run_doubtful_copy(source) : run_doubtful_copy(target);
  return best;
}
