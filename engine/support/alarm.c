#include "engine/support/alarm.h"

#include "engine/support/memory.h"

#include <errno.h>

enum { MILLISECONDS_PER_SECOND = 1000, NANOSECONDS_PER_MILLISECOND = 1000000 };

static void *wait_and_ring(void *state) {
  Alarm *alarm = state;
  int waited;
  while ((waited = sem_clockwait(&alarm->cancelled, CLOCK_MONOTONIC, &alarm->when)) != 0 && errno == EINTR)
    continue;
  if (waited != 0)
    alarm->ring(alarm->state);
  return NULL;
}

void alarm_set(Alarm *alarm, uint64_t milliseconds, void (*ring)(void *state), void *state) {
  *alarm = (Alarm){.ring = ring, .state = state};
  clock_gettime(CLOCK_MONOTONIC, &alarm->when);
  milliseconds += (uint64_t)alarm->when.tv_nsec / NANOSECONDS_PER_MILLISECOND;
  alarm->when.tv_sec += (time_t)(milliseconds / MILLISECONDS_PER_SECOND);
  alarm->when.tv_nsec = (long)(milliseconds % MILLISECONDS_PER_SECOND) * NANOSECONDS_PER_MILLISECOND;
  REQUIRE(sem_init(&alarm->cancelled, 0, 0) == 0 && pthread_create(&alarm->thread, NULL, wait_and_ring, alarm) == 0);
}

void alarm_cancel(Alarm *alarm) {
  sem_post(&alarm->cancelled);
  pthread_join(alarm->thread, NULL);
  sem_destroy(&alarm->cancelled);
}
