// Printing functions together with whatever they mention.
#include "engine/ir/print.h"
#include "engine/ir/token.h"

typedef struct {
  Pool *pool;
  Map seen;
  Buffer types, globals, trailer; // LLVM wants a type defined before its size is needed
} Mentions;

static void collect(Mentions *mentions, const Module *module, const char *text) {
  IdList pending = {0};
  for (;;) {
    for (const char *at = text, *end; *at; at = end) {
      end = token_end(at);
      Text name = token_is_name(at, end) ? pool_find(mentions->pool, at, (size_t)(end - at)) : 0;
      Text line = name ? map_get(&module->entities, name) : 0;
      if (line && map_add(&mentions->seen, name))
        vec_push(&pending, line);
    }
    if (!pending.count)
      break;
    text = pool_get(mentions->pool, vec_pop(&pending));
    Buffer *unless_type = *text == '!' || starts_with(text, "attributes") ? &mentions->trailer : &mentions->globals;
    buffer_printf(*text == '%' ? &mentions->types : unless_type, "%s\n", text);
  }
  vec_free(&pending);
}

static void mark_defined(Mentions *mentions, const char *name, size_t length) {
  char *token = format_string("@%.*s", (int)length, name);
  map_add(&mentions->seen, pool_string(mentions->pool, token));
  free(token);
}

void ir_print_module(Buffer *out, const NamedFunction *functions, uint32_t count) {
  const Module *module = functions[0].function->module;
  Mentions mentions = {.pool = module->pool};
  Buffer bodies = {0};
  IdList intrinsics = {0};
  for (uint32_t i = 0; i < count; i++) {
    const char *name = functions[i].name ? functions[i].name : pool_get(module->pool, functions[i].function->name);
    mark_defined(&mentions, name, strlen(name));
  }
  for (uint32_t i = 0; i < count; i++) {
    buffer_add_char(&bodies, '\n');
    uint32_t start = bodies.count;
    Printer printer;
    printer_begin(&printer, &bodies, functions[i].function, (PrintStyle){0});
    printer.declarations = &intrinsics;
    print_function(&printer, functions[i].name);
    printer_end(&printer);
    collect(&mentions, functions[i].function->module, bodies.items + start);
  }
  VEC_EACH (intrinsic, &intrinsics) {
    const char *head = pool_get(module->pool, *intrinsic), *name = strchr(head, '@');
    if (map_add(&mentions.seen, pool_intern(module->pool, name, (size_t)(token_end(name) - name))))
      buffer_printf(&mentions.globals, "declare %s\n", head);
  }
  if (module->data_layout)
    buffer_printf(out, "target datalayout = \"%s\"\n", pool_get(module->pool, module->data_layout));
  if (module->triple)
    buffer_printf(out, "target triple = \"%s\"\n", pool_get(module->pool, module->triple));
  if (mentions.types.count || mentions.globals.count)
    buffer_printf(out, "\n%s%s", buffer_string(&mentions.types), buffer_string(&mentions.globals));
  buffer_append(out, bodies.items, bodies.count);
  if (mentions.trailer.count)
    buffer_printf(out, "\n%s", mentions.trailer.items);
  map_free(&mentions.seen);
  vec_free(&mentions.types);
  vec_free(&mentions.globals);
  vec_free(&mentions.trailer);
  vec_free(&bodies);
  vec_free(&intrinsics);
}

void ir_print_alone(Buffer *out, const Function *f) { ir_print_module(out, &(NamedFunction){f, NULL}, 1); }

void ir_print_pair(Buffer *out, const Function *source, const Function *target) {
  ir_print_module(out, (NamedFunction[]){{source, "src"}, {target, "tgt"}}, 2);
}
