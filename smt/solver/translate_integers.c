// A shape over the integers, for every width at once. A width w is the unknown 2^(w - 1), and a term is two numbers:
// its unsigned and its signed reading.
//
// Products, remainders, quotients and powers of two are uninterpreted, and each use brings a few facts that are true of
// the real function. The real functions are then one model, so `unsat` holds of them. `sat` means nothing.
#include "smt/solver/translate.h"

typedef struct {
  Z3_ast as[2]; // unsigned, then signed
} Readings;

typedef struct {
  Z3_context z3;
  Z3_sort integer;
  const Shape *shape;
  VEC(Z3_ast) facts, halves, exponents;
  Readings terms[MAX_SHAPE_NODES + 1];
} Integers;

static Z3_ast number(const Integers *t, int value) { return Z3_mk_int(t->z3, value, t->integer); }
static Z3_ast plus(const Integers *t, Z3_ast a, Z3_ast b) { return Z3_mk_add(t->z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast minus(const Integers *t, Z3_ast a, Z3_ast b) { return Z3_mk_sub(t->z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast times(const Integers *t, Z3_ast a, Z3_ast b) { return Z3_mk_mul(t->z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast negated(const Integers *t, Z3_ast a) { return Z3_mk_unary_minus(t->z3, a); }
static Z3_ast twice(const Integers *t, Z3_ast a) { return times(t, number(t, 2), a); }
static Z3_ast both(const Integers *t, Z3_ast a, Z3_ast b) { return Z3_mk_and(t->z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast equals(const Integers *t, Z3_ast a, int value) { return Z3_mk_eq(t->z3, a, number(t, value)); }
static Z3_ast is_negative(const Integers *t, Z3_ast a) { return Z3_mk_lt(t->z3, a, number(t, 0)); }
static Z3_ast within(const Integers *t, Z3_ast low, Z3_ast a, Z3_ast beyond) {
  return both(t, Z3_mk_le(t->z3, low, a), Z3_mk_lt(t->z3, a, beyond));
}
static Z3_ast negated_if(const Integers *t, Z3_ast condition, Z3_ast a) {
  return Z3_mk_ite(t->z3, condition, negated(t, a), a);
}
static Z3_ast half(const Integers *t, unsigned width) { return t->halves.items[width]; }
static Z3_ast power(const Integers *t, unsigned width) { return twice(t, half(t, width)); }
static void state(Integers *t, Z3_ast fact) { vec_push(&t->facts, fact); }
static void state_if(Integers *t, Z3_ast condition, Z3_ast a, Z3_ast equal) {
  state(t, Z3_mk_implies(t->z3, condition, Z3_mk_eq(t->z3, a, equal)));
}

static Z3_ast unknown(const Integers *t, const char *prefix, unsigned index) {
  char *name = format_string("%s%u", prefix, index);
  Z3_ast made = Z3_mk_const(t->z3, Z3_mk_string_symbol(t->z3, name), t->integer);
  free(name);
  return made;
}

static Z3_ast call(const Integers *t, const char *name, Z3_ast a, Z3_ast b) {
  Z3_func_decl function = Z3_mk_func_decl(t->z3, Z3_mk_string_symbol(t->z3, name), b ? 2 : 1,
                                          (Z3_sort[]){t->integer, t->integer}, t->integer);
  return Z3_mk_app(t->z3, function, b ? 2 : 1, (Z3_ast[]){a, b});
}

// x modulo a positive p.
static Z3_ast modulo(Integers *t, Z3_ast x, Z3_ast p) {
  Z3_ast result = call(t, "modulo", x, p), zero = number(t, 0);
  state(t, within(t, zero, result, p));
  state_if(t, within(t, zero, x, p), result, x);
  state_if(t, within(t, negated(t, p), x, zero), result, plus(t, x, p));
  state_if(t, within(t, p, x, twice(t, p)), result, minus(t, x, p));
  return result;
}

static bool is_about_sum(const Relation *r) {
  return r->kind == WIDTH_IS_SUM || r->kind == WIDTH_EXCEEDS_SUM || r->kind == WIDTH_IS_SUM_LESS_1;
}
static Z3_ast product_of_halves(const Integers *t, const Relation *r) {
  return call(t, "product", half(t, r->b), half(t, r->c));
}
static Z3_ast scaled(const Integers *t, int factor, Z3_ast a) { return times(t, number(t, factor), a); }
static Z3_ast magnitude(const Integers *t, Z3_ast a) { return negated_if(t, is_negative(t, a), a); }

// Smaller factors have a smaller product. `x` and `y` are magnitudes.
static void bound_product(Integers *t, Z3_ast x, Z3_ast y, Z3_ast size, const Relation *r) {
  Z3_context z3 = t->z3;
  for (int m = 1; m <= 2; m++) {
    for (int n = 1; n <= 2; n++) {
      Z3_ast x_bound = scaled(t, m, half(t, r->b)), y_bound = scaled(t, n, half(t, r->c)),
             bound = scaled(t, m * n, product_of_halves(t, r));
      Z3_ast are_at_bounds = both(t, Z3_mk_eq(z3, x, x_bound), Z3_mk_eq(z3, y, y_bound));
      state(t, Z3_mk_implies(z3, both(t, Z3_mk_le(z3, x, x_bound), Z3_mk_le(z3, y, y_bound)),
                             Z3_mk_ite(z3, are_at_bounds, Z3_mk_eq(z3, size, bound), Z3_mk_lt(z3, size, bound))));
    }
  }
}

static Z3_ast product(Integers *t, Z3_ast x, Z3_ast y) {
  Z3_context z3 = t->z3;
  Z3_ast result = call(t, "product", x, y),
         size = negated_if(t, Z3_mk_xor(z3, is_negative(t, x), is_negative(t, y)), result);
  state(t, Z3_mk_eq(z3, result, call(t, "product", y, x)));
  for (int turn = 0; turn < 2; turn++) {
    Z3_ast first = magnitude(t, turn ? x : y), second = magnitude(t, turn ? y : x);
    state_if(t, equals(t, first, 0), size, first);
    state_if(t, equals(t, first, 1), size, second);
    state(t, Z3_mk_implies(z3, Z3_mk_gt(z3, first, number(t, 1)), Z3_mk_ge(z3, size, twice(t, second))));
    VEC_EACH (r, &t->shape->relations)
      if (is_about_sum(r))
        bound_product(t, first, second, size, r);
  }
  return result;
}

// x / y rounded down, where y is positive.
static Z3_ast quotient(Integers *t, Z3_ast x, Z3_ast y) {
  Z3_context z3 = t->z3;
  Z3_ast result = call(t, "quotient", x, y), zero = number(t, 0);
  state_if(t, equals(t, y, 1), result, x);
  state_if(t, within(t, zero, x, y), result, zero);
  state_if(t, within(t, negated(t, y), x, zero), result, number(t, -1));
  state(t, Z3_mk_implies(z3, Z3_mk_gt(z3, y, number(t, 1)),
                         Z3_mk_ite(z3, is_negative(t, x), within(t, x, result, zero),
                                   within(t, zero, twice(t, result), plus(t, x, number(t, 1))))));
  // If x lies between the multiples -k y and k y, the quotient lies between -k and k.
  VEC_EACH (r, &t->shape->relations) {
    for (int i = 0; i < 4 && is_about_sum(r); i++) {
      int factor = 1 + i % 2;
      Z3_ast k = scaled(t, factor, half(t, i / 2 ? r->b : r->c)),
             multiple = scaled(t, 2 * factor, product_of_halves(t, r));
      state(t, Z3_mk_implies(z3,
                             both(t, Z3_mk_eq(z3, y, power(t, i / 2 ? r->c : r->b)),
                                  within(t, negated(t, multiple), x, multiple)),
                             within(t, negated(t, k), result, k)));
    }
  }
  return result;
}

// 2 to the power of a natural number.
static Z3_ast exponential(Integers *t, Z3_ast x) {
  Z3_context z3 = t->z3;
  Z3_ast result = call(t, "two_to", x, NULL);
  state(t, Z3_mk_gt(z3, result, x));
  state_if(t, equals(t, x, 0), result, number(t, 1));
  VEC_EACH (other, &t->exponents) {
    Z3_ast theirs = call(t, "two_to", *other, NULL);
    state(t, Z3_mk_eq(z3, Z3_mk_lt(z3, x, *other), Z3_mk_lt(z3, result, theirs)));
    state(t, Z3_mk_eq(z3, Z3_mk_gt(z3, x, *other), Z3_mk_gt(z3, result, theirs)));
  }
  vec_push(&t->exponents, x);
  return result;
}

static Readings from_unsigned(const Integers *t, Z3_ast value, unsigned width) {
  return (Readings){
      {value, Z3_mk_ite(t->z3, Z3_mk_lt(t->z3, value, half(t, width)), value, minus(t, value, power(t, width)))}};
}

static Readings from_truth(const Integers *t, Z3_ast holds) {
  return from_unsigned(t, Z3_mk_ite(t->z3, holds, number(t, 1), number(t, 0)), 0);
}
static Readings wrapped(Integers *t, Z3_ast exact, unsigned width) {
  return from_unsigned(t, modulo(t, exact, power(t, width)), width);
}

// The exact results in the two readings are congruent, so they wrap to the same bits.
static Readings wrapped_alike(Integers *t, Readings exact, unsigned width) {
  Readings result = wrapped(t, exact.as[0], width);
  state(t, Z3_mk_eq(t->z3, result.as[0], modulo(t, exact.as[1], power(t, width))));
  return result;
}

static Readings anything(Integers *t, unsigned index, unsigned width) {
  Z3_ast value = unknown(t, "x", index);
  state(t, within(t, number(t, 0), value, power(t, width)));
  return from_unsigned(t, value, width);
}

static Readings constant(Integers *t, unsigned index, const ShapeNode *node) {
  if (node->traits & CONSTANT_ZERO)
    return from_truth(t, Z3_mk_false(t->z3));
  Readings value = anything(t, index, node->width);
  if (node->traits & CONSTANT_UNKNOWN)
    return value;
  Z3_ast top = half(t, node->length), zero = number(t, 0);
  bool is_shortest = node->traits & CONSTANT_SHORTEST;
  if (node->traits & CONSTANT_NEGATIVE) {
    state(t, within(t, negated(t, top), value.as[1], zero));
    if (is_shortest)
      state(t, Z3_mk_lt(t->z3, twice(t, value.as[1]), negated(t, top)));
    return value;
  }
  state(t, within(t, is_shortest ? top : number(t, 1), value.as[1], twice(t, top)));
  if (node->traits & CONSTANT_POWER_OF_TWO)
    state(t, Z3_mk_eq(t->z3, value.as[0], top));
  if (node->traits & CONSTANT_MASK)
    state(t, equals(t, minus(t, twice(t, top), value.as[0]), 1));
  return value;
}

static Z3_ast exact_result(Integers *t, TermOp op, bool is_signed, Readings a, Readings b) {
  switch (op) {
  case T_ADD: return plus(t, a.as[is_signed], b.as[is_signed]);
  case T_MUL: return product(t, a.as[is_signed], b.as[is_signed]);
  case T_SHL: return product(t, a.as[is_signed], exponential(t, b.as[0]));
  default: return minus(t, a.as[is_signed], b.as[is_signed]);
  }
}

static Readings wraps(Integers *t, TermOp op, bool is_signed, Readings a, Readings b, unsigned width) {
  Z3_ast least = is_signed ? negated(t, half(t, width)) : number(t, 0);
  return from_truth(
      t, Z3_mk_not(t->z3, within(t, least, exact_result(t, op, is_signed, a, b), plus(t, least, power(t, width)))));
}

// Division works on magnitudes. By zero, the quotient is 0 and the remainder is the dividend.
static Readings divide(Integers *t, TermOp op, Readings a, Readings b, unsigned width) {
  Z3_context z3 = t->z3;
  bool is_signed = op == T_SDIV || op == T_SREM;
  Z3_ast x = a.as[is_signed], y = b.as[is_signed], by_zero = equals(t, y, 0);
  Z3_ast dividend = magnitude(t, x), divisor = Z3_mk_ite(z3, by_zero, number(t, 1), magnitude(t, y));
  if (op == T_UREM || op == T_SREM) {
    Z3_ast rest = modulo(t, dividend, divisor);
    state(t, Z3_mk_le(z3, rest, dividend));
    return wrapped(t, Z3_mk_ite(z3, by_zero, x, negated_if(t, is_negative(t, x), rest)), width);
  }
  Z3_ast signs_differ = Z3_mk_xor(z3, is_negative(t, x), is_negative(t, y));
  return wrapped(t, Z3_mk_ite(z3, by_zero, number(t, 0), negated_if(t, signs_differ, quotient(t, dividend, divisor))),
                 width);
}

static Readings logical(Integers *t, TermOp op, Readings a, Readings b) {
  Z3_ast sum = plus(t, a.as[0], b.as[0]);
  if (op == T_OR)
    return from_truth(t, Z3_mk_gt(t->z3, sum, number(t, 0)));
  return from_truth(t, equals(t, sum, op == T_AND ? 2 : 1));
}

static Readings shifts_out(Integers *t, Readings a, Readings b) {
  Z3_ast unit = exponential(t, b.as[0]), is_exact = equals(t, modulo(t, a.as[0], unit), 0);
  // The readings differ by a multiple of the unit, unless the unit exceeds both, and then only 0 is exact.
  state(t, Z3_mk_eq(t->z3, is_exact, equals(t, modulo(t, a.as[1], unit), 0)));
  return from_truth(t, Z3_mk_not(t->z3, is_exact));
}

static Readings translate_node(Integers *t, const Shape *shape, unsigned index) {
  Z3_context z3 = t->z3;
  const ShapeNode *node = &shape->nodes.items[index - 1];
  Readings a = t->terms[node->operands[0]], b = t->terms[node->operands[1]], c = t->terms[node->operands[2]];
  unsigned width = node->width, from = node->operands[0] ? shape->nodes.items[node->operands[0] - 1].width : 0;
  TermOp op = node->op;
  switch (op) {
  case T_CONSTANT: return constant(t, index, node);
  case T_NOT: return from_unsigned(t, minus(t, minus(t, power(t, width), number(t, 1)), a.as[0]), width);
  case T_ZEXT: return (Readings){{a.as[0], a.as[0]}};
  case T_SEXT:
    return (Readings){{Z3_mk_ite(z3, is_negative(t, a.as[1]), plus(t, a.as[1], power(t, width)), a.as[1]), a.as[1]}};
  case T_TRUNC: return wrapped_alike(t, a, width);
  case T_ITE: return from_unsigned(t, Z3_mk_ite(z3, equals(t, a.as[0], 1), b.as[0], c.as[0]), width);
  case T_AND:
  case T_OR:
  case T_XOR: return width ? anything(t, index, width) : logical(t, op, a, b);
  case T_ADD:
  case T_SUB:
  case T_DISTANCE:
  case T_MUL:
  case T_SHL: {
    Z3_ast as_unsigned = exact_result(t, op, false, a, b);
    return wrapped_alike(t, (Readings){{as_unsigned, exact_result(t, op, true, a, b)}}, width);
  }
  case T_UDIV:
  case T_SDIV:
  case T_UREM:
  case T_SREM: return divide(t, op, a, b, width);
  case T_LSHR:
  case T_ASHR: return wrapped(t, quotient(t, a.as[op == T_ASHR], exponential(t, b.as[0])), width);
  case T_EQ: return from_truth(t, Z3_mk_eq(z3, a.as[0], b.as[0]));
  case T_ULT:
  case T_SLT: return from_truth(t, Z3_mk_lt(z3, a.as[op == T_SLT], b.as[op == T_SLT]));
  case T_UADD_WRAPS:
  case T_SADD_WRAPS: return wraps(t, T_ADD, op == T_SADD_WRAPS, a, b, from);
  case T_SSUB_WRAPS: return wraps(t, T_SUB, true, a, b, from);
  case T_UMUL_WRAPS:
  case T_SMUL_WRAPS: return wraps(t, T_MUL, op == T_SMUL_WRAPS, a, b, from);
  case T_USHL_WRAPS:
  case T_SSHL_WRAPS: return wraps(t, T_SHL, op == T_SSHL_WRAPS, a, b, from);
  case T_SDIV_WRAPS:
    return from_truth(t, both(t, Z3_mk_eq(z3, a.as[1], negated(t, half(t, from))), equals(t, b.as[1], -1)));
  case T_SHIFTS_OUT: return shifts_out(t, a, b);
  case T_SYMBOL: return anything(t, index, width);
  case TERM_OP_COUNT: break;
  }
  UNREACHABLE();
}

static Z3_ast translate_relation(Integers *t, Relation r) {
  Z3_context z3 = t->z3;
  switch ((RelationKind)r.kind) {
  case WIDTH_IS_NEXT: return Z3_mk_eq(z3, half(t, r.a), power(t, r.b));
  case WIDTH_EXCEEDS_NEXT: return Z3_mk_ge(z3, half(t, r.a), twice(t, power(t, r.b)));
  case WIDTH_IS_SUM_LESS_1: return Z3_mk_eq(z3, half(t, r.a), product_of_halves(t, &r));
  case WIDTH_IS_SUM: return Z3_mk_eq(z3, half(t, r.a), twice(t, product_of_halves(t, &r)));
  case WIDTH_EXCEEDS_SUM: return Z3_mk_ge(z3, half(t, r.a), twice(t, twice(t, product_of_halves(t, &r))));
  case CONSTANT_IS_WIDTH: return Z3_mk_eq(z3, exponential(t, t->terms[r.a].as[0]), power(t, r.b));
  case MASK_IS_WIDTH: return Z3_mk_eq(z3, exponential(t, minus(t, power(t, r.a), number(t, 1))), power(t, r.b));
  case CONSTANT_IS_LESS: return Z3_mk_lt(z3, t->terms[r.a].as[0], t->terms[r.b].as[0]);
  case CONSTANT_IS_EQUAL: return Z3_mk_eq(z3, t->terms[r.a].as[0], t->terms[r.b].as[0]);
  }
  UNREACHABLE();
}

Z3_ast translate_over_integers(Z3_context z3, const Shape *shape) {
  Integers t = {.z3 = z3, .integer = Z3_mk_int_sort(z3), .shape = shape};
  vec_push(&t.halves, number(&t, 1));
  for (unsigned width = 1; width < shape->width_count; width++) {
    vec_push(&t.halves, unknown(&t, "half", width));
    state(&t, Z3_mk_ge(z3, half(&t, width), power(&t, width - 1)));
  }
  for (unsigned index = 1; index <= shape->nodes.count; index++)
    t.terms[index] = translate_node(&t, shape, index);
  VEC_EACH (relation, &shape->relations)
    state(&t, translate_relation(&t, *relation));
  state(&t, equals(&t, t.terms[shape->nodes.count].as[0], 1));
  Z3_ast formula = Z3_mk_and(z3, t.facts.count, t.facts.items);
  vec_free(&t.facts);
  vec_free(&t.halves);
  vec_free(&t.exponents);
  return formula;
}
