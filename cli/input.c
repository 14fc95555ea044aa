#include "cli/input.h"

#include "fuzz/subject/run_line.h"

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

Module *read_for_subject(const Options *options, Reader *reader, Subject *subject, Pool *pool, const Buffer *source,
                         Error *error) {
  StringList from_file = {0}, arguments = {0};
  run_line_arguments(buffer_string(source), &from_file);
  VEC_EACH (argument, &options->arguments)
    vec_push(&arguments, copy_string(*argument));
  VEC_EACH (argument, &from_file)
    if (!names_option(&arguments, *argument) && !(options->target && starts_with(*argument, "-m")))
      vec_push(&arguments, copy_string(*argument));
  reader->triple = option_value(&arguments, "mtriple=");
  Module *module = reader_read(reader, pool, source->items, source->count, error);
  const char *features = option_value(&arguments, "mattr=");
  if (module && features)
    VEC_EACH (f, &module->functions)
      (*f)->features |= features_named(features);
  if (subject->options.kind != SUBJECT_ENGINE)
    subject_set_arguments(subject, &arguments);
  reader->triple = NULL;
  string_list_free(&from_file);
  string_list_free(&arguments);
  return module;
}
