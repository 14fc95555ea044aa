// Checking one step of a trace, and making it fail again on its own.
#pragma once

#include "fuzz/subject/trace.h"

// A step's function before it, in a module that lets a pass know nothing of the rest of the program.
typedef struct {
  Module *module;
  Subject subject; // runs the pass alone if that shows the failure, and else the whole pipeline
  char *pipeline;
} Isolated;

typedef struct {
  SubjectResult result;
  bool is_excluded;      // it works across functions, or is no refinement, and so was not checked
  bool hides_refutation; // the two functions differ, but what the pass knew may make up for that
  Module *modules[4];    // that the result's functions are in
} StepResult;

// The functions are read into the pool, which must outlive the result. Unless `seconds` is 0, this process must be a
// worker, which ends if a comparison takes more processor time than that.
StepResult step_check(Subject *subject, const Trace *trace, const Step *step, uint64_t seconds, Pool *pool);
void step_result_free(StepResult *checked);
SourceLine step_line(Checker *checker, const Trace *trace, const Step *step,
                     const CheckResult *check); // of its failure

// Returns whether the same pass fails with this verdict again. It must be closed in either case.
bool step_isolate(Isolated *isolated, const Subject *subject, const Trace *trace, const Step *step, Verdict verdict,
                  Pool *pool);
void isolated_close(Isolated *isolated);
Module *step_read_input(const Trace *trace, const Step *step, Pool *pool, Error *error); // as the pass got it
