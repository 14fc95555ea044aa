// Modules.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

#include <llvm-c/TargetMachine.h>

static void name_global(Importer *importer, LLVMValueRef global, const char *line) {
  const char *name = token_find(line, "@");
  map_put(&importer->global_names, key_pointer(global),
          pool_intern(importer->module->pool, name, (size_t)(token_end(name) - name)));
}

static void import_surroundings(Module *module, LLVMModuleRef source) {
  size_t length;
  const char *assembly = LLVMGetModuleInlineAsm(source, &length);
  char *triple = LLVMNormalizeTargetTriple(LLVMGetTarget(source));
  module->assembly = pool_intern(module->pool, assembly, length);
  module->triple = pool_string(module->pool, LLVMGetTarget(source));
  module->normal_triple = module->triple ? pool_string(module->pool, triple) : 0;
  LLVMDisposeMessage(triple);
}

Module *import_module(LLVMModuleRef source, Pool *pool) {
  Module *module = module_new(pool);
  Importer importer = {
      .module = module, .context = LLVMGetModuleContext(source), .layout = LLVMGetModuleDataLayout(source)};
  char *printed = LLVMPrintModuleToString(source);
  module->text = copy_string(printed);
  LLVMDisposeMessage(printed);
  import_surroundings(module, source);
  Text unsupported = import_layout(&importer, LLVMGetDataLayoutStr(source));
  listing_build(&importer.listing, module);

  const char **line = importer.listing.globals.items;
  for (LLVMValueRef global = LLVMGetFirstGlobal(source); global; global = LLVMGetNextGlobal(global))
    name_global(&importer, global, *line++);
  line = importer.listing.functions.items;
  for (LLVMValueRef f = LLVMGetFirstFunction(source); f; f = LLVMGetNextFunction(f))
    name_global(&importer, f, *line++);

  import_definitions(&importer, source);
  line = importer.listing.functions.items;
  for (LLVMValueRef f = LLVMGetFirstFunction(source); f; f = LLVMGetNextFunction(f), line++) {
    if (LLVMIsDeclaration(f))
      continue;
    vec_push(&module->functions, import_function(&importer, f, *line));
  }
  if (importer.listing.is_misread)
    unsupported = pool_string(pool, "an attribute that LLVM prints in a way that is not known");
  VEC_EACH (f, &module->functions)
    (*f)->unsupported = unsupported;
  listing_free(&importer.listing);
  map_free(&importer.global_names);
  map_free(&importer.global_indices);
  map_free(&importer.type_indices);
  map_free(&importer.fixed_structures);
  map_free(&importer.index_widths);
  map_free(&importer.unstable_spaces);
  map_free(&importer.library_functions);
  map_free(&importer.values);
  map_free(&importer.named);
  vec_free(&importer.types);
  return module;
}
