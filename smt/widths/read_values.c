// Types, constants, attributes and operands. Once the reader has given up, these return harmless stand-ins.
#include "smt/widths/encoder.h"

enum { POINTER_STAND_IN_BITS = 64 };

void int_give_up(IntReader *r, const char *why) {
  const Token *at = r->at < r->end ? r->at : r->end - 1;
  if (!r->pair->obstacle)
    r->pair->obstacle = why ? format_string("line %u: %s", at->line, why)
                            : format_string("line %u: `%.*s` is not modelled at symbolic widths", at->line,
                                            token_length(at), at->start);
  r->at = r->end;
}

const Token *int_next(IntReader *r) {
  if (r->at < r->end)
    return r->at++;
  int_give_up(r, NULL);
  return r->end - 1;
}

bool int_accept(IntReader *r, const char *word) {
  bool found = r->at < r->end && token_is(r->at, word);
  r->at += found;
  return found;
}

void int_expect(IntReader *r, const char *word) {
  if (!int_accept(r, word))
    int_give_up(r, NULL);
}

void int_require(IntReader *r, IntTerm for_validity) { r->pair->valid = int_and(r->f, r->pair->valid, for_validity); }

void int_undefined_if(IntReader *r, IntTerm condition) {
  r->undefined = int_or(r->f, r->undefined, int_and(r->f, r->reached, condition));
}

// Adds to `defined` what it takes for the expression to have a value.
static IntTerm translate(IntPair *pair, WidthExpr e, IntTerm *defined) {
  Formulas *f = &pair->f;
  const WidthNode *node = width_node(&pair->generic->nodes, e);
  if (node->op == WIDTH_OR) {
    IntTerm left_defined = int_truth(f, true), right_defined = left_defined,
            left = translate(pair, node->left, &left_defined), right = translate(pair, node->right, &right_defined);
    return int_or(f, int_and(f, left_defined, left), int_and(f, right_defined, right));
  }
  IntTerm a = node->left ? translate(pair, node->left, defined) : 0,
          b = node->right ? translate(pair, node->right, defined) : 0, zero = int_numeral(f, 0);
  switch (node->op) {
  case WIDTH_NUMBER: return int_numeral(f, node->number);
  case WIDTH_LETTER: return pair->letters[node->number - 'A'];
  case WIDTH_ADD: return int_add(f, a, b);
  case WIDTH_SUBTRACT: return int_subtract(f, a, b);
  case WIDTH_MULTIPLY:
    if (a == int_numeral(f, 2) || b == int_numeral(f, 2))
      return a == int_numeral(f, 2) ? int_add(f, b, b) : int_add(f, a, a);
    return a == int_numeral(f, 1) ? b : int_make(f, INT_MULTIPLY, a, b);
  case WIDTH_DIVIDE:
  case WIDTH_REMAINDER:
    *defined = int_and(f, *defined, int_differ(f, b, zero));
    return node->op == WIDTH_DIVIDE ? int_make(f, INT_QUOTIENT, a, b) : int_remainder(f, a, b);
  case WIDTH_POWER: *defined = int_and(f, *defined, int_at_most(f, zero, a)); return int_pow2(f, a);
  case WIDTH_LESS: return int_less(f, a, b);
  case WIDTH_EQUAL: return int_equal(f, a, b);
  case WIDTH_NOT: return int_not(f, a);
  case WIDTH_AND: return int_and(f, a, b);
  case WIDTH_OR: break;
  }
  UNREACHABLE();
}

void int_pair_begin(IntPair *pair, const Generic *generic, const Items *items) {
  *pair = (IntPair){.generic = generic, .items = items};
  Formulas *f = &pair->f;
  pair->given = pair->valid = int_truth(f, true);
  for (const char *name = generic->names; *name; name++) {
    IntTerm letter = pair->letters[*name - 'A'] = int_fresh(f, INT_VARIABLE);
    pair->given = int_and(f, pair->given, int_less(f, int_numeral(f, 0), letter));
  }
  VEC_EACH (constraint, &generic->constraints) {
    IntTerm holds = translate(pair, constraint->value, &pair->given);
    pair->given = int_and(f, pair->given, holds);
  }
}

void int_pair_free(IntPair *pair) {
  pool_free(&pair->f);
  vec_free(&pair->widths);
  vec_free(&pair->arguments);
  free(pair->obstacle);
}

static IntTerm read_expression(IntReader *r, TokenKind kind) {
  if (r->at < r->end && r->at->kind == kind)
    return translate(r->pair, r->at++->value, &r->pair->valid);
  int_give_up(r, NULL);
  return int_numeral(r->f, 1);
}

IntTerm int_read_constant(IntReader *r) { return read_expression(r, TOKEN_CONSTANT); }

static IntTerm read_width(IntReader *r) {
  IntTerm width = read_expression(r, TOKEN_TYPE);
  int_require(r, int_less(r->f, int_numeral(r->f, 0), width));
  if (width != int_numeral(r->f, 1))
    id_list_add_once(&r->pair->widths, width);
  return width;
}

IntType int_read_type(IntReader *r) {
  IntType type = {INT_SCALAR, 1, int_numeral(r->f, POINTER_STAND_IN_BITS)};
  SignedBits lanes;
  if (int_accept(r, "void")) {
    type = (IntType){INT_VOID, 0, type.width};
  } else if (int_accept(r, "ptr")) {
    type.kind = INT_POINTER;
  } else if (int_accept(r, "{")) {
    type = (IntType){INT_OVERFLOW_PAIR, 2, read_width(r)};
    int_expect(r, ",");
    int_expect(r, "i1");
    int_expect(r, "}");
  } else if (int_accept(r, "<")) {
    if (int_is_small(r->f, int_read_constant(r), &lanes) && lanes > 0 && lanes <= MAX_INT_LANES)
      type = (IntType){INT_VECTOR, (unsigned)lanes, 0};
    else
      int_give_up(r, "only vectors of 1 to 8 lanes are modelled at symbolic widths");
    int_expect(r, "x");
    type.width = read_width(r);
    int_expect(r, ">");
  } else {
    type.width = read_width(r);
  }
  return type;
}

void int_require_same_type(IntReader *r, IntType a, IntType b) {
  if (a.kind != b.kind || a.lanes != b.lanes)
    int_give_up(r, "the types do not agree");
  int_require(r, int_equal(r->f, a.width, b.width));
}

IntAttributes int_read_attributes(IntReader *r) {
  for (IntAttributes attributes = {0};;) {
    if (int_accept(r, "noundef")) {
      attributes.noundef = true;
    } else if (!attributes.range_start && int_accept(r, "range")) {
      int_expect(r, "(");
      attributes.range_width = read_width(r);
      attributes.range_start = int_read_constant(r);
      int_expect(r, ",");
      attributes.range_end = int_read_constant(r);
      int_expect(r, ")");
    } else if (int_accept(r, "zeroext") || int_accept(r, "signext")) {
      attributes.extension = token_is(r->at - 1, "zeroext") ? EXTENDS_ZERO : EXTENDS_SIGN;
    } else {
      return attributes;
    }
  }
}

IntValue int_apply_attributes(IntReader *r, IntAttributes attributes, IntValue value) {
  Formulas *f = r->f;
  for (IntLane *lane = value.lanes; lane < value.lanes + value.type.lanes; lane++) {
    if (attributes.range_start) {
      IntTerm start = int_wrapped(f, attributes.range_start, value.type.width),
              end = int_wrapped(f, attributes.range_end, value.type.width), above = int_at_most(f, start, lane->value),
              below = int_less(f, lane->value, end),
              inside = int_ite(f, int_less(f, end, start), int_or(f, above, below), int_and(f, above, below));
      int_require(r, int_equal(f, attributes.range_width, value.type.width));
      int_require(r, int_or(f, int_differ(f, start, end), int_equal(f, start, int_numeral(f, 0))));
      lane->poison = int_or(f, lane->poison, int_not(f, inside));
    }
    if (attributes.noundef)
      int_undefined_if(r, lane->poison);
  }
  return value;
}

static IntValue filled(IntType type, IntLane lane) {
  IntValue value = {.type = type};
  for (size_t i = 0; i < MAX_INT_LANES; i++)
    value.lanes[i] = lane;
  return value;
}

IntValue int_unknown_value(IntReader *r, IntType type) {
  Formulas *f = r->f;
  IntValue value = filled(type, (IntLane){int_numeral(f, 0), int_truth(f, true)});
  for (unsigned i = 0; i < type.lanes; i++) {
    IntTerm x = int_fresh(f, INT_VARIABLE),
            width = type.kind == INT_OVERFLOW_PAIR && i ? int_numeral(f, 1) : type.width;
    value.lanes[i] = (IntLane){x, int_fresh(f, INT_PROPOSITION)};
    IntTerm fits = int_and(f, int_at_most(f, int_numeral(f, 0), x), int_less(f, x, int_pow2(f, width)));
    // At a width that is none, this must not make the constraint false and so hide that the IR is invalid.
    r->pair->given = int_and(f, r->pair->given, int_or(f, int_less(f, width, int_numeral(f, 1)), fits));
  }
  return value;
}

IntValue int_pick(IntReader *r, IntTerm condition, const IntValue *a, const IntValue *b) {
  IntValue picked = *a;
  for (unsigned i = 0; i < a->type.lanes; i++)
    picked.lanes[i] = (IntLane){int_ite(r->f, condition, a->lanes[i].value, b->lanes[i].value),
                                int_ite(r->f, condition, a->lanes[i].poison, b->lanes[i].poison)};
  return picked;
}

static IntLane read_element(IntReader *r, IntType vector) {
  IntValue element = int_read_typed_value(r);
  int_require_same_type(r, element.type, (IntType){INT_SCALAR, 1, vector.width});
  return element.lanes[0];
}

static IntValue read_vector(IntReader *r, IntType type) {
  bool is_splat = int_accept(r, "splat");
  int_expect(r, is_splat ? "(" : "<");
  IntValue value = filled(type, read_element(r, type));
  for (unsigned i = 1; i < type.lanes && !is_splat; i++) {
    int_expect(r, ",");
    value.lanes[i] = read_element(r, type);
  }
  int_expect(r, is_splat ? ")" : ">");
  return value;
}

static IntTerm boolean(IntReader *r, bool value, IntType type) {
  int_require(r, int_equal(r->f, type.width, int_numeral(r->f, 1)));
  return int_numeral(r->f, value);
}

IntValue int_read_value(IntReader *r, IntType type) {
  Formulas *f = r->f;
  IntLane lane = {int_numeral(f, 0), int_truth(f, false)};
  for (uint32_t i = 0; i < r->names.count && r->at < r->end; i++) {
    if (!tokens_equal(r->names.items[i], r->at))
      continue;
    int_next(r);
    IntValue value = r->values.items[i];
    int_require_same_type(r, value.type, type);
    value.type = type;
    return value;
  }
  if (int_accept(r, "poison"))
    lane.poison = int_truth(f, true);
  else if (type.kind != INT_POINTER && int_accept(r, "zeroinitializer"))
    return filled(type, lane);
  else if (type.kind == INT_VECTOR)
    return read_vector(r, type);
  else if (type.kind != INT_SCALAR)
    int_give_up(r, NULL);
  else if (int_accept(r, "true") || int_accept(r, "false"))
    lane.value = boolean(r, token_is(r->at - 1, "true"), type);
  else
    lane.value = int_wrapped(f, int_read_constant(r), type.width);
  return filled(type, lane);
}

IntValue int_read_typed_value(IntReader *r) { return int_read_value(r, int_read_type(r)); }
