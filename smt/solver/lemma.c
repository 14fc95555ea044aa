#include "smt/solver/lemma.h"

enum { MAX_DEPTH = 7, MAX_CASTS = 3, MAX_UNCUT_DEPTH = 3000 };

typedef struct {
  Lemma *lemma;
  const Terms *terms;
  CutDepth depth;
  KeptConstants kept;
} Extraction;

static uint32_t add_node(Lemma *lemma, TermOp op, unsigned bits, Bits value, const Term operands[3]) {
  vec_push(&lemma->nodes, (TermNode){.op = (uint8_t)op,
                                     .bits = (uint8_t)bits,
                                     .value = value,
                                     .operands = {operands[0], operands[1], operands[2]}});
  return lemma->nodes.count;
}

static uint32_t add_truth(Lemma *lemma, TermOp op, uint32_t a, uint32_t b) {
  return add_node(lemma, op, 1, 0, (Term[3]){a, b});
}

static Term inside(const Extraction *x, Term t) {
  for (unsigned looked = 0; looked < (x->depth == CUT_IN_CASTS ? MAX_CASTS : x->depth == CUT_IN_EXTENSIONS); looked++) {
    TermOp op = term_op(x->terms, t);
    if (op == T_ZEXT || op == T_SEXT || (x->depth == CUT_IN_CASTS && (op == T_NOT || op == T_TRUNC)))
      t = term_operand(x->terms, t, 0);
  }
  return t;
}

static bool becomes_variable(const Extraction *x, Term t, unsigned depth) {
  TermOp op = term_op(x->terms, t);
  if (op == T_CONSTANT) {
    bool is_unit = term_value(x->terms, t) <= 1 || term_is(x->terms, t, ~(Bits)0);
    return map_get(&x->lemma->cut, t) && (x->kept == KEEP_NO_CONSTANTS || (x->kept == KEEP_UNITS && !is_unit));
  }
  switch (x->depth) {
  case CUT_NOWHERE: return !term_operand(x->terms, t, 0) || depth > MAX_UNCUT_DEPTH;
  case CUT_AT_SUMMANDS: return op != T_ADD && op != T_SUB && op != T_MUL && (op != T_EQ || depth);
  default: return op == T_SYMBOL || depth > MAX_DEPTH || map_get(&x->lemma->cut, t);
  }
}

static uint32_t extract(const Extraction *x, Term t, unsigned depth) {
  Lemma *lemma = x->lemma;
  uint32_t place = map_get(&lemma->places, t);
  if (place)
    return place;
  const TermNode *node = term_node(x->terms, t);
  Term operands[3] = {0};
  if (becomes_variable(x, t, depth)) {
    place =
        add_node(lemma, T_SYMBOL, node->bits, (Bits)lemma->nodes.count << SYMBOL_KIND_BITS | SYMBOL_UNKNOWN, operands);
  } else {
    for (unsigned i = 0; i < 3 && node->operands[i]; i++)
      operands[i] = extract(x, node->operands[i], depth + 1);
    place = add_node(lemma, node->op, node->bits, node->value, operands);
  }
  map_put(&lemma->places, t, place);
  return place;
}

static uint32_t extract_equation(const Extraction *x, Equation equation) {
  REQUIRE(term_bits(x->terms, equation.left) == term_bits(x->terms, equation.right));
  uint32_t left = extract(x, equation.left, 0);
  return add_truth(x->lemma, T_EQ, left, extract(x, equation.right, 0));
}

void lemma_extract(Lemma *lemma, const Terms *terms, const Derivation *log, const ProofStep *step, CutDepth depth,
                   KeptConstants kept) {
  Extraction x = {lemma, terms, depth, kept};
  lemma->nodes.count = 0;
  map_clear(&lemma->places);
  map_clear(&lemma->cut);
  for (unsigned i = 0; i < 3 && step->arbitrary[i] && depth != CUT_DEEP; i++)
    map_add(&lemma->cut, inside(&x, step->arbitrary[i]));
  uint32_t violation = add_truth(lemma, T_NOT, extract_equation(&x, step->conclusion), 0);
  for (uint32_t i = 0; i < step->premise_count; i++)
    violation = add_truth(lemma, T_AND, violation, extract_equation(&x, log->premises.items[step->first_premise + i]));
}

Term lemma_violation(const Lemma *lemma, Terms *terms) {
  Term *built = NEW(Term, lemma->nodes.count + 1);
  terms_reset(terms);
  for (uint32_t i = 0; i < lemma->nodes.count; i++) {
    TermNode node = lemma->nodes.items[i];
    for (unsigned k = 0; k < 3; k++)
      node.operands[k] = built[node.operands[k]];
    built[i + 1] = term_intern(terms, node);
  }
  Term violation = built[lemma->nodes.count];
  free(built);
  return violation;
}

void lemma_free(Lemma *lemma) {
  vec_free(&lemma->nodes);
  map_free(&lemma->places);
  map_free(&lemma->cut);
}
