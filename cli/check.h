// What check and opt share.
#pragma once

#include "cli/batch.h"
#include "fuzz/report/known.h"

typedef struct {
  Batch batch;
  Subject subject;
  Reader reader;
  Known known;
  const char *file;
  unsigned line; // of the RUN line in hand, or 0
  Buffer source;
  VEC(Function *) functions;
  LostFunctions lost;       // those that are wanted, but that the linked LLVM cannot read
  bool lost_match_baseline; // the whole output does
} Checking;

bool checking_open(Checking *c, const Options *options); // complains if it fails
// Reads the file and runs the batch's jobs on its functions. The caller frees the module, which may be NULL.
Module *checking_run(Checking *c, Pool *pool, const char *file);
// Its first two steps. The second fails with the subject's error.
Module *checking_read(Checking *c, Pool *pool, const Buffer *text, const StringList *arguments, Error *error);
bool checking_transform(Checking *c, const Module *module);
static inline uint32_t checking_entries(const Checking *c) { return c->functions.count + c->lost.count; }
CheckResult checking_judge(void *state, uint32_t job, Entry *entry);
ExitStatus checking_close(Checking *c);

void check_run_lines(Checking *c, const StringList *files);
