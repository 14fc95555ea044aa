#include "fuzz/campaign/board.h"

#include "engine/ir/print.h"
#include "engine/support/file.h"
#include "fuzz/report/text.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_KEPT_UNDECIDED = 200 };

static Board *map_board(int descriptor) {
  Board *board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  REQUIRE(board != MAP_FAILED);
  return board;
}

Board *board_create(int *descriptor) {
  *descriptor = memfd_create("board", 0);
  return *descriptor >= 0 && ftruncate(*descriptor, sizeof(Board)) == 0 ? map_board(*descriptor) : NULL;
}

Board *board_inherited(void) {
  const char *descriptor = getenv(BOARD_VARIABLE);
  return descriptor ? map_board((int)strtol(descriptor, NULL, 10)) : NULL;
}

void board_destroy(Board *board, int descriptor) {
  if (!board)
    return;
  munmap(board, sizeof *board);
  close(descriptor);
}

void counts_add(Counts *total, const Counts *part) {
  total->executions += part->executions;
  total->changed += part->changed;
  total->wasted += part->wasted;
  total->undecided += part->undecided;
  total->failures += part->failures;
  total->gained += part->gained;
  total->lost += part->lost;
  tally_add(&total->tally, &part->tally);
  for (unsigned i = 0; i < TARGET_COUNT; i++)
    mark_counts_add(&total->marks[i], &part->marks[i]);
}

char *content_name(const void *data, size_t size) {
  return format_string("%016llx%04zx", (unsigned long long)hash_bytes(data, size), size & 0xFFFF);
}

bool board_keep(Board *board, const char *subfolder, const char *suffix, const void *data, size_t size) {
  char *name = content_name(data, size), *path = format_string("%s/%s/%s%s", board->folder, subfolder, name, suffix);
  bool kept = file_exists(path) || file_write(path, data, size, &board->error);
  free(name);
  free(path);
  return kept;
}

bool board_wants(Board *board, const char *cause) {
  uint32_t sightings = ++board->sightings[hash_bytes(cause, strlen(cause)) % CAUSE_SLOTS];
  board->counts.failures++;
  return bits_power_of_two(sightings) &&
         (sightings == 1 || (!cause_is_exact(cause) && bits_trailing_zeros(sightings) % 2));
}

void board_note_undecided(Board *board, const char *text) {
  if (++board->counts.undecided <= MAX_KEPT_UNDECIDED && *board->folder)
    board_keep(board, "undecided", ".ll", text, strlen(text));
}

// Outside a campaign a failure must end the process, which is all that a fuzzer notices.
static _Noreturn void report_and_abort(const Harness *harness, const Function *f, const Result *result) {
  Buffer out = {0};
  ir_print_alone(&out, f);
  buffer_add(&out, "\nwiden check");
  subject_print_options(&out, &harness->subject.options);
  buffer_add(&out, ": ");
  print_verdict(&out, &result->finding.outcome);
  buffer_add_char(&out, '\n');
  print_finding(&out, &result->finding, "  ");
  fputs(out.items, stderr);
  abort();
}

static void note_outcome(Board *board, const Harness *harness, const Function *f, const Result *result) {
  Verdict verdict = result->finding.outcome.verdict;
  if (verdict == VERDICT_PROVED)
    return;
  if (verdict_is_failure(verdict)) {
    if (!*board->folder)
      report_and_abort(harness, f, result);
    char *cause = engine_cause(result);
    if (board_wants(board, cause))
      board_keep(board, "pending", ".raw", board->input, board->input_size);
    free(cause);
    return;
  }
  Buffer text = {0};
  buffer_add(&text, "; widen check");
  subject_print_options(&text, &harness->subject.options);
  buffer_add_char(&text, '\n');
  ir_print_alone(&text, f);
  board_note_undecided(board, text.items);
  vec_free(&text);
}

static MarkSet note_marks(const MarkCounts *marks, unsigned target, void (*note_feature)(uint32_t)) {
  MarkSet reached = 0;
  for (Mark mark = 0; mark < MARK_COUNT; mark++) {
    if (note_feature && marks->reached[mark])
      note_feature(2 * (target * MARK_COUNT + mark));
    if (note_feature && marks->committed[mark])
      note_feature(2 * (target * MARK_COUNT + mark) + 1);
    reached |= marks->reached[mark] ? mark_bit(mark) : 0;
  }
  return reached;
}

// The harnesses that test the checker learn little from the engine's coverage.
static void note_instructions(const Function *f, void (*note_feature)(uint32_t)) {
  VEC_EACH (node, &f->nodes)
    if (node->state == NODE_PLACED)
      note_feature(2 * TARGET_COUNT * MARK_COUNT + 4U * node->is.op + !!node->is.flags + 2U * !!node->is.type.lanes);
}

MarkSet board_run(Board *board, Harness *harness, HarnessCheck check, const void *data, size_t size,
                  void (*note_feature)(uint32_t)) {
  Genome genome;
  genome_read(&genome, data, size);
  board->input_size = (uint32_t)genome_write(&genome, board->input, sizeof board->input);
  Subject *subject = &harness->subject;
  const Target *target = harness_configure(harness, &genome);
  Pool pool = {0};
  MarkCounts marks = {0};
  Module *module = generated_module(&pool, target);
  Function *f = genome_decode(&genome, module, "f", (Dialect){0});
  Counts *counts = &board->counts;
  uint64_t transactions = counts->tally.commits + counts->tally.rollbacks;
  subject->counts = &marks;
  subject->watch.tally = counts->tally;
  if (harness_is_rationed(&harness->settings))
    checker_ration(harness->checker, SOLVER_RATION);
  Result result = check(harness, f);
  subject->counts = NULL;
  counts->tally = subject->watch.tally;
  counts->executions++;
  counts->changed += result.changed;
  counts->wasted += transactions == counts->tally.commits + counts->tally.rollbacks;
  mark_counts_add(&counts->marks[target - targets], &marks);
  note_outcome(board, harness, f, &result);
  if (note_feature && harness->settings.kind > HARNESS_TRANSACTION)
    note_instructions(f, note_feature);
  result_free(&result);
  function_free(f);
  module_free(module);
  pool_free(&pool);
  board->input_size = 0;
  return note_marks(&marks, (unsigned)(target - targets), note_feature);
}
