// From a lemma to its shape. Every relation that is written down is true of the lemma, so the lemma is an instance.
#include "smt/solver/lemma.h"

// Sets of widths: bit n - 1 stands for the width n.
static Bits only(unsigned width) { return (Bits)1 << (width - 1); }

static uint8_t rank_of(Bits widths, unsigned width) {
  Bits below = widths & bits_mask(width - 1);
  return (uint8_t)(__builtin_popcountll((uint64_t)below) + __builtin_popcountll((uint64_t)(below >> 64)));
}

static unsigned take_least(Bits *widths) {
  unsigned width = bits_trailing_zeros(*widths) + 1;
  *widths &= *widths - 1;
  return width;
}

static unsigned constant_length(const TermNode *constant) {
  if (bits_negative(constant->value, constant->bits))
    return bits_signed_length(bits_signed(constant->value, constant->bits));
  return MAX(bits_length(constant->value), 1);
}

static uint8_t constant_traits(const TermNode *constant, bool detailed) {
  Bits value = constant->value;
  unsigned traits = detailed || constant_length(constant) == 1 ? CONSTANT_SHORTEST : 0;
  if (!value)
    return CONSTANT_ZERO;
  if (bits_negative(value, constant->bits))
    return (uint8_t)(traits | CONSTANT_NEGATIVE);
  if (detailed)
    traits |=
        (bits_power_of_two(value) ? CONSTANT_POWER_OF_TWO : 0U) | (bits_power_of_two(value + 1) ? CONSTANT_MASK : 0U);
  return (uint8_t)traits;
}

static bool shifts(TermOp op) {
  return op == T_SHL || op == T_LSHR || op == T_ASHR || op == T_USHL_WRAPS || op == T_SSHL_WRAPS || op == T_SHIFTS_OUT;
}

static bool multiplies(TermOp op) { return op == T_MUL || op == T_UMUL_WRAPS || op == T_SMUL_WRAPS; }

// Of the first product or shift in a lemma.
typedef struct {
  unsigned widths[2];     // that hold the factors; of a shift, the second is the most that it shifts by
  const TermNode *amount; // of a shift: the constant or the variable that bounds it
} Factors;

static const TermNode *operand_of(const Lemma *lemma, const TermNode *node, unsigned index) {
  return &lemma->nodes.items[node->operands[index] - 1];
}

static const TermNode *unextended(const Lemma *lemma, const TermNode *node) {
  return node->op == T_ZEXT || node->op == T_SEXT ? operand_of(lemma, node, 0) : node;
}

static unsigned holding_width(const TermNode *leaf) {
  return leaf->op == T_CONSTANT ? constant_length(leaf) : leaf->bits;
}

static bool find_factors(const Lemma *lemma, Factors *factors) {
  const TermNode *node = lemma->nodes.items, *end = node + lemma->nodes.count;
  while (node < end && !shifts(node->op) && !multiplies(node->op))
    node++;
  if (node == end)
    return false;
  const TermNode *second = unextended(lemma, operand_of(lemma, node, 1));
  *factors = (Factors){{holding_width(unextended(lemma, operand_of(lemma, node, 0))), holding_width(second)}, NULL};
  if (multiplies(node->op))
    return true;
  factors->amount = second;
  VEC_EACH (other, &lemma->nodes) // a premise may bound it
    if (other->op == T_ULT && operand_of(lemma, other, 1) == second && operand_of(lemma, other, 0)->op == T_CONSTANT)
      factors->amount = operand_of(lemma, other, 0);
  Bits largest = factors->amount->op == T_CONSTANT ? factors->amount->value : bits_mask(factors->amount->bits);
  factors->widths[1] = (unsigned)MIN(largest, MAX_BITS + 1);
  if ((node->op == T_LSHR || node->op == T_ASHR) && largest < node->bits)
    factors->widths[0] = node->bits - factors->widths[1]; // the quotient is the other factor
  return largest && largest <= MAX_BITS;
}

static void relate(Shape *shape, RelationKind kind, unsigned a, unsigned b, unsigned c) {
  vec_push(&shape->relations, (Relation){(uint8_t)kind, (uint8_t)a, (uint8_t)b, (uint8_t)c});
}

static void relate_factors(Shape *shape, const Lemma *lemma, Bits widths, const Factors *factors) {
  unsigned sum = factors->widths[0] + factors->widths[1], second = rank_of(widths, factors->widths[1]);
  if (factors->amount && factors->amount->op == T_CONSTANT)
    relate(shape, CONSTANT_IS_WIDTH, (unsigned)(factors->amount - lemma->nodes.items) + 1, second, 0);
  else if (factors->amount)
    relate(shape, MASK_IS_WIDTH, rank_of(widths, factors->amount->bits), second, 0);
  for (Bits rest = widths & ~bits_mask(sum - 2); rest;) {
    unsigned width = take_least(&rest);
    RelationKind unless_above = width == sum ? WIDTH_IS_SUM : WIDTH_IS_SUM_LESS_1;
    relate(shape, width > sum ? WIDTH_EXCEEDS_SUM : unless_above, rank_of(widths, width),
           rank_of(widths, factors->widths[0]), second);
    if (width >= sum)
      return; // the order gives the rest
  }
}

static void relate_edges(Shape *shape, const Lemma *lemma, Bits widths) {
  for (Bits rest = widths & ~only(1); rest;) {
    unsigned width = take_least(&rest), rank = rank_of(widths, width);
    relate(shape, widths & only(width - 1) ? WIDTH_IS_NEXT : WIDTH_EXCEEDS_NEXT, rank, rank - 1, 0);
  }
  const TermNode *nodes = lemma->nodes.items;
  for (uint32_t i = 0; i < lemma->nodes.count; i++) {
    for (uint32_t k = 0; k < lemma->nodes.count && nodes[i].op == T_CONSTANT && nodes[i].bits > 1; k++) {
      if (nodes[k].op != T_CONSTANT || nodes[k].bits == 1)
        continue;
      if (nodes[i].value < nodes[k].value)
        relate(shape, CONSTANT_IS_LESS, i + 1, k + 1, 0);
      else if (nodes[i].value == nodes[k].value && i < k)
        relate(shape, CONSTANT_IS_EQUAL, i + 1, k + 1, 0);
    }
  }
}

bool shape_of(Shape *shape, const Lemma *lemma, unsigned details) {
  Factors factors = {{1, 1}, NULL};
  if (lemma->nodes.count > MAX_SHAPE_NODES || ((details & DETAIL_SUMS) && !find_factors(lemma, &factors)))
    return false;
  const TermNode *unknown = details == DETAIL_SUMS ? factors.amount : NULL; // its relation says enough
  Bits widths = only(1) | only(factors.widths[0]) | only(factors.widths[1]);
  VEC_EACH (node, &lemma->nodes) {
    REQUIRE(node->op != T_SYMBOL || !node->operands[0]);
    widths |= only(node->bits) | only(node == unknown ? 1 : holding_width(node));
  }
  shape->nodes.count = shape->relations.count = 0;
  shape->width_count = rank_of(widths, bits_length(widths)) + 1U;
  VEC_EACH (node, &lemma->nodes) {
    ShapeNode made = {node->op,
                      rank_of(widths, node->bits),
                      {(uint8_t)node->operands[0], (uint8_t)node->operands[1], (uint8_t)node->operands[2]},
                      0,
                      0};
    if (node->op == T_CONSTANT && node == unknown) {
      made.traits = CONSTANT_UNKNOWN;
    } else if (node->op == T_CONSTANT) {
      made.length = rank_of(widths, constant_length(node));
      made.traits = constant_traits(node, details & DETAIL_EDGES);
    }
    vec_push(&shape->nodes, made);
  }
  if (details & DETAIL_SUMS)
    relate_factors(shape, lemma, widths, &factors);
  if (details & DETAIL_EDGES)
    relate_edges(shape, lemma, widths);
  return true;
}

void shape_free(Shape *shape) {
  vec_free(&shape->nodes);
  vec_free(&shape->relations);
}
