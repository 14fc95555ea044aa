#include "smt/watch.h"

#include "engine/ir/verify.h"

void tally_add(Tally *total, const Tally *part) {
  total->commits += part->commits;
  total->rollbacks += part->rollbacks;
  total->undecided += part->undecided;
  for (Rung rung = 0; rung < RUNG_COUNT; rung++)
    total->rungs[rung] += part->rungs[rung];
}

void finding_free(Finding *finding) {
  outcome_free(&finding->outcome);
  function_free(finding->before);
  function_free(finding->after);
  *finding = (Finding){0};
}

static bool takes_snapshots(const Watch *watch) { return watch->options.snapshots || watch->checker->options.paranoid; }

static void add_bookmark(Watch *watch, RestorationPoint point) {
  const Function *f = watch->function;
  while (watch->bookmark_count && watch->bookmarks.items[watch->bookmark_count - 1].point >= point)
    watch->bookmark_count--;
  vec_extend(&watch->bookmarks, ++watch->bookmark_count);
  Bookmark *bookmark = &watch->bookmarks.items[watch->bookmark_count - 1];
  *bookmark = (Bookmark){point,          f->journal.nodes.count, f->journal.uses.count,
                         f->nodes.count, f->uses.count,          bookmark->snapshot};
  if (bookmark->snapshot)
    function_assign(bookmark->snapshot, f);
  else if (takes_snapshots(watch))
    bookmark->snapshot = function_clone(f);
}

// Brings the copy up to date, at a cost that follows the change.
static void catch_up(Watch *watch) {
  Function *f = watch->function, *before = watch->before;
  uint32_t nodes = before->nodes.count, uses = before->uses.count;
  vec_extend(&before->nodes, f->nodes.count);
  vec_extend(&before->order, f->nodes.count);
  vec_extend(&before->uses, f->uses.count);
  for (; nodes < f->nodes.count; nodes++)
    before->nodes.items[nodes] = f->nodes.items[nodes];
  for (; uses < f->uses.count; uses++)
    before->uses.items[uses] = f->uses.items[uses];
  VEC_EACH (write, &f->journal.nodes)
    before->nodes.items[write->id] = f->nodes.items[write->id];
  VEC_EACH (write, &f->journal.uses)
    before->uses.items[write->id] = f->uses.items[write->id];
  if (takes_snapshots(watch))
    function_assign(before, f);
  f->journal.nodes.count = f->journal.uses.count = watch->bookmark_count = 0;
  add_bookmark(watch, 0);
}

static bool verify_with_users(const Watch *watch, Value v, bool with_users, Error *error) {
  const Function *f = watch->function;
  if (ir_is_placed(f, v) && !ir_verify_instruction(&watch->cfg, v, error))
    return false;
  for (UseId use = with_users ? ir_node(f, v)->first_use : 0; use; use = ir_use(f, use)->next)
    if (ir_is_placed(f, ir_user(f, use)) && !ir_verify_instruction(&watch->cfg, ir_user(f, use), error))
      return false;
  return true;
}

static bool edges_changed(const Watch *watch) {
  const Function *f = watch->function;
  VEC_EACH (write, &f->journal.uses) {
    Value now = ir_use(f, write->id)->value;
    if (now != write->old.value && (ir_op(f, now) == OP_BLOCK || ir_op(f, write->old.value) == OP_BLOCK) &&
        ir_op(f, ir_user(f, write->id)) != OP_PHI)
      return true;
  }
  return f->blocks.count != watch->before->blocks.count;
}

static bool verify_change(Watch *watch, Error *error) {
  const Function *f = watch->function;
  bool new_edges = edges_changed(watch);
  if ((new_edges || takes_snapshots(watch)) && !ir_verify(f, error))
    return false;
  if (new_edges) {
    cfg_free(&watch->cfg);
    cfg_build(&watch->cfg, f);
  }
  if (takes_snapshots(watch))
    return true;
  map_clear(&watch->seen);
  VEC_EACH (write, &f->journal.nodes) {
    const Node *now = ir_node(f, write->id);
    bool upsets_users = now->state != NODE_CONSTANT &&
                        (write->old.state != now->state || !type_equal(write->old.is.type, now->is.type));
    if (map_add(&watch->seen, key_pair(upsets_users, write->id)) &&
        !verify_with_users(watch, write->id, upsets_users, error))
      return false;
  }
  VEC_EACH (write, &f->journal.uses)
    if (write->old.value != ir_use(f, write->id)->value && map_add(&watch->seen, ir_user(f, write->id)) &&
        !verify_with_users(watch, ir_user(f, write->id), false, error))
      return false;
  return true;
}

// The world was surveyed once. A commit that brings in undef or a global is beyond what it knows.
static bool outgrows_world(Watch *watch) {
  const Function *f = watch->function;
  bool outgrown = false;
  VEC_EACH (write, &f->journal.nodes) {
    const Operation *is = ir_operation(f, write->id);
    outgrown |= (is->op == OP_UNDEF && !watch->world.leaks_undef) ||
                (is->op == OP_GLOBAL && !world_global_object(&watch->world, is->detail));
  }
  return outgrown;
}

static void survey_world(Watch *watch) {
  Error ignored; // check_pair will give the reason
  world_free(&watch->world);
  watch->comparable = world_build(&watch->world, watch->before, watch->function, &ignored);
}

static bool solver_proves_window(Watch *watch) {
  Checker *checker = watch->checker;
  if (checker->options.runs_only && checker->for_windows.allowed <= checker->for_windows.spent)
    return false;
  uint64_t work = solver_work(checker->ladder.solver);
  bool proved = change_prove(&watch->change, EFFORT_FULL);
  checker->for_windows.spent += solver_work(checker->ladder.solver) - work;
  return proved;
}

static Outcome check_commit(Watch *watch) {
  Checker *checker = watch->checker;
  Error error;
  if (!verify_change(watch, &error))
    return outcome_of(VERDICT_FAILED, REASON_INVALID_IR, "%s", error.message);
  if (outgrows_world(watch))
    survey_world(watch);
  ladder_begin_check(&checker->ladder);
  bool local = watch->comparable && !checker->options.paranoid && !checker->options.equivalent && !edges_changed(watch);
  if (local && change_prove(&watch->change, EFFORT_REWRITE))
    return (Outcome){.rung = checker->ladder.highest};
  Outcome outcome = {0};
  if (local && check_refutes_by_running(checker, watch->before, watch->function, &outcome))
    return outcome;
  if (local && solver_proves_window(watch))
    return (Outcome){.rung = checker->ladder.highest};
  if (local && checker->options.runs_only)
    return outcome_of(VERDICT_UNKNOWN, REASON_NONE, "no run refutes it");
  return check_pair(checker, watch->before, watch->function);
}

static Outcome check_rollback(Watch *watch, const Bookmark *bookmark) {
  Error error;
  if (!rollback_is_exact(watch->function, bookmark, &watch->seen, &error))
    return outcome_of(VERDICT_REFUTED, REASON_ROLLBACK, "%s", error.message);
  return (Outcome){.rung = RUNG_SAME_TERMS};
}

// In the middle of a transaction a function need not be well formed, and then has no meaning to compare.
static Outcome ask_second_opinion(Watch *watch, Checker *checker, const Function *before, Outcome first) {
  Error ignored;
  if (first.verdict != VERDICT_PROVED || !before || !ir_verify(before, &ignored))
    return first;
  Outcome second = check_pair(checker, before, watch->function);
  watch->contradicted |= verdict_is_failure(second.verdict);
  if (verdict_is_failure(second.verdict) || checker == watch->checker)
    return second;
  outcome_free(&second);
  return first;
}

static void record(Watch *watch, Outcome outcome, const TxnEvent *event, const Bookmark *bookmark) {
  Finding *worst = &watch->finding;
  if (outcome.verdict == VERDICT_PROVED)
    watch->tally.rungs[outcome.rung]++;
  else
    watch->tally.undecided += !verdict_is_failure(outcome.verdict);
  if (outcome.verdict <= worst->outcome.verdict) {
    outcome_free(&outcome);
    return;
  }
  finding_free(worst);
  *worst = (Finding){outcome, *event, watch->ordinal,
                     bookmark ? function_at_bookmark(watch->function, bookmark) : function_clone(watch->before),
                     function_clone(watch->function)};
}

static void judge(Watch *watch, const TxnEvent *event) {
  const WatchOptions *options = &watch->options;
  bool is_commit = event->kind == EVENT_COMMIT;
  while (!is_commit && watch->bookmarks.items[watch->bookmark_count - 1].point > event->point)
    watch->bookmark_count--;
  const Bookmark *bookmark = is_commit ? NULL : &watch->bookmarks.items[watch->bookmark_count - 1];
  REQUIRE(is_commit || bookmark->point == event->point);
  watch->ordinal++;
  ++*(is_commit ? &watch->tally.commits : &watch->tally.rollbacks);
  Outcome outcome = is_commit ? check_commit(watch) : check_rollback(watch, bookmark);
  if (!is_commit && watch->checker->options.paranoid)
    outcome = ask_second_opinion(watch, watch->checker, bookmark->snapshot, outcome);
  if (options->paranoid_every && (watch->tally.commits + watch->tally.rollbacks) % options->paranoid_every == 0)
    outcome =
        ask_second_opinion(watch, options->second_opinion, is_commit ? watch->before : bookmark->snapshot, outcome);
  if (options->trace)
    options->trace(options->trace_state, watch->function, event, &outcome);
  record(watch, outcome, event, bookmark);
  if (is_commit) {
    catch_up(watch);
    return;
  }
  watch->function->journal.nodes.count = bookmark->node_writes;
  watch->function->journal.uses.count = bookmark->use_writes;
}

static bool observe(void *state, const TxnEvent *event) {
  Watch *watch = state;
  if (event->kind == EVENT_POINT)
    add_bookmark(watch, event->point);
  if (event->kind == EVENT_COMMIT || event->kind == EVENT_ROLLBACK)
    judge(watch, event);
  else if (watch->options.trace)
    watch->options.trace(watch->options.trace_state, watch->function, event, NULL);
  return !verdict_is_failure(watch->finding.outcome.verdict);
}

Observer watch_begin(Watch *watch, Function *f) {
  watch->function = f;
  watch->contradicted = false;
  watch->ordinal = watch->bookmark_count = 0;
  if (watch->before)
    function_assign(watch->before, f);
  else
    watch->before = function_clone(f);
  f->journal.recording = true;
  f->journal.nodes.count = f->journal.uses.count = 0;
  survey_world(watch);
  cfg_build(&watch->cfg, f);
  watch->change.refiner = &watch->checker->refiner;
  watch->change.world = &watch->world;
  watch->change.cfg = &watch->cfg;
  add_bookmark(watch, 0);
  return (Observer){observe, watch};
}

static bool differs_since_last_commit(const Watch *watch) {
  for (Value v = 1; v < watch->function->nodes.count; v++)
    if (change_touches(&watch->world, v) ||
        (ir_is_placed(watch->function, v) && ir_previous(watch->function, v) != ir_previous(watch->before, v)))
      return true;
  return false;
}

Finding watch_end(Watch *watch) {
  if (!verdict_is_failure(watch->finding.outcome.verdict) && differs_since_last_commit(watch)) {
    watch->ordinal = 0;
    record(watch, outcome_of(VERDICT_REFUTED, REASON_ROLLBACK, "the function was edited outside any commit"),
           &(TxnEvent){.kind = EVENT_ROLLBACK, .decision = MARK_NONE}, NULL);
  }
  watch->function->journal.recording = false;
  cfg_free(&watch->cfg);
  Finding finding = watch->finding;
  watch->finding = (Finding){0};
  return finding;
}

Finding watch_promote(Watch *watch, Function *f, const PromoteOptions *options, MarkCounts *counts) {
  if (promote_function(f, options, watch_begin(watch, f), counts) == PROMOTE_ENDLESS) {
    watch->ordinal = 0;
    record(watch, outcome_of(VERDICT_FAILED, REASON_HANG, "the engine does not settle"),
           &(TxnEvent){.kind = EVENT_COMMIT, .decision = MARK_NONE}, NULL);
  }
  return watch_end(watch);
}

void watch_free(Watch *watch) {
  VEC_EACH (bookmark, &watch->bookmarks)
    function_free(bookmark->snapshot);
  vec_free(&watch->bookmarks);
  function_free(watch->before);
  world_free(&watch->world);
  change_free(&watch->change);
  map_free(&watch->seen);
}
