// The fuzzers' input format.
#include "fuzz/generate/genome.h"

#include "engine/ir/print.h"
#include "engine/ir/same.h"
#include "engine/ir/verify.h"
#include "engine/llvm/reader.h"

#include "tests/unit/unit.h"

enum { STRINGS = 3000 };

static uint64_t decode_and_verify(const Genome *genome, bool through_llvm) {
  Pool pool = {0};
  Module *module = generated_module(&pool, genome_target(genome));
  Function *f = genome_decode(genome, module, "f", (Dialect){0});
  Buffer text = {0};
  Error error;
  if (!ir_verify(f, &error))
    fail_msg("%s", error.message);
  ir_print_alone(&text, f);
  Module *again = through_llvm ? read_printed_module(&pool, text.items, &error) : NULL;
  if (through_llvm && !again)
    fail_msg("%s\n%s", error.message, text.items);
  if (again && !functions_same(f, again->functions.items[0]))
    fail_msg("it reads back as another function\n%s", text.items);
  uint64_t hash = hash_bytes(text.items, text.count);
  vec_free(&text);
  module_free(again);
  function_free(f);
  module_free(module);
  pool_free(&pool);
  return hash;
}

enum { FIRST_TARGETS = 5 };

// If the sum changes, stored corpora have changed their meaning: that needs a new version, not a new sum.
static void every_string_decodes_as_version_1_did(void **state) {
  (void)state;
  Random random = {1};
  uint64_t sum = 0;
  for (unsigned i = 0; i < STRINGS; i++) {
    uint8_t bytes[MAX_GENOME_BYTES + 40];
    size_t size = random_below(&random, i % 4 ? 200 : sizeof bytes);
    for (size_t k = 0; k < size; k++)
      bytes[k] = (uint8_t)random_next(&random);
    if (size > 1)
      bytes[1] %= 128 + FIRST_TARGETS; // beyond that, later targets have their places
    Genome genome;
    genome_read(&genome, bytes, size);
    sum += decode_and_verify(&genome, true);
  }
  assert_int_equal(sum, 0xDAC173D60A155654U);
}

static void mutants_are_valid_and_survive_storage(void **state) {
  (void)state;
  Random random = {2};
  Genome genome = {0}, mate, stored;
  uint8_t bytes[MAX_GENOME_BYTES];
  for (unsigned i = 0; i < STRINGS; i++) {
    genome_invent(&mate, &random);
    if (i % 3 == 2)
      genome_cross(&genome, &mate, &random);
    else
      genome_mutate(&genome, &random);
    genome_read(&stored, bytes, genome_write(&genome, bytes, sizeof bytes));
    assert_int_equal(decode_and_verify(&stored, false), decode_and_verify(&genome, false));
  }
}

static void encoding_keeps_operations_flags_and_constants(void **state) {
  (void)state;
  Pool pool = {0};
  Error error;
  Genomes genomes = {0};
  Buffer text = {0};
  Module *source = read_printed_module(&pool,
                                       "define i64 @f(ptr %p) {\n %x = load i24, ptr %p\n %y = mul nsw i24 %x, -77\n "
                                       "%z = sext i24 %y to i64\n %m = and i64 %z, 1099511627775\n ret i64 %m\n}",
                                       &error);
  genome_encode(source->functions.items[0], &genomes);
  assert_int_equal(genomes.count, 1);
  Module *module = generated_module(&pool, genome_target(genomes.items));
  vec_push(&module->functions, genome_decode(genomes.items, module, "f", (Dialect){0}));
  ir_display_function(&text, module->functions.items[0]);
  assert_non_null(strstr(text.items, "= mul nsw i24 %v3, -77\n"));
  assert_non_null(strstr(text.items, "= sext i24 %v5 to i64\n"));
  assert_non_null(strstr(text.items, "= and i64 %v6, 1099511627775\n"));
  vec_free(&text);
  vec_free(&genomes);
  module_free(module);
  module_free(source);
  pool_free(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_string_decodes_as_version_1_did),
                                     cmocka_unit_test(mutants_are_valid_and_survive_storage),
                                     cmocka_unit_test(encoding_keeps_operations_flags_and_constants)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
