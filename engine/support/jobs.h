// Numbered jobs, run in worker processes. A job that crashes takes only itself down.
#pragma once

#include "engine/support/process.h"

typedef struct {
  uint32_t count;
  unsigned workers;
  void *state;
  void (*work)(void *state, uint32_t job, Buffer *output); // runs in a fork
  // Called in the order of the jobs. After a crash, `output` is what the worker wrote to standard error.
  void (*collect)(void *state, uint32_t job, bool crashed, const Buffer *output);
} Jobs;

void jobs_run(const Jobs *jobs);
unsigned processor_count(void);
