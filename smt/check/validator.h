// Runs the engine on a function, and checks each commit and rollback as it happens.
#pragma once

#include "engine/promote/promote.h"
#include "smt/check/check.h"
#include "smt/window/change.h"

typedef struct {
  uint64_t commits, rollbacks;
  uint64_t rungs[RUNG_COUNT]; // of those that were proved
  uint64_t confirmed;         // of the commits, or of the pairs: by Z3
  uint64_t undecided;
} Tally;

void tally_add(Tally *total, const Tally *part);
void tally_pair(Tally *tally, const Outcome *outcome); // counts its proof, if it has one

// An outcome with the two functions that it is about. For the engine, the worst of a function's transactions.
typedef struct {
  Outcome outcome;
  TxnEvent event;           // its kind, decision and rules
  uint64_t ordinal;         // among the function's commits and rollbacks, from 1; 0 if no transaction is at fault
  Function *before, *after; // of a transaction that was not proved
} CheckResult;

void check_result_free(CheckResult *check);

typedef struct {
  bool snapshots;          // compares whole copies on a rollback, and verifies the whole function after a commit
  unsigned paranoid_every; // checks every n-th transaction with `second_opinion` too; 0 for none
  Checker *second_opinion;
  // Told of each event, with its outcome if it has one.
  void (*trace)(void *state, const Function *f, const TxnEvent *event, const Outcome *outcome);
  void *trace_state;
} ValidatorOptions;

typedef struct {
  RestorationPoint point;
  uint32_t node_writes, use_writes, nodes, uses;
  Function *snapshot;
} Bookmark;

typedef struct {
  Checker *checker;
  ValidatorOptions options;
  Tally tally; // over all the functions validated
  Function *function, *before;
  PairContext context;
  bool comparable;
  bool contradicted; // in this function, the second opinion refuted what was proved
  Cfg cfg;
  Change change;
  VEC(Bookmark) bookmarks;
  uint32_t bookmark_count; // those beyond it only keep their storage
  Map seen;
  uint64_t ordinal;
  CheckResult check;
} Validator;

Observer validator_begin(Validator *validator, Function *f);
CheckResult validator_end(Validator *validator); // also fails a function that was edited outside any transaction
CheckResult validator_promote(Validator *validator, Function *f, const PromoteOptions *options, CoverageCounts *counts);
void validator_free(Validator *validator);

// rollback.c: fails, saying what differs, unless the function is again as it was at the bookmark.
bool rollback_is_exact(const Function *f, const Bookmark *bookmark, Map *seen, Error *error);
Function *function_at_bookmark(const Function *f, const Bookmark *bookmark);
