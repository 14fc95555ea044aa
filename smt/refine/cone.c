// Cutting a goal out of its expressions, and handing it to the ladder.
#include "smt/refine/refine.h"

#include "smt/model/attributes.h"

enum { MAX_EXPANDED = 400, MAX_STEPS = 4000, MAX_DRAWS = 4, FROM_FACT = 4, FROM_BOTH = 1 << SOURCE | 1 << TARGET };

static void reach(Cone *w, Expr e, unsigned sides, unsigned slack) {
  uint32_t at = w->frontier.count;
  while (at && w->frontier.items[at - 1].expr > e)
    at--;
  if (at && w->frontier.items[at - 1].expr == e) {
    struct Reached *known = &w->frontier.items[at - 1];
    *known = (struct Reached){e, (uint8_t)(known->sides | sides), (uint8_t)MAX(known->slack, slack)};
    return;
  }
  vec_extend(&w->frontier, w->frontier.count + 1);
  memmove(w->frontier.items + at + 1, w->frontier.items + at, (w->frontier.count - 1 - at) * sizeof *w->frontier.items);
  w->frontier.items[at] = (struct Reached){e, (uint8_t)sides, (uint8_t)slack};
}

static bool is_hard(const Exprs *x, Expr e) {
  const ExprNode *node = expr_node(x, e);
  if (node->role != ROLE_VALUE || (node->operation.op != OP_MUL && !opcode_is_division(node->operation.op)))
    return node->role == ROLE_VALUE && opcode_table[node->operation.op].makes_nan;
  return expr_node(x, expr_operand(x, e, 1))->leaves &&
         (node->operation.op != OP_MUL || expr_node(x, expr_operand(x, e, 0))->leaves);
}

// Users come before their operands, so an expression is met only when every side that reaches it has done so.
static void choose_expanded(Refiner *r, const Goal *goal, unsigned slack, Effort effort) {
  Cone *w = &r->cone;
  const Exprs *x = &r->exprs;
  map_clear(&w->expanded);
  w->can_grow = false;
  reach(w, goal->source, 1 << SOURCE, slack);
  reach(w, goal->target, 1 << TARGET, slack);
  for (uint32_t i = 0; i < goal->fact_count; i++)
    reach(w, goal->facts[i], FROM_FACT, 0);
  while (w->frontier.count) {
    struct Reached next = vec_pop(&w->frontier);
    const ExprNode *node = expr_node(x, next.expr);
    if (node->role == ROLE_LEAF || node->operation.op == OP_UNDEF || expr_is_opaque(x, next.expr))
      continue;
    // A product that a fact speaks of is mostly just some number, such as a bound.
    bool is_hard_fact = (next.sides & FROM_FACT) && is_hard(x, next.expr);
    if (is_hard_fact && (next.sides == FROM_FACT ? effort != EFFORT_FULL || slack < MAX_SLACK : !slack)) {
      w->can_grow |= next.sides != FROM_FACT || effort == EFFORT_FULL;
      continue;
    }
    bool is_shared = (next.sides & FROM_BOTH) == FROM_BOTH,
         is_literal = !node->count || node->operation.op == OP_VECTOR;
    if (!is_literal && (w->expanded.count >= MAX_EXPANDED || (is_shared && !next.slack))) {
      w->can_grow |= w->expanded.count < MAX_EXPANDED;
      continue;
    }
    map_add(&w->expanded, next.expr);
    for (uint32_t i = 0; i < node->count; i++)
      reach(w, expr_operand(x, next.expr, i), next.sides, is_shared && next.slack ? next.slack - 1 : next.slack);
  }
}

static Symbolic unknown(Refiner *r, Expr e) {
  Cone *w = &r->cone;
  Encoder *encoder = &r->encoder;
  const ExprNode *node = expr_node(&r->exprs, e);
  Type type = expr_type(&r->exprs, e);
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(type); i++) {
    Type own = scalar_type(encoder, type, i);
    scalars[i].bits = term_symbol(encoder->terms, SYMBOL_UNKNOWN, w->unknowns++, own.bits);
    scalars[i].poison = node->never_poison ? TERM_FALSE : term_symbol(encoder->terms, SYMBOL_UNKNOWN, w->unknowns++, 1);
    scalars[i].object =
        own.kind == TYPE_PTR ? term_symbol(encoder->terms, SYMBOL_UNKNOWN, w->unknowns++, OBJECT_BITS) : 0;
  }
  Symbolic value = symbolic_new(encoder, type, scalars);
  if (node->role == ROLE_LEAF && node->operation.attributes) {
    Term breaks = symbolic_poison(
        encoder,
        encode_restriction(encoder, value, attributes_get(encoder->context->pool, node->operation.attributes)));
    w->known = term_and(encoder->terms, w->known, term_not(encoder->terms, breaks));
  }
  return value;
}

static Symbolic remembered(Cone *w, uint64_t key, Symbolic value) {
  vec_push(&w->symbolics, value);
  map_put(&w->encoded, key, w->symbolics.count);
  return value;
}

static Symbolic filled(Encoder *encoder, Type type, Bits pattern) {
  SymbolicScalar scalars[MAX_SCALARS];
  for (unsigned i = 0; i < type_scalars(type); i++) {
    Type own = scalar_type(encoder, type, i);
    scalars[i] = (SymbolicScalar){term_constant(encoder->terms, own.bits, pattern), TERM_FALSE,
                                  own.kind == TYPE_PTR ? object_constant(encoder, OBJECT_NONE) : 0};
  }
  return symbolic_new(encoder, type, scalars);
}

// The source's nth integer undef takes a lane of the target's nth vector.
static Symbolic copied_lane(Refiner *r, Type type, uint32_t nth) {
  const Cone *w = &r->cone;
  Term bits = w->their_undefs.items[(nth * w->lanes + w->lane) % w->their_undefs.count];
  return symbolic_new(&r->encoder, type,
                      &(SymbolicScalar){term_resize(r->encoder.terms, bits, type.bits, false), TERM_FALSE, 0});
}

static void note_target_undef(Refiner *r, Symbolic value) {
  for (unsigned i = 0; i < type_scalars(value.type); i++)
    vec_push(&r->cone.their_undefs, symbolic_scalar(&r->encoder, value, i).bits);
}

// Each use of a value that may be undef can see another member of its set. Every use by the target is an unknown of its
// own. The source may choose, and takes the target's in turn. A fact holds of all, so of each in turn.
static Symbolic occurrence(Refiner *r, Expr e, unsigned side) {
  Cone *w = &r->cone;
  uint32_t nth = map_get(&w->occurrences, key_pair(side, e)),
           theirs = map_get(&w->occurrences, key_pair(1 << TARGET, e));
  map_put(&w->occurrences, key_pair(side, e), nth + 1);
  if (side == 1 << SOURCE && expr_node(&r->exprs, e)->operation.op == OP_UNDEF) {
    w->source_chose = true;
    if (w->strategy == CHOOSE_LANE && w->their_undefs.count && !r->exprs.has_generic_lanes &&
        type_is_scalar_int(expr_type(&r->exprs, e)))
      return copied_lane(r, expr_type(&r->exprs, e), nth);
    // All ones tend to make the source poison.
    if (!theirs || w->strategy == CHOOSE_ONES)
      return filled(&r->encoder, expr_type(&r->exprs, e), w->strategy == CHOOSE_ONES ? ~(Bits)0 : 0);
  }
  w->has_repeats |= theirs > 1;
  w->uses = MAX(w->uses, theirs + (side == 1 << TARGET));
  if (side == FROM_FACT || (side == 1 << SOURCE && !theirs))
    nth = theirs ? MIN(w->draw, theirs - 1) : 0;
  else if (side == 1 << SOURCE)
    nth = w->strategy == CHOOSE_MIRRORED ? theirs - 1 - nth % theirs : nth % theirs;
  uint32_t known = map_get(&w->encoded, key_pair(nth, e));
  return known ? w->symbolics.items[known - 1] : remembered(w, key_pair(nth, e), unknown(r, e));
}

static Symbolic truth(Encoder *encoder, Term holds) {
  return symbolic_new(encoder, type_int(1), &(SymbolicScalar){holds, TERM_FALSE, 0});
}

static Symbolic encode_node(Refiner *r, Expr e, const Symbolic *operands, unsigned side) {
  Encoder *encoder = &r->encoder;
  const ExprNode *node = expr_node(&r->exprs, e);
  Term ub = TERM_FALSE;
  switch (node->role) {
  case ROLE_RESTRICTION:
    return encode_restriction(encoder, operands[0], attributes_get(encoder->context->pool, node->operation.attributes));
  case ROLE_DEFINED:
    return truth(encoder, side == 1 << TARGET && node->may_be_undef
                              ? TERM_FALSE
                              : term_not(encoder->terms, symbolic_poison(encoder, operands[0])));
  case ROLE_SAFE:
    encode_operation(encoder, &node->operation, operands, node->count, &ub);
    return truth(encoder, term_not(encoder->terms, ub));
  default: return encode_operation(encoder, &node->operation, operands, node->count, &ub);
  }
}

static Symbolic encode(Refiner *r, Expr e, unsigned side) {
  Cone *w = &r->cone;
  const ExprNode *node = expr_node(&r->exprs, e);
  // Past the limit the goal is given up, so it does not matter what stands in.
  bool is_cut = ++w->steps > MAX_STEPS || !map_get(&w->expanded, e);
  if (node->may_be_undef && side == 1 << TARGET)
    w->lanes = MAX(w->lanes, node->operation.type.lanes);
  if (node->may_be_undef && is_cut) {
    Symbolic value = occurrence(r, e, side);
    if (side == 1 << TARGET && node->operation.op == OP_UNDEF)
      note_target_undef(r, value);
    return value;
  }
  uint32_t known = node->may_be_undef ? 0 : map_get(&w->encoded, e);
  if (known)
    return w->symbolics.items[known - 1];
  if (is_cut)
    return remembered(w, e, unknown(r, e));
  Symbolic few[4], *operands = node->count <= COUNT_OF(few) ? few : NEW(Symbolic, node->count);
  for (uint32_t i = 0; i < node->count; i++)
    operands[i] = encode(r, expr_operand(&r->exprs, e, i), side);
  Symbolic value = encode_node(r, e, operands, side);
  if (operands != few)
    free(operands);
  return node->may_be_undef ? value : remembered(w, e, value);
}

static Term is_true(Encoder *encoder, SymbolicScalar scalar) {
  return term_and(encoder->terms, term_not(encoder->terms, scalar.poison), scalar.bits);
}

static bool is_from_integer(const Terms *terms, SymbolicScalar pointer) {
  return term_op(terms, pointer.object) == T_SYMBOL && symbol_kind(term_node(terms, pointer.object)) == SYMBOL_OWNER;
}

static bool prove_scalar(Refiner *r, GoalKind kind, Term given, Type type, SymbolicScalar source, SymbolicScalar target,
                         Effort effort) {
  Encoder *encoder = &r->encoder;
  Terms *terms = encoder->terms;
  given = term_and(terms, given, kind == GOAL_IMPLIES ? is_true(encoder, source) : term_not(terms, source.poison));
  Term wanted = kind == GOAL_IMPLIES ? is_true(encoder, target) : scalar_refines(encoder, source, target);
  if (kind == GOAL_ADDRESS && source.object) {
    given =
        term_and(terms, given,
                 pointer_in_bounds(encoder, source.object, flat_address(encoder, type, source.object, source.bits)));
    // A pointer that is made from the address reaches whatever lives there, but is no longer known to be an argument's.
    if (is_from_integer(terms, target) && target.object == object_of_address(encoder, type, target.bits) &&
        (is_from_integer(terms, source) || !header_governs_pointers(encoder->context->functions[TARGET])))
      wanted = scalar_refines(encoder, source, (SymbolicScalar){target.bits, target.poison, source.object});
  }
  if (effort != EFFORT_REWRITE)
    given = term_and(terms, given, encode_layout(encoder));
  return ladder_prove(r->ladder, given, wanted, effort);
}

typedef struct {
  Symbolic source, target;
  Term given;
} EncodedGoal;

static EncodedGoal encode_goal(Refiner *r, const Goal *goal) {
  Cone *w = &r->cone;
  Encoder *encoder = &r->encoder;
  encoder_begin(encoder, &r->ladder->terms, r->exprs.context);
  map_clear(&w->encoded);
  map_clear(&w->occurrences);
  w->symbolics.count = w->their_undefs.count = w->unknowns = w->steps = w->uses = 0;
  w->known = TERM_TRUE;
  // Narrow terms are numbered first where that is possible, since facts are learned in the order of their terms.
  Symbolic source =
      expr_node(&r->exprs, goal->source)->may_be_undef ? (Symbolic){0} : encode(r, goal->source, 1 << SOURCE);
  Symbolic target = encode(r, goal->target, 1 << TARGET);
  if (!source.type.kind)
    source = encode(r, goal->source, 1 << SOURCE);
  Term given = TERM_TRUE;
  for (w->draw = 0; w->draw < MAX(MIN(w->uses, MAX_DRAWS), 1); w->draw++)
    for (uint32_t i = goal->fact_count; i--;)
      if (!w->draw || expr_node(&r->exprs, goal->facts[i])->may_be_undef)
        given = term_and(encoder->terms, given,
                         is_true(encoder, symbolic_scalar(encoder, encode(r, goal->facts[i], FROM_FACT), 0)));
  return (EncodedGoal){source, target, term_and(encoder->terms, given, w->known)};
}

static bool encode_and_prove(Refiner *r, const Goal *goal, Effort effort) {
  Encoder *encoder = &r->encoder;
  EncodedGoal g = encode_goal(r, goal);
  bool proved = r->cone.steps <= MAX_STEPS;
  for (unsigned i = 0; proved && i < type_scalars(g.source.type); i++)
    proved = prove_scalar(r, goal->kind, g.given, g.source.type, symbolic_scalar(encoder, g.source, i),
                          symbolic_scalar(encoder, g.target, i), effort);
  return proved;
}

bool cone_refute(Refiner *r, const Goal *goal, Expr first_leaf, uint32_t count, Bits *values) {
  Cone *w = &r->cone;
  Encoder *encoder = &r->encoder;
  choose_expanded(r, goal, MAX_SLACK, EFFORT_BRIEF);
  w->strategy = CHOOSE_IN_TURN;
  EncodedGoal g = encode_goal(r, goal);
  Terms *terms = encoder->terms;
  SymbolicScalar source = symbolic_scalar(encoder, g.source, 0), target = symbolic_scalar(encoder, g.target, 0);
  Term holds = goal->kind == GOAL_IMPLIES ? is_true(encoder, target) : scalar_refines(encoder, source, target);
  Term violation = term_and(terms, g.given, term_not(terms, holds));
  for (uint32_t i = 0; i < count; i++) {
    uint32_t known = map_get(&w->encoded, first_leaf + i);
    if (known)
      violation = term_and(terms, violation, term_not(terms, symbolic_poison(encoder, w->symbolics.items[known - 1])));
  }
  if (!ladder_finds_model(r->ladder, violation))
    return false;
  Oracle model = solver_model(r->ladder->solver);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t known = map_get(&w->encoded, first_leaf + i);
    values[i] = 0;
    if (!known || !type_is_scalar_int(expr_type(&r->exprs, first_leaf + i)))
      continue;
    InputSymbol input =
        term_input(terms, term_node(terms, symbolic_scalar(encoder, w->symbolics.items[known - 1], 0).bits), NULL);
    values[i] = model.answer(model.state, &input);
  }
  return true;
}

bool cone_prove(Refiner *r, const Goal *goal, unsigned slack, Effort effort) {
  Cone *w = &r->cone;
  choose_expanded(r, goal, slack, effort);
  w->has_repeats = w->source_chose = false;
  w->lanes = 0;
  for (w->strategy = CHOOSE_IN_TURN; w->strategy <= CHOOSE_ONES; w->strategy++) {
    bool is_new = w->strategy == CHOOSE_MIRRORED ? w->has_repeats : w->strategy == CHOOSE_IN_TURN || w->source_chose;
    if (is_new && encode_and_prove(r, goal, effort))
      return true;
  }
  // Scalar code that became vector code agrees with one lane. Most guesses are wrong, so none goes to the solver.
  w->strategy = CHOOSE_LANE;
  for (w->lane = 0; w->source_chose && w->their_undefs.count && w->lane < w->lanes; w->lane++)
    if (encode_and_prove(r, goal, EFFORT_REWRITE))
      return true;
  return false;
}

void cone_free(Cone *w) {
  vec_free(&w->frontier);
  vec_free(&w->symbolics);
  vec_free(&w->their_undefs);
  map_free(&w->expanded);
  map_free(&w->encoded);
  map_free(&w->occurrences);
}

Expr refiner_evaluate(Refiner *r, Expr e) {
  Exprs *x = &r->exprs;
  Encoder *encoder = &r->encoder;
  const ExprNode node = *expr_node(x, e);
  Symbolic operands[3];
  if (node.role != ROLE_VALUE || !type_is_scalar_int(node.operation.type) || node.count > COUNT_OF(operands) ||
      expr_is_opaque(x, e) || x->has_generic_lanes)
    return e;
  encoder_begin(encoder, &r->ladder->terms, x->context);
  for (uint32_t i = 0; i < node.count; i++) {
    const Operation *operand = &expr_node(x, expr_operand(x, e, i))->operation;
    if (operand->op != OP_CONSTANT || !type_is_scalar_int(operand->type))
      return e;
    operands[i] = filled(encoder, operand->type, operand->immediate);
  }
  SymbolicScalar value = symbolic_scalar(
      encoder, encode_operation(encoder, &node.operation, operands, node.count, &(Term){TERM_FALSE}), 0);
  return value.poison == TERM_FALSE && term_is_constant(encoder->terms, value.bits)
             ? expr_int(x, node.operation.type, term_value(encoder->terms, value.bits))
             : e;
}
