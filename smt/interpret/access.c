// The instructions that allocate and access memory.
#include "smt/interpret/run.h"

enum { MAX_OBJECTS = 2000, MAX_GAP_BYTES = 1 << 14 };

static Scalar moved_by(Scalar pointer, uint64_t offset) {
  return (Scalar){.bits = pointer.bits + offset, .object = pointer.object};
}

static ConcreteValue load_fields(Run *run, const Operation *load, Scalar pointer, Type type) {
  const Pool *pool = run->context->pool;
  if (type.kind != TYPE_AGGREGATE)
    return run_load(run, pointer, type);
  ConcreteValue whole = concrete_apply(run, &(Operation){.op = OP_POISON, .type = type}, NULL, 0);
  Operation insertion = operation_of(OP_INSERTVALUE, type);
  for (unsigned i = 0; i < type_field_count(pool, type); i++) {
    ConcreteValue field =
        run_load(run, moved_by(pointer, access_field_offset(pool, load, type, i)), type_field(pool, type, i));
    whole = concrete_apply(run, &insertion, (ConcreteValue[]){whole, field}, 2);
    insertion.immediate += type_scalars(field.type);
  }
  return whole;
}

// Whatever no field covers is left undef.
static void store_fields(Run *run, const Operation *store, Scalar pointer, ConcreteValue value) {
  const Pool *pool = run->context->pool;
  if (value.type.kind != TYPE_AGGREGATE) {
    run_store(run, pointer, value);
    return;
  }
  if (store->size > MAX_GAP_BYTES)
    run_end(run, RUN_UNFINISHED, "a very large aggregate");
  for (uint64_t offset = 0; offset < store->size && run->end == RUN_GOING; offset++)
    run_store(run, moved_by(pointer, offset), concrete_undef(run, type_int(8)));
  Operation extraction = {.op = OP_EXTRACTVALUE};
  for (unsigned i = 0; i < type_field_count(pool, value.type); i++) {
    extraction.type = type_field(pool, value.type, i);
    run_store(run, moved_by(pointer, access_field_offset(pool, store, value.type, i)),
              concrete_apply(run, &extraction, &value, 1));
    extraction.immediate += type_scalars(extraction.type);
  }
}

ConcreteValue run_access(Run *run, Value v) {
  const Operation *operation = ir_operation(run->f, v);
  bool is_store = operation->op == OP_STORE;
  ConcreteValue stored = is_store ? run_operand(run, v, 0) : (ConcreteValue){0};
  Type type = is_store ? stored.type : load_memory_type(operation);
  Scalar given = run_defined_operand(run, v, is_store, "access through poison or undef"), pointer = given;
  if (run->end == RUN_GOING && (pointer.bits & bits_mask(operation->align_log2)))
    run_end(run, RUN_UNDEFINED, "misaligned access");
  if (run->end != RUN_GOING)
    return stored;
  // A load from a stack object outside its lifetime is poison, not undefined.
  bool is_dead = !is_store && pointer.object >= OBJECT_FIRST_LOCAL && run_object(run, pointer.object)->ended;
  if (!run_reach(run, &pointer, access_size(operation, type), is_store)) {
    if (operation->flags & FLAG_VOLATILE)
      run_approximate(run, "a volatile access outside every object");
    return stored;
  }
  run_note_space(run, pointer.object, ir_type(run->f, ir_operand(run->f, v, is_store)));
  const Local *local = context_local(run->context, pointer.object);
  if (run->side == SOURCE && local && ir_operation(run->f, local->allocas[SOURCE])->align_log2 < operation->align_log2)
    run_approximate(run, "the address of an alloca");
  vec_push(&run->accesses, (RunAccess){v, pointer, access_size(operation, type)});
  run_object(run, pointer.object)->captured |= (operation->flags & FLAG_VOLATILE) != 0;
  run_tag_access(run, v, pointer, access_size(operation, type));
  if (operation->flags & FLAGS_ACCESS)
    run_event(run, v, (ConcreteValue[]){concrete_new(run, type_ptr(run->context->pointer_bits), &given, 0), stored},
              1U + is_store, EFFECT_READS | EFFECT_WRITES);
  if (is_store) {
    store_fields(run, operation, pointer, stored);
    return (ConcreteValue){0};
  }
  ConcreteValue loaded =
      run_attributes(run,
                     is_dead ? concrete_apply(run, &(Operation){.op = OP_POISON, .type = type}, NULL, 0)
                             : load_fields(run, operation, pointer, type),
                     ir_attributes(run->f, v));
  Operation extension = operation_of(operation->variant, operation->type);
  if (operation->variant == OP_ANYEXT)
    return concrete_apply(run, &extension, (ConcreteValue[]){loaded, concrete_choice(run, operation->type)}, 2);
  return operation->variant ? concrete_apply(run, &extension, &loaded, 1) : loaded;
}

ConcreteValue run_alloca(Run *run, Value v) {
  uint32_t object = context_local_object(run->context, run->side, v);
  Bits count = run_defined_operand(run, v, 0, "an alloca of poison or undef elements").bits;
  if (!object || !context_local(run->context, object)->size || run->values.items[v].type.kind) {
    object = OBJECT_FIRST_LOCAL + run->context->locals.count + run->extra_locals++;
    if (run->objects.count > MAX_OBJECTS || count > UINT32_MAX)
      run_end(run, RUN_UNFINISHED, "too much stack");
    model_set(run->model, model_symbol(run->model, SYMBOL_OBJECT_SIZE, 0, 0, object, 0, 0),
              count * ir_operation(run->f, v)->size);
    run_approximate(run, "an alloca that is repeated or of varying size");
  }
  const Local *local = context_local(run->context, object);
  run_object(run, object)->ended = local && local->starts_dead[run->side];
  return concrete_new(run, ir_type(run->f, v), &(Scalar){.bits = run_object(run, object)->base, .object = object}, 0);
}
