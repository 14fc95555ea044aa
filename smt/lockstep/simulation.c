// Control flow in lockstep.
#include "smt/lockstep/simulation.h"

#include "smt/model/attributes.h"

enum { BASE_STEPS = 20000, STEPS_PER_NODE = 600, MAX_RESTARTS = 8, MAX_LONE_ROUNDS = 3, MAX_SETTLED_DEPTH = 4 };

typedef enum { STOP_JOIN, STOP_EVENT, STOP_FORK, STOP_RETURN, STOP_UNREACHABLE, STOP_STUCK } Stop;

typedef struct {
  Expr condition;
  Value block; // 0 where going on is undefined
} Exit;

typedef VEC(Exit) Exits;

static const Function *side_function(const Simulation *s, Side side) { return s->context->functions[side]; }

static void take_edge(Simulation *s, Path *path, Side side, Value to) {
  const Function *f = side_function(s, side);
  const BlockInfo *info = cfg_block(&s->cfgs[side], to);
  Value from = ir_block(f, path->at[side]), v = ir_next(f, to);
  if (ir_operation(f, path->at[side])->attributes && cfg_retreats(&s->cfgs[side], from, to))
    path->loop_metadata[side] = ir_attributes(f, path->at[side])->unmodelled;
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
  path->at_join[side] = info->heads_cycle || (s->cuts_everywhere && info->predecessors.count > 1 && !leads_to_join);
}

static Stop advance(Simulation *s, Path *path, Side side) {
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
    case OP_INDIRECTBR: return STOP_FORK;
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

static Expr fork_key(Simulation *s, const Path *path, Side side) {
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

// Nothing is owed on a path whose facts contradict each other: no defined run of the source takes it.
static bool is_infeasible(Simulation *s, const Path *path, Effort effort) {
  return path->facts.count && path_shows(s, path, expr_int(s->exprs, type_int(1), 0), effort);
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

// Takes the exit that the target must take, given that the source has just taken its `nth` under `condition` (or 0).
static bool take_target_exit(Simulation *s, Path *path, Exits exits, Expr condition, uint32_t nth) {
  enum { PAIRED, FROM_FACTS };
  Value taken = 0;
  for (unsigned attempt = 0; attempt < (s->effort == EFFORT_REWRITE ? 2U : 4U) && !taken; attempt++) {
    Effort effort = attempt < 2 ? EFFORT_REWRITE : s->effort;
    for (uint32_t i = 0; i < exits.count && !taken && s->steps_left > 0; i++) {
      Exit exit = exits.items[(nth + i) % exits.count];
      bool follows = attempt % 2 == FROM_FACTS
                         ? path_shows(s, path, exit.condition, MIN(effort, EFFORT_BRIEF))
                         : condition && refiner_prove(s->refiner,
                                                      (Goal){GOAL_IMPLIES, condition, exit.condition, NULL, 0}, effort);
      // Any other exit fixes the key's value. Undef may miss every label and still be undefined behaviour.
      bool is_default =
          ir_op(side_function(s, TARGET), path->at[TARGET]) == OP_SWITCH && (nth + i) % exits.count == exits.count - 1;
      if (follows && (!is_default || is_settled(s, path, fork_key(s, path, TARGET), 0)))
        taken = exit.block;
    }
  }
  if (taken)
    take_edge(s, path, TARGET, taken);
  return taken != 0;
}

static bool decide_target(Simulation *s, Path *path) {
  Exits exits = list_exits(s, path, TARGET);
  bool decided = take_target_exit(s, path, exits, 0, 0);
  vec_free(&exits);
  return decided;
}

static bool are_in_same_block(const Simulation *s, const Path *path) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  return ir_index(source, ir_block(source, path->at[SOURCE])) == ir_index(target, ir_block(target, path->at[TARGET]));
}

// The exits cover every defined run, and each is followed under its own condition. An exit that leads nowhere is
// undefined behaviour: the source owes nothing there, and the target must be shown not to take it.
static bool fork_side(Simulation *s, const Path *path, Side side, bool target_waits) {
  Exits exits = list_exits(s, path, side), theirs = target_waits ? list_exits(s, path, TARGET) : (Exits){0};
  Expr key = fork_key(s, path, side);
  // The source may take a choice from a later one of the target only while the path to that one does not depend on it.
  bool commits_choices = side == SOURCE && !(target_waits && key == fork_key(s, path, TARGET) &&
                                             ir_op(side_function(s, SOURCE), path->at[SOURCE]) == OP_BRANCH);
  bool defined = true;
  for (uint32_t i = exits.count; i-- && defined;) {
    Exit exit = exits.items[i];
    if (!exit.block && side == SOURCE)
      continue;
    Path next = path_copy(s, path);
    path_assume(&next, exit.condition, key_pair(path->at[side], 2 * i + side + 1));
    if (commits_choices)
      withdraw_choices(&next);
    next.target_forked |= side == TARGET;
    if (ir_op(side_function(s, side), path->at[side]) == OP_SWITCH && expr_node(s->exprs, key)->may_be_undef)
      path_assume(&next, expr_defined(s->exprs, key), 0);
    if (exit.block)
      take_edge(s, &next, side, exit.block);
    bool in_step = target_waits && take_target_exit(s, &next, theirs, exit.condition, i);
    if (!in_step && is_infeasible(s, &next, exit.block ? EFFORT_REWRITE : s->effort)) {
      path_free(&next);
      continue;
    }
    defined = exit.block && s->steps_left > 0 && (!s->is_rigid || (in_step && are_in_same_block(s, &next)));
    vec_push(&s->paths, next);
  }
  vec_free(&exits);
  vec_free(&theirs);
  return defined;
}

// An invoke, or its like: the same event on both sides leaves by the same edge.
static bool fork_after_event(Simulation *s, const Path *path) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  for (uint32_t i = 0; i < ir_operand_count(source, path->at[SOURCE]); i++) {
    if (ir_op(source, ir_operand(source, path->at[SOURCE], i)) != OP_BLOCK)
      continue;
    Path next = path_copy(s, path);
    take_edge(s, &next, SOURCE, ir_operand(source, path->at[SOURCE], i));
    take_edge(s, &next, TARGET, ir_operand(target, path->at[TARGET], i));
    vec_push(&s->paths, next);
  }
  return true;
}

// A branch of the target alone must not be on poison or undef, since no branch of the source excuses it.
static bool target_forks_safely(Simulation *s, const Path *path) {
  Expr key = fork_key(s, path, TARGET);
  // Which way it goes could tell the address.
  if (map_get(&s->confined, ir_operand(side_function(s, TARGET), path->at[TARGET], 0)))
    return false;
  return expr_is_defined(s->exprs, key) || path_shows(s, path, expr_defined(s->exprs, key), s->effort);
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

// Spinning must be undefined in the source wherever it is in the target. A run that spins passes the head of a cycle
// again and again, so those are the places to compare. A side that has gone round a cycle alone may have left its loop.
static bool progress_is_owed(const Simulation *s, const Path *path) {
  if (!s->must_progress.count)
    return true;
  bool heads_cycle = false, must[2];
  for (Side side = SOURCE; side <= TARGET; side++) {
    Value block = ir_block(side_function(s, side), path->at[side]);
    heads_cycle |= cfg_block(&s->cfgs[side], block)->heads_cycle;
    must[side] = map_get(&s->must_progress, key_pair(side, block));
  }
  return !path->lone_rounds && (!heads_cycle || must[SOURCE] || !must[TARGET]);
}

// Both sides have taken a step since the last cut, so by induction one loops for ever only if the other does.
static bool end_at_cut(Simulation *s, Path *path) {
  // What is said of one loop says nothing of another that a side has gone round meanwhile.
  if (!progress_is_owed(s, path) || (path->loop_metadata[TARGET] &&
                                     (path->loop_metadata[TARGET] != path->loop_metadata[SOURCE] || path->lone_rounds)))
    return false;
  arrive_at_cut(s, path);
  return true;
}

static void pass_join(Simulation *s, Path *path, Side side) {
  path->at_join[side] = false;
  path->lone_rounds += cfg_block(&s->cfgs[side], ir_block(side_function(s, side), path->at[side]))->heads_cycle;
}

// Follows a path until it ends or forks. Returns false if the target cannot be shown to keep up.
static bool follow(Simulation *s, Path *path) {
  while (s->steps_left > 0 && path->lone_rounds <= MAX_LONE_ROUNDS) {
    Stop source = advance(s, path, SOURCE);
    if (source == STOP_UNREACHABLE)
      return true;
    Stop target = advance(s, path, TARGET);
    if (s->is_rigid && (source != target || !are_in_same_block(s, path)))
      return false;
    if (s->is_rigid && source == STOP_FORK)
      return fork_side(s, path, SOURCE, true);
    if (source == STOP_JOIN && target == STOP_JOIN)
      return end_at_cut(s, path);
    if (target == STOP_JOIN) {
      pass_join(s, path, TARGET);
    } else if (target == STOP_FORK && target_forks_first(s, path, source)) {
      if (!decide_target(s, path))
        return target_forks_safely(s, path) && fork_side(s, path, TARGET, false);
    } else if (source == STOP_JOIN) {
      if (target != STOP_FORK || !decide_target(s, path))
        pass_join(s, path, SOURCE);
    } else if (source == STOP_FORK) {
      return fork_side(s, path, SOURCE, target == STOP_FORK);
    } else if (source != target || source != STOP_EVENT) {
      return source == STOP_RETURN && target == STOP_RETURN && step_return(s, path);
    } else if (!step_event(s, path)) {
      return false;
    } else if (operation_is_terminator(ir_operation(side_function(s, SOURCE), path->at[SOURCE]))) {
      return fork_after_event(s, path);
    } else {
      for (Side side = SOURCE; side <= TARGET; side++)
        path->at[side] = ir_next(side_function(s, side), path->at[side]);
    }
  }
  return false;
}

// The earliest in the source, so that a join has seen all its forward edges before it is explored.
static bool resume_cut(Simulation *s) {
  Cut *first = NULL;
  uint32_t first_rank = UINT32_MAX;
  VEC_EACH (cut, &s->cuts) {
    uint32_t rank = cut->pending
                        ? cfg_block(&s->cfgs[SOURCE], ir_block(side_function(s, SOURCE), cut->at[SOURCE]))->rank
                        : UINT32_MAX;
    if (rank >= first_rank)
      continue;
    first = cut;
    first_rank = rank;
  }
  if (!first)
    return false;
  first->pending = false;
  Path path = {.at = {first->at[SOURCE], first->at[TARGET]}, .first_new = s->exprs->nodes.count};
  VEC_EACH (value, &first->values)
    map_put(&path.values, value->key, value->expr);
  VEC_EACH (fact, &first->facts)
    path_assume(&path, fact->expr, fact->key);
  vec_push(&s->paths, path);
  return true;
}

static bool same_control_flow(const Simulation *s) {
  const Function *source = side_function(s, SOURCE), *target = side_function(s, TARGET);
  bool same = source->blocks.count == target->blocks.count;
  for (uint32_t i = 0; same && i < source->blocks.count; i++) {
    const IdList *from = &s->cfgs[SOURCE].blocks[i].successors, *to = &s->cfgs[TARGET].blocks[i].successors;
    same = from->count == to->count;
    for (uint32_t k = 0; same && k < from->count; k++)
      same = ir_index(source, from->items[k]) == ir_index(target, to->items[k]);
  }
  return same;
}

static bool explore(Simulation *s, Value *stuck) {
  refiner_reset(s->refiner, s->context);
  ladder_abandon(s->refiner->ladder, s->start);
  s->exprs->integers_have_provenance =
      ir_has_opcode(side_function(s, TARGET), OP_PTRTOINT) && header_governs_pointers(side_function(s, TARGET));
  map_clear(&s->fixed);
  map_clear(&s->cut_at);
  s->restart = false;
  Path entry = {0};
  for (Side side = SOURCE; side <= TARGET; side++)
    entry.at[side] = ir_next(side_function(s, side), side_function(s, side)->blocks.items[0]);
  bool proved = step_arguments(s, &entry);
  vec_push(&s->paths, entry);
  while (proved && !s->restart && (s->paths.count || resume_cut(s))) {
    Path path = vec_pop(&s->paths);
    proved = follow(s, &path) || (s->steps_left > 0 && is_infeasible(s, &path, MIN(s->effort, EFFORT_BRIEF)));
    if (!proved)
      *stuck = s->steps_left > 0 ? path.at[TARGET] : 0;
    path_free(&path);
  }
  VEC_EACH (path, &s->paths)
    path_free(path);
  VEC_EACH (cut, &s->cuts) {
    vec_free(&cut->values);
    vec_free(&cut->facts);
  }
  s->paths.count = s->cuts.count = 0;
  return proved && !s->restart;
}

static bool explore_until_settled(Simulation *s, Value *stuck) {
  bool proved = explore(s, stuck);
  for (unsigned restarts = 0; s->restart && restarts < MAX_RESTARTS; restarts++)
    proved = explore(s, stuck);
  return proved;
}

static void index_phi_operands(Simulation *s) {
  for (Side side = SOURCE; side <= TARGET; side++) {
    const Function *f = side_function(s, side);
    VEC_EACH (block, &f->blocks)
      for (Value phi = ir_next(f, *block); ir_op(f, phi) == OP_PHI; phi = ir_next(f, phi))
        for (uint32_t i = 0; i < ir_operand_count(f, phi); i += 2)
          map_put(&s->incoming[side], key_pair(phi, ir_operand(f, phi, i + 1)), ir_operand(f, phi, i));
  }
}

bool simulate(Refiner *r, const PairContext *context, bool cuts_everywhere, Effort effort, Value *stuck) {
  Simulation s = {.refiner = r,
                  .exprs = &r->exprs,
                  .context = context,
                  .effort = effort,
                  .start = ladder_mark(r->ladder),
                  .cuts_everywhere = cuts_everywhere,
                  .computes_returned = computes_returned_argument(context->functions[TARGET]),
                  .steps_left = BASE_STEPS};
  *stuck = 0;
  for (Side side = SOURCE; side <= TARGET; side++) {
    cfg_build(&s.cfgs[side], context->functions[side]);
    s.live[side] = live_values(&s.cfgs[side]);
    s.steps_left +=
        (int64_t)context->functions[side]->nodes.count * (cuts_everywhere ? STEPS_PER_NODE : STEPS_PER_NODE / 10);
  }
  const char *of_source = ir_text(context->functions[SOURCE], context->functions[SOURCE]->unmodelled);
  if (!words_imply(of_source, "mustprogress"))
    find_progress_loops(&s.cfgs[TARGET], TARGET, &s.must_progress);
  if (s.must_progress.count)
    find_progress_loops(&s.cfgs[SOURCE], SOURCE, &s.must_progress);
  s.is_rigid = ir_has_trait(context->functions[SOURCE], CONTROL_DEPENDENT) ||
               ir_has_trait(context->functions[TARGET], CONTROL_DEPENDENT);
  index_phi_operands(&s);
  s.follows_pointers = attributes_follow_pointers(context->functions[TARGET]);
  find_confined_values(context->functions[TARGET], &s.confined);
  bool proved = (!s.is_rigid || same_control_flow(&s)) && explore_until_settled(&s, stuck);
  if (!proved && s.relations.count) {
    s.prefers_zext = true;
    map_clear(&s.relations);
    proved = explore_until_settled(&s, stuck);
  }
  for (Side side = SOURCE; side <= TARGET; side++) {
    for (uint32_t i = 0; i < context->functions[side]->blocks.count; i++)
      vec_free(&s.live[side][i]);
    free(s.live[side]);
    cfg_free(&s.cfgs[side]);
  }
  map_free(&s.fixed);
  map_free(&s.incoming[SOURCE]);
  map_free(&s.incoming[TARGET]);
  map_free(&s.cut_at);
  map_free(&s.scratch);
  map_free(&s.confined);
  map_free(&s.must_progress);
  map_free(&s.relations);
  vec_free(&s.paths);
  vec_free(&s.cuts);
  return proved;
}
