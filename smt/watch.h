// Runs the engine on a function, and checks each commit and rollback as it happens.
#pragma once

#include "engine/promote/promote.h"
#include "smt/check.h"
#include "smt/simulate/change.h"

typedef struct {
  uint64_t commits, rollbacks;
  uint64_t rungs[RUNG_COUNT]; // of those that were proved
  uint64_t undecided;
} Tally;

void tally_add(Tally *total, const Tally *part);

// The worst outcome in a function, and the transaction that had it.
typedef struct {
  Outcome outcome;
  TxnEvent event;           // its kind, decision and rules
  uint64_t ordinal;         // among the function's commits and rollbacks, from 1; 0 if no transaction is at fault
  Function *before, *after; // of a transaction that was not proved
} Finding;

void finding_free(Finding *finding);

typedef struct {
  bool snapshots;          // compares whole copies on a rollback, and verifies the whole function after a commit
  unsigned paranoid_every; // checks every n-th transaction with `second_opinion` too; 0 for none
  Checker *second_opinion;
  // Told of each event, with its outcome if it has one.
  void (*trace)(void *state, const Function *f, const TxnEvent *event, const Outcome *outcome);
  void *trace_state;
} WatchOptions;

typedef struct {
  RestorationPoint point;
  uint32_t node_writes, use_writes, nodes, uses;
  Function *snapshot;
} Bookmark;

typedef struct {
  Checker *checker;
  WatchOptions options;
  Tally tally; // over all the functions watched
  Function *function, *before;
  World world;
  bool comparable;
  bool contradicted; // in this function, the second opinion refuted what was proved
  Cfg cfg;
  Change change;
  VEC(Bookmark) bookmarks;
  uint32_t bookmark_count; // those beyond it only keep their storage
  Map seen;
  uint64_t ordinal;
  Finding finding;
} Watch;

Observer watch_begin(Watch *watch, Function *f);
Finding watch_end(Watch *watch); // also fails a function that was edited outside any transaction
Finding watch_promote(Watch *watch, Function *f, const PromoteOptions *options, MarkCounts *counts);
void watch_free(Watch *watch);

// rollback.c: fails, saying what differs, unless the function is again as it was at the bookmark.
bool rollback_is_exact(const Function *f, const Bookmark *bookmark, Map *seen, Error *error);
Function *function_at_bookmark(const Function *f, const Bookmark *bookmark);
