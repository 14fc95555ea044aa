#include "smt/check/validator.h"

#include "engine/ir/verify.h"

void tally_add(Tally *total, const Tally *part) {
  total->commits += part->commits;
  total->rollbacks += part->rollbacks;
  total->confirmed += part->confirmed;
  total->undecided += part->undecided;
  for (Rung rung = 0; rung < RUNG_COUNT; rung++)
    total->rungs[rung] += part->rungs[rung];
}

void tally_pair(Tally *tally, const Outcome *outcome) {
  tally->rungs[outcome->rung] += outcome->verdict == VERDICT_PROVED;
  tally->confirmed += outcome->confirmed;
}

void check_result_free(CheckResult *check) {
  outcome_free(&check->outcome);
  function_free(check->before);
  function_free(check->after);
  *check = (CheckResult){0};
}

static bool takes_snapshots(const Validator *validator) {
  return validator->options.snapshots || validator->checker->options.paranoid;
}

static void add_bookmark(Validator *validator, RestorationPoint point) {
  const Function *f = validator->function;
  while (validator->bookmark_count && validator->bookmarks.items[validator->bookmark_count - 1].point >= point)
    validator->bookmark_count--;
  vec_extend(&validator->bookmarks, ++validator->bookmark_count);
  Bookmark *bookmark = &validator->bookmarks.items[validator->bookmark_count - 1];
  *bookmark = (Bookmark){point,          f->journal.nodes.count, f->journal.uses.count,
                         f->nodes.count, f->uses.count,          bookmark->snapshot};
  if (bookmark->snapshot)
    function_assign(bookmark->snapshot, f);
  else if (takes_snapshots(validator))
    bookmark->snapshot = function_clone(f);
}

// Brings the copy up to date, at a cost that follows the change.
static void catch_up(Validator *validator) {
  Function *f = validator->function, *before = validator->before;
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
  if (takes_snapshots(validator))
    function_assign(before, f);
  f->journal.nodes.count = f->journal.uses.count = validator->bookmark_count = 0;
  add_bookmark(validator, 0);
}

static bool verify_with_users(const Validator *validator, Value v, bool with_users, Error *error) {
  const Function *f = validator->function;
  if (ir_is_placed(f, v) && !ir_verify_instruction(&validator->cfg, v, error))
    return false;
  for (UseId use = with_users ? ir_node(f, v)->first_use : 0; use; use = ir_use(f, use)->next)
    if (ir_is_placed(f, ir_user(f, use)) && !ir_verify_instruction(&validator->cfg, ir_user(f, use), error))
      return false;
  return true;
}

static bool edges_changed(const Validator *validator) {
  const Function *f = validator->function;
  VEC_EACH (write, &f->journal.uses) {
    Value now = ir_use(f, write->id)->value;
    if (now != write->old.value && (ir_op(f, now) == OP_BLOCK || ir_op(f, write->old.value) == OP_BLOCK) &&
        ir_op(f, ir_user(f, write->id)) != OP_PHI)
      return true;
  }
  return f->blocks.count != validator->before->blocks.count;
}

static bool verify_change(Validator *validator, Error *error) {
  const Function *f = validator->function;
  bool new_edges = edges_changed(validator);
  if ((new_edges || takes_snapshots(validator)) && !ir_verify(f, error))
    return false;
  if (new_edges) {
    cfg_free(&validator->cfg);
    cfg_build(&validator->cfg, f);
  }
  if (takes_snapshots(validator))
    return true;
  map_clear(&validator->seen);
  VEC_EACH (write, &f->journal.nodes) {
    const Node *now = ir_node(f, write->id);
    bool upsets_users = now->state != NODE_CONSTANT &&
                        (write->old.state != now->state || !type_equal(write->old.operation.type, now->operation.type));
    if (map_add(&validator->seen, key_pair(upsets_users, write->id)) &&
        !verify_with_users(validator, write->id, upsets_users, error))
      return false;
  }
  VEC_EACH (write, &f->journal.uses)
    if (write->old.value != ir_use(f, write->id)->value && map_add(&validator->seen, ir_user(f, write->id)) &&
        !verify_with_users(validator, ir_user(f, write->id), false, error))
      return false;
  return true;
}

// The pair context was surveyed once. A commit that brings in undef or a global is beyond what it knows.
static bool outgrows_context(Validator *validator) {
  const Function *f = validator->function;
  bool outgrown = false;
  VEC_EACH (write, &f->journal.nodes) {
    const Operation *operation = ir_operation(f, write->id);
    outgrown |= (operation->op == OP_UNDEF && !validator->context.leaks_undef) ||
                (operation->op == OP_GLOBAL && !context_global_object(&validator->context, operation->detail));
  }
  return outgrown;
}

static void survey_context(Validator *validator) {
  Error ignored; // check_pair will give the reason
  context_free(&validator->context);
  validator->comparable = checker_build_context(validator->checker, &validator->context, validator->before,
                                                validator->function, &ignored) &&
                          !validator->context.governed_by;
}

static Outcome judge_commit(Validator *validator) {
  Error error;
  if (!verify_change(validator, &error))
    return outcome_of(VERDICT_FAILED, REASON_INVALID_IR, "%s", error.message);
  if (outgrows_context(validator))
    survey_context(validator);
  bool has_window = validator->comparable && !edges_changed(validator);
  return check_commit(validator->checker, validator->before, validator->function,
                      has_window ? &validator->change : NULL);
}

static Outcome check_rollback(Validator *validator, const Bookmark *bookmark) {
  Error error;
  if (!rollback_is_exact(validator->function, bookmark, &validator->seen, &error))
    return outcome_of(VERDICT_REFUTED, REASON_ROLLBACK, "%s", error.message);
  return outcome_proved(RUNG_SAME_TERMS);
}

// In the middle of a transaction a function need not be well formed, and then has no meaning to compare.
static Outcome ask_second_opinion(Validator *validator, Checker *checker, const Function *before, Outcome first) {
  Error ignored;
  if (first.verdict != VERDICT_PROVED || !before || !ir_verify(before, &ignored))
    return first;
  Outcome second = check_pair(checker, before, validator->function);
  validator->contradicted |= verdict_is_failure(second.verdict);
  if (verdict_is_failure(second.verdict) || checker == validator->checker)
    return second;
  outcome_free(&second);
  return first;
}

static void record(Validator *validator, Outcome outcome, const TxnEvent *event, const Bookmark *bookmark) {
  CheckResult *worst = &validator->check;
  outcome.confirmed &= event->kind == EVENT_COMMIT;
  tally_pair(&validator->tally, &outcome);
  validator->tally.undecided += outcome.verdict != VERDICT_PROVED && !verdict_is_failure(outcome.verdict);
  if (!verdict_is_worse(outcome.verdict, worst->outcome.verdict)) {
    outcome_free(&outcome);
    return;
  }
  check_result_free(worst);
  *worst =
      (CheckResult){outcome, *event, validator->ordinal,
                    bookmark ? function_at_bookmark(validator->function, bookmark) : function_clone(validator->before),
                    function_clone(validator->function)};
}

static void judge(Validator *validator, const TxnEvent *event) {
  const ValidatorOptions *options = &validator->options;
  bool is_commit = event->kind == EVENT_COMMIT;
  while (!is_commit && validator->bookmarks.items[validator->bookmark_count - 1].point > event->point)
    validator->bookmark_count--;
  const Bookmark *bookmark = is_commit ? NULL : &validator->bookmarks.items[validator->bookmark_count - 1];
  REQUIRE(is_commit || bookmark->point == event->point);
  validator->ordinal++;
  ++*(is_commit ? &validator->tally.commits : &validator->tally.rollbacks);
  Outcome outcome = is_commit ? judge_commit(validator) : check_rollback(validator, bookmark);
  if (!is_commit && validator->checker->options.paranoid)
    outcome = ask_second_opinion(validator, validator->checker, bookmark->snapshot, outcome);
  if (options->paranoid_every && (validator->tally.commits + validator->tally.rollbacks) % options->paranoid_every == 0)
    outcome = ask_second_opinion(validator, options->second_opinion, is_commit ? validator->before : bookmark->snapshot,
                                 outcome);
  if (options->trace)
    options->trace(options->trace_state, validator->function, event, &outcome);
  record(validator, outcome, event, bookmark);
  if (is_commit) {
    catch_up(validator);
    return;
  }
  validator->function->journal.nodes.count = bookmark->node_writes;
  validator->function->journal.uses.count = bookmark->use_writes;
}

static bool observe(void *state, const TxnEvent *event) {
  Validator *validator = state;
  if (event->kind == EVENT_POINT)
    add_bookmark(validator, event->point);
  if (event->kind == EVENT_COMMIT || event->kind == EVENT_ROLLBACK)
    judge(validator, event);
  else if (validator->options.trace)
    validator->options.trace(validator->options.trace_state, validator->function, event, NULL);
  return !verdict_is_failure(validator->check.outcome.verdict);
}

Observer validator_begin(Validator *validator, Function *f) {
  validator->function = f;
  validator->contradicted = false;
  // Until its first transaction the function is unchanged, and so refines itself.
  validator->check = (CheckResult){.outcome = outcome_proved(RUNG_SAME_TERMS)};
  validator->ordinal = validator->bookmark_count = 0;
  if (validator->before)
    function_assign(validator->before, f);
  else
    validator->before = function_clone(f);
  f->journal.recording = true;
  f->journal.nodes.count = f->journal.uses.count = 0;
  survey_context(validator);
  cfg_build(&validator->cfg, f);
  validator->change.refiner = &validator->checker->refiner;
  validator->change.context = &validator->context;
  validator->change.cfg = &validator->cfg;
  add_bookmark(validator, 0);
  return (Observer){observe, validator};
}

static bool differs_since_last_commit(const Validator *validator) {
  for (Value v = 1; v < validator->function->nodes.count; v++)
    if (change_touches(&validator->context, v) ||
        (ir_is_placed(validator->function, v) &&
         ir_previous(validator->function, v) != ir_previous(validator->before, v)))
      return true;
  return false;
}

CheckResult validator_end(Validator *validator) {
  if (!verdict_is_failure(validator->check.outcome.verdict) && differs_since_last_commit(validator)) {
    validator->ordinal = 0;
    record(validator, outcome_of(VERDICT_REFUTED, REASON_ROLLBACK, "the function was edited outside any commit"),
           &(TxnEvent){.kind = EVENT_ROLLBACK, .decision = COVER_NONE}, NULL);
  }
  validator->function->journal.recording = false;
  cfg_free(&validator->cfg);
  CheckResult check = validator->check;
  validator->check = (CheckResult){0};
  return check;
}

CheckResult validator_promote(Validator *validator, Function *f, const PromoteOptions *options,
                              CoverageCounts *counts) {
  if (promote_function(f, options, validator_begin(validator, f), counts) == PROMOTE_ENDLESS) {
    validator->ordinal = 0;
    record(validator, outcome_of(VERDICT_FAILED, REASON_HANG, "the engine does not settle"),
           &(TxnEvent){.kind = EVENT_COMMIT, .decision = COVER_NONE}, NULL);
  }
  return validator_end(validator);
}

void validator_free(Validator *validator) {
  VEC_EACH (bookmark, &validator->bookmarks)
    function_free(bookmark->snapshot);
  vec_free(&validator->bookmarks);
  function_free(validator->before);
  context_free(&validator->context);
  change_free(&validator->change);
  map_free(&validator->seen);
}
