// Refuting where the source chooses. With the inputs of one run fixed, only its choices are left to exclude.
#include "smt/check/check.h"

#include "smt/encode/function.h"

enum { MAX_CANDIDATE_NODES = 300, CANDIDATE_ITERATIONS = 2, CANDIDATE_DRAWS = 2, MAX_FIXED_TERMS = 200000 };

static Term fixed_symbol(Terms *terms, TermNode node, Replay *replay, Random *random) {
  InputSymbol input = {.kind = symbol_kind(&node), .index = symbol_index(&node), .bits = node.bits};
  for (unsigned i = 0; i < 3 && node.operands[i]; i++) {
    if (!term_is_constant(terms, node.operands[i]))
      return term_make(terms, node);
    input.arguments[i] = term_value(terms, node.operands[i]);
    input.argument_bits[i] = (uint8_t)term_bits(terms, node.operands[i]);
  }
  switch (input.kind) {
  case SYMBOL_OWNER:
  case SYMBOL_HOLDER:
    return term_constant(terms, node.bits,
                         model_object_at(&replay->model, input.arguments[input.kind == SYMBOL_HOLDER]));
  case SYMBOL_TARGET_CHOICE: {
    Bits high = random_next(random);
    vec_push(&replay->favourites, (high << 64 | random_next(random)) & bits_mask(node.bits));
    return term_constant(terms, node.bits, vec_last(&replay->favourites));
  }
  default:
    return input.kind < SYMBOL_OWNER ? term_constant(terms, node.bits, model_value(&replay->model, &input))
                                     : term_make(terms, node);
  }
}

// Leaves only the source's choices open. The target's are drawn at random, and become the replay's favourites.
static Term with_inputs_fixed(Terms *terms, Term formula, const IdList *order, Replay *replay, Random *random) {
  Map fixed = {0};
  replay->favourites.count = 0;
  VEC_EACH (t, order) {
    TermNode node = *term_node(terms, *t);
    for (unsigned i = 0; i < 3 && node.operands[i]; i++)
      node.operands[i] = map_get(&fixed, node.operands[i]);
    map_put(&fixed, *t, node.op == T_SYMBOL ? fixed_symbol(terms, node, replay, random) : term_make(terms, node));
  }
  formula = map_get(&fixed, formula);
  map_free(&fixed);
  return formula;
}

bool check_candidates(Checker *checker, const PairContext *context) {
  Replay *replay = &checker->replay;
  if (context->functions[SOURCE]->nodes.count > MAX_CANDIDATE_NODES)
    return false;
  Refinement r;
  Terms *terms = &checker->ladder.terms;
  Rung highest = checker->ladder.highest;
  Derivation *log = terms->log;
  terms->log = NULL; // no proof rests on this
  encode_refinement(&r, terms, context, TO_REFUTE, CANDIDATE_ITERATIONS);
  bool excluded = false;
  Random random = {1};
  uint32_t tries = refinement_unsupported(&r) || r.sides[SOURCE].refutation_approximation.what
                       ? 0
                       : CANDIDATE_DRAWS * replay->candidate_count;
  Term formula = tries ? term_and(terms, r.given, r.violation) : TERM_FALSE;
  IdList order = {0};
  terms_under(terms, formula, &order);
  // A few stores of undef make a vast formula, and the solver's budget does not count this work.
  tries = MIN(tries, MAX_FIXED_TERMS / MAX(order.count, 1));
  for (uint32_t i = 0; i < tries && !excluded; i++) {
    model_assign(&replay->model, &replay->candidates[i % replay->candidate_count], context);
    Term violation = with_inputs_fixed(terms, formula, &order, replay, &random);
    excluded = ladder_prove(&checker->ladder, TERM_TRUE, violation, EFFORT_BRIEF);
  }
  vec_free(&order);
  refinement_free(&r);
  checker->ladder.highest = highest;
  terms->log = log;
  return excluded && replay_confirm(replay);
}

static SymbolicScalar observed_byte(Behaviour *b, ObservedByte byte) {
  Encoder *e = b->encoder;
  if (byte.object != OBJECT_NONE)
    return memory_byte(b, b->writes.count, object_constant(e, byte.object),
                       term_constant(e->terms, e->context->pointer_bits, byte.position));
  unsigned low = (unsigned)byte.position;
  return symbolic_extract(e, b->result, low, MIN(8, type_total_bits(b->result.type) - low));
}

unsigned check_unchosen_bits(Checker *checker, const Function *f, const Model *input, ObservedByte byte, unsigned value,
                             unsigned mask) {
  PairContext context;
  Encoder e = {0};
  Behaviour b;
  IdList order = {0};
  Terms *terms = &checker->ladder.terms;
  Derivation *log = terms->log;
  terms->log = NULL; // no proof rests on this
  REQUIRE(context_build(&context, f, f, &(Error){0}));
  context_match_locals(&context);
  model_assign(&checker->replay.model, input, &context);
  encoder_begin(&e, terms, &context);
  encode_function(&b, &e, SOURCE, TO_REFUTE, DEFAULT_ITERATIONS);
  bool is_exact = !b.unsupported && !b.refutation_approximation.what;
  SymbolicScalar seen = is_exact ? observed_byte(&b, byte) : (SymbolicScalar){0};
  unsigned certain = 0;
  // The run that gave `value` was defined, and no choice bore on that.
  for (unsigned bit = 1; is_exact && bit <= mask; bit *= 2) {
    if (!(mask & bit))
      continue;
    Term kept = term_with(terms, T_EQ, term_with(terms, T_AND, seen.bits, bit), value & bit),
         varies = term_or(terms, term_or(terms, b.unfinished, seen.poison), term_not(terms, kept));
    terms_under(terms, varies, &order);
    varies = with_inputs_fixed(terms, varies, &order, &checker->replay, &(Random){1});
    if (ladder_ask(&checker->ladder, varies, (Query){.budget = checker->options.budget}) == SOLVER_UNSAT)
      certain |= bit;
  }
  terms->log = log;
  vec_free(&order);
  behaviour_free(&b);
  encoder_free(&e);
  context_free(&context);
  return certain;
}
