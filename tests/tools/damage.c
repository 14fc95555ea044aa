// Prints a module with one small change to its first function: damage FILE SEED
#include "fuzz/harness/damage.h"
#include "engine/ir/same.h"
#include "engine/ir/verify.h"
#include "engine/llvm/reader.h"
#include "engine/llvm/writer.h"

#include <stdio.h>

enum { ATTEMPTS = 100 };

static char *damaged_body(const Function *f, Random *random) {
  Buffer body = {0};
  for (unsigned i = 0; i < ATTEMPTS && !body.count; i++) {
    Function *copy = function_clone(f);
    damage(copy, random);
    if (ir_verify(copy, &(Error){0}) && !functions_same(f, copy))
      write_body(&body, copy);
    function_free(copy);
  }
  return body.items;
}

int main(int count, char **words) {
  Pool pool = {0};
  Error error = {.message = "usage: damage FILE SEED"};
  Module *module = count == 3 ? reader_read_file(&(Reader){.trusted = true}, &pool, words[1], &error) : NULL;
  if (!module || !module->functions.count) {
    fprintf(stderr, "%s\n", module ? "no function" : error.message);
    return 2;
  }
  char **bodies = NEW(char *, module->functions.count);
  Buffer text = {0};
  bodies[0] = damaged_body(module->functions.items[0], &(Random){strtoull(words[2], NULL, 10)});
  write_module(&text, module, bodies);
  fputs(text.items, stdout);
  int status = bodies[0] ? 0 : 1;
  free(bodies[0]);
  free((void *)bodies);
  vec_free(&text);
  module_free(module);
  pool_free(&pool);
  return status;
}
