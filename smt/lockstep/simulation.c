// The search for a proof: which plans are tried, and which loops are counted.
#include "smt/lockstep/simulation.h"

#include "smt/model/attributes.h"

enum {
  BASE_STEPS = 20000,
  UNROLLED_STEPS = 50000,
  STEPS_PER_NODE = 600,
  MAX_RESTARTS = 24,
  MAX_JOINS_WITHOUT_CUTS = 3,
  MAX_EARLIER_LOOPS = 3
};

// LLVM reads a loop's metadata only if all its latches name one node, so the target may not make them agree.
static bool merges_loop_metadata(const Function *source, const Function *target) {
  Map origins = {0};
  bool merges = false;
  for (uint32_t i = 0; i < source->blocks.count; i++) {
    Value from = ir_terminator(source, source->blocks.items[i]), to = ir_terminator(target, target->blocks.items[i]);
    uint32_t own = 1 + ir_node(source, from)->spelling.debug, node = ir_node(target, to)->spelling.debug;
    if (!ir_attributes(target, to)->unmodelled)
      continue;
    merges |= map_get(&origins, node) && map_get(&origins, node) != own;
    map_put(&origins, node, own);
  }
  map_free(&origins);
  return merges;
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
  return same && !merges_loop_metadata(source, target);
}

// The facts that contradict each other need not include the last.
static bool was_never_feasible(Simulation *s, Path path) {
  enum { MAX_TRIED = 6 };
  for (unsigned tried = 0; tried < MAX_TRIED && path.facts.count && s->steps_left > 0; path.facts.count--) {
    if (!path.fact_keys.items[path.facts.count - 1] && tried)
      continue;
    tried++;
    if (path_is_infeasible(s, &path, MIN(s->effort, EFFORT_BRIEF)))
      return true;
  }
  return false;
}

static void forget_paths(Simulation *s) {
  VEC_EACH (path, &s->paths)
    path_free(path);
  VEC_EACH (cut, &s->cuts)
    cut_free(cut);
  s->paths.count = s->cuts.count = 0;
  map_clear(&s->cut_at);
  map_clear(&s->fixed);
}

static bool explore(Simulation *s) {
  refiner_reset(s->refiner, s->context);
  ladder_abandon(s->refiner->ladder, s->start);
  s->exprs->integers_have_provenance =
      ir_has_opcode(side_function(s, TARGET), OP_PTRTOINT) && header_governs_pointers(side_function(s, TARGET));
  s->restart = false;
  Path entry = {.stretch = {.target_was_free = true, .target_stepped = true, .target_moved = true}};
  for (Side side = SOURCE; side <= TARGET; side++)
    entry.at[side] = ir_next(side_function(s, side), side_function(s, side)->blocks.items[0]);
  bool proved = step_arguments(s, &entry);
  vec_push(&s->paths, entry);
  while (proved && !s->restart && (s->paths.count || resume_cut(s))) {
    Path path = vec_pop(&s->paths);
    s->doubt_count = 0;
    proved = follow(s, &path) || s->restart || was_never_feasible(s, path);
    if (!proved) {
      suggest_inputs(s, &path);
      memcpy(s->stopped, path.at, sizeof s->stopped);
      s->stopped[TARGET] = path.stretch.mismatch ? path.stretch.mismatch : path.at[TARGET];
    }
    path_free(&path);
  }
  proved = proved && !s->restart;
  if (proved)
    cite_invariants(s);
  forget_paths(s);
  return proved;
}

static bool explore_until_settled(Simulation *s) {
  int64_t steps = BASE_STEPS;
  for (Side side = SOURCE; side <= TARGET; side++)
    steps += (int64_t)side_function(s, side)->nodes.count * STEPS_PER_NODE / (s->plan.cuts_everywhere ? 1 : 10);
  s->steps_left = s->plan.unrolls ? UNROLLED_STEPS : s->counted.count ? 3 * steps : steps;
  bool proved = explore(s);
  for (unsigned restarts = 0; s->restart && restarts < MAX_RESTARTS && s->steps_left > 0; restarts++)
    proved = explore(s);
  return proved;
}

static bool count_loops_round(Simulation *s, Side side, Value block) {
  bool is_new = false;
  for (Value loop = loop_round(&s->loops[side], block); loop; loop = loop_parent(&s->loops[side], loop))
    is_new |= map_add(&s->counted, loop << 1 | side);
  return is_new;
}

// Counting costs queries, so it begins with the loops at which the proof stops, and goes on to the last few before
// them.
static bool count_more_loops(Simulation *s) {
  bool is_new = false;
  for (Side side = SOURCE; side <= TARGET; side++)
    is_new |= count_loops_round(s, side, ir_block(side_function(s, side), s->stopped[side]));
  if (is_new)
    return true;
  for (Side side = SOURCE; side <= TARGET; side++) {
    const Cfg *cfg = &s->cfgs[side];
    uint32_t rank = cfg_block(cfg, ir_block(side_function(s, side), s->stopped[side]))->rank;
    for (unsigned seen = 0; rank-- && seen < MAX_EARLIER_LOOPS;) {
      Value block = cfg->order.items[rank];
      seen += cfg_block(cfg, block)->heads_cycle;
      is_new |= cfg_block(cfg, block)->heads_cycle && count_loops_round(s, side, block);
    }
  }
  return is_new;
}

static bool carry_out(Simulation *s, Plan plan, bool may_count) {
  s->plan = plan;
  map_clear(&s->relations);
  map_clear(&s->forms);
  bool proved = explore_until_settled(s);
  while (!proved && may_count && s->steps_left > 0 && ladder_can_speculate(s->refiner->ladder) && count_more_loops(s)) {
    map_clear(&s->forms);
    proved = explore_until_settled(s);
  }
  return proved;
}

static bool has_few_paths(const Function *f) {
  uint32_t joins = 0;
  VEC_EACH (block, &f->blocks)
    joins += ir_use_count(f, *block) > 1;
  return joins <= MAX_JOINS_WITHOUT_CUTS;
}

// A sum that changes when an access comes or goes, or moves into or out of a loop.
static uint64_t weigh_accesses(const Simulation *s, Side side) {
  const Function *f = side_function(s, side);
  uint64_t weight = 0;
  VEC_EACH (block, &s->cfgs[side].order) {
    uint64_t own = 1;
    for (Value loop = loop_round(&s->loops[side], *block); loop; loop = loop_parent(&s->loops[side], loop))
      own *= 1009;
    IR_EACH_INSTRUCTION (v, f, *block)
      weight += ir_op(f, v) == OP_LOAD || ir_op(f, v) == OP_STORE ? own : 0;
  }
  return weight;
}

typedef struct {
  uint32_t loops, pointers;
} Census;

static Census take_census(const Simulation *s, Side side) {
  const Function *f = side_function(s, side);
  Census census = {0};
  VEC_EACH (block, &s->cfgs[side].order) {
    if (loop_round(&s->loops[side], *block) != *block)
      continue;
    census.loops++;
    for (Value phi = ir_next(f, *block); ir_op(f, phi) == OP_PHI; phi = ir_next(f, phi))
      census.pointers += ir_type(f, phi).kind == TYPE_PTR;
  }
  return census;
}

static bool find_proof(Simulation *s) {
  bool solves = s->effort != EFFORT_REWRITE;
  Plan plan = {.cuts_everywhere = !has_few_paths(side_function(s, SOURCE))};
  if (carry_out(s, plan, false))
    return true;
  s->impasse->at = s->steps_left > 0 ? s->stopped[TARGET] : 0;
  uint64_t accesses = weigh_accesses(s, SOURCE);
  plan.moves_memory = accesses && !s->is_rigid && (s->used_cells || accesses != weigh_accesses(s, TARGET));
  if (plan.moves_memory && carry_out(s, plan, false))
    return true;
  if (s->natural_phis.count &&
      carry_out(s, (Plan){plan.cuts_everywhere, plan.moves_memory, .knows_signs = true}, false))
    return true;
  if (s->relations.count && carry_out(s, (Plan){plan.cuts_everywhere, plan.moves_memory, .prefers_zext = true}, false))
    return true;
  if (!solves)
    return false;
  // Pointers are slow to put in closed form, and need not be while each has a partner.
  Census census[2] = {take_census(s, SOURCE), take_census(s, TARGET)};
  plan.closes_pointers =
      census[SOURCE].loops == census[TARGET].loops && census[SOURCE].pointers != census[TARGET].pointers;
  if (count_more_loops(s) && carry_out(s, plan, true))
    return true;
  if (!plan.closes_pointers && census[SOURCE].pointers + census[TARGET].pointers) {
    plan.closes_pointers = true;
    if (carry_out(s, plan, false))
      return true;
  }
  if (s->cfgs[SOURCE].has_cycle && !s->is_rigid && carry_out(s, (Plan){.unrolls = true}, false))
    return true;
  return plan.cuts_everywhere &&
         carry_out(s, (Plan){.moves_memory = plan.moves_memory, .closes_pointers = plan.closes_pointers}, false);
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

static void simulation_free(Simulation *s) {
  for (Side side = SOURCE; side <= TARGET; side++) {
    for (uint32_t i = 0; i < side_function(s, side)->blocks.count; i++)
      vec_free(&s->live[side][i]);
    free(s->live[side]);
    loops_free(&s->loops[side]);
    cfg_free(&s->cfgs[side]);
    map_free(&s->incoming[side]);
    map_free(&s->confined[side]);
    map_free(&s->sensitive[side]);
  }
  Map *maps[] = {&s->fixed,   &s->cut_at, &s->scratch, &s->must_progress, &s->relations,
                 &s->counted, &s->forms,  &s->strides, &s->natural_phis,  &s->emptied};
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    map_free(maps[i]);
  apartness_free(&s->apartness);
  vec_free(&s->paths);
  vec_free(&s->cuts);
}

bool simulate(Refiner *r, const PairContext *context, Effort effort, Impasse *impasse) {
  const Function *source = context->functions[SOURCE], *target = context->functions[TARGET];
  Simulation s = {.refiner = r,
                  .exprs = &r->exprs,
                  .context = context,
                  .effort = effort,
                  .start = ladder_mark(r->ladder),
                  .impasse = impasse,
                  .computes_returned = computes_returned_argument(target),
                  .is_rigid = ir_has_trait(source, CONTROL_DEPENDENT) || ir_has_trait(target, CONTROL_DEPENDENT),
                  .apartness.f = source,
                  .follows_pointers = attributes_follow_pointers(target)};
  impasse->at = 0;
  for (Side side = SOURCE; side <= TARGET; side++) {
    cfg_build(&s.cfgs[side], context->functions[side]);
    loops_find(&s.loops[side], &s.cfgs[side]);
    s.live[side] = live_values(&s.cfgs[side]);
    find_confined_values(context->functions[side], &s.confined[side]);
    find_sensitive_values(&s, side);
    find_progress_loops(&s.cfgs[side], side, &s.must_progress);
  }
  index_phi_operands(&s);
  find_emptied_loops(&s);
  if (ladder_trusts_rewriting(r->ladder))
    find_natural_phis(source, &s.natural_phis);
  bool proved = (!s.is_rigid || same_control_flow(&s)) && find_proof(&s);
  simulation_free(&s);
  return proved;
}
