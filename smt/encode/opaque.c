// What is not modelled: pure operations, and events.
#include "smt/encode/execution.h"

#include "smt/model/effects.h"

// Each word list is interned, so two are the same if their numbers are.
static Text signature_of(const Function *f, Value v) {
  Buffer key = {0};
  Operation operation = *ir_operation(f, v);
  operation.attributes = ir_attributes(f, v)->unmodelled;
  buffer_append(&key, &operation, sizeof operation);
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    buffer_append(&key, &ir_slot_attributes(f, v, i)->unmodelled, sizeof(Text));
  Text signature = pool_intern(ir_pool(f), key.items, key.count);
  vec_free(&key);
  return signature;
}

static bool allows_choice(const Function *f, Value v) { return ir_attributes(f, v)->traits & ALLOWS_CHOICE; }

static bool does_no_arithmetic(Opcode op) { return opcode_is_sign_operation(op) || op == OP_SELECT; }

static bool has_flagged_operand(const Function *f, Value v) {
  return allows_choice(f, ir_operand(f, v, 0)) || allows_choice(f, ir_operand(f, v, 1));
}

// A rewrite needs its flags on every instruction that it spans, and this one of the target may stand for any of the
// source's. So all that compute a float there, or all that compare floats, must have its flags.
static bool source_has_flags(const Execution *x, Value v) {
  const Function *source = x->encoder->context->functions[SOURCE];
  bool found = false, is_comparison = ir_op(x->f, v) == OP_FCMP;
  for (Value w = 1; w < source->nodes.count; w++) {
    // No negation is made of a select.
    if (!ir_is_placed(source, w) || (ir_op(x->f, v) == OP_FNEG && ir_op(source, w) == OP_SELECT))
      continue;
    bool has_flags = allows_choice(source, w) && words_imply(ir_text(source, ir_attributes(source, w)->unmodelled),
                                                             ir_text(x->f, ir_attributes(x->f, v)->unmodelled));
    bool is_like = is_comparison ? ir_op(source, w) == OP_FCMP
                                 : ir_type(source, w).kind == TYPE_FLOAT && ir_op(source, w) != OP_LOAD;
    if (is_like && !has_flags)
      return false;
    found |= has_flags && (is_like || !is_comparison);
  }
  return found;
}

bool ignores_sign_of_zero(const Function *f, Value v) {
  return ir_op(f, v) != OP_OPAQUE && allows_choice(f, v) &&
         words_find(ir_text(f, ir_attributes(f, v)->unmodelled), "nsz") &&
         type_is_ieee(ir_pool(f), ir_type(f, ir_operand(f, v, ir_operand_count(f, v) - 1)));
}

Symbolic with_any_zero(Execution *x, Symbolic value) {
  SymbolicScalar lanes[MAX_LANES];
  if (value.type.kind != TYPE_FLOAT)
    return value;
  Symbolic signs = behaviour_fresh(x->behaviour, type_with_bits(value.type, 1), false);
  x->behaviour->freezes = true;
  for (unsigned i = 0; i < type_lanes(value.type); i++) {
    lanes[i] = symbolic_scalar(x->encoder, value, i);
    lanes[i].bits = float_zero_with_sign(x->terms, lanes[i].bits, symbolic_scalar(x->encoder, signs, i).bits);
  }
  return symbolic_new(x->encoder, value.type, lanes);
}

// A flag such as arcp or reassoc only permits, so the source may always keep to IEEE 754. It does so unless the target
// has the same operation. The flags permit nothing more of a comparison whose operands have none.
bool is_kept_opaque(Execution *x, Value v) {
  if (!allows_choice(x->f, v))
    return false;
  x->behaviour->refutation_approximation = behaviour_obstacle(x->behaviour, "a fast-math flag");
  if (ignores_sign_of_zero(x->f, v) && strcmp(ir_text(x->f, ir_attributes(x->f, v)->unmodelled), "nsz") == 0)
    return false;
  // Rewriting arithmetic is all that the other flags allow, so they give these no other result.
  if (does_no_arithmetic(ir_op(x->f, v)) && type_is_ieee(ir_pool(x->f), ir_type(x->f, v)))
    return x->behaviour->side == TARGET && !source_has_flags(x, v);
  if (ir_op(x->f, v) == OP_FCMP && !has_flagged_operand(x->f, v))
    return x->behaviour->side == TARGET && !source_has_flags(x, v);
  if (x->behaviour->side == TARGET)
    return true;
  const Function *target = x->encoder->context->functions[TARGET];
  for (Value w = 1; w < target->nodes.count; w++)
    if (ir_is_placed(target, w) && ir_op(target, w) == ir_op(x->f, v) &&
        signature_of(target, w) == signature_of(x->f, v))
      return true;
  return false;
}

// An unknown function of the operands. It folds them into a digest that is wide enough to tell any two rows apart.
static Symbolic unknown_function(Execution *x, Value v, Type type, const Symbolic *operands, uint32_t count) {
  const Operation *operation = ir_operation(x->f, v);
  Terms *terms = x->terms;
  Text signature = signature_of(x->f, v);
  Term digest = term_symbol(terms, SYMBOL_OPAQUE, signature, MAX_BITS);
  for (uint32_t i = 0; i < count; i++) {
    for (unsigned k = 0; k < type_scalars(operands[i].type); k++) {
      SymbolicScalar scalar = symbolic_scalar(x->encoder, operands[i], k);
      Term bits = term_ite(terms, scalar.poison, term_like(terms, scalar.bits, 0), scalar.bits);
      digest = term_apply(terms, SYMBOL_OPAQUE, 0, MAX_BITS, digest, bits, scalar.poison);
      if (scalar.object)
        digest = term_apply(terms, SYMBOL_OPAQUE, 0, MAX_BITS, digest, scalar.object, 0);
    }
  }
  if (term_node(terms, digest)->has_undef || (operation->effects & EFFECT_MAKES_UNDEF))
    x->behaviour->proof_approximation = behaviour_obstacle(x->behaviour, "undef in an opaque operation");
  if (operation->op == OP_OPAQUE_CONSTANT && strchr(ir_text(x->f, operation->detail), '@'))
    x->behaviour->proof_approximation =
        behaviour_obstacle(x->behaviour, "a global that is not modelled, and may hold undef");
  x->behaviour->refutation_approximation = behaviour_obstacle(x->behaviour, "an operation that is not modelled");
  if (operation->effects & EFFECT_TRAPS)
    undefined_if(x, term_apply(terms, SYMBOL_OPAQUE, 0, 1, digest, 0, 0));
  // Each evaluation is a function of its own, which the source's evaluation of the same rank shares.
  if (operation->effects & EFFECT_CHOOSES) {
    uint32_t rank = map_get(&x->evaluations, signature) + 1;
    map_put(&x->evaluations, signature, rank);
    digest = term_apply(terms, SYMBOL_OPAQUE, 0, MAX_BITS, digest, term_constant(terms, 32, rank), 0);
  }
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned k = 0; k < type_scalars(type); k++) {
    Type own = scalar_type(x->encoder, type, k);
    scalars[k] = (SymbolicScalar){
        term_apply(terms, SYMBOL_OPAQUE, 3 * k + 1, own.bits, digest, 0, 0),
        term_apply(terms, SYMBOL_OPAQUE, 3 * k + 2, 1, digest, 0, 0),
        own.kind == TYPE_PTR ? term_apply(terms, SYMBOL_OPAQUE, 3 * k + 3, OBJECT_BITS, digest, 0, 0) : 0};
  }
  return symbolic_new(x->encoder, type, scalars);
}

// A modelled operation that a flag keeps opaque still works lane by lane.
Symbolic encode_opaque(Execution *x, Value v, const Symbolic *operands, uint32_t count) {
  Type type = ir_type(x->f, v);
  if (opcode_table[ir_op(x->f, v)].form != FORM_FLOAT || !type.lanes)
    return unknown_function(x, v, type, operands, count);
  SymbolicScalar lanes[MAX_LANES];
  for (unsigned i = 0; i < type.lanes; i++) {
    Symbolic own[3];
    for (uint32_t k = 0; k < count; k++)
      own[k] = (Symbolic){type_element(operands[k].type), operands[k].first + i};
    lanes[i] = symbolic_scalar(x->encoder, unknown_function(x, v, type_element(type), own, count), 0);
  }
  return symbolic_new(x->encoder, type, lanes);
}

// A collector moves an object whole, so a pointer into it keeps its distance from its base.
Symbolic encode_relocation(Execution *x, Value v, const Symbolic *operands, uint32_t count) {
  const Function *f = x->f;
  Value statepoint = ir_operand(f, v, 0);
  Type type = ir_type(f, v);
  Symbolic live[2]; // the base, and the pointer
  for (uint32_t i = 0; i < 2; i++) {
    Bits index = ir_immediate(f, statepoint) + ir_immediate(f, ir_operand(f, v, i + 1));
    if (!operation_calls(ir_operation(f, statepoint), CALL_STATEPOINT) || index >= ir_operand_count(f, statepoint) ||
        !type_is_scalar_pointer(type) || !type_equal(type, ir_type(f, ir_operand(f, statepoint, (uint32_t)index))))
      return encode_opaque(x, v, operands, count);
    live[i] = operand(x, statepoint, (uint32_t)index);
  }
  SymbolicScalar moved = symbolic_scalar(x->encoder, encode_opaque(x, v, (Symbolic[]){operands[0], live[0]}, 2), 0);
  SymbolicScalar base = symbolic_scalar(x->encoder, live[0], 0), derived = symbolic_scalar(x->encoder, live[1], 0);
  moved.bits = term_binary(x->terms, T_ADD, moved.bits, term_binary(x->terms, T_DISTANCE, derived.bits, base.bits));
  moved.poison = term_or(x->terms, moved.poison, derived.poison);
  return symbolic_new(x->encoder, type, &moved);
}

void begin_event(Execution *x, Value v, const Symbolic *operands, uint32_t count, unsigned effects) {
  Behaviour *b = x->behaviour;
  Terms *terms = x->terms;
  Term epoch = term_add_constant(terms, b->epoch, 1);
  bool sees_memory = effects & (EFFECT_READS | EFFECT_WRITES);
  if (b->purpose == TO_REFUTE && !(effects & EFFECT_PLAIN))
    effects = 0;
  vec_push(&b->events,
           (Event){x->guard, epoch, b->ub, b->freezes, v, b->event_operands.count, count, b->writes.count, sees_memory,
                   effects & EFFECT_WRITES, effects_may_leave(effects), effects & EFFECT_FREES});
  for (uint32_t i = 0; i < count; i++)
    vec_push(&b->event_operands, operands[i]);
  if (effects & EFFECT_WRITES) {
    vec_push(&b->writes, (Write){.guard = x->guard, .epoch = epoch, .may_be_undef = b->may_move_undef});
    b->synchronized = term_ite(terms, x->guard, epoch, b->synchronized);
  }
  b->epoch = term_ite(terms, x->guard, epoch, b->epoch);
  if (effects & EFFECT_STOPS)
    x->guard = term_and(terms, x->guard, term_not(terms, term_apply(terms, SYMBOL_EVENT_STOPS, 0, 1, epoch, 0, 0)));
}

Symbolic encode_event(Execution *x, Value v, const Symbolic *operands, uint32_t count) {
  const Operation *operation = ir_operation(x->f, v);
  Encoder *e = x->encoder;
  Behaviour *b = x->behaviour;
  begin_event(x, v, operands, count, operation->effects);
  if (!(operation->effects & EFFECT_PLAIN))
    b->refutation_approximation = behaviour_obstacle(b, "an effect that is not modelled");
  bool sees_undef = operation->effects & EFFECT_MAKES_UNDEF;
  for (uint32_t i = 0; i < count; i++)
    sees_undef |= symbolic_has_undef(e, operands[i]);
  bool may_read_undef = e->context->leaks_undef && (operation->effects & EFFECT_READS);
  if (type_scalars(operation->type) ? sees_undef || may_read_undef || b->may_move_undef
                                    : (sees_undef || may_read_undef) && !(operation->effects & EFFECT_OPEN))
    b->proof_approximation = behaviour_obstacle(b, "undef that may pass through a call");
  b->may_move_undef |= sees_undef || (may_read_undef && (operation->effects & EFFECT_WRITES));
  if (b->writes.count && vec_last(&b->writes).epoch == vec_last(&b->events).epoch)
    vec_last(&b->writes).may_be_undef = b->may_move_undef;
  // The target's call is noreturn only where the source's is.
  if (b->side == SOURCE && call_has_word(x->f, v, "noreturn"))
    undefined_if(x, TERM_TRUE);
  Term epoch = vec_last(&b->events).epoch;
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned k = 0; k < type_scalars(operation->type); k++) {
    Type own = scalar_type(e, operation->type, k);
    scalars[k] = (SymbolicScalar){term_apply(x->terms, SYMBOL_RESULT_BITS, k, own.bits, epoch, 0, 0),
                                  term_apply(x->terms, SYMBOL_RESULT_POISON, k, 1, epoch, 0, 0), 0};
    if (own.kind != TYPE_PTR)
      continue;
    Term object = object_from_outside(e, term_apply(x->terms, SYMBOL_RESULT_OBJECT, k, OBJECT_BITS, epoch, 0, 0));
    scalars[k].object = term_ite(x->terms, object_is_shared(e, object), object, object_constant(e, OBJECT_NONE));
  }
  return symbolic_new(e, operation->type, scalars);
}
