// The promotion engine's entry point.
#pragma once

#include "engine/target/target.h"
#include "engine/txn/txn.h"

typedef enum {
  PASS_ADDRESS = 1 << 0,      // address-mode matching and sinking
  PASS_EXTLOAD = 1 << 1,      // ext+load formation
  PASS_ADDRESS_TYPE = 1 << 2, // address type promotion and sext merging
  PASS_VECTOR = 1 << 3,       // store(extractelement) promotion
  PASS_DAG = 1 << 4,          // promotion of undesirable types
  PASSES_IR = PASS_DAG - 1,
  PASSES_ALL = PASSES_IR | PASS_DAG,
} Pass;

bool passes_parse(const char *list, unsigned *passes, Error *error); // names, separated by commas
void passes_print(Buffer *out, unsigned passes);

typedef struct {
  const Target *target;
  unsigned passes;
  bool stress; // ignore profitability
  bool lower;  // leave no DAG opcode behind
  Plant plant;
} PromoteOptions;

typedef enum { PROMOTE_FINISHED, PROMOTE_STOPPED, PROMOTE_ENDLESS } PromoteEnd;

PromoteEnd promote_function(Function *f, const PromoteOptions *options, Observer observer, CoverageCounts *counts);
