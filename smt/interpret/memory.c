// Objects, and the bytes in them.
#include "smt/interpret/run.h"

static bool is_declared_well(const Run *run, const ObjectUse *use) {
  const Global *global = context_global(run->context, use->object);
  const Local *local = context_local(run->context, use->object);
  if (use->object < OBJECT_FIRST_GLOBAL)
    return true;
  if ((Bits)use->base + use->size > bits_mask(run->context->address_bits) ||
      use->size > bits_signed_max(run->context->address_bits) || (!use->base && !run->context->null_is_valid))
    return false;
  // Even where null is valid, LLVM takes the address of a global or an alloca for another.
  if ((global || local) && !use->base)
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
  ObjectUse added = {.object = object,
                     .lowest = UINT64_MAX,
                     .has_space = object >= OBJECT_FIRST_LOCAL || context_global(run->context, object)};
  if (object >= OBJECT_FIRST_GLOBAL) {
    added.base = (uint64_t)model_read(run->model, SYMBOL_OBJECT_BASE, object, 0, 0);
    added.size = (uint64_t)model_read(run->model, SYMBOL_OBJECT_SIZE, object, 0, 0);
  }
  run->bad_layout |= !is_declared_well(run, &added);
  VEC_EACH (use, &run->objects)
    run->bad_layout |= added.base < use->base + use->size && use->base < added.base + added.size;
  vec_push(&run->objects, added);
  return &vec_last(&run->objects);
}

// Whether two address spaces overlap is for the target to say.
void run_note_space(Run *run, uint32_t object, Type pointer) {
  ObjectUse *use = run_object(run, object);
  if (object >= OBJECT_FIRST_GLOBAL && use->has_space && use->space != pointer.spelling)
    run_approximate(run, "an object that is in two address spaces");
  use->space = pointer.spelling;
  use->has_space = true;
}

static bool points(const Run *run, ConcreteValue concrete, unsigned scalar) {
  return concrete_is_pointer(run, concrete, scalar) && !concrete_scalar(run, concrete, scalar).poison;
}

void run_note_pointer(Run *run, ConcreteValue concrete, bool captured) {
  for (unsigned i = 0; i < type_scalars(concrete.type); i++) {
    if (!points(run, concrete, i))
      continue;
    ObjectUse *use = run_object(run, concrete_scalar(run, concrete, i).object);
    use->captured |= captured;
    use->origins += !captured;
    run_note_space(run, use->object, type_scalar(run->context->pool, concrete.type, i));
  }
}

void run_share(Run *run, ConcreteValue pointer, uint32_t event) {
  for (unsigned i = 0; i < type_scalars(pointer.type); i++) {
    ObjectUse *use = points(run, pointer, i) ? run_object(run, concrete_scalar(run, pointer, i).object) : NULL;
    if (use && !use->shared_from)
      use->shared_from = event;
  }
}

bool run_is_shared(Run *run, uint32_t object, uint32_t event) {
  return object < OBJECT_FIRST_LOCAL || run_object(run, object)->shared_from - 1 < event;
}

static bool is_callers(const Run *run, uint32_t object) {
  return object < OBJECT_FIRST_LOCAL && !context_global(run->context, object);
}

bool run_is_function(const Run *run, uint32_t object) {
  const Global *global = context_global(run->context, object);
  return global && global->is_function;
}

bool run_is_read_only(Run *run, uint32_t object) {
  const Global *global = context_global(run->context, object);
  return global ? global->constant
                : is_callers(run, object) && model_read(run->model, SYMBOL_OBJECT_READ_ONLY, object, 0, 0);
}

static bool is_freed(Run *run, uint32_t object) {
  if (!is_callers(run, object))
    return run_object(run, object)->ended;
  bool freed = run_object(run, object)->ended || model_read(run->model, SYMBOL_OBJECT_DANGLING, object, 0, 0);
  for (uint32_t i = 0; i < run->events.count && !freed; i++)
    run_object(run, object)->changed_by_stub |= freed =
        (run->events.items[i].effects & EFFECT_FREES) && model_read(run->model, SYMBOL_OBJECT_FREED, i + 1, object, 0);
  return freed;
}

static uint32_t object_at(Run *run, Bits address, uint64_t size) {
  for (uint32_t i = 0; i < run->context->globals.count; i++)
    run_object(run, OBJECT_FIRST_GLOBAL + i);
  VEC_EACH (use, &run->objects)
    if (address >= use->base && address - use->base < use->size)
      return use->object;
  // The other side may have met the object first.
  uint32_t known = model_object_at(run->model, address);
  if (known)
    return known;
  if (run->model->invents && run->side == SOURCE) {
    uint32_t made = model_new_object(run->model, size);
    model_set(run->model, model_symbol(run->model, SYMBOL_OBJECT_BASE, 0, 0, made, 0, 0), address);
    return made;
  }
  uint32_t owner = (uint32_t)model_read(run->model, SYMBOL_OWNER, address, 0, 0);
  return owner < OBJECT_FIRST_LOCAL ? owner : OBJECT_NONE;
}

bool run_reach(Run *run, Scalar *pointer, uint64_t size, bool for_writing) {
  bool from_integer = pointer->object == OBJECT_INTEGER;
  if (from_integer)
    pointer->object = object_at(run, pointer->bits, size);
  if (run_is_function(run, pointer->object))
    run_approximate(run, "the bytes round a function");
  bool freed = is_freed(run, pointer->object), read_only = for_writing && run_is_read_only(run, pointer->object);
  ObjectUse *use = run_object(run, pointer->object);
  if (from_integer && use->object >= OBJECT_FIRST_LOCAL && !use->captured)
    run_approximate(run, "an integer that reaches an alloca whose address was never taken");
  use->origins += from_integer;
  use->direct_needs += !from_integer;
  if (pointer->bits < use->base || pointer->bits - use->base + size > use->size)
    run_end(run, RUN_UNDEFINED, "access outside the pointer's object");
  else if (freed && (for_writing || pointer->object < OBJECT_FIRST_LOCAL))
    run_end(run, RUN_UNDEFINED, "access to an object that is gone");
  else if (read_only)
    run_end(run, RUN_UNDEFINED, "store to a read-only object");
  use->lowest = MIN(use->lowest, (uint64_t)pointer->bits);
  use->highest = MAX(use->highest, (uint64_t)pointer->bits + size);
  use->needed = true;
  *(for_writing ? &use->written : &use->read) = true;
  return run->end == RUN_GOING;
}

bool run_reach_alive(Run *run, Scalar *pointer, uint64_t size) {
  if (run_reach(run, pointer, size, false) && run_object(run, pointer->object)->ended)
    run_approximate(run, "a stack object outside its lifetime");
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
  return object < OBJECT_FIRST_LOCAL ||
         (context_local(run->context, object) && context_local(run->context, object)->escapes);
}

static Byte outside_byte(Run *run, uint32_t epoch, uint32_t object, uint64_t address) {
  Model *s = run->model;
  // The bits come first, since inventing them may make the byte poison.
  Byte byte = {.bits = (uint8_t)model_read(s, SYMBOL_BYTE_BITS, epoch, object, address)};
  byte.poison = model_read(s, SYMBOL_BYTE_POISON, epoch, object, address);
  byte.pointee = (uint32_t)model_read(s, SYMBOL_BYTE_OBJECT, epoch, object, address);
  run_object(run, object)->changed_by_stub |= epoch != 0;
  if (!epoch)
    byte.pointee &= OBJECT_FIRST_LOCAL - 1;
  else if (!is_shared(run, byte.pointee))
    byte.pointee = OBJECT_NONE;
  if (epoch && !(run_is_shared(run, object, epoch) && run_is_shared(run, byte.pointee, epoch)))
    byte.taint = (uint8_t)run_note_approximation(run, "a call that reaches an alloca");
  return byte;
}

Byte byte_undef(Run *run) {
  return (Byte){.undef = concrete_undef(run, type_int(8)), .pointee = OBJECT_INTEGER, .taint = TAINT_CHOICE};
}

static Byte initial_byte(Run *run, uint32_t object, uint64_t address) {
  const Global *global = context_global(run->context, object);
  if (object >= OBJECT_FIRST_LOCAL)
    return byte_undef(run);
  uint64_t offset = address - run_object(run, object)->base;
  if (global && global->contents && offset < global->size)
    return (Byte){.bits = (uint8_t)pool_get(run->context->pool, global->contents)[offset], .pointee = OBJECT_INTEGER};
  Byte byte = outside_byte(run, 0, object, address);
  if (global && (global->definition || global->is_function))
    byte.taint = (uint8_t)run_note_approximation(run, "the contents of a constant");
  return byte;
}

Byte run_byte(Run *run, uint32_t object, uint64_t address, uint32_t write_count, uint32_t epoch) {
  uint32_t write = map_get(&run->latest_write, place_key(run, object, address));
  while (write > write_count)
    write = run->writes.items[write - 1].previous;
  for (; epoch > (write ? run->writes.items[write - 1].epoch : 0); epoch--)
    if ((run->events.items[epoch - 1].effects & EFFECT_WRITES) && is_shared(run, object) &&
        !run_is_read_only(run, object) && model_read(run->model, SYMBOL_BYTE_WRITTEN, epoch, object, address))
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

static Byte current_byte(Run *run, Scalar pointer, uint64_t offset) {
  return run_byte(run, pointer.object, (uint64_t)pointer.bits + offset, run->writes.count, run->events.count);
}

ConcreteValue run_load(Run *run, Scalar pointer, Type type) {
  unsigned size = type_store_size(type), used = type_total_bits(type) % 8;
  if (pointer.object < OBJECT_FIRST_LOCAL &&
      !map_get(&run->latest_write, place_key(run, pointer.object, (uint64_t)pointer.bits)))
    model_offer_memory(run->model, pointer.object, (uint64_t)pointer.bits, type);
  Byte *bytes = NEW(Byte, size);
  for (unsigned i = 0; i < size; i++)
    bytes[i] = current_byte(run, pointer, run->context->big_endian ? size - 1 - i : i);
  ConcreteValue loaded = concrete_from_bytes(run, type, bytes);
  if ((used ? bytes[size - 1].bits >> used : bytes[size - 1].padded) || (!used && bytes[0].padded))
    loaded.taint |= run_note_approximation(run, "the padding of a narrow store");
  for (unsigned i = 0; type.kind != TYPE_PTR && i < size; i++)
    loaded.taint |= run_address_taint(run, bytes[i].pointee);
  free(bytes);
  run_note_pointer(run, loaded, false);
  return loaded;
}

void run_store(Run *run, Scalar pointer, ConcreteValue value) {
  unsigned size = type_store_size(value.type);
  Scalar first = concrete_scalar(run, value, 0);
  run_note_pointer(run, value, true);
  if (pointer.object < OBJECT_FIRST_LOCAL)
    run_share(run, value, run->events.count + 1);
  for (unsigned i = 1; value.type.bits % 8 && i < type_lanes(value.type); i++)
    if (value.recipe || concrete_scalar(run, value, i).poison != first.poison)
      value.taint |= run_note_approximation(run, "poison in a lane that shares its byte with another");
  for (unsigned i = 0; i < size; i++) {
    Scalar piece = concrete_bits(run, value, 8 * i, 8);
    bool is_pointer = value.type.kind == TYPE_PTR &&
                      (piece.object != OBJECT_NONE || value.type.spelling ||
                       concrete_bits(run, value, 8 * i - 8 * i % value.type.bits, value.type.bits).bits);
    run_write(run, (Byte){.address = (uint64_t)pointer.bits + (run->context->big_endian ? size - 1 - i : i),
                          .undef = value,
                          .object = pointer.object,
                          .pointee = is_pointer ? piece.object : OBJECT_INTEGER,
                          .piece = i,
                          .bits = (uint8_t)piece.bits,
                          .taint = (uint8_t)value.taint,
                          .poison = piece.poison,
                          .padded = 8 * (i + 1) > type_total_bits(value.type)});
  }
}
