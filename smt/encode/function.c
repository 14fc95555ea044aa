// Every block is executed in reverse postorder under the condition that it is reached, once for each iteration.
#include "smt/encode/execution.h"

enum { MAX_TERMS = 400000 };

void undefined_if(Execution *x, Term condition) {
  Behaviour *b = x->behaviour;
  b->ub = term_or(x->terms, b->ub, term_and(x->terms, x->guard, behaviour_pin_term(b, condition)));
}

Symbolic apply_attributes(Execution *x, Symbolic value, const Attributes *attributes) {
  value = encode_restriction(x->encoder, value, attributes);
  if ((attributes->traits & MAKES_POISON) || (attributes->nofpclass && !type_is_ieee(ir_pool(x->f), value.type)))
    x->behaviour->refutation_approximation =
        behaviour_obstacle(x->behaviour, "an attribute that makes poison, and is not modelled");
  if (!attributes_require_defined(attributes))
    return value;
  undefined_if(x, behaviour_undefined(x->behaviour, value));
  value = behaviour_pin(x->behaviour, value);
  if (!attributes->dereferenceable)
    return value;
  SymbolicScalar pointer = symbolic_scalar(x->encoder, value, 0);
  if (type_is_scalar_pointer(value.type))
    undefined_if(x, term_not(x->terms, memory_accessible(x->behaviour, value.type, &pointer,
                                                         memory_size(x->encoder, attributes->dereferenceable), false)));
  else
    x->behaviour->proof_approximation =
        behaviour_obstacle(x->behaviour, "dereferenceable on a type that is not modelled");
  return value;
}

static Symbolic compute(Execution *x, Value v);

Symbolic operand(Execution *x, Value v, uint32_t index) {
  Value value = ir_operand(x->f, v, index);
  if (!x->values[value].type.kind)
    x->values[value] = compute(x, value); // a constant
  return apply_attributes(x, behaviour_use(x->behaviour, x->values[value]), ir_slot_attributes(x->f, v, index));
}

SymbolicScalar defined_operand(Execution *x, Value v, uint32_t index) {
  return symbolic_scalar(x->encoder, apply_attributes(x, operand(x, v, index), &(Attributes){.noundef = true}), 0);
}

static Symbolic with_lanes_apart(Execution *x, Symbolic value) {
  SymbolicScalar lanes[MAX_LANES];
  for (unsigned i = 0; i < type_lanes(value.type); i++)
    lanes[i] = symbolic_scalar(x->encoder,
                               behaviour_use(x->behaviour, (Symbolic){type_element(value.type), value.first + i}), 0);
  return symbolic_new(x->encoder, value.type, lanes);
}

static Symbolic encode_from_operands(Execution *x, Value v) {
  const Operation *operation = ir_operation(x->f, v);
  Behaviour *b = x->behaviour;
  uint32_t count = ir_operand_count(x->f, v);
  Symbolic *operands = NEW(Symbolic, count + 1), result;
  // The LangRef leaves it open whether what is made from undef picks its NaN once, and whether copies of an undef lane
  // agree. No refutation rests on either.
  bool is_lenient = false;
  for (uint32_t i = 0; i < count; i++) {
    operands[i] = operand(x, v, i);
    is_lenient |= b->side == SOURCE && b->purpose == TO_REFUTE && symbolic_has_undef(x->encoder, operands[i]);
  }
  if (operation->op == OP_FREEZE)
    operands[0] = behaviour_pin(b, operands[0]);
  if ((operation->flags & FLAGS_FINITE) && !type_is_ieee(ir_pool(x->f), operands[count - 1].type))
    b->refutation_approximation = behaviour_obstacle(b, "a fast-math flag");
  bool is_opaque = operation->op == OP_OPAQUE || operation->op == OP_OPAQUE_CONSTANT || is_kept_opaque(x, v);
  if (operation->op == OP_FREEZE || operation->op == OP_ANYEXT ||
      (opcode_table[operation->op].makes_nan && !is_opaque)) {
    b->freezes = true;
    operands[count++] = behaviour_fresh(b, operation->type, is_lenient && opcode_table[operation->op].makes_nan);
  }
  // Under nsz, a zero operand can change more than the sign of a zero result only in these.
  bool has_any_zero = !is_opaque && ignores_sign_of_zero(x->f, v);
  if (has_any_zero && (operation->op == OP_FDIV || operation->op == OP_COPYSIGN))
    operands[1] = with_any_zero(x, operands[1]);
  Term ub = TERM_FALSE;
  if (operation_is_memory_intrinsic(operation))
    result = encode_memory_intrinsic(x, v, operands);
  else if (is_unpaired_call(x, v))
    result = encode_unpaired_call(x, v, operands, count);
  else if (operation->effects & EFFECT_ORDERED)
    result = encode_event(x, v, operands, count);
  else if (operation_calls(operation, CALL_RELOCATE))
    result = encode_relocation(x, v, operands, count);
  else if (is_opaque)
    result = encode_opaque(x, v, operands, count);
  else
    result = encode_operation(x->encoder, operation, operands, count, &ub);
  undefined_if(x, ub);
  if (is_lenient && (operation->op == OP_SHUFFLEVECTOR || operation->op == OP_GEP))
    result = with_lanes_apart(x, result);
  free(operands);
  return apply_attributes(x, has_any_zero ? with_any_zero(x, result) : result, ir_attributes(x->f, v));
}

static Symbolic encode_assumption(Execution *x, Value v) {
  undefined_if(x, term_not(x->terms, defined_operand(x, v, 0).bits));
  for (uint32_t i = 1; i < ir_operand_count(x->f, v); i++)
    operand(x, v, i);
  return (Symbolic){0};
}

static Symbolic compute(Execution *x, Value v) {
  switch (ir_op(x->f, v)) {
  case OP_UNDEF: return behaviour_fresh(x->behaviour, ir_type(x->f, v), true);
  case OP_PHI: return apply_attributes(x, x->arriving[v], ir_attributes(x->f, v));
  case OP_ALLOCA: return encode_alloca(x, v);
  case OP_LOAD:
  case OP_STORE: return encode_access(x, v);
  default: return operation_is_assumption(ir_operation(x->f, v)) ? encode_assumption(x, v) : encode_from_operands(x, v);
  }
}

static void assign(Execution *x, Symbolic *place, Term guard, Symbolic value) {
  *place = place->type.kind ? symbolic_choose(x->encoder, guard, value, *place) : value;
}

static void follow_edge(Execution *x, Value from, Value to, Term condition) {
  const Function *f = x->f;
  Term taken = term_and(x->terms, x->guard, condition);
  if (taken == TERM_FALSE)
    return;
  for (Value phi = ir_next(f, to); ir_op(f, phi) == OP_PHI; phi = ir_next(f, phi)) {
    uint32_t slot = 0;
    while (ir_operand(f, phi, slot + 1) != from)
      slot += 2;
    if (x->reached[to] == TERM_FALSE)
      x->arriving[phi] = (Symbolic){0};
    assign(x, &x->arriving[phi], taken, operand(x, phi, slot));
  }
  x->reached[to] = term_or(x->terms, x->reached[to], taken);
}

static void follow_table(Execution *x, Value block, Value v) {
  const Function *f = x->f;
  bool is_switch = ir_op(f, v) == OP_SWITCH;
  Term key = defined_operand(x, v, 0).bits, unmatched = TERM_TRUE;
  for (uint32_t i = is_switch ? 2 : 1; i < ir_operand_count(f, v); i += 2) {
    Term matches = term_equal(x->terms, key, symbolic_scalar(x->encoder, operand(x, v, i), 0).bits);
    follow_edge(x, block, ir_operand(f, v, i + 1), is_switch ? matches : term_and(x->terms, unmatched, matches));
    unmatched = term_and(x->terms, unmatched, term_not(x->terms, matches));
  }
  if (is_switch)
    follow_edge(x, block, ir_operand(f, v, 1), unmatched);
  else
    undefined_if(x, unmatched);
}

static Symbolic returned_value(Execution *x, Value v) {
  const Attributes *attributes = attributes_get(ir_pool(x->f), x->f->return_attributes);
  Symbolic value = apply_attributes(x, operand(x, v, 0), attributes);
  // An alloca is gone by the time the caller has the pointer.
  if (attributes->dereferenceable && value.type.kind == TYPE_PTR)
    undefined_if(x, object_is_alloca(x->encoder, symbolic_scalar(x->encoder, value, 0).object));
  return value;
}

static void leave_block(Execution *x, Value block) {
  const Function *f = x->f;
  Behaviour *b = x->behaviour;
  Value v = b->at = ir_terminator(f, block);
  switch (ir_op(f, v)) {
  case OP_JUMP: follow_edge(x, block, ir_operand(f, v, 0), TERM_TRUE); break;
  case OP_BRANCH: {
    Term condition = defined_operand(x, v, 0).bits;
    follow_edge(x, block, ir_operand(f, v, 1), condition);
    follow_edge(x, block, ir_operand(f, v, 2), term_not(x->terms, condition));
    break;
  }
  case OP_SWITCH:
  case OP_INDIRECTBR: follow_table(x, block, v); break;
  case OP_UNREACHABLE: undefined_if(x, TERM_TRUE); break;
  case OP_RET:
    if (words_find(ir_text(f, f->unmodelled), "noreturn"))
      undefined_if(x, TERM_TRUE);
    if (ir_operand_count(f, v))
      assign(x, &b->result, x->guard, returned_value(x, v));
    b->returns = term_or(x->terms, b->returns, x->guard);
    break;
  default: b->unsupported = "exception handling or callbr";
  }
}

static void run_block(Execution *x, Value block) {
  Term entered = x->guard = x->reached[block];
  x->reached[block] = TERM_FALSE;
  if (entered == TERM_FALSE)
    return;
  for (Value v = ir_next(x->f, block); v != ir_terminator(x->f, block) && !x->behaviour->unsupported;
       v = ir_next(x->f, v)) {
    x->behaviour->at = v;
    Symbolic value = compute(x, v);
    if (type_scalars(value.type))
      assign(x, &x->values[v], entered, value);
    if (x->terms->nodes.count > MAX_TERMS)
      x->behaviour->unsupported = "a function too large to encode whole";
  }
  if (!x->behaviour->unsupported)
    leave_block(x, block);
}

static bool is_private_copy(const Function *f, Value argument) {
  Map derived = {0};
  bool is_private = ir_type(f, argument).kind == TYPE_PTR &&
                    words_find(ir_text(f, ir_attributes(f, argument)->abi), "byval") &&
                    !ir_pointer_escapes(f, argument, &derived);
  map_free(&derived);
  return is_private;
}

static void allow_undef(Execution *x, Type type, uint32_t first, SymbolicScalar *scalars) {
  Symbolic undef = behaviour_fresh(x->behaviour, type, true);
  for (unsigned k = 0; k < type_scalars(type); k++)
    scalars[k] =
        scalar_choose(x->encoder, term_symbol(x->terms, SYMBOL_ARGUMENT_POISON, FIRST_UNDEF_FLAG + first + k, 1),
                      symbolic_scalar(x->encoder, undef, k), scalars[k]);
}

static void bind_arguments(Execution *x) {
  Terms *terms = x->terms;
  uint32_t index = 0;
  VEC_EACH (argument, &x->f->arguments) {
    Type type = ir_type(x->f, *argument);
    SymbolicScalar scalars[MAX_SCALARS];
    for (unsigned k = 0; k < type_scalars(type); k++, index++) {
      Type own = scalar_type(x->encoder, type, k);
      scalars[k] = (SymbolicScalar){term_symbol(terms, SYMBOL_ARGUMENT_BITS, index, own.bits),
                                    term_symbol(terms, SYMBOL_ARGUMENT_POISON, index, 1), 0};
      if (own.kind == TYPE_PTR)
        scalars[k].object = object_from_outside(
            x->encoder,
            term_resize(terms, term_symbol(terms, SYMBOL_ARGUMENT_OBJECT, index, OBJECT_BITS - 1), OBJECT_BITS, false));
    }
    if (argument_may_be_undef(x->encoder->context, (uint32_t)(argument - x->f->arguments.items)))
      allow_undef(x, type, index - type_scalars(type), scalars);
    x->values[*argument] = apply_attributes(x, symbolic_new(x->encoder, type, scalars), ir_attributes(x->f, *argument));
    if (x->behaviour->purpose == TO_PROVE && is_private_copy(x->f, *argument))
      vec_push(&x->behaviour->copies, symbolic_scalar(x->encoder, x->values[*argument], 0).object);
  }
}

static void encode_side(Behaviour *b, Encoder *e, const Behaviour *source, Side side, Purpose purpose,
                        unsigned iterations) {
  const Function *f = e->context->functions[side];
  *b = (Behaviour){.encoder = e,
                   .source = source,
                   .side = side,
                   .purpose = purpose,
                   .ub = TERM_FALSE,
                   .returns = TERM_FALSE,
                   .unfinished = TERM_FALSE,
                   .reads_moved_undef = TERM_FALSE,
                   .holders = TERM_TRUE};
  e->spaces_coincide = purpose == TO_REFUTE;
  e->ignores_bounds = purpose == TO_SHOW_UNDEFINED;
  b->epoch = b->synchronized = term_constant(e->terms, EPOCH_BITS, 0);
  Execution x = {b,
                 e,
                 e->terms,
                 f,
                 {0},
                 NEW(Symbolic, f->nodes.count),
                 NEW(Symbolic, f->nodes.count),
                 NEW(Term, f->nodes.count),
                 TERM_TRUE,
                 0,
                 {0}};
  cfg_build(&x.cfg, f);
  bind_arguments(&x);
  VEC_EACH (block, &f->blocks)
    x.reached[*block] = term_truth(block == f->blocks.items);
  for (unsigned round = 0; round < (x.cfg.has_cycle ? iterations : 1); round++)
    VEC_EACH (block, &x.cfg.order)
      if (!b->unsupported)
        run_block(&x, *block);
  VEC_EACH (block, &f->blocks)
    b->unfinished = term_or(e->terms, b->unfinished, x.reached[*block]);
  if (!b->unsupported)
    b->at = 0;
  if (!b->unsupported && side == SOURCE)
    b->ub = term_or(e->terms, b->ub, aliasing_is_broken(b));
  cfg_free(&x.cfg);
  map_free(&x.evaluations);
  free(x.values);
  free(x.arriving);
  free(x.reached);
}

void encode_function(Behaviour *b, Encoder *e, Side side, Purpose purpose, unsigned iterations) {
  encode_side(b, e, NULL, side, purpose, iterations);
}
void encode_target(Behaviour *b, const Behaviour *source, unsigned iterations) {
  encode_side(b, source->encoder, source, TARGET, source->purpose, iterations);
}

void behaviour_free(Behaviour *b) {
  vec_free(&b->copies);
  vec_free(&b->writes);
  aliasing_free(b);
  vec_free(&b->accesses);
  vec_free(&b->events);
  vec_free(&b->event_operands);
  vec_free(&b->accessed);
  vec_free(&b->choices);
}
