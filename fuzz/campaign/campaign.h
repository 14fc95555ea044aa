// A campaign: workers that fuzz, and a supervisor that turns what they hand in into findings.
#pragma once

#include "engine/support/process.h"
#include "fuzz/campaign/record.h"
#include "fuzz/report/known.h"

#include <signal.h>

// Far below those of a single check: a campaign gains more from another input than from a hard proof.
enum { CAMPAIGN_BUDGET = 400000, CAMPAIGN_ITERATIONS = 2 };

typedef enum { FUZZER_LIBFUZZER, FUZZER_AFL, FUZZER_BUILTIN } FuzzerKind;

typedef struct {
  const char *folder, *exchange; // the latter may be NULL
  FuzzerKind fuzzer;
  bool sanitized, varies_options;
  HarnessSettings harness;
  SubjectOptions subject;
  CheckOptions check; // for a subject other than the engine
  StringList other_opts, seeds;
  Known known;
  unsigned workers;
  uint32_t shard, shards; // 0 shards when there are none
  uint64_t seed, runs, seconds, max_findings;
} CampaignOptions;

typedef struct {
  SharedStats *stats;
  int descriptor;
  pid_t process; // 0 when it is not running
  unsigned starts;
  bool finished;
  uint64_t executions_seen, executions_at_start;
  uint32_t judging_seen;
  double last_progress;
} Worker;

typedef struct Campaign {
  CampaignOptions options;
  Store store;
  Checker *checker;
  Subject subject;
  Worker *workers;
  StringList seed_files; // of IR, which the builtin fuzzer reads as it goes
  char *target_program;
  Server triage;
  char *in_triage; // the pending file
  bool triage_is_second;
  json_t *run;     // in the store
  json_t *renamed; // see former_findings.h
  char *subject_key;
  Map left_pending; // the files whose subject cannot be run now
  Counts counts;
  double started, elapsed, first_failure;
  double reduction_deadline; // once the workers have stopped; else 0
  uint64_t new_findings, unrepeated, corpus_size;
  Map imported, exported;
  const volatile sig_atomic_t *interrupted;
  void (*tick)(const struct Campaign *campaign);
  void (*found)(const struct Campaign *campaign, const char *id, const char *cause);
  void (*warn)(const char *message);
  Error error;
} Campaign;

// plan.c: what a campaign sets out to do, and whether it did.
void campaign_fill_defaults(CampaignOptions *options, bool has_seed); // for the limits that are zero
bool campaign_take_triple(CampaignOptions *options, Error *error);    // -mtriple among the arguments is as --target
static inline const char *campaign_pass(const Campaign *campaign) {
  return campaign->options.subject.pass ? campaign->options.subject.pass : DEFAULT_PASS;
}
uint64_t campaign_checked(const Campaign *campaign); // transactions if the subject has them, else functions
bool campaign_meets_focus(const Campaign *campaign);
bool campaign_checked_anything(const Campaign *campaign, Error *why_not);
// Whether --known gives one of its names: its own, the one that release 0.1 would give it, or the one of today.
bool campaign_knows(const Campaign *campaign, const char *id, const json_t *finding);

// Each fails with the campaign's error set. It must be closed in any case.
bool campaign_open(Campaign *campaign);
bool campaign_run(Campaign *campaign);
void campaign_close(Campaign *campaign);

// workers.c
bool workers_prepare(Campaign *campaign);
void worker_start(Campaign *campaign, unsigned index);
bool worker_poll(Campaign *campaign, unsigned index); // notices its end, and hands in the input that killed it
bool workers_stop(Campaign *campaign);                // hands in a leak that a worker reports as it leaves
bool workers_collect(Campaign *campaign);             // what AFL++ keeps in its own folders
bool corpus_prune(Campaign *campaign);                // whether it did
// seeds.c
bool corpus_add_seeds(Campaign *campaign);
// builtin.c: runs in the worker's process
void fuzz_builtin(Campaign *campaign, SharedStats *stats, uint64_t seed, uint64_t runs);
// triage.c: a Server. The request is a TriageRequest and the path of a pending file; the reply is a Triaged.
typedef struct {
  double found_after, deadline;
  bool with_second_opinion; // for what only the sampled second opinion can have caught
} TriageRequest;
typedef struct {
  bool failed, is_new, is_unrepeatable;
  bool must_wait;        // for its subject; the error says why
  char id[MAX_ID_BYTES]; // of its finding, new or not; empty if it has none
  Error error;
} Triaged;
void triage_serve(void *state, const Buffer *request, Buffer *reply);
// These need only the campaign's folder and checker. The first takes the module's first function, with the campaign's
// options for the subject; the second files a failure as it is.
void triage_function(Campaign *campaign, Subject *subject, Module *module, const json_t *origin, double found_after,
                     Triaged *triaged);
void triage_install(const Campaign *campaign, Finding *finding, const SubjectResult *result, Triaged *triaged);
