#include "smt/widths/script.h"

void script_define(Script *s, IntTerm t) {
  if (!t || !map_add(&s->defined, t))
    return;
  const IntNode *node = int_node(s->f, t);
  for (size_t i = 0; i < COUNT_OF(node->of); i++)
    script_define(s, node->of[i]);
  int_print_definition(&s->text, s->f, t);
  vec_push(&s->terms, t);
}

void script_instantiate(Script *s, WidthLemma lemma, const IntTerm *arguments, size_t count) {
  REQUIRE(count == strlen(width_lemmas[lemma].parameters));
  if (script_is_full(s) || !map_add(&s->instances, hash_bytes(arguments, count * sizeof *arguments) + lemma))
    return;
  if (map_add(&s->defined, key_pair(1, lemma)))
    width_lemma_print(&s->text, lemma);
  for (size_t i = 0; i < count; i++)
    script_define(s, arguments[i]);
  buffer_printf(&s->text, "(assert (%s", width_lemmas[lemma].name);
  for (size_t i = 0; i < count; i++)
    buffer_printf(&s->text, " t%u", arguments[i]);
  buffer_add(&s->text, "))\n");
}

void script_state_power(Script *s, IntTerm exponent) {
  SignedBits k;
  if (!int_is_small(s->f, exponent, &k) || k < 1 || k > MAX_BITS)
    return;
  buffer_printf(&s->text, "(assert (= (pow2 %d) (* 2 ", (int)k);
  buffer_add_unsigned(&s->text, bits_sign((unsigned)k));
  buffer_add(&s->text, ")))\n");
}

void script_state_bit(Script *s, IntTerm numeral, IntTerm position) {
  SignedBits value;
  REQUIRE(int_is_small(s->f, numeral, &value));
  script_define(s, numeral);
  script_define(s, position);
  Bits ones = (Bits)(value < 0 ? ~value : value);
  buffer_printf(&s->text, "(assert (=> (<= 0 t%u) (= (bit t%u t%u) (xor %s (or false false", position, numeral,
                position, value < 0 ? "true" : "false");
  while (ones) {
    Bits carried = ones + (ones & -ones);
    buffer_printf(&s->text, " (within t%u %u %u)", position, bits_trailing_zeros(ones), bits_trailing_zeros(carried));
    ones &= carried;
  }
  buffer_add(&s->text, ")))))\n");
}

char *script_for(Formulas *f, IntTerm formula, const IdList *widths, unsigned uses) {
  Script s = {.f = f, .widths = widths, .uses = uses};
  buffer_printf(&s.text, "(set-logic QF_UFLIA)\n%s%s", width_declarations, width_definitions);
  script_define(&s, formula);
  buffer_printf(&s.text, "(assert t%u)\n", formula);
  uint32_t formula_terms = s.terms.count;
  if (uses & USE_CONGRUENCE)
    add_congruences(&s);
  if (uses & USE_BITS)
    add_bits(&s, formula_terms);
  add_arithmetic(&s);
  buffer_add(&s.text, "(check-sat)\n");
  vec_free(&s.terms);
  map_free(&s.defined);
  map_free(&s.unwrapped);
  map_free(&s.instances);
  return buffer_release(&s.text);
}
