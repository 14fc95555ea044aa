// What the parts of blame share: finding the steps of each input, and checking them.
#pragma once

#include "cli/batch.h"
#include "fuzz/campaign/store.h"
#include "fuzz/report/known.h"
#include "fuzz/subject/trace.h"

typedef struct {
  Batch batch;
  Subject subject;
  Known known;
  Store store; // of --out; or a scratch one, since --known may list what a failure is called once it is reduced
  Map seen;    // steps
  const char *file;
  Trace trace;              // of that file
  Subject machine;          // of --llc and --mir
  VEC(Function *) compiled; // while the steps are that subject's: the function of each
} Blaming;

void blame_check_steps(Blaming *b);
// Gives what the optimizer makes of the input to that llc, and checks its IR passes and then its machine IR.
bool blame_machine(Blaming *b, const Buffer *input, int level, Error *error);
