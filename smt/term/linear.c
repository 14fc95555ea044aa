// Sums of multiples of terms, modulo a power of two. They look through extensions of operations that do not wrap.
#include "smt/term/normalizer.h"

enum { MAX_SUMMANDS = 24, MAX_STEPS = 200 };

typedef struct {
  Bits factor;
  Term term;
} Summand;

typedef struct {
  Normalizer *normalizer;
  unsigned bits, count, steps;
  Bits constant;
  Summand summands[MAX_SUMMANDS]; // in the order of their terms
  bool overfull;
} Sum;

static void add_summand(Sum *sum, Term t, Bits factor) {
  unsigned at = 0;
  while (at < sum->count && sum->summands[at].term < t)
    at++;
  if (at < sum->count && sum->summands[at].term == t) {
    sum->summands[at].factor += factor;
  } else if (sum->count == MAX_SUMMANDS) {
    sum->overfull = true;
  } else {
    memmove(sum->summands + at + 1, sum->summands + at, (sum->count++ - at) * sizeof(Summand));
    sum->summands[at] = (Summand){factor, t};
  }
}

static bool is_linear(Sum *sum, const TermNode *node, bool is_signed) {
  Normalizer *n = sum->normalizer;
  Term a = node->operands[0], b = node->operands[1];
  switch (node->op) {
  case T_OR: return term_is(n->terms, normal_binary(n, T_AND, a, b), 0);
  case T_ADD:
  case T_SUB: break;
  case T_MUL:
  case T_SHL:
    if (!term_is_constant(n->terms, b) || (node->op == T_SHL && term_value(n->terms, b) >= node->bits))
      return false;
    break;
  default: return false;
  }
  return node->bits == sum->bits || result_width(n, node->op, is_signed, a, b) <= node->bits;
}

// A term narrower than the sum counts as its extension.
static void add_multiple(Sum *sum, Term t, bool is_signed, Bits factor) {
  const Terms *terms = sum->normalizer->terms;
  const TermNode node = *term_node(terms, t);
  Term a = node.operands[0], b = node.operands[1];
  if (node.op == T_CONSTANT) {
    sum->constant += factor * (is_signed ? (Bits)bits_signed(node.value, node.bits) : node.value);
  } else if (node.op == T_ZEXT || (node.op == T_SEXT && (is_signed || node.bits == sum->bits))) {
    add_multiple(sum, a, node.op == T_SEXT, factor);
  } else if (++sum->steps > MAX_STEPS || !is_linear(sum, &node, is_signed)) {
    add_summand(sum, term_resize(sum->normalizer->terms, t, sum->bits, is_signed), factor);
  } else if (node.op == T_SHL) {
    add_multiple(sum, a, is_signed, factor << (unsigned)term_value(terms, b));
  } else if (node.op == T_MUL) {
    add_multiple(sum, a, is_signed,
                 factor * (is_signed ? (Bits)bits_signed(term_value(terms, b), node.bits) : term_value(terms, b)));
  } else {
    add_multiple(sum, a, is_signed, factor);
    add_multiple(sum, b, is_signed, node.op == T_SUB ? -factor : factor);
  }
}

Term linear_difference(Normalizer *n, Term a, Term b) {
  Terms *terms = n->terms;
  Sum sum = {.normalizer = n, .bits = term_bits(terms, a)};
  add_multiple(&sum, a, false, 1);
  add_multiple(&sum, b, false, ~(Bits)0);
  if (sum.overfull)
    return term_binary(terms, T_SUB, a, b);
  Term total = term_like(terms, a, 0);
  for (unsigned i = 0; i < sum.count; i++)
    total = term_binary(terms, T_ADD, total, term_with(terms, T_MUL, sum.summands[i].term, sum.summands[i].factor));
  return term_with(terms, T_ADD, total, sum.constant);
}
