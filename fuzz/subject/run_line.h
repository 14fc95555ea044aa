// What the RUN lines of one of LLVM's lit tests ask of opt.
#pragma once

#include "engine/support/buffer.h"

// Why a line is skipped: its key in JSON, and in words.
#define RUN_SKIPS(X)                                                                                                   \
  X(NO_RUN_LINE, "no_run_line", "the file has no RUN line")                                                            \
  X(NOT_OPT, "not_opt", "it does not run opt")                                                                         \
  X(EXPECTS_FAILURE, "expects_failure", "it is expected to fail")                                                      \
  X(OTHER_INPUT, "other_input", "opt reads something other than the file")                                             \
  X(NEEDS_LIT, "needs_lit", "it needs a substitution or an environment from lit")                                      \
  X(NO_TRANSFORM, "no_transform", "it only prints, verifies or analyses")                                              \
  X(REPEATED, "repeated", "an earlier line runs the same")                                                             \
  X(REFUSED_BY_BOTH, "refused_by_both", "the subject and the baseline both refuse it")

typedef enum {
  SKIP_NONE,
#define X(name, key, words) SKIP_##name,
  RUN_SKIPS(X)
#undef X
      SKIP_COUNT
} RunSkip;

const char *run_skip_key(RunSkip skip);
const char *run_skip_words(RunSkip skip);

// One call of opt, or a RUN line that has none.
typedef struct {
  unsigned line;
  RunSkip skip;
  char *pipeline;       // as --pass takes it; NULL if it names no pass
  bool is_legacy;       // it has no -passes
  StringList legacy;    // the options that name its passes in the old way, such as -gvn
  StringList arguments; // the others, but for those that only print or name a file for output
} RunLine;

typedef VEC(RunLine) RunLines;

RunLines run_lines_of(const char *text, const char *path);
void run_lines_free(RunLines *lines);
const char *pipeline_as_pass(const char *pipeline); // the short name, if it has one
bool pipeline_has_several_passes(const char *pipeline);
bool pipelines_alike(const char *a, const char *b); // they name the same passes, however these are nested

// Of the first command, whatever its program: adds the triple, the CPU, the features, the relocation model and
// CodeGenPrepare's own options, as opt spells them.
void run_line_arguments(const char *text, StringList *arguments);
// Those, and every other option that has a value: for the line that a campaign wrote.
void run_line_settings(const char *text, StringList *arguments);
