#include "smt/rules/expression.h"

#include <ctype.h>
#include <math.h>

enum { MAX_NODES = 400, MAX_EXPONENT = 4096, EXACT_BITS = 120 };

typedef struct {
  WidthNodes *nodes;
  const char *at;
  WidthExpr type;
  unsigned size; // bounds the depth of every recursion over the result
  bool any_case, malformed;
} Parser;

static WidthExpr add_node(Parser *p, WidthNode node) {
  p->malformed |= ++p->size > MAX_NODES;
  node.letters |= (node.left ? width_node(p->nodes, node.left)->letters : 0) |
                  (node.right ? width_node(p->nodes, node.right)->letters : 0);
  vec_push(p->nodes, node);
  return p->nodes->count;
}

static WidthExpr make(Parser *p, WidthOp op, WidthExpr left, WidthExpr right) {
  return add_node(p, (WidthNode){.op = op, .left = left, .right = right});
}
static WidthExpr number(Parser *p, Bits value) { return add_node(p, (WidthNode){.op = WIDTH_NUMBER, .number = value}); }
static WidthExpr negate(Parser *p, WidthExpr e) { return make(p, WIDTH_SUBTRACT, number(p, 0), e); }
static WidthExpr less_one(Parser *p, WidthExpr e) { return make(p, WIDTH_SUBTRACT, e, number(p, 1)); }
static WidthExpr power(Parser *p, WidthExpr e) { return make(p, WIDTH_POWER, e, 0); }

static bool continues_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$'; }
static const char *skip_blanks(const char *at) { return at + strspn(at, " \t\r"); }

static bool accept(Parser *p, const char *token) {
  const char *at = skip_blanks(p->at);
  size_t length = strlen(token);
  if (p->malformed || strncasecmp(at, token, length) != 0 ||
      (isalpha((unsigned char)*token) && continues_word(at[length])))
    return false;
  p->at = at + length;
  return true;
}

static bool at_letter(const Parser *p) {
  return (p->any_case ? isalpha((unsigned char)*p->at) : isupper((unsigned char)*p->at)) && !continues_word(p->at[1]);
}

static WidthExpr letter(Parser *p) {
  char name = (char)toupper((unsigned char)*p->at++);
  return add_node(p, (WidthNode){.op = WIDTH_LETTER, .letters = letter_bit(name), .number = (Bits)name});
}

static WidthExpr digits(Parser *p) {
  Bits value = 0;
  for (; isdigit((unsigned char)*p->at); p->at++)
    p->malformed |=
        __builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, (Bits)(*p->at - '0'), &value);
  WidthExpr e = number(p, value);
  if (at_letter(p))
    return make(p, WIDTH_MULTIPLY, e, letter(p));
  p->malformed |= continues_word(*p->at);
  return e;
}

static WidthExpr shifted(Parser *p);

static WidthExpr closed(Parser *p) {
  p->malformed |= ++p->size > MAX_NODES;
  WidthExpr e = shifted(p);
  p->malformed |= !accept(p, ")");
  return e;
}

static WidthExpr named_constant(Parser *p) {
  static const struct {
    const char *name;
    bool of_sign, is_negated, is_mask;
  } constants[] = {{"signbit", true, false, false}, {"smin", true, true, false},  {"smax", true, false, true},
                   {"umax", false, false, true},    {"mask", false, false, true}, {"allones", false, false, true}};
  for (size_t i = 0; i < COUNT_OF(constants); i++) {
    if (!accept(p, constants[i].name))
      continue;
    WidthExpr width = accept(p, "(") ? closed(p) : p->type;
    p->malformed |= !width;
    WidthExpr e = power(p, constants[i].of_sign ? less_one(p, width) : width);
    if (constants[i].is_negated)
      return negate(p, e);
    return constants[i].is_mask ? less_one(p, e) : e;
  }
  p->malformed = true;
  return 0;
}

static WidthExpr atom(Parser *p) {
  p->at = skip_blanks(p->at);
  if (accept(p, "("))
    return closed(p);
  if (at_letter(p))
    return letter(p);
  return isdigit((unsigned char)*p->at) ? digits(p) : named_constant(p);
}

static WidthExpr factor(Parser *p) {
  p->malformed |= ++p->size > MAX_NODES;
  if (accept(p, "-"))
    return negate(p, factor(p));
  if (accept(p, "~"))
    return less_one(p, negate(p, factor(p)));
  WidthExpr e = atom(p);
  if (!accept(p, "^") && !accept(p, "**"))
    return e;
  p->malformed |= width_node(p->nodes, e)->op != WIDTH_NUMBER || width_node(p->nodes, e)->number != 2;
  return power(p, factor(p));
}

// In IR, `1 %x = ...` on one line is the next instruction and no remainder.
static bool accept_remainder(Parser *p) {
  const char *at = skip_blanks(p->at);
  return (p->any_case || at == p->at || (*at && !continues_word(at[1]) && at[1] != '"')) && accept(p, "%");
}

static WidthExpr product(Parser *p) {
  for (WidthExpr e = factor(p);;) {
    if (accept(p, "*"))
      e = make(p, WIDTH_MULTIPLY, e, factor(p));
    else if (!starts_with(skip_blanks(p->at), "/*") && accept(p, "/"))
      e = make(p, WIDTH_DIVIDE, e, factor(p));
    else if (accept_remainder(p))
      e = make(p, WIDTH_REMAINDER, e, factor(p));
    else
      return e;
  }
}

static WidthExpr sum(Parser *p) {
  WidthExpr e = product(p);
  for (bool plus; (plus = accept(p, "+")) || accept(p, "-");)
    e = make(p, plus ? WIDTH_ADD : WIDTH_SUBTRACT, e, product(p));
  return e;
}

static WidthExpr shifted(Parser *p) {
  WidthExpr e = sum(p);
  while (accept(p, "<<"))
    e = make(p, WIDTH_MULTIPLY, e, power(p, sum(p)));
  return e;
}

static WidthExpr conjoin(Parser *p, WidthExpr all, WidthExpr next) {
  return all ? make(p, WIDTH_AND, all, next) : next;
}

static WidthExpr chain_of_comparisons(Parser *p) {
  static const struct {
    const char *token;
    WidthOp op;
    bool swaps, negates;
  } relations[] = {{"<=", WIDTH_LESS, true, true},   {">=", WIDTH_LESS, false, true}, {"==", WIDTH_EQUAL, false, false},
                   {"!=", WIDTH_EQUAL, false, true}, {"<", WIDTH_LESS, false, false}, {">", WIDTH_LESS, true, false},
                   {"=", WIDTH_EQUAL, false, false}};
  for (WidthExpr all = 0, left = shifted(p);;) {
    size_t i = 0;
    while (i < COUNT_OF(relations) && !accept(p, relations[i].token))
      i++;
    if (i == COUNT_OF(relations)) {
      p->malformed |= !all;
      return all;
    }
    WidthExpr right = shifted(p),
              holds = make(p, relations[i].op, relations[i].swaps ? right : left, relations[i].swaps ? left : right);
    all = conjoin(p, all, relations[i].negates ? make(p, WIDTH_NOT, holds, 0) : holds);
    left = right;
  }
}

// As in C, && binds more tightly than ||. A comma binds least.
static WidthExpr alternatives(Parser *p) {
  WidthExpr any = 0;
  do {
    WidthExpr all = 0;
    do
      all = conjoin(p, all, chain_of_comparisons(p));
    while (accept(p, "&&") || accept(p, "and"));
    any = any ? make(p, WIDTH_OR, any, all) : all;
  } while (accept(p, "||") || accept(p, "or"));
  return any;
}

static WidthExpr finish(const Parser *p, WidthExpr e, const char **at) {
  *at = p->at;
  return p->malformed ? 0 : e;
}

WidthExpr width_parse_type(WidthNodes *nodes, const char **at) {
  Parser p = {.nodes = nodes, .at = *at};
  WidthExpr e = **at == '(' || at_letter(&p) || isdigit((unsigned char)**at) ? atom(&p) : 0;
  return finish(&p, e, at);
}

WidthExpr width_parse_constant(WidthNodes *nodes, const char **at, WidthExpr type) {
  Parser p = {.nodes = nodes, .at = *at, .type = type};
  return finish(&p, shifted(&p), at);
}

WidthExpr width_parse_constraint(WidthNodes *nodes, const char **at) {
  Parser p = {.nodes = nodes, .at = *at, .any_case = true};
  WidthExpr all = 0;
  do
    all = conjoin(&p, all, alternatives(&p));
  while (accept(&p, ","));
  p.at = skip_blanks(p.at);
  p.malformed |= !strchr("\n;", *p.at);
  return finish(&p, all, at);
}

bool width_is_exact(WidthValue value) { return fabsl(value.size) < ldexpl(1, EXACT_BITS); }

static WidthValue exactly(SignedBits value) { return (WidthValue){(Bits)value, (long double)value, false}; }

// Where large terms cancel, the low bits know better than the rough size.
static WidthValue settled(Bits low, long double size) {
  WidthValue value = {low, size, false};
  return width_is_exact(value) ? exactly((SignedBits)low) : value;
}

// Fails unless it is below 2^128, as mask(128) is.
static bool magnitude_of(WidthValue value, Bits *magnitude) {
  *magnitude = value.size < 0 ? -value.low : value.low;
  return width_is_exact((WidthValue){.size = fabsl(value.size) - (long double)*magnitude});
}

static WidthValue divide(WidthOp op, WidthValue a, WidthValue b) {
  Bits x, y;
  if (!magnitude_of(a, &x) || !magnitude_of(b, &y) || !y)
    return (WidthValue){.undefined = true};
  Bits result = op == WIDTH_DIVIDE ? x / y : x % y;
  bool is_negative = (a.size < 0) != (op == WIDTH_DIVIDE && b.size < 0);
  return is_negative ? settled(-result, -(long double)result) : settled(result, (long double)result);
}

static WidthValue apply(WidthOp op, WidthValue a, WidthValue b) {
  static const WidthValue undefined = {.undefined = true};
  switch (op) {
  case WIDTH_ADD: return settled(a.low + b.low, a.size + b.size);
  case WIDTH_SUBTRACT: return settled(a.low - b.low, a.size - b.size);
  case WIDTH_MULTIPLY: return settled(a.low * b.low, a.size * b.size);
  case WIDTH_DIVIDE:
  case WIDTH_REMAINDER: return divide(op, a, b);
  case WIDTH_POWER:
    if (a.size < 0 || a.size > (long double)MAX_EXPONENT)
      return undefined;
    return (WidthValue){a.low < MAX_BITS ? (Bits)1 << a.low : 0, ldexpl(1, (int)a.low), false};
  case WIDTH_LESS: return exactly(apply(WIDTH_SUBTRACT, a, b).size < 0);
  case WIDTH_EQUAL: return exactly(apply(WIDTH_SUBTRACT, a, b).size == 0);
  case WIDTH_NOT: return exactly(!a.low);
  case WIDTH_AND: return exactly(a.low && b.low);
  case WIDTH_OR: return exactly((a.low && !a.undefined) || (b.low && !b.undefined));
  default: UNREACHABLE();
  }
}

WidthValue width_evaluate(const WidthNodes *nodes, WidthExpr e, const char *names, Widths widths) {
  const WidthNode *node = width_node(nodes, e);
  if (node->op == WIDTH_NUMBER)
    return (WidthValue){node->number, (long double)node->number, false};
  if (node->op == WIDTH_LETTER)
    return exactly(widths.of[strchr(names, (char)node->number) - names]);
  WidthValue a = width_evaluate(nodes, node->left, names, widths),
             b = node->right ? width_evaluate(nodes, node->right, names, widths) : a, result = apply(node->op, a, b);
  result.undefined |= node->op != WIDTH_OR && (a.undefined || b.undefined);
  return result;
}
