// Chooses the lemmas by which a term keeps its low bits when the wrapping inside it is taken out.
#include "smt/widths/script.h"

IntTerm unwrapped(Script *s, IntTerm t, IntTerm k) {
  Formulas *f = s->f;
  const IntNode *node = int_node(f, t);
  IntTerm x = node->of[0], y = node->of[1], plain = map_get(&s->unwrapped, key_pair(t, k)), zero = int_numeral(f, 0), u,
          v;
  if (plain || script_is_full(s))
    return plain ? plain : t;
  switch (node->op) {
  case INT_LOW:
  case INT_SIGNED:
    INSTANTIATE(s, LOWS, x, k, y);
    plain = int_ite(f, int_at_most(f, k, y), unwrapped(s, x, k), t);
    break;
  case INT_ITE: plain = int_ite(f, x, unwrapped(s, y, k), unwrapped(s, node->of[2], k)); break;
  case INT_POW2: plain = unwrapped(s, int_make(f, INT_SHL, int_numeral(f, 1), x), k); break;
  case INT_SHL:
    u = unwrapped(s, x, k);
    INSTANTIATE(s, CONGRUENT_SHIFT, x, u, y, k);
    script_define(s, int_low(f, zero, k));
    plain = int_ite(f, int_less(f, y, k), int_make(f, INT_SHL, u, y), zero);
    break;
  case INT_ADD:
  case INT_SUBTRACT:
  case INT_MULTIPLY:
  case INT_BIT_AND:
  case INT_BIT_OR:
  case INT_BIT_XOR:
    u = unwrapped(s, x, k);
    v = unwrapped(s, y, k);
    plain = int_make(f, node->op, u, v);
    if (plain == t)
      break;
    if (node->op == INT_ADD || node->op == INT_SUBTRACT)
      INSTANTIATE(s, CONGRUENT_SUM, x, y, u, v, k);
    else if (node->op == INT_MULTIPLY)
      INSTANTIATE(s, CONGRUENT_PRODUCT, x, y, u, v, k);
    else
      INSTANTIATE(s, CONGRUENT_BITS, x, y, u, v, k);
    break;
  default: plain = t;
  }
  map_put(&s->unwrapped, key_pair(t, k), plain);
  return plain;
}

void add_congruences(Script *s) {
  for (uint32_t i = 0, count = s->terms.count; i < count; i++) {
    const IntNode *node = int_node(s->f, s->terms.items[i]);
    OnesRun run;
    if (node->op == INT_LOW || node->op == INT_SIGNED)
      script_define(s, int_low(s->f, unwrapped(s, node->of[0], node->of[1]), node->of[1]));
    else if (node->op == INT_BIT_AND && (s->uses & USE_PAIRS) && looks_like_run(s->f, node->of[1], &run) && run.end)
      script_define(s, int_low(s->f, unwrapped(s, node->of[0], run.end), run.end));
  }
}
