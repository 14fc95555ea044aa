// Parsing the command line, and what follows from it.
#include "cli/options.h"

#include "engine/llvm/passes.h"
#include "engine/llvm/registry.h"
#include "engine/support/file.h"
#include "engine/support/jobs.h"
#include "fuzz/subject/mir_check.h"

#include <ctype.h>
#include <errno.h>

enum { MAX_JOBS = 1024 };
static const double WHOLE_PERCENT = 100;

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

static bool store_percent(Percent *percent, const OptionInfo *option, const char *value, Error *error) {
  char *end;
  REQUIRE(value);
  *percent = (Percent){.given = true, .value = strtod(value, &end)};
  return (isdigit((unsigned char)*value) && (!*end || strcmp(end, "%") == 0) && percent->value <= WHOLE_PERCENT) ||
         fail(error, "%s needs a number from 0 to 100, not '%s'", option->name, value);
}

static bool store(Options *options, const OptionInfo *option, const char *value, Error *error) {
  void *field = (char *)options + option->offset;
  char *end;
  if (!option->placeholder && value)
    return fail(error, "%s takes no value", option->name);
  if (value && !*value && (option->kind == OPTION_TEXT || option->kind == OPTION_SUBJECT))
    return fail(error, "%s needs a value", option->name);
  switch (option->kind) {
  case OPTION_FLAG: *(bool *)field = true; return true;
  case OPTION_TEXT: *(const char **)field = value; return true;
  case OPTION_LIST: vec_push((StringList *)field, copy_string(value)); return true;
  case OPTION_PERCENT: return store_percent(field, option, value, error);
  case OPTION_SUBJECT:
    vec_push(&options->subjects, (SubjectChoice){subject_kind_of_option(option->name), value});
    return true;
  default:
    REQUIRE(value);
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

// A subject that an option chooses is asked for its targets once it is open.
static bool find_target(Options *options, Error *error) {
  if (!options->target || target_named(options->target) || options->subjects.count)
    return true;
  bool runs_engine = options->command == COMMAND_CHECK || options->command == COMMAND_OPT ||
                     options->command == COMMAND_FUZZ || options->command == COMMAND_REDUCE ||
                     options->command == COMMAND_INTERESTING;
  char *layout = runs_engine ? NULL : llvm_data_layout(options->target), *names = target_names(true, " and ");
  if (layout)
    options->foreign_target = target_foreign(options->target, layout);
  else
    error_format(error, "unknown target '%s'; %s, the targets are %s", options->target,
                 runs_engine ? "without --llvm, --opt or --llc" : "besides LLVM's triples", names);
  free(layout);
  free(names);
  return options->foreign_target;
}

static bool check_values(Options *options, Error *error) {
  if (!find_target(options, error))
    return false;
  if (options->jobs > MAX_JOBS)
    return fail(error, "-j takes at most %d", MAX_JOBS);
  if (options->megabytes > UINT32_MAX)
    return fail(error, "--memory takes at most %u", UINT32_MAX);
  if (options->unroll > MAX_ITERATIONS)
    return fail(error, "--unroll takes at most %d", MAX_ITERATIONS);
  if (options->quick && (options->confirm || options->certificate))
    return fail(error, "--quick confirms nothing, so it does not go with --confirm or --certificate");
  return (!options->cache || folder_create(options->cache, error)) &&
         (!options->certificate || certificate_begin(options->certificate, error));
}

// It becomes an argument, as opt would take it, with a path that a finding's command can use from any folder.
static bool take_plugin(Options *options, Error *error) {
  if (!options->plugin)
    return true;
  char *path = realpath(options->plugin, NULL);
  if (!path)
    return fail(error, "%s: no such plugin", options->plugin);
  vec_push(&options->arguments, format_string("-" PLUGIN_OPTION "%s", path));
  free(path);
  if (!options->subjects.count)
    vec_push(&options->subjects, (SubjectChoice){&linked_subject, NULL});
  return true;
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
        vec_push(only_operands && options->command == COMMAND_BLAME ? &options->compiler_flags : &options->operands,
                 copy_string(word));
      else
        return fail(error, "the command comes first; try 'widen --help'");
      continue;
    }
    only_operands = strcmp(word, "--") == 0;
    if (only_operands)
      continue;
    const OptionInfo *option = find_option(strcmp(word, "-h") == 0 ? "--help" : word, &value);
    const char *command = options->command == COMMAND_COUNT ? "" : command_table[options->command].name;
    if (!option && options->command == COMMAND_BLAME && word[1] != '-')
      return fail(error, "unknown option '%s'; the compiler's flags go after --", word);
    if (!option)
      return fail(error, "unknown option '%s'; try 'widen %s%s--help'", word, command, *command ? " " : "");
    if (*command && !(option->commands >> options->command & 1))
      return fail(error, "%s is not an option of '%s'; try 'widen %s --help'", option->name, command, command);
    if (option->placeholder && !value && ++at == count)
      return fail(error, "%s needs a value", option->name);
    if (!store(options, option, !option->placeholder || value ? value : words[at], error))
      return false;
  }
  return check_values(options, error) && take_plugin(options, error);
}

void options_free(Options *options) {
  string_list_free(&options->operands);
  vec_free(&options->subjects);
  free(options->foreign_target);
  string_list_free(&options->arguments);
  string_list_free(&options->corpora);
  string_list_free(&options->compiler_flags);
}

static Confirming confirming(const Options *options) {
  if (options->confirm || options->certificate)
    return CONFIRM_EVERYTHING;
  return options->quick ? CONFIRM_NOTHING : CONFIRM_COMMITS;
}

CheckOptions check_options(const Options *options) {
  return (CheckOptions){.budget = options->budget || !options->mir ? options->budget : MIR_BUDGET,
                        .iterations = (unsigned)options->unroll,
                        .paranoid = options->paranoid,
                        .undef_inputs = options->undef_inputs,
                        .equivalent = options->equivalent,
                        .confirming = confirming(options),
                        .cache_folder = options->cache,
                        .certificate_folder = options->certificate};
}

unsigned job_count(const Options *options) { return options->jobs ? (unsigned)options->jobs : processor_count(); }

ExitStatus judge_floors(const Options *options, uint64_t checked, uint64_t undecided, Error *why) {
  Percent most = options->max_undecided;
  if (checked < options->min_checked) {
    error_format(why, "%llu checked, but --min-checked asks for %llu", (unsigned long long)checked,
                 (unsigned long long)options->min_checked);
    return EXIT_USAGE;
  }
  if (most.given && (double)undecided * WHOLE_PERCENT > most.value * (double)checked) {
    error_format(why, "%llu of %llu undecided, but --max-undecided allows %g%%", (unsigned long long)undecided,
                 (unsigned long long)checked, most.value);
    return EXIT_UNDECIDED;
  }
  return EXIT_PROVED;
}

StringList opt_programs(const Options *options) {
  StringList programs = {0};
  VEC_EACH (choice, &options->subjects)
    if (choice->kind == &opt_subject)
      vec_push(&programs, copy_string(choice->program));
  return programs;
}

static bool too_many_subjects(Error *error) {
  Buffer list = {0};
  for (size_t i = 0; i < subject_kind_count; i++) {
    buffer_add_separator(&list, i, subject_kind_count, " or ");
    buffer_add(&list, subject_kinds[i]->option);
  }
  error_format(error, "choose one subject: %s", buffer_string(&list));
  vec_free(&list);
  return false;
}

// A repeated option replaces the earlier one, except that a further --opt is another version to try a pass on.
static bool choose_subject(const Options *options, SubjectOptions *subject, Error *error) {
  SubjectChoice chosen = {0};
  for (size_t i = 0; i < subject_kind_count && !chosen.kind; i++)
    VEC_EACH (choice, &options->subjects)
      if (choice->kind == subject_kinds[i] && chosen.kind != &opt_subject)
        chosen = *choice;
  subject->kind = chosen.kind ? chosen.kind : &engine_subject;
  subject->program = chosen.program;
  VEC_EACH (choice, &options->subjects)
    if (choice->kind != subject->kind && !(choice->kind == &opt_subject && subject->kind->runs_pass))
      return too_many_subjects(error);
  return true;
}

static bool choose_stage(const Options *options, SubjectOptions *subject, Error *error) {
  if (!options->mir)
    return true;
  if (subject->kind != &llc_subject)
    return fail(error, "--mir needs --llc");
  if (options->equivalent || options->undef_inputs)
    return fail(error, "--mir does not go with --equivalent or --undef-inputs, since a register holds only bits");
  subject->kind = &mir_subject;
  subject->mir = mir_stage_named(options->mir);
  return subject->mir || fail(error, "unknown stage '%s'; the stages are legalizer and isel", options->mir);
}

bool subject_options(const Options *options, SubjectOptions *subject, Error *error) {
  *subject = (SubjectOptions){.exercise = options->exercise,
                              .pass = options->pass,
                              .adds_no_triple = options->run_lines,
                              .baseline = options->baseline,
                              .triple = options->target && !target_named(options->target) ? options->target : NULL,
                              .arguments = options->arguments,
                              .seconds = (double)options->hang_seconds,
                              .megabytes = options->megabytes};
  PromoteOptions *engine = &subject->engine;
  *engine = (PromoteOptions){.target = options->target ? target_named(options->target) : NULL,
                             .passes = options->command == COMMAND_OPT ? PASSES_IR : PASSES_ALL,
                             .stress = options->stress,
                             .lower = options->lower || options->command == COMMAND_OPT,
                             .plant = options->plant ? plant_named(options->plant) : PLANT_NONE};
  if (!choose_subject(options, subject, error) || !choose_stage(options, subject, error))
    return false;
  const SubjectKind *kind = subject->kind;
  if (kind->takes_engine_options && (options->pass || options->baseline || options->arguments.count))
    return fail(
        error,
        "--pass, --arg and --baseline need --llvm, --opt or --llc; the engine's drivers are chosen with --passes");
  if (!kind->takes_engine_options && (options->passes || options->stress || options->plant || options->trace ||
                                      options->coverage || options->lower || options->exercise || options->focus))
    return fail(error, "--passes, --stress, --lower, --exercise, --plant, --trace, --coverage and --focus are for the "
                       "engine; LLVM takes --pass and --arg");
  if (options->pass && kind->transform && !kind->runs_pass)
    return fail(error, "%s runs no --pass", kind->option);
  if (options->run_lines && (!kind->runs_pass || options->pass))
    return fail(error, "--run-lines needs --opt or --llvm, and takes its passes from the files, not from --pass");
  if (options->baseline && !kind->baseline)
    return fail(error, "%s takes no --baseline", kind->option);
  if (engine->plant == PLANT_COUNT)
    return fail(error, "unknown plant '%s'; see 'widen fuzz --list-plants'", options->plant);
  return !options->passes || passes_parse(options->passes, &engine->passes, error);
}
