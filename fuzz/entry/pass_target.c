// A fuzz target for libFuzzer that runs a pass of the linked LLVM in its own process, and so sees the edges and the
// comparisons of a plugin or an LLVM that is instrumented. Its inputs are of version 2.
// usage: widen-fast-pass [LIBFUZZER'S OPTIONS] -ignore_remaining_args=1 PIPELINE [OPT'S OPTIONS]
#include "engine/llvm/reader.h"
#include "fuzz/campaign/brood.h"
#include "fuzz/campaign/campaign.h"

#include <ctype.h>
#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { FRESH_PERCENT = 15, COMPARED_PERCENT = 25, STRIPPED_PERCENT = 10, ATTEMPTS = 16 };

static SharedStats *stats;
static Subject subject;
static char *preamble;

static _Noreturn void give_up(const char *message) {
  error_format(&stats->error, "%s", message);
  fprintf(stderr, "widen: %s\n", message);
  _Exit(2);
}

static bool read_input(Sketch *s, Pool *pool, const uint8_t *data, size_t size) {
  char *text = format_string("%.*s", (int)size, size ? (const char *)data : "");
  *s = (Sketch){0};
  bool is_read = is_sketch(data, size) && sketch_read(s, pool, text);
  if (!is_read)
    sketch_free(s);
  s->preamble = 0;
  free(text);
  return is_read;
}

// libFuzzer puts into bytes the values that it has seen in comparisons, but only in one mutation of dozens. Its others
// change a byte or two, which the mutator of sketches does better, or bring in text that LLVM's parser compared.
static uint64_t compared_value(uint64_t old, unsigned width) {
  enum { DRAWS = 1000, MIN_CHANGED_BYTES = 3 };
  for (unsigned i = 0; i < DRAWS; i++) {
    uint8_t bytes[sizeof old];
    uint64_t word;
    unsigned changed = 0, printable = 0;
    memcpy(bytes, &old, sizeof old);
    size_t size = LLVMFuzzerMutate(bytes, sizeof bytes, sizeof bytes);
    memcpy(&word, bytes, sizeof word);
    for (size_t k = 0; k < sizeof bytes; k++) {
      bool differs = bytes[k] != (uint8_t)(old >> 8 * k);
      changed += differs;
      printable += differs && isprint(bytes[k]);
    }
    if (size == sizeof bytes && changed >= MIN_CHANGED_BYTES && printable < changed && word <= bits_mask(width))
      return word;
  }
  return old + 1;
}

static void mutate_constant(Sketch *s, Random *random) {
  for (unsigned i = 0; i < ATTEMPTS && s->operands.count; i++) {
    SketchOperand *operand = &s->operands.items[random_below(random, s->operands.count)];
    TypeShape shape = text_shape(s->pool, operand->type);
    Bits value;
    if (operand->role != ROLE_FREE || shape.sort != SORT_INT || !constant_bits(s->pool, operand->constant, &value))
      continue;
    uint64_t word = (uint64_t)(value & bits_mask(shape.bits));
    if (shape.bits > 16 && random_percent(random, 80))
      word = compared_value(word, shape.bits);
    else
      LLVMFuzzerMutate((uint8_t *)&word, sizeof word, sizeof word);
    operand->constant = integer_constant(s->pool, operand->type, word);
    return;
  }
}

static void strip(Sketch *s, Random *random) {
  Sketches smaller = {0};
  sketch_add_smaller(&smaller, s, random);
  if (smaller.count) {
    sketch_free(s);
    sketch_copy(s, &smaller.items[random_below(random, smaller.count)]);
  }
  VEC_EACH (other, &smaller)
    sketch_free(other);
  vec_free(&smaller);
}

static size_t write_input(Sketch *s, uint8_t *data, size_t size_if_too_large, size_t room) {
  Buffer text = {0};
  sketch_write(&text, s);
  size_t size = text.count <= room ? text.count : size_if_too_large;
  if (text.count <= room)
    memcpy(data, text.items, text.count);
  vec_free(&text);
  sketch_free(s);
  return size;
}

static bool note_verdict(void *worst, const Judged *judged) {
  *(Verdict *)worst = judged->verdict;
  return true;
}

#pragma GCC visibility push(default)

int LLVMFuzzerInitialize(int *count, char ***words) { // NOLINT(readability-non-const-parameter): libFuzzer's signature
  static SharedStats own = {.settings.target = -1};
  stats = stats_inherited();
  stats = stats ? stats : &own;
  int at = 1;
  while (at < *count && strcmp((*words)[at++], "-ignore_remaining_args=1") != 0)
    ;
  if (at == *count)
    give_up("the pipeline and opt's options must follow -ignore_remaining_args=1");
  SubjectOptions options = {
      .kind = &linked_subject, .pass = (*words)[at], .arguments = {*words + at + 1, (uint32_t)(*count - at - 1), 0}};
  const HarnessSettings *settings = &stats->settings;
  CheckOptions check = {.budget = settings->budget ? settings->budget : CAMPAIGN_BUDGET,
                        .iterations = CAMPAIGN_ITERATIONS,
                        .paranoid = settings->paranoid,
                        .confirming = settings->confirming,
                        .terse = true};
  Buffer ignored = {0};
  if (!subject_open(&subject, &options, checker_new(check)))
    give_up(subject.error.message);
  subject.runs_here = true;
  subject.allowance = harness_is_budgeted(settings) ? subject_allowance(&subject) : 0;
  const Target *target = settings->target >= 0 ? &targets[settings->target] : target_default();
  preamble = format_string("target datalayout = \"%s\"\ntarget triple = \"%s\"\n", target->data_layout, target->triple);
  // This loads the plugin, whose counters libFuzzer must know before it starts.
  if (!linked_subject.run_text(&subject, preamble, &ignored))
    give_up(subject.error.message);
  vec_free(&ignored);
  return 0;
}

// Outside a campaign a failure must end the process, which is all that a fuzzer notices.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Brood brood = {.preamble = preamble};
  Pool pool = {0};
  Sketch sketch;
  Verdict verdict = VERDICT_UNKNOWN;
  Module *module =
      read_input(&sketch, &brood.pool, data, size) && brood_add(&brood, &sketch) ? brood_read(&brood, &pool) : NULL;
  if (module) {
    Buffer text =
        trial_input(&(Trial){&subject, stats, .usual_pass = subject.options.pass}, *module->functions.items, false);
    stats->input_size = MIN(text.count, sizeof stats->input);
    memcpy(stats->input, text.items, stats->input_size);
    trial_run(&(Trial){&subject, stats, subject.options.pass, note_verdict, &verdict}, module);
    stats->input_size = 0;
    if (verdict_is_failure(verdict) && !*stats->folder) {
      fprintf(stderr, "widen: %s:\n%s", verdict_name(verdict), text.items);
      abort();
    }
    vec_free(&text);
  }
  module_free(module);
  pool_free(&pool);
  brood_free(&brood);
  return module && !verdict_is_failure(verdict) ? 0 : -1;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  Random random = {seed};
  Pool pool = {0};
  Sketch s = {0};
  if (random_percent(&random, FRESH_PERCENT) || !read_input(&s, &pool, data, size))
    sketch_invent(&s, &pool, &random, subject.version, random_percent(&random, 20));
  else if (random_percent(&random, COMPARED_PERCENT))
    mutate_constant(&s, &random);
  else if (random_percent(&random, STRIPPED_PERCENT))
    strip(&s, &random);
  else
    sketch_mutate(&s, NULL, &random, subject.version);
  size = write_input(&s, data, size, room);
  pool_free(&pool);
  return size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed) {
  Pool pool = {0};
  Sketch s, donor;
  size_t written = 0;
  if (read_input(&donor, &pool, other, other_size) && read_input(&s, &pool, data, size)) {
    sketch_mutate(&s, &donor, &(Random){seed}, subject.version);
    written = write_input(&s, out, 0, room);
  }
  sketch_free(&donor);
  pool_free(&pool);
  return written;
}

#pragma GCC visibility pop
