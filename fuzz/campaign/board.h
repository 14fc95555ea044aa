// Memory that a worker shares with its campaign, so that its counts and its last input outlive it.
#pragma once

#include "fuzz/harness/harness.h"

#define BOARD_VARIABLE "WIDEN_BOARD" // holds the descriptor

enum { CAUSE_SLOTS = 4096 };

typedef struct {
  uint64_t executions, changed, wasted, undecided, failures, gained, lost;
  Tally tally;
  MarkCounts marks[TARGET_COUNT];
} Counts;

typedef struct {
  HarnessSettings settings;
  char folder[MAX_PATH_BYTES];
  Counts counts;
  uint32_t sightings[CAUSE_SLOTS]; // by the hash of a cause
  uint32_t input_size;             // of the input that is being run
  uint32_t judging;                // as in Subject, for a batch
  uint8_t input[MAX_GENOME_BYTES];
  Error error; // why the worker gave up
} Board;

Board *board_create(int *descriptor); // NULL if a limit forbids it
Board *board_inherited(void);         // NULL outside a campaign
void board_destroy(Board *board, int descriptor);
void counts_add(Counts *total, const Counts *part);

// Names the file after its contents. Returns false, with the board's error set, if it cannot be written.
bool board_keep(Board *board, const char *subfolder, const char *suffix, const void *data, size_t size);
// Counts a failure, and says whether to hand it in. A cause is handed in ever more rarely, so that it cannot crowd out
// others.
bool board_wants(Board *board, const char *cause);
void board_note_undecided(Board *board, const char *text);
// Runs one input of a harness. Returns the marks that it reached.
MarkSet board_run(Board *board, Harness *harness, HarnessCheck check, const void *data, size_t size,
                  void (*note_feature)(uint32_t));
char *content_name(const void *data, size_t size);
