// Guessed invariants of a counted loop: that it has not been left, has not passed its bound, and has not wrapped. Each
// speaks of the trips after the first. One is carried into the cut only while every arrival proves it, under all that
// are left, so those that last are inductive together. Most false ones never reach the solver: concrete runs of the
// arriving path break them first.
#include "smt/lockstep/induction.h"

enum { MAX_EXITS = 6, MAX_CONDITION_DEPTH = 3 };

typedef struct {
  const Trip *trip;
  Exprs *exprs;
  Bindings guesses;
  uint32_t number; // of the last, whether or not it could be built, so that each keeps its key
} Guessing;

static uint64_t next_key(Guessing *g) { return key_pair(trip_name(g->trip), KEY_IS_INVARIANT | ++g->number); }

static void guess(Guessing *g, Expr claim) {
  Exprs *x = g->exprs;
  uint64_t key = next_key(g);
  if (!claim)
    return;
  Expr operands[] = {expr_compare(x, CMP_EQ, g->trip->count, expr_int(x, type_int(COUNT_BITS), 0)),
                     expr_int(x, type_int(1), 1), claim};
  vec_push(&g->guesses, (Binding){key, expr_make(x, ROLE_VALUE, operation_of(OP_SELECT, type_int(1)), operands, 3)});
}

// This one is plainly true of the first trip too, and so the normalizer can use it.
static void guess_count(Guessing *g, Bits most) {
  uint64_t key = next_key(g);
  if (most < bits_mask(COUNT_BITS))
    vec_push(&g->guesses, (Binding){key, expr_compare(g->exprs, CMP_ULE, g->trip->count,
                                                      expr_int(g->exprs, type_int(COUNT_BITS), most))});
}

static void guess_order(Guessing *g, Predicate predicate, Expr a, Expr b) {
  guess(g, a && b ? expr_compare(g->exprs, predicate, a, b) : 0);
}

static Expr as_integer(Exprs *x, Expr e) {
  return e && expr_type(x, e).kind == TYPE_PTR ? expr_cast(x, OP_PTRTOINT, e, type_int(expr_type(x, e).bits)) : e;
}

static Expr difference(Exprs *x, Expr a, Expr b) {
  return a && b ? expr_binary(x, OP_SUB, as_integer(x, a), as_integer(x, b)) : 0;
}

// A test for equality says nothing of the order, so the order has to be guessed.
static void guess_bound(Guessing *g, Side side, Value moving, Value bound) {
  const Trip *trip = g->trip;
  Expr limit = value_at(trip, side, bound, AT_PRESENT, true), first = value_at(trip, side, moving, AT_START, false),
       now = value_at(trip, side, moving, AT_PRESENT, false);
  guess_order(g, CMP_ULE, difference(g->exprs, now, first), difference(g->exprs, limit, first));
  guess_order(g, CMP_ULE, difference(g->exprs, first, now), difference(g->exprs, first, limit));
}

static void guess_from_condition(Guessing *g, Side side, Value condition, unsigned depth) {
  const Function *f = side_function(g->trip->s, side);
  const Loops *loops = &g->trip->s->loops[side];
  Opcode op = ir_op(f, condition);
  if (!loop_defines(loops, g->trip->headers[side], condition) || depth > MAX_CONDITION_DEPTH)
    return;
  for (uint32_t i = 0;
       (op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_SELECT) && i < ir_operand_count(f, condition); i++) {
    Expr held = value_at(g->trip, side, ir_operand(f, condition, i), ONE_LAP_AGO, true);
    bool is_part = op != OP_XOR && ir_is_placed(f, ir_operand(f, condition, i)) && held;
    guess(g, is_part ? held : 0);
    guess(g, is_part ? expr_binary(g->exprs, OP_XOR, held, expr_int(g->exprs, type_int(1), 1)) : 0);
    guess_from_condition(g, side, ir_operand(f, condition, i), depth + 1);
  }
  Value compared = op == OP_ICMP ? ir_operand(f, condition, 0) : 0;
  if (ir_op(f, compared) == OP_TRUNC) {
    guess_count(g, bits_signed_max(ir_bits(f, compared)));
    guess_count(g, bits_mask(ir_bits(f, compared)));
  }
  if (op != OP_ICMP || ir_operation(f, condition)->variant > CMP_NE)
    return;
  for (uint32_t i = 0; i < 2; i++)
    if (is_loop_invariant(loops, g->trip->headers[side], ir_operand(f, condition, i)))
      guess_bound(g, side, ir_operand(f, condition, 1 - i), ir_operand(f, condition, i));
}

static void guess_from_exits(Guessing *g, Side side) {
  const Function *f = side_function(g->trip->s, side);
  const Loops *loops = &g->trip->s->loops[side];
  Value header = g->trip->headers[side];
  unsigned exits = 0;
  VEC_EACH (block, &loops->cfg->order) {
    Value branch = ir_terminator(f, *block);
    if (loop_round(loops, *block) == header)
      IR_EACH_INSTRUCTION (v, f, *block)
        if (is_guard(f, v) || ir_op(f, v) == OP_ASSUME)
          guess(g, value_at(g->trip, side, ir_operand(f, v, 0), ONE_LAP_AGO, true));
    if (ir_op(f, branch) != OP_BRANCH || !loop_contains(loops, header, *block) ||
        !loop_is_left_from(loops, header, *block) || ++exits > MAX_EXITS)
      continue;
    Expr stayed = value_at(g->trip, side, ir_operand(f, branch, 0), ONE_LAP_AGO, true);
    if (stayed && !loop_contains(loops, header, ir_operand(f, branch, 1)))
      stayed = expr_binary(g->exprs, OP_XOR, stayed, expr_int(g->exprs, type_int(1), 1));
    guess(g, stayed);
    guess_from_condition(g, side, ir_operand(f, branch, 0), 0);
  }
}

static void guess_from_induction(Guessing *g, Side side, const Induction *induction) {
  Expr now = value_at(g->trip, side, induction->recurrence.phi, AT_PRESENT, false);
  Type type = expr_type(g->exprs, now);
  bool is_integer = type.kind == TYPE_INT;
  guess_order(g, CMP_UGT, induction->slope >= 0 ? now : 0, induction->start);
  guess_order(g, CMP_SGT, induction->slope >= 0 && is_integer ? now : 0, induction->start);
  guess_order(g, CMP_ULT, induction->slope < 0 ? now : 0, induction->start);
  guess_order(g, CMP_SLT, induction->slope < 0 && is_integer ? now : 0, induction->start);
  Bits magnitude = (Bits)(induction->slope < 0 ? -induction->slope : induction->slope),
       most = magnitude ? bits_mask(type.bits) / magnitude : bits_mask(type.bits);
  guess_count(g, most / 2);
  guess_count(g, most);
}

// Those of the last trip stay true, but are no longer the loop's invariants.
static void retire_invariants(const Trip *trip) {
  VEC_EACH (key, &trip->path->fact_keys)
    if ((*key & KEY_IS_INVARIANT) && *key >> 32 == trip_name(trip))
      *key = 0;
}

void guess_invariants(const Trip *trip) {
  Simulation *s = trip->s;
  Guessing g = {.trip = trip, .exprs = s->exprs};
  for (Side side = SOURCE; side <= TARGET; side++) {
    if (trip->headers[side])
      guess_from_exits(&g, side);
    g.number = (2 * side + 1) << 16;
    VEC_EACH (induction, &trip->inductions[side])
      guess_from_induction(&g, side, induction);
    g.number = (2 * side + 2) << 16;
  }
  retire_invariants(trip);
  const Cut *cut = find_cut(s, trip->path);
  Expr always = expr_int(s->exprs, type_int(1), 1);
  Bindings held = {0};
  // The count of a loop that is entered is 0, which makes every guess true.
  VEC_EACH (guessed, &g.guesses)
    if ((!cut || binding_of(&cut->facts, guessed->key)) &&
        (!trip->has_come_back ||
         path_proves(s, trip->path, GOAL_IMPLIES, always, guessed->expr, MIN(s->effort, EFFORT_BRIEF))))
      vec_push(&held, *guessed);
  VEC_EACH (invariant, &held)
    path_assume(trip->path, invariant->expr, invariant->key);
  vec_free(&held);
  vec_free(&g.guesses);
}
