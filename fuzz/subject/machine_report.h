// What a person needs to look into wrong machine code without widen.
#pragma once

#include "fuzz/subject/subject.h"

typedef struct {
  Buffer assembly;      // of the function
  Buffer driver;        // IR for a whole program that tests it
  Buffer script;        // which builds and runs that, as driver.ll beside it
  char *guilty_pass;    // the first IR pass whose output does not refine its input; may be NULL
  Buffer guilty_change; // its diff and its counterexample
} MachineReport;

// The subject is an llc, and can run the function. Each fails with the subject's error set.
bool machine_report(MachineReport *report, Subject *subject, const Function *f);
bool machine_assembly(Buffer *body, Subject *subject, const Function *f); // as it is in the test program
void machine_report_free(MachineReport *report);
