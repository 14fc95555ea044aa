#include "fuzz/subject/input.h"

#include "engine/ir/token.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "fuzz/subject/tool.h"

enum { MAX_FOLDER_DEPTH = 32 }; // links may form a circle

static void list_under(const char *folder, unsigned depth, StringList *files,
                       void (*unreadable)(void *state, const Error *error), void *state) {
  StringList entries = {0};
  Error error = {0};
  if (!folder_list(folder, &entries, &error))
    unreadable(state, &error);
  VEC_EACH (entry, &entries) {
    if (!is_folder(*entry) && (ends_with(*entry, ".ll") || ends_with(*entry, ".bc")))
      vec_push(files, copy_string(*entry));
    else if (is_folder(*entry) && depth < MAX_FOLDER_DEPTH)
      list_under(*entry, depth + 1, files, unreadable, state);
  }
  string_list_free(&entries);
}

void list_ir_files(const char *folder, StringList *files, void (*unreadable)(void *state, const Error *error),
                   void *state) {
  list_under(folder, 0, files, unreadable, state);
}

bool name_is(const char *spelled, const char *name) {
  if (!name)
    return true;
  name += *name == '@';
  char *plain = token_unquote(spelled);
  bool matches = strcmp(plain, name) == 0 || strcmp(spelled, name) == 0;
  free(plain);
  return matches;
}

bool function_is_named(const Function *f, const char *name) { return name_is(ir_text(f, f->name), name); }

static size_t option_name_length(const char *word) { return strcspn(word, "="); }

static bool names_option(const StringList *words, const char *option) {
  option += strspn(option, "-");
  VEC_EACH (word, words) {
    const char *name = *word + strspn(*word, "-");
    if (option_name_length(name) == option_name_length(option) && strncmp(name, option, option_name_length(name)) == 0)
      return true;
  }
  return false;
}

static const char *option_value(const StringList *words, const char *prefix) {
  const char *value = NULL;
  VEC_EACH (word, words)
    value = starts_with(*word + strspn(*word, "-"), prefix) ? strchr(*word, '=') + 1 : value;
  return value;
}

static bool describes_machine(const char *option) {
  return starts_with(option, "-mtriple=") || starts_with(option, "-march=") || starts_with(option, "-mcpu=") ||
         starts_with(option, "-mattr=") || starts_with(option, "-data-layout=");
}

StringList merge_arguments(const StringList *given, const StringList *from_file, bool has_target) {
  StringList arguments = {0};
  VEC_EACH (argument, given)
    vec_push(&arguments, copy_string(*argument));
  VEC_EACH (argument, from_file)
    if (!names_option(given, *argument) && !(has_target && describes_machine(*argument)))
      vec_push(&arguments, copy_string(*argument));
  return arguments;
}

StringList arguments_for_file(const StringList *given, const Buffer *source, bool has_target) {
  StringList from_file = {0};
  run_line_arguments(buffer_string(source), &from_file);
  StringList arguments = merge_arguments(given, &from_file, has_target);
  string_list_free(&from_file);
  return arguments;
}

Module *read_with_arguments(Subject *subject, const StringList *arguments, Reader *reader, Pool *pool,
                            const Buffer *source, Error *error) {
  reader->triple = option_value(arguments, "mtriple=");
  reader->layout = option_value(arguments, "data-layout=");
  Module *module = reader_read(reader, pool, source->items, source->count, error);
  reader->triple = reader->layout = NULL;
  VEC_EACH (argument, arguments)
    if (module && starts_with(*argument + strspn(*argument, "-"), "mattr="))
      VEC_EACH (f, &module->functions)
        (*f)->features |= features_named(strchr(*argument, '=') + 1);
  if (!subject->options.kind->takes_engine_options)
    subject_set_arguments(subject, arguments);
  return module;
}

Module *read_for_subject(Subject *subject, const StringList *given, Reader *reader, Pool *pool, const Buffer *source,
                         Error *error) {
  StringList arguments = arguments_for_file(given, source, reader->target != NULL);
  Module *module = read_with_arguments(subject, &arguments, reader, pool, source, error);
  string_list_free(&arguments);
  return module;
}

bool read_for_tracing(Buffer *out, Subject *subject, StringList *arguments, Reader reader, const Buffer *source,
                      Error *error) {
  Pool pool = {0};
  LostFunctions lost = {0};
  reader.source = out;
  reader.lost = subject->version > llvm_major_version() ? &lost : NULL;
  Module *module = read_with_arguments(subject, arguments, &reader, &pool, source, error);
  bool was_read = module;
  if (module && strstr(module->text, "!\"PIC Level\"") && !names_option(arguments, "relocation-model")) {
    vec_push(arguments, copy_string("-relocation-model=pic"));
    subject_set_arguments(subject, arguments);
  }
  if (module &&
      (!out->count || is_bitcode(out) || (subject->options.kind->is_program && opt_cannot_read(subject, out)))) {
    buffer_truncate(out, 0);
    text_for_version(out, module->text, subject->version);
  }
  lost_functions_free(&lost);
  reader_close(&reader);
  module_free(module);
  pool_free(&pool);
  return was_read;
}

void subject_set_line(Subject *subject, const RunLine *run, const StringList *arguments, bool as_legacy) {
  StringList all = merge_arguments(arguments, as_legacy ? &run->legacy : &(StringList){0}, false);
  subject_set_arguments(subject, &all);
  subject_set_pass(subject, run->pipeline, as_legacy);
  string_list_free(&all);
}
