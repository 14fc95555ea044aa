// Values and objects, for people.
#include "smt/run/run.h"

#include "engine/ir/print.h"

void print_object(Buffer *out, const Run *run, uint32_t object) {
  const Global *global = world_global(run->world, object);
  const Local *local = world_local(run->world, object);
  if (global) {
    buffer_add(out, pool_get(run->world->pool, global->name));
  } else if (local) {
    Side side = local->allocas[SOURCE] ? SOURCE : TARGET;
    buffer_add(out, "alloca ");
    ir_print_name(out, run->world->functions[side], local->allocas[side]);
  } else {
    // Numbered in the order in which they were met, which the two sides of a check share.
    uint32_t number = 0;
    VEC_EACH (answer, &run->scenario->answers) {
      uint32_t met = (uint32_t)answer->question.arguments[0];
      if (answer->question.kind != ASK_OBJECT_BASE || world_global(run->world, met) || world_local(run->world, met))
        continue;
      number++;
      if (met == object)
        break;
    }
    buffer_printf(out, "object%u", number);
  }
}

static void print_pointer(Buffer *out, Run *run, Lane lane) {
  if (lane.object < OBJECT_FIRST_GLOBAL) {
    if (!lane.bits)
      buffer_add(out, "null");
    else
      buffer_printf(out, "%s 0x%llx", lane.object == OBJECT_INTEGER ? "inttoptr" : "null +",
                    (unsigned long long)lane.bits);
    return;
  }
  unsigned bits = run->world->pointer_bits;
  SignedBits offset = bits_signed((lane.bits - run_object(run, lane.object)->base) & bits_mask(bits), bits);
  print_object(out, run, lane.object);
  if (!offset)
    return;
  buffer_add(out, offset < 0 ? " - " : " + ");
  buffer_add_signed(out, offset < 0 ? -offset : offset);
}

static void print_lane(Buffer *out, Run *run, Lane lane, TypeKind kind, unsigned bits) {
  if (lane.poison)
    buffer_add(out, "poison");
  else if (kind == TYPE_PTR)
    print_pointer(out, run, lane);
  else if (bits == 1)
    buffer_add(out, lane.bits ? "true" : "false");
  else if (kind == TYPE_FLOAT)
    buffer_printf(out, "bits 0x%llx", (unsigned long long)lane.bits);
  else
    buffer_add_signed(out, bits_signed(lane.bits, bits));
}

void print_datum(Buffer *out, Run *run, Datum datum) {
  unsigned cells = type_cells(datum.type);
  bool is_row = datum.type.lanes || cells > 1;
  if (datum.taint & TAINT_GUESS) {
    buffer_add(out, "(not modelled)");
    return;
  }
  if (is_row)
    buffer_add_char(out, datum.type.kind == TYPE_PAIR ? '{' : '<');
  for (unsigned i = 0; i < cells; i++) {
    if (i)
      buffer_add(out, ", ");
    print_lane(out, run, datum_lane(run, datum, i), datum.type.kind, type_cell_bits(datum.type, i));
  }
  if (is_row)
    buffer_add_char(out, datum.type.kind == TYPE_PAIR ? '}' : '>');
  if (datum.recipe)
    buffer_add(out, " (one value of an undef)");
}
