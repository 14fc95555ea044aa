// A fuzz target for libFuzzer, and through its driver for AFL++. The build names the harness.
// On its own, it takes a planted fault from WIDEN_PLANT and aborts at a failure. In a campaign it goes on.
#include "fuzz/campaign/board.h"
#include "fuzz/entry/features.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed);

static Board *board;
static Harness harness;

#pragma GCC visibility push(default)

// The defaults keep far more freed memory and stack frames than inputs this small need, and halve the rate.
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
  return "quarantine_size_mb=8:malloc_context_size=4:detect_stack_use_after_return=0:allocator_release_to_os_interval_"
         "ms=-1";
}

int LLVMFuzzerInitialize(int *count, char ***words) { // NOLINT(readability-non-const-parameter): libFuzzer's signature
  static Board own = {.settings = {.kind = WIDEN_HARNESS, .target = -1, .focus = MARK_NONE}};
  const char *plant = getenv("WIDEN_PLANT");
  (void)count, (void)words;
  own.settings.plant = plant ? plant_named(plant) : PLANT_NONE;
  if (own.settings.plant == PLANT_COUNT) {
    fprintf(stderr, "widen: WIDEN_PLANT names no planted fault\n");
    exit(2);
  }
  board = board_inherited();
  board = board ? board : &own;
  harness_open(&harness, &board->settings, board != &own);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static bool has_met_focus;
  Mark focus = board->settings.focus;
  uint64_t undecided = board->counts.undecided;
  bool meets_focus = board_run(board, &harness, WIDEN_CHECK, data, size, note_feature) & mark_bit(focus);
  has_met_focus |= meets_focus;
  // -1 keeps an input out of the corpus. The offspring of an undecided one would use up the solver's ration.
  return (has_met_focus && !meets_focus) || board->counts.undecided != undecided ? -1 : 0;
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
