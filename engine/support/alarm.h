// A call that another thread makes if time runs out.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <time.h>

typedef struct {
  void (*ring)(void *state);
  void *state;
  struct timespec when;
  sem_t cancelled;
  pthread_t thread;
} Alarm;

void alarm_set(Alarm *alarm, uint64_t milliseconds, void (*ring)(void *state), void *state);
void alarm_cancel(Alarm *alarm); // it does not ring after this
