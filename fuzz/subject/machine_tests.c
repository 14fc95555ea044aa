// Finding inputs on which to run a function's machine code, and what it must then do.
#include "fuzz/subject/machine_program.h"

#include "engine/support/ieee.h"

#include <math.h>

enum {
  TRIED_INPUTS = 96,
  TRIED_WITH_CHOICES = 2048, // they may agree only at the very edge of a range
  KEPT_INPUTS = 16,
  SAMPLED_CHOICES = 24,
  MAX_NOISY_LANES = 4,
  MAX_STEPS = 20000,
  MAX_STEPS_IN_ALL = 20 * MAX_STEPS,
  MAX_BYTES_PER_TEST = 512,
  MAX_GLOBAL_BYTES = 1 << 20,
  LOWEST_GLOBAL = ARENA_ADDRESS - (64 << 20),
  OBJECT_BYTES = ROOM_BYTES / 2, // so that two never overlap, wherever in their rooms the accessed parts are
  GENEROUS_ALIGNMENT = 256
};

static bool is_plain(const Function *f, Type type) {
  return type.kind == TYPE_INT || type.kind == TYPE_PTR || type_is_ieee(ir_pool(f), type);
}

const char *machine_obstacle(const Function *f, const LinuxAbi *abi) {
  if (f->variadic)
    return "a variadic function";
  if (f->return_type.kind && (!is_plain(f, f->return_type) || type_store_size(f->return_type) > SLOT_BYTES))
    return "a result of this type";
  VEC_EACH (node, &f->nodes) {
    if (node->state == NODE_ERASED)
      continue;
    if (node->operation.op == OP_OPAQUE || node->operation.op == OP_OPAQUE_CONSTANT)
      return "a call, or an instruction that is not modelled";
    if (opcode_table[node->operation.op].form == FORM_FLOAT && abi->has_excess_precision)
      return "floating-point arithmetic with excess precision";
    if (node->operation.type.kind == TYPE_PTR && !type_is_default_pointer(node->operation.type))
      return "a vector of pointers, or another address space";
    if (node->operation.op == OP_ARGUMENT &&
        (!is_plain(f, node->operation.type) ||
         strstr(ir_text(f, attributes_get(ir_pool(f), node->operation.attributes)->abi), "(")))
      return "an argument of this type";
    const Global *global =
        node->operation.op == OP_GLOBAL ? &f->module->globals.items[(uint32_t)node->operation.immediate] : NULL;
    if (global && (global->is_function || global->is_label || global->thread_local || global->definition ||
                   global->size > MAX_GLOBAL_BYTES || 1ULL << global->align_log2 > ROOM_BYTES))
      return "a global that is not plain data";
  }
  return NULL;
}

typedef struct {
  uint32_t object;
  uint64_t base;
} Placement;

typedef struct {
  PairContext context;
  Model model;
  Run run;
  VEC(Placement) placements; // the globals first
  uint64_t steps;
} Search;

static uint32_t place_global(MachineProgram *program, const Global *global) {
  VEC_EACH (placed, &program->globals)
    if (placed->name == global->name)
      return placed->address;
  uint32_t above = program->globals.count ? vec_last(&program->globals).address : ARENA_ADDRESS,
           guard = above / ROOM_BYTES * ROOM_BYTES - ROOM_BYTES,
           address = (guard - (uint32_t)global->size) >> global->align_log2 << global->align_log2;
  if (address < LOWEST_GLOBAL)
    return 0;
  vec_push(&program->globals, (PlacedGlobal){global->name, address, guard});
  return address;
}

static void run_again(Search *s, uint64_t choices) {
  s->run.choices.state = choices;
  run_function(&s->run, &s->model, SOURCE, MAX_STEPS);
  s->steps += MAX_STEPS - s->run.steps_left;
}

static void run_input(Search *s, uint64_t seed) {
  model_invent(&s->model, &s->context, seed);
  s->model.poison_percent = 0;
  s->model.object_bytes = OBJECT_BYTES;
  VEC_EACH (placement, &s->placements)
    model_set(&s->model, model_symbol(&s->model, SYMBOL_OBJECT_BASE, 0, 0, placement->object, 0, 0), placement->base);
  run_again(s, 0);
}

static bool needs_room(const Run *run, const ObjectUse *use) {
  return use->needed && use->object < OBJECT_FIRST_LOCAL && !context_global(run->context, use->object);
}

// Moves each object so that the last byte that the run accessed, or else the first, is as near a guard as its accesses'
// alignment allows.
static void place_objects(Search *s, bool at_end, uint64_t least_alignment) {
  const Run *run = &s->run;
  uint64_t room = ARENA_ADDRESS + ROOM_BYTES;
  s->placements.count = s->context.globals.count;
  VEC_EACH (use, &run->objects) {
    if (!needs_room(run, use))
      continue;
    uint64_t alignment = least_alignment;
    VEC_EACH (access, &run->accesses)
      if (access->pointer.object == use->object)
        alignment = MAX(alignment, 1ULL << ir_operation(run->f, access->instruction)->align_log2);
    uint64_t moved = at_end ? room + ROOM_BYTES - use->highest : room - use->lowest + alignment - 1;
    vec_push(&s->placements, (Placement){use->object, use->base + moved / alignment * alignment});
    room += 2 * ROOM_BYTES;
  }
}

static bool is_in_room(const ObjectUse *use) {
  uint64_t first = (use->lowest - ARENA_ADDRESS) / ROOM_BYTES, last = (use->highest - 1 - ARENA_ADDRESS) / ROOM_BYTES;
  return first == last && first % 2 && first < 2 * ROOM_COUNT;
}

// Targets differ in which NaNs they make, and some quieten a signalling one that they only move.
static bool has_doubtful_nan(const Run *run, ConcreteValue value, bool is_computed) {
  for (unsigned i = 0; type_is_ieee(run->context->pool, value.type) && i < type_lanes(value.type); i++) {
    Bits bits = concrete_scalar(run, value, i).bits;
    if (isnan(ieee_value(bits, value.type.bits)) && (is_computed || !(bits & ieee_quiet_bit(value.type.bits))))
      return true;
  }
  return false;
}

// No choice decides its path or its addresses, since those would taint the run.
static bool is_well_defined(Run *run) {
  if (run->end != RUN_RETURNED || run->bad_layout || run->taint || (run->result.taint & TAINT_APPROXIMATE) ||
      run->writes.count > MAX_BYTES_PER_TEST || run_unchecked_attribute(run).what)
    return false;
  for (unsigned i = 0; i < type_scalars(run->result.type); i++)
    if (concrete_scalar(run, run->result, i).poison)
      return false;
  uint64_t accessed = 0;
  VEC_EACH (access, &run->accesses)
    accessed += access->size;
  if (accessed > 4 * MAX_BYTES_PER_TEST)
    return false;
  VEC_EACH (given, &run->given)
    if (has_doubtful_nan(run, *given, false))
      return false;
  VEC_EACH (step, &run->trace)
    if (has_doubtful_nan(run, step->result, opcode_table[ir_op(run->f, step->instruction)].makes_nan))
      return false;
  // The stack is not where the interpreter thinks it is.
  VEC_EACH (use, &run->objects)
    if (use->object >= OBJECT_FIRST_LOCAL && use->captured)
      return false;
  return true;
}

static bool is_in_place(const Run *run) {
  VEC_EACH (use, &run->objects)
    if (needs_room(run, use) && !is_in_room(use))
      return false;
  return true;
}

// A first run shows which bytes are accessed. An attribute or a test of an address may want more alignment than they
// do.
static bool find_input(Search *s, uint64_t seed) {
  static const uint64_t alignments[] = {1, GENEROUS_ALIGNMENT};
  for (size_t i = 0; i < COUNT_OF(alignments); i++) {
    s->placements.count = s->context.globals.count;
    run_input(s, seed);
    if (!is_well_defined(&s->run))
      return false;
    if (is_in_place(&s->run))
      return true;
    place_objects(s, seed % 3 != 1, alignments[i]);
    run_input(s, seed);
    if (is_well_defined(&s->run) && is_in_place(&s->run))
      return true;
  }
  return false;
}

// Invented integers are mostly extensions of narrower ones, and hide a missing extension. So the upper part of each
// argument becomes noise, as far down as leaves the run fit for a test.
static void add_noise(Search *s) {
  uint32_t index = 0;
  VEC_EACH (argument, &s->run.f->arguments) {
    Type type = ir_type(s->run.f, *argument);
    for (unsigned lane = 0; lane < type_scalars(type); lane++, index++) {
      InputSymbol symbol = model_symbol(&s->model, SYMBOL_ARGUMENT_BITS, index, type.bits, 0, 0, 0);
      Bits old = model_value(&s->model, &symbol), noise = (Bits)random_next(&s->model.random) << 64;
      noise |= random_next(&s->model.random);
      bool fits = type.kind != TYPE_INT || lane >= MAX_NOISY_LANES;
      for (unsigned kept = 8; !fits; kept *= 2) {
        model_set(&s->model, symbol, kept < type.bits ? old ^ noise << kept : old);
        run_again(s, 0);
        fits = kept >= type.bits || (is_well_defined(&s->run) && is_in_place(&s->run));
      }
    }
  }
}

static void list_bytes(Run *run, MachineTest *test) {
  Map listed = {0};
  test->result_bytes = type_scalars(run->result.type) ? type_store_size(run->result.type) : 0;
  for (uint32_t i = 0; i < test->result_bytes; i++)
    vec_push(&test->sources,
             (ObservedByte){OBJECT_NONE, 8 * (uint64_t)(run->context->big_endian ? test->result_bytes - 1 - i : i)});
  VEC_EACH (write, &run->writes)
    if (write->object < OBJECT_FIRST_LOCAL && map_add(&listed, write->address))
      vec_push(&test->sources, (ObservedByte){write->object, write->address});
  // What is only read must stay as it is.
  VEC_EACH (access, &run->accesses)
    for (uint64_t at = (uint64_t)access->pointer.bits; at < access->pointer.bits + access->size; at++)
      if (access->pointer.object < OBJECT_FIRST_LOCAL && listed.count < MAX_BYTES_PER_TEST && map_add(&listed, at))
        vec_push(&test->sources, (ObservedByte){access->pointer.object, at});
  map_free(&listed);
}

typedef struct {
  uint8_t bits, relevant;
  bool is_chosen;
} Expectation;

static Expectation expectation_of(Run *run, ObservedByte source) {
  if (source.object == OBJECT_NONE) {
    unsigned low = (unsigned)source.position, count = MIN(8, type_total_bits(run->result.type) - low);
    Scalar piece = concrete_bits(run, run->result, low, 8);
    return (Expectation){(uint8_t)piece.bits, piece.poison ? 0 : (uint8_t)bits_mask(count), run->result.taint != 0};
  }
  Byte last = run_byte(run, source.object, source.position, run->writes.count, run->events.count);
  bool is_open = last.poison || last.padded || (last.taint & TAINT_APPROXIMATE);
  return (Expectation){last.bits, is_open ? 0 : UINT8_MAX, last.taint == TAINT_CHOICE};
}

static bool expects_anything(const MachineTest *test) {
  VEC_EACH (mask, &test->relevant)
    if (*mask)
      return true;
  return !test->relevant.count;
}

// Returns whether the function makes a choice that shows.
static bool work_out_expectations(Search *s, MachineTest *test) {
  bool chooses = false;
  list_bytes(&s->run, test);
  VEC_EACH (source, &test->sources) {
    Expectation byte = expectation_of(&s->run, *source);
    buffer_add_char(&test->expected, (char)byte.bits);
    buffer_add_char(&test->relevant, (char)byte.relevant);
    chooses |= byte.is_chosen;
  }
  for (uint64_t choices = 1; chooses && choices <= SAMPLED_CHOICES && expects_anything(test); choices++) {
    run_again(s, choices);
    for (uint32_t i = 0; i < test->sources.count; i++) {
      Expectation byte =
          s->run.end == RUN_RETURNED ? expectation_of(&s->run, test->sources.items[i]) : (Expectation){0};
      char *mask = &test->relevant.items[i];
      *mask = (char)(*mask & byte.relevant & ~(byte.bits ^ test->expected.items[i]));
    }
  }
  return chooses;
}

static void test_free(MachineTest *test) {
  free(test->inputs);
  vec_free(&test->expected);
  vec_free(&test->relevant);
  vec_free(&test->sources);
  model_free(&test->model);
}

uint32_t machine_add_tests(MachineProgram *program, const Function *f, uint32_t index) {
  Search s = {0};
  uint32_t added = 0, tries = context_build(&s.context, f, f, &(Error){0}) ? TRIED_INPUTS : 0;
  context_match_locals(&s.context);
  for (uint32_t i = 0; i < s.context.globals.count; i++) {
    vec_push(&s.placements, (Placement){OBJECT_FIRST_GLOBAL + i, place_global(program, &s.context.globals.items[i])});
    tries = vec_last(&s.placements).base ? tries : 0;
  }
  for (uint64_t seed = 0; seed < tries && added < KEPT_INPUTS && s.steps < MAX_STEPS_IN_ALL; seed++) {
    if (!find_input(&s, seed))
      continue;
    if (added % 2)
      add_noise(&s);
    MachineTest test = {.function = index, .f = f};
    bool chooses = work_out_expectations(&s, &test);
    if (chooses && !expects_anything(&test)) {
      tries = TRIED_WITH_CHOICES;
      test_free(&test);
      continue;
    }
    machine_print_test(program, &s.run, &test, test.sources.items + test.result_bytes,
                       test.sources.count - test.result_bytes);
    if (chooses)
      model_assign(&test.model, &s.model, NULL);
    else
      vec_free(&test.sources);
    vec_push(&program->tests, test);
    added++;
  }
  vec_free(&s.placements);
  run_free(&s.run);
  model_free(&s.model);
  context_free(&s.context);
  return added;
}

unsigned machine_certain_bits(Checker *checker, const MachineTest *test, uint32_t byte) {
  unsigned relevant = (unsigned char)test->relevant.items[byte];
  if (!test->sources.count || !relevant)
    return relevant;
  return check_unchosen_bits(checker, test->f, &test->model, test->sources.items[byte],
                             (unsigned char)test->expected.items[byte], relevant);
}

void machine_program_free(MachineProgram *program) {
  VEC_EACH (test, &program->tests)
    test_free(test);
  vec_free(&program->tests);
  vec_free(&program->tables);
  vec_free(&program->calls);
  vec_free(&program->globals);
}
