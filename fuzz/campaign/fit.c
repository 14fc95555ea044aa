#include "fuzz/campaign/fit.h"

#include "engine/ir/print.h"
#include "engine/llvm/reader.h"
#include "fuzz/reduce/edit.h"

static void turn_allocas_into_arguments(Function *f) {
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    const Operation *operation = ir_operation(f, v);
    if (operation_calls(operation, CALL_LIFETIME_START) || operation_calls(operation, CALL_LIFETIME_END))
      ir_erase(f, v);
    else if (operation->op == OP_ALLOCA && type_is_default_pointer(operation->type))
      replace_value(f, v, ir_add_argument(f, ir_type(f, v), 0));
  }
}

// LLVM's parser puts each function and each call into the program's address space.
static Module *read_back(Module *module) {
  VEC(NamedFunction) functions = {0};
  Buffer text = {0};
  VEC_EACH (f, &module->functions)
    vec_push(&functions, (NamedFunction){*f, NULL});
  ir_print_module(&text, functions.items, functions.count);
  Module *read = read_printed_module(module->pool, text.items, &(Error){0});
  vec_free(&functions);
  vec_free(&text);
  if (!read)
    return module;
  module_free(module);
  return read;
}

Module *module_fit_to_layout(Module *module) {
  const char *layout = pool_get(module->pool, module->data_layout);
  bool moves_stack = strstr(layout, "-A"), moves_code = strstr(layout, "-P");
  VEC_EACH (f, &module->functions)
    if (moves_stack)
      turn_allocas_into_arguments(*f);
  return moves_code ? read_back(module) : module;
}
