// Floating point, aggregates and other address spaces: the interpreter against the encoding, and then both against
// LLVM's InstCombine. The input only seeds the function.
#include "fuzz/harness/harness.h"

#include "engine/ir/print.h"
#include "engine/llvm/reader.h"
#include "fuzz/generate/values.h"

SubjectResult check_values(Harness *harness, const Function *f) {
  Buffer seed = {0}, text = {0};
  Pool pool = {0};
  Error error;
  ir_print_alone(&seed, f);
  generate_values(&text, &(Random){hash_bytes(seed.items, seed.count)});
  Module *module = read_printed_module(&pool, text.items, &error);
  SubjectResult result;
  if (!module) {
    result = checker_fault("a generated function cannot be read", text.items, error.message);
  } else if (!function_semantics_agree(harness, module->functions.items[0], &error)) {
    char *fault = format_string("the interpreter and the encoding disagree %s", error.message);
    result = checker_fault(fault, text.items, text.items);
    free(fault);
  } else {
    result = check_trusted_passes(harness, text.items, "instcombine<no-verify-fixpoint>");
  }
  module_free(module);
  pool_free(&pool);
  vec_free(&seed);
  vec_free(&text);
  return result;
}
