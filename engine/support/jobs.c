#include "engine/support/jobs.h"

#include <poll.h>
#include <sched.h>

typedef struct {
  Buffer output;
  double deadline;
  ProcessEnd end;
  bool done;
} JobResult;

static void serve_job(void *state, const Buffer *request, Buffer *reply) {
  const Jobs *jobs = state;
  uint32_t job;
  memcpy(&job, request->items, sizeof job);
  jobs->work(jobs->state, job, reply);
}

// In milliseconds, as poll takes it. The oldest job is the first to run out of time.
static int time_to_wait(const Jobs *jobs, const JobResult *oldest) {
  const double milliseconds_per_second = 1000, longest_wait = 3600;
  double left = MIN(MAX(oldest->deadline - seconds_now(), 0), longest_wait);
  return jobs->seconds ? (int)(left * milliseconds_per_second) + 1 : -1;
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
      results[running[i]].deadline = seconds_now() + (double)jobs->seconds;
      server_send(&workers[i], &(Buffer){.items = (char *)&running[i], .count = sizeof *running});
      waiting[i] = (struct pollfd){.fd = workers[i].socket, .events = POLLIN};
    }
    for (; collected < jobs->count && results[collected].done; collected++) {
      jobs->collect(jobs->state, collected, results[collected].end, &results[collected].output);
      vec_free(&results[collected].output);
    }
    if (collected == jobs->count)
      break;
    if (poll(waiting, count, time_to_wait(jobs, &results[collected])) < 0)
      continue;
    for (unsigned i = 0; i < count; i++) {
      JobResult *result = &results[running[i]];
      if (waiting[i].fd < 0 || !(waiting[i].revents || (jobs->seconds && seconds_now() >= result->deadline)))
        continue;
      result->end = server_receive(&workers[i], &result->output, waiting[i].revents ? 1 : 0);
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
