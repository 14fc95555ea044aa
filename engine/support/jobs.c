#include "engine/support/jobs.h"

#include <poll.h>
#include <sched.h>

typedef struct {
  Buffer output;
  bool done, crashed;
} JobResult;

static void serve_job(void *state, const Buffer *request, Buffer *reply) {
  const Jobs *jobs = state;
  uint32_t job;
  memcpy(&job, request->items, sizeof job);
  jobs->work(jobs->state, job, reply);
}

void jobs_run(const Jobs *jobs) {
  Jobs shared = *jobs;
  unsigned count = MIN(MAX(jobs->workers, 1), jobs->count);
  Server *workers = NEW(Server, count);
  struct pollfd *waiting = NEW(struct pollfd, count);
  uint32_t *running = NEW(uint32_t, count), started = 0;
  JobResult *results = NEW(JobResult, jobs->count);
  for (unsigned i = 0; i < count; i++) {
    workers[i] = (Server){.serve = serve_job, .state = &shared};
    waiting[i].fd = -1;
  }
  for (uint32_t collected = 0;;) {
    for (unsigned i = 0; i < count && started < jobs->count; i++) {
      if (waiting[i].fd >= 0)
        continue;
      running[i] = started++;
      server_send(&workers[i], &(Buffer){.items = (char *)&running[i], .count = sizeof *running});
      waiting[i] = (struct pollfd){.fd = workers[i].socket, .events = POLLIN};
    }
    for (; collected < jobs->count && results[collected].done; collected++) {
      jobs->collect(jobs->state, collected, results[collected].crashed, &results[collected].output);
      vec_free(&results[collected].output);
    }
    if (collected == jobs->count)
      break;
    if (poll(waiting, count, -1) <= 0)
      continue;
    for (unsigned i = 0; i < count; i++) {
      if (waiting[i].fd < 0 || !waiting[i].revents)
        continue;
      JobResult *result = &results[running[i]];
      result->crashed = server_receive(&workers[i], &result->output, 1) != PROCESS_SUCCEEDED;
      result->done = true;
      waiting[i].fd = -1;
    }
  }
  for (unsigned i = 0; i < count; i++)
    server_stop(&workers[i]);
  free(workers);
  free(waiting);
  free(running);
  free(results);
}

unsigned processor_count(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}
