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
  bool justifies; // logs each step, and builds the sum as it is written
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

static Term add_multiple(Sum *sum, Term t, bool is_signed, Bits factor);

// Logs that the extension of `t` is the same operation on extended operands, with a shift as a product and an or as a
// sum.
static void justify_linear(Sum *sum, Term t, bool is_signed, uint32_t first_premise) {
  Normalizer *n = sum->normalizer;
  Terms *terms = n->terms;
  const TermNode node = *term_node(terms, t);
  Term a = term_raw_resize(terms, node.operands[0], sum->bits, is_signed),
       b = term_raw_resize(terms, node.operands[1], sum->bits, is_signed);
  if (node.op == T_OR)
    vec_push(&n->premises,
             (Equation){term_raw(terms, T_AND, node.operands[0], node.operands[1]), term_like(terms, t, 0)});
  Term extended = term_raw(terms, node.op == T_OR ? T_ADD : node.op, a, b);
  log_conclusion(n, LAW_DISTRIBUTE, (Equation){term_raw_resize(terms, t, sum->bits, is_signed), extended}, t,
                 first_premise);
  if (node.op != T_SHL)
    return;
  Term amount = term_resize(terms, node.operands[1], sum->bits, is_signed), shift = term_raw(terms, T_SHL, a, amount);
  Term scale = term_like(terms, a, (Bits)1 << (unsigned)term_value(terms, node.operands[1]));
  log_conclusion(n, LAW_SCALE, (Equation){shift, term_raw(terms, T_MUL, a, scale)}, shift, first_premise);
}

static Term add_operands(Sum *sum, const TermNode *node, bool is_signed, Bits factor) {
  Terms *terms = sum->normalizer->terms;
  Term a = node->operands[0], b = node->operands[1];
  if (node->op != T_SHL && node->op != T_MUL) {
    a = add_multiple(sum, a, is_signed, factor);
    b = add_multiple(sum, b, is_signed, node->op == T_SUB ? -factor : factor);
    return sum->justifies ? term_raw(terms, node->op == T_SUB ? T_SUB : T_ADD, a, b) : 0;
  }
  Bits scale = is_signed ? (Bits)bits_signed(term_value(terms, b), node->bits) : term_value(terms, b);
  if (node->op == T_SHL)
    scale = (Bits)1 << (unsigned)term_value(terms, b);
  else if (sum->justifies)
    term_resize(terms, b, sum->bits, is_signed); // logs that it is the scale
  a = add_multiple(sum, a, is_signed, factor * scale);
  return sum->justifies ? term_raw(terms, T_MUL, a, term_like(terms, a, scale)) : 0;
}

// A term narrower than the sum counts as its extension. When justifying, returns that with no extension left inside it.
static Term add_multiple(Sum *sum, Term t, bool is_signed, Bits factor) {
  Normalizer *n = sum->normalizer;
  const TermNode node = *term_node(n->terms, t);
  Term extension = sum->justifies ? term_resize(n->terms, t, sum->bits, is_signed) : 0;
  if (node.op == T_CONSTANT) {
    sum->constant += factor * (is_signed ? (Bits)bits_signed(node.value, node.bits) : node.value);
    return extension;
  }
  if (node.op == T_ZEXT || (node.op == T_SEXT && (is_signed || node.bits == sum->bits)))
    return add_multiple(sum, node.operands[0], node.op == T_SEXT, factor);
  uint32_t first_premise = n->premises.count;
  bool looks_inside = ++sum->steps <= MAX_STEPS && is_linear(sum, &node, is_signed);
  if (looks_inside && sum->justifies)
    justify_linear(sum, t, is_signed, first_premise);
  n->premises.count = first_premise;
  if (looks_inside)
    return add_operands(sum, &node, is_signed, factor);
  add_summand(sum, term_resize(n->terms, t, sum->bits, is_signed), factor);
  return extension;
}

void justify_difference(Normalizer *n, Term a, Term b, Term difference) {
  Sum sum = {.normalizer = n, .bits = term_bits(n->terms, a), .justifies = true};
  Term left = add_multiple(&sum, a, false, 1), right = add_multiple(&sum, b, false, ~(Bits)0);
  if (!sum.overfull)
    log_conclusion(n, LAW_LINEAR, (Equation){term_raw(n->terms, T_SUB, left, right), difference}, 0, n->premises.count);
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
