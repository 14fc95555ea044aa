// Whether one run refines another.
#include "smt/interpret/replay.h"

#include "smt/model/attributes.h"

static bool is_certain(const Difference *difference) {
  return difference->reason && !difference->approximation.what && !difference->by_choice;
}

// Keeps the first difference that is certain, or else the first.
static void consider(Difference *best, Difference found, Run *source, const Run *target, unsigned source_taint,
                     unsigned target_taint) {
  if (!found.reason)
    return;
  source_taint |= source->taint;
  if (source_taint & TAINT_APPROXIMATE)
    found.approximation = source->approximation;
  else if ((target_taint | target->taint) & TAINT_APPROXIMATE)
    found.approximation = target->approximation;
  found.by_choice = source_taint & TAINT_CHOICE;
  if (!best->reason ||
      (!is_certain(best) && !found.approximation.what && (best->approximation.what || !found.by_choice)))
    *best = found;
}

static const char *object_approximation(uint32_t source, uint32_t target) {
  if (source == OBJECT_INTEGER || target == OBJECT_INTEGER || source == OBJECT_NONE)
    return "the provenance of a pointer that was made from an integer";
  return source >= OBJECT_FIRST_LOCAL && target >= OBJECT_FIRST_LOCAL ? "which alloca stands for which" : NULL;
}

// Allocas of one size are paired by name or by order, which is only a guess. One with no partner may have grown.
static bool has_twin(const PairContext *context, uint32_t object) {
  const Local *local = context_local(context, object);
  if (local && !(local->allocas[SOURCE] && local->allocas[TARGET]))
    return true;
  VEC_EACH (other, &context->locals)
    if (local && other != local && other->size == local->size)
      return true;
  return false;
}

// Two draws tell an undef from a frozen value. The source answers each with a draw of its own.
static void compare_data(Difference *best, Difference found, Run *source, Run *target, ConcreteValue from,
                         ConcreteValue to) {
  ConcreteValue draws[2] = {to, concrete_draw(target, to)},
                answers[2] = {from, to.recipe ? concrete_draw(source, from) : from};
  for (unsigned i = 0; i < 2 * type_scalars(from.type) && !found.reason; i++) {
    Scalar a = concrete_scalar(source, answers[i % 2], i / 2), b = concrete_scalar(target, draws[i % 2], i / 2);
    bool other_object = concrete_is_pointer(source, from, i / 2) && a.object != b.object;
    if (a.poison || (!b.poison && a.bits == b.bits && !other_object))
      continue;
    Reason unless_poison = to.recipe ? REASON_UNDEF : REASON_VALUE;
    found.reason = b.poison ? REASON_POISON : unless_poison;
    if (!b.poison && other_object && (a.bits == b.bits || MAX(a.object, b.object) >= OBJECT_FIRST_LOCAL))
      found.approximation.what = object_approximation(a.object, b.object);
    if (!b.poison && !a.bits && !b.bits && ir_has_opcode(source->f, OP_PTRMASK))
      found.approximation.what = "what a pointer that is masked to 0 may reach";
    if (from.type.kind == TYPE_FOREIGN)
      found.approximation.what = "a type that is not modelled";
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
      !found.approximation.what)
    found.approximation.what = object_approximation(a.pointee, b.pointee);
  if (a.padded != b.padded && !b.poison)
    found.approximation.what = "the padding of a narrow store";
  if (has_twin(runs[SOURCE]->context, place.object))
    found.approximation.what = "which alloca stands for which";
  if (!run_is_shared(runs[SOURCE], place.object, found.event))
    found.approximation.what = "a call that reaches an alloca";
  if (run_object(runs[SOURCE], place.object)->ended)
    found.approximation.what = "what is left in an object that is gone";
  if (found.event && run_hides_from_stubs(runs[SOURCE], place.object))
    found.approximation.what = "what a call sees of an object that may be out of its reach";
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
      const Local *local = context_local(runs[side]->context, place.object);
      if (place.object < OBJECT_FIRST_LOCAL || (local && found.event && local->escapes))
        compare_byte(best, found, runs, write_counts, epoch, place);
    }
  }
}

// Only these must stay exactly as they are. An atomic access, or a call with known effects, may be merged or dropped.
static bool is_fixed_event(const Run *run, uint32_t index) {
  if (index >= run->events.count)
    return true;
  const Operation *operation = ir_operation(run->f, run->events.items[index].instruction);
  return (operation->effects & EFFECT_PLAIN) || (operation->flags & FLAG_VOLATILE);
}

static bool differs_only_in_attributes(const Run *source, const Run *target, uint32_t index) {
  if (index >= source->events.count || index >= target->events.count)
    return false;
  Value from = source->events.items[index].instruction, to = target->events.items[index].instruction;
  const Operation *a = ir_operation(source->f, from), *b = ir_operation(target->f, to);
  if (a->op == OP_OPAQUE || a->op != b->op)
    return a->op == b->op && a->detail == b->detail;
  return !((a->flags ^ b->flags) & FLAG_VOLATILE) &&
         type_equal(ir_accessed_type(source->f, from), ir_accessed_type(target->f, to));
}

// Returns whether the runs have stayed in step.
static bool compare_events(Difference *best, Run *const runs[2], uint32_t compared[2]) {
  Run *source = runs[SOURCE], *target = runs[TARGET];
  for (uint32_t i = 0; i < MAX(source->events.count, target->events.count) && !is_certain(best); i++) {
    Difference found = {.place = AT_EVENT, .event = i + 1};
    for (Side side = SOURCE; side <= TARGET; side++)
      if (!is_fixed_event(runs[side], i))
        found.approximation =
            (Obstacle){"an effect that is not modelled", runs[side]->f, runs[side]->events.items[i].instruction, NULL};
    if (i >= source->events.count || i >= target->events.count ||
        !same_event(source->context, source->events.items[i].instruction, target->events.items[i].instruction)) {
      if (i >= target->events.count && target->end != RUN_RETURNED)
        return true;
      if (differs_only_in_attributes(source, target, i))
        found.approximation =
            (Obstacle){"the attributes of a call or an access", target->f, target->events.items[i].instruction, NULL};
      if (i < source->events.count && atomic_is_weakened(source, target, i))
        found.approximation = (Obstacle){0};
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
  if (!run_is_defined(source) || (target->end > RUN_UNDEFINED && !target->is_endless))
    return best;
  bool in_step = compare_events(&best, runs, compared);
  Difference found = {.approximation.what = in_step ? NULL : "an effect that is not modelled"};
  if (target->end == RUN_UNDEFINED) {
    found.reason = REASON_UB;
    consider(&best, found, source, target, 0, 0);
  } else if (source->is_endless != target->is_endless) {
    found.reason = REASON_TERMINATION;
    consider(&best, found, source, target, 0, 0);
  } else if (source->end == RUN_RETURNED && in_step) {
    found.place = AT_RESULT;
    compare_data(&best, found, source, target, source->result, target->result);
    compare_memory(&best, found, runs, (uint32_t[]){source->writes.count, target->writes.count}, compared);
  }
  if (source->bad_layout || target->bad_layout)
    best.approximation.what = "where objects lie in memory";
  if (best.reason && !best.approximation.what)
    best.approximation = run_unchecked_attribute(source);
  for (Side side = SOURCE; side <= TARGET && best.reason && !best.approximation.what; side++) {
    best.approximation.what = run_unchecked_copy(runs[side]);
    if (!best.approximation.what)
      best.approximation.what = run_unchecked_object(source, runs[side]);
  }
  return best;
}
