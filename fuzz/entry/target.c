// A fuzz target for libFuzzer, and through its driver for AFL++. The program's name picks the harness.
// On its own, it takes a planted fault from WIDEN_PLANT and aborts at a failure. In a campaign it goes on.
#include "fuzz/campaign/shared_stats.h"
#include "fuzz/entry/checks.h"
#include "fuzz/entry/features.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/shm.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed);

// AFL++'s map of coverage. They are NULL under libFuzzer.
extern uint8_t *__afl_area_ptr __attribute__((weak));
extern uint32_t __afl_map_size __attribute__((weak));

void __lsan_do_leak_check(void) __attribute__((weak)); // NULL without a sanitizer

static SharedStats *stats;
static Harness harness;
static HarnessCheck check;

// The name is widen-FLAVOUR-HARNESS. Any other is refused, since a default would quietly test something else.
static HarnessKind harness_of_program(const char *path) {
  for (const char *dash = strchr(path, '-'); dash; dash = strchr(dash + 1, '-')) {
    HarnessKind kind = harness_named(dash + 1);
    if (kind != HARNESS_COUNT && linked_check(kind))
      return kind;
  }
  fprintf(stderr, "widen: the name of %s must end in one of:", path);
  for (HarnessKind kind = 0; kind < HARNESS_COUNT; kind++)
    if (linked_check(kind))
      fprintf(stderr, " -%s", harness_name(kind));
  fputc('\n', stderr);
  exit(2);
}

// libFuzzer takes a target's exit for a crash, so the leak check that exiting would bring is called by name.
static _Noreturn void leave(void) {
  if (__lsan_do_leak_check)
    __lsan_do_leak_check();
  _Exit(0);
}

static void die_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

// AFL++ clears up only if it gets the chance. This process becomes its fork server, whose child waits stopped between
// inputs; and memory that is marked for removal goes with its last user.
static void leave_nothing_of_afl(void) {
  static const char *const variables[] = {"__AFL_SHM_ID", "__AFL_SHM_FUZZ_ID"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *id = getenv(variables[i]);
    if (id)
      shmctl((int)strtol(id, NULL, 10), IPC_RMID, NULL);
  }
  die_with_parent();
  pthread_atfork(NULL, NULL, die_with_parent);
}

// -1 keeps an input out of libFuzzer's corpus. AFL++ 4.04 ignores it, so there the input is made to cover nothing new.
static int reject_input(void) {
  if (&__afl_area_ptr) {
    memset(__afl_area_ptr, 0, __afl_map_size);
    __afl_area_ptr[0] = 1; // an empty map would mean that the target is not instrumented
  }
  return -1;
}

#pragma GCC visibility push(default)

// The defaults keep far more freed memory and stack frames than inputs this small need, and halve the rate.
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
  return "quarantine_size_mb=8:malloc_context_size=4:detect_stack_use_after_return=0:allocator_release_to_os_interval_"
         "ms=-1";
}

int LLVMFuzzerInitialize(int *count, char ***words) { // NOLINT(readability-non-const-parameter): libFuzzer's signature
  static SharedStats own = {.settings = {.target = -1, .focus = COVER_NONE}};
  const char *plant = getenv("WIDEN_PLANT");
  (void)count;
  own.settings.kind = harness_of_program(**words);
  check = linked_check(own.settings.kind);
  own.settings.plant = plant ? plant_named(plant) : PLANT_NONE;
  if (own.settings.plant == PLANT_COUNT) {
    fprintf(stderr, "widen: WIDEN_PLANT names no planted fault\n");
    exit(2);
  }
  stats = stats_inherited();
  stats = stats ? stats : &own;
  if (stats != &own && &__afl_area_ptr)
    leave_nothing_of_afl();
  harness_open(&harness, &stats->settings, stats != &own);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (stats->should_leave)
    leave();
  CoveragePoint focus = stats->settings.focus;
  uint64_t undecided = stats->counts.undecided;
  bool meets_focus = stats_run(stats, &harness, check, data, size, note_feature) & coverage_bit(focus);
  stats->has_met_focus |= meets_focus;
  // The offspring of an undecided input would use up the solver's budget.
  return (stats->has_met_focus && !meets_focus) || stats->counts.undecided != undecided ? reject_input() : 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  Genome genome;
  genome_read(&genome, data, size);
  genome_mutate(&genome, &(Random){seed});
  return genome_write(&genome, data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed) {
  Genome genome, mate;
  genome_read(&genome, data, size);
  genome_read(&mate, other, other_size);
  genome_cross(&genome, &mate, &(Random){seed});
  return genome_write(&genome, out, room);
}

#pragma GCC visibility pop
