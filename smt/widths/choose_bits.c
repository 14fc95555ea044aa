// Chooses the lemmas about single bits. Two values that differ do so at some position, so each equation gives one
// position, and each equation is then followed down to the inputs at all of them.
#include "smt/widths/script.h"

enum { MAX_POSITIONS = 24 };

typedef struct {
  Script *s;
  IdList compared, positions, reached; // `reached`: the positions at which inputs are read
  Map followed, is_bitwise;
} Bitwise;

static void bound_bit(Script *s, IntTerm t, IntTerm position, IntTerm k) {
  INSTANTIATE(s, BIT_BOUND, t, position, k);
  script_define(s, int_pow2(s->f, k));
}

static void follow(Bitwise *b, IntTerm t, IntTerm position);

// A low bit of a sum or a product may be that of something plainer.
static void follow_low_bits(Bitwise *b, IntTerm t, IntTerm position) {
  Script *s = b->s;
  VEC_EACH (width, s->widths) {
    IntTerm plain = unwrapped(s, t, *width);
    if (plain == t)
      continue;
    INSTANTIATE(s, BIT_LOW, t, position, *width);
    INSTANTIATE(s, BIT_LOW, plain, position, *width);
    if (int_op(s->f, plain) != int_op(s->f, t))
      follow(b, plain, position);
  }
}

static void follow_leaf(Bitwise *b, IntTerm t, IntTerm position) {
  Script *s = b->s;
  SignedBits value;
  OnesRun run;
  if (int_is_small(s->f, t, &value)) {
    script_state_bit(s, t, position);
  } else if (looks_like_run(s->f, t, &run)) {
    INSTANTIATE(s, BIT_MASK, t, position, run.first, run.end ? run.end : run.first);
    script_define(s, int_pow2(s->f, run.first));
    script_define(s, int_pow2(s->f, run.end ? run.end : run.first));
  } else {
    id_list_add_once(&b->reached, position);
    if (s->uses & USE_CONGRUENCE)
      follow_low_bits(b, t, position);
    VEC_EACH (width, s->widths)
      bound_bit(s, t, position, *width);
    bound_bit(s, t, position, int_numeral(s->f, 0));
  }
}

static void follow(Bitwise *b, IntTerm t, IntTerm position) {
  Script *s = b->s;
  const IntNode *node = int_node(s->f, t);
  IntTerm x = node->of[0], y = node->of[1];
  if (script_is_full(s) || !map_add(&b->followed, key_pair(t, position)))
    return;
  switch (node->op) {
  case INT_ITE:
    follow(b, y, position);
    follow(b, node->of[2], position);
    break;
  case INT_BIT_AND:
  case INT_BIT_OR:
  case INT_BIT_XOR:
    INSTANTIATE(s, BIT_AND, x, y, position);
    follow(b, x, position);
    follow(b, y, position);
    break;
  case INT_LOW:
  case INT_SIGNED:
    INSTANTIATE(s, BIT_LOW, x, position, y);
    follow(b, x, position);
    if (node->op == INT_SIGNED)
      follow(b, x, int_less_one(s->f, y));
    break;
  case INT_SHL:
  case INT_SHR:
    INSTANTIATE(s, BIT_SHIFT, x, position, y);
    follow(b, x, int_make(s->f, node->op == INT_SHL ? INT_SUBTRACT : INT_ADD, position, y));
    break;
  default: follow_leaf(b, t, position);
  }
}

static void compare(Bitwise *b, IntTerm x, IntTerm y) {
  if (!map_get(&b->is_bitwise, x) && !map_get(&b->is_bitwise, y))
    return;
  INSTANTIATE(b->s, BIT_DIFFERS, x, y);
  id_list_add_once(&b->compared, x);
  id_list_add_once(&b->compared, y);
  id_list_add_once(&b->positions, int_make(b->s->f, INT_WITNESS, x, y));
}

// To be below a power of two is to have no bit above it.
static void compare_with_bound(Bitwise *b, IntTerm x, IntTerm bound) {
  OnesRun run;
  if (looks_like_run(b->s->f, bound, &run) && run.end)
    compare(b, x, int_low(b->s->f, x, run.first == int_numeral(b->s->f, 0) ? run.end : run.first));
}

static void find_positions(Bitwise *b, IntTerm t) {
  Formulas *f = b->s->f;
  const IntNode *node = int_node(f, t);
  IntTerm x = node->of[0], y = node->of[1];
  bool is_deep = b->s->uses & USE_PAIRS;
  switch (node->op) {
  case INT_EQUAL: compare(b, x, y); break;
  case INT_LESS:
    if (is_deep) {
      compare_with_bound(b, x, y);
      compare_with_bound(b, y, x);
    }
    break;
  case INT_SIGNED:
    id_list_add_once(&b->positions, int_less_one(f, y));
    bound_bit(b->s, int_low(f, x, y), int_less_one(f, y), int_less_one(f, y));
    follow(b, int_low(f, x, y), int_less_one(f, y));
    break;
  case INT_ADD: // without a carry it is an or
    if (is_deep && map_get(&b->is_bitwise, x) && map_get(&b->is_bitwise, y)) {
      map_add(&b->is_bitwise, int_make(f, INT_BIT_AND, x, y));
      compare(b, int_make(f, INT_BIT_AND, x, y), int_numeral(f, 0));
    }
    break;
  default: break;
  }
}

static bool is_bitwise(const Bitwise *b, const IntNode *node) {
  switch (node->op) {
  case INT_ITE: return map_get(&b->is_bitwise, node->of[1]) || map_get(&b->is_bitwise, node->of[2]);
  case INT_LOW:
  case INT_SIGNED: return int_op(b->s->f, node->of[0]) == INT_VARIABLE || map_get(&b->is_bitwise, node->of[0]);
  case INT_SHL:
  case INT_SHR:
  case INT_BIT_AND:
  case INT_BIT_OR:
  case INT_BIT_XOR: return true;
  default: return false;
  }
}

static void follow_all(Bitwise *b, const IdList *positions) {
  for (uint32_t i = 0, count = MIN(positions->count, MAX_POSITIONS); i < count; i++)
    VEC_EACH (t, &b->compared)
      follow(b, *t, positions->items[i]);
}

void add_bits(Script *s, uint32_t formula_terms) {
  Bitwise b = {.s = s};
  for (uint32_t i = 0; i < formula_terms; i++) {
    if (is_bitwise(&b, int_node(s->f, s->terms.items[i])))
      map_add(&b.is_bitwise, s->terms.items[i]);
    find_positions(&b, s->terms.items[i]);
  }
  follow_all(&b, &b.positions);
  if (s->uses & USE_PAIRS) // a shift moves a position, and what is known of an input may be needed there
    follow_all(&b, &b.reached);
  vec_free(&b.compared);
  vec_free(&b.positions);
  vec_free(&b.reached);
  map_free(&b.followed);
  map_free(&b.is_bitwise);
}
