// Calls of the source that the target does not make at all, and need not. Each is given a result that it may have, in
// place of an event. Nothing here can refute, since the interpreter makes the call.
#include "smt/encode/execution.h"

#include "smt/model/effects.h"

static bool target_makes(const Execution *x, const Operation *call) {
  VEC_EACH (node, &x->encoder->context->functions[TARGET]->nodes)
    if (node->state == NODE_PLACED && node->operation.op == OP_OPAQUE && node->operation.detail == call->detail)
      return true;
  return false;
}

static bool only_reads(const Function *f, Value v) {
  unsigned traits = ir_attributes(f, v)->traits;
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    traits |= ir_slot_attributes(f, v, i)->traits;
  return (ir_operation(f, v)->effects & (EFFECT_ORDERED | EFFECT_AS_DECLARED | EFFECT_STOPS | EFFECT_WRITES)) ==
             (EFFECT_ORDERED | EFFECT_AS_DECLARED) &&
         !(traits & (RESTRICTS | UNCLASSIFIED)) && !strstr(ir_text(f, ir_operation(f, v)->detail), "asm") &&
         memory_effects_within(instruction_memory_effects(f, v), memory_effects_stated("memory(read)"));
}

bool is_unpaired_call(const Execution *x, Value v) {
  const Operation *call = ir_operation(x->f, v);
  return call->op == OP_OPAQUE && x->behaviour->side == SOURCE && x->behaviour->purpose == TO_PROVE &&
         (call->variant == CALL_IDENTITY || call->variant == CALL_OPERATION || only_reads(x->f, v)) &&
         !target_makes(x, call);
}

// The callee's answer is not the source's to choose, so a proof must hold for every one.
static Symbolic any_result(Execution *x, Type type) {
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(type); i++) {
    Type own = scalar_type(x->encoder, type, i);
    scalars[i].bits = term_symbol(x->terms, SYMBOL_UNKNOWN, x->unknowns++, own.bits);
    scalars[i].poison = term_symbol(x->terms, SYMBOL_UNKNOWN, x->unknowns++, 1);
    scalars[i].object = own.kind == TYPE_PTR ? term_symbol(x->terms, SYMBOL_UNKNOWN, x->unknowns++, OBJECT_BITS) : 0;
  }
  // It could depend on an earlier choice, which must then not be made in view of it.
  if (x->behaviour->freezes)
    x->behaviour->proof_approximation = behaviour_obstacle(x->behaviour, "a call that is dropped after a choice");
  return symbolic_new(x->encoder, type, scalars);
}

Symbolic encode_unpaired_call(Execution *x, Value v, Symbolic *operands, uint32_t count) {
  const Operation *call = ir_operation(x->f, v);
  if (call->variant == CALL_IDENTITY)
    return operands[0];
  if (call->variant != CALL_OPERATION)
    return any_result(x, call->type);
  Operation operation = operation_of((Opcode)call->immediate, call->type);
  operation.flags = operation.op == OP_ABS ? FLAG_EDGE_POISON : 0;
  if (opcode_table[operation.op].makes_nan) {
    x->behaviour->freezes = true;
    operands[count++] = behaviour_fresh(x->behaviour, call->type, false);
  }
  return encode_operation(x->encoder, &operation, operands, count, &(Term){TERM_FALSE});
}
