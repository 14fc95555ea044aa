// The interpreter against the encoding on the same inputs, and against itself.
#include "fuzz/harness/harness.h"

#include "smt/encode/function.h"

enum { SCENARIOS = 12, ITERATIONS = 4, MAX_STEPS = 2000, MAX_SELF_COMPARED_INSTRUCTIONS = 12 };

typedef struct {
  Terms *terms;
  Encoder encoder;
  Behaviour behaviour;
  Run run;
  TermValues values;
  IdList order;
  Term evaluated; // the last that has its value for this run
} Comparison;

static Bits answer(void *state, const InputSymbol *input) {
  return input->kind < SYMBOL_OWNER ? model_value(state, input) : 0;
}

// Terms only come after their operands, so those that are new since the last call are all there is to evaluate.
static Bits value_of(Comparison *c, Term t) {
  for (c->order.count = 0; c->evaluated < t;)
    vec_push(&c->order, ++c->evaluated);
  terms_evaluate(c->terms, &c->order, (Oracle){answer, c->run.model}, &c->values);
  return c->values.items[t];
}

// The two differ by design on a pointer that is made from an integer, and need not make the same choices.
static bool is_comparable(Comparison *c) {
  const Run *run = &c->run;
  VEC_EACH (step, &run->trace)
    for (unsigned i = 0; i < type_scalars(step->result.type); i++)
      if (concrete_is_pointer(run, step->result, i) && concrete_scalar(run, step->result, i).object == OBJECT_INTEGER)
        return false;
  return run->end <= RUN_UNDEFINED && !run->taint && !run->bad_layout && !value_of(c, c->behaviour.unfinished);
}

static bool scalar_agrees(Comparison *c, SymbolicScalar scalar, Scalar lane) {
  return value_of(c, scalar.poison) == lane.poison &&
         (lane.poison ||
          (value_of(c, scalar.bits) == lane.bits && (!scalar.object || value_of(c, scalar.object) == lane.object)));
}

static bool run_agrees(Comparison *c, Error *error) {
  Run *run = &c->run;
  Behaviour *b = &c->behaviour;
  if (value_of(c, b->ub) != (run->end == RUN_UNDEFINED))
    return fail(error, "on whether the run is undefined (the interpreter: %s)",
                run->problem ? run->problem : "it is not");
  if (run->end == RUN_UNDEFINED)
    return true;
  if (value_of(c, b->returns) != (run->end == RUN_RETURNED) || value_of(c, b->epoch) != run->events.count)
    return fail(error, "on the calls that are made");
  for (unsigned i = 0; run->end == RUN_RETURNED && !run->result.taint && i < type_scalars(run->result.type); i++)
    if (!scalar_agrees(c, symbolic_scalar(&c->encoder, b->result, i), concrete_scalar(run, run->result, i)))
      return fail(error, "on the result");
  for (uint32_t i = 0; i < run->writes.count && run->end == RUN_RETURNED; i++) {
    Byte place = run->writes.items[i],
         byte = run_byte(run, place.object, place.address, run->writes.count, run->events.count);
    SymbolicScalar scalar = memory_byte(b, b->writes.count, object_constant(&c->encoder, place.object),
                                        term_constant(c->terms, run->context->pointer_bits, place.address));
    if (byte.pointee == OBJECT_INTEGER && byte.undef.type.kind == TYPE_PTR)
      scalar.object = 0; // a constant that is made from an integer
    if (!byte.taint && !scalar_agrees(c, scalar, (Scalar){byte.bits, byte.pointee, byte.poison}))
      return fail(error, "on a stored byte");
  }
  return true;
}

bool semantics_agree(Terms *terms, PairContext *context, Model *models, uint32_t count, uint32_t *compared,
                     Error *error) {
  Comparison c = {.terms = terms};
  encoder_begin(&c.encoder, terms, context);
  encode_function(&c.behaviour, &c.encoder, SOURCE, TO_REFUTE, ITERATIONS);
  bool agree = true;
  for (uint32_t i = 0; i < count && agree && !c.behaviour.unsupported; i++) {
    run_function(&c.run, &models[i], SOURCE, MAX_STEPS);
    model_close(&models[i]);
    c.evaluated = 0;
    if (!is_comparable(&c))
      continue;
    ++*compared;
    agree = run_agrees(&c, error);
  }
  behaviour_free(&c.behaviour);
  encoder_free(&c.encoder);
  run_free(&c.run);
  vec_free(&c.values);
  vec_free(&c.order);
  return agree;
}

bool function_semantics_agree(Harness *harness, const Function *f, Error *error) {
  PairContext context;
  Model models[SCENARIOS] = {0};
  uint32_t compared = 0;
  REQUIRE(context_build(&context, f, f, error));
  context_match_locals(&context);
  for (unsigned i = 0; i < SCENARIOS; i++)
    model_invent(&models[i], &context, i + f->uses.count);
  bool agree = semantics_agree(&harness->checker->ladder.terms, &context, models, SCENARIOS, &compared, error);
  for (unsigned i = 0; i < SCENARIOS; i++)
    model_free(&models[i]);
  context_free(&context);
  return agree;
}

// Returns what is wrong, or NULL. Runs alone are asked about the pair, since a proof in lockstep would hide their
// faults.
static char *find_fault(Harness *harness, const Function *f) {
  Error error;
  Outcome outcome;
  if (!function_semantics_agree(harness, f, &error))
    return format_string("the interpreter and the encoding disagree %s", error.message);
  if (function_size(f) > MAX_SELF_COMPARED_INSTRUCTIONS || !check_refutes_by_running(harness->checker, f, f, &outcome))
    return NULL;
  char *what = format_string("runs refute a function against itself (%s)", reason_name(outcome.reason));
  outcome_free(&outcome);
  return what;
}

// The engine's result is compared too, since only it has the DAG opcodes.
SubjectResult check_semantics(Harness *harness, const Function *f) {
  SubjectResult result = check_engine(harness, f);
  if (verdict_is_failure(result.check.outcome.verdict))
    return result;
  char *what = find_fault(harness, f);
  if (!what && result.changed)
    what = find_fault(harness, result.check.after);
  if (!what)
    return result;
  subject_result_free(&result);
  return (SubjectResult){.check.outcome = outcome_of(VERDICT_FAILED, REASON_NONE, "%s", what), .signature = what};
}
