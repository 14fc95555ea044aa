// Checking one machine function against the IR that it was made from.
#pragma once

#include "fuzz/mir/lift.h"
#include "fuzz/subject/witness.h"

enum { MIR_BUDGET = 2000000 }; // the default, up to which a function is given up with its first hard query

typedef struct {
  MirFunction mir;
  LiftRequest request; // of the exact form; without its flags, if it fails even so
  Function *source;
  Lifted exact;
  Outcome outcome;
  Witness *witness; // of a refutation; may be NULL
  bool is_right_without_flags;
} MirCheck;

// `like` gives the stage, the release of LLVM, and whether flags are dropped. The check must not be moved.
void mir_check(MirCheck *c, Checker *checker, const Function *f, const char *document, LiftRequest like);
void mir_check_free(MirCheck *c);

// mir_explain.c. Rewrites a refutation in terms of the machine IR. If a flag is all that is wrong, returns its name,
// such as "nsw on G_ADD", which the caller frees; and otherwise NULL.
char *mir_explain(MirCheck *c);
