// The search. Edits are tried a batch at a time; those that keep the failure are then tried together.
#include "fuzz/reduce/reduce.h"

#include "engine/ir/print.h"
#include "engine/ir/verify.h"
#include "engine/support/process.h"
#include "fuzz/reduce/edit.h"

// A batch costs a process or a fork, and is wasted past its first success; a hang costs the whole time limit.
enum { BATCH_INSTRUCTIONS = 2500, MIN_BATCH = 8, MAX_BATCH = 96 };

typedef struct {
  VEC(Specimen) specimens;
  Edits edits; // by specimen
  VEC(Failure) failures;
} Batch;

typedef struct {
  Reducer *reducer;
  Map rejected; // edits, since the last full pass
  uint32_t lopsided;
} Search;

void specimen_free(Specimen *specimen) {
  function_free(specimen->function);
  function_free(specimen->partner);
  *specimen = (Specimen){0};
}

void specimen_print(Buffer *out, const Specimen *specimen) {
  if (specimen->partner)
    ir_print_pair(out, specimen->function, specimen->partner);
  else
    ir_print_module(out, &(NamedFunction){specimen->function, "f"}, 1);
}

void reducer_free(Reducer *reducer) {
  specimen_free(&reducer->best);
  cause_free(&reducer->failure.cause);
}

uint32_t specimen_size(const Specimen *specimen) {
  return function_size(specimen->function) + (specimen->partner ? function_size(specimen->partner) : 0);
}

Specimen specimen_copy(const Specimen *specimen) {
  return (Specimen){function_clone(specimen->function), specimen->partner ? function_clone(specimen->partner) : NULL};
}

uint64_t specimen_weight(const Specimen *specimen) {
  return function_weight(specimen->function) + (specimen->partner ? function_weight(specimen->partner) : 0);
}

// Returns an empty specimen unless the result is valid.
static Specimen edited(const Search *search, const Specimen *from, Edit edit) {
  Specimen result = specimen_copy(from);
  Error ignored;
  bool valid =
      result.partner ? edit_apply_to_pair(result.function, result.partner, edit) : edit_apply(result.function, edit);
  if (valid && !result.partner)
    remove_unreachable_blocks(result.function);
  if (valid)
    remove_unused_arguments(result.function, result.partner);
  valid = valid && specimen_weight(&result) < specimen_weight(from) && ir_verify(result.function, &ignored);
  if (valid && result.partner)
    valid =
        ir_verify(result.partner, &ignored) && lopsided_arguments(result.function, result.partner) <= search->lopsided;
  if (!valid)
    specimen_free(&result);
  return result;
}

static void batch_add(Batch *batch, Specimen specimen, Edit edit) {
  char *name = format_string("candidate%u", batch->specimens.count);
  specimen.function->name = pool_string(ir_pool(specimen.function), name);
  if (specimen.partner)
    specimen.partner->name = pool_string(ir_pool(specimen.function), "partner");
  vec_push(&batch->specimens, specimen);
  vec_push(&batch->edits, edit);
  free(name);
}

static void batch_free(Batch *batch) {
  VEC_EACH (specimen, &batch->specimens)
    specimen_free(specimen);
  VEC_EACH (failure, &batch->failures)
    cause_free(&failure->cause);
  vec_free(&batch->specimens);
  vec_free(&batch->edits);
  vec_free(&batch->failures);
}

// A program may refuse a candidate that our verifier lets through. That spoils only the candidate.
static void test_range(Reducer *reducer, const Specimen *specimens, uint32_t count, Testing testing,
                       Failure *failures) {
  if (reducer_test(reducer, specimens, count, testing, failures) || count == 1)
    return;
  test_range(reducer, specimens, count / 2, testing, failures);
  test_range(reducer, specimens + count / 2, count - count / 2, testing, failures + count / 2);
}

static bool passes(const Search *search, const Batch *batch, uint32_t i) {
  return failures_match(&search->reducer->failure, &batch->failures.items[i]);
}

// Returns the lightest specimen that still fails, or the count.
static uint32_t test_batch(const Search *search, Batch *batch, Testing testing) {
  uint32_t count = batch->specimens.count, lightest = count;
  vec_extend(&batch->failures, count);
  test_range(search->reducer, batch->specimens.items, count, testing, batch->failures.items);
  for (uint32_t i = 0; i < count; i++)
    if (passes(search, batch, i) && (lightest == count || specimen_weight(&batch->specimens.items[i]) <
                                                              specimen_weight(&batch->specimens.items[lightest])))
      lightest = i;
  return lightest;
}

static void adopt(Search *search, const Batch *batch, uint32_t i) {
  Reducer *reducer = search->reducer;
  const Failure *failure = &batch->failures.items[i];
  specimen_free(&reducer->best);
  reducer->best = specimen_copy(&batch->specimens.items[i]);
  reducer->failure.rules = failure->rules;
  cause_free(&reducer->failure.cause);
  reducer->failure.cause = cause_copy(failure->cause);
  if (reducer->improved)
    reducer->improved(reducer->state, &reducer->best);
}

// Each edit that passed alone is added in turn to the best of them.
static void combine(Search *search, const Batch *singles, uint32_t lightest) {
  Batch chain = {0};
  for (uint32_t i = 0; i < singles->specimens.count; i++) {
    if (i == lightest || !passes(search, singles, i))
      continue;
    Specimen next =
        edited(search, chain.specimens.count ? &vec_last(&chain.specimens) : &singles->specimens.items[lightest],
               singles->edits.items[i]);
    if (next.function)
      batch_add(&chain, next, singles->edits.items[i]);
  }
  uint32_t best = chain.specimens.count ? test_batch(search, &chain, TEST_FOR_LIGHTEST) : 0;
  if (best < chain.specimens.count)
    adopt(search, &chain, best);
  else
    adopt(search, singles, lightest);
  batch_free(&chain);
}

static uint32_t batch_size(const Reducer *reducer) {
  if (reducer->subject->options.kind->judge_text)
    return reducer->workers;
  if (reducer->failure.reason == REASON_HANG)
    return 1;
  uint32_t size = BATCH_INSTRUCTIONS / function_size(reducer->best.function);
  // Every candidate that breaks the subject down costs a run of its own.
  if (reducer->failure.verdict == VERDICT_FAILED && !reducer->subject->options.kind->runs_in_judge)
    return MIN_BATCH / 2;
  return MAX(MIN_BATCH, MIN(size, MAX_BATCH));
}

static bool must_stop(const Reducer *reducer) {
  return (reducer->interrupted && *reducer->interrupted) ||
         (reducer->deadline > 0 && seconds_now() > reducer->deadline);
}

// Returns whether it found something smaller.
static bool improve(Search *search) {
  Reducer *reducer = search->reducer;
  Edits edits = {0};
  Map seen = {0};
  if (reducer->best.partner)
    edits_list_for_pair(reducer->best.function, reducer->best.partner, &edits);
  else
    edits_list(reducer->best.function, &edits);
  bool improved = false;
  for (uint32_t next = 0; next < edits.count && !improved && !must_stop(reducer);) {
    Batch batch = {0};
    for (uint32_t size = batch_size(reducer); next < edits.count && batch.specimens.count < size; next++) {
      Edit edit = edits.items[next];
      uint64_t key = hash_bytes(&edit, sizeof edit);
      Specimen candidate = map_get(&search->rejected, key) || !map_add(&seen, key)
                               ? (Specimen){0}
                               : edited(search, &reducer->best, edit);
      if (candidate.function)
        batch_add(&batch, candidate, edit);
    }
    uint32_t lightest = test_batch(search, &batch, TEST_FOR_ALL_MATCHES);
    improved = lightest < batch.specimens.count && !must_stop(reducer);
    for (uint32_t i = 0; i < batch.specimens.count; i++)
      if (!passes(search, &batch, i))
        map_add(&search->rejected, hash_bytes(&batch.edits.items[i], sizeof(Edit)));
    if (improved)
      combine(search, &batch, lightest);
    batch_free(&batch);
  }
  map_free(&seen);
  vec_free(&edits);
  return improved;
}

// Noise that other edits have left may be needed only for the failure's name, or for a hasty check to see it. So these
// edits are checked in full, and may rename wrong code, unless the user asked for it by its name.
static bool remove_noise(Search *search) {
  Reducer *reducer = search->reducer;
  const Failure *wanted = &reducer->failure;
  Edits edits = {0};
  bool removed = false;
  if (!reducer->best.partner && wanted->verdict == VERDICT_REFUTED && !reducer->subject->options.kind->judge_text)
    edits_list_of_noise(reducer->best.function, &edits);
  for (uint32_t i = 0; i < edits.count && !removed && !must_stop(reducer); i++) {
    Batch batch = {0};
    Specimen candidate = edited(search, &reducer->best, edits.items[i]);
    if (!candidate.function)
      continue;
    batch_add(&batch, candidate, edits.items[i]);
    removed = !test_batch(search, &batch, TEST_IN_FULL);
    const Failure *found = batch.failures.items;
    bool may_rename = wanted->cause.kind == CAUSE_CULPRIT || wanted->cause.kind == CAUSE_REWRITE;
    removed |= may_rename && !reducer->sought && found->verdict == VERDICT_REFUTED;
    if (removed) {
      reducer->failure.reason = found->reason;
      reducer->failure.from_a_run = found->from_a_run;
      adopt(search, &batch, 0);
    }
    batch_free(&batch);
  }
  vec_free(&edits);
  return removed;
}

// Names and the order of arguments can matter to a subject, so this too is tested, and in full.
static bool rename_and_confirm(Search *search) {
  Reducer *reducer = search->reducer;
  Specimen named = specimen_copy(&reducer->best);
  give_canonical_names(named.function, named.partner);
  Failure found;
  bool ran = reducer_probe(reducer, &named, &found);
  bool holds = ran && found.verdict == reducer->failure.verdict && found.reason == reducer->failure.reason;
  if (holds) {
    specimen_free(&reducer->best);
    reducer->best = named;
  } else {
    specimen_free(&named);
  }
  cause_free(&found.cause);
  return ran;
}

bool reduce(Reducer *reducer) {
  Search search = {.reducer = reducer,
                   .lopsided =
                       reducer->best.partner ? lopsided_arguments(reducer->best.function, reducer->best.partner) : 0};
  // An edit that failed may pass once others are made, or once the arguments are in another order, which changes the
  // inputs that are tried. So the search ends only after a whole pass, with nothing skipped, over what will be written.
  bool ran = true, changed = true;
  for (unsigned pass = 0; ran && changed && (!pass || !must_stop(reducer)); pass++) {
    map_clear(&search.rejected);
    for (changed = false; improve(&search) || remove_noise(&search);)
      changed = true;
    reducer->is_minimal = !changed && !must_stop(reducer);
    if (changed || !pass)
      ran = rename_and_confirm(&search);
  }
  map_free(&search.rejected);
  return ran;
}
