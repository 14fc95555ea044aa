// Which side moves next, and where the two meet at a cut. Any order is sound; a good one brings them to places at which
// their values correspond.
#include "smt/lockstep/simulation.h"

enum { MAX_LONE_ROUNDS = 8, MAX_PEEKED_BLOCKS = 8, MAX_DEFERRED_STORES = 256, MAX_LAPS_RUN_THROUGH = 256 };

typedef enum { TURN_GOES_ON, TURN_ENDS_WELL, TURN_FAILS } Turn;

static Turn ended(bool well) { return well ? TURN_ENDS_WELL : TURN_FAILS; }

static Turn end_at_cut(Simulation *s, Path *path) {
  const Stretch *stretch = &path->stretch;
  // What is said of one loop says nothing of another that a side has gone round meanwhile.
  if (stretch->loop_metadata[TARGET] && (stretch->loop_metadata[TARGET] != stretch->loop_metadata[SOURCE] ||
                                         stretch->passed[SOURCE] || stretch->passed[TARGET]))
    return TURN_FAILS;
  return ended(arrive_at_cut(s, path));
}

static Turn pass_join(Simulation *s, Path *path, Side side) {
  Stretch *stretch = &path->stretch;
  if (path_is_at_head(s, path, side)) {
    stretch->passed[side] = path_block(s, path, side);
    stretch->lone_rounds +=
        stretch->mismatch || (side == TARGET && stretch->came_back[side]) ? MAX_LONE_ROUNDS / 3 : stretch->forked;
    stretch->forked = false;
    stretch->target_moved &= side == TARGET;
  }
  path->at_join[side] = false;
  return TURN_GOES_ON;
}

// The heads of cycles that a side comes to before it branches or makes an event.
typedef struct {
  unsigned count;
  Value first;
  bool comes_back; // to the first
} Heads;

static Heads heads_ahead(const Simulation *s, const Path *path, Side side) {
  const Function *f = side_function(s, side);
  Heads heads = {0};
  if (path_is_at_head(s, path, side))
    heads = (Heads){1, path_block(s, path, side), path->stretch.came_back[side]};
  Value v = path->at[side];
  for (unsigned blocks = 0; blocks < MAX_PEEKED_BLOCKS; blocks++) {
    while (!is_event(f, v) && !operation_is_terminator(ir_operation(f, v)))
      v = ir_next(f, v);
    if (ir_op(f, v) != OP_JUMP)
      break;
    Value to = ir_operand(f, v, 0);
    if (cfg_block(&s->cfgs[side], to)->heads_cycle && !heads.count++)
      heads = (Heads){1, to, cfg_retreats(&s->cfgs[side], ir_block(f, v), to)};
    v = ir_next(f, to);
  }
  return heads;
}

static bool tests_last(const Simulation *s, Side side, Value head) {
  VEC_EACH (from, &cfg_block(&s->cfgs[side], head)->predecessors)
    if (cfg_is_back_edge(&s->cfgs[side], *from, head) && loop_is_left_from(&s->loops[side], head, *from))
      return true;
  return false;
}

// A rotated loop begins where the source's has gone past its first test.
static bool target_loop_begins_here(const Simulation *s, const Path *path) {
  if (!path->stretch.passed[SOURCE] || s->is_rigid)
    return false;
  Heads own = heads_ahead(s, path, SOURCE), theirs = heads_ahead(s, path, TARGET);
  // A body with no event leads straight back to the test.
  if (path->stretch.left_head && theirs.count && own.first == path->stretch.passed[SOURCE] &&
      !path_is_at_head(s, path, SOURCE) && tests_last(s, TARGET, theirs.first) && !tests_last(s, SOURCE, own.first))
    return true;
  return (path->stretch.left_head || theirs.comes_back) && theirs.count > own.count;
}

static Stop advance_on_credit(Simulation *s, Path *path) {
  s->may_owe = !s->is_rigid;
  Stop stop = advance(s, path, TARGET);
  s->may_owe = false;
  return stop;
}

static Turn enter_rotated_loop(Simulation *s, Path *path) {
  while (!path_is_at_head(s, path, TARGET)) {
    path->at_join[TARGET] = false;
    if (advance_on_credit(s, path) != STOP_JOIN)
      return TURN_FAILS;
  }
  path->stretch.left_head = false;
  return path_is_at_head(s, path, SOURCE) ? pass_join(s, path, TARGET) : end_at_cut(s, path);
}

// Whether the target's branch is the first test of the source's loop, and not one that chooses between copies of it.
static bool source_tests_likewise(Simulation *s, const Path *path) {
  const Loops *loops = &s->loops[SOURCE];
  Value head = path_block(s, path, SOURCE);
  if (!loop_is_left_from(loops, head, head) || id_list_contains(&cfg_block(&s->cfgs[SOURCE], head)->successors, head))
    return false;
  Path trial = path_copy(s, path);
  trial.at_join[SOURCE] = false;
  bool tests = advance(s, &trial, SOURCE) == STOP_FORK && expr_node(s->exprs, fork_key(s, &trial, SOURCE))->leaves ==
                                                              expr_node(s->exprs, fork_key(s, &trial, TARGET))->leaves;
  path_free(&trial);
  return tests;
}

// A branch on a frozen condition usually stands for a select, and is over before the source's next branch.
static bool target_forks_first(Simulation *s, const Path *path, Stop source) {
  Expr key = fork_key(s, path, TARGET);
  if (source != STOP_JOIN && source != STOP_FORK)
    return true;
  return ir_op(side_function(s, TARGET), ir_operand(side_function(s, TARGET), path->at[TARGET], 0)) == OP_FREEZE &&
         expr_is_defined(s->exprs, key) &&
         (source == STOP_JOIN ||
          ir_op(side_function(s, SOURCE), ir_operand(side_function(s, SOURCE), path->at[SOURCE], 0)) != OP_FREEZE);
}

static Turn step_past(const Simulation *s, Path *path, Side side) {
  path->at[side] = ir_next(side_function(s, side), path->at[side]);
  return TURN_GOES_ON;
}

static Turn defer_store(Simulation *s, Path *path) {
  if (!path->stretch.mismatch)
    path->stretch.mismatch = path->at[TARGET];
  if (++path->stretch.deferred > MAX_DEFERRED_STORES)
    return TURN_FAILS;
  note_store(s, path, false);
  return step_past(s, path, SOURCE);
}

static Turn at_events(Simulation *s, Path *path, Stop source, Stop target) {
  bool stores[2] = {source == STOP_EVENT && is_plain_store(side_function(s, SOURCE), path->at[SOURCE]),
                    target == STOP_EVENT && is_plain_store(side_function(s, TARGET), path->at[TARGET])};
  if (source == STOP_RETURN && target == STOP_RETURN)
    return ended(step_return(s, path));
  if (source == STOP_EVENT && target == STOP_EVENT && step_event(s, path)) {
    if (operation_is_terminator(ir_operation(side_function(s, SOURCE), path->at[SOURCE]))) {
      fork_after_event(s, path);
      return TURN_ENDS_WELL;
    }
    step_past(s, path, SOURCE);
    return step_past(s, path, TARGET);
  }
  if (s->is_rigid)
    return TURN_FAILS;
  if (stores[SOURCE])
    return defer_store(s, path);
  return stores[TARGET] && settle_store(s, path, false) ? step_past(s, path, TARGET) : TURN_FAILS;
}

static Turn at_source_join(Simulation *s, Path *path, Stop target) {
  const Stretch *stretch = &path->stretch;
  bool is_head = path_is_at_head(s, path, SOURCE);
  if (target == STOP_FORK && decide_target(s, path))
    return TURN_GOES_ON;
  if (is_head && target == STOP_FORK && !source_tests_likewise(s, path) && target_forks_safely(s, path))
    return ended(fork_side(s, path, TARGET, false));
  // The target does without this loop.
  if (is_head && stretch->came_back[SOURCE] && !stretch->target_moved &&
      (stretch->forked || stretch->source_retreats > MAX_LAPS_RUN_THROUGH))
    return end_at_cut(s, path);
  return pass_join(s, path, SOURCE);
}

static bool target_keeps_test(Simulation *s, const Path *path) {
  Path trial = path_copy(s, path);
  trial.at_join[SOURCE] = trial.at_join[TARGET] = false;
  bool keeps = advance(s, &trial, SOURCE) != STOP_FORK ||
               (advance(s, &trial, TARGET) == STOP_FORK && fork_key(s, &trial, SOURCE) == fork_key(s, &trial, TARGET));
  path_free(&trial);
  return keeps;
}

static Turn at_joins(Simulation *s, Path *path) {
  bool heads[2] = {path_is_at_head(s, path, SOURCE), path_is_at_head(s, path, TARGET)};
  Value head = path_block(s, path, SOURCE);
  if (s->is_rigid)
    return end_at_cut(s, path);
  // The first test of a rotated loop may have been folded away.
  if (heads[SOURCE] && heads[TARGET] && !path->stretch.passed[SOURCE] &&
      loop_is_left_from(&s->loops[SOURCE], head, head) && !tests_last(s, SOURCE, head) &&
      tests_last(s, TARGET, path_block(s, path, TARGET)) && !target_keeps_test(s, path)) {
    pass_join(s, path, SOURCE);
    return advance(s, path, SOURCE) == STOP_FORK ? ended(fork_side(s, path, SOURCE, false)) : TURN_GOES_ON;
  }
  Side behind = heads[SOURCE] ? TARGET : SOURCE;
  if (heads[SOURCE] != heads[TARGET] && (behind == SOURCE || heads_ahead(s, path, behind).count))
    return pass_join(s, path, behind);
  return end_at_cut(s, path);
}

static Turn take_turn(Simulation *s, Path *path) {
  if (target_loop_begins_here(s, path))
    return enter_rotated_loop(s, path);
  Stop source = advance(s, path, SOURCE);
  if (source == STOP_UNREACHABLE)
    return TURN_ENDS_WELL;
  // The target waits for a loop that it does without.
  if (source != STOP_STUCK &&
      map_get(&s->emptied, key_pair(SOURCE, loop_round(&s->loops[SOURCE], path_block(s, path, SOURCE)))))
    return source == STOP_JOIN ? at_source_join(s, path, STOP_EVENT)
                               : ended(source == STOP_FORK && fork_side(s, path, SOURCE, false));
  Stop target = advance(s, path, TARGET);
  // The source has been let go as far as it can to show what the target needs.
  if (target == STOP_STUCK && (source == STOP_EVENT || source == STOP_RETURN || path_is_at_head(s, path, SOURCE)))
    target = advance_on_credit(s, path);
  if (s->is_rigid && (source != target || !are_in_same_block(s, path)))
    return TURN_FAILS;
  if (s->is_rigid && source == STOP_FORK)
    return ended(fork_side(s, path, SOURCE, true));
  if (target == STOP_EVENT && is_plain_store(side_function(s, TARGET), path->at[TARGET]) && settle_store(s, path, true))
    return step_past(s, path, TARGET);
  if (source == STOP_JOIN && target == STOP_JOIN)
    return at_joins(s, path);
  if (s->plan.moves_memory && source == STOP_EVENT && is_plain_store(side_function(s, SOURCE), path->at[SOURCE]) &&
      (target == STOP_FORK || target == STOP_JOIN))
    return defer_store(s, path);
  if (target == STOP_JOIN)
    return pass_join(s, path, TARGET);
  if (target == STOP_FORK && target_forks_first(s, path, source))
    return decide_target(s, path) ? TURN_GOES_ON
                                  : ended(target_forks_safely(s, path) && fork_side(s, path, TARGET, false));
  if (source == STOP_JOIN)
    return at_source_join(s, path, target);
  if (source == STOP_FORK)
    return ended(fork_side(s, path, SOURCE, target == STOP_FORK));
  return at_events(s, path, source, target);
}

// Follows a path until it ends or forks. Returns false if the target cannot be shown to keep up.
bool follow(Simulation *s, Path *path) {
  Turn turn = TURN_GOES_ON;
  while (turn == TURN_GOES_ON && s->steps_left > 0 && path->stretch.lone_rounds <= MAX_LONE_ROUNDS)
    turn = take_turn(s, path);
  return turn == TURN_ENDS_WELL;
}
