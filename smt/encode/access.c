// The instructions that allocate and access memory.
#include "smt/encode/execution.h"

SymbolicScalar pointer_moved(Encoder *e, SymbolicScalar pointer, uint64_t offset) {
  return (SymbolicScalar){term_add_constant(e->terms, pointer.bits, offset), pointer.poison, pointer.object};
}

static Symbolic load_fields(Execution *x, const Operation *load, SymbolicScalar pointer, Type type) {
  Encoder *e = x->encoder;
  const Pool *pool = e->context->pool;
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0, count = 0; i < type_field_count(pool, type); i++) {
    Symbolic field =
        memory_load(x->behaviour, x->guard, pointer_moved(e, pointer, access_field_offset(pool, load, type, i)),
                    type_field(pool, type, i));
    for (unsigned k = 0; k < type_scalars(field.type); k++)
      scalars[count++] = symbolic_scalar(e, field, k);
  }
  return symbolic_new(e, type, scalars);
}

// The gaps of an aggregate are filled with undef.
static void store_fields(Execution *x, const Operation *store, SymbolicScalar pointer, Symbolic value) {
  Encoder *e = x->encoder;
  Behaviour *b = x->behaviour;
  const Pool *pool = e->context->pool;
  unsigned count = type_field_count(pool, value.type);
  Symbolic field = {.first = value.first};
  uint64_t at = 0;
  for (unsigned i = 0; i <= count && !b->unsupported; i++) {
    uint64_t next = i < count ? access_field_offset(pool, store, value.type, i) : access_size(store, value.type);
    for (; at < next && !b->unsupported; at++)
      memory_store(b, x->guard, pointer_moved(e, pointer, at), behaviour_fresh(b, type_int(8), true));
    if (i == count)
      break;
    field = (Symbolic){type_field(pool, value.type, i), field.first + type_scalars(field.type)};
    memory_store(b, x->guard, pointer_moved(e, pointer, at), field);
    at += type_store_size(field.type);
  }
}

SymbolicScalar begin_access(Execution *x, Value v, uint32_t index, SymbolicScalar pointer, Term size, bool writes) {
  Behaviour *b = x->behaviour;
  Value address = ir_operand(x->f, v, index);
  undefined_if(x,
               term_not(x->terms, memory_accessible(b, type_element(ir_type(x->f, address)), &pointer, size, writes)));
  vec_push(&b->accesses, (MemoryAccess){x->guard, b->epoch, pointer.object, pointer.bits, size, v, address, writes});
  return pointer;
}

Symbolic encode_access(Execution *x, Value v) {
  const Operation *operation = ir_operation(x->f, v);
  Encoder *e = x->encoder;
  Behaviour *b = x->behaviour;
  bool is_store = operation->op == OP_STORE;
  Symbolic stored = is_store ? operand(x, v, 0) : (Symbolic){0};
  Type type = is_store ? stored.type : load_memory_type(operation);
  SymbolicScalar pointer = defined_operand(x, v, is_store);
  vec_push(&b->accessed, pointer.bits);
  for (unsigned i = 0; is_store && i < type_scalars(type); i++)
    vec_push(&b->accessed, symbolic_scalar(e, stored, i).bits);
  Term aligned = address_aligned(e, pointer.bits, operation->align_log2);
  undefined_if(x, term_not(x->terms, aligned));
  pointer = begin_access(x, v, is_store, pointer, memory_size(e, access_size(operation, type)), is_store);
  // A volatile access may go to a device, which is no object.
  if (operation->flags & FLAG_VOLATILE)
    b->proof_approximation = behaviour_obstacle(b, "a volatile access");
  // Other threads may use the same bytes at any time, so it excuses no plain access.
  if (operation->flags & FLAG_ATOMIC)
    b->proof_approximation = behaviour_obstacle(b, "an atomic access");
  // It may synchronize with another thread, which may then write or free anything.
  if (operation->flags & FLAGS_ACCESS)
    begin_event(x, v, (Symbolic[]){symbolic_new(e, type_ptr(e->context->pointer_bits), &pointer), stored},
                1U + is_store, EFFECT_READS | EFFECT_WRITES | EFFECT_FREES);
  if (is_store) {
    store_fields(x, operation, pointer, stored);
    return (Symbolic){0};
  }
  Symbolic loaded = apply_attributes(x, load_fields(x, operation, pointer, type), ir_attributes(x->f, v));
  if (!operation->variant)
    return loaded;
  bool is_any = operation->variant == OP_ANYEXT;
  b->freezes |= is_any;
  Term no_ub = TERM_FALSE;
  Operation extension = operation_of(operation->variant, operation->type);
  return encode_operation(e, &extension,
                          (Symbolic[]){loaded, is_any ? behaviour_fresh(b, operation->type, false) : loaded},
                          1U + is_any, &no_ub);
}

Symbolic encode_alloca(Execution *x, Value v) {
  const PairContext *context = x->encoder->context;
  uint32_t number = context_local_object(context, x->behaviour->side, v);
  if (!number || !context_local(context, number)->size)
    x->behaviour->unsupported = "an alloca whose size is not a positive constant";
  if (x->values[v].type.kind)
    x->behaviour->unsupported = "an alloca in a loop";
  Term object = object_constant(x->encoder, number);
  return symbolic_new(x->encoder, ir_type(x->f, v),
                      &(SymbolicScalar){object_base(x->encoder, object), TERM_FALSE, object});
}
