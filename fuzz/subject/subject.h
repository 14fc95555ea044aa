// What is under test: our engine, the linked LLVM, or another program.
#pragma once

#include "engine/support/process.h"
#include "smt/watch.h"

typedef enum { SUBJECT_ENGINE, SUBJECT_LLVM, SUBJECT_OPT, SUBJECT_LLC, SUBJECT_SCRIPT } SubjectKind;

typedef struct {
  SubjectKind kind;
  PromoteOptions engine; // with no target, each function's own
  bool exercise;         // random actions on the raw transaction come first
  const char *program;   // opt, llc or a script
  const char *pass;      // codegenprepare, typepromotion or a pipeline
  const char *baseline;  // an opt whose failures do not count
  StringList arguments;  // for the program, a word each
  double seconds;        // before a run on a small input counts as a hang
} SubjectOptions;

enum { DEFAULT_HANG_SECONDS = 4 };

// What the subject made of one function.
typedef struct {
  const Function *function; // NULL if it broke down, and for a subject that gives none
  Outcome outcome;          // if no function
  char *signature;          // of a breakdown: the same for the same fault
} Product;

typedef struct {
  Finding finding;
  char *signature;
  bool changed;
  int promotions;   // how many more operations it widens than the baseline does
  bool in_baseline; // the baseline fails too, so this does not count
} Result;

typedef struct Subject {
  SubjectOptions options;
  unsigned version;   // of LLVM
  char *version_line; // as the program gives it
  Checker *checker;   // borrowed
  Watch watch;
  MarkCounts *counts; // may be NULL
  uint64_t ration;    // of the solver's work for each function; 0 for no limit
  uint32_t *judging;  // may be NULL; which function of the run the checker has in hand, from 1, or 0 for none
  Server worker;
  bool worker_is_fresh;
  StringList accepted;   // arguments that the linked LLVM is known to take
  VEC(Module *) outputs; // of the last run: products point into them
  struct Subject *baseline;
  char *folder; // for scratch files
  Error error;  // why the last run could not be made
} Subject;

// Fails if the program is missing or is not what it should be. The subject must be closed in either case.
bool subject_open(Subject *subject, const SubjectOptions *options, Checker *checker);
void subject_set_arguments(Subject *subject, const StringList *arguments);
const char *subject_folder(Subject *subject); // for scratch files; NULL, with the error set, if it cannot be made
void subject_close(Subject *subject);
void subject_describe(Buffer *out, const Subject *subject);
void subject_print_options(Buffer *out, const SubjectOptions *options); // as widen's own, quoted for a shell

// The functions are of one module and have different names. With `whole`, they are all of it, and it goes as it was
// read. Fails if the subject refuses the input or misbehaves in a way that is no fault of one function.
bool subject_transform(Subject *subject, Function *const *functions, uint32_t count, bool whole, Product *products);
// `baseline` may be NULL.
Result subject_judge(Subject *subject, const Function *f, const Product *product, const Product *baseline);
// Both steps, and the baseline if there is one. The results are valid until the next run.
bool subject_run(Subject *subject, Function *const *functions, uint32_t count, Result *results);
Result judge_engine(Subject *subject, const Function *f);
void product_free(Product *product);
void result_free(Result *result);

// A short phrase that is the same for failures with the same cause, as far as that can be told.
char *result_cause(const Subject *subject, const Result *result);
char *engine_cause(const Result *result);
char *pair_cause(const Function *source, const Function *target);
bool cause_is_exact(const char *cause); // it names what, once repaired, removes the failure

// The tool's command line, as a person would type it to see the failure.
void subject_print_command(Buffer *out, const Subject *subject, const Module *module, const char *file);

// For this folder.
typedef enum {
  TOOL_RAN,
  TOOL_REFUSED,
  TOOL_BROKE_DOWN,
  TOOL_SPOILED
} ToolEnd; // a spoiled batch must be split, but shows no fault

typedef struct {
  ToolEnd end;
  Reason reason; // of a breakdown
  Buffer output, errors;
} ToolRun;

bool tool_identify(Subject *subject);
void tool_arguments(StringList *words, const Subject *subject, const Module *module);
ToolRun tool_run(Subject *subject, const StringList *words, const Buffer *input);
ToolRun optimizer_run(Subject *subject, const Module *module, const char *text);
void tool_run_free(ToolRun *run);
void text_for_version(Buffer *out, const char *text, unsigned version);
char *breakdown_signature(Reason reason, const char *errors);
Product breakdown_product(const ToolRun *run);
// Runs a batch, and fills in the products only if it ends in TOOL_RAN.
ToolRun machine_run(Subject *subject, Function *const *functions, uint32_t count, Product *products);
