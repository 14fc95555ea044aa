// A subject in words, and as a command line.
#include "fuzz/subject/subject.h"

void subject_describe(Buffer *out, const Subject *subject) {
  const SubjectOptions *options = &subject->options;
  switch (options->kind) {
  case SUBJECT_ENGINE:
    buffer_add(out, "widen's engine");
    if (options->engine.plant)
      buffer_printf(out, " with the planted fault %s", plant_name(options->engine.plant));
    break;
  case SUBJECT_LLVM: buffer_printf(out, "%s of the linked %s", options->pass, subject->version_line); break;
  case SUBJECT_OPT: buffer_printf(out, "%s of %s (%s)", options->pass, options->program, subject->version_line); break;
  case SUBJECT_LLC: buffer_printf(out, "%s (%s)", options->program, subject->version_line); break;
  case SUBJECT_SCRIPT: buffer_add(out, options->program); break;
  }
}

static void add_option(Buffer *out, const char *name, const char *value) {
  buffer_add_word(out, name);
  buffer_add_word(out, value);
}

static void print_engine_options(Buffer *out, const PromoteOptions *engine) {
  if (engine->passes != PASSES_ALL) {
    buffer_add(out, " --passes ");
    passes_print(out, engine->passes);
  }
  if (engine->stress)
    buffer_add_word(out, "--stress");
  if (engine->lower)
    buffer_add_word(out, "--lower");
  if (engine->plant)
    add_option(out, "--plant", plant_name(engine->plant));
}

void subject_print_options(Buffer *out, const SubjectOptions *options) {
  if (options->kind == SUBJECT_ENGINE)
    print_engine_options(out, &options->engine);
  else if (options->kind == SUBJECT_LLVM)
    buffer_add_word(out, "--llvm");
  else
    add_option(out,
               options->kind == SUBJECT_OPT   ? "--opt"
               : options->kind == SUBJECT_LLC ? "--llc"
                                              : "--test",
               options->program);
  if (options->exercise)
    buffer_add_word(out, "--exercise");
  if (options->pass && strcmp(options->pass, "codegenprepare") != 0)
    add_option(out, "--pass", options->pass);
  VEC_EACH (argument, &options->arguments) {
    char *word = format_string("--arg=%s", *argument);
    buffer_add_word(out, word);
    free(word);
  }
}
