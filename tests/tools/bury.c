// Buries a function's instructions among harmless ones, as a reducer meets them: bury FILE SEED [INSTRUCTIONS]
#include "engine/ir/print.h"
#include "engine/llvm/reader.h"
#include "engine/support/random.h"

#include <stdio.h>

static Value insert(Function *f, Value before, Operation operation, Value a, Value b) {
  Value v = ir_create(f, operation, (Value[]){a, b}, b ? 2 : 1);
  char *name = format_string("filler%u", v);
  Text text = pool_string(ir_pool(f), name);
  ir_edit(f, v)->spelling.name = text;
  ir_link_after(f, v, ir_previous(f, before));
  free(name);
  return v;
}

// A load, some arithmetic on it, and a store.
static void add_filler(Function *f, Value before, Value memory, Random *random) {
  static const Opcode operations[] = {OP_ADD, OP_XOR, OP_MUL, OP_OR, OP_SUB};
  Type type = type_int(32);
  Value value = insert(f, before, operation_of(OP_LOAD, type), memory, 0), first = value;
  for (unsigned i = 2 + random_below(random, 4); i--;)
    value = insert(f, before, operation_of(operations[random_below(random, COUNT_OF(operations))], type), value,
                   random_percent(random, 70) ? ir_int(f, type, 3 + random_below(random, 900)) : first);
  insert(f, before, operation_of(OP_STORE, (Type){0}), value, memory);
}

int main(int count, char **words) {
  Pool pool = {0};
  Error error = {.message = "usage: bury FILE SEED [INSTRUCTIONS]"};
  Module *module = count >= 3 ? reader_read_file(&(Reader){.trusted = true}, &pool, words[1], &error) : NULL;
  if (!module) {
    fprintf(stderr, "%s\n", error.message);
    return 2;
  }
  Function *f = module->functions.items[0];
  Random random = {strtoull(words[2], NULL, 10)};
  Value memory = ir_add_argument(f, type_ptr(module->pointer_bits), 0);
  for (uint32_t own = f->nodes.count, wanted = count > 3 ? (uint32_t)strtoul(words[3], NULL, 10) : 200;
       function_size(f) < wanted;) {
    Value before = random_below(&random, own);
    if (ir_is_placed(f, before) && ir_op(f, before) != OP_PHI)
      add_filler(f, before, memory, &random);
  }
  Buffer text = {0};
  ir_print_alone(&text, f);
  fputs(text.items, stdout);
  vec_free(&text);
  module_free(module);
  pool_free(&pool);
  return 0;
}
