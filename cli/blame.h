// What the two halves of blame share: finding the steps of each input, and checking them.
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
  Trace trace; // of that file
} Blaming;

void blame_check_steps(Blaming *b);
