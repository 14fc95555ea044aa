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

static Bits answer(void *state, const Question *question) {
  return question->kind < ASK_OWNER ? scenario_answer(state, question) : 0;
}

// Terms only come after their operands, so those that are new since the last call are all there is to evaluate.
static Bits value_of(Comparison *c, Term t) {
  for (c->order.count = 0; c->evaluated < t;)
    vec_push(&c->order, ++c->evaluated);
  terms_evaluate(c->terms, &c->order, (Oracle){answer, c->run.scenario}, &c->values);
  return c->values.items[t];
}

// The two differ by design on a pointer that is made from an integer, and need not make the same choices.
static bool is_comparable(Comparison *c) {
  const Run *run = &c->run;
  VEC_EACH (step, &run->trace)
    if (step->result.type.kind == TYPE_PTR && datum_lane(run, step->result, 0).object == OBJECT_INTEGER)
      return false;
  return run->end <= RUN_UNDEFINED && !run->taint && !run->bad_layout && !value_of(c, c->behaviour.unfinished);
}

static bool cell_agrees(Comparison *c, Cell cell, Lane lane) {
  return value_of(c, cell.poison) == lane.poison &&
         (lane.poison ||
          (value_of(c, cell.bits) == lane.bits && (!cell.object || value_of(c, cell.object) == lane.object)));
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
  for (unsigned i = 0; run->end == RUN_RETURNED && !run->result.taint && i < type_cells(run->result.type); i++)
    if (!cell_agrees(c, symbolic_cell(&c->encoder, b->result, i), datum_lane(run, run->result, i)))
      return fail(error, "on the result");
  for (uint32_t i = 0; i < run->writes.count && run->end == RUN_RETURNED; i++) {
    Byte place = run->writes.items[i],
         byte = run_byte(run, place.object, place.address, run->writes.count, run->events.count);
    Cell cell = memory_byte(b, b->writes.count, object_constant(&c->encoder, place.object),
                            term_constant(c->terms, run->world->pointer_bits, place.address));
    if (!byte.taint && !cell_agrees(c, cell, (Lane){byte.bits, byte.pointee, byte.poison}))
      return fail(error, "on a stored byte");
  }
  return true;
}

bool semantics_agree(Terms *terms, World *world, Scenario *scenarios, uint32_t count, uint32_t *compared,
                     Error *error) {
  Comparison c = {.terms = terms};
  encoder_begin(&c.encoder, terms, world);
  encode_function(&c.behaviour, &c.encoder, SOURCE, TO_REFUTE, ITERATIONS);
  bool agree = true;
  for (uint32_t i = 0; i < count && agree && !c.behaviour.unsupported; i++) {
    run_function(&c.run, &scenarios[i], SOURCE, MAX_STEPS);
    scenario_close(&scenarios[i]);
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

static bool function_agrees(Harness *harness, const Function *f, Error *error) {
  World world;
  Scenario scenarios[SCENARIOS] = {0};
  uint32_t compared = 0;
  REQUIRE(world_build(&world, f, f, error));
  world_match_locals(&world);
  for (unsigned i = 0; i < SCENARIOS; i++)
    scenario_invent(&scenarios[i], &world, i + f->uses.count);
  bool agree = semantics_agree(&harness->checker->ladder.terms, &world, scenarios, SCENARIOS, &compared, error);
  for (unsigned i = 0; i < SCENARIOS; i++)
    scenario_free(&scenarios[i]);
  world_free(&world);
  return agree;
}

// Returns what is wrong, or NULL. Runs alone are asked about the pair, since a proof in lockstep would hide their
// faults.
static char *find_fault(Harness *harness, const Function *f) {
  Error error;
  Outcome outcome;
  if (!function_agrees(harness, f, &error))
    return format_string("the interpreter and the encoding disagree %s", error.message);
  if (function_size(f) > MAX_SELF_COMPARED_INSTRUCTIONS || !check_refutes_by_running(harness->checker, f, f, &outcome))
    return NULL;
  char *what = format_string("runs refute a function against itself (%s)", reason_name(outcome.reason));
  outcome_free(&outcome);
  return what;
}

// The engine's result is compared too, since only it has the DAG opcodes.
Result check_semantics(Harness *harness, const Function *f) {
  Result result = check_engine(harness, f);
  if (verdict_is_failure(result.finding.outcome.verdict))
    return result;
  char *what = find_fault(harness, f);
  if (!what && result.changed)
    what = find_fault(harness, result.finding.after);
  if (!what)
    return result;
  result_free(&result);
  return (Result){.finding.outcome = outcome_of(VERDICT_FAILED, REASON_NONE, "%s", what), .signature = what};
}
