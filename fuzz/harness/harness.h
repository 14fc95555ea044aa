// The fuzz targets: what is done with one generated function.
#pragma once

#include "fuzz/generate/genome.h"
#include "fuzz/subject/subject.h"

typedef enum {
  HARNESS_ENGINE,      // every commit and rollback of the engine
  HARNESS_TRANSACTION, // random actions on the raw transaction
  HARNESS_SEMANTICS,   // the interpreter against the encoding
  HARNESS_PARANOID,    // the fast verdict against Z3's on the whole function
  HARNESS_ROUNDTRIP,   // printing and reading back
  HARNESS_BOUNDARY,    // one edit to an attribute, a global or the layout, against the attribute table
  HARNESS_OPTIMIZER,   // LLVM's passes on attribute-rich IR, where a refutation is probably ours
  HARNESS_VALUES,      // floating point, aggregates and address spaces, which no genome has
  HARNESS_COUNT
} HarnessKind;

const char *harness_name(HarnessKind kind);
HarnessKind harness_named(const char *name); // HARNESS_COUNT if there is none

enum {
  SECOND_OPINION_EVERY = 20000,
  FUZZ_BUDGET = 150000,
  SOLVER_WORK_PER_INPUT = 150,
  FUZZ_ITERATIONS = 3,
  MAX_PATH_BYTES = 4096
};

// Plain data, so that a campaign can hand it to another program.
typedef struct {
  HarnessKind kind;
  int target;      // a place in `targets`, or -1 for each input's own
  unsigned passes; // 0 for each input's own
  bool stress, lower, exercise, paranoid;
  Confirming confirming;
  Plant plant;
  CoveragePoint focus;
  uint64_t budget;
  char cache[MAX_PATH_BYTES];
} HarnessSettings;

typedef struct {
  HarnessSettings settings;
  Checker *checker, *second_opinion;
  Subject subject;
} Harness;

static inline bool harness_is_budgeted(const HarnessSettings *settings) {
  return !settings->budget && !settings->paranoid && settings->kind != HARNESS_PARANOID;
}

void harness_open(Harness *harness, const HarnessSettings *settings, bool terse);
void harness_close(Harness *harness);
// Sets the subject up as the input's header asks, and returns its target.
const Target *harness_configure(Harness *harness, const Genome *genome);
typedef SubjectResult (*HarnessCheck)(Harness *harness, const Function *f);
HarnessCheck harness_check(HarnessKind kind);

SubjectResult check_engine(Harness *harness, const Function *f);
SubjectResult check_semantics(Harness *harness, const Function *f);
SubjectResult check_paranoid(Harness *harness, const Function *f);
SubjectResult check_paranoid_with_loops(Harness *harness, const Function *f); // which needs LLVM
SubjectResult check_roundtrip(Harness *harness, const Function *f);
SubjectResult check_boundary(Harness *harness, const Function *f);
SubjectResult check_optimizer(Harness *harness, const Function *f);
SubjectResult check_values(Harness *harness, const Function *f);
// Runs passes that are seldom wrong on the module's first function, and reports a refutation as a fault.
SubjectResult check_trusted_passes(Harness *harness, const char *text, const char *pipeline);
// A fault of the checker, about a pair that need not outlive this call. The pair is shown in the detail.
SubjectResult checker_fault(const char *what, const char *source, const char *target);
// Fails, saying how, if the interpreter and the encoding differ on the model. `compared` says whether the run could
// tell.
bool semantics_agree(Terms *terms, PairContext *context, Model *models, uint32_t count, uint32_t *compared,
                     Error *error);
bool function_semantics_agree(Harness *harness, const Function *f, Error *error); // on invented models
