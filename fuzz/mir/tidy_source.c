// Making in the source those folds of a selector that a proof in lockstep cannot follow. Each gives a function that
// refines the source on every input that is only bits, so what refines the result refines the source.
#include "fuzz/mir/build.h"
#include "fuzz/mir/lift.h"

// How many low bits of the loaded value may be set, if its attributes say no more than that; or else 0.
static unsigned loaded_bits(const Function *f, Value v) {
  if (ir_op(f, v) != OP_LOAD || ir_flags(f, v) || !type_is_scalar_int(ir_type(f, v)))
    return 0;
  const Attributes *a = ir_attributes(f, v);
  if (!ir_operation(f, v)->attributes)
    return ir_bits(f, v);
  bool is_padded = a->range_count == 1 && !a->ranges[0][0] && bits_power_of_two(a->ranges[0][1]);
  return is_padded && !a->unmodelled && !a->abi ? bits_trailing_zeros(a->ranges[0][1]) : 0;
}

static bool is_quiet(const Function *f, Value v) {
  return ir_is_removable(f, v) && (ir_op(f, v) != OP_OPAQUE || ir_is_pure(f, v));
}

// Until the first store, memory holds no poison, so a narrow load is a part of a wider one from the same address.
static void join_loads(IrBuilder *b, Value first) {
  Function *f = b->f;
  Value pointer = ir_operand(f, first, 0);
  Operation wide = {0};
  IdList loads = {0};
  bool widths_differ = false;
  for (Value v = first; is_quiet(f, v); v = ir_next(f, v)) {
    if (!loaded_bits(f, v) || ir_operand(f, v, 0) != pointer)
      continue;
    vec_push(&loads, v);
    widths_differ |= ir_bits(f, v) != ir_bits(f, first);
    wide.type = type_int(MAX(wide.type.bits, ir_bits(f, v)));
    wide.align_log2 = MAX(wide.align_log2, ir_operation(f, v)->align_log2);
  }
  b->before = first;
  Value whole = widths_differ ? build_load(b, wide, pointer) : 0;
  for (uint32_t i = 0; whole && i < loads.count; i++) {
    Value load = b->before = loads.items[i], part = build_resize(b, whole, ir_bits(f, load), OP_ZEXT);
    if (loaded_bits(f, load) < ir_bits(f, load))
      part = build(b, (Operation){.op = OP_ASSERTZEXT, .type = ir_type(f, load), .immediate = loaded_bits(f, load)},
                   &part, 1);
    ir_replace_uses(f, load, part);
    ir_erase(f, load);
  }
  vec_free(&loads);
}

static bool stores_what_is_there(const Function *f, Value store) {
  Value value = ir_operand(f, store, 0), load = value;
  if (ir_op(f, value) == OP_ZEXT && ir_op(f, ir_operand(f, value, 0)) == OP_TRUNC)
    load = ir_operand(f, ir_operand(f, value, 0), 0);
  if (!loaded_bits(f, load) || ir_block(f, load) != ir_block(f, store) || ir_bits(f, load) != ir_bits(f, value) ||
      ir_operand(f, load, 0) != ir_operand(f, store, 1) ||
      (load != value && loaded_bits(f, load) > ir_bits(f, ir_operand(f, value, 0))))
    return false;
  while (load != store && is_quiet(f, load))
    load = ir_next(f, load);
  return load == store;
}

static bool stores_through(const MirFunction *mir, const char *pointer) {
  VEC_EACH (instruction, &mir->instructions)
    VEC_EACH (access, &instruction->accesses)
      if (access->is_store && strcmp(access->pointer, pointer) == 0)
        return true;
  return false;
}

Function *mir_tidied_source(const Function *source, const MirFunction *mir) {
  Function *f = function_clone(source);
  IrBuilder b = {.f = f};
  fold_identities(f);
  for (Value v = 1; v < source->nodes.count; v++)
    if (ir_is_placed(f, v) && ir_op(f, v) == OP_STORE && !ir_flags(f, v) && stores_what_is_there(f, v) &&
        !stores_through(mir, ir_text(f, ir_node(f, ir_operand(f, v, 1))->spelling.name)))
      ir_erase(f, v);
  IdList early = {0};
  for (Value v = ir_next(f, f->blocks.items[0]); is_quiet(f, v); v = ir_next(f, v))
    if (loaded_bits(f, v))
      vec_push(&early, v);
  VEC_EACH (load, &early)
    if (ir_is_placed(f, *load) && !may_start_undefined(f))
      join_loads(&b, *load);
  vec_free(&early);
  map_free(&b.shared);
  return f;
}
