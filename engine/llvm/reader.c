#include "engine/llvm/reader.h"

#include "engine/llvm/import.h"
#include "engine/llvm/listing.h"
#include "engine/llvm/newer.h"
#include "engine/llvm/parse.h"
#include "engine/llvm/registry.h"
#include "engine/llvm/tidy.h"
#include "engine/support/file.h"

#include <llvm-c/Analysis.h>

enum { TASTING_SECONDS = 300, TASTING_MEGABYTES = 16384 };

// The reply is empty for a valid module, and otherwise an Error.
static void taste(void *state, const Buffer *request, Buffer *reply) {
  (void)state;
  Error error = {0};
  process_limit_memory(TASTING_MEGABYTES);
  LLVMModuleRef module = llvm_parse(request->items, request->count, &error);
  if (!module || !llvm_verify(module, &error))
    buffer_append(reply, &error, sizeof error);
  llvm_dispose(module);
}

static bool survives_tasting(Reader *reader, const Buffer *source, Error *error) {
  Buffer reply = {0};
  reader->taster.serve = taste;
  ProcessEnd end = server_ask(&reader->taster, source, &reply, TASTING_SECONDS);
  bool valid = end == PROCESS_SUCCEEDED && !reply.count;
  const char *said = buffer_string(&reply);
  if (end == PROCESS_SUCCEEDED && !valid)
    memcpy(error, said, sizeof *error);
  else if (strstr(said, "Broken module found") || strstr(said, "Broken function found"))
    error_format(error, "invalid IR: %s", said);
  else if (strstr(said, "LLVM ERROR: "))
    error_format(error, "LLVM cannot read it: %s", strstr(said, "LLVM ERROR: ") + strlen("LLVM ERROR: "));
  else if (!valid)
    error_format(error, "LLVM's reader %s on it: the file is damaged, or nested too deeply",
                 end == PROCESS_TIMED_OUT ? "hangs" : "crashes");
  vec_free(&reply);
  return valid;
}

static bool is_verifier_error(const Error *error) { return starts_with(error->message, "invalid IR"); }

static LLVMModuleRef parse_valid(Reader *reader, const Buffer *source, Error *error) {
  LLVMModuleRef parsed = reader->trusted || survives_tasting(reader, source, error)
                             ? llvm_parse(source->items, source->count, error)
                             : NULL;
  if (parsed && (!reader->trusted || llvm_verify(parsed, error)))
    return parsed;
  llvm_dispose(parsed);
  if (is_verifier_error(error) && !is_bitcode(source))
    error->line = locate_verifier_error(source->items, error->message);
  return NULL;
}

// For text that the linked LLVM cannot read as it is.
static LLVMModuleRef parse_foreign(Reader *reader, const Buffer *source, Error *error) {
  Buffer text = {0};
  respell_newer(&text, source->items);
  LLVMModuleRef parsed = strcmp(text.items, source->items) != 0 ? parse_valid(reader, &text, error) : NULL;
  Error latest = *error;
  while (!parsed && reader->lost && salvage_text(&text, &latest, reader->lost))
    parsed = parse_valid(reader, &text, &latest);
  vec_free(&text);
  return parsed;
}

static void refine_error(const Buffer *source, Error *error) {
  unsigned line = is_bitcode(source) ? 0 : error->line;
  if (!is_verifier_error(error) && is_bitcode(source))
    error_format(error, "bitcode that is damaged, or newer than LLVM %d: %s", LLVM_VERSION_MAJOR, error->message);
  else if (!is_verifier_error(error))
    explain_parse_error(source->items, error);
  error->message[strcspn(error->message, "\n")] = 0;
  error->line = line;
}

static char *layout_for(const Reader *reader, const char *triple) {
  if (reader->layout || (!*triple && reader->keeps_no_target))
    return copy_string(reader->layout && *reader->layout ? reader->layout : "e");
  const Target *target = *triple ? target_for_triple(triple) : target_default();
  if (reader->target && strcmp(triple, reader->target->triple) == 0)
    target = reader->target;
  if (target && (!*triple || strcmp(triple, target->triple) == 0))
    return copy_string(target->data_layout);
  return llvm_data_layout(triple);
}

// The triple that replaces a file's own, or NULL.
static const char *overriding_triple(const Reader *reader, const char *own) {
  if (reader->target && reader->target->is_foreign)
    return strcmp(own, reader->target->triple) != 0 ? reader->target->triple : NULL;
  if (reader->target)
    return target_for_triple(own) != reader->target ? reader->target->triple : NULL;
  return reader->triple && strcmp(reader->triple, own) != 0 ? reader->triple : NULL;
}

// Default alignments are settled while parsing, so the layout must be there by then. It takes no line of its own.
static bool supply_data_layout(const Reader *reader, Buffer *source, Error *error) {
  char *triple = find_target_string(source->items, "triple");
  const char *own = triple ? triple : "", *other = overriding_triple(reader, own), *effective = other ? other : own;
  bool replaces = reader->layout || (other && reader->target && reader->target->is_foreign);
  for (char *line = source->items; replaces && *line; line += next_line(line) - line)
    if (starts_with(line, "target datalayout"))
      *line = ';';
  char *present = find_target_string(source->items, "datalayout");
  char *layout = present ? NULL : layout_for(reader, effective);
  bool known =
      present || layout || fail(error, "there is no data layout, and LLVM does not know the triple %s", effective);
  if (layout) {
    Buffer completed = {0};
    buffer_printf(&completed, "target datalayout = \"%s\" ", layout);
    buffer_append(&completed, source->items, source->count);
    vec_free(source);
    *source = completed;
  }
  free(present);
  free(triple);
  free(layout);
  return known;
}

static void settle_target(const Reader *reader, LLVMModuleRef module) {
  const char *triple = overriding_triple(reader, LLVMGetTarget(module));
  bool had_triple = *LLVMGetTarget(module);
  if (triple)
    LLVMSetTarget(module, triple);
  if (triple && reader->target) {
    if (had_triple || reader->target->is_foreign ||
        8 * LLVMPointerSize(LLVMGetModuleDataLayout(module)) != reader->target->pointer_bits)
      LLVMSetDataLayout(module, reader->target->data_layout);
  }
  char *layout = *LLVMGetDataLayoutStr(module) ? NULL : layout_for(reader, LLVMGetTarget(module));
  if (layout)
    LLVMSetDataLayout(module, layout);
  free(layout);
}

static bool within_limits(const Module *module, Error *error) {
  VEC_EACH (f, &module->functions)
    if ((*f)->nodes.count > MAX_FUNCTION_INSTRUCTIONS && function_size(*f) > MAX_FUNCTION_INSTRUCTIONS)
      return fail(error, "@%s has more than the limit of %d instructions", ir_text(*f, (*f)->name),
                  MAX_FUNCTION_INSTRUCTIONS);
  return true;
}

static Module *read_source(Reader *reader, Pool *pool, Buffer *source, Error *error) {
  if (reader->source)
    buffer_truncate(reader->source, 0);
  if (!is_bitcode(source) && !(tidy_source(source, error) && supply_data_layout(reader, source, error)))
    return NULL;
  LLVMModuleRef parsed = parse_valid(reader, source, error);
  if (!parsed && error->line && !is_bitcode(source))
    parsed = parse_foreign(reader, source, error);
  if (!parsed) {
    refine_error(source, error);
    return NULL;
  }
  bool is_retargeted = reader->target && overriding_triple(reader, LLVMGetTarget(parsed));
  if (reader->source && !is_retargeted && *LLVMGetDataLayoutStr(parsed))
    buffer_append(reader->source, source->items, source->count);
  settle_target(reader, parsed);
  Module *module = import_module(parsed, pool);
  llvm_dispose(parsed);
  if (within_limits(module, error))
    return module;
  module_free(module);
  return NULL;
}

Module *reader_read(Reader *reader, Pool *pool, const void *data, size_t size, Error *error) {
  Buffer source = {0};
  buffer_append(&source, data, size);
  Module *module = read_source(reader, pool, &source, error);
  vec_free(&source);
  return module;
}

Module *reader_read_file(Reader *reader, Pool *pool, const char *path, Error *error) {
  Buffer source = {0};
  Module *module = file_read(path, &source, error) ? read_source(reader, pool, &source, error) : NULL;
  vec_free(&source);
  return module;
}

void reader_close(Reader *reader) { server_stop(&reader->taster); }

Module *read_printed_module(Pool *pool, const char *text, Error *error) {
  LLVMModuleRef parsed = llvm_parse(text, strlen(text), error);
  Module *module = parsed && llvm_verify(parsed, error) ? import_module(parsed, pool) : NULL;
  llvm_dispose(parsed);
  return module;
}

Module *read_valid_functions(Pool *pool, const char *text, Error *error) {
  LLVMModuleRef parsed = llvm_parse(text, strlen(text), error);
  bool is_valid = parsed && !LLVMVerifyModule(parsed, LLVMReturnStatusAction, NULL);
  for (LLVMValueRef f = parsed && !is_valid ? LLVMGetFirstFunction(parsed) : NULL, next; f; f = next) {
    next = LLVMGetNextFunction(f);
    if (!LLVMIsDeclaration(f) && LLVMVerifyFunction(f, LLVMReturnStatusAction))
      LLVMDeleteFunction(f);
  }
  Module *module = is_valid || (parsed && llvm_verify(parsed, error)) ? import_module(parsed, pool) : NULL;
  llvm_dispose(parsed);
  return module;
}
