// A campaign's folder. Every file is written whole or not at all, so it can be opened after any interruption.
#pragma once

#include "fuzz/campaign/shared_stats.h"
#include "fuzz/report/json.h"

enum { CAMPAIGN_FORMAT = 2, FINDING_FORMAT = 1 };
enum { MAX_SHARDS = 100000 };

typedef struct {
  const char *folder;
  json_t *state; // campaign.json: its "runs" are keyed by ids that stay unique across merges
  int lock;
} Store;

// To write, creates the folder if need be, and locks it. The store must be closed in either case.
bool store_open(Store *store, const char *folder, bool to_write, Error *error);
void store_add_run(const Store *store, json_t *run); // takes it
bool store_save(const Store *store, Error *error);
void store_close(Store *store);
StringList store_list(const Store *store, const char *subfolder); // paths, in name order
json_t *store_findings(const Store *store, Error *error);         // each finding.json, by id; NULL if one is damaged
StringList store_strays(const Store *store);                      // the folders in findings/ that have none
json_t *finding_read(const char *folder, Error *error);

// Copies the files of one folder that another lacks, by their contents. `known` holds the hashes of those that it has.
bool copy_new_inputs(const char *from, const char *to, Map *known, uint64_t *copied, Error *error);
void note_inputs(const char *folder, Map *known);

void json_set_counts(json_t *object, const Counts *counts);
Counts store_totals(const Store *store, double *seconds);

typedef struct {
  uint64_t inputs, findings, pending;
  StringList missing, unfinished; // shards, as "I/N"
} Merged;

bool store_merge(Store *into, const Store *from, Merged *merged, Error *error);
void store_survey_shards(const Store *store, Merged *merged);
