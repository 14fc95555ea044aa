// AFL++'s custom mutator: the same mutations as libFuzzer's, and trimming by whole genes.
#include "fuzz/generate/genome.h"

enum { CROSSING_PERCENT = 15 };

typedef struct {
  Random random;
  Genome genome, trimmed;
  uint32_t step, steps, next_gene; // of trimming
  uint8_t bytes[MAX_GENOME_BYTES];
} Mutator;

#pragma GCC visibility push(default)

void *afl_custom_init(void *fuzzer, unsigned seed);
void afl_custom_deinit(void *state);
size_t afl_custom_fuzz(void *state, const uint8_t *data, size_t size, uint8_t **out, const uint8_t *other,
                       size_t other_size, size_t room);
int32_t afl_custom_init_trim(void *state, const uint8_t *data, size_t size);
size_t afl_custom_trim(void *state, uint8_t **out);
int32_t afl_custom_post_trim(void *state, uint8_t kept_coverage);

void *afl_custom_init(void *fuzzer, unsigned seed) {
  (void)fuzzer;
  Mutator *m = NEW(Mutator, 1);
  m->random.state = seed;
  return m;
}

void afl_custom_deinit(void *state) { free(state); }

size_t afl_custom_fuzz(void *state, const uint8_t *data, size_t size, uint8_t **out, const uint8_t *other,
                       size_t other_size, size_t room) {
  Mutator *m = state;
  Genome genome, mate;
  genome_read(&genome, data, size);
  genome_read(&mate, other, other ? other_size : 0);
  if (mate.count && random_percent(&m->random, CROSSING_PERCENT))
    genome_cross(&genome, &mate, &m->random);
  else
    genome_mutate(&genome, &m->random);
  *out = m->bytes;
  return genome_write(&genome, m->bytes, MIN(room, sizeof m->bytes));
}

int32_t afl_custom_init_trim(void *state, const uint8_t *data, size_t size) {
  Mutator *m = state;
  genome_read(&m->genome, data, size);
  m->step = m->next_gene = 0;
  m->steps = m->genome.count;
  return (int32_t)m->steps;
}

size_t afl_custom_trim(void *state, uint8_t **out) {
  Mutator *m = state;
  m->trimmed = m->genome;
  m->trimmed.count--;
  memmove(m->trimmed.genes + m->next_gene, m->trimmed.genes + m->next_gene + 1,
          (m->trimmed.count - m->next_gene) * sizeof(Gene));
  *out = m->bytes;
  return genome_write(&m->trimmed, m->bytes, sizeof m->bytes);
}

int32_t afl_custom_post_trim(void *state, uint8_t kept_coverage) {
  Mutator *m = state;
  if (kept_coverage)
    m->genome = m->trimmed;
  else
    m->next_gene++;
  return (int32_t)++m->step;
}

#pragma GCC visibility pop
