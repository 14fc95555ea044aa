// Refuting where the source chooses. With the inputs of one run fixed, only its choices are left to exclude.
#include "smt/check.h"

#include "smt/encode/function.h"

enum { MAX_SUSPECT_NODES = 300, SUSPECT_ITERATIONS = 2, SUSPECT_DRAWS = 2, MAX_FIXED_TERMS = 200000 };

static Term fixed_symbol(Terms *terms, TermNode node, Replay *replay, Random *random) {
  Question question = {.kind = symbol_kind(&node), .index = symbol_index(&node), .bits = node.bits};
  for (unsigned i = 0; i < 3 && node.operands[i]; i++) {
    if (!term_is_constant(terms, node.operands[i]))
      return term_make(terms, node);
    question.arguments[i] = term_value(terms, node.operands[i]);
    question.argument_bits[i] = (uint8_t)term_bits(terms, node.operands[i]);
  }
  switch (question.kind) {
  case ASK_OWNER:
  case ASK_HOLDER:
    return term_constant(terms, node.bits,
                         scenario_object_at(&replay->scenario, question.arguments[question.kind == ASK_HOLDER]));
  case ASK_TARGET_CHOICE: {
    Bits high = random_next(random);
    vec_push(&replay->favourites, (high << 64 | random_next(random)) & bits_mask(node.bits));
    return term_constant(terms, node.bits, vec_last(&replay->favourites));
  }
  default:
    return question.kind < ASK_OWNER ? term_constant(terms, node.bits, scenario_answer(&replay->scenario, &question))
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

bool check_suspects(Checker *checker, const World *world) {
  Replay *replay = &checker->replay;
  if (world->functions[SOURCE]->nodes.count > MAX_SUSPECT_NODES)
    return false;
  Refinement r;
  Terms *terms = &checker->ladder.terms;
  Rung highest = checker->ladder.highest;
  encode_refinement(&r, terms, world, TO_REFUTE, SUSPECT_ITERATIONS);
  bool excluded = false;
  Random random = {1};
  uint32_t tries = refinement_unsupported(&r) || r.sides[SOURCE].unfaithful ? 0 : SUSPECT_DRAWS * replay->suspect_count;
  Term formula = tries ? term_and(terms, r.given, r.violation) : TERM_FALSE;
  IdList order = {0};
  terms_under(terms, formula, &order);
  // A few stores of undef make a vast formula, and the solver's budget does not count this work.
  tries = MIN(tries, MAX_FIXED_TERMS / MAX(order.count, 1));
  for (uint32_t i = 0; i < tries && !excluded; i++) {
    scenario_assign(&replay->scenario, &replay->suspects[i % replay->suspect_count], world);
    Term violation = with_inputs_fixed(terms, formula, &order, replay, &random);
    excluded = ladder_prove(&checker->ladder, TERM_TRUE, violation, EFFORT_BRIEF);
  }
  vec_free(&order);
  refinement_free(&r);
  checker->ladder.highest = highest;
  return excluded && replay_confirm(replay);
}
