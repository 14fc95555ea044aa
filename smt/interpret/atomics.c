// Another thread can tell an atomic access from one that is split or less ordered. But atomics may also be merged,
// dropped, or lowered to fences and calls, so only the plain case is refuted: the one access that the source makes to
// those bytes.
#include "smt/interpret/run.h"

enum { ATOMIC = 1, MONOTONIC = ATOMIC | 2, ACQUIRES = MONOTONIC | 4, RELEASES = MONOTONIC | 8, SEQUENTIAL = 31 };

// As a set of guarantees, which is empty for a plain access.
static unsigned ordering_of(const Function *f, Value access) {
  static const struct {
    const char *name;
    unsigned guarantees;
  } orderings[] = {{"unordered", ATOMIC}, {"monotonic", MONOTONIC},         {"acquire", ACQUIRES},
                   {"release", RELEASES}, {"acq_rel", ACQUIRES | RELEASES}, {"seq_cst", SEQUENTIAL}};
  unsigned guarantees = 0;
  for (size_t i = 0; i < COUNT_OF(orderings) && (ir_op(f, access) == OP_OPAQUE || (ir_flags(f, access) & FLAG_ATOMIC));
       i++)
    guarantees |= strstr(ir_text(f, ir_operation(f, access)->detail), orderings[i].name) ? orderings[i].guarantees : 0;
  return guarantees;
}

static bool overlap(const RunAccess *a, const RunAccess *b) {
  return a->pointer.object == b->pointer.object && a->pointer.bits < b->pointer.bits + b->size &&
         b->pointer.bits < a->pointer.bits + a->size;
}

static bool covers(const RunAccess *whole, const RunAccess *part) {
  return whole->pointer.bits <= part->pointer.bits &&
         part->pointer.bits + part->size <= whole->pointer.bits + whole->size;
}

// A fence, or a call that the source does not make, might make up for it.
static bool may_order_otherwise(const Run *source, const Run *target) {
  int surplus = 0;
  VEC_EACH (event, &source->events)
    surplus -= (ir_operation(source->f, event->instruction)->effects & EFFECT_CALL) != 0;
  VEC_EACH (event, &target->events) {
    const Operation *operation = ir_operation(target->f, event->instruction);
    if (operation->op == OP_OPAQUE && !(operation->effects & (EFFECT_PLAIN | EFFECT_ACCESSES)))
      return true;
    surplus += (operation->effects & EFFECT_CALL) != 0;
  }
  return surplus > 0;
}

static const RunAccess *only_access(const Run *source, uint32_t event) {
  const RunAccess *found = NULL;
  uint32_t meeting = 0;
  VEC_EACH (access, &source->accesses)
    found = access->instruction == source->events.items[event].instruction ? access : found;
  VEC_EACH (access, &source->accesses)
    meeting += found && (overlap(access, found) || access->instruction == found->instruction);
  return meeting == 1 ? found : NULL;
}

bool atomic_is_weakened(Run *source, Run *target, uint32_t event) {
  const RunAccess *atomic = only_access(source, event);
  if (!atomic || words_find(ir_text(source->f, source->f->unmodelled), "nosync") || target->end != RUN_RETURNED ||
      may_order_otherwise(source, target))
    return false;
  uint32_t object = atomic->pointer.object;
  Opcode op = ir_op(source->f, atomic->instruction);
  unsigned ordering = ordering_of(source->f, atomic->instruction);
  if (!ordering || object >= OBJECT_FIRST_LOCAL || run_is_read_only(source, object) ||
      run_hides_from_stubs(source, object) || (op == OP_LOAD && !ir_use_count(source->f, atomic->instruction)) ||
      strstr(ir_text(source->f, ir_operation(source->f, atomic->instruction)->detail), "syncscope"))
    return false;
  bool reads = false, writes = false;
  VEC_EACH (access, &target->accesses) {
    Opcode own = ir_op(target->f, access->instruction);
    if (!overlap(access, atomic))
      continue;
    if ((own == op || own == OP_OPAQUE) && covers(access, atomic) &&
        !(ordering & ~ordering_of(target->f, access->instruction)))
      return false;
    reads |= own == OP_OPAQUE || (own == OP_LOAD && ir_use_count(target->f, access->instruction));
    writes |= own != OP_LOAD;
  }
  return (reads || op == OP_STORE) && (writes || op == OP_LOAD);
}

// Another thread may have left anything there, so every result is a real one. What it stores is not worked out.
bool run_atomic_update(Run *run, Value v, ConcreteValue address) {
  enum { UNSTATED_ALIGN_LOG2 = 6 };
  const Operation *operation = ir_operation(run->f, v);
  Scalar pointer = concrete_scalar(run, concrete_require_defined(run, address, "access through poison or undef"), 0);
  if (operation->type.kind != TYPE_INT || address.type.spelling || pointer.object >= OBJECT_FIRST_LOCAL ||
      (pointer.bits & bits_mask(UNSTATED_ALIGN_LOG2)) || ir_attributes(run->f, v)->traits ||
      strstr(ir_text(run->f, operation->detail), "volatile") || strstr(ir_text(run->f, operation->detail), "syncscope"))
    return false;
  if (!run_reach(run, &pointer, operation->size, true))
    return true;
  run_object(run, pointer.object)->read = run_object(run, pointer.object)->changed_by_stub = true;
  vec_push(&run->accesses, (RunAccess){v, pointer, operation->size});
  for (uint64_t i = 0; i < operation->size; i++)
    run_write(run, (Byte){.address = (uint64_t)pointer.bits + i,
                          .object = pointer.object,
                          .pointee = OBJECT_INTEGER,
                          .taint = (uint8_t)run_note_approximation(run, "what an atomicrmw stores")});
  return true;
}
