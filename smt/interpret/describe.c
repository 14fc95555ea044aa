// A counterexample in words.
#include "smt/interpret/replay.h"

#include "engine/ir/print.h"

enum { MAX_SHOWN_INPUTS = 40 };

static void add_input(Counterexample *c, Buffer *name, const Pool *pool, Type type, Buffer *value) {
  Buffer spelled = {0};
  if (type.kind)
    ir_print_type(&spelled, pool, type);
  vec_push(&c->inputs,
           (CounterexampleInput){buffer_release(name), buffer_release(&spelled), buffer_release(value), false});
}

// Judged by trying other values.
static bool is_irrelevant(Replay *replay, Value argument, uint32_t first_scalar) {
  Model *s = &replay->model;
  const Function *f = s->context->functions[SOURCE];
  if (!ir_use_count(f, argument) &&
      !ir_use_count(s->context->functions[TARGET],
                    s->context->functions[TARGET]->arguments.items[ir_index(f, argument)]))
    return true;
  if (replay->difference.by_choice || type_scalars(ir_type(f, argument)) != 1)
    return false;
  // Poison has been kept only where it is needed, and hides every change to the bits.
  InputSymbol is_poison = model_symbol(s, SYMBOL_ARGUMENT_POISON, first_scalar, 1, 0, 0, 0);
  if (model_value(s, &is_poison))
    return false;
  InputSymbol input = model_symbol(s, SYMBOL_ARGUMENT_BITS, first_scalar,
                                   type_scalar(ir_pool(f), ir_type(f, argument), 0).bits, 0, 0, 0);
  Bits original = model_value(s, &input);
  Reason reason = replay->difference.reason;
  Random random = {1};
  bool irrelevant = true;
  for (unsigned i = 0; i < 32 && irrelevant; i++) {
    model_set(s, input, i < 2 ? i : random_boundary_bits(&random, input.bits));
    irrelevant = replay_differs(replay) && replay->difference.reason == reason;
  }
  model_set(s, input, original);
  replay_differs(replay);
  return irrelevant;
}

static void describe_arguments(Counterexample *c, Replay *replay) {
  Run *run = &replay->runs[SOURCE];
  uint32_t scalar = 0;
  VEC_EACH (argument, &run->f->arguments) {
    Buffer name = {0}, value = {0};
    ir_print_name(&name, run->f, *argument);
    print_concrete(&value, run, run->given.items[argument - run->f->arguments.items]);
    add_input(c, &name, run->context->pool, ir_type(run->f, *argument), &value);
    vec_last(&c->inputs).irrelevant = is_irrelevant(replay, *argument, scalar);
    scalar += type_scalars(ir_type(run->f, *argument));
  }
}

// A load's value is shown with the load, but nothing else shows a byte that is only copied.
static void add_poison_bytes(Buffer *out, const Run *run, ObjectUse use) {
  enum { MAX_SHOWN_BYTES = 4 };
  unsigned shown = 0;
  bool copies = false;
  VEC_EACH (node, &run->f->nodes)
    copies |= node->state == NODE_PLACED && operation_is_memory_intrinsic(&node->operation);
  VEC_EACH (given, &run->model->assignments) {
    const InputSymbol *byte = &given->input;
    if (copies && byte->kind == SYMBOL_BYTE_POISON && given->value && !byte->arguments[0] &&
        byte->arguments[1] == use.object && shown++ < MAX_SHOWN_BYTES)
      buffer_printf(out, ", poison at + %llu", (unsigned long long)(byte->arguments[2] - use.base));
  }
}

static void describe_objects(Counterexample *c, Replay *replay) {
  Run *run = &replay->runs[SOURCE];
  for (uint32_t i = 0; i < run->objects.count && c->inputs.count < MAX_SHOWN_INPUTS; i++) {
    ObjectUse use = run->objects.items[i];
    if (use.object < OBJECT_FIRST_GLOBAL || use.object >= OBJECT_FIRST_LOCAL ||
        context_global(run->context, use.object))
      continue;
    Buffer name = {0}, value = {0};
    print_object(&name, run, use.object);
    buffer_printf(&value, "%llu byte%s at 0x%llx%s%s", (unsigned long long)use.size, use.size == 1 ? "" : "s",
                  (unsigned long long)use.base,
                  model_read(run->model, SYMBOL_OBJECT_READ_ONLY, use.object, 0, 0) ? ", read-only" : "",
                  model_read(run->model, SYMBOL_OBJECT_DANGLING, use.object, 0, 0) ? ", already freed" : "");
    add_poison_bytes(&value, run, use);
    add_input(c, &name, NULL, (Type){0}, &value);
  }
}

static void describe_outside_values(Counterexample *c, Run *run) {
  VEC_EACH (step, &run->trace) {
    const Operation *operation = ir_operation(run->f, step->instruction);
    if ((operation->op != OP_LOAD && !(operation->effects & EFFECT_ORDERED)) || c->inputs.count >= MAX_SHOWN_INPUTS)
      continue;
    Buffer name = {0}, value = {0};
    ir_print_name(&name, run->f, step->instruction);
    buffer_add(&name, operation->op == OP_LOAD ? " (loaded)" : " (returned by the call)");
    print_concrete(&value, run, step->result);
    add_input(c, &name, run->context->pool, operation->type, &value);
  }
}

static void describe_instruction(Buffer *out, const Run *run, Value v) {
  buffer_add_char(out, '`');
  if (v)
    ir_display_instruction(out, run->f, v);
  else
    buffer_add(out, "the function's entry");
  buffer_add_char(out, '`');
}

static void describe_byte(Buffer *out, Run *run, const Difference *d) {
  Byte byte = d->bytes[run->side];
  buffer_add(out, "leaves ");
  if (byte.poison)
    buffer_add(out, "poison");
  else
    buffer_printf(out, "0x%02x", byte.bits);
  if (!byte.poison && byte.pointee >= OBJECT_FIRST_GLOBAL) {
    buffer_add(out, " (part of a pointer into ");
    print_object(out, run, byte.pointee);
    buffer_add_char(out, ')');
  }
  buffer_add(out, " in the byte at ");
  print_concrete(out, run,
                 concrete_new(run, type_ptr(run->context->pointer_bits),
                              &(Scalar){.bits = byte.address, .object = byte.object}, 0));
  if (d->event)
    buffer_add(out, " before ");
}

static char *describe_side(Run *run, const Difference *d) {
  Buffer out = {0};
  const RunEvent *event = d->event && d->event <= run->events.count ? &run->events.items[d->event - 1] : NULL;
  if (d->place == AT_BYTE) {
    describe_byte(&out, run, d);
  } else if (event && d->place == AT_OPERAND) {
    buffer_add(&out, "passes ");
    print_concrete(&out, run, d->drawn[run->side]);
    buffer_printf(&out, " as operand %u of ", d->operand + 1);
  } else if (event) {
    buffer_printf(&out, "has as its effect number %u ", d->event);
  } else if (run->end == RUN_RETURNED) {
    buffer_add(&out, type_scalars(run->result.type) ? "returns " : "returns");
    print_concrete(&out, run, d->place == AT_RESULT ? d->drawn[run->side] : run->result);
    if (d->event)
      buffer_printf(&out, " without an effect number %u", d->event);
  } else if (run->is_endless) {
    buffer_add(&out, "never leaves the loop through ");
    ir_print_name(&out, run->f, run->checkpoint.block);
  } else {
    buffer_printf(&out, run->end == RUN_STOPPED ? "%sdoes not come back from " : "undefined behaviour (%s) at ",
                  run->end == RUN_STOPPED ? "" : run->problem);
    describe_instruction(&out, run, run->at);
  }
  if (event)
    describe_instruction(&out, run, event->instruction);
  return buffer_release(&out);
}

// A widened value is held to its low bits.
static bool value_differs(Run *source, ConcreteValue from, Run *target, ConcreteValue to) {
  if (from.type.kind != to.type.kind || type_scalars(from.type) != type_scalars(to.type) ||
      ((from.taint | to.taint) & TAINT_APPROXIMATE))
    return false;
  for (unsigned i = 0; i < type_scalars(from.type); i++) {
    Scalar a = concrete_scalar(source, from, i), b = concrete_scalar(target, to, i);
    unsigned bits =
        MIN(type_scalar(source->context->pool, from.type, i).bits, type_scalar(source->context->pool, to.type, i).bits);
    if (!a.poison && (b.poison || ((a.bits ^ b.bits) & bits_mask(bits))))
      return true;
  }
  return false;
}

static uint32_t pairing_name(const Run *run, Value v) {
  const Function *f = run->f;
  const Node *node = ir_node(f, v);
  char first = *ir_text(f, node->spelling.name);
  if (!node->spelling.name || node->name_is_hint)
    return UINT32_MAX - v;
  return first >= '0' && first <= '9' && !run->context->same_ids
             ? 0
             : node->spelling.name; // another program renumbers values
}

static void describe_step(Buffer *out, Run *run, TraceStep step) {
  describe_instruction(out, run, step.instruction);
  buffer_add(out, " is ");
  print_concrete(out, run, step.result);
}

// Pairs the n-th execution of a name on one side with the n-th on the other. Failing that, finds where poison begins.
static void describe_first_difference(Counterexample *c, Run *source, Run *target, Reason reason) {
  Map counts = {0}, steps = {0};
  Buffer out = {0};
  for (uint32_t i = 0; i < source->trace.count; i++) {
    uint32_t name = pairing_name(source, source->trace.items[i].instruction), nth = map_get(&counts, name) + 1;
    map_put(&counts, name, nth);
    if (name)
      map_put(&steps, key_pair(name, nth), i + 1);
  }
  map_clear(&counts);
  TraceStep first_poison = {0};
  for (uint32_t i = 0; i < target->trace.count && !out.count; i++) {
    TraceStep step = target->trace.items[i];
    uint32_t name = pairing_name(target, step.instruction), nth = map_get(&counts, name) + 1,
             partner = map_get(&steps, key_pair(name, nth));
    map_put(&counts, name, nth);
    if (!partner && !first_poison.instruction && concrete_scalar(target, step.result, 0).poison)
      first_poison = step;
    if (!partner || !value_differs(source, source->trace.items[partner - 1].result, target, step.result))
      continue;
    c->culprit = step.instruction;
    describe_step(&out, target, step);
    buffer_add(&out, ", but in the source ");
    describe_step(&out, source, source->trace.items[partner - 1]);
  }
  if (!out.count && first_poison.instruction && (reason == REASON_POISON || reason == REASON_UB))
    describe_step(&out, target, first_poison);
  map_free(&counts);
  map_free(&steps);
  if (out.count)
    c->first_difference = buffer_release(&out);
}

Counterexample *replay_describe(Replay *replay) {
  Counterexample *c = NEW(Counterexample, 1);
  describe_arguments(c, replay);
  describe_objects(c, replay);
  describe_outside_values(c, &replay->runs[SOURCE]);
  c->source = describe_side(&replay->runs[SOURCE], &replay->difference);
  c->target = describe_side(&replay->runs[TARGET], &replay->difference);
  c->culprit = replay->runs[TARGET].at;
  describe_first_difference(c, &replay->runs[SOURCE], &replay->runs[TARGET], replay->difference.reason);
  return c;
}
