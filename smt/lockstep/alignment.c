// How well an address of the target is known to be aligned, whatever the source's access of it says.
#include "smt/lockstep/simulation.h"

static unsigned alignment_by_text(const Function *f, Value pointer) {
  unsigned log2 = MAX_BITS;
  for (; ir_op(f, pointer) == OP_GEP; pointer = ir_operand(f, pointer, 0)) {
    for (uint32_t i = 1; i < ir_operand_count(f, pointer); i++) {
      GepStep step = gep_steps(ir_pool(f), ir_operation(f, pointer))[i - 1];
      Value index = ir_operand(f, pointer, i);
      Bits count = !step.is_field && ir_is_int_constant(f, index) ? ir_immediate(f, index) : 1;
      log2 = MIN(log2, bits_trailing_zeros(count * step.bytes));
    }
  }
  return ir_op(f, pointer) == OP_ALLOCA ? MIN(log2, ir_operation(f, pointer)->align_log2) : 0;
}

// `address` is the source's, which it accesses and which the target's is the same as.
bool is_aligned(Simulation *s, const Path *path, Value access, Expr address, unsigned align_log2) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  UseId slot = ir_address_slot(target, access);
  if (!slot || !type_is_default_pointer(expr_type(s->exprs, address)) || align_log2 >= s->context->pointer_bits - 1)
    return false;
  if (alignment_by_text(target, ir_use(target, slot)->value) >= align_log2)
    return true;
  BasedAddress own = split_address(s->exprs, address);
  VEC_EACH (cell, &path->cells) {
    BasedAddress other = split_address(s->exprs, cell->address);
    if (cell->witness && ir_operation(source, cell->witness)->align_log2 >= align_log2 && other.base == own.base &&
        !((own.offset - other.offset) & bits_mask(align_log2)))
      return true;
  }
  Text aligned = attributes_intern(s->context->pool, &(Attributes){.align_log2 = align_log2});
  return path_proves(s, path, GOAL_REFINES, address, expr_restrict(s->exprs, address, aligned, false),
                     MIN(s->effort, EFFORT_BRIEF));
}
