// Prints generated functions as one module: generate TARGET SEED COUNT [LLVM_VERSION | scalar]
#include "engine/ir/print.h"
#include "fuzz/generate/genome.h"

#include <stdio.h>

int main(int count, char **words) {
  const Target *target = count >= 4 ? target_named(words[1]) : NULL;
  if (!target) {
    fputs("usage: generate TARGET SEED COUNT [LLVM_VERSION | scalar]\n", stderr);
    return 2;
  }
  Pool pool = {0};
  Module *module = generated_module(&pool, target);
  Random random = {strtoull(words[2], NULL, 10)};
  // The scalar functions are those that a campaign gives to --mir.
  bool is_scalar = count > 4 && strcmp(words[4], "scalar") == 0;
  Dialect dialect = {count > 4 ? (unsigned)strtoul(words[4], NULL, 10) : 0, is_scalar, is_scalar};
  VEC(NamedFunction) functions = {0};
  for (unsigned long i = 0, wanted = strtoul(words[3], NULL, 10); i < MAX(wanted, 1); i++) {
    Genome genome;
    char *name = format_string("f%lu", i);
    genome_invent(&genome, &random);
    vec_push(&module->functions, genome_decode(&genome, module, name, dialect));
    vec_push(&functions, (NamedFunction){vec_last(&module->functions), NULL});
    free(name);
  }
  Buffer text = {0};
  ir_print_module(&text, functions.items, functions.count);
  fputs(text.items, stdout);
  vec_free(&text);
  vec_free(&functions);
  module_free(module);
  pool_free(&pool);
  return 0;
}
