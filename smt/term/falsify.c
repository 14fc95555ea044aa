// Random values first, and then local search: the value that the formula should have is pushed down one path, each
// operation saying what would do for one operand, until a symbol takes it.
#include "smt/term/falsify.h"

#include "engine/support/random.h"

enum { CONCRETE_RUNS = 32, MOVES_PER_RUN = 150, MOVE_WORK = 300, EASY_WORK = 50000, STRAY_PERCENT = 4 };

// A symbol keeps its value within a run, so that symbols are functions. The runs take turns at the kinds of input that
// satisfy the usual assumptions: little poison, large objects, and addresses just inside them.
static Bits answer_at_random(uint64_t run, uint64_t hash, const InputSymbol *input) {
  enum { BASE = 64, SMALL_SIZE = 64, SMALL_OFFSET = 8, OFTEN = 50, SELDOM = 5 };
  Random random = {hash + run};
  if (input->kind == SYMBOL_BYTE_OBJECT)
    return OBJECT_INTEGER;
  if (input->kind == SYMBOL_BYTE_POISON || input->kind == SYMBOL_OBJECT_DANGLING)
    return 0;
  if (input->kind == SYMBOL_OBJECT_BASE)
    return BASE;
  if (input->kind == SYMBOL_OBJECT_SIZE)
    return run % 4 ? bits_mask(input->bits) >> 1 : random_below(&random, SMALL_SIZE);
  if (input->bits == 1)
    return random_percent(&random, run % 2 ? OFTEN : SELDOM);
  return run % 3 ? random_boundary_bits(&random, input->bits) : BASE + random_below(&random, SMALL_OFFSET);
}

static Bits answer(void *state, const InputSymbol *input) {
  const Valuation *valuation = state;
  uint64_t hash = hash_bytes(input, sizeof *input);
  uint32_t place = map_get(&valuation->places, hash);
  return place ? valuation->values.items[place - 1] : answer_at_random(valuation->run, hash, input);
}

Oracle valuation_oracle(Valuation *valuation) { return (Oracle){answer, valuation}; }

void valuation_free(Valuation *valuation) {
  map_free(&valuation->places);
  vec_free(&valuation->values);
}

typedef struct {
  const Terms *terms;
  TermValues values;
  Random random;
} Search;

typedef struct {
  Term term;
  Bits value;
} Move;

// Each is the inverse of some operation, or a step towards where a comparison or a flag changes.
static Bits guess(Search *s, Bits own, Bits other, Bits wanted, unsigned bits) {
  enum { KINDS = 20 };
  unsigned place = random_below(&s->random, bits), shift = other < bits ? (unsigned)other : 0;
  switch (random_below(&s->random, KINDS)) {
  case 0: return wanted;
  case 1: return wanted - other;
  case 2: return wanted + other;
  case 3: return other - wanted;
  case 4: return wanted ^ other;
  case 5: return wanted | (own & ~other);
  case 6: return wanted & (own | ~other);
  case 7: return wanted << shift | (own & bits_mask(shift));
  case 8: return wanted >> shift;
  case 9: return (Bits)(bits_signed(wanted, bits) >> shift);
  case 10: return wanted * other;
  case 11: return other ? wanted / other : 0;
  case 12: return other;
  case 13: return other + 1;
  case 14: return other - 1;
  case 15: return own >> place;
  case 16: return own & bits_mask(place);
  case 17: return own & ~bits_mask(place);
  case 18: return own ^ (Bits)1 << place;
  default: return random_boundary_bits(&s->random, bits);
  }
}

// Returns whether the operand alone can give the operation that value. The move is made either way.
static bool invert(Search *s, const TermNode *node, unsigned operand, Bits wanted, Move *move) {
  enum { GUESSES = 40 };
  Bits operands[3] = {s->values.items[node->operands[0]], s->values.items[node->operands[1]]}, own = operands[operand];
  move->term = node->operands[operand];
  unsigned bits = term_bits(s->terms, move->term);
  for (unsigned i = 0; i < GUESSES; i++) {
    move->value = operands[operand] = guess(s, own, operands[1 - operand], wanted, bits) & bits_mask(bits);
    if (term_compute(s->terms, node, operands) == wanted)
      return true;
  }
  move->value = term_bits(s->terms, move->term) == node->bits ? wanted : move->value;
  return false;
}

static Move step_into_choice(Search *s, const TermNode *node, Bits wanted) {
  enum { TURN_PERCENT = 20 };
  Bits condition = s->values.items[node->operands[0]];
  Term taken = node->operands[condition ? 1 : 2], other = node->operands[condition ? 2 : 1];
  bool turns = term_is_constant(s->terms, taken) ||
               random_percent(&s->random, s->values.items[other] == wanted ? 60 : TURN_PERCENT);
  return turns ? (Move){node->operands[0], !condition} : (Move){taken, wanted};
}

static Move step_down(Search *s, const TermNode *node, Bits wanted) {
  Term a = node->operands[0], b = node->operands[1];
  Bits own = s->values.items[a], mask = bits_mask(term_bits(s->terms, a));
  switch (node->op) {
  case T_NOT: return (Move){a, ~wanted & mask};
  case T_ZEXT:
  case T_SEXT: return (Move){a, wanted & mask};
  case T_TRUNC: return (Move){a, wanted | (random_percent(&s->random, 70) ? own & ~bits_mask(node->bits) : 0)};
  case T_ITE: return step_into_choice(s, node, wanted);
  default: break;
  }
  unsigned first = term_is_constant(s->terms, a) || (!term_is_constant(s->terms, b) && random_percent(&s->random, 50));
  if (node->bits == 1 && (node->op == T_AND || node->op == T_OR))
    return (Move){node->operands[s->values.items[node->operands[first]] == wanted ? 1 - first : first], wanted};
  Move move, second;
  if (invert(s, node, first, wanted, &move) || term_is_constant(s->terms, node->operands[1 - first]))
    return move;
  return invert(s, node, 1 - first, wanted, &second) && !random_percent(&s->random, STRAY_PERCENT) ? second : move;
}

static void make_move(Search *s, Valuation *valuation, Term formula) {
  Move move = {formula, 1};
  const TermNode *node;
  while ((node = term_node(s->terms, move.term))->op != T_CONSTANT && (node->op != T_SYMBOL || term_is_float(node))) {
    Term operand = node->operands[node->operands[1] && random_percent(&s->random, 50)];
    move = node->op == T_SYMBOL ? (Move){operand, random_boundary_bits(&s->random, term_bits(s->terms, operand))}
                                : step_down(s, node, move.value);
  }
  if (node->op == T_CONSTANT)
    return;
  InputSymbol input = term_input(s->terms, node, &s->values);
  vec_push(&valuation->values, move.value & bits_mask(node->bits));
  map_put(&valuation->places, hash_bytes(&input, sizeof input), valuation->values.count);
}

bool valuation_search(Valuation *found, const Terms *terms, Term formula, uint64_t work) {
  IdList order = {0};
  Search s = {.terms = terms};
  bool is_true = false;
  *found = (Valuation){0};
  terms_under(terms, formula, &order);
  for (uint64_t round = 0; round < CONCRETE_RUNS + work / (order.count + MOVE_WORK) && !is_true; round++) {
    if (round <= CONCRETE_RUNS || (round - CONCRETE_RUNS) % MOVES_PER_RUN == 0) {
      found->run = round;
      found->values.count = 0;
      map_clear(&found->places);
    } else {
      make_move(&s, found, formula);
    }
    terms_evaluate(terms, &order, valuation_oracle(found), &s.values);
    is_true = s.values.items[formula];
  }
  vec_free(&order);
  vec_free(&s.values);
  return is_true;
}

bool formula_is_easily_true(const Terms *terms, Term formula) {
  Valuation valuation;
  bool is_true = valuation_search(&valuation, terms, formula, EASY_WORK);
  valuation_free(&valuation);
  return is_true;
}
