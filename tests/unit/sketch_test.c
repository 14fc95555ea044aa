// Version 2 of the fuzzers' input format: the generator, the systematic stage and the mutator.
#include "fuzz/sketch/grow.h"

#include "engine/ir/print.h"
#include "engine/ir/same.h"
#include "engine/ir/token.h"
#include "engine/llvm/passes.h"
#include "engine/support/file.h"
#include "fuzz/campaign/family.h"

#include <stdio.h>

#include "tests/unit/unit.h"

enum { INVENTIONS = 3000, MUTANTS_EACH = 60 };

static Module *read_back(Pool *pool, const Sketch *s) {
  Buffer text = {0};
  Error error;
  sketch_write(&text, s);
  Module *module = read_printed_module(pool, text.items, &error);
  if (!module)
    fprintf(stderr, "invalid: %s\n%s\n", error.message, text.items);
  vec_free(&text);
  return module;
}

static bool is_valid(const Sketch *s) {
  Pool pool = {0};
  Module *module = read_back(&pool, s);
  module_free(module);
  pool_free(&pool);
  return module;
}

typedef struct {
  unsigned flags[OPCODE_COUNT], predicates, calls, kinds, invalid;
  bool opcodes[OPCODE_COUNT], has_vector, has_scalable, has_address_space;
  uint64_t float_widths;
} Reach;

static void note_function(Reach *reach, const Function *f) {
  VEC_EACH (node, &f->nodes) {
    const Operation *operation = &node->operation;
    const char *spelling = ir_text(f, operation->type.spelling);
    reach->opcodes[operation->op] = true;
    reach->flags[operation->op] |= operation->flags;
    reach->predicates |= operation->op == OP_ICMP ? 1U << operation->variant : 0;
    reach->predicates |= operation->op == OP_FCMP ? 1U << (PREDICATE_COUNT + operation->variant) : 0;
    reach->calls |= operation->op == OP_OPAQUE ? 1U << operation->variant : 0;
    reach->kinds |= 1U << operation->type.kind;
    reach->has_vector |= operation->type.lanes;
    reach->has_scalable |= operation->type.kind == TYPE_FOREIGN && strstr(spelling, "vscale");
    reach->has_address_space |= operation->type.kind == TYPE_PTR && *spelling;
    reach->float_widths |= operation->type.kind == TYPE_FLOAT ? 1U << operation->type.bits / 16 : 0;
  }
}

static void note_sketch(Reach *reach, const Sketch *s) {
  Pool pool = {0};
  Module *module = read_back(&pool, s);
  reach->invalid += !module;
  if (module)
    note_function(reach, *module->functions.items);
  module_free(module);
  pool_free(&pool);
}

// The recipe goes where the generator would put it, so that a rare one need not wait for its turn.
static void note_recipe(Reach *reach, const SketchRecipe *recipe, Random *random) {
  Pool pool = {0};
  Sketch s = {0};
  sketch_begin(&s, &pool, pool_string(&pool, "void"));
  Grower g = grower_for(&s, random, llvm_major_version());
  if (random_percent(random, 20))
    g.lanes = (TypeShape){.lanes = 2, .is_scalable = true};
  vec_push(&s.lines, sketch_read_line(&s, "ret void"));
  for (unsigned i = 0, made = 0; i < 400 && made < 12; i++)
    made += grow_recipe(&g, s.lines.count - 1, recipe, *recipe->sorts == SORT_VOID ? s.result : grow_type(&g));
  note_sketch(reach, &s);
  sketch_free(&s);
  pool_free(&pool);
}

static void it_writes_every_operation_flag_and_type(void **state) {
  (void)state;
  Random random = {1};
  Reach reach = {0};
  for (unsigned i = 0; i < INVENTIONS; i++) {
    Pool pool = {0};
    Sketch s = {0};
    sketch_invent(&s, &pool, &random, llvm_major_version(), i % 4 == 0);
    note_sketch(&reach, &s);
    note_recipe(&reach, &recipes[i % recipe_count], &random);
    sketch_free(&s);
    pool_free(&pool);
  }
  assert_in_range(reach.invalid, 0, INVENTIONS / 400);
  for (Opcode op = OP_BLOCK; op < OPCODE_COUNT; op++) {
    const OpcodeInfo *info = &opcode_table[op];
    // The engine's DAG has these to itself, and loops get their flag from metadata.
    if (op == OP_ANYEXT || info->form == FORM_IN_REGISTER)
      continue;
    unsigned missing = info->allowed_flags & ~reach.flags[op] & ~(unsigned)FLAG_MUST_PROGRESS;
    if (!reach.opcodes[op] || missing)
      fail_msg("the generator does not write %s (opcode %u), or its flags %x", info->spelling, op, missing);
  }
  assert_int_equal(reach.predicates, (1U << (PREDICATE_COUNT + 16)) - 1);
  // A statepoint needs a collector, and comes only from seeds.
  assert_int_equal(reach.calls | 1U << CALL_RELOCATE | 1U << CALL_STATEPOINT, (2U << SCALABLE_SPLAT) - 1);
  assert_int_equal(reach.kinds, (2U << TYPE_FOREIGN) - 1);
  assert_true(reach.has_vector && reach.has_scalable && reach.has_address_space);
  assert_int_equal(reach.float_widths & 0x16, 0x16); // half, float and double
}

static const char host[] = "define ptr @f(i32 %n, float %x, i1 %c, ptr %p) {\n"
                           "entry:\n  %a = load i32, ptr %p, align 4\n  %q = load ptr, ptr %p, align 8\n"
                           "  %y = fadd float %x, %x\n  store ptr %q, ptr %p, align 8\n  br label %loop\n"
                           "loop:\n  %r = call ptr @get(i32 %a, float %y)\n  br i1 %c, label %loop, label %end\n"
                           "end:\n  ret ptr %r\n}\n";

static bool is_written(size_t row, Random *random) {
  bool found = false;
  for (unsigned i = 0; i < 8 && !found; i++) {
    Pool pool = {0};
    Sketch s;
    assert_true(sketch_read(&s, &pool, host));
    Grower g = grower_for(&s, random, llvm_major_version());
    Module *module = sketch_decorate_with(&g, decoration_of(row)) ? read_back(&pool, &s) : NULL;
    for (const char *at = module ? module->text : ""; *at && !found; at = token_end(at))
      found = attribute_is(at, attribute_table[row].name) ||
              (starts_with(at, "!\"") && attribute_is(at + 2, attribute_table[row].name));
    module_free(module);
    sketch_free(&s);
    pool_free(&pool);
  }
  return found;
}

static void it_writes_every_attribute_that_has_a_meaning(void **state) {
  (void)state;
  // LLVM 22 respells the first. The others need a collector, a coroutine, an intrinsic or a second function.
  static const char excused[] = "nocapture\t!callees\t!callback\t!nofree\t\"alloc-variant-zeroed\"";
  Random random = {2};
  for (size_t row = 0; attribute_table[row].flag != FLAG_NUW; row++) {
    const AttributeInfo *info = &attribute_table[row];
    if (strcmp(info->name, "sret") == 0)
      continue; // it needs a function with no result
    bool has_meaning = info->traits & (MAKES_POISON | MAKES_UB | ALLOWS_CHOICE);
    if ((has_meaning || decoration_of(row).sites) && !words_contain(excused, info->name, strlen(info->name)) &&
        !is_written(row, &random))
      fail_msg("the generator does not write %s", info->name);
  }
  for (const AttributeInfo *info = attribute_info("nuw"); info <= attribute_info("fast"); info++) {
    bool is_flag = info->flag & FLAGS_ACCESS;
    for (const char *const *flag = sketch_flags; *flag; flag++)
      is_flag |= strcmp(*flag, info->name) == 0;
    assert_true(is_flag);
  }
}

static void the_systematic_stage_has_every_small_graph(void **state) {
  (void)state;
  static const char *const wanted[] = {
      "  %v2 = xor i8 %v3, -1\n  %v4 = and i8 %v2, %v3\n",
      "  %v2 = icmp slt i8 %v3, %v4\n  %v5 = select i1 %v2, i8 %v4, i8 %v3\n",
      "  %v2 = sext i8 %v3 to i16\n  %v4 = call i16 @llvm.bswap.i16(i16 %v2)\n",
  };
  unsigned found[COUNT_OF(wanted)] = {0}, graphs = 0;
  Random random = {3};
  Pool pool = {0};
  for (uint64_t place = 0; place < graph_places(2); place++) {
    Sketch s;
    sketch_begin(&s, &pool, 0);
    Grower g = {&s, &random, llvm_major_version(), .bits = 8};
    if (graph_add(&g, 2, place).local) {
      Buffer text = {0};
      VEC_EACH (line, &s.lines)
        line->flags = 0;
      sketch_write_function(&text, &s, "f");
      for (size_t i = 0; i < COUNT_OF(wanted); i++)
        found[i] += strstr(text.items, wanted[i]) != NULL;
      graphs++;
      vec_free(&text);
    }
    sketch_free(&s);
  }
  print_message("%u graphs of two nodes\n", graphs);
  for (size_t i = 0; i < COUNT_OF(wanted); i++)
    assert_true(found[i]);
  uint64_t places[MAX_GRAPH_NODES] = {0};
  for (unsigned i = 0; i < 300; i++) {
    Sketch s;
    sketch_enumerate(&s, &pool, &random, llvm_major_version(), places, true);
    assert_true(is_valid(&s));
    sketch_free(&s);
  }
  pool_free(&pool);
}

typedef struct {
  unsigned inputs, mutants, invalid;
} MutantCounts;

static void try_input(const char *input, Random *random, MutantCounts *counts) {
  Pool pool = {0};
  Error error;
  Sketch s;
  Sketches near = {0};
  Module *original = read_printed_module(&pool, input, &error);
  if (!sketch_read(&s, &pool, input))
    fail_msg("it cannot be read:\n%s", input);
  Module *again = read_back(&pool, &s);
  if (!original || !again || function_size(*original->functions.items) != function_size(*again->functions.items) ||
      (!strstr(input, "blockaddress") && !functions_same(*original->functions.items, *again->functions.items)))
    fail_msg("it comes back as another function:\n%s", input);
  for (unsigned i = 0; i < MUTANTS_EACH; i++) {
    vec_extend(&near, i + 1);
    sketch_copy(&vec_last(&near), &s);
    sketch_mutate(&vec_last(&near), i ? near.items : NULL, random, llvm_major_version());
  }
  if (counts->inputs++ % 32 == 0) {
    sketch_add_smaller(&near, &s, random);
    sketch_add_variants(&near, &s, random, llvm_major_version());
  }
  VEC_EACH (mutant, &near) {
    counts->mutants++;
    counts->invalid += !is_valid(mutant);
    sketch_free(mutant);
  }
  vec_free(&near);
  sketch_free(&s);
  module_free(original);
  module_free(again);
  pool_free(&pool);
}

static void any_function_goes_in_whole_and_stays_valid(void **state) {
  (void)state;
  StringList files = {0}, inputs = {0};
  Reader reader = {.trusted = true};
  Random random = {4};
  Error error;
  MutantCounts counts = {0};
  assert_true(folder_list(WIDEN_SOURCE "/corpus/seeds", &files, &error));
  vec_push(&files, copy_string(WIDEN_SOURCE "/tests/programs/unmodelled.ll"));
  VEC_EACH (file, &files)
    assert_true(seed_file_read(&inputs, &reader, *file, true, &error));
  VEC_EACH (input, &inputs)
    try_input(*input, &random, &counts);
  print_message("%u of %u mutants are invalid\n", counts.invalid, counts.mutants);
  assert_in_range(counts.invalid, 0, counts.mutants / 50);
  string_list_free(&files);
  string_list_free(&inputs);
}

static char *text_of(const Sketch *s) {
  Buffer text = {0};
  sketch_write_function(&text, s, "f");
  return text.items;
}

// Frees them. Each must be valid.
static unsigned count_with(Sketches *sketches, const char *wanted, const char *unwanted) {
  unsigned count = 0;
  VEC_EACH (s, sketches) {
    char *text = text_of(s);
    assert_true(is_valid(s));
    count += strstr(text, wanted) && !strstr(text, unwanted);
    free(text);
    sketch_free(s);
  }
  vec_free(sketches);
  return count;
}

static void it_writes_every_way_of_leaving_a_block(void **state) {
  (void)state;
  static const char *const wanted[] = {"switch ", "indirectbr ", "callbr ", "landingpad ", "catchpad ", "musttail "};
  unsigned found[COUNT_OF(wanted)] = {0};
  Random random = {5};
  for (unsigned i = 0; i < INVENTIONS; i++) {
    Pool pool = {0};
    Sketch s = {0};
    sketch_invent(&s, &pool, &random, llvm_major_version(), false);
    sketch_mutate(&s, NULL, &random, llvm_major_version());
    char *text = text_of(&s);
    for (size_t k = 0; k < COUNT_OF(wanted); k++)
      found[k] += strstr(text, wanted[k]) && !found[k] && is_valid(&s);
    free(text);
    sketch_free(&s);
    pool_free(&pool);
  }
  for (size_t k = 0; k < COUNT_OF(wanted); k++)
    if (!found[k])
      fail_msg("the generator does not write %s", wanted[k]);
}

static void stripping_takes_loops_and_branches_out(void **state) {
  (void)state;
  static const char input[] =
      "define i8 @f(i8 %x, i1 %c) {\nentry:\n  br label %loop\n"
      "loop:\n  %i = phi i8 [ %x, %entry ], [ %j, %loop ]\n  %j = mul i8 %i, 3\n  br i1 %c, label %loop, label %end\n"
      "end:\n  %r = phi i8 [ %j, %loop ]\n  ret i8 %r\n}\n";
  Random random = {6};
  Pool pool = {0};
  Sketch s;
  assert_true(sketch_read(&s, &pool, input));
  assert_true(sketch_take_one_way(&s, sketch_block_end(&s, 2), 0));
  assert_int_equal(s.lines.count, 3); // a label, the product and the return
  assert_true(is_valid(&s));
  sketch_free(&s);
  unsigned pruned = 0;
  for (unsigned i = 0; i < INVENTIONS / 3; i++) {
    Sketch whole = {0};
    Sketches others = {0};
    sketch_invent(&whole, &pool, &random, llvm_major_version(), false);
    for (uint32_t at = 0; at < 2 * whole.lines.count; at++)
      sketches_keep_if(&others, sketch_take_one_way(sketches_add_copy(&others, &whole), at / 2, at % 2));
    pruned += count_with(&others, "define", "\1");
    sketch_free(&whole);
  }
  assert_true(pruned > 100);
  pool_free(&pool);
}

static void constants_go_to_the_ends_of_their_range(void **state) {
  (void)state;
  static const char input[] = "define i1 @f(i8 %x) {\n  %a = add i8 %x, 3\n  %c = icmp slt i8 %a, %x\n  ret i1 %c\n}\n";
  static const char *const wanted[] = {"add i8 %v1, -128", "add nuw nsw i8 %v1, 127", "i64 %v1, -4611686018427387904",
                                       "icmp sle"};
  Random random = {7};
  Pool pool = {0};
  Sketch s;
  assert_true(sketch_read(&s, &pool, input));
  for (size_t i = 0; i < COUNT_OF(wanted); i++) {
    Sketches variants = {0};
    for (unsigned draw = 0; draw < 10; draw++)
      sketch_add_boundaries(&variants, &s, &random, llvm_major_version(), UINT32_MAX);
    assert_true(count_with(&variants, wanted[i], ", 3\n"));
  }
  sketch_free(&s);
  pool_free(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(it_writes_every_operation_flag_and_type),
                                     cmocka_unit_test(it_writes_every_attribute_that_has_a_meaning),
                                     cmocka_unit_test(the_systematic_stage_has_every_small_graph),
                                     cmocka_unit_test(any_function_goes_in_whole_and_stays_valid),
                                     cmocka_unit_test(it_writes_every_way_of_leaving_a_block),
                                     cmocka_unit_test(stripping_takes_loops_and_branches_out),
                                     cmocka_unit_test(constants_go_to_the_ends_of_their_range)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
