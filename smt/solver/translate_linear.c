// A formula over the integers, at its own widths. Sums and comparisons of 64 bits are slow as circuits and quick as
// linear arithmetic. A term is kept as any integer that is congruent to it, and is brought into its range only where it
// is compared or extended. What is not arithmetic becomes an unknown function, so only `unsat` carries over for
// certain.
#include "smt/solver/translate.h"

typedef struct {
  Z3_context z3;
  const Terms *terms;
  Z3_sort integer;
  Z3_ast *congruent, *natural, *twos, *truth; // by term; each is made when it is first needed
  VEC(Z3_ast) facts;
  bool is_exact;
} Linear;

static Z3_ast number(const Linear *l, Bits value) {
  Buffer digits = {0};
  buffer_add_unsigned(&digits, value);
  Z3_ast numeral = Z3_mk_numeral(l->z3, buffer_string(&digits), l->integer);
  vec_free(&digits);
  return numeral;
}

static Z3_ast plus(const Linear *l, Z3_ast a, Z3_ast b) { return Z3_mk_add(l->z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast minus(const Linear *l, Z3_ast a, Z3_ast b) { return Z3_mk_sub(l->z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast times(const Linear *l, Z3_ast a, Z3_ast b) { return Z3_mk_mul(l->z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast power(const Linear *l, unsigned bits) { return plus(l, number(l, bits_mask(bits)), number(l, 1)); }
static Z3_ast fresh(const Linear *l) { return Z3_mk_fresh_const(l->z3, "k", l->integer); }

static Z3_ast between(const Linear *l, Z3_ast least, Z3_ast value, Z3_ast beyond) {
  return Z3_mk_and(l->z3, 2, (Z3_ast[]){Z3_mk_le(l->z3, least, value), Z3_mk_lt(l->z3, value, beyond)});
}

static Z3_ast fits(const Linear *l, Z3_ast value, unsigned bits, bool is_signed) {
  Z3_ast beyond = power(l, bits - is_signed);
  return between(l, is_signed ? Z3_mk_unary_minus(l->z3, beyond) : number(l, 0), value, beyond);
}

// Rounded down, by a positive constant.
static Z3_ast quotient(Linear *l, Z3_ast dividend, Z3_ast divisor) {
  Z3_ast result = fresh(l);
  vec_push(&l->facts, between(l, number(l, 0), minus(l, dividend, times(l, divisor, result)), divisor));
  return result;
}

static Z3_ast modulo(Linear *l, Z3_ast dividend, Z3_ast divisor) {
  return minus(l, dividend, times(l, divisor, quotient(l, dividend, divisor)));
}

static Z3_ast as_number(Linear *l, Term t, bool is_signed);

// What the operation gives over the integers, or NULL.
static Z3_ast exact_result(Linear *l, const TermNode *node, bool is_signed) {
  Term a = node->operands[0], b = node->operands[1];
  switch (node->op) {
  case T_TRUNC: return as_number(l, a, is_signed);
  case T_ADD:
  case T_SUB:
  case T_MUL: {
    Z3_ast left = as_number(l, a, is_signed), right = as_number(l, b, is_signed);
    return node->op == T_ADD ? plus(l, left, right) : node->op == T_SUB ? minus(l, left, right) : times(l, left, right);
  }
  default: return NULL;
  }
}

// That a result which fits is exact follows from the rest, but only by reasoning about divisibility.
static void hint_exact(Linear *l, Term t, Z3_ast value, bool is_signed) {
  const TermNode *node = term_node(l->terms, t);
  if (node->bits >= 64) // there it costs more than it saves
    return;
  Z3_ast exact = exact_result(l, node, is_signed);
  if (exact)
    vec_push(&l->facts, Z3_mk_implies(l->z3, fits(l, exact, node->bits, is_signed), Z3_mk_eq(l->z3, value, exact)));
}

static Z3_ast as_natural(Linear *l, Term t) {
  if (!l->natural[t]) {
    l->natural[t] = modulo(l, l->congruent[t], power(l, term_bits(l->terms, t)));
    hint_exact(l, t, l->natural[t], false);
  }
  return l->natural[t];
}

static Z3_ast as_signed(Linear *l, Term t) {
  unsigned bits = term_bits(l->terms, t);
  if (!l->twos[t]) {
    Z3_ast natural = as_natural(l, t);
    l->twos[t] =
        Z3_mk_ite(l->z3, Z3_mk_lt(l->z3, natural, power(l, bits - 1)), natural, minus(l, natural, power(l, bits)));
    hint_exact(l, t, l->twos[t], true);
  }
  return l->twos[t];
}

static Z3_ast as_number(Linear *l, Term t, bool is_signed) { return is_signed ? as_signed(l, t) : as_natural(l, t); }

static Z3_ast as_truth(Linear *l, Term t) {
  if (!l->truth[t])
    l->truth[t] = Z3_mk_eq(l->z3, as_natural(l, t), number(l, 1));
  return l->truth[t];
}

static void set_natural(Linear *l, Term t, Z3_ast value) { l->congruent[t] = l->natural[t] = value; }

static void set_truth(Linear *l, Term t, Z3_ast holds) {
  l->truth[t] = holds;
  set_natural(l, t, Z3_mk_ite(l->z3, holds, number(l, 1), number(l, 0)));
}

// Like operations on like widths share a function.
static void set_unknown(Linear *l, Term t) {
  const TermNode *node = term_node(l->terms, t);
  Z3_sort domain[3] = {l->integer, l->integer, l->integer};
  Z3_ast arguments[3];
  Buffer name = {0};
  unsigned count = 0;
  buffer_printf(&name, "f%u_%u_%llu", node->op, node->bits, (unsigned long long)node->value);
  for (; count < 3 && node->operands[count]; count++) {
    arguments[count] = as_natural(l, node->operands[count]);
    buffer_printf(&name, "_%u", term_bits(l->terms, node->operands[count]));
  }
  Z3_func_decl function = Z3_mk_func_decl(l->z3, Z3_mk_string_symbol(l->z3, buffer_string(&name)), count, domain,
                                          node->bits == 1 ? Z3_mk_bool_sort(l->z3) : l->integer);
  Z3_ast value = Z3_mk_app(l->z3, function, count, arguments);
  vec_free(&name);
  l->is_exact &= node->op == T_SYMBOL && !term_is_float(node);
  if (node->bits == 1) {
    set_truth(l, t, value);
    return;
  }
  vec_push(&l->facts, fits(l, value, node->bits, false));
  set_natural(l, t, value);
}

// A run of ones.
static bool set_masked(Linear *l, Term t, Term a, Bits mask) {
  unsigned high = bits_length(mask), low = bits_length(~mask & bits_mask(high));
  if (mask != (bits_mask(high) & ~bits_mask(low)))
    return false;
  Z3_ast kept = high == term_bits(l->terms, a) ? as_natural(l, a) : modulo(l, l->congruent[a], power(l, high));
  set_natural(l, t, low ? times(l, power(l, low), quotient(l, kept, power(l, low))) : kept);
  return true;
}

// The two results of `and` and `or` add up to the two operands.
static void set_bitwise(Linear *l, Term t, const TermNode *node) {
  Term a = node->operands[0], b = node->operands[1];
  if (!term_is_constant(l->terms, b) || !set_masked(l, t, a, term_value(l->terms, b))) {
    Z3_sort domain[2] = {l->integer, l->integer};
    Z3_func_decl function = Z3_mk_func_decl(l->z3, Z3_mk_string_symbol(l->z3, "and"), 2, domain, l->integer);
    set_natural(l, t, Z3_mk_app(l->z3, function, 2, (Z3_ast[]){as_natural(l, a), as_natural(l, b)}));
    for (unsigned i = 0; i < 2; i++)
      vec_push(&l->facts,
               between(l, number(l, 0), l->natural[t], plus(l, as_natural(l, node->operands[i]), number(l, 1))));
    l->is_exact = false;
  }
  if (node->op == T_AND)
    return;
  Z3_ast common = times(l, number(l, node->op == T_XOR ? 2 : 1), l->natural[t]);
  set_natural(l, t, minus(l, plus(l, as_natural(l, a), as_natural(l, b)), common));
  vec_push(&l->facts, fits(l, l->natural[t], node->bits, false));
}

static void set_logical(Linear *l, Term t, const TermNode *node) {
  Z3_ast both[] = {as_truth(l, node->operands[0]), as_truth(l, node->operands[1])};
  if (node->op == T_XOR)
    set_truth(l, t, Z3_mk_xor(l->z3, both[0], both[1]));
  else
    set_truth(l, t, node->op == T_AND ? Z3_mk_and(l->z3, 2, both) : Z3_mk_or(l->z3, 2, both));
}

static Z3_ast product(Linear *l, const TermNode *node, Z3_ast a, Z3_ast b) {
  l->is_exact &= term_is_constant(l->terms, node->operands[1]);
  return times(l, a, b);
}

// Of a second operand that is a constant below the width, or above 0 for a division.
static bool set_scaled(Linear *l, Term t, const TermNode *node) {
  Term a = node->operands[0], b = node->operands[1];
  unsigned bits = term_bits(l->terms, a);
  bool divides = node->op == T_UDIV || node->op == T_UREM;
  if (!term_is_constant(l->terms, b) || (divides ? !term_value(l->terms, b) : term_value(l->terms, b) >= bits))
    return false;
  Z3_ast scale = divides ? l->natural[b] : power(l, (unsigned)term_value(l->terms, b));
  bool is_signed = node->op == T_SSHL_WRAPS;
  switch (node->op) {
  case T_SHL: l->congruent[t] = times(l, scale, l->congruent[a]); break;
  case T_ASHR: l->congruent[t] = l->twos[t] = quotient(l, as_signed(l, a), scale); break;
  case T_LSHR:
  case T_UDIV: set_natural(l, t, quotient(l, as_natural(l, a), scale)); break;
  case T_UREM: set_natural(l, t, modulo(l, as_natural(l, a), scale)); break;
  case T_SHIFTS_OUT: set_truth(l, t, Z3_mk_gt(l->z3, modulo(l, l->congruent[a], scale), number(l, 0))); break;
  default: set_truth(l, t, Z3_mk_not(l->z3, fits(l, times(l, scale, as_number(l, a, is_signed)), bits, is_signed)));
  }
  return true;
}

static void set_wraps(Linear *l, Term t, const TermNode *node) {
  bool is_signed = node->op != T_UADD_WRAPS && node->op != T_UMUL_WRAPS;
  Z3_ast a = as_number(l, node->operands[0], is_signed), b = as_number(l, node->operands[1], is_signed), exact;
  if (node->op == T_UMUL_WRAPS || node->op == T_SMUL_WRAPS)
    exact = product(l, node, a, b);
  else
    exact = node->op == T_SSUB_WRAPS ? minus(l, a, b) : plus(l, a, b);
  set_truth(l, t, Z3_mk_not(l->z3, fits(l, exact, term_bits(l->terms, node->operands[0]), is_signed)));
}

static void set_constant(Linear *l, Term t, const TermNode *node) {
  l->natural[t] = number(l, node->value);
  l->congruent[t] = l->twos[t] =
      bits_negative(node->value, node->bits) ? minus(l, l->natural[t], power(l, node->bits)) : l->natural[t];
}

static void set_choice(Linear *l, Term t, const TermNode *node) {
  Z3_ast condition = as_truth(l, node->operands[0]);
  Term a = node->operands[1], b = node->operands[2];
  if (node->bits == 1)
    set_truth(l, t, Z3_mk_ite(l->z3, condition, as_truth(l, a), as_truth(l, b)));
  else
    set_natural(l, t, Z3_mk_ite(l->z3, condition, as_natural(l, a), as_natural(l, b)));
}

static void translate_term(Linear *l, Term t) {
  const TermNode *node = term_node(l->terms, t);
  Term a = node->operands[0], b = node->operands[1];
  switch (node->op) {
  case T_CONSTANT: set_constant(l, t, node); break;
  case T_NOT:
    if (node->bits == 1)
      set_truth(l, t, Z3_mk_not(l->z3, as_truth(l, a)));
    else
      l->congruent[t] = minus(l, Z3_mk_int(l->z3, -1, l->integer), l->congruent[a]);
    break;
  case T_ZEXT:
    l->twos[t] = as_natural(l, a);
    set_natural(l, t, l->twos[t]);
    break;
  case T_SEXT:
    l->congruent[t] = l->twos[t] = as_signed(l, a);
    l->natural[t] = Z3_mk_ite(l->z3, Z3_mk_lt(l->z3, l->twos[t], number(l, 0)),
                              plus(l, l->twos[t], power(l, node->bits)), l->twos[t]);
    break;
  case T_TRUNC: l->congruent[t] = l->congruent[a]; break;
  case T_ITE: set_choice(l, t, node); break;
  case T_AND:
  case T_OR:
  case T_XOR: (node->bits == 1 ? set_logical : set_bitwise)(l, t, node); break;
  case T_ADD: l->congruent[t] = plus(l, l->congruent[a], l->congruent[b]); break;
  case T_SUB:
  case T_DISTANCE: l->congruent[t] = minus(l, l->congruent[a], l->congruent[b]); break;
  case T_MUL: l->congruent[t] = product(l, node, l->congruent[a], l->congruent[b]); break;
  case T_EQ: set_truth(l, t, Z3_mk_eq(l->z3, as_natural(l, a), as_natural(l, b))); break;
  case T_ULT:
  case T_SLT: {
    Z3_ast lesser = as_number(l, a, node->op == T_SLT);
    set_truth(l, t, Z3_mk_lt(l->z3, lesser, as_number(l, b, node->op == T_SLT)));
    break;
  }
  case T_UADD_WRAPS:
  case T_SADD_WRAPS:
  case T_SSUB_WRAPS:
  case T_UMUL_WRAPS:
  case T_SMUL_WRAPS: set_wraps(l, t, node); break;
  case T_SHL:
  case T_LSHR:
  case T_ASHR:
  case T_UDIV:
  case T_UREM:
  case T_USHL_WRAPS:
  case T_SSHL_WRAPS:
  case T_SHIFTS_OUT:
    if (!set_scaled(l, t, node))
      set_unknown(l, t);
    break;
  default: set_unknown(l, t);
  }
}

Z3_ast translate_to_arithmetic(Z3_context z3, const Terms *terms, Term formula, bool *is_exact) {
  size_t size = (size_t)formula + 1;
  Z3_ast *tables = NEW(Z3_ast, 4 * size);
  Linear l = {z3, terms, Z3_mk_int_sort(z3), tables, tables + size, tables + 2 * size, tables + 3 * size, {0}, true};
  IdList order = {0};
  terms_under(terms, formula, &order);
  VEC_EACH (t, &order)
    translate_term(&l, *t);
  vec_push(&l.facts, as_truth(&l, formula));
  Z3_ast all = Z3_mk_and(z3, l.facts.count, l.facts.items);
  *is_exact = l.is_exact;
  vec_free(&order);
  vec_free(&l.facts);
  free((void *)tables);
  return all;
}
