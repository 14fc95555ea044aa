// The command line. One table of options gives the parser, the help, the man page and the completion.
#pragma once

#include "fuzz/subject/subject.h"

#include <signal.h>

typedef enum { EXIT_PROVED = 0, EXIT_FINDING = 1, EXIT_USAGE = 2, EXIT_UNDECIDED = 3 } ExitStatus;

typedef enum {
  COMMAND_BLAME,
  COMMAND_CHECK,
  COMMAND_OPT,
  COMMAND_PROVE,
  COMMAND_RULES,
  COMMAND_GENERALIZE,
  COMMAND_RUN,
  COMMAND_FUZZ,
  COMMAND_REDUCE,
  COMMAND_INTERESTING,
  COMMAND_KEEP,
  COMMAND_MERGE,
  COMMAND_REPORT,
  COMMAND_HELP,
  COMMAND_COUNT
} CommandId;

// For each step of blame, of which a file has thousands.
enum { STEP_BUDGET = 500000, STEP_SECONDS = 2 };

// An option that names a subject.
typedef struct {
  const SubjectKind *kind;
  const char *program; // NULL if the option takes none
} SubjectChoice;

typedef struct {
  bool given;
  double value;
} Percent;

typedef struct {
  CommandId command;
  VEC(SubjectChoice) subjects;
  StringList operands;
  const char *target, *passes, *plant, *pass, *plugin, *baseline, *known, *mir;
  StringList arguments, corpora, compiler_flags;
  const char *database, *compiler;
  const char *output, *cache, *certificate, *emit_smt, *function, *junit;
  const char *fuzzer, *harness, *shard, *focus, *exchange, *reason, *cause, *widths;
  uint64_t jobs, budget, timeout, unroll, time, runs, seed, hang_seconds, megabytes, max_findings, steps, min_checked;
  Percent max_undecided;
  Target *foreign_target; // the linked LLVM's, where --target names a triple and no option names a subject
  bool json, help, version, quiet, stress, lower, exercise, paranoid, quick, confirm, equivalent, undef_inputs, trace,
      coverage, all_widths, no_seeds, fixed_options, list_plants, no_sanitizers, lit, text, run_lines, no_codegen,
      all_steps, every_width, suggest;
} Options;

typedef enum { OPTION_FLAG, OPTION_TEXT, OPTION_LIST, OPTION_NUMBER, OPTION_PERCENT, OPTION_SUBJECT } OptionKind;

typedef struct {
  const char *name, *placeholder; // the name has its dashes; with no placeholder, it takes no value
  size_t offset;
  OptionKind kind;
  unsigned commands; // a bit for each
  const char *help;
  char *(*values)(void); // may be NULL; a list that begins the help
} OptionInfo;

typedef struct {
  const char *name, *operands, *summary, *details;
  ExitStatus (*run)(Options *options);
} CommandInfo;

extern const OptionInfo option_table[];
extern const size_t option_count;
extern const CommandInfo command_table[COMMAND_COUNT];

bool options_parse(Options *options, int count, char **words, Error *error);
void options_free(Options *options);
CheckOptions check_options(const Options *options);
bool subject_options(const Options *options, SubjectOptions *subject, Error *error);
StringList opt_programs(const Options *options); // every --opt
unsigned job_count(const Options *options);
// Judges a run by --min-checked and --max-undecided; `undecided` is a part of `checked`. If the run falls short, the
// status is EXIT_USAGE for too few checked or EXIT_UNDECIDED for too many undecided, and `why` says so.
ExitStatus judge_floors(const Options *options, uint64_t checked, uint64_t undecided, Error *why);

ExitStatus complain(const char *file, const Error *error); // on standard error; `file` may be NULL
ExitStatus complain_of(const char *format, ...) PRINTF_LIKE(1);
void emit(Buffer *text);                               // to standard output, leaving the buffer empty
void progress(const char *format, ...) PRINTF_LIKE(1); // one line that is overwritten, if standard error is a terminal
void progress_clear(void);
void progress_share(void); // with the workers that start after this, whose own standard error is captured
// From a worker whose job is slow: overwritten on a terminal, and otherwise a line now and then.
void progress_of_job(const char *name, uint32_t done, uint32_t total, const char *what);
void clear_up_on_signals(void);                      // before the signal ends the program
const volatile sig_atomic_t *catch_interrupts(void); // Ctrl-C or SIGTERM then sets the flag

void print_usage(Buffer *out, CommandId command); // COMMAND_COUNT for all
ExitStatus command_blame(Options *options);
ExitStatus command_check(Options *options);
ExitStatus command_opt(Options *options);
ExitStatus command_prove(Options *options);
ExitStatus command_rules(Options *options);
ExitStatus command_generalize(Options *options);
ExitStatus command_run_function(Options *options);
ExitStatus command_fuzz(Options *options);
ExitStatus command_reduce(Options *options);
ExitStatus command_interesting(Options *options);
ExitStatus command_keep(Options *options);
ExitStatus command_merge(Options *options);
ExitStatus command_report(Options *options);
ExitStatus command_help(Options *options);
