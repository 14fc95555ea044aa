// Creating, copying and freeing modules and functions.
#include "engine/ir/ir.h"

Module *module_new(Pool *pool) {
  Module *module = NEW(Module, 1);
  module->pool = pool;
  module->pointer_bits = 64;
  return module;
}

Module *module_clone_header(const Module *module) {
  Module *copy = module_new(module->pool);
  copy->triple = module->triple;
  copy->data_layout = module->data_layout;
  copy->normal_triple = module->normal_triple;
  copy->normal_layout = module->normal_layout;
  copy->assembly = module->assembly;
  vec_assign(&copy->definitions, &module->definitions);
  map_assign(&copy->definition_places, &module->definition_places);
  copy->pointer_bits = module->pointer_bits;
  copy->big_endian = module->big_endian;
  vec_assign(&copy->globals, &module->globals);
  map_assign(&copy->entities, &module->entities);
  return copy;
}

void module_free(Module *module) {
  if (!module)
    return;
  VEC_EACH (function, &module->functions)
    function_free(*function);
  vec_free(&module->functions);
  vec_free(&module->globals);
  map_free(&module->entities);
  vec_free(&module->definitions);
  map_free(&module->definition_places);
  free(module->text);
  free(module);
}

Function *module_find(const Module *module, const char *name) {
  Text wanted = pool_find(module->pool, name, strlen(name));
  VEC_EACH (function, &module->functions)
    if ((*function)->name == wanted)
      return *function;
  return NULL;
}

Function *function_new(Module *module, const char *name, Type return_type) {
  Function *f = NEW(Function, 1);
  f->module = module;
  f->name = pool_string(module->pool, name);
  f->return_type = return_type;
  vec_reserve(&f->nodes, 64);
  vec_reserve(&f->uses, 128);
  vec_extend(&f->nodes, 1);
  vec_extend(&f->order, 1);
  vec_extend(&f->uses, 1);
  return f;
}

void function_assign(Function *f, const Function *from) {
  Function own = *f;
  *f = *from;
  f->arguments = own.arguments;
  f->blocks = own.blocks;
  f->nodes = own.nodes;
  f->uses = own.uses;
  f->order = own.order;
  f->constants = own.constants;
  f->journal = own.journal;
  vec_assign(&f->arguments, &from->arguments);
  vec_assign(&f->blocks, &from->blocks);
  vec_assign(&f->nodes, &from->nodes);
  vec_assign(&f->uses, &from->uses);
  vec_assign(&f->order, &from->order);
  map_assign(&f->constants, &from->constants);
}

Function *function_clone(const Function *f) {
  Function *copy = NEW(Function, 1);
  function_assign(copy, f);
  return copy;
}

void function_free(Function *f) {
  if (!f)
    return;
  vec_free(&f->arguments);
  vec_free(&f->blocks);
  vec_free(&f->nodes);
  vec_free(&f->uses);
  vec_free(&f->order);
  vec_free(&f->journal.nodes);
  vec_free(&f->journal.uses);
  map_free(&f->constants);
  free(f);
}

uint32_t function_size(const Function *f) {
  uint32_t size = 0;
  VEC_EACH (node, &f->nodes)
    size += node->state == NODE_PLACED;
  return size;
}

unsigned features_named(const char *list) {
  unsigned features = 0;
  for (const char *at = list; *at && *at != '"'; at += strcspn(at, ",\""), at += *at == ',') {
    size_t length = strcspn(at, ",\"");
    if (words_contain("+neon", at, length))
      features |= FEATURE_NEON;
    if (words_contain("+m\t+zmmul", at, length))
      features |= FEATURE_MUL;
  }
  return features;
}
