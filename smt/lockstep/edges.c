// Control flow on each side: running up to the next stop, and taking the exits of a branch.
#include "smt/lockstep/simulation.h"

enum { MAX_SETTLED_DEPTH = 4 };

typedef struct {
  Expr condition;
  Value block; // 0 where going on is undefined
} Exit;

typedef VEC(Exit) Exits;

static void note_edge(Simulation *s, Path *path, Side side, Value from, Value to) {
  Stretch *stretch = &path->stretch;
  const Loops *loops = &s->loops[side];
  stretch->came_back[side] = cfg_retreats(&s->cfgs[side], from, to);
  if (stretch->came_back[side] && ir_operation(side_function(s, side), path->at[side])->attributes)
    stretch->loop_metadata[side] = ir_attributes(side_function(s, side), path->at[side])->unmodelled;
  note_progress(s, path, side, from, to);
  if (side == TARGET) {
    stretch->target_moved = stretch->target_stepped = true;
    return;
  }
  stretch->source_retreats += stretch->came_back[side];
  path->laps += stretch->came_back[side];
  stretch->left_head = from == stretch->passed[SOURCE] && !stretch->came_back[side] && loop_contains(loops, from, to) &&
                       loop_is_left_from(loops, from, from);
}

static void take_edge(Simulation *s, Path *path, Side side, Value to) {
  const Function *f = side_function(s, side);
  const BlockInfo *info = cfg_block(&s->cfgs[side], to);
  Value from = path_block(s, path, side), v = ir_next(f, to);
  note_edge(s, path, side, from, to);
  IdList arriving = {0};
  for (; ir_op(f, v) == OP_PHI; v = ir_next(f, v))
    vec_push(&arriving, step_phi(s, path, side, v, from));
  Value phi = to;
  VEC_EACH (e, &arriving)
    path_define(path, side, phi = ir_next(f, phi), *e);
  vec_free(&arriving);
  path->at[side] = v;
  // An empty block before another join comes and goes, so it makes a poor cut.
  bool leads_to_join = ir_op(f, v) == OP_JUMP && cfg_block(&s->cfgs[side], ir_operand(f, v, 0))->predecessors.count > 1;
  path->at_join[side] =
      !s->plan.unrolls && (side == SOURCE || !map_get(&s->emptied, key_pair(TARGET, to))) &&
      (info->heads_cycle || (s->plan.cuts_everywhere && info->predecessors.count > 1 && !leads_to_join));
  // Only a count of trips that is constant can be run through.
  path->stretch.lone_rounds += s->plan.unrolls && path->stretch.came_back[side] && path->stretch.forked ? UINT8_MAX : 0;
}

Stop advance(Simulation *s, Path *path, Side side) {
  const Function *f = side_function(s, side);
  while (!path->at_join[side]) {
    Value v = path->at[side];
    if (--s->steps_left < 0)
      return STOP_STUCK;
    if (is_event(f, v))
      return STOP_EVENT;
    switch (ir_op(f, v)) {
    case OP_JUMP: take_edge(s, path, side, ir_operand(f, v, 0)); break;
    case OP_BRANCH:
    case OP_SWITCH:
    case OP_INDIRECTBR: {
      const ExprNode *key = expr_node(s->exprs, fork_key(s, path, side));
      if (side == SOURCE && key->role == ROLE_VALUE &&
          (key->operation.op == OP_UNDEF || key->operation.op == OP_POISON))
        return STOP_UNREACHABLE;
      if (!s->plan.unrolls || ir_op(f, v) != OP_BRANCH || key->operation.op != OP_CONSTANT)
        return STOP_FORK;
      take_edge(s, path, side, ir_operand(f, v, key->operation.immediate ? 1 : 2));
      break;
    }
    case OP_RET: return STOP_RETURN;
    case OP_UNREACHABLE: return STOP_UNREACHABLE;
    default:
      if (!step_instruction(s, path, side, v))
        return STOP_STUCK;
      path->at[side] = ir_next(f, v);
    }
  }
  return STOP_JOIN;
}

Expr fork_key(Simulation *s, const Path *path, Side side) {
  return path_value(s, path, side, ir_operand(side_function(s, side), path->at[side], 0));
}

static Exits list_exits(Simulation *s, const Path *path, Side side) {
  const Function *f = side_function(s, side);
  Value v = path->at[side];
  Expr key = fork_key(s, path, side), always = expr_int(s->exprs, type_int(1), 1), unmatched = 0;
  Exits exits = {0};
  if (ir_op(f, v) == OP_BRANCH) {
    vec_push(&exits, (Exit){key, ir_operand(f, v, 1)});
    vec_push(&exits, (Exit){expr_binary(s->exprs, OP_XOR, key, always), ir_operand(f, v, 2)});
    return exits;
  }
  bool is_switch = ir_op(f, v) == OP_SWITCH;
  for (uint32_t i = is_switch ? 2 : 1; i < ir_operand_count(f, v); i += 2) {
    Expr label = path_value(s, path, side, ir_operand(f, v, i)), differs = expr_compare(s->exprs, CMP_NE, key, label);
    vec_push(&exits, (Exit){expr_compare(s->exprs, CMP_EQ, key, label), ir_operand(f, v, i + 1)});
    unmatched = unmatched ? expr_binary(s->exprs, OP_AND, unmatched, differs) : differs;
  }
  vec_push(&exits, (Exit){unmatched ? unmatched : expr_defined(s->exprs, key), is_switch ? ir_operand(f, v, 1) : 0});
  return exits;
}

// Whether every use of it sees the same value.
static bool is_settled(Simulation *s, const Path *path, Expr e, unsigned depth) {
  const ExprNode node = *expr_node(s->exprs, e);
  if (!node.may_be_undef || path_shows(s, path, expr_defined(s->exprs, e), EFFORT_REWRITE))
    return true;
  bool settled = depth < MAX_SETTLED_DEPTH && node.count && !expr_is_opaque(s->exprs, e);
  for (uint32_t i = 0; settled && i < node.count; i++)
    settled = is_settled(s, path, expr_operand(s->exprs, e, i), depth + 1);
  return settled;
}

// Takes the exit that the target must take: because the source has just taken its `nth` under `condition`, or if that
// is 0, because of the facts.
static bool take_target_exit(Simulation *s, Path *path, Exits exits, Expr condition, uint32_t nth, Effort effort) {
  Value taken = 0;
  for (uint32_t i = 0; i < exits.count && !taken && s->steps_left > 0; i++) {
    Exit exit = exits.items[(nth + i) % exits.count];
    bool follows = condition
                       ? refiner_prove(s->refiner, (Goal){GOAL_IMPLIES, condition, exit.condition, NULL, 0}, effort)
                       : path_shows(s, path, exit.condition, effort);
    // Any other exit fixes the key's value. Undef may miss every label and still be undefined behaviour.
    bool is_default =
        ir_op(side_function(s, TARGET), path->at[TARGET]) == OP_SWITCH && (nth + i) % exits.count == exits.count - 1;
    if (follows && (!is_default || is_settled(s, path, fork_key(s, path, TARGET), 0)))
      taken = exit.block;
  }
  if (taken)
    take_edge(s, path, TARGET, taken);
  return taken != 0;
}

static bool take_known_exit(Simulation *s, Path *path, Exits exits, uint32_t nth) {
  return take_target_exit(s, path, exits, 0, nth, EFFORT_REWRITE) ||
         (s->effort != EFFORT_REWRITE && take_target_exit(s, path, exits, 0, nth, EFFORT_BRIEF));
}

bool decide_target(Simulation *s, Path *path) {
  Exits exits = list_exits(s, path, TARGET);
  bool decided = take_known_exit(s, path, exits, 0);
  vec_free(&exits);
  return decided;
}

bool are_in_same_block(const Simulation *s, const Path *path) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  return ir_index(source, ir_block(source, path->at[SOURCE])) == ir_index(target, ir_block(target, path->at[TARGET]));
}

static void withdraw_choices(Path *path) {
  uint32_t kept = 0;
  VEC_EACH (offer, &path->offers)
    if (!offer->is_choice)
      path->offers.items[kept++] = *offer;
  path->offers.count = kept;
}

// The exits cover every defined run, and each is followed under its own condition. An exit that leads nowhere is
// undefined behaviour: the source owes nothing there, and the target must be shown not to take it.
bool fork_side(Simulation *s, const Path *path, Side side, bool target_waits) {
  Exits exits = list_exits(s, path, side), theirs = target_waits ? list_exits(s, path, TARGET) : (Exits){0};
  Expr key = fork_key(s, path, side);
  // The source may take a choice from a later one of the target only while the path to that one does not depend on it.
  bool commits_choices = side == SOURCE && !(target_waits && key == fork_key(s, path, TARGET) &&
                                             ir_op(side_function(s, SOURCE), path->at[SOURCE]) == OP_BRANCH);
  bool defined = true;
  uint32_t first = s->paths.count;
  for (uint32_t i = exits.count; i-- && defined;) {
    Exit exit = exits.items[i];
    if (!exit.block && side == SOURCE)
      continue;
    Path next = path_copy(s, path);
    path_assume(&next, exit.condition, key_pair(path->at[side], 2 * i + side + 1));
    if (commits_choices)
      withdraw_choices(&next);
    if (side == TARGET && !next.stretch.target_fork)
      next.stretch.target_fork = path_block(s, path, TARGET);
    if (ir_op(side_function(s, side), path->at[side]) == OP_SWITCH && expr_node(s->exprs, key)->may_be_undef)
      path_assume(&next, expr_defined(s->exprs, key), 0);
    if (exit.block)
      take_edge(s, &next, side, exit.block);
    bool in_step = target_waits && (take_target_exit(s, &next, theirs, exit.condition, i, EFFORT_REWRITE) ||
                                    take_target_exit(s, &next, theirs, exit.condition, i, s->effort));
    // An exit that cannot be taken must not get as far as a cut, which may forget why.
    bool is_doubtful = !in_step || !expr_node(s->exprs, key)->leaves;
    if (is_doubtful && path_is_infeasible(s, &next, exit.block ? MIN(s->effort, EFFORT_BRIEF) : s->effort)) {
      path_free(&next);
      continue;
    }
    if (side == SOURCE && !in_step && exit.block)
      fold_selects(s, &next);
    in_step = in_step || (target_waits && take_known_exit(s, &next, theirs, i));
    defined = exit.block && s->steps_left > 0 && (!s->is_rigid || (in_step && are_in_same_block(s, &next)));
    vec_push(&s->paths, next);
  }
  for (uint32_t i = first; s->paths.count > first + 1 && i < s->paths.count; i++)
    s->paths.items[i].stretch.forked = true;
  vec_free(&exits);
  vec_free(&theirs);
  return defined;
}

// An invoke, or its like: the same event on both sides leaves by the same edge.
void fork_after_event(Simulation *s, const Path *path) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  for (uint32_t i = 0; i < ir_operand_count(source, path->at[SOURCE]); i++) {
    if (ir_op(source, ir_operand(source, path->at[SOURCE], i)) != OP_BLOCK)
      continue;
    Path next = path_copy(s, path);
    take_edge(s, &next, SOURCE, ir_operand(source, path->at[SOURCE], i));
    take_edge(s, &next, TARGET, ir_operand(target, path->at[TARGET], i));
    vec_push(&s->paths, next);
  }
}

// A branch of the target alone must not be on poison or undef, since no branch of the source excuses it.
bool target_forks_safely(Simulation *s, const Path *path) {
  Expr key = fork_key(s, path, TARGET);
  // Which way it goes could tell the address.
  if (map_get(&s->confined[TARGET], ir_operand(side_function(s, TARGET), path->at[TARGET], 0)))
    return false;
  return expr_is_defined(s->exprs, key) || path_shows(s, path, expr_defined(s->exprs, key), s->effort);
}
