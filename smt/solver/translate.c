#include "smt/solver/translate.h"

#include "engine/support/ieee.h"

#include <stdio.h>

typedef struct {
  Z3_context z3;
  const Terms *terms;
  Query query;
  Z3_ast *translated; // by term
  VEC(Z3_ast) facts;  // about the functions that stand for arithmetic, each true of the real one
} Translation;

static Z3_ast number(Z3_context z3, unsigned bits, Bits value) {
  value &= bits_mask(bits);
  if (!(value >> 64))
    return Z3_mk_unsigned_int64(z3, (uint64_t)value, Z3_mk_bv_sort(z3, bits));
  Buffer digits = {0};
  buffer_add_unsigned(&digits, value);
  Z3_ast result = Z3_mk_numeral(z3, digits.items, Z3_mk_bv_sort(z3, bits));
  vec_free(&digits);
  return result;
}

static Z3_ast differ(Z3_context z3, Z3_ast a, Z3_ast b) { return Z3_mk_not(z3, Z3_mk_eq(z3, a, b)); }
static Z3_ast both(Z3_context z3, Z3_ast a, Z3_ast b) { return Z3_mk_and(z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast is_set(Z3_context z3, Z3_ast bit) { return Z3_mk_eq(z3, bit, number(z3, 1, 1)); }

static Z3_ast as_vector(const Translation *t, Term term) {
  Z3_ast translated = t->translated[term];
  return term_bits(t->terms, term) == 1 ? Z3_mk_ite(t->z3, translated, number(t->z3, 1, 1), number(t->z3, 1, 0))
                                        : translated;
}

static Z3_ast apply(Z3_context z3, const InputSymbol *shape, Z3_ast *arguments) {
  static const char *const names[] = {"argument",
                                      "argument_poison",
                                      "argument_object",
                                      "base",
                                      "size",
                                      "read_only",
                                      "dangling",
                                      "freed",
                                      "byte",
                                      "byte_poison",
                                      "byte_object",
                                      "byte_written",
                                      "result",
                                      "result_poison",
                                      "result_object",
                                      "stops",
                                      "owner",
                                      "holder",
                                      "padding",
                                      "misread",
                                      "opaque",
                                      "x",
                                      "probe",
                                      "undef",
                                      "source_choice",
                                      "target_choice",
                                      "space_offset",
                                      "fadd",
                                      "fmul",
                                      "fdiv",
                                      "fresize",
                                      "uitofp",
                                      "sqrt",
                                      "fma",
                                      "integral"};
  _Static_assert(COUNT_OF(names) == SYMBOL_KIND_COUNT, "each kind of question has a name");
  char name[80];
  int length = snprintf(name, sizeof name, "%s%u_i%u",
                        shape->kind < COUNT_OF(names) ? names[shape->kind] : "arithmetic", shape->index, shape->bits);
  Z3_sort domain[3];
  unsigned count = 0;
  for (; count < 3 && shape->argument_bits[count]; count++) {
    domain[count] = Z3_mk_bv_sort(z3, shape->argument_bits[count]);
    length += snprintf(name + length, sizeof name - (size_t)length, "_%u", shape->argument_bits[count]);
  }
  return Z3_mk_app(z3,
                   Z3_mk_func_decl(z3, Z3_mk_string_symbol(z3, name), count, domain, Z3_mk_bv_sort(z3, shape->bits)),
                   count, arguments);
}

Z3_ast translate_symbol(Z3_context z3, const InputSymbol *input) {
  Z3_ast arguments[3] = {0};
  for (unsigned i = 0; i < 3 && input->argument_bits[i]; i++)
    arguments[i] = number(z3, input->argument_bits[i], input->arguments[i]);
  return apply(z3, input, arguments);
}

static Z3_ast translate_application(const Translation *t, const TermNode *node, uint32_t kind, uint32_t index) {
  InputSymbol shape = {.kind = kind, .index = index, .bits = node->bits};
  Z3_ast arguments[3] = {0};
  for (unsigned i = 0; i < 3 && node->operands[i]; i++) {
    shape.argument_bits[i] = (uint8_t)term_bits(t->terms, node->operands[i]);
    arguments[i] = as_vector(t, node->operands[i]);
  }
  return apply(t->z3, &shape, arguments);
}

// One that commutes takes the lesser operand first.
static Z3_ast uninterpreted(Z3_context z3, InputSymbol shape, bool commutes, Z3_ast a, Z3_ast b) {
  if (!commutes)
    return apply(z3, &shape, (Z3_ast[]){a, b});
  Z3_ast in_order = Z3_mk_bvule(z3, a, b);
  return apply(z3, &shape, (Z3_ast[]){Z3_mk_ite(z3, in_order, a, b), Z3_mk_ite(z3, in_order, b, a)});
}

static Z3_ast uninterpreted_arithmetic(Z3_context z3, TermOp op, unsigned bits, Z3_ast a, Z3_ast b) {
  InputSymbol shape = {
      .kind = UINT32_MAX, .index = op, .bits = op >= T_EQ ? 1 : bits, .argument_bits = {(uint8_t)bits, (uint8_t)bits}};
  return uninterpreted(z3, shape, op < T_UDIV || op > T_SREM, a, b);
}

static Z3_ast translate_abstractly(Translation *t, const TermNode *node) {
  Z3_context z3 = t->z3;
  if (term_is_float(node) && (!node->operands[1] || node->operands[2]))
    return translate_application(t, node, symbol_kind(node), symbol_index(node));
  Z3_ast a = as_vector(t, node->operands[0]), b = as_vector(t, node->operands[1]);
  unsigned bits = term_bits(t->terms, node->operands[0]);
  if (term_is_float(node))
    return uninterpreted(
        z3, (InputSymbol){.kind = symbol_kind(node), .bits = bits, .argument_bits = {node->bits, node->bits}},
        symbol_kind(node) != SYMBOL_FLOAT_DIV, a, b);
  // A dividend is its quotient times the divisor, plus its remainder.
  if (node->op == T_UDIV || node->op == T_SDIV) {
    Z3_ast quotient = uninterpreted_arithmetic(z3, node->op, bits, a, b),
           remainder = uninterpreted_arithmetic(z3, node->op == T_UDIV ? T_UREM : T_SREM, bits, a, b);
    Z3_ast product = term_is_constant(t->terms, node->operands[1])
                         ? Z3_mk_bvmul(z3, quotient, b)
                         : uninterpreted_arithmetic(z3, T_MUL, bits, quotient, b);
    vec_push(&t->facts, Z3_mk_eq(z3, remainder, Z3_mk_bvsub(z3, a, product)));
  }
  return uninterpreted_arithmetic(z3, node->op, bits, a, b);
}

static Z3_sort float_sort(Z3_context z3, unsigned bits) {
  return Z3_mk_fpa_sort(z3, ieee_exponent_bits(bits), ieee_fraction_bits(bits) + 1);
}

static Z3_ast as_float(const Translation *t, Term term) {
  return Z3_mk_fpa_to_fp_bv(t->z3, t->translated[term], float_sort(t->z3, term_bits(t->terms, term)));
}

static Z3_ast float_result(const Translation *t, const TermNode *node) {
  Z3_context z3 = t->z3;
  Z3_ast nearest = Z3_mk_fpa_rne(z3);
  const Term *operands = node->operands;
  static Z3_ast (*const roundings[])(Z3_context) = {Z3_mk_fpa_rtn, Z3_mk_fpa_rtp, Z3_mk_fpa_rtz, Z3_mk_fpa_rna,
                                                    Z3_mk_fpa_rne}; // by Rounding
  switch (symbol_kind(node)) {
  case SYMBOL_FLOAT_SQRT: return Z3_mk_fpa_sqrt(z3, nearest, as_float(t, operands[0]));
  case SYMBOL_FLOAT_FMA:
    return Z3_mk_fpa_fma(z3, nearest, as_float(t, operands[0]), as_float(t, operands[1]), as_float(t, operands[2]));
  case SYMBOL_FLOAT_INTEGRAL:
    return Z3_mk_fpa_round_to_integral(z3, roundings[symbol_index(node)](z3), as_float(t, operands[0]));
  case SYMBOL_FLOAT_ADD: return Z3_mk_fpa_add(z3, nearest, as_float(t, operands[0]), as_float(t, operands[1]));
  case SYMBOL_FLOAT_MUL: return Z3_mk_fpa_mul(z3, nearest, as_float(t, operands[0]), as_float(t, operands[1]));
  case SYMBOL_FLOAT_DIV: return Z3_mk_fpa_div(z3, nearest, as_float(t, operands[0]), as_float(t, operands[1]));
  case SYMBOL_FLOAT_RESIZE:
    return Z3_mk_fpa_to_fp_float(z3, nearest, as_float(t, operands[0]), float_sort(z3, node->bits));
  default: return Z3_mk_fpa_to_fp_unsigned(z3, nearest, as_vector(t, operands[0]), float_sort(z3, node->bits));
  }
}

// SMT-LIB has no way from a float to its bits, so a script says what they must be.
static Z3_ast translate_float(Translation *t, const TermNode *node) {
  Z3_context z3 = t->z3;
  Z3_ast result = float_result(t, node), is_nan = Z3_mk_fpa_is_nan(z3, result),
         nan = number(z3, node->bits, ieee_preferred_nan(node->bits));
  if (!t->query.is_portable)
    return Z3_mk_ite(z3, is_nan, nan, Z3_mk_fpa_to_ieee_bv(z3, result));
  Z3_ast bits = translate_application(t, node, symbol_kind(node), symbol_index(node));
  vec_push(&t->facts, Z3_mk_ite(z3, is_nan, Z3_mk_eq(z3, bits, nan),
                                Z3_mk_eq(z3, Z3_mk_fpa_to_fp_bv(z3, bits, float_sort(z3, node->bits)), result)));
  return bits;
}

typedef Z3_ast (*Binary)(Z3_context, Z3_ast, Z3_ast);

// Z3's own overflow predicates differ between releases, so these are spelled out.
static Z3_ast wraps(Z3_context z3, Binary operation, bool is_signed, unsigned extra, unsigned bits, Z3_ast a,
                    Z3_ast b) {
  Z3_ast (*extend)(Z3_context, unsigned, Z3_ast) = is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext;
  Z3_ast exact = operation(z3, extend(z3, extra, a), extend(z3, extra, b));
  return differ(z3, exact, extend(z3, extra, Z3_mk_extract(z3, bits - 1, 0, exact)));
}

// Z3 4.8 builds a product of few unknown bits by listing all their values, which at twice the width takes seconds. With
// a constant factor, bounds on the other will do.
static Z3_ast product_wraps(Z3_context z3, bool is_signed, unsigned bits, Z3_ast a, Bits factor) {
  if (!is_signed)
    return Z3_mk_bvugt(z3, a, number(z3, bits, bits_mask(bits) / factor));
  SignedBits by = bits_signed(factor, bits), most = (SignedBits)bits_signed_max(bits), least = -most - 1;
  if (by == -1)
    return Z3_mk_eq(z3, a, number(z3, bits, (Bits)least));
  return Z3_mk_or(z3, 2,
                  (Z3_ast[]){Z3_mk_bvsgt(z3, a, number(z3, bits, (Bits)((by > 0 ? most : least) / by))),
                             Z3_mk_bvslt(z3, a, number(z3, bits, (Bits)((by > 0 ? least : most) / by)))});
}

static Bits constant_factor(const Terms *terms, const TermNode *node) {
  bool multiplies = node->op == T_MUL || node->op == T_UMUL_WRAPS || node->op == T_SMUL_WRAPS;
  return multiplies && term_is_constant(terms, node->operands[1]) ? term_value(terms, node->operands[1]) : 0;
}

static Z3_ast translate_predicate(Z3_context z3, TermOp op, unsigned bits, Z3_ast a, Z3_ast b) {
  switch (op) {
  case T_EQ: return Z3_mk_eq(z3, a, b);
  case T_ULT: return Z3_mk_bvult(z3, a, b);
  case T_SLT: return Z3_mk_bvslt(z3, a, b);
  case T_UADD_WRAPS:
  case T_SADD_WRAPS: return wraps(z3, Z3_mk_bvadd, op == T_SADD_WRAPS, 1, bits, a, b);
  case T_SSUB_WRAPS: return wraps(z3, Z3_mk_bvsub, true, 1, bits, a, b);
  case T_UMUL_WRAPS:
  case T_SMUL_WRAPS: return wraps(z3, Z3_mk_bvmul, op == T_SMUL_WRAPS, bits, bits, a, b);
  case T_USHL_WRAPS: return differ(z3, Z3_mk_bvlshr(z3, Z3_mk_bvshl(z3, a, b), b), a);
  case T_SSHL_WRAPS: return differ(z3, Z3_mk_bvashr(z3, Z3_mk_bvshl(z3, a, b), b), a);
  case T_SDIV_WRAPS:
    return both(z3, Z3_mk_eq(z3, a, number(z3, bits, bits_sign(bits))), Z3_mk_eq(z3, b, number(z3, bits, ~(Bits)0)));
  case T_SHIFTS_OUT: return differ(z3, Z3_mk_bvshl(z3, Z3_mk_bvlshr(z3, a, b), b), a);
  default: UNREACHABLE();
  }
}

// How many low bits hold its value, as an unsigned or a signed number.
static unsigned significant_bits(const Terms *terms, Term t, bool is_signed) {
  const TermNode *node = term_node(terms, t);
  unsigned bits = node->bits;
  if (node->op == T_CONSTANT)
    bits = bits_length(is_signed && bits_negative(node->value, bits) ? ~node->value & bits_mask(bits) : node->value) +
           is_signed;
  else if (node->op == T_ZEXT || (node->op == T_SEXT && is_signed))
    bits = term_bits(terms, node->operands[0]) + (is_signed && node->op == T_ZEXT);
  return MAX(bits, 1);
}

// A divider grows with the square of its width. One more bit holds the least number over -1.
static Z3_ast divide(const Translation *t, const TermNode *node, Binary operation) {
  Z3_context z3 = t->z3;
  bool is_signed = node->op == T_SDIV || node->op == T_SREM;
  unsigned bits = MAX(significant_bits(t->terms, node->operands[0], is_signed),
                      significant_bits(t->terms, node->operands[1], is_signed)) +
                  is_signed;
  Z3_ast a = as_vector(t, node->operands[0]), b = as_vector(t, node->operands[1]);
  if (bits >= node->bits)
    return operation(z3, a, b);
  Z3_ast narrow = operation(z3, Z3_mk_extract(z3, bits - 1, 0, a), Z3_mk_extract(z3, bits - 1, 0, b));
  return (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(z3, node->bits - bits, narrow);
}

static Z3_ast translate_vector(const Translation *t, const TermNode *node) {
  static const Binary binary[] = {[T_AND] = Z3_mk_bvand,   [T_OR] = Z3_mk_bvor,       [T_XOR] = Z3_mk_bvxor,
                                  [T_ADD] = Z3_mk_bvadd,   [T_SUB] = Z3_mk_bvsub,     [T_MUL] = Z3_mk_bvmul,
                                  [T_UDIV] = Z3_mk_bvudiv, [T_SDIV] = Z3_mk_bvsdiv,   [T_UREM] = Z3_mk_bvurem,
                                  [T_SREM] = Z3_mk_bvsrem, [T_SHL] = Z3_mk_bvshl,     [T_LSHR] = Z3_mk_bvlshr,
                                  [T_ASHR] = Z3_mk_bvashr, [T_DISTANCE] = Z3_mk_bvsub};
  Z3_context z3 = t->z3;
  if (node->op == T_CONSTANT)
    return number(z3, node->bits, node->value);
  if (node->op == T_SYMBOL)
    return translate_application(t, node, symbol_kind(node), symbol_index(node));
  Z3_ast a = as_vector(t, node->operands[0]);
  unsigned from = term_bits(t->terms, node->operands[0]);
  switch (node->op) {
  case T_NOT: return Z3_mk_bvnot(z3, a);
  case T_ZEXT: return Z3_mk_zero_ext(z3, node->bits - from, a);
  case T_SEXT: return Z3_mk_sign_ext(z3, node->bits - from, a);
  case T_TRUNC: return Z3_mk_extract(z3, node->bits - 1U, 0, a);
  default: break;
  }
  Bits factor = constant_factor(t->terms, node);
  if (factor && !(factor & (factor - 1)))
    return Z3_mk_bvshl(z3, a, number(z3, from, bits_length(factor >> 1)));
  Z3_ast b = as_vector(t, node->operands[1]);
  if (node->op < T_UDIV || node->op > T_SREM)
    return binary[node->op](z3, a, b);
  Z3_ast zero = number(z3, from, 0), result = divide(t, node, binary[node->op]);
  return Z3_mk_ite(z3, Z3_mk_eq(z3, b, zero), node->op == T_UDIV || node->op == T_SDIV ? zero : a, result);
}

// An address is a root and some steps. The root's distance from the base gets a name, which is only a change of
// variable, so that bounds are about a sum of that and the steps. Z3 would otherwise add up each from the start.
static Z3_ast translate_distance(Translation *t, const TermNode *node) {
  Z3_context z3 = t->z3;
  Term root = node->operands[0], base = node->operands[1];
  Z3_ast steps = number(z3, node->bits, 0);
  while (term_op(t->terms, root) == T_ADD) {
    Term a = term_operand(t->terms, root, 0), b = term_operand(t->terms, root, 1);
    bool is_second = term_op(t->terms, b) == T_ADD && term_op(t->terms, a) != T_ADD && term_op(t->terms, a) != T_SYMBOL;
    steps = Z3_mk_bvadd(z3, steps, as_vector(t, is_second ? a : b));
    root = is_second ? b : a;
  }
  if (root == base)
    return steps;
  char name[40];
  snprintf(name, sizeof name, "distance_%u_%u", root, base);
  Z3_ast distance = Z3_mk_const(z3, Z3_mk_string_symbol(z3, name), Z3_mk_bv_sort(z3, node->bits));
  vec_push(&t->facts, Z3_mk_eq(z3, as_vector(t, base), Z3_mk_bvsub(z3, as_vector(t, root), distance)));
  return Z3_mk_bvadd(z3, distance, steps);
}

static Z3_ast translate_node(Translation *t, const TermNode *node) {
  Z3_context z3 = t->z3;
  Z3_ast a = t->translated[node->operands[0]], b = t->translated[node->operands[1]];
  bool is_truth = node->bits == 1, abstract = t->query.abstract_arithmetic && term_is_hard(t->terms, node);
  if (node->op == T_ITE)
    return Z3_mk_ite(z3, a, b, t->translated[node->operands[2]]);
  if (node->op == T_DISTANCE && !node->has_source_choice && !is_truth)
    return translate_distance(t, node);
  if (term_is_float(node) && !abstract)
    return translate_float(t, node);
  if (node->op >= T_EQ && constant_factor(t->terms, node))
    return product_wraps(z3, node->op == T_SMUL_WRAPS, term_bits(t->terms, node->operands[0]),
                         as_vector(t, node->operands[0]), constant_factor(t->terms, node));
  if (node->op >= T_EQ && !abstract)
    return translate_predicate(z3, node->op, term_bits(t->terms, node->operands[0]), as_vector(t, node->operands[0]),
                               as_vector(t, node->operands[1]));
  if (is_truth && node->op == T_CONSTANT)
    return node->value ? Z3_mk_true(z3) : Z3_mk_false(z3);
  if (is_truth && node->op == T_NOT)
    return Z3_mk_not(z3, a);
  if (is_truth && node->op == T_AND)
    return both(z3, a, b);
  if (is_truth && node->op == T_OR)
    return Z3_mk_or(z3, 2, (Z3_ast[]){a, b});
  Z3_ast vector = abstract ? translate_abstractly(t, node) : translate_vector(t, node);
  return is_truth ? is_set(z3, vector) : vector;
}

Z3_ast translate_formula(Z3_context z3, const Terms *terms, Term formula, Query query) {
  Translation t = {z3, terms, query, NEW(Z3_ast, formula + 1), {0}};
  IdList order = {0};
  VEC(Z3_app) bound = {0};
  terms_under(terms, formula, &order);
  VEC_EACH (term, &order) {
    const TermNode *node = term_node(terms, *term);
    t.translated[*term] = translate_node(&t, node);
    if (query.all_source_choices && node->op == T_SYMBOL && symbol_kind(node) == SYMBOL_SOURCE_CHOICE)
      vec_push(&bound, Z3_to_app(z3, translate_vector(&t, node)));
  }
  vec_push(&t.facts, t.translated[formula]);
  Z3_ast result = t.facts.count > 1 ? Z3_mk_and(z3, t.facts.count, t.facts.items) : t.facts.items[0];
  if (bound.count)
    result = Z3_mk_forall_const(z3, 0, bound.count, bound.items, 0, NULL, result);
  vec_free(&t.facts);
  free((void *)t.translated);
  vec_free(&order);
  vec_free(&bound);
  return result;
}
