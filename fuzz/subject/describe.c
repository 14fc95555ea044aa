// A subject in words, and as a command line.
#include "fuzz/subject/subject.h"

void subject_describe(Buffer *out, const Subject *subject) { subject->options.kind->describe(out, subject); }

void subject_print_options(Buffer *out, const SubjectOptions *options) {
  const SubjectKind *kind = options->kind;
  if (kind->option)
    buffer_add_word(out, kind->option);
  if (kind->is_program)
    buffer_add_word(out, options->program);
  if (kind->print_options)
    kind->print_options(out, options);
  if (options->pass && strcmp(options->pass, DEFAULT_PASS) != 0) {
    buffer_add_word(out, "--pass");
    buffer_add_word(out, options->pass);
  }
  if (options->megabytes && options->megabytes != DEFAULT_MEGABYTES)
    buffer_printf(out, " --memory %zu", options->megabytes);
  VEC_EACH (argument, &options->arguments) {
    char *word = format_string("--arg=%s", *argument);
    buffer_add_word(out, word);
    free(word);
  }
}

void subject_print_command(Buffer *out, const Subject *subject, const Module *module, const char *file) {
  subject->options.kind->print_command(out, subject, module);
  buffer_add_word(out, file);
}

void subject_print_run_line(Buffer *out, const Subject *subject, const Module *module) {
  Buffer command = {0};
  subject_print_command(&command, subject, module, "%s");
  buffer_printf(out, "; RUN: %s\n", command.items);
  vec_free(&command);
}
