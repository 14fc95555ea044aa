// Values and objects, for people.
#include "smt/interpret/run.h"

#include "engine/ir/print.h"

void print_object(Buffer *out, const Run *run, uint32_t object) {
  const Global *global = context_global(run->context, object);
  const Local *local = context_local(run->context, object);
  if (global) {
    buffer_add(out, pool_get(run->context->pool, global->name));
  } else if (local) {
    Side side = local->allocas[SOURCE] ? SOURCE : TARGET;
    buffer_add(out, "alloca ");
    ir_print_name(out, run->context->functions[side], local->allocas[side]);
  } else {
    // Numbered in the order in which they were met, which the two sides of a check share.
    uint32_t number = 0;
    VEC_EACH (answer, &run->model->assignments) {
      uint32_t met = (uint32_t)answer->input.arguments[0];
      if (answer->input.kind != SYMBOL_OBJECT_BASE || context_global(run->context, met) ||
          context_local(run->context, met))
        continue;
      number++;
      if (met == object)
        break;
    }
    buffer_printf(out, "object%u", number);
  }
}

static void print_pointer(Buffer *out, Run *run, Scalar lane) {
  if (lane.object < OBJECT_FIRST_GLOBAL) {
    if (!lane.bits)
      buffer_add(out, "null");
    else
      buffer_printf(out, "%s 0x%llx", lane.object == OBJECT_INTEGER ? "inttoptr" : "null +",
                    (unsigned long long)lane.bits);
    return;
  }
  unsigned bits = run->context->pointer_bits;
  SignedBits offset = bits_signed((lane.bits - run_object(run, lane.object)->base) & bits_mask(bits), bits);
  print_object(out, run, lane.object);
  if (!offset)
    return;
  buffer_add(out, offset < 0 ? " - " : " + ");
  buffer_add_signed(out, offset < 0 ? -offset : offset);
}

static void print_scalar(Buffer *out, Run *run, Scalar lane, Type type) {
  if (lane.poison)
    buffer_add(out, "poison");
  else if (type.kind == TYPE_PTR)
    print_pointer(out, run, lane);
  else if (type.bits == 1)
    buffer_add(out, lane.bits ? "true" : "false");
  else if (type.kind == TYPE_FLOAT)
    buffer_printf(out, "bits 0x%llx", (unsigned long long)lane.bits);
  else
    buffer_add_signed(out, bits_signed(lane.bits, type.bits));
}

void print_concrete(Buffer *out, Run *run, ConcreteValue concrete) {
  unsigned scalars = type_scalars(concrete.type);
  bool is_row = concrete.type.lanes || concrete.type.kind == TYPE_AGGREGATE;
  if (concrete.taint & TAINT_APPROXIMATE) {
    buffer_add(out, "(not modelled)");
    return;
  }
  if (is_row)
    buffer_add_char(out, concrete.type.kind == TYPE_AGGREGATE ? '{' : '<');
  for (unsigned i = 0; i < scalars; i++) {
    if (i)
      buffer_add(out, ", ");
    print_scalar(out, run, concrete_scalar(run, concrete, i), type_scalar(run->context->pool, concrete.type, i));
  }
  if (is_row)
    buffer_add_char(out, concrete.type.kind == TYPE_AGGREGATE ? '}' : '>');
  if (concrete.recipe)
    buffer_add(out, " (one value of an undef)");
}
