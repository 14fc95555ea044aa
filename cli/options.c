// Parsing the command line, and what follows from it.
#include "cli/options.h"

#include "engine/support/file.h"
#include "engine/support/jobs.h"

#include <ctype.h>
#include <errno.h>

enum { MAX_JOBS = 1024 };

static const OptionInfo *find_option(const char *word, const char **attached) {
  for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
    size_t length = strlen(option->name);
    bool is_short = option->name[1] != '-' && option->kind == OPTION_NUMBER;
    if (strncmp(word, option->name, length) != 0 || (word[length] && word[length] != '=' && !is_short))
      continue;
    *attached = word[length] ? word + length + (word[length] == '=') : NULL;
    return option;
  }
  return NULL;
}

static bool store(Options *options, const OptionInfo *option, const char *value, Error *error) {
  void *field = (char *)options + option->offset;
  char *end;
  switch (option->kind) {
  case OPTION_FLAG: *(bool *)field = true; return !value || fail(error, "%s takes no value", option->name);
  case OPTION_TEXT: *(const char **)field = value; return *value || fail(error, "%s needs a value", option->name);
  case OPTION_LIST: vec_push((StringList *)field, copy_string(value)); return true;
  default:
    errno = 0;
    *(uint64_t *)field = strtoull(value, &end, 10);
    // 0 stands for an option that was not given, so a seed is kept one higher.
    if (field == &options->seed)
      options->seed++;
    return (isdigit((unsigned char)*value) && !*end && !errno && *(uint64_t *)field &&
            *(uint64_t *)field <= INT64_MAX) ||
           fail(error, "%s needs a positive whole number, not '%s'", option->name, value);
  }
}

static bool is_operand(const Options *options, const char *word) {
  return *word != '-' || !word[1] || (options->command == COMMAND_RUN && isdigit((unsigned char)word[1]));
}

static bool choose_command(Options *options, const char *word, Error *error) {
  for (options->command = 0; options->command < COMMAND_COUNT; options->command++)
    if (strcmp(command_table[options->command].name, word) == 0)
      return true;
  return fail(error, "unknown command '%s'; try 'widen --help'", word);
}

static bool check_values(const Options *options, Error *error) {
  if (options->target && !target_named(options->target))
    return fail(error, "unknown target '%s'; the targets are x86_64, i386, aarch64, armv7, riscv64 and synthetic",
                options->target);
  if (options->jobs > MAX_JOBS)
    return fail(error, "-j takes at most %d", MAX_JOBS);
  if (options->unroll > MAX_ITERATIONS)
    return fail(error, "--unroll takes at most %d", MAX_ITERATIONS);
  return !options->cache || folder_create(options->cache, error);
}

bool options_parse(Options *options, int count, char **words, Error *error) {
  *options = (Options){.command = COMMAND_COUNT};
  int at = 1;
  if (count > 1 && *words[1] != '-' && !choose_command(options, words[at++], error))
    return false;
  for (bool only_operands = false; at < count; at++) {
    const char *word = words[at], *value = NULL;
    if (only_operands || is_operand(options, word)) {
      if (options->command != COMMAND_COUNT)
        vec_push(&options->operands, copy_string(word));
      else
        return fail(error, "the command comes first; try 'widen --help'");
      continue;
    }
    only_operands = strcmp(word, "--") == 0;
    if (only_operands)
      continue;
    const OptionInfo *option = find_option(strcmp(word, "-h") == 0 ? "--help" : word, &value);
    const char *command = options->command == COMMAND_COUNT ? "" : command_table[options->command].name;
    if (!option)
      return fail(error, "unknown option '%s'; try 'widen %s%s--help'", word, command, *command ? " " : "");
    if (*command && !(option->commands >> options->command & 1))
      return fail(error, "%s is not an option of '%s'; try 'widen %s --help'", option->name, command, command);
    if (option->kind != OPTION_FLAG && !value && ++at == count)
      return fail(error, "%s needs a value", option->name);
    if (!store(options, option, option->kind == OPTION_FLAG || value ? value : words[at], error))
      return false;
  }
  return check_values(options, error);
}

void options_free(Options *options) {
  string_list_free(&options->operands);
  string_list_free(&options->opts);
  string_list_free(&options->arguments);
  string_list_free(&options->corpora);
}

CheckOptions check_options(const Options *options) {
  return (CheckOptions){.budget = options->budget,
                        .iterations = (unsigned)options->unroll,
                        .paranoid = options->paranoid,
                        .equivalent = options->equivalent,
                        .cache_folder = options->cache};
}

unsigned job_count(const Options *options) { return options->jobs ? (unsigned)options->jobs : processor_count(); }

bool subject_options(const Options *options, SubjectOptions *subject, Error *error) {
  *subject = (SubjectOptions){.exercise = options->exercise,
                              .pass = options->pass,
                              .baseline = options->baseline,
                              .arguments = options->arguments,
                              .seconds = (double)options->hang_seconds};
  subject->kind = options->llvm         ? SUBJECT_LLVM
                  : options->opts.count ? SUBJECT_OPT
                  : options->llc        ? SUBJECT_LLC
                  : options->test       ? SUBJECT_SCRIPT
                                        : SUBJECT_ENGINE;
  subject->program = subject->kind == SUBJECT_OPT   ? options->opts.items[0]
                     : subject->kind == SUBJECT_LLC ? options->llc
                                                    : options->test;
  PromoteOptions *engine = &subject->engine;
  *engine = (PromoteOptions){options->target ? target_named(options->target) : NULL,
                             options->command == COMMAND_OPT ? PASSES_IR : PASSES_ALL, options->stress,
                             options->lower || options->command == COMMAND_OPT,
                             options->plant ? plant_named(options->plant) : PLANT_NONE};
  if ((options->llvm || options->opts.count) + (options->llc != NULL) + (options->test != NULL) > 1)
    return fail(error, "choose one subject: --llvm, --opt, --llc or --test");
  if (subject->kind == SUBJECT_ENGINE && (options->pass || options->baseline || options->arguments.count))
    return fail(
        error,
        "--pass, --arg and --baseline need --llvm, --opt or --llc; the engine's drivers are chosen with --passes");
  if (subject->kind != SUBJECT_ENGINE && (options->passes || options->stress || options->plant || options->trace ||
                                          options->coverage || options->lower || options->exercise || options->focus))
    return fail(error, "--passes, --stress, --lower, --exercise, --plant, --trace, --coverage and --focus are for the "
                       "engine; LLVM takes --pass and --arg");
  if (subject->kind == SUBJECT_LLC && options->pass)
    return fail(error, "--llc runs no --pass");
  if (engine->plant == PLANT_COUNT)
    return fail(error, "unknown plant '%s'; see 'widen fuzz --list-plants'", options->plant);
  return !options->passes || passes_parse(options->passes, &engine->passes, error);
}
