// Objects, and the bytes in them.
#include "smt/run/run.h"

enum { MAX_INTRINSIC_BYTES = 1 << 14 };

static bool is_declared_well(const Run *run, const ObjectUse *use) {
  const Global *global = world_global(run->world, use->object);
  const Local *local = world_local(run->world, use->object);
  if (use->object < OBJECT_FIRST_GLOBAL)
    return true;
  if ((Bits)use->base + use->size > bits_mask(run->world->pointer_bits) || (!use->base && !run->world->null_is_valid))
    return false;
  if (global)
    return !(use->base & bits_mask(global->align_log2)) &&
           (use->size == global->size || (global->may_be_larger && use->size > global->size));
  return !local || (!(use->base & bits_mask(local->align_log2)) && (!local->size || use->size == local->size));
}

ObjectUse *run_object(Run *run, uint32_t object) {
  VEC_EACH (use, &run->objects)
    if (use->object == object)
      return use;
  ObjectUse added = {.object = object, .lowest = UINT64_MAX};
  if (object >= OBJECT_FIRST_GLOBAL) {
    added.base = (uint64_t)scenario_ask(run->scenario, ASK_OBJECT_BASE, object, 0, 0);
    added.size = (uint64_t)scenario_ask(run->scenario, ASK_OBJECT_SIZE, object, 0, 0);
  }
  run->bad_layout |= !is_declared_well(run, &added);
  VEC_EACH (use, &run->objects)
    run->bad_layout |= added.base < use->base + use->size && use->base < added.base + added.size;
  vec_push(&run->objects, added);
  return &vec_last(&run->objects);
}

void run_note_pointer(Run *run, Datum datum, bool captured) {
  if (datum.type.kind != TYPE_PTR || datum_lane(run, datum, 0).poison)
    return;
  ObjectUse *use = run_object(run, datum_lane(run, datum, 0).object);
  use->captured |= captured;
  use->origins += !captured;
}

static bool is_callers(const Run *run, uint32_t object) {
  return object < OBJECT_FIRST_LOCAL && !world_global(run->world, object);
}

static bool is_read_only(Run *run, uint32_t object) {
  const Global *global = world_global(run->world, object);
  return global ? global->constant
                : is_callers(run, object) && scenario_ask(run->scenario, ASK_OBJECT_READ_ONLY, object, 0, 0);
}

static bool is_freed(Run *run, uint32_t object) {
  if (!is_callers(run, object))
    return run_object(run, object)->ended;
  bool freed = scenario_ask(run->scenario, ASK_OBJECT_DANGLING, object, 0, 0);
  for (uint32_t i = 0; i < run->events.count && !freed; i++)
    freed = (run->events.items[i].effects & EFFECT_FREES) &&
            scenario_ask(run->scenario, ASK_OBJECT_FREED, i + 1, object, 0);
  return freed;
}

static uint32_t object_at(Run *run, Bits address, uint64_t size) {
  for (uint32_t i = 0; i < run->world->globals.count; i++)
    run_object(run, OBJECT_FIRST_GLOBAL + i);
  VEC_EACH (use, &run->objects)
    if (address >= use->base && address - use->base < use->size)
      return use->object;
  // The other side may have met the object first.
  for (uint32_t i = 0; i < run->scenario->answers.count; i++) {
    Answer base = run->scenario->answers.items[i];
    uint32_t object = (uint32_t)base.question.arguments[0];
    if (base.question.kind == ASK_OBJECT_BASE && object < OBJECT_FIRST_LOCAL && address >= base.value &&
        address - base.value < scenario_ask(run->scenario, ASK_OBJECT_SIZE, object, 0, 0))
      return object;
  }
  if (run->scenario->invents && run->side == SOURCE) {
    uint32_t made = scenario_new_object(run->scenario, size);
    scenario_set(run->scenario, scenario_question(run->scenario, ASK_OBJECT_BASE, 0, 0, made, 0, 0), address);
    return made;
  }
  uint32_t owner = (uint32_t)scenario_ask(run->scenario, ASK_OWNER, address, 0, 0);
  return owner < OBJECT_FIRST_LOCAL ? owner : OBJECT_NONE;
}

bool run_reach(Run *run, Lane *pointer, uint64_t size, bool for_writing) {
  bool from_integer = pointer->object == OBJECT_INTEGER;
  if (from_integer)
    pointer->object = object_at(run, pointer->bits, size);
  bool freed = is_freed(run, pointer->object), read_only = for_writing && is_read_only(run, pointer->object);
  ObjectUse *use = run_object(run, pointer->object);
  use->origins += from_integer;
  use->direct_needs += !from_integer;
  if (pointer->bits < use->base || pointer->bits - use->base + size > use->size)
    run_end(run, RUN_UNDEFINED, "access outside the pointer's object");
  else if (freed)
    run_end(run, RUN_UNDEFINED, "access to an object that is gone");
  else if (read_only)
    run_end(run, RUN_UNDEFINED, "store to a read-only object");
  use->lowest = MIN(use->lowest, (uint64_t)pointer->bits);
  use->highest = MAX(use->highest, (uint64_t)pointer->bits + size);
  use->needed = true;
  *(for_writing ? &use->written : &use->read) = true;
  return run->end == RUN_GOING;
}

static uint64_t place_key(const Run *run, uint32_t object, uint64_t address) {
  uint64_t key = address + ((uint64_t)object << 40);
  for (uint32_t found; (found = map_get(&run->latest_write, key)) && (run->writes.items[found - 1].object != object ||
                                                                      run->writes.items[found - 1].address != address);)
    key += 0x9E3779B97F4A7C15U;
  return key;
}

static bool is_shared(const Run *run, uint32_t object) {
  return object < OBJECT_FIRST_LOCAL || (world_local(run->world, object) && world_local(run->world, object)->escapes);
}

static Byte outside_byte(Run *run, uint32_t epoch, uint32_t object, uint64_t address) {
  Scenario *s = run->scenario;
  Byte byte = {.bits = (uint8_t)scenario_ask(s, ASK_BYTE_BITS, epoch, object, address),
               .poison = scenario_ask(s, ASK_BYTE_POISON, epoch, object, address)};
  byte.pointee = (uint32_t)scenario_ask(s, ASK_BYTE_OBJECT, epoch, object, address);
  if (!epoch)
    byte.pointee &= OBJECT_FIRST_LOCAL - 1;
  else if (!is_shared(run, byte.pointee))
    byte.pointee = OBJECT_NONE;
  else if (MAX(byte.pointee, object) >= OBJECT_FIRST_LOCAL && !run_object(run, MAX(byte.pointee, object))->captured)
    byte.taint = (uint8_t)run_note_guess(run, "a call that reaches an alloca");
  return byte;
}

static Byte undef_byte(Run *run) {
  return (Byte){.undef = datum_undef(run, type_int(8)), .pointee = OBJECT_INTEGER, .taint = TAINT_CHOICE};
}

static Byte initial_byte(Run *run, uint32_t object, uint64_t address) {
  const Global *global = world_global(run->world, object);
  if (object >= OBJECT_FIRST_LOCAL)
    return undef_byte(run);
  uint64_t offset = address - run_object(run, object)->base;
  if (global && global->contents && offset < global->size)
    return (Byte){.bits = (uint8_t)pool_get(run->world->pool, global->contents)[offset], .pointee = OBJECT_INTEGER};
  Byte byte = outside_byte(run, 0, object, address);
  if (global && (global->definition || global->is_function))
    byte.taint = (uint8_t)run_note_guess(run, "the contents of a constant");
  return byte;
}

Byte run_byte(Run *run, uint32_t object, uint64_t address, uint32_t write_count, uint32_t epoch) {
  uint32_t write = map_get(&run->latest_write, place_key(run, object, address));
  while (write > write_count)
    write = run->writes.items[write - 1].previous;
  for (; epoch > (write ? run->writes.items[write - 1].epoch : 0); epoch--)
    if ((run->events.items[epoch - 1].effects & EFFECT_WRITES) && is_shared(run, object) &&
        !is_read_only(run, object) && scenario_ask(run->scenario, ASK_BYTE_WRITTEN, epoch, object, address))
      return outside_byte(run, epoch, object, address);
  return write ? run->writes.items[write - 1] : initial_byte(run, object, address);
}

void run_write(Run *run, Byte byte) {
  uint64_t key = place_key(run, byte.object, byte.address);
  byte.epoch = run->events.count;
  byte.previous = map_get(&run->latest_write, key);
  vec_push(&run->writes, byte);
  map_put(&run->latest_write, key, run->writes.count);
}

static Byte current_byte(Run *run, Lane pointer, uint64_t offset) {
  return run_byte(run, pointer.object, (uint64_t)pointer.bits + offset, run->writes.count, run->events.count);
}

Datum run_load(Run *run, Lane pointer, Type type) {
  unsigned size = type_store_size(type), used = type_total_bits(type) % 8;
  if (pointer.object < OBJECT_FIRST_LOCAL &&
      !map_get(&run->latest_write, place_key(run, pointer.object, (uint64_t)pointer.bits)))
    scenario_offer_memory(run->scenario, pointer.object, (uint64_t)pointer.bits, type);
  Byte *bytes = NEW(Byte, size);
  for (unsigned i = 0; i < size; i++)
    bytes[i] = current_byte(run, pointer, run->world->big_endian ? size - 1 - i : i);
  Datum loaded = datum_from_bytes(run, type, bytes);
  if ((used ? bytes[size - 1].bits >> used : bytes[size - 1].padded) || (!used && bytes[0].padded))
    loaded.taint |= run_note_guess(run, "the padding of a narrow store");
  free(bytes);
  run_note_pointer(run, loaded, false);
  return loaded;
}

void run_store(Run *run, Lane pointer, Datum value) {
  unsigned size = type_store_size(value.type);
  Lane first = datum_lane(run, value, 0);
  bool is_pointer = value.type.kind == TYPE_PTR && (first.bits || first.object != OBJECT_NONE);
  run_note_pointer(run, value, true);
  for (unsigned i = 0; i < size; i++) {
    Lane piece = datum_bits(run, value, 8 * i, 8);
    run_write(run, (Byte){.address = (uint64_t)pointer.bits + (run->world->big_endian ? size - 1 - i : i),
                          .undef = value,
                          .object = pointer.object,
                          .pointee = is_pointer ? first.object : OBJECT_INTEGER,
                          .piece = i,
                          .bits = (uint8_t)piece.bits,
                          .taint = (uint8_t)value.taint,
                          .poison = piece.poison,
                          .padded = 8 * (i + 1) > type_total_bits(value.type)});
  }
}

static void run_lifetime(Run *run, Lane pointer, bool starts) {
  ObjectUse *use = run_object(run, pointer.object);
  if (!world_local(run->world, pointer.object) || (starts && use->written && use->size > MAX_INTRINSIC_BYTES)) {
    run_guess(run, "a lifetime marker");
    return;
  }
  use->ended = !starts;
  for (uint64_t offset = 0, size = starts && use->written ? use->size : 0; offset < size; offset++) {
    Byte byte = undef_byte(run);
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

bool run_memory_intrinsic(Run *run, Value call, const Datum *operands) {
  const char *callee = strstr(ir_text(run->f, ir_operation(run->f, call)->detail), "@llvm.");
  uint32_t count = ir_operand_count(run->f, call);
  if (!callee || !count || !(ir_operation(run->f, call)->effects & EFFECT_CALL))
    return false;
  bool fills = starts_with(callee, "@llvm.memset.p0."), moves = starts_with(callee, "@llvm.memmove.p0.p0.");
  if (fills || moves || starts_with(callee, "@llvm.memcpy.p0.p0."))
    run_transfer(run, operands, fills, moves);
  else if (starts_with(callee, "@llvm.lifetime."))
    run_lifetime(run, datum_lane(run, operands[count - 1], 0), starts_with(callee, "@llvm.lifetime.start"));
  else
    return false;
  return true;
}
