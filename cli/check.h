// What check and opt share.
#pragma once

#include "cli/input.h"

typedef struct {
  Ledger ledger;
  Subject subject;
  Reader reader;
  StringList known;
  const char *file;
  VEC(Function *) functions;
  Product *products, *baseline_products; // by function
  char **bodies;                         // by function, for opt
} Checking;

bool checking_open(Checking *c, const Options *options); // complains if it fails
// Reads the file and runs the ledger's jobs on its functions. The caller frees the module, which may be NULL.
Module *checking_run(Checking *c, Pool *pool, const char *file);
Finding checking_judge(void *state, uint32_t job, Entry *entry);
ExitStatus checking_close(Checking *c);
