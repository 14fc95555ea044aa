// Runs that never end. One that comes back to a state, with no event in between, can go round for ever.
#include "smt/interpret/run.h"

static bool same_value(const Run *run, ConcreteValue a, ConcreteValue b) {
  if (a.first == b.first && a.recipe == b.recipe)
    return true;
  bool same = a.type.kind && !a.recipe && !b.recipe && a.taint == b.taint;
  for (unsigned i = 0; same && i < type_scalars(a.type); i++) {
    Scalar x = concrete_scalar(run, a, i), y = concrete_scalar(run, b, i);
    same = x.poison == y.poison && (x.poison || (x.bits == y.bits && x.object == y.object));
  }
  return same;
}

static bool same_values(const Run *run) {
  const ConcreteValue *then = run->checkpoint.values.items, *now = run->values.items;
  for (Value phi = ir_next(run->f, run->checkpoint.block); ir_op(run->f, phi) == OP_PHI; phi = ir_next(run->f, phi))
    if (!same_value(run, then[phi], now[phi]))
      return false;
  for (Value v = 1; v < run->values.count; v++)
    if (!same_value(run, then[v], now[v]))
      return false;
  return true;
}

static bool same_memory(Run *run) {
  for (uint32_t i = run->writes.count; i-- > run->checkpoint.write_count;) {
    Byte place = run->writes.items[i];
    Byte a = run_byte(run, place.object, place.address, run->checkpoint.write_count, run->events.count),
         b = run_byte(run, place.object, place.address, run->writes.count, run->events.count);
    if (a.undef.recipe || b.undef.recipe || a.bits != b.bits || a.poison != b.poison || a.pointee != b.pointee ||
        a.taint != b.taint || a.padded != b.padded)
      return false;
  }
  return true;
}

static bool has_moved_on(const Run *run) {
  const Checkpoint *then = &run->checkpoint;
  return then->event_count != run->events.count || then->object_count != run->objects.count ||
         then->extra_locals != run->extra_locals;
}

static void take_checkpoint(Run *run, Value block, uint32_t returns) {
  Checkpoint *then = &run->checkpoint;
  *then = (Checkpoint){
      block,   run->steps_left, run->writes.count, run->events.count, run->objects.count, run->extra_locals,
      returns, then->values};
  vec_assign(&then->values, &run->values);
}

void run_watch_for_cycle(Run *run, Value block) {
  const Checkpoint *then = &run->checkpoint;
  if (!then->block || has_moved_on(run)) {
    // A copy costs what the function does, so that many steps go between two.
    if (!then->block || then->steps_left - run->steps_left > run->values.count)
      take_checkpoint(run, block, 0);
    return;
  }
  if (then->block != block || !same_values(run))
    return;
  take_checkpoint(run, block, same_memory(run) ? then->returns + 1 : 0);
  // Lifetimes are not compared, but after one round they are the same at each.
  run->is_endless = then->returns > 1;
  if (run->is_endless)
    run_end(run, RUN_UNFINISHED, "an endless loop");
}

// A mark on any loop is taken to cover them all.
static bool may_go_on_for_ever(const Function *f) {
  const char *attributes = ir_text(f, f->unmodelled);
  bool may = !words_imply(attributes, "mustprogress") && !words_find(attributes, "speculatable");
  VEC_EACH (block, &f->blocks)
    may = may && !(ir_flags(f, ir_terminator(f, *block)) & FLAG_MUST_PROGRESS);
  return may;
}

bool run_is_defined(const Run *run) {
  return run->end == RUN_RETURNED || run->end == RUN_STOPPED || (run->is_endless && may_go_on_for_ever(run->f));
}
