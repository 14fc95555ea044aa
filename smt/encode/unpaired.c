// Calls of the source that the target does not make at all, and need not. Each is given a result that it may have, in
// place of an event. Nothing here can refute, since the interpreter makes the call.
#include "smt/encode/execution.h"

#include "smt/model/effects.h"

static uint32_t elided_object(const Execution *x, Value v) {
  return ir_op(x->f, v) == OP_OPAQUE ? context_local_object(x->encoder->context, SOURCE, v) : 0;
}

static bool frees_nothing_shared(const Execution *x, Value v) {
  const Operation *call = ir_operation(x->f, v);
  if (call->variant != CALL_FREE && call->variant != CALL_DELETE)
    return false;
  Value pointer = ir_operand(x->f, v, 0);
  return elided_object(x, pointer) || (ir_op(x->f, pointer) == OP_CONSTANT && !ir_immediate(x->f, pointer));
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
  if (call->op != OP_OPAQUE || x->behaviour->side != SOURCE || x->behaviour->purpose != TO_PROVE)
    return false;
  return elided_object(x, v) || frees_nothing_shared(x, v) ||
         ((call->variant == CALL_IDENTITY || call->variant == CALL_OPERATION || call->variant == CALL_SCAN ||
           only_reads(x->f, v)) &&
          !context_target_calls(x->encoder->context, call));
}

// As in LLVM, an allocation that is removed is one that succeeds.
static Symbolic elided_allocation(Execution *x, Value v) {
  Encoder *e = x->encoder;
  Term object = object_constant(e, elided_object(x, v));
  SymbolicScalar pointer = {object_base(e, object), TERM_FALSE, object};
  if (x->values[v].type.kind)
    x->behaviour->unsupported = "an allocation in a loop";
  if (operation_calls(ir_operation(x->f, v), CALL_CALLOC))
    memory_fill(x->behaviour, x->guard, pointer, memory_size(e, ir_operation(x->f, v)->size),
                symbolic_new(e, type_int(8), &(SymbolicScalar){term_constant(x->terms, 8, 0), TERM_FALSE, 0}));
  return symbolic_new(e, ir_type(x->f, v), &pointer);
}

// It counts from 1, and gives 0 where no bit is set.
static Symbolic first_set_bit(Execution *x, Symbolic value, Type type) {
  Terms *terms = x->terms;
  Operation count = operation_of(OP_CTTZ, value.type);
  SymbolicScalar place =
      symbolic_scalar(x->encoder, encode_operation(x->encoder, &count, &value, 1, &(Term){TERM_FALSE}), 0);
  place.bits = term_ite(terms, term_with(terms, T_EQ, symbolic_scalar(x->encoder, value, 0).bits, 0),
                        term_constant(terms, type.bits, 0),
                        term_add_constant(terms, term_resize(terms, place.bits, type.bits, false), 1));
  return symbolic_new(x->encoder, type, &place);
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
  if (x->behaviour->freezes && type_scalars(type))
    x->behaviour->proof_approximation = behaviour_obstacle(x->behaviour, "a call that is dropped after a choice");
  return symbolic_new(x->encoder, type, scalars);
}

Symbolic encode_unpaired_call(Execution *x, Value v, Symbolic *operands, uint32_t count) {
  const Operation *call = ir_operation(x->f, v);
  if (call->variant == CALL_IDENTITY)
    return operands[0];
  if (elided_object(x, v))
    return elided_allocation(x, v);
  if (call->variant == CALL_SCAN)
    return encode_scan(x, v, operands);
  if (call->variant != CALL_OPERATION)
    return any_result(x, call->type);
  if (call->immediate == OP_CTTZ)
    return first_set_bit(x, operands[0], call->type);
  Operation operation = operation_of((Opcode)call->immediate, call->type);
  operation.flags = operation.op == OP_ABS ? FLAG_EDGE_POISON : 0;
  if (opcode_table[operation.op].makes_nan) {
    x->behaviour->freezes = true;
    operands[count++] = behaviour_fresh(x->behaviour, call->type, false);
  }
  return encode_operation(x->encoder, &operation, operands, count, &(Term){TERM_FALSE});
}
