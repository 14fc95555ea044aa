// Answers drawn from a target's table.
#include "engine/target/target.h"

const Target *target_named(const char *name) {
  for (unsigned i = 0; i < target_count; i++)
    if (strcmp(targets[i].name, name) == 0 || strcmp(targets[i].triple, name) == 0)
      return &targets[i];
  return NULL;
}

// The size of a pointer in address space 0, which the layout may spell as p: or p0:.
static unsigned pointer_bits_in(const char *layout) {
  enum { DEFAULT_POINTER_BITS = 64 };
  for (const char *at = layout; *at; at += strcspn(at, "-"), at += *at == '-')
    if (starts_with(at, "p:") || starts_with(at, "p0:"))
      return (unsigned)strtoul(strchr(at, ':') + 1, NULL, 10);
  return DEFAULT_POINTER_BITS;
}

Target *target_foreign(const char *triple, const char *data_layout) {
  size_t triple_size = strlen(triple) + 1, layout_size = strlen(data_layout) + 1;
  Target *target = allocate(1, sizeof *target + triple_size + layout_size);
  char *own_triple = memcpy(target + 1, triple, triple_size);
  *target = (Target){.name = own_triple,
                     .triple = own_triple,
                     .data_layout = memcpy(own_triple + triple_size, data_layout, layout_size),
                     .pointer_bits = pointer_bits_in(data_layout),
                     .is_foreign = true,
                     .big_endian = *data_layout == 'E'};
  return target;
}

bool triple_has_prefix(const char *triple, const char *prefixes) {
  const char *prefix;
  for (size_t length; (length = words_next(&prefixes, &prefix));)
    if (strncmp(triple, prefix, length) == 0 ||
        (prefix[length - 1] == '-' && strlen(triple) == length - 1 && starts_with(prefix, triple)))
      return true;
  return false;
}

const Target *target_for_triple(const char *triple) {
  for (unsigned i = 0; i < target_count; i++)
    if (strcmp(targets[i].triple, triple) == 0)
      return &targets[i];
  for (unsigned i = 0; i < target_count; i++)
    if (triple_has_prefix(triple, targets[i].architectures))
      return &targets[i];
  return NULL;
}

const Target *target_for_module(const Module *module, Error *error) {
  const char *triple = pool_get(module->pool, module->triple);
  const Target *target = *triple ? target_for_triple(triple) : target_default();
  if (target && target->pointer_bits == module->pointer_bits)
    return target;
  if (target) {
    error_format(error, "its data layout has %u-bit pointers, but %s has %u-bit ones; name another with --target",
                 module->pointer_bits, target->name, target->pointer_bits);
    return NULL;
  }
  char *names = target_names(false, ", ");
  error_format(error, "the engine has no table for the triple %s; name one with --target (%s)", triple, names);
  free(names);
  return NULL;
}

char *target_names(bool with_synthetic, const char *last) {
  const char *names[MAX_TARGETS];
  unsigned count = 0;
  for (unsigned i = 0; i < target_count; i++)
    if (with_synthetic || !targets[i].is_synthetic)
      names[count++] = targets[i].name;
  Buffer list = {0};
  for (unsigned i = 0; i < count; i++) {
    buffer_add_separator(&list, i, count, last);
    buffer_add(&list, names[i]);
  }
  return buffer_release(&list);
}

void target_configure(Module *module, const Target *target) {
  module->triple = pool_string(module->pool, target->triple);
  module->data_layout = pool_string(module->pool, target->data_layout);
  module->pointer_bits = target->pointer_bits;
  module->big_endian = target->big_endian;
}

static bool scale_in(unsigned scales, int64_t scale, uint64_t access_size) {
  uint64_t magnitude = scale < 0 ? -(uint64_t)scale : (uint64_t)scale;
  unsigned kinds = bits_power_of_two(magnitude) || bits_power_of_two(magnitude - 1) ? SCALE_SHIFTED : 0;
  if (scale > 0 && magnitude == access_size)
    kinds |= SCALE_ACCESS_SIZE;
  switch (scale) {
  case -1: kinds |= SCALE_MINUS_ONE; break;
  case 1: kinds |= SCALE_ONE; break;
  case 2: kinds |= SCALE_TWO; break;
  case 4:
  case 8: kinds |= SCALE_FOUR_EIGHT; break;
  case 3:
  case 5:
  case 9: kinds |= SCALE_THREE_FIVE_NINE; break;
  default: break;
  }
  return (scales & kinds) != 0;
}

static bool global_legal(const Target *target, AddressShape shape) {
  return !shape.global->thread_local && shape.offset <= target->max_global_offset &&
         (target->globals == GLOBALS_ANY || (target->globals == GLOBALS_DSO_LOCAL && shape.global->dso_local));
}

bool target_address_legal(const Target *target, AddressShape shape, Access access) {
  const AddressRule *rule = target->addresses;
  bool is_scalar = !access.type.lanes && (access.type.kind == TYPE_INT || access.type.kind == TYPE_PTR);
  while (rule->widths && !(is_scalar && width_in(rule->widths, access.type.bits)))
    rule++;
  if (shape.global && !global_legal(target, shape))
    return false;
  if (!shape.has_base && shape.scale == 1)
    shape = (AddressShape){shape.global, true, 0, shape.offset};
  int64_t size = bits_power_of_two(access.size) ? (int64_t)access.size : 0;
  if (shape.scale &&
      !scale_in(shape.has_base ? rule->scales_with_base : rule->scales_without_base, shape.scale, (uint64_t)size))
    return false;
  if (!shape.offset)
    return true;
  if (shape.scale ? !rule->offset_with_index : !shape.has_base && !rule->offset_alone)
    return false;
  return (shape.offset >= rule->min_offset && shape.offset <= rule->max_offset) ||
         (size && shape.offset > 0 && shape.offset % size == 0 && shape.offset / size <= rule->max_scaled_offset);
}

bool target_truncate_free(const Target *target, unsigned from, unsigned to) {
  return target->any_truncate_free ? from > to : from == target->free_truncate[0] && to == target->free_truncate[1];
}

bool target_zext_free(const Target *target, unsigned from, unsigned to) {
  return from == target->free_zext[0] && to == target->free_zext[1];
}

enum { MAX_FOLDED_SHIFT = 4 }; // that an AArch64 extended-register operand takes

static bool use_absorbs_ext(const Function *f, UseId use, unsigned source_bits) {
  Value user = ir_user(f, use);
  switch (ir_op(f, user)) {
  case OP_SHL: return ir_is_int_constant(f, ir_operand(f, user, 1));
  case OP_TRUNC: return ir_bits(f, user) == source_bits;
  case OP_GEP: {
    unsigned shift = bits_trailing_zeros(gep_steps(ir_pool(f), ir_operation(f, user))[ir_slot_index(f, use) - 1].bytes);
    return shift >= 1 && shift <= MAX_FOLDED_SHIFT;
  }
  default: return false;
  }
}

bool target_ext_free(const Target *target, const Function *f, Value ext) {
  unsigned from = ir_bits(f, ir_operand(f, ext, 0));
  if (ir_op(f, ext) == OP_ZEXT && target_zext_free(target, from, ir_bits(f, ext)))
    return true;
  if (!target->exts_free_by_use)
    return false;
  IR_EACH_USE (use, f, ext)
    if (!use_absorbs_ext(f, use, from))
      return false;
  return true;
}

bool target_operation_legal(const Target *target, const Function *f, Value v) {
  return ir_is_placed(f, v) && width_in(target->legal_widths, ir_bits(f, v)) &&
         (ir_op(f, v) != OP_MUL || (f->features & target->mul_needs_features) == target->mul_needs_features);
}

bool target_has_extending_load(const Target *target, Opcode extension, unsigned from, unsigned to) {
  if (!width_in(8 | 16 | 32 | 64, to))
    return false;
  return from == 1 ? extension == OP_ZEXT && !width_in(target->no_bool_load_to, to) : width_in(8 | 16 | 32, from);
}
