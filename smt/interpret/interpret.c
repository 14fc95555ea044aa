// Control flow, and the instructions that are more than functions of their operands.
#include "smt/interpret/run.h"

enum { MAX_EVENTS = 4000, MAX_TRACE = 1 << 20 };

void run_end(Run *run, RunEnd end, const char *problem) {
  if (run->end != RUN_GOING)
    return;
  run->end = end;
  run->problem = problem;
}

unsigned run_note_approximation(Run *run, const char *what) {
  if (!run->approximation.what)
    run->approximation = (Obstacle){what, run->f, run->at, NULL};
  return TAINT_APPROXIMATE;
}

void run_approximate(Run *run, const char *what) {
  if (!(run->taint & TAINT_APPROXIMATE))
    run->approximation = (Obstacle){what, run->f, run->at, NULL};
  run->taint |= TAINT_APPROXIMATE;
}

ConcreteValue run_attributes(Run *run, ConcreteValue concrete, const Attributes *attributes) {
  concrete = concrete_restrict(run, concrete, attributes);
  if (!attributes_require_defined(attributes))
    return concrete;
  concrete = concrete_require_defined(run, concrete, "poison or undef where noundef is promised");
  Scalar pointer = concrete_scalar(run, concrete, 0);
  if (attributes->dereferenceable && !type_is_scalar_pointer(concrete.type))
    run_approximate(run, "a type that is not modelled");
  else if (attributes->dereferenceable && run->end == RUN_GOING)
    run_reach_alive(run, &pointer, attributes->dereferenceable);
  return concrete;
}

static ConcreteValue execute(Run *run, Value v);

ConcreteValue run_operand(Run *run, Value v, uint32_t index) {
  Value value = ir_operand(run->f, v, index);
  if (!run->values.items[value].type.kind)
    run->values.items[value] = execute(run, value); // a constant
  ConcreteValue concrete = concrete_draw(run, run->values.items[value]);
  return ir_use(run->f, ir_slot(run->f, v, index))->attributes
             ? run_attributes(run, concrete, ir_slot_attributes(run->f, v, index))
             : concrete;
}

Scalar run_defined_operand(Run *run, Value v, uint32_t index, const char *problem) {
  return concrete_scalar(run, concrete_require_defined(run, run_operand(run, v, index), problem), 0);
}

static ConcreteValue ask_for_value(Run *run, SymbolKind bits_kind, uint32_t first_index, uint32_t epoch, Type type) {
  Model *s = run->model;
  Scalar lanes[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(type); i++) {
    Type own = type_scalar(run->context->pool, type, i);
    model_offer_scalar(s, bits_kind, first_index + i, epoch, own);
    Bits parts[3] = {0};
    for (unsigned part = 0; part < 2U + (own.kind == TYPE_PTR); part++) {
      InputSymbol input = model_symbol(s, bits_kind + part, first_index + i, own.bits, epoch, 0, 0);
      parts[part] = model_value(s, &input);
    }
    lanes[i] = (Scalar){parts[0], (uint32_t)parts[2], parts[1] != 0};
    const Local *local = context_local(run->context, lanes[i].object);
    if (lanes[i].object >= OBJECT_FIRST_LOCAL && !(local && local->escapes))
      lanes[i].object = OBJECT_NONE;
    if (!run_is_shared(run, lanes[i].object, epoch))
      run_approximate(run, "a call that reaches an alloca");
    if (lanes[i].object == OBJECT_INTEGER)
      lanes[i].object = OBJECT_NONE;
  }
  ConcreteValue concrete = concrete_new(run, type, lanes, 0);
  run_note_pointer(run, concrete, false);
  return concrete;
}

void run_event(Run *run, Value v, const ConcreteValue *operands, uint32_t count, unsigned effects) {
  RunEvent event = {v,
                    run->operands.count,
                    count,
                    run->writes.count,
                    effects & EFFECT_PLAIN ? effects : 0,
                    effects & (EFFECT_READS | EFFECT_WRITES)};
  if (run->source && run->events.count < run->source->events.count)
    event.effects &= run->source->events.items[run->events.count].effects;
  vec_push(&run->events, event);
  for (uint32_t i = 0; i < count; i++)
    vec_push(&run->operands, operands[i]);
  if (run->events.count > MAX_EVENTS)
    run_end(run, RUN_UNFINISHED, "too many calls");
  if ((event.effects & EFFECT_STOPS) && model_read(run->model, SYMBOL_EVENT_STOPS, run->events.count, 0, 0))
    run_end(run, RUN_STOPPED, NULL);
}

static ConcreteValue approximated(Run *run, Type type) {
  Scalar lanes[MAX_SCALARS] = {0};
  return concrete_new(run, type, lanes, run_note_approximation(run, "an operation that is not modelled"));
}

// The copy of a byval argument is in the frame too.
static bool may_reach_alloca(const Run *run, const ConcreteValue *operands, uint32_t count) {
  bool may = false;
  VEC_EACH (argument, &run->f->arguments)
    may |= (ir_attributes(run->f, *argument)->traits & COPIES) != 0;
  VEC_EACH (use, &run->objects)
    may |= use->object >= OBJECT_FIRST_LOCAL && use->shared_from;
  for (uint32_t i = 0; i < count; i++)
    for (unsigned k = 0; k < type_scalars(operands[i].type); k++)
      may |=
          concrete_is_pointer(run, operands[i], k) && concrete_scalar(run, operands[i], k).object >= OBJECT_FIRST_LOCAL;
  return may;
}

static ConcreteValue execute_opaque(Run *run, Value v, const ConcreteValue *operands, uint32_t count) {
  const Operation *operation = ir_operation(run->f, v);
  if (operation->effects & EFFECT_TRAPS)
    run_approximate(run, "an operation that is not modelled");
  if (operation->effects & EFFECT_ORDERED) {
    if (run->end == RUN_GOING && !operation_is_memory_intrinsic(operation))
      run_event(run, v, operands, count, operation->effects);
    if ((words_find(ir_text(run->f, ir_attributes(run->f, v)->unmodelled), "tail") ||
         words_find(ir_text(run->f, ir_attributes(run->f, v)->abi), "musttail")) &&
        may_reach_alloca(run, operands, count))
      run_approximate(run, "a tail call that may reach an alloca");
    if (operation->variant && operation->variant < CALL_SCOPE_DECLARATION)
      return run_known_call(run, v, operands);
    if (!(operation->effects & EFFECT_OPEN) &&
        !((operation->effects & EFFECT_ACCESSES) && run_atomic_update(run, v, operands[0])))
      run_approximate(run, "a call or an instruction whose effect is not modelled");
  }
  for (uint32_t i = 0; i < count; i++) {
    run_note_pointer(run, operands[i], true);
    if (operation->effects & EFFECT_PLAIN)
      run_share(run, operands[i], run->events.count);
  }
  return operation->effects & EFFECT_ORDERED
             ? ask_for_value(run, SYMBOL_RESULT_BITS, 0, run->events.count, operation->type)
             : approximated(run, operation->type);
}

static ConcreteValue execute_freeze(Run *run, ConcreteValue concrete) {
  Scalar lanes[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(concrete.type); i++) {
    lanes[i] = concrete_scalar(run, concrete, i);
    if (!lanes[i].poison)
      continue;
    lanes[i] = concrete_scalar(run, concrete_choice(run, type_scalar(run->context->pool, concrete.type, i)), 0);
    concrete.taint |= TAINT_CHOICE;
  }
  return concrete_new(run, concrete.type, lanes, concrete.taint);
}

static ConcreteValue execute_on_operands(Run *run, Value v) {
  const Operation *operation = ir_operation(run->f, v);
  uint32_t count = ir_operand_count(run->f, v);
  ConcreteValue few[4] = {0}, *operands = count < COUNT_OF(few) ? few : NEW(ConcreteValue, count), result;
  for (uint32_t i = 0; i < count; i++)
    operands[i] = run_operand(run, v, i);
  if (operation->op == OP_ANYEXT)
    operands[count++] = concrete_choice(run, operation->type);
  if (operation->op == OP_OPAQUE)
    result = execute_opaque(run, v, operands, count);
  else
    result =
        operation->op == OP_FREEZE ? execute_freeze(run, operands[0]) : concrete_apply(run, operation, operands, count);
  if (operation->op != OP_OPAQUE && (ir_attributes(run->f, v)->traits & ALLOWS_CHOICE)) {
    result.taint |= run_note_approximation(run, "a fast-math flag");
    result.recipe = 0;
  }
  if (operands != few)
    free(operands);
  return operation->attributes && run->end == RUN_GOING && type_scalars(result.type)
             ? run_attributes(run, result, ir_attributes(run->f, v))
             : result;
}

static ConcreteValue execute_assumption(Run *run, Value v) {
  if (!run_defined_operand(run, v, 0, "an assumption that is poison or undef").bits)
    run_end(run, RUN_UNDEFINED, "an assumption that does not hold");
  for (uint32_t i = 1; i < ir_operand_count(run->f, v); i++)
    run_operand(run, v, i);
  return (ConcreteValue){0};
}

static ConcreteValue execute(Run *run, Value v) {
  switch (ir_op(run->f, v)) {
  case OP_UNDEF: return concrete_undef(run, ir_type(run->f, v));
  case OP_OPAQUE_CONSTANT: return approximated(run, ir_type(run->f, v));
  case OP_ALLOCA: return run_alloca(run, v);
  case OP_LOAD:
  case OP_STORE: return run_access(run, v);
  default:
    return operation_is_assumption(ir_operation(run->f, v)) ? execute_assumption(run, v) : execute_on_operands(run, v);
  }
}

static void define(Run *run, Value v, ConcreteValue result) {
  if (run->end != RUN_GOING || !type_scalars(result.type))
    return;
  run->values.items[v] = result;
  if (run->trace.count < MAX_TRACE)
    vec_push(&run->trace, (TraceStep){v, result});
}

// Returns the first instruction after the phis.
static Value enter_block(Run *run, Value from, Value block) {
  const Function *f = run->f;
  VEC(ConcreteValue) arriving = {0};
  Value v = ir_next(f, block);
  for (; ir_op(f, v) == OP_PHI; v = ir_next(f, v)) {
    uint32_t slot = 0;
    while (ir_operand(f, v, slot + 1) != from)
      slot += 2;
    ConcreteValue incoming = concrete_restrict(run, run_operand(run, v, slot), ir_attributes(f, v));
    if (ir_attributes(f, v)->unmodelled)
      incoming.taint |= run_note_approximation(run, "a fast-math flag");
    vec_push(&arriving, incoming);
  }
  Value phi = block;
  VEC_EACH (concrete, &arriving)
    define(run, phi = ir_next(f, phi), *concrete);
  vec_free(&arriving);
  return v;
}

static Value jump_through_table(Run *run, Value v) {
  bool is_switch = ir_op(run->f, v) == OP_SWITCH;
  Bits key = run_defined_operand(run, v, 0, "a branch on poison or undef").bits;
  for (uint32_t i = is_switch ? 2 : 1; i < ir_operand_count(run->f, v); i += 2)
    if (concrete_scalar(run, run_operand(run, v, i), 0).bits == key)
      return ir_operand(run->f, v, i + 1);
  if (!is_switch)
    run_end(run, RUN_UNDEFINED, "an indirect branch to a block that is not listed");
  return ir_operand(run->f, v, 1);
}

static Value leave_block(Run *run, Value v) {
  const Function *f = run->f;
  if (run->side == SOURCE && ir_attributes(f, v)->unmodelled)
    run_approximate(run, "metadata on a branch");
  switch (ir_op(f, v)) {
  case OP_JUMP: return ir_operand(f, v, 0);
  case OP_BRANCH: return ir_operand(f, v, run_defined_operand(run, v, 0, "a branch on poison or undef").bits ? 1 : 2);
  case OP_SWITCH:
  case OP_INDIRECTBR: return jump_through_table(run, v);
  case OP_UNREACHABLE: run_end(run, RUN_UNDEFINED, "unreachable is reached"); return 0;
  case OP_RET:
    if (ir_operand_count(f, v))
      run->result = run_attributes(run, run_operand(run, v, 0), attributes_get(ir_pool(f), f->return_attributes));
    run_note_pointer(run, run->result, true);
    if (run->result.type.kind == TYPE_PTR && attributes_get(ir_pool(f), f->return_attributes)->dereferenceable &&
        concrete_scalar(run, run->result, 0).object >= OBJECT_FIRST_LOCAL)
      run_end(run, RUN_UNDEFINED, "an alloca is returned as dereferenceable");
    if (words_find(ir_text(f, f->unmodelled), "noreturn"))
      run_end(run, RUN_UNDEFINED, "a noreturn function returns");
    run_end(run, RUN_RETURNED, NULL);
    return 0;
  default: run_end(run, RUN_UNSUPPORTED, "exception handling or callbr"); return 0;
  }
}

static void reset(Run *run, Model *model, Side side, uint64_t steps) {
  run->model = model;
  run->context = model->context;
  run->f = model->context->functions[side];
  run->side = side;
  run->steps_left = steps;
  run->end = RUN_GOING;
  run->problem = NULL;
  run->approximation = (Obstacle){0};
  run->result = (ConcreteValue){0};
  run->bad_layout = run->is_endless = false;
  run->checkpoint.block = 0;
  run->at = run->taint = run->pending_taint = run->extra_locals = run->chosen_bits = 0;
  run->lanes.count = run->values.count = run->operands.count = run->recipes.count = run->writes.count = 0;
  run->recipe_bytes.count = run->events.count = run->objects.count = run->trace.count = run->given.count = 0;
  run->accesses.count = 0;
  map_clear(&run->latest_write);
  map_clear(&run->access_tags);
  vec_extend(&run->lanes, 1);
  vec_extend(&run->values, run->f->nodes.count);
}

static ConcreteValue with_undef_scalars(Run *run, ConcreteValue given, uint32_t first) {
  Type type = given.type;
  for (unsigned i = 0; i < type_scalars(type); i++) {
    if (!model_is_undef(run->model, first + i))
      continue;
    ConcreteValue undef = concrete_undef(run, type_scalar(run->context->pool, type, i));
    ConcreteValue lane = concrete_new(run, type_int(32), &(Scalar){.bits = i}, 0);
    if (type.kind == TYPE_AGGREGATE)
      given = concrete_apply(run, &(Operation){.op = OP_INSERTVALUE, .type = type, .immediate = i},
                             (ConcreteValue[]){given, undef}, 2);
    else if (type.lanes)
      given = concrete_apply(run, &(Operation){.op = OP_INSERTELEMENT, .type = type},
                             (ConcreteValue[]){given, undef, lane}, 3);
    else
      given = undef;
  }
  return given;
}

void run_function(Run *run, Model *model, Side side, uint64_t steps) {
  reset(run, model, side, steps);
  const Function *f = run->f;
  uint32_t index = 0;
  VEC_EACH (argument, &f->arguments) {
    ConcreteValue given = ask_for_value(run, SYMBOL_ARGUMENT_BITS, index, 0, ir_type(f, *argument));
    if (argument_may_be_undef(run->context, ir_index(f, *argument)))
      given = with_undef_scalars(run, given, index);
    run->values.items[*argument] = run_attributes(run, given, ir_attributes(f, *argument));
    vec_push(&run->given, given);
    index += type_scalars(given.type);
  }
  for (Value v = ir_next(f, f->blocks.items[0]); run->end == RUN_GOING;) {
    run->at = v;
    if (!run->steps_left) {
      run_end(run, RUN_UNFINISHED, "too many steps");
      break;
    }
    run->steps_left -=
        MIN(run->steps_left, 1 + (ir_address_slot(f, v) ? (uint64_t)run->access_steps * (1 + run->events.count) : 0));
    if (!operation_is_terminator(ir_operation(f, v))) {
      define(run, v, execute(run, v));
      v = ir_next(f, v);
      continue;
    }
    Value next = leave_block(run, v);
    if (run->end == RUN_GOING)
      v = enter_block(run, ir_block(f, v), next);
    // Only a run that is likely to use up its steps pays for this.
    if (run->end == RUN_GOING && run->steps_left < steps / 2)
      run_watch_for_cycle(run, next);
  }
}

void run_free(Run *run) {
  vec_free(&run->lanes);
  vec_free(&run->values);
  vec_free(&run->operands);
  vec_free(&run->recipes);
  vec_free(&run->writes);
  vec_free(&run->recipe_bytes);
  vec_free(&run->events);
  vec_free(&run->accesses);
  vec_free(&run->objects);
  vec_free(&run->trace);
  vec_free(&run->given);
  vec_free(&run->checkpoint.values);
  map_free(&run->latest_write);
  map_free(&run->access_tags);
}
