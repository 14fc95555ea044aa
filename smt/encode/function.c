// Every block is executed in reverse postorder under the condition that it is reached, once for each iteration.
#include "smt/encode/function.h"

#include "engine/ir/cfg.h"

enum { MAX_TERMS = 400000 };

typedef struct {
  Behaviour *behaviour;
  Encoder *encoder;
  Terms *terms;
  const Function *f;
  Cfg cfg;
  Symbolic *values, *arriving; // by value; `arriving` is what a phi takes when its block next runs
  Term *reached;               // by block: whether it runs next time round
  Term guard;
  Map evaluations; // by signature, of the opaque operations that choose
} Execution;

static void undefined_if(Execution *x, Term condition) {
  Behaviour *b = x->behaviour;
  b->ub = term_or(x->terms, b->ub, term_and(x->terms, x->guard, behaviour_pin_term(b, condition)));
}

static Symbolic apply_attributes(Execution *x, Symbolic value, const Attributes *attributes) {
  value = encode_restriction(x->encoder, value, attributes);
  if (!attributes_demand_defined(attributes))
    return value;
  undefined_if(x, behaviour_undefined(x->behaviour, value));
  value = behaviour_pin(x->behaviour, value);
  if (!attributes->dereferenceable)
    return value;
  Cell pointer = symbolic_cell(x->encoder, value, 0);
  if (pointer.object)
    undefined_if(x, term_not(x->terms, memory_accessible(x->behaviour, &pointer, attributes->dereferenceable, false)));
  else
    x->behaviour->inexact = "dereferenceable in another address space";
  return value;
}

// An unknown function of the operands. It folds them into a digest that is wide enough to tell any two rows apart.
static Symbolic encode_opaque(Execution *x, const Operation *is, const Symbolic *operands, uint32_t count) {
  Terms *terms = x->terms;
  Term digest = term_symbol(terms, ASK_OPAQUE, is->detail, MAX_BITS);
  for (uint32_t i = 0; i < count; i++) {
    for (unsigned k = 0; k < type_cells(operands[i].type); k++) {
      Cell cell = symbolic_cell(x->encoder, operands[i], k);
      digest = term_apply(terms, ASK_OPAQUE, 0, MAX_BITS, digest, cell.bits, cell.poison);
      if (cell.object)
        digest = term_apply(terms, ASK_OPAQUE, 0, MAX_BITS, digest, cell.object, 0);
    }
  }
  if (term_node(terms, digest)->has_undef || (is->effects & EFFECT_MAKES_UNDEF))
    x->behaviour->inexact = "undef in an opaque operation";
  if (is->op == OP_OPAQUE_CONSTANT && strchr(ir_text(x->f, is->detail), '@'))
    x->behaviour->inexact = "a global that is not modelled, and may hold undef";
  if (term_node(terms, digest)->has_source_choice)
    x->behaviour->inexact = "a choice that reaches an opaque operation";
  x->behaviour->unfaithful = "an operation that is not modelled";
  if (is->effects & EFFECT_TRAPS)
    undefined_if(x, term_apply(terms, ASK_OPAQUE, 0, 1, digest, 0, 0));
  // Each evaluation is a function of its own, which the source's evaluation of the same rank shares.
  if (is->effects & EFFECT_CHOOSES) {
    uint32_t rank = map_get(&x->evaluations, is->detail) + 1;
    map_put(&x->evaluations, is->detail, rank);
    digest = term_apply(terms, ASK_OPAQUE, 0, MAX_BITS, digest, term_constant(terms, 32, rank), 0);
  }
  Cell cells[MAX_CELLS];
  for (unsigned k = 0; k < type_cells(is->type); k++)
    cells[k] =
        (Cell){term_apply(terms, ASK_OPAQUE, 3 * k + 1, type_cell_bits(is->type, k), digest, 0, 0),
               term_apply(terms, ASK_OPAQUE, 3 * k + 2, 1, digest, 0, 0),
               is->type.kind == TYPE_PTR ? term_apply(terms, ASK_OPAQUE, 3 * k + 3, OBJECT_BITS, digest, 0, 0) : 0};
  return symbolic_new(x->encoder, is->type, cells);
}

static Symbolic compute(Execution *x, Value v);

static Symbolic operand(Execution *x, Value v, uint32_t index) {
  Value value = ir_operand(x->f, v, index);
  if (!x->values[value].type.kind)
    x->values[value] = compute(x, value); // a constant
  return apply_attributes(x, behaviour_use(x->behaviour, x->values[value]), ir_slot_attributes(x->f, v, index));
}

static Cell defined_operand(Execution *x, Value v, uint32_t index) {
  return symbolic_cell(x->encoder, apply_attributes(x, operand(x, v, index), &(Attributes){.noundef = true}), 0);
}

static void begin_event(Execution *x, Value v, const Symbolic *operands, uint32_t count, unsigned effects) {
  Behaviour *b = x->behaviour;
  Terms *terms = x->terms;
  Term epoch = term_add_constant(terms, b->epoch, 1);
  bool sees_memory = effects & (EFFECT_READS | EFFECT_WRITES);
  if (b->purpose == TO_REFUTE && !(effects & EFFECT_PLAIN))
    effects = 0;
  vec_push(&b->events, (Event){x->guard, epoch, v, b->event_operands.count, count, b->writes.count, sees_memory,
                               effects & EFFECT_UNWINDS, effects & EFFECT_FREES});
  for (uint32_t i = 0; i < count; i++)
    vec_push(&b->event_operands, operands[i]);
  if (effects & EFFECT_WRITES)
    vec_push(&b->writes, (Write){.guard = x->guard, .epoch = epoch});
  b->epoch = term_ite(terms, x->guard, epoch, b->epoch);
  if (effects & EFFECT_STOPS)
    x->guard = term_and(terms, x->guard, term_not(terms, term_apply(terms, ASK_EVENT_STOPS, 0, 1, epoch, 0, 0)));
}

static Symbolic encode_event(Execution *x, Value v, const Symbolic *operands, uint32_t count) {
  const Operation *is = ir_operation(x->f, v);
  Encoder *e = x->encoder;
  Behaviour *b = x->behaviour;
  begin_event(x, v, operands, count, is->effects);
  if (!(is->effects & EFFECT_PLAIN))
    b->unfaithful = "an effect that is not modelled";
  bool sees_undef = is->effects & EFFECT_MAKES_UNDEF;
  for (uint32_t i = 0; i < count; i++)
    sees_undef |= symbolic_has_undef(e, operands[i]);
  if (sees_undef ||
      (e->world->leaks_undef && (is->effects & EFFECT_READS) && (type_cells(is->type) || !(is->effects & EFFECT_OPEN))))
    b->inexact = "undef that may pass through a call";
  Term epoch = vec_last(&b->events).epoch;
  Cell cells[MAX_CELLS];
  for (unsigned k = 0; k < type_cells(is->type); k++) {
    cells[k] = (Cell){term_apply(x->terms, ASK_RESULT_BITS, k, type_cell_bits(is->type, k), epoch, 0, 0),
                      term_apply(x->terms, ASK_RESULT_POISON, k, 1, epoch, 0, 0), 0};
    if (is->type.kind != TYPE_PTR)
      continue;
    Term object = term_apply(x->terms, ASK_RESULT_OBJECT, k, OBJECT_BITS, epoch, 0, 0);
    cells[k].object = term_ite(x->terms, object_is_shared(e, object), object, object_constant(e, OBJECT_NONE));
  }
  return symbolic_new(e, is->type, cells);
}

static Symbolic encode_access(Execution *x, Value v) {
  const Operation *is = ir_operation(x->f, v);
  Encoder *e = x->encoder;
  Behaviour *b = x->behaviour;
  bool is_store = is->op == OP_STORE;
  Symbolic stored = is_store ? operand(x, v, 0) : (Symbolic){0};
  Type type = is_store ? stored.type : load_memory_type(is);
  Cell pointer = defined_operand(x, v, is_store);
  Term accessible = memory_accessible(b, &pointer, type_store_size(type), is_store);
  // A volatile access may go to a device, which is no object.
  if (is->flags & FLAG_VOLATILE)
    b->inexact = "a volatile access";
  undefined_if(x, term_not(x->terms, term_and(x->terms, accessible, address_aligned(e, pointer.bits, is->align_log2))));
  if (is->flags & FLAGS_ACCESS)
    begin_event(x, v, (Symbolic[]){symbolic_new(e, type_ptr(e->world->pointer_bits), &pointer), stored}, 1U + is_store,
                EFFECT_READS | EFFECT_WRITES);
  if (is_store) {
    memory_store(b, x->guard, pointer, stored);
    return (Symbolic){0};
  }
  Symbolic loaded = apply_attributes(x, memory_load(b, pointer, type), ir_attributes(x->f, v));
  if (!is->variant)
    return loaded;
  bool is_any = is->variant == OP_ANYEXT;
  b->freezes |= is_any;
  Term no_ub = TERM_FALSE;
  Operation extension = operation(is->variant, is->type);
  return encode_operation(e, &extension, (Symbolic[]){loaded, is_any ? behaviour_fresh(b, is->type, false) : loaded},
                          1U + is_any, &no_ub);
}

static Symbolic encode_alloca(Execution *x, Value v) {
  const World *world = x->encoder->world;
  uint32_t number = world_local_object(world, x->behaviour->side, v);
  if (!number || !world_local(world, number)->size)
    x->behaviour->unsupported = "an alloca whose size is not a positive constant";
  if (x->values[v].type.kind)
    x->behaviour->unsupported = "an alloca in a loop";
  Term object = object_constant(x->encoder, number);
  return symbolic_new(x->encoder, ir_type(x->f, v), &(Cell){object_base(x->encoder, object), TERM_FALSE, object});
}

static Symbolic encode_from_operands(Execution *x, Value v) {
  const Operation *is = ir_operation(x->f, v);
  Behaviour *b = x->behaviour;
  uint32_t count = ir_operand_count(x->f, v);
  Symbolic *operands = NEW(Symbolic, count + 1), result;
  for (uint32_t i = 0; i < count; i++)
    operands[i] = operand(x, v, i);
  if (is->op == OP_FREEZE)
    operands[0] = behaviour_pin(b, operands[0]);
  if (is->op == OP_FREEZE || is->op == OP_ANYEXT) {
    b->freezes = true;
    operands[count++] = behaviour_fresh(b, is->type, false);
  }
  Term ub = TERM_FALSE;
  if (is->effects & EFFECT_ORDERED)
    result = encode_event(x, v, operands, count);
  else if (is->op == OP_OPAQUE || is->op == OP_OPAQUE_CONSTANT)
    result = encode_opaque(x, is, operands, count);
  else
    result = encode_operation(x->encoder, is, operands, count, &ub);
  undefined_if(x, ub);
  free(operands);
  return apply_attributes(x, result, ir_attributes(x->f, v));
}

static Symbolic compute(Execution *x, Value v) {
  switch (ir_op(x->f, v)) {
  case OP_UNDEF: return behaviour_fresh(x->behaviour, ir_type(x->f, v), true);
  case OP_PHI: return x->arriving[v];
  case OP_ALLOCA: return encode_alloca(x, v);
  case OP_LOAD:
  case OP_STORE: return encode_access(x, v);
  case OP_ASSUME: undefined_if(x, term_not(x->terms, defined_operand(x, v, 0).bits)); return (Symbolic){0};
  default: return encode_from_operands(x, v);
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
    Term matches = term_equal(x->terms, key, symbolic_cell(x->encoder, operand(x, v, i), 0).bits);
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
    undefined_if(x, object_is_local(x->encoder, symbolic_cell(x->encoder, value, 0).object));
  return value;
}

static void leave_block(Execution *x, Value block) {
  const Function *f = x->f;
  Behaviour *b = x->behaviour;
  Value v = ir_terminator(f, block);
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
    if (words_include(ir_text(f, f->promises), "noreturn"))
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
    Symbolic value = compute(x, v);
    if (type_cells(value.type))
      assign(x, &x->values[v], entered, value);
    if (x->terms->nodes.count > MAX_TERMS)
      x->behaviour->unsupported = "a function too large to encode whole";
  }
  if (!x->behaviour->unsupported)
    leave_block(x, block);
}

static void bind_arguments(Execution *x) {
  Terms *terms = x->terms;
  uint32_t index = 0;
  VEC_EACH (argument, &x->f->arguments) {
    Type type = ir_type(x->f, *argument);
    Cell cells[MAX_CELLS];
    for (unsigned k = 0; k < type_cells(type); k++, index++) {
      cells[k] = (Cell){term_symbol(terms, ASK_ARGUMENT_BITS, index, type_cell_bits(type, k)),
                        term_symbol(terms, ASK_ARGUMENT_POISON, index, 1), 0};
      if (type.kind == TYPE_PTR)
        cells[k].object =
            term_resize(terms, term_symbol(terms, ASK_ARGUMENT_OBJECT, index, OBJECT_BITS - 1), OBJECT_BITS, false);
    }
    x->values[*argument] = apply_attributes(x, symbolic_new(x->encoder, type, cells), ir_attributes(x->f, *argument));
  }
}

void encode_function(Behaviour *b, Encoder *e, Side side, Purpose purpose, unsigned iterations) {
  const Function *f = e->world->functions[side];
  *b = (Behaviour){.encoder = e,
                   .side = side,
                   .purpose = purpose,
                   .ub = TERM_FALSE,
                   .returns = TERM_FALSE,
                   .unfinished = TERM_FALSE,
                   .holders = TERM_TRUE};
  b->epoch = term_constant(e->terms, EPOCH_BITS, 0);
  Execution x = {b,
                 e,
                 e->terms,
                 f,
                 {0},
                 NEW(Symbolic, f->nodes.count),
                 NEW(Symbolic, f->nodes.count),
                 NEW(Term, f->nodes.count),
                 TERM_TRUE,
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
  cfg_free(&x.cfg);
  map_free(&x.evaluations);
  free(x.values);
  free(x.arriving);
  free(x.reached);
}

void behaviour_free(Behaviour *b) {
  vec_free(&b->writes);
  vec_free(&b->events);
  vec_free(&b->event_operands);
  vec_free(&b->choices);
}
