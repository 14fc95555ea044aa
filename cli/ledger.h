// Runs checks in workers, prints their results in order, and keeps the count that ends in an exit status.
#pragma once

#include "cli/options.h"
#include "engine/llvm/reader.h"
#include "fuzz/report/json.h"
#include "fuzz/report/junit.h"

// What a worker sends back for one function or pair.
typedef struct {
  struct EntryCounts {
    Verdict verdict;
    bool excused, changed; // excused: known, or in the baseline
    int promotions;
    uint32_t lost_records;
    double seconds;
    Tally tally;
    MarkCounts marks;
  } counts;
  Buffer notes;   // printed under the verdict; in JSON mode, on standard error
  json_t *extra;  // more keys for its JSON line
  Buffer payload; // for the command itself
} Entry;

typedef struct {
  const char *file, *name; // the name as LLVM spells it
} EntryName;

typedef struct Ledger {
  const Options *options;
  Checker *checker;
  void *state;
  EntryName (*name)(void *state, uint32_t job);
  Finding (*work)(void *state, uint32_t job, Entry *entry);                  // runs in a worker
  void (*take)(void *state, uint32_t job, const char *payload, size_t size); // may be NULL
  bool to_standard_error;                                                    // when standard output carries a module

  uint64_t verdicts[VERDICT_COUNT], total, excused, changed, gained, lost, lost_records;
  Tally tally;
  MarkCounts marks;
  JUnit junit;
  bool had_error, may_be_empty;
  double started;
  uint32_t running;
} Ledger;

void ledger_open(Ledger *ledger, const Options *options);
void ledger_run(Ledger *ledger, uint32_t jobs);
void ledger_complain(Ledger *ledger, const char *file, const Error *error);
ExitStatus ledger_close(Ledger *ledger, const char *what); // prints the summary; `what` is the noun for an entry

// Expands folders, in name order. Complains of those that cannot be read or hold no IR.
StringList ledger_list_files(Ledger *ledger, const StringList *operands);
Reader options_reader(const Options *options);
bool function_is_wanted(const Options *options, const Function *f);
