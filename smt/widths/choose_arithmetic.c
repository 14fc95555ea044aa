// Chooses the lemmas that bound each term, and those that relate two terms.
#include "smt/widths/script.h"

enum { MAX_LITERAL_SHIFT = 120, ALGEBRA_ROUNDS = 2 };

static bool run_of_numeral(Formulas *f, SignedBits value, OnesRun *run) {
  Bits bits = (Bits)value, carried = bits + (bits & -bits);
  *run = (OnesRun){int_numeral(f, bits_trailing_zeros(bits)),
                   value < 0 ? 0 : int_numeral(f, bits_trailing_zeros(carried))};
  return value && !(bits & carried);
}

// A number, and powers of two that are added to it or taken from it.
typedef struct {
  SignedBits number;
  IntTerm added, taken; // their exponents, or 0
} Powers;

static bool collect_powers(const Formulas *f, IntTerm t, bool is_added, Powers *sum) {
  const IntNode *node = int_node(f, t);
  IntTerm *own = is_added ? &sum->added : &sum->taken, *other = is_added ? &sum->taken : &sum->added;
  SignedBits value;
  if (int_is_small(f, t, &value))
    return !__builtin_add_overflow(sum->number, is_added ? value : -value, &sum->number);
  if (node->op == INT_ADD || node->op == INT_SUBTRACT)
    return collect_powers(f, node->of[0], is_added, sum) &&
           collect_powers(f, node->of[1], is_added == (node->op == INT_ADD), sum);
  if (node->op != INT_POW2 || *own)
    return false;
  if (*other == node->of[0])
    *other = 0;
  else
    *own = node->of[0];
  return true;
}

bool looks_like_run(Formulas *f, IntTerm t, OnesRun *run) {
  const IntNode *node = int_node(f, t);
  Powers sum = {0};
  if (node->op == INT_LOW && looks_like_run(f, node->of[0], run)) {
    run->end = run->end ? run->end : node->of[1];
    return true;
  }
  if (!collect_powers(f, t, true, &sum))
    return false;
  if (!sum.added && !sum.taken)
    return run_of_numeral(f, sum.number, run);
  IntTerm *missing = sum.number > 0 ? &sum.added : &sum.taken;
  Bits size = sum.number < 0 ? -(Bits)sum.number : (Bits)sum.number;
  if (size && (*missing || !bits_power_of_two(size)))
    return false;
  if (size)
    *missing = int_numeral(f, bits_trailing_zeros(size));
  *run = sum.taken ? (OnesRun){sum.taken, sum.added} : (OnesRun){sum.added, int_add(f, sum.added, int_numeral(f, 1))};
  return true;
}

// The numeral that a constant is, wherever it fits its type.
static bool literal_of(const Formulas *f, IntTerm t, SignedBits *value) {
  const IntNode *node = int_node(f, t);
  if (node->op == INT_ITE)
    return literal_of(f, node->of[1], value);
  return node->op == INT_LOW || node->op == INT_SIGNED ? literal_of(f, node->of[0], value) : int_is_small(f, t, value);
}

static IntTerm defined(Script *s, IntOp op, IntTerm a, IntTerm b) {
  IntTerm t = int_make(s->f, op, a, b);
  script_define(s, t);
  return t;
}

static void bound_low(Script *s, IntTerm x, IntTerm k) {
  SignedBits value;
  INSTANTIATE(s, LOW, x, k);
  defined(s, INT_POW2, k, 0);
  if (int_is_small(s->f, x, &value) && (value > 1 || value < -1))
    defined(s, INT_POW2, int_numeral(s->f, bits_signed_length(value) - 1), 0);
  else if ((s->uses & USE_PAIRS) && int_is_small(s->f, k, &value))
    defined(s, INT_SHR, x, k);
}

static void bound_shift(Script *s, IntTerm x, IntTerm k) {
  SignedBits amount;
  INSTANTIATE(s, SHIFT, x, k);
  defined(s, INT_POW2, k, 0);
  if (literal_of(s->f, k, &amount) && amount > 0 && amount <= MAX_LITERAL_SHIFT) {
    defined(s, INT_POW2, int_small(s->f, amount), 0);
    INSTANTIATE(s, SHIFT_BY, x, k, int_numeral(s->f, (Bits)1 << amount));
  }
}

// A factor is likely to be a power of two if it is written as one, or if its bits are counted.
static IntTerm exponent_of(Script *s, IntTerm t) {
  const IntNode *node = int_node(s->f, t);
  if (node->op == INT_LOW || node->op == INT_ITE)
    return exponent_of(s, node->of[node->op == INT_LOW ? 0 : 1]);
  if (node->op == INT_POW2 || (node->op == INT_SHL && node->of[0] == int_numeral(s->f, 1)))
    return node->of[node->op == INT_SHL];
  return map_get(&s->defined, int_make(s->f, INT_ONES, t, 0)) ? int_make(s->f, INT_TRAILING, t, 0) : 0;
}

static void bound_product(Script *s, IntTerm x, IntTerm y) {
  SignedBits value = 0;
  IntTerm exponent = exponent_of(s, y), zero = int_numeral(s->f, 0);
  INSTANTIATE(s, PRODUCT, x, y);
  bool is_literal = literal_of(s->f, y, &value);
  if (is_literal || exponent)
    INSTANTIATE(s, PRODUCT_BY, x, y, is_literal ? int_small(s->f, value) : zero, exponent ? exponent : zero);
  if (exponent)
    defined(s, INT_SHL, x, exponent);
}

static void bound_mask(Script *s, IntTerm x, IntTerm y, OnesRun run) {
  INSTANTIATE(s, AND_MASK, x, y, run.first, run.end);
  defined(s, INT_LOW, x, run.first);
  defined(s, INT_LOW, x, run.end);
}

static void bound_and(Script *s, IntTerm x, IntTerm y) {
  Formulas *f = s->f;
  OnesRun run;
  INSTANTIATE(s, AND, x, y);
  bool is_mask = looks_like_run(f, y, &run) && run.end;
  if (is_mask && (s->uses & USE_PAIRS))
    bound_mask(s, x, y, run);
  VEC_EACH (width, s->widths) {
    INSTANTIATE(s, AND_BOUND, MIN(x, y), MAX(x, y), *width);
    if (is_mask ? run.end == *width && run.first == int_numeral(f, 0) : (s->uses & USE_PAIRS) != 0)
      bound_mask(s, x, y, (OnesRun){int_numeral(f, 0), *width});
  }
}

static void bound_term(Script *s, IntTerm t) {
  IntTerm x = int_node(s->f, t)->of[0], y = int_node(s->f, t)->of[1];
  switch (int_op(s->f, t)) {
  case INT_POW2:
    INSTANTIATE(s, POWER, x);
    script_state_power(s, x);
    break;
  case INT_LOW: bound_low(s, x, y); break;
  case INT_SIGNED:
    defined(s, INT_LOW, x, y);
    defined(s, INT_POW2, int_less_one(s->f, y), 0);
    break;
  case INT_SHL: bound_shift(s, x, y); break;
  case INT_SHR:
    INSTANTIATE(s, SPLIT, x, y);
    defined(s, INT_SHL, t, y);
    defined(s, INT_LOW, x, y);
    break;
  case INT_MULTIPLY:
    bound_product(s, x, y);
    bound_product(s, y, x);
    break;
  case INT_QUOTIENT:
    INSTANTIATE(s, QUOTIENT, x, y);
    defined(s, INT_MULTIPLY, t, y);
    if (exponent_of(s, y))
      defined(s, INT_SHR, x, exponent_of(s, y));
    break;
  case INT_BIT_AND:
    bound_and(s, x, y);
    bound_and(s, y, x);
    break;
  case INT_BIT_OR:
  case INT_BIT_XOR: defined(s, INT_BIT_AND, x, y); break;
  case INT_ONES:
  case INT_LENGTH:
  case INT_TRAILING:
    INSTANTIATE(s, COUNTS, x);
    defined(s, INT_POW2, int_make(s->f, INT_TRAILING, x, 0), 0);
    break;
  default: break;
  }
}

// Multiplies out `x` times `other`, or `x` shifted by `other`.
static void expand(Script *s, IntOp op, IntTerm x, IntTerm other) {
  const IntNode *node = int_node(s->f, x);
  IntTerm a = node->of[0], b = node->of[1], zero = int_numeral(s->f, 0);
  SignedBits value;
  if (node->op == INT_ITE) {
    defined(s, op, node->of[1], other);
  } else if ((node->op == INT_ADD || node->op == INT_SUBTRACT) && !int_is_small(s->f, x, &value)) {
    IntTerm first = node->op == INT_ADD ? a : x; // a - b + b is a
    if (op == INT_SHL)
      INSTANTIATE(s, SHIFT_ALGEBRA, first, b, zero, other);
    else
      INSTANTIATE(s, PRODUCT_ALGEBRA, first, b, other);
    defined(s, op, a, other);
    defined(s, op, b, other);
  } else if (node->op == INT_SHL && op == INT_SHL) {
    INSTANTIATE(s, SHIFT_ALGEBRA, a, zero, b, other);
    defined(s, INT_SHL, a, int_add(s->f, b, other));
  } else if (node->op == INT_SHL) {
    INSTANTIATE(s, SHIFT_ALGEBRA, a, other, zero, b);
    defined(s, INT_SHL, int_make(s->f, INT_MULTIPLY, a, other), b);
  } else if (node->op == INT_MULTIPLY && op == INT_MULTIPLY) {
    INSTANTIATE(s, PRODUCT_ALGEBRA, a, b, other);
    defined(s, INT_MULTIPLY, a, int_make(s->f, INT_MULTIPLY, b, other));
  }
}

static void expand_term(Script *s, IntTerm t) {
  const IntNode *node = int_node(s->f, t);
  if (node->op == INT_SHL || node->op == INT_MULTIPLY)
    expand(s, node->op, node->of[0], node->of[1]);
  if (node->op == INT_MULTIPLY)
    expand(s, node->op, node->of[1], node->of[0]);
}

static void bound_by_width(Script *s, IntTerm t, IntTerm k) {
  const IntNode *node = int_node(s->f, t);
  if (node->op == INT_SHL && node->of[1] != k) {
    INSTANTIATE(s, SHIFT_BOUND, node->of[0], node->of[1], k);
    defined(s, INT_POW2, int_subtract(s->f, k, node->of[1]), 0);
  } else if (node->op == INT_MULTIPLY) {
    INSTANTIATE(s, PRODUCT_BOUND, node->of[0], node->of[1], k);
    defined(s, INT_POW2, int_add(s->f, k, k), 0);
  }
}

static void relate(Script *s, IntTerm first, IntTerm second) {
  const IntNode *a = int_node(s->f, first), *b = int_node(s->f, second);
  SignedBits j, k;
  if (a->op == INT_POW2 && b->op == INT_POW2 && !(int_is_small(s->f, a->of[0], &j) && int_is_small(s->f, b->of[0], &k)))
    INSTANTIATE(s, POWERS, a->of[0], b->of[0]);
  if ((a->op == INT_ONES || a->op == INT_LENGTH || a->op == INT_TRAILING) && b->op == INT_POW2)
    INSTANTIATE(s, COUNTS_BOUND, a->of[0], b->of[0]);
  if (!(s->uses & USE_PAIRS) || a->op != b->op)
    return;
  if (a->op == INT_SHL && a->of[1] == b->of[1])
    INSTANTIATE(s, SHIFTS, a->of[0], a->of[1], b->of[0], b->of[1]);
  for (unsigned sides = 0; a->op == INT_MULTIPLY && sides < 4; sides++)
    INSTANTIATE(s, PRODUCTS, a->of[sides & 1], a->of[~sides & 1], b->of[sides >> 1], b->of[~sides >> 1 & 1]);
}

static uint32_t bound_new_terms(Script *s, uint32_t done) {
  for (; done < s->terms.count && !script_is_full(s); done++)
    bound_term(s, s->terms.items[done]);
  return done;
}

void add_arithmetic(Script *s) {
  for (unsigned round = 0; round < ALGEBRA_ROUNDS && (s->uses & USE_CONGRUENCE); round++)
    for (uint32_t i = 0, count = s->terms.count; i < count; i++)
      expand_term(s, s->terms.items[i]);
  uint32_t done = bound_new_terms(s, 0);
  for (uint32_t i = 0; i < done && (s->uses & USE_PAIRS); i++) {
    VEC_EACH (width, s->widths) {
      bound_by_width(s, s->terms.items[i], *width);
      if (map_get(&s->defined, int_pow2(s->f, int_less_one(s->f, *width))))
        bound_by_width(s, s->terms.items[i], int_less_one(s->f, *width));
    }
  }
  done = bound_new_terms(s, done);
  for (uint32_t i = 0; i < done && !script_is_full(s); i++)
    for (uint32_t j = 0; j < done; j++)
      if (i != j)
        relate(s, s->terms.items[i], s->terms.items[j]);
}
