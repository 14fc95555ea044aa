// Looking for a counterexample by running, and making one simple.
#include "smt/interpret/replay.h"

enum { SOURCE_DRAWS = 24, MAX_DOUBTS = 60, TARGET_DRAWS = 300, MAX_SIMPLIFIED_ANSWERS = 600, MAX_ENUMERATED_BITS = 8 };
enum { MAX_SIMPLIFYING_STEPS = 4000000, MAX_LONG_TRIES = 2000, MAX_TRIP_BITS = 16 };

// One step may write thousands of bytes, or look back through thousands of events.
static void count_steps(Replay *replay, const Run *run) {
  enum { STEPS_PER_BYTE = 4 };
  replay->steps_taken += replay->steps - run->steps_left +
                         STEPS_PER_BYTE * (run->writes.count + (uint64_t)run->accesses.count * run->events.count);
}

static bool run_source(Replay *replay, uint64_t seed) {
  Run *source = &replay->runs[SOURCE];
  source->choices.state = seed;
  run_function(source, &replay->model, SOURCE, replay->steps);
  count_steps(replay, source);
  return run_is_defined(source) && !source->bad_layout;
}

static bool run_target(Replay *replay) {
  Run *target = &replay->runs[TARGET];
  target->source = &replay->runs[SOURCE];
  target->choices.state = replay->target_seed;
  target->favourites = replay->favourites.items;
  target->favourite_count = replay->favourites.count;
  run_function(target, &replay->model, TARGET, replay->steps);
  count_steps(replay, target);
  replay->difference = runs_compare(&replay->runs[SOURCE], target);
  return replay->difference.reason && !replay->difference.approximation.what;
}

// Where the source chooses only a few bits, every choice is tried.
static bool excludes_every_choice(Replay *replay) {
  Run *source = &replay->runs[SOURCE];
  uint32_t bits = source->chosen_bits;
  // A run makes the copies of an undef lane agree, which they need not.
  bool excluded = bits <= MAX_ENUMERATED_BITS && !(source->recipes.count && ir_has_opcode(source->f, OP_SHUFFLEVECTOR));
  if (!excluded)
    return false;
  for (source->script = 1; excluded && source->script >> bits == 0; source->script++) {
    excluded = run_source(replay, 0) && run_target(replay) && source->chosen_bits <= MAX_ENUMERATED_BITS;
    bits = MAX(bits, source->chosen_bits);
  }
  source->script = 0;
  run_source(replay, 0);
  run_target(replay);
  replay->difference.by_choice = !excluded;
  return excluded;
}

bool replay_differs(Replay *replay) {
  replay->difference = (Difference){0};
  return run_source(replay, 0) && run_target(replay) &&
         (!replay->difference.by_choice || excludes_every_choice(replay));
}

// Shrinks each of the caller's objects to what the source needs of it, so that any further step leaves it.
static void tighten_objects(Replay *replay, bool splits) {
  Model *s = &replay->model;
  VEC_EACH (use, &replay->runs[SOURCE].objects) {
    if (!use->needed || use->object < OBJECT_FIRST_GLOBAL || use->object >= OBJECT_FIRST_LOCAL ||
        context_global(s->context, use->object))
      continue;
    // What is reached only by its address need not be the object of any pointer.
    uint32_t object = splits && !use->direct_needs ? model_new_object(s, 0) : use->object;
    model_set(s, model_symbol(s, SYMBOL_OBJECT_SIZE, 0, 0, use->object, 0, 0), 0);
    model_set(s, model_symbol(s, SYMBOL_OBJECT_BASE, 0, 0, object, 0, 0), use->lowest);
    model_set(s, model_symbol(s, SYMBOL_OBJECT_SIZE, 0, 0, object, 0, 0), use->highest - use->lowest);
  }
}

// Whether no sampled choice of the source matches the target's.
static bool survives_draws(Replay *replay) {
  unsigned draw = 1;
  while (draw <= SOURCE_DRAWS && run_source(replay, draw) && run_target(replay))
    draw++;
  return draw > SOURCE_DRAWS;
}

static bool try_model(Replay *replay, uint64_t seed) {
  replay->target_seed = seed + 1;
  if (!run_source(replay, 0) || (replay->runs[SOURCE].taint & TAINT_APPROXIMATE))
    return false;
  if (seed % 4 != 3)
    tighten_objects(replay, seed % 4 == 2);
  if (!run_target(replay))
    return false;
  bool differs = replay_differs(replay);
  if (replay->difference.by_choice && replay->candidate_count < MAX_CANDIDATES && replay->doubts++ < MAX_DOUBTS &&
      survives_draws(replay))
    model_assign(&replay->candidates[replay->candidate_count++], &replay->model, replay->model.context);
  return differs;
}

// How much of the source ran to some purpose.
static uint32_t source_merit(const Run *run) {
  uint32_t merit = run->end == RUN_RETURNED || run->end == RUN_STOPPED ? 8 : 0;
  VEC_EACH (step, &run->trace)
    merit += !concrete_scalar(run, step->result, 0).poison;
  return run->end == RUN_UNFINISHED ? 0 : MIN(merit, 8 + run->f->nodes.count);
}

// Random inputs seldom get past every flag and bound of a function. After a first few, the search walks: it changes one
// input at a time, and keeps a change unless much less of the source then runs.
bool replay_walk(Replay *replay, const PairContext *context, unsigned tries, bool (*found)(Replay *, uint64_t seed)) {
  enum { GENES = 64, INDEPENDENT_TRIES = 16, RESTART_TRIES = 256 };
  uint64_t kept[GENES] = {0}, genes[GENES];
  Random random = {tries};
  uint32_t kept_merit = 0, used = 1;
  replay->favourites.count = 0;
  uint64_t last_step = replay->steps_taken + tries * replay->steps / 2;
  for (uint64_t seed = 0; seed < tries && (seed < INDEPENDENT_TRIES || replay->steps_taken <= last_step); seed++) {
    bool restarts = seed % RESTART_TRIES == INDEPENDENT_TRIES;
    for (unsigned i = 0; i < GENES; i++)
      genes[i] = restarts ? 4 * random_next(&random) : kept[i];
    for (unsigned changes = 1 + random_percent(&random, 30); changes--;)
      genes[random_below(&random, used)] = random_next(&random);
    model_invent(&replay->model, context, seed);
    replay->model.genes = seed < INDEPENDENT_TRIES ? NULL : genes;
    replay->model.gene_count = GENES;
    bool is_found = found(replay, seed);
    replay->model.genes = NULL;
    if (is_found)
      return true;
    uint32_t merit = source_merit(&replay->runs[SOURCE]);
    if (seed < INDEPENDENT_TRIES ||
        (!restarts && merit < kept_merit && !random_percent(&random, 60 / (kept_merit - merit + 1))))
      continue;
    memcpy(kept, genes, sizeof kept);
    kept_merit = merit;
    used = MAX(1, MIN(replay->model.inventions, GENES));
  }
  return false;
}

bool replay_search(Replay *replay, const PairContext *context, unsigned tries) {
  replay->candidate_count = replay->doubts = 0;
  return replay_walk(replay, context, tries, try_model);
}

// `values` are by argument; with none, some take a number of trips that a run can make.
static void set_integer_arguments(Model *model, const Bits *values, Random *random) {
  const Function *f = model->context->functions[SOURCE];
  uint32_t scalar = 0;
  VEC_EACH (argument, &f->arguments) {
    Type type = ir_type(f, *argument);
    Bits trips = random_next(random) & bits_mask(MAX_TRIP_BITS - random_below(random, MAX_TRIP_BITS - 3));
    if (type_is_scalar_int(type) && (values || random_percent(random, 50))) {
      model_set(model, model_symbol(model, SYMBOL_ARGUMENT_BITS, scalar, type.bits, 0, 0, 0),
                values ? values[ir_index(f, *argument)] : trips);
      model_set(model, model_symbol(model, SYMBOL_ARGUMENT_POISON, scalar, 1, 0, 0, 0), 0);
    }
    scalar += type_scalars(type);
  }
}

bool replay_search_long(Replay *replay, const PairContext *context, const Suggestions *suggestions, uint64_t steps) {
  enum { TRIES_PER_SUGGESTION = 2, ACCESS_STEPS = 20 };
  uint32_t arguments = context->functions[SOURCE]->arguments.count;
  uint64_t last_step = replay->steps_taken + steps;
  Random random = {steps};
  Run *runs = replay->runs;
  bool found = false;
  replay->favourites.count = replay->candidate_count = replay->doubts = 0;
  runs[SOURCE].access_steps = runs[TARGET].access_steps = ACCESS_STEPS;
  for (uint32_t seed = 0; !found && seed < MAX_LONG_TRIES && replay->steps_taken < last_step; seed++) {
    uint32_t first = seed / TRIES_PER_SUGGESTION * arguments;
    model_invent(&replay->model, context, seed);
    set_integer_arguments(&replay->model, first < suggestions->count ? suggestions->items + first : NULL, &random);
    found = try_model(replay, seed);
  }
  runs[SOURCE].access_steps = runs[TARGET].access_steps = 0;
  // Making it simple takes many runs, and those that never end would each use up all their steps.
  if (found && !runs[SOURCE].is_endless && !runs[TARGET].is_endless && !runs[SOURCE].chosen_bits)
    replay->steps -= MIN(runs[SOURCE].steps_left, runs[TARGET].steps_left);
  return found && replay_differs(replay);
}

// The solver may have excluded the source's choices for a reason that no run shows, so a sample of them must fail too.
bool replay_confirm(Replay *replay) {
  const Function *const *functions = replay->model.context->functions;
  bool uses_integers = ir_has_opcode(functions[SOURCE], OP_INTTOPTR) || ir_has_opcode(functions[TARGET], OP_INTTOPTR);
  Difference approximate = {0};
  for (replay->target_seed = 1; replay->target_seed <= TARGET_DRAWS; replay->target_seed++) {
    if (replay_differs(replay))
      return true;
    // The encoding gives such a pointer one object, and may see a fault in that alone.
    if (replay->difference.reason && uses_integers && !replay->difference.approximation.what)
      replay->difference.approximation.what = "the provenance of a pointer that was made from an integer";
    if (replay->difference.approximation.what) {
      approximate = replay->difference;
    } else if (replay->difference.reason && survives_draws(replay)) {
      replay_differs(replay);
      return true;
    }
  }
  replay->difference = approximate;
  return false;
}

static bool try_answer(Replay *replay, uint32_t index, Bits value, Reason reason) {
  Model *s = &replay->model;
  Bits old = s->assignments.items[index].value;
  s->assignments.items[index].value = value & bits_mask(s->assignments.items[index].input.bits);
  if (replay_differs(replay) && replay->difference.reason == reason)
    return true;
  s->assignments.items[index].value = old;
  return false;
}

static Bits magnitude(Bits value, unsigned bits) {
  return bits_negative(value, bits) ? (-value & bits_mask(bits)) : value;
}

static void simplify_number(Replay *replay, uint32_t index, Reason reason) {
  unsigned bits = replay->model.assignments.items[index].input.bits;
  Bits value = replay->model.assignments.items[index].value;
  const Bits simple[] = {0, 1, bits_mask(bits), 2, bits_mask(bits) - 1, 3, 4};
  for (size_t i = 0; i < COUNT_OF(simple); i++)
    if (value == simple[i] || try_answer(replay, index, simple[i], reason))
      return;
  for (unsigned power = 3; power < bits && (Bits)1 << power <= magnitude(value, bits); power++) {
    const Bits round[] = {((Bits)1 << power) - 1, (Bits)1 << power, -((Bits)1 << power)};
    for (size_t i = 0; i < COUNT_OF(round); i++)
      if (try_answer(replay, index, round[i], reason))
        return;
  }
}

// Moves the edge of an object to just beyond what the two runs touch.
static void simplify_bounds(Replay *replay, uint32_t object, Reason reason) {
  Model *s = &replay->model;
  if (context_global(s->context, object) || !replay_differs(replay))
    return;
  ObjectUse source = *run_object(&replay->runs[SOURCE], object), target = *run_object(&replay->runs[TARGET], object);
  uint64_t lowest = MIN(source.lowest, target.lowest), highest = MAX(source.highest, target.highest);
  VEC_EACH (argument, &replay->runs[SOURCE].f->arguments) {
    ConcreteValue given = replay->runs[SOURCE].values.items[*argument];
    Scalar lane = concrete_scalar(&replay->runs[SOURCE], given, 0);
    if (given.type.kind != TYPE_PTR || lane.object != object || lane.bits - source.base > source.size)
      continue;
    lowest = MIN(lowest, (uint64_t)lane.bits);
    highest = MAX(highest, (uint64_t)lane.bits);
  }
  InputSymbol base = model_symbol(s, SYMBOL_OBJECT_BASE, 0, 0, object, 0, 0),
              size = model_symbol(s, SYMBOL_OBJECT_SIZE, 0, 0, object, 0, 0);
  model_set(s, base, lowest);
  model_set(s, size, highest - lowest);
  if (lowest <= highest && replay_differs(replay) && replay->difference.reason == reason)
    return;
  model_set(s, base, source.base);
  model_set(s, size, source.size);
}

static bool holds_address(const Model *s, InputSymbol bits) {
  InputSymbol object =
      model_symbol(s, bits.kind + 2, bits.index, 0, bits.arguments[0], bits.arguments[1], bits.arguments[2]);
  const Assignment *answer = model_find(s, &object);
  return answer && (answer->value >= OBJECT_FIRST_GLOBAL || bits.kind != SYMBOL_BYTE_BITS);
}

static void simplify_answer(Replay *replay, uint32_t index, unsigned round, Reason reason) {
  Assignment answer = replay->model.assignments.items[index];
  switch (answer.input.kind) {
  case SYMBOL_ARGUMENT_BITS:
  case SYMBOL_BYTE_BITS:
  case SYMBOL_RESULT_BITS:
    if (round && !holds_address(&replay->model, answer.input))
      simplify_number(replay, index, reason);
    break;
  case SYMBOL_BYTE_OBJECT:
    if (!round && answer.value != OBJECT_INTEGER)
      try_answer(replay, index, OBJECT_INTEGER, reason);
    break;
  case SYMBOL_OBJECT_BASE:
    if (round && answer.input.arguments[0] < OBJECT_FIRST_LOCAL)
      simplify_bounds(replay, (uint32_t)answer.input.arguments[0], reason);
    break;
  default:
    if (answer.input.bits == 1 && answer.value)
      try_answer(replay, index, 0, reason);
  }
}

void replay_simplify(Replay *replay) {
  Reason reason = replay->difference.reason;
  if (replay->difference.by_choice)
    return; // only the solver could tell whether a simpler input still fails
  uint64_t last_step = replay->steps_taken + MAX_SIMPLIFYING_STEPS;
  for (unsigned round = 0; round < 3; round++)
    for (uint32_t i = 0;
         i < MIN(replay->model.assignments.count, MAX_SIMPLIFIED_ANSWERS) && replay->steps_taken < last_step; i++)
      simplify_answer(replay, i, round, reason);
  REQUIRE(replay_differs(replay));
}

void replay_free(Replay *replay) {
  model_free(&replay->model);
  for (unsigned i = 0; i < MAX_CANDIDATES; i++)
    model_free(&replay->candidates[i]);
  run_free(&replay->runs[SOURCE]);
  run_free(&replay->runs[TARGET]);
  vec_free(&replay->favourites);
}
