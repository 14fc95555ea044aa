// Naming a wrong address.
#include "fuzz/subject/naming.h"

enum { INT_BITS = 32 };

// The steps of an address on the run, from the last to its base.
static IdList address_steps(const Witness *w, Side side, Value v) {
  const Function *f = w->functions[side];
  IdList steps = {0};
  for (; v && !id_list_contains(&steps, v);
       v = ir_op(f, v) == OP_GEP ? ir_operand(f, v, 0) : witness_chosen(w, side, v))
    vec_push(&steps, v);
  return steps;
}

// The getelementptrs of the source's address that the target's does not go through.
IdList replaced_steps(const Witness *w, Rewrite r) {
  IdList old = address_steps(w, SOURCE, r.from), new = address_steps(w, TARGET, r.to), replaced = {0};
  VEC_EACH (step, &old) {
    if (*step != r.from && id_list_contains(&new, w->counterparts.in_target[*step]))
      break;
    if (ir_op(w->functions[SOURCE], *step) == OP_GEP)
      vec_push(&replaced, *step);
  }
  vec_free(&old);
  vec_free(&new);
  return replaced;
}

// A getelementptr hides a cast of each index and a multiplication. Their widths are all that tells one from another.
static const char *hidden_arithmetic(const Function *f, const IdList *steps) {
  bool extends = false, truncates = false, has_long_stride = false;
  VEC_EACH (step, steps) {
    for (uint32_t i = 1; i < ir_operand_count(f, *step); i++) {
      Value index = ir_operand(f, *step, i);
      has_long_stride |= gep_steps(ir_pool(f), ir_operation(f, *step))[i - 1].bytes >> (INT_BITS - 1) != 0;
      extends |= !ir_is_constant(f, index) && ir_bits(f, index) < f->module->pointer_bits;
      truncates |= !ir_is_constant(f, index) && ir_bits(f, index) > f->module->pointer_bits;
    }
  }
  if (has_long_stride)
    return " with a stride beyond i32";
  if (truncates)
    return " with a wide index";
  return extends ? " with a narrow index" : "";
}

static void add_base(Buffer *out, const Witness *w, Side side, Value address) {
  IdList steps = address_steps(w, side, address);
  bool is_from_integer = ir_op(w->functions[side], vec_last(&steps)) == OP_INTTOPTR;
  buffer_add(out, is_from_integer ? "inttoptr" : "a pointer's offset");
  vec_free(&steps);
}

// Returns false if it is no address arithmetic that is wrong.
bool name_address(Buffer *out, const Witness *w, Rewrite r) {
  if (witness_scalar(w, SOURCE, r.from).bits == witness_scalar(w, TARGET, r.to).bits) {
    add_base(out, w, SOURCE, r.from);
    buffer_add(out, " becomes ");
    add_base(out, w, TARGET, r.to);
    buffer_add(out, ", which points into another object");
    return true;
  }
  IdList steps = replaced_steps(w, r);
  bool has_steps = steps.count != 0;
  if (has_steps)
    buffer_printf(out, "getelementptr%s becomes other arithmetic, which gives another address",
                  hidden_arithmetic(w->functions[SOURCE], &steps));
  vec_free(&steps);
  return has_steps;
}
