// Numbered jobs, run in worker processes. A job that crashes takes only itself down.
#pragma once

#include "engine/support/process.h"

typedef struct {
  uint32_t count;
  unsigned workers;
  void *state;
  void (*work)(void *state, uint32_t job, Buffer *output); // runs in a fork
  // Called in the order of the jobs. Unless one succeeded, `output` is what its worker wrote to standard error.
  void (*collect)(void *state, uint32_t job, ProcessEnd end, const Buffer *output);
  uint64_t seconds; // after which a job's worker is killed; 0 for no limit
} Jobs;

void jobs_run(const Jobs *jobs);
unsigned processor_count(void);
