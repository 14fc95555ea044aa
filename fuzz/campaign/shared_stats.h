// Memory that a worker shares with its campaign, so that its counts and its last input outlive it.
#pragma once

#include "fuzz/harness/harness.h"
#include "fuzz/sketch/sketch.h"

#define STATS_VARIABLE "WIDEN_SHARED_STATS" // holds the descriptor

enum { CAUSE_SLOTS = 4096, SUBJECT_KEY_LENGTH = 16 };

typedef struct {
  uint64_t executions, changed, wasted, undecided, failures, gained, lost, same_as_baseline;
  Tally tally;
  CoverageCounts coverage[MAX_TARGETS];
} Counts;

typedef struct {
  HarnessSettings settings;
  char folder[MAX_PATH_BYTES];
  char subject_key[SUBJECT_KEY_LENGTH + 1]; // see owner.h
  bool has_met_focus;                       // here, since AFL++ starts its target afresh now and then
  bool should_leave;                        // in good order, so that a sanitizer can look for leaks
  Counts counts;
  uint32_t sightings[CAUSE_SLOTS]; // by the hash of a cause
  uint32_t input_size;             // of the input that is being run
  uint32_t judging;                // which function of a batch the checker has in hand, from 1, or 0 for none
  uint8_t input[MAX_SKETCH_BYTES];
  uint32_t skipped_seeds;
  Error skipped_seed; // the last of them
  Error error;        // why the worker gave up
} SharedStats;

SharedStats *stats_create(int *descriptor); // NULL if a limit forbids it
SharedStats *stats_inherited(void);         // NULL outside a campaign
void stats_destroy(SharedStats *stats, int descriptor);
void counts_add(Counts *total, const Counts *part);
uint64_t counts_proved(const Counts *counts);
CoverageCounts counts_coverage(const Counts *counts); // over all targets

// Names the file after its contents. Returns false, with the error set, if it cannot be written.
bool stats_keep(SharedStats *stats, const char *subfolder, const char *suffix, const void *data, size_t size);
bool stats_hand_in(SharedStats *stats, const char *suffix, const void *data, size_t size); // likewise, into pending/
// Counts a failure, and says whether to hand it in. A cause is handed in ever more rarely, so that it cannot crowd out
// others.
bool stats_wants(SharedStats *stats, Cause cause);
void stats_note_undecided(SharedStats *stats, const char *text);
// Runs one input of a harness. Returns the coverage points that it reached.
CoverageSet stats_run(SharedStats *stats, Harness *harness, HarnessCheck check, const void *data, size_t size,
                      void (*note_feature)(uint32_t));
char *content_name(const void *data, size_t size);
