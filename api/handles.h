// What the library's handles are.
#pragma once

#include "api/widen/widen.h"
#include "engine/llvm/reader.h"
#include "smt/check/validator.h"

struct WidenContext {
  Pool pool;
  Reader reader;
  CheckOptions check;
  PromoteOptions promote;
  Checker *checker; // made when it is needed, from `check`
  char *cache_folder;
  Error error;
};

struct WidenFunction {
  WidenModule *owner;
  Function *function;
  char *name;
  bool is_promoted;
};

struct WidenModule {
  WidenContext *context;
  Module *module;
  WidenFunction *functions;
};

struct WidenResult {
  Outcome outcome;
  Tally tally;
  char *text;
};
