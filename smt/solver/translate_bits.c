// A shape of bitwise operations and casts, for every width at once. Such operations treat each bit on its own, so the
// formula speaks of a few bits only, whose places are unknown integers: the top bit of each width, which an extension
// copies, and for each equation one more, at which its sides differ if they differ at all.
//
// An equation that holds is only known to hold at those places. So `unsat` holds of real bit-vectors, and `sat` means
// nothing.
#include "smt/solver/translate.h"

typedef struct {
  Z3_context z3;
  const Shape *shape;
  VEC(Z3_ast) places; // first the top bit of each width, by rank
  VEC(Z3_ast) facts;
  Z3_ast *bits; // by node, then by place; false beyond the node's width
} Places;

bool shape_is_bitwise(const Shape *shape) {
  VEC_EACH (node, &shape->nodes)
    if (node->op > T_XOR && node->op != T_EQ)
      return false;
  return true;
}

static Z3_ast *bits_of(const Places *t, unsigned index) { return t->bits + (size_t)index * t->places.count; }
static Z3_ast both(Z3_context z3, Z3_ast a, Z3_ast b) { return Z3_mk_and(z3, 2, (Z3_ast[]){a, b}); }
static Z3_ast is_inside(const Places *t, unsigned place, unsigned width) {
  return Z3_mk_le(t->z3, t->places.items[place], t->places.items[width]);
}

static Z3_symbol numbered(Z3_context z3, const char *prefix, unsigned index) {
  char *name = format_string("%s%u", prefix, index);
  Z3_symbol symbol = Z3_mk_string_symbol(z3, name);
  free(name);
  return symbol;
}

static Z3_ast any_bit(const Places *t, unsigned index, unsigned place) {
  Z3_sort integer = Z3_mk_int_sort(t->z3);
  return Z3_mk_app(t->z3, Z3_mk_func_decl(t->z3, numbered(t->z3, "x", index), 1, &integer, Z3_mk_bool_sort(t->z3)), 1,
                   &t->places.items[place]);
}

static Z3_ast constant_bit(const Places *t, unsigned index, const ShapeNode *node, unsigned place) {
  Z3_context z3 = t->z3;
  if (node->traits & CONSTANT_ZERO)
    return Z3_mk_false(z3);
  if (node->traits & CONSTANT_UNKNOWN)
    return any_bit(t, index, place);
  if (node->traits & CONSTANT_NEGATIVE)
    return Z3_mk_implies(z3, Z3_mk_lt(z3, t->places.items[place], t->places.items[node->length]),
                         any_bit(t, index, place));
  return both(z3, is_inside(t, place, node->length), node->length ? any_bit(t, index, place) : Z3_mk_true(z3));
}

static Z3_ast agree_everywhere(const Places *t, const Z3_ast *a, const Z3_ast *b) {
  Z3_ast agree = Z3_mk_true(t->z3);
  for (unsigned place = 0; place < t->places.count; place++)
    agree = both(t->z3, agree, Z3_mk_eq(t->z3, a[place], b[place]));
  return agree;
}

static Z3_ast translate_bit(const Places *t, unsigned index, unsigned place) {
  Z3_context z3 = t->z3;
  const ShapeNode *node = &t->shape->nodes.items[index - 1];
  const Z3_ast *a = bits_of(t, node->operands[0]), *b = bits_of(t, node->operands[1]),
               *c = bits_of(t, node->operands[2]);
  switch (node->op) {
  case T_CONSTANT: return constant_bit(t, index, node, place);
  case T_SYMBOL: return any_bit(t, index, place);
  case T_NOT: return Z3_mk_not(z3, a[place]);
  case T_ZEXT:
  case T_TRUNC: return a[place];
  case T_SEXT: {
    unsigned from = t->shape->nodes.items[node->operands[0] - 1].width;
    return Z3_mk_ite(z3, is_inside(t, place, from), a[place], a[from]);
  }
  case T_ITE: return Z3_mk_ite(z3, a[0], b[place], c[place]);
  case T_AND: return both(z3, a[place], b[place]);
  case T_OR: return Z3_mk_or(z3, 2, (Z3_ast[]){a[place], b[place]});
  case T_XOR: return Z3_mk_xor(z3, a[place], b[place]);
  case T_EQ: return agree_everywhere(t, a, b);
  default: UNREACHABLE();
  }
}

static void add_place(Places *t, Z3_ast least) {
  vec_push(&t->places, Z3_mk_const(t->z3, numbered(t->z3, "place", t->places.count), Z3_mk_int_sort(t->z3)));
  vec_push(&t->facts, Z3_mk_ge(t->z3, vec_last(&t->places), least));
}

Z3_ast translate_bit_by_bit(Z3_context z3, const Shape *shape) {
  Places t = {.z3 = z3, .shape = shape};
  Z3_ast zero = Z3_mk_int(z3, 0, Z3_mk_int_sort(z3)), one = Z3_mk_int(z3, 1, Z3_mk_int_sort(z3));
  vec_push(&t.places, zero);
  while (t.places.count < shape->width_count)
    add_place(&t, Z3_mk_add(z3, 2, (Z3_ast[]){vec_last(&t.places), one}));
  VEC_EACH (node, &shape->nodes)
    if (node->op == T_EQ)
      add_place(&t, zero);
  t.bits = NEW(Z3_ast, (shape->nodes.count + 1) * (size_t)t.places.count);
  for (unsigned index = 1; index <= shape->nodes.count; index++)
    for (unsigned place = 0; place < t.places.count; place++)
      bits_of(&t, index)[place] =
          both(z3, is_inside(&t, place, shape->nodes.items[index - 1].width), translate_bit(&t, index, place));
  vec_push(&t.facts, bits_of(&t, shape->nodes.count)[0]);
  Z3_ast formula = Z3_mk_and(z3, t.facts.count, t.facts.items);
  vec_free(&t.places);
  vec_free(&t.facts);
  free((void *)t.bits);
  return formula;
}
