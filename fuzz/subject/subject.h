// What is under test: our engine, the linked LLVM, or another program. Each kind is one table, in a file of its own.
#pragma once

#include "fuzz/mir/lift.h"
#include "fuzz/subject/cause.h"

typedef struct SubjectKind SubjectKind;

typedef struct {
  const SubjectKind *kind;
  PromoteOptions engine; // with no target, each function's own
  bool exercise;         // random actions on the raw transaction come first
  const char *program;   // opt, llc or a script
  const char *pass;      // codegenprepare, typepromotion or a pipeline
  const char *baseline;  // a program whose failures do not count
  const char *triple;    // that --target names, if the engine has no table for it; else NULL
  MirStage mir;          // at which llc is stopped, if it is
  StringList arguments;  // for the program, a word each
  bool is_legacy;        // the arguments name the passes, as in -gvn, and `pass` only describes them
  bool adds_no_triple;   // to a module that has none
  double seconds;        // before a run on a small input counts as a hang
  size_t megabytes;      // before it counts as out of memory
} SubjectOptions;

enum { DEFAULT_HANG_SECONDS = 4, DEFAULT_MEGABYTES = 4096 };
#define DEFAULT_PASS "codegenprepare"
#define CODEGENPREPARE_PIPELINE "require<profile-summary>,function(codegenprepare)"

// What a subject made of one function, before it is checked. Only the subjects themselves see it.
typedef struct {
  const Function *function; // NULL if it broke down, and for a subject that gives none
  const Function *given;    // the input as it was altered for the subject; NULL if it was not
  char *machine_ir;         // may be NULL; what llc made of `given`
  uint64_t hash;            // of all that the subject wrote in that run; 0 if it broke down
  Outcome outcome;          // if no function
  char *signature;          // as in SubjectResult
  bool untried;             // likewise
} SubjectOutput;

// The check of what a subject made of one function, and how that compares with the baseline.
typedef struct {
  CheckResult check;
  char *signature; // of a failure that has no pair of functions to explain it: the same for the same fault
  char *pass;      // whose step the check is of, in a pipeline of several; else NULL
  char *pipeline_cause, *former_cause; // then, the names of the failure of the pipeline's two ends, if they fail too
  bool changed;
  bool is_in_flag;       // the signature names the flag of machine IR that is all that is wrong
  int promotions;        // how many more operations it widens than the baseline does
  bool in_baseline;      // the baseline fails too, so this does not count
  bool same_as_baseline; // so it was not checked, and does not count
  bool untried;          // the batch stopped at another function's failure, so this one has no result: run it again
} SubjectResult;

typedef enum { LIKENESS_NONE, LIKENESS_BOTH_REFUSE, LIKENESS_SAME_OUTPUT } Likeness;

typedef struct Subject {
  SubjectOptions options;
  void *state;        // the kind's own
  unsigned version;   // of the LLVM that reads its input; 0 if none does
  char *version_line; // as the program gives it
  Target *target;     // of the options' triple, with the subject's own layout; may be NULL
  Checker *checker;   // borrowed
  Validator validator;
  CoverageCounts *counts;      // may be NULL
  uint64_t allowance;          // of the solver's work for each function; 0 for no limit
  uint64_t undecided;          // under that allowance, by the two ends of a pipeline
  bool stops_at_failure;       // a batch that breaks down is split only until one function shows why
  bool is_probed;              // its arguments come from its own list, and only its outputs' text matters
  bool runs_here;              // the linked LLVM runs in this process, whose coverage a fuzzer reads
  bool skips_baseline_matches; // an output that is identical to the baseline's is not checked; a reducer checks it
  const Buffer *source;        // may be NULL; the user's file, from which the functions to transform were read
  const char *machine_ir;      // may be NULL; the user's .mir file, which is then checked as it is
  enum { SOURCE_AS_IT_IS, SOURCE_DISASSEMBLED, SOURCE_REFUSED } source_state; // in this transformation
  char *warning;              // may be NULL; the last thing that the program did not heed
  VEC(SubjectOutput) outputs; // of the last transformation, by function
  VEC(Module *) modules;      // that the outputs point into
  struct Trace *trace;        // of the last transformation, if that was of a whole module by several passes
  bool is_isolated;           // its input is made so that no pass knows more of it than the checker does
  struct Subject *baseline;
  char *folder; // for scratch files
  Error error;  // why the last run could not be made
} Subject;

struct SubjectKind {
  const char *option;          // that chooses it; NULL for the default
  const char *name;            // with which its causes begin; NULL for the pass's
  const char *tool;            // LLVM's program that shows its failures in a lit test; may be NULL
  const SubjectKind *baseline; // the kind of its --baseline; NULL if it takes none
  uint32_t batch_size;         // of a campaign's functions, unless it is instrumented

  bool takes_engine_options; // and none of LLVM's
  bool has_transactions;     // each of which is checked and counted
  bool is_instrumented;      // a campaign runs it through a harness, and steers by its coverage
  bool runs_in_judge;        // a process that dies while judging may have died of it
  bool is_program;           // the option names it, and it may not behave the same every time
  bool runs_pass;            // --pass says what it does
  bool runs_code;            // it is tested by running machine code, so at best `bounded`
  bool generates_code;       // it is llc, which takes no pipeline and other options than opt
  bool takes_only_scalars;   // so a campaign makes no vector for it

  // Each of these seven may be NULL.
  bool (*open)(Subject *subject);
  void (*close)(Subject *subject);                                           // also after a failure to open
  void (*arguments_changed)(Subject *subject);                               // or the pass
  Likeness (*compare_with_baseline)(Subject *subject, const Buffer *source); // for a file that yields no functions
  char *(*data_layout)(Subject *subject, const char *triple);                // NULL if it has no such target
  void (*print_options)(Buffer *out, const SubjectOptions *options);         // those that only it takes
  bool (*takes_triple)(const SubjectOptions *options, const char *triple, Error *error);

  void (*describe)(Buffer *out, const Subject *subject);
  // A subject that is itself the test of a failure has this, and none of the functions below.
  SubjectResult (*judge_text)(Subject *subject, const Buffer *text);

  // Of a subject that runs a pass: the text that it makes of a module. Fails, however the run goes wrong.
  bool (*run_text)(Subject *subject, const char *text, Buffer *output);
  // Likewise, where it need not be printed: a line with the name of each function that the pass leaves alone.
  bool (*list_unchanged)(Subject *subject, const char *text, Buffer *names);
  bool (*transform)(Subject *subject, Function *const *functions, uint32_t count, bool whole, SubjectOutput *outputs);
  SubjectResult (*judge)(Subject *subject, const Function *f, const SubjectOutput *output);
  CauseKind (*explain)(Buffer *out, const SubjectResult *refuted);
  void (*print_command)(Buffer *out, const Subject *subject, const Module *module); // all but the file
};

// The subjects that an option chooses. Where two may be named together, the earlier is the subject.
#define CHOSEN_SUBJECTS(X) X(linked_subject) X(opt_subject) X(llc_subject) X(script_subject)

#define X(kind) extern const SubjectKind kind;
CHOSEN_SUBJECTS(X)
#undef X
extern const SubjectKind engine_subject, mir_subject; // the latter is --llc with --mir

// kinds.c. Of the rest of this header, only the chosen subjects themselves link LLVM.
extern const SubjectKind *const subject_kinds[];
extern const size_t subject_kind_count;
const SubjectKind *subject_kind_of_option(const char *option); // NULL if there is none

// Fails if the program is missing or is not what it should be. The subject must be closed in either case.
bool subject_open(Subject *subject, const SubjectOptions *options, Checker *checker);
// The one that --target names, or NULL.
static inline const Target *subject_target(const Subject *subject) {
  return subject->target ? subject->target : subject->options.engine.target;
}
Target *subject_find_target(Subject *subject, const char *triple); // NULL, with the error set, if it has none
void subject_set_arguments(Subject *subject, const StringList *arguments);
void subject_set_pass(Subject *subject, const char *pass, bool is_legacy); // borrows the string
const char *subject_folder(Subject *subject); // for scratch files; NULL, with the error set, if it cannot be made
void subject_close(Subject *subject);

// Runs the subject, and its baseline if it has one. The functions are of one module and have different names. With
// `whole`, they are all of it, and it goes as it was read. Fails if either refuses the input or misbehaves in a way
// that is no fault of one function.
bool subject_transform(Subject *subject, Function *const *functions, uint32_t count, bool whole);
// `f` is the function that was at `index` in the last transformation.
SubjectResult subject_judge(Subject *subject, const Function *f, uint32_t index);
bool subject_run(Subject *subject, Function *const *functions, uint32_t count, SubjectResult *results); // both steps
Cause result_cause(const Subject *subject, const SubjectResult *failure);
// The result for a process that died, or was stopped, having written `log`.
SubjectResult result_of_death(Reason reason, const char *log);
void subject_result_free(SubjectResult *result);
void subject_output_free(SubjectOutput *output);
SubjectResult judge_engine(Subject *subject, const Function *f); // needs no transformation first

// describe.c
void subject_describe(Buffer *out, const Subject *subject);
void subject_print_options(Buffer *out, const SubjectOptions *options); // as widen's own, quoted for a shell
// The command line, as a person would type it to see the failure.
void subject_print_command(Buffer *out, const Subject *subject, const Module *module, const char *file);
// The comment that makes an input carry its own options.
void subject_print_run_line(Buffer *out, const Subject *subject, const Module *module);
