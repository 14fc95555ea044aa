// Control flow, and the instructions that are more than functions of their operands.
#include "smt/run/run.h"

enum { MAX_EVENTS = 4000, MAX_TRACE = 1 << 20, MAX_OBJECTS = 2000 };

void run_end(Run *run, RunEnd end, const char *problem) {
  if (run->end != RUN_GOING)
    return;
  run->end = end;
  run->problem = problem;
}

unsigned run_note_guess(Run *run, const char *what) {
  if (!run->guess)
    run->guess = what;
  return TAINT_GUESS;
}

void run_guess(Run *run, const char *what) {
  if (!(run->taint & TAINT_GUESS))
    run->guess = what;
  run->taint |= TAINT_GUESS;
}

static Datum apply_attributes(Run *run, Datum datum, const Attributes *attributes) {
  datum = datum_restrict(run, datum, attributes);
  if (!attributes_demand_defined(attributes))
    return datum;
  datum = datum_require_defined(run, datum, "poison or undef where noundef is promised");
  Lane pointer = datum_lane(run, datum, 0);
  if (attributes->dereferenceable && datum.type.kind != TYPE_PTR)
    run_guess(run, "a type that is not modelled");
  else if (attributes->dereferenceable && run->end == RUN_GOING)
    run_reach(run, &pointer, attributes->dereferenceable, false);
  return datum;
}

static Datum execute(Run *run, Value v);

static Datum operand(Run *run, Value v, uint32_t index) {
  Value value = ir_operand(run->f, v, index);
  if (!run->values.items[value].type.kind)
    run->values.items[value] = execute(run, value); // a constant
  Datum datum = datum_draw(run, run->values.items[value]);
  return ir_use(run->f, ir_slot(run->f, v, index))->attributes
             ? apply_attributes(run, datum, ir_slot_attributes(run->f, v, index))
             : datum;
}

static Lane defined_operand(Run *run, Value v, uint32_t index, const char *problem) {
  return datum_lane(run, datum_require_defined(run, operand(run, v, index), problem), 0);
}

static Datum ask_for_value(Run *run, QuestionKind bits_kind, uint32_t first_index, uint32_t epoch, Type type) {
  Scenario *s = run->scenario;
  Lane lanes[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(type); i++) {
    scenario_offer_cell(s, bits_kind, first_index + i, epoch, type, i);
    Bits parts[3] = {0};
    for (unsigned part = 0; part < 2U + (type.kind == TYPE_PTR); part++) {
      Question question = scenario_question(s, bits_kind + part, first_index + i, type_cell_bits(type, i), epoch, 0, 0);
      parts[part] = scenario_answer(s, &question);
    }
    lanes[i] = (Lane){parts[0], (uint32_t)parts[2], parts[1] != 0};
    const Local *local = world_local(run->world, lanes[i].object);
    if (lanes[i].object >= OBJECT_FIRST_LOCAL && !(local && local->escapes))
      lanes[i].object = OBJECT_NONE;
    if (!run_is_shared(run, lanes[i].object, epoch))
      run_guess(run, "a call that reaches an alloca");
    if (lanes[i].object == OBJECT_INTEGER)
      lanes[i].object = OBJECT_NONE;
  }
  Datum datum = datum_new(run, type, lanes, 0);
  run_note_pointer(run, datum, false);
  return datum;
}

static void record_event(Run *run, Value v, const Datum *operands, uint32_t count, unsigned effects) {
  RunEvent event = {v,
                    run->operands.count,
                    count,
                    run->writes.count,
                    effects & EFFECT_PLAIN ? effects : 0,
                    effects & (EFFECT_READS | EFFECT_WRITES)};
  vec_push(&run->events, event);
  for (uint32_t i = 0; i < count; i++)
    vec_push(&run->operands, operands[i]);
  if (run->events.count > MAX_EVENTS)
    run_end(run, RUN_UNFINISHED, "too many calls");
  if ((event.effects & EFFECT_STOPS) && scenario_ask(run->scenario, ASK_EVENT_STOPS, run->events.count, 0, 0))
    run_end(run, RUN_STOPPED, NULL);
}

static Datum guessed(Run *run, Type type) {
  Lane lanes[MAX_CELLS] = {0};
  return datum_new(run, type, lanes, run_note_guess(run, "an operation that is not modelled"));
}

static bool may_reach_alloca(const Run *run, const Datum *operands, uint32_t count) {
  bool may = false;
  VEC_EACH (use, &run->objects)
    may |= use->object >= OBJECT_FIRST_LOCAL && use->shared_from;
  for (uint32_t i = 0; i < count; i++)
    may |= operands[i].type.kind == TYPE_PTR && datum_lane(run, operands[i], 0).object >= OBJECT_FIRST_LOCAL;
  return may;
}

static Datum execute_opaque(Run *run, Value v, const Datum *operands, uint32_t count) {
  const Operation *is = ir_operation(run->f, v);
  if (is->effects & EFFECT_TRAPS)
    run_guess(run, "an operation that is not modelled");
  if (is->effects & EFFECT_ORDERED) {
    if (run->end == RUN_GOING)
      record_event(run, v, operands, count, is->effects);
    if (words_include(ir_text(run->f, ir_attributes(run->f, v)->promises), "tail") &&
        may_reach_alloca(run, operands, count))
      run_guess(run, "a tail call that may reach an alloca");
    if (run_known_call(run, v, operands))
      return (Datum){0};
    if (!(is->effects & EFFECT_OPEN))
      run_guess(run, "a call or an instruction whose effect is not modelled");
  }
  for (uint32_t i = 0; i < count; i++) {
    run_note_pointer(run, operands[i], true);
    if (is->effects & EFFECT_PLAIN)
      run_share(run, operands[i], run->events.count);
  }
  return is->effects & EFFECT_ORDERED ? ask_for_value(run, ASK_RESULT_BITS, 0, run->events.count, is->type)
                                      : guessed(run, is->type);
}

static Datum execute_access(Run *run, Value v) {
  const Operation *is = ir_operation(run->f, v);
  bool is_store = is->op == OP_STORE;
  Datum stored = is_store ? operand(run, v, 0) : (Datum){0};
  Type type = is_store ? stored.type : load_memory_type(is);
  Lane given = defined_operand(run, v, is_store, "access through poison or undef"), pointer = given;
  if (run->end == RUN_GOING && (pointer.bits & bits_mask(is->align_log2)))
    run_end(run, RUN_UNDEFINED, "misaligned access");
  if (run->end != RUN_GOING)
    return stored;
  if (!run_reach(run, &pointer, type_store_size(type), is_store)) {
    if (is->flags & FLAG_VOLATILE)
      run_guess(run, "a volatile access outside every object");
    return stored;
  }
  const Local *local = world_local(run->world, pointer.object);
  if (run->side == SOURCE && local && ir_operation(run->f, local->allocas[SOURCE])->align_log2 < is->align_log2)
    run_guess(run, "the address of an alloca");
  run_tag_access(run, v, pointer, type_store_size(type));
  if (is->flags & FLAGS_ACCESS)
    record_event(run, v, (Datum[]){datum_new(run, type_ptr(run->world->pointer_bits), &given, 0), stored},
                 1U + is_store, EFFECT_READS | EFFECT_WRITES);
  if (is_store) {
    run_store(run, pointer, stored);
    return (Datum){0};
  }
  Datum loaded = apply_attributes(run, run_load(run, pointer, type), ir_attributes(run->f, v));
  Operation extension = operation(is->variant, is->type);
  if (is->variant == OP_ANYEXT)
    return datum_apply(run, &extension, (Datum[]){loaded, datum_choice(run, is->type)}, 2);
  return is->variant ? datum_apply(run, &extension, &loaded, 1) : loaded;
}

static Datum execute_alloca(Run *run, Value v) {
  uint32_t object = world_local_object(run->world, run->side, v);
  Bits count = defined_operand(run, v, 0, "an alloca of poison or undef elements").bits;
  if (!object || !world_local(run->world, object)->size || run->values.items[v].type.kind) {
    object = OBJECT_FIRST_LOCAL + run->world->locals.count + run->extra_locals++;
    if (run->objects.count > MAX_OBJECTS || count > UINT32_MAX)
      run_end(run, RUN_UNFINISHED, "too much stack");
    scenario_set(run->scenario, scenario_question(run->scenario, ASK_OBJECT_SIZE, 0, 0, object, 0, 0),
                 count * ir_operation(run->f, v)->size);
    run_guess(run, "an alloca that is repeated or of varying size");
  }
  return datum_new(run, ir_type(run->f, v), &(Lane){.bits = run_object(run, object)->base, .object = object}, 0);
}

static Datum execute_freeze(Run *run, Datum datum) {
  Lane lanes[MAX_CELLS];
  for (unsigned i = 0; i < type_cells(datum.type); i++) {
    lanes[i] = datum_lane(run, datum, i);
    if (!lanes[i].poison)
      continue;
    lanes[i] = datum_lane(run, datum_choice(run, type_int(type_cell_bits(datum.type, i))), 0);
    datum.taint |= TAINT_CHOICE;
  }
  return datum_new(run, datum.type, lanes, datum.taint);
}

static Datum execute_on_operands(Run *run, Value v) {
  const Operation *is = ir_operation(run->f, v);
  uint32_t count = ir_operand_count(run->f, v);
  Datum few[4] = {0}, *operands = count < COUNT_OF(few) ? few : NEW(Datum, count), result;
  for (uint32_t i = 0; i < count; i++)
    operands[i] = operand(run, v, i);
  if (is->op == OP_ANYEXT)
    operands[count++] = datum_choice(run, is->type);
  if (is->op == OP_OPAQUE)
    result = execute_opaque(run, v, operands, count);
  else
    result = is->op == OP_FREEZE ? execute_freeze(run, operands[0]) : datum_apply(run, is, operands, count);
  if (operands != few)
    free(operands);
  return is->attributes && run->end == RUN_GOING && type_cells(result.type)
             ? apply_attributes(run, result, ir_attributes(run->f, v))
             : result;
}

static Datum execute(Run *run, Value v) {
  switch (ir_op(run->f, v)) {
  case OP_UNDEF: return datum_undef(run, ir_type(run->f, v));
  case OP_OPAQUE_CONSTANT: return guessed(run, ir_type(run->f, v));
  case OP_ALLOCA: return execute_alloca(run, v);
  case OP_LOAD:
  case OP_STORE: return execute_access(run, v);
  case OP_ASSUME:
    if (!defined_operand(run, v, 0, "an assumption that is poison or undef").bits)
      run_end(run, RUN_UNDEFINED, "an assumption that does not hold");
    return (Datum){0};
  default: return execute_on_operands(run, v);
  }
}

static void define(Run *run, Value v, Datum result) {
  if (run->end != RUN_GOING || !type_cells(result.type))
    return;
  run->values.items[v] = result;
  if (run->trace.count < MAX_TRACE)
    vec_push(&run->trace, (TraceStep){v, result});
}

// Returns the first instruction after the phis.
static Value enter_block(Run *run, Value from, Value block) {
  const Function *f = run->f;
  VEC(Datum) arriving = {0};
  Value v = ir_next(f, block);
  for (; ir_op(f, v) == OP_PHI; v = ir_next(f, v)) {
    uint32_t slot = 0;
    while (ir_operand(f, v, slot + 1) != from)
      slot += 2;
    Datum incoming = operand(run, v, slot);
    if (ir_attributes(f, v)->promises)
      incoming.taint |= run_note_guess(run, "a fast-math flag");
    vec_push(&arriving, incoming);
  }
  Value phi = block;
  VEC_EACH (datum, &arriving)
    define(run, phi = ir_next(f, phi), *datum);
  vec_free(&arriving);
  return v;
}

static Value jump_through_table(Run *run, Value v) {
  bool is_switch = ir_op(run->f, v) == OP_SWITCH;
  Bits key = defined_operand(run, v, 0, "a branch on poison or undef").bits;
  for (uint32_t i = is_switch ? 2 : 1; i < ir_operand_count(run->f, v); i += 2)
    if (datum_lane(run, operand(run, v, i), 0).bits == key)
      return ir_operand(run->f, v, i + 1);
  if (!is_switch)
    run_end(run, RUN_UNDEFINED, "an indirect branch to a block that is not listed");
  return ir_operand(run->f, v, 1);
}

static Value leave_block(Run *run, Value v) {
  const Function *f = run->f;
  switch (ir_op(f, v)) {
  case OP_JUMP: return ir_operand(f, v, 0);
  case OP_BRANCH: return ir_operand(f, v, defined_operand(run, v, 0, "a branch on poison or undef").bits ? 1 : 2);
  case OP_SWITCH:
  case OP_INDIRECTBR: return jump_through_table(run, v);
  case OP_UNREACHABLE: run_end(run, RUN_UNDEFINED, "unreachable is reached"); return 0;
  case OP_RET:
    if (ir_operand_count(f, v))
      run->result = apply_attributes(run, operand(run, v, 0), attributes_get(ir_pool(f), f->return_attributes));
    run_note_pointer(run, run->result, true);
    if (run->result.type.kind == TYPE_PTR && attributes_get(ir_pool(f), f->return_attributes)->dereferenceable &&
        datum_lane(run, run->result, 0).object >= OBJECT_FIRST_LOCAL)
      run_end(run, RUN_UNDEFINED, "an alloca is returned as dereferenceable");
    if (words_include(ir_text(f, f->promises), "noreturn"))
      run_end(run, RUN_UNDEFINED, "a noreturn function returns");
    run_end(run, RUN_RETURNED, NULL);
    return 0;
  default: run_end(run, RUN_UNSUPPORTED, "exception handling or callbr"); return 0;
  }
}

static void reset(Run *run, Scenario *scenario, Side side, uint64_t steps) {
  run->scenario = scenario;
  run->world = scenario->world;
  run->f = scenario->world->functions[side];
  run->side = side;
  run->steps_left = steps;
  run->end = RUN_GOING;
  run->problem = run->guess = NULL;
  run->result = (Datum){0};
  run->bad_layout = false;
  run->at = run->taint = run->extra_locals = run->chosen_bits = 0;
  run->lanes.count = run->values.count = run->operands.count = run->recipes.count = run->writes.count = 0;
  run->recipe_bytes.count = run->events.count = run->objects.count = run->trace.count = run->given.count = 0;
  map_clear(&run->latest_write);
  map_clear(&run->access_tags);
  vec_extend(&run->lanes, 1);
  vec_extend(&run->values, run->f->nodes.count);
}

void run_function(Run *run, Scenario *scenario, Side side, uint64_t steps) {
  reset(run, scenario, side, steps);
  const Function *f = run->f;
  uint32_t index = 0;
  VEC_EACH (argument, &f->arguments) {
    Datum given = ask_for_value(run, ASK_ARGUMENT_BITS, index, 0, ir_type(f, *argument));
    run->values.items[*argument] = apply_attributes(run, given, ir_attributes(f, *argument));
    vec_push(&run->given, given);
    index += type_cells(given.type);
  }
  for (Value v = ir_next(f, f->blocks.items[0]); run->end == RUN_GOING;) {
    run->at = v;
    if (!run->steps_left) {
      run_end(run, RUN_UNFINISHED, "too many steps");
      break;
    }
    run->steps_left--;
    if (!operation_is_terminator(ir_operation(f, v))) {
      define(run, v, execute(run, v));
      v = ir_next(f, v);
      continue;
    }
    Value next = leave_block(run, v);
    if (run->end == RUN_GOING)
      v = enter_block(run, ir_block(f, v), next);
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
  vec_free(&run->objects);
  vec_free(&run->trace);
  vec_free(&run->given);
  map_free(&run->latest_write);
  map_free(&run->access_tags);
}
