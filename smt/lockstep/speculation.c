// Loads that the target may make although the source does not: of bytes that are known to be there, and that no
// attribute keeps it from reading.
#include "smt/lockstep/simulation.h"

typedef struct {
  uint64_t size;
  unsigned align_log2;
} Extent;

// Returns the pointer that it is a constant way into, or 0.
static Value base_and_offset(const Function *f, Value pointer, uint64_t *offset) {
  for (*offset = 0; ir_op(f, pointer) == OP_GEP; pointer = ir_operand(f, pointer, 0)) {
    for (uint32_t i = 1; i < ir_operand_count(f, pointer); i++) {
      GepStep step = gep_steps(ir_pool(f), ir_operation(f, pointer))[i - 1];
      Value index = ir_operand(f, pointer, i);
      if (!ir_is_int_constant(f, index) || ir_signed_immediate(f, index) < 0 || ir_immediate(f, index) > INT32_MAX ||
          step.bytes > INT32_MAX || *offset > INT32_MAX)
        return 0;
      *offset += step.is_field ? step.bytes : step.bytes * (uint64_t)ir_immediate(f, index);
    }
  }
  return type_is_default_pointer(ir_type(f, pointer)) ? pointer : 0;
}

static bool has_noalias_argument(const Function *f) {
  VEC_EACH (argument, &f->arguments)
    if (ir_attributes(f, *argument)->traits & GOVERNS_NEIGHBOURS)
      return true;
  return false;
}

static bool may_read(const Function *f, Location location) {
  return memory_effects_allowed(ir_text(f, f->unmodelled)).kinds[location] & MAY_READ;
}

static bool may_free(const Function *f) {
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_is_placed(f, v) && ((ir_flags(f, v) & FLAGS_ACCESS) || (ir_operation(f, v)->effects & EFFECT_FREES)))
      return true;
  return false;
}

static bool argument_may_be_read(const Function *f, Value argument) {
  const Attributes *attributes = ir_attributes(f, argument);
  return may_read(f, LOCATION_ARGUMENTS) && !has_noalias_argument(f) && !(attributes->traits & CLOBBERS) &&
         (access_kinds_allowed(ir_text(f, attributes->unmodelled)) & MAY_READ);
}

static Extent readable_extent(const Simulation *s, Value base) {
  const Function *f = side_function(s, TARGET);
  const Operation *operation = ir_operation(f, base);
  // Outside its lifetime it yields poison.
  if (ir_is_static_alloca(f, base) && ir_immediate(f, ir_operand(f, base, 0)) == 1)
    return (Extent){operation->size, operation->align_log2};
  if (operation->op == OP_GLOBAL) {
    const Global *global = ir_global(f, base);
    bool is_readable = global->constant || (may_read(f, LOCATION_OTHER) && !has_noalias_argument(f));
    if (is_readable && !global->is_function && !global->is_label && !global->thread_local)
      return (Extent){global->size, global->align_log2};
  }
  if (operation->op == OP_ARGUMENT && argument_may_be_read(f, base) && !may_free(f))
    return (Extent){ir_attributes(f, base)->dereferenceable, ir_attributes(f, base)->align_log2};
  return (Extent){0};
}

bool may_speculate(const Simulation *s, Value load) {
  const Function *f = side_function(s, TARGET);
  const Operation *operation = ir_operation(f, load);
  Type type = ir_accessed_type(f, load);
  uint64_t offset;
  Value base = base_and_offset(f, ir_operand(f, load, 0), &offset);
  if (!base || type.kind >= TYPE_AGGREGATE || ir_attributes(f, load)->unmodelled)
    return false;
  Extent extent = readable_extent(s, base);
  return offset + type_store_size(type) <= extent.size && operation->align_log2 <= extent.align_log2 &&
         !(offset & bits_mask(operation->align_log2));
}
