// Contexts and modules.
#include "api/handles.h"

#include "engine/ir/token.h"
#include "engine/llvm/writer.h"
#include "engine/support/file.h"

#include <pthread.h>

// Threads take turns in LLVM: its registry of targets has no lock, and a fork would inherit those that it has, held.
static pthread_mutex_t llvm_turn = PTHREAD_MUTEX_INITIALIZER;

const char *widen_version(void) { return WIDEN_VERSION; }
const char *widen_error(const WidenContext *context) { return context->error.message; }

WidenContext *widen_context_new(void) {
  WidenContext *context = NEW(WidenContext, 1);
  context->promote = (PromoteOptions){.passes = PASSES_IR, .lower = true};
  return context;
}

void widen_context_free(WidenContext *context) {
  if (!context)
    return;
  checker_free(context->checker);
  pool_free(&context->pool);
  free(context->cache_folder);
  free(context);
}

static bool set_switch(bool *flag, const char *value, Error *error) {
  if (strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
    return fail(error, "a switch takes 0 or 1, not '%s'", value);
  *flag = *value == '1';
  return true;
}

static bool set_confirming(WidenContext *context, Confirming meant, const char *value) {
  bool is_on;
  if (!set_switch(&is_on, value, &context->error))
    return false;
  if (is_on || context->check.confirming == meant)
    context->check.confirming = is_on ? meant : CONFIRM_COMMITS;
  return true;
}

static bool set_number(WidenContext *context, const char *name, const char *value) {
  if (strcmp(name, "quick") == 0)
    return set_confirming(context, CONFIRM_NOTHING, value);
  if (strcmp(name, "confirm") == 0)
    return set_confirming(context, CONFIRM_EVERYTHING, value);
  if (strcmp(name, "stress") == 0)
    return set_switch(&context->promote.stress, value, &context->error);
  if (strcmp(name, "paranoid") == 0)
    return set_switch(&context->check.paranoid, value, &context->error);
  if (strcmp(name, "equivalent") == 0)
    return set_switch(&context->check.equivalent, value, &context->error);
  Bits number = 0;
  const char *end = parse_bits(value, &number);
  bool is_budget = strcmp(name, "budget") == 0;
  if (!is_budget && strcmp(name, "unroll") != 0)
    return fail(&context->error, "unknown option '%s'", name);
  if (!end || *end || number > (is_budget ? UINT32_MAX : MAX_ITERATIONS))
    return fail(&context->error, "'%s' is no value for %s", value, name);
  if (is_budget)
    context->check.budget = (uint64_t)number;
  else
    context->check.iterations = (unsigned)number;
  return true;
}

bool widen_set_option(WidenContext *context, const char *name, const char *value) {
  checker_free(context->checker);
  context->checker = NULL;
  if (strcmp(name, "passes") == 0) {
    unsigned passes;
    if (!passes_parse(value, &passes, &context->error))
      return false;
    context->promote.passes = passes;
  } else if (strcmp(name, "target") == 0) {
    if (!target_named(value))
      return fail(&context->error, "unknown target '%s'", value);
    context->promote.target = context->reader.target = target_named(value);
  } else if (strcmp(name, "cache") == 0) {
    if (!folder_create(value, &context->error))
      return false;
    free(context->cache_folder);
    context->check.cache_folder = context->cache_folder = copy_string(value);
  } else {
    return set_number(context, name, value);
  }
  return true;
}

static WidenModule *wrap(WidenContext *context, Module *module) {
  if (!module && context->error.line)
    error_format(&context->error, "line %u: %s", context->error.line, context->error.message);
  context->error.line = 0;
  if (!module)
    return NULL;
  WidenModule *wrapped = NEW(WidenModule, 1);
  *wrapped = (WidenModule){context, module, NEW(WidenFunction, module->functions.count)};
  for (uint32_t i = 0; i < module->functions.count; i++)
    wrapped->functions[i] =
        (WidenFunction){wrapped, module->functions.items[i],
                        token_unquote(pool_get(module->pool, module->functions.items[i]->name)), false};
  return wrapped;
}

WidenModule *widen_read(WidenContext *context, const void *data, size_t size) {
  if (size > (size_t)MAX_FILE_MEGABYTES << 20) {
    error_format(&context->error, "larger than the limit of %d MiB", MAX_FILE_MEGABYTES);
    return NULL;
  }
  pthread_mutex_lock(&llvm_turn);
  Module *module = reader_read(&context->reader, &context->pool, data, size, &context->error);
  reader_close(&context->reader); // its child would die with this thread, which the context may outlive
  pthread_mutex_unlock(&llvm_turn);
  return wrap(context, module);
}

WidenModule *widen_read_file(WidenContext *context, const char *path) {
  Buffer source = {0};
  WidenModule *module =
      file_read(path, &source, &context->error) ? widen_read(context, source.items, source.count) : NULL;
  vec_free(&source);
  return module;
}

void widen_module_free(WidenModule *module) {
  if (!module)
    return;
  for (uint32_t i = 0; i < module->module->functions.count; i++)
    free(module->functions[i].name);
  module_free(module->module);
  free(module->functions);
  free(module);
}

size_t widen_function_count(const WidenModule *module) { return module ? module->module->functions.count : 0; }
WidenFunction *widen_function_at(const WidenModule *module, size_t index) {
  return index < widen_function_count(module) ? &module->functions[index] : NULL;
}
const char *widen_function_name(const WidenFunction *function) { return function ? function->name : NULL; }

WidenFunction *widen_function_named(const WidenModule *module, const char *name) {
  for (size_t i = 0; i < widen_function_count(module); i++)
    if (strcmp(module->functions[i].name, name) == 0)
      return &module->functions[i];
  if (module)
    error_format(&module->context->error, "no function named @%s is defined", name);
  return NULL;
}

char *widen_module_print(const WidenModule *module) {
  if (!module)
    return NULL;
  StringList bodies = {0};
  Buffer text = {0}, printed = {0};
  for (size_t i = 0; i < widen_function_count(module); i++) {
    Buffer body = {0};
    if (module->functions[i].is_promoted)
      write_body(&body, module->functions[i].function);
    vec_push(&bodies, body.items);
  }
  write_module(&text, module->module, bodies.items);
  pthread_mutex_lock(&llvm_turn);
  bool is_valid = write_through_llvm(&printed, text.items, "", false, &module->context->error);
  pthread_mutex_unlock(&llvm_turn);
  string_list_free(&bodies);
  vec_free(&text);
  return is_valid ? buffer_release(&printed) : NULL;
}
