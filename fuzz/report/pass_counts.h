// How the steps of each pass fared.
#pragma once

#include "fuzz/report/json.h"

typedef struct {
  char *pass;
  uint64_t steps, proved, refuted, failed, undecided, not_checked;
} PassCount;

typedef VEC(PassCount) PassCounts; // in the order in which the passes first changed something

void pass_counts_add(PassCounts *counts, const char *pass, Verdict verdict, bool is_excluded);
void pass_counts_print(Buffer *out, const PassCounts *counts);
json_t *pass_counts_json(const PassCounts *counts);
void pass_counts_free(PassCounts *counts);
