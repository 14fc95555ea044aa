// Runs checks in workers, prints their results in order, and keeps the count that ends in an exit status.
#pragma once

#include "cli/options.h"
#include "engine/support/process.h"
#include "fuzz/report/json.h"
#include "fuzz/report/junit.h"
#include "fuzz/report/known.h"
#include "fuzz/report/pass_counts.h"
#include "fuzz/report/ranking.h"
#include "fuzz/subject/input.h"

// What a worker sends back for one function or pair.
typedef struct {
  struct EntryCounts {
    Verdict verdict;
    bool excused, changed; // excused: known, or in the baseline
    bool is_idle;          // the subject did nothing, so there was nothing to check; or a step was not checked
    bool had_error;        // which its text gives
    bool same_as_baseline; // it does not count
    bool was_not_run;      // it stands for a whole RUN line
    RunSkip skip;          // nor does this count
    int promotions;
    uint32_t lost_records, payload_size;
    double seconds;
    Tally tally;
    CoverageCounts coverage;
  } counts;
  Buffer notes;   // printed under the verdict; in JSON mode, on standard error
  Buffer advice;  // printed last
  json_t *extra;  // more keys for its JSON line
  Buffer payload; // for the command itself
} Entry;

typedef struct {
  const char *file, *name; // the name as LLVM spells it; NULL for a whole RUN line
  unsigned line;           // of the RUN line, or 0
  const char *pass;        // of a step, or NULL
} EntryName;

typedef struct Batch {
  const Options *options;
  Checker *checker;
  void *state;
  EntryName (*name)(void *state, uint32_t job);
  CheckResult (*work)(void *state, uint32_t job, Entry *entry);              // runs in a worker
  void (*take)(void *state, uint32_t job, const char *payload, size_t size); // may be NULL
  bool to_standard_error;                                                    // when standard output carries a module
  bool runs_subject; // in its workers, so that their death is its crash

  uint64_t verdicts[VERDICT_COUNT], total, excused, changed, gained, lost, lost_records;
  uint64_t idle, same_as_baseline, run_lines, lines_not_run, skipped[SKIP_COUNT];
  Tally tally;
  CoverageCounts coverage;
  Ranking obstacles;
  PassCounts passes;
  uint64_t repeats; // of steps, which are not checked again
  JUnit junit;
  bool had_error, may_be_empty;
  double started;
  uint32_t running;
} Batch;

void batch_open(Batch *batch, const Options *options);
void batch_run(Batch *batch, uint32_t jobs);
// The steps of batch_run, for a command whose jobs each give many entries. A worker adds entries to its message.
void batch_work_all(Batch *batch, uint32_t jobs, Buffer *message);
void batch_pack(const Batch *batch, EntryName name, CheckResult check, Entry *entry, Buffer *message); // frees both
void batch_collect(Batch *batch, uint32_t job, const Buffer *message);
void batch_collect_death(Batch *batch, uint32_t job, EntryName name, ProcessEnd end, const Buffer *last_words);
void batch_complain(Batch *batch, const char *file, const Error *error);
void batch_warn_of_unmatched(const Batch *batch, const Known *known);
ExitStatus batch_close(Batch *batch, const char *what); // prints the summary; `what` is the noun for an entry

// Expands folders, in name order. Complains of those that cannot be read or hold no IR.
StringList batch_list_files(Batch *batch, const StringList *operands);
Reader options_reader(const Options *options);
bool function_is_wanted(const Options *options, const Function *f);
