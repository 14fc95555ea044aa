#include "smt/generalize/terms.h"

enum { MAX_TERMS = 5000 };
enum {
  LEAF_ZERO,
  LEAF_ONE,
  LEAF_ALL_ONES,
  LEAF_SIGN_BIT,
  LEAF_SIGNED_MAX,
  LEAF_LETTER
}; // the last has a letter, or two to subtract

static const Opcode binary_ops[] = {OP_ADD, OP_SUB, OP_SHL, OP_LSHR, OP_AND, OP_OR, OP_XOR, OP_MUL, OP_ASHR, OP_UDIV};

static Bits leaf_value(const ConstantTerm *term, const Example *example) {
  unsigned width = example->widths.of[term->letter];
  const Bits leaves[LEAF_LETTER] = {0, 1, ~(Bits)0, bits_sign(width), bits_signed_max(width)};
  if (term->op == OP_ARGUMENT)
    return example->arguments[term->of[0]];
  if (term->of[0] < LEAF_LETTER)
    return leaves[term->of[0]];
  return (Bits)example->widths.of[term->of[0] - LEAF_LETTER] - (term->of[1] ? example->widths.of[term->of[1] - 1] : 0);
}

// Returns whether it has a value.
static bool evaluate(const ConstantTerms *t, ConstantTerm *term, uint32_t i) {
  const Example *example = &t->examples.items[i];
  unsigned width = example->widths.of[term->letter];
  if (term->op == OP_ARGUMENT || term->op == OP_CONSTANT) {
    term->values[i] = leaf_value(term, example) & bits_mask(width);
    return true;
  }
  const ConstantTerm *left = &t->terms.items[term->of[0]], *right = &t->terms.items[term->of[1]];
  Bits a = left->values[i], b = right->values[i], value = 0;
  unsigned from = example->widths.of[left->letter];
  bool is_poison = example_is_in(&left->poison, i) || example_is_in(&right->poison, i) ||
                   (opcode_is_shift(term->op) && b >= width) || (term->op == OP_UDIV && !b);
  switch (is_poison ? OP_POISON : term->op) {
  case OP_ADD: value = a + b; break;
  case OP_SUB: value = a - b; break;
  case OP_MUL: value = a * b; break;
  case OP_UDIV: value = a / b; break;
  case OP_SHL: value = a << b; break;
  case OP_LSHR: value = a >> b; break;
  case OP_ASHR: value = (Bits)(bits_signed(a, width) >> b); break;
  case OP_AND: value = a & b; break;
  case OP_OR: value = a | b; break;
  case OP_XOR: value = a ^ b; break;
  case OP_TRUNC:
  case OP_ZEXT: value = a; break;
  case OP_SEXT: value = (Bits)bits_signed(a, from); break;
  case OP_CTTZ: value = MIN(bits_trailing_zeros(a), width); break;
  case OP_CTLZ: value = width - bits_length(a); break;
  case OP_CTPOP:
    value = (unsigned)(__builtin_popcountll((uint64_t)a) + __builtin_popcountll((uint64_t)(a >> 64)));
    break;
  default: break;
  }
  term->values[i] = value & bits_mask(width);
  return !is_poison;
}

static void evaluate_from(const ConstantTerms *t, ConstantTerm *term, uint32_t first) {
  for (uint32_t i = first; i < t->examples.count; i++)
    example_add(&term->poison, i, !evaluate(t, term, i));
}

void terms_evaluate_from(ConstantTerms *t, uint32_t first_example) {
  VEC_EACH (term, &t->terms)
    evaluate_from(t, term, first_example);
}

static bool counts_bits(Opcode op) { return op == OP_CTPOP || op == OP_CTLZ || op == OP_CTTZ; }

static unsigned weight_of(const ConstantTerms *t, const ConstantTerm *term) {
  enum { ODD = 3 };
  const ConstantTerm *a = &t->terms.items[term->of[0]], *b = &t->terms.items[term->of[1]];
  unsigned weight = 1 + a->weight + (opcode_table[term->op].form == FORM_BINARY ? b->weight : 0);
  weight += term->op == OP_MUL || term->op == OP_UDIV || term->op == OP_CTLZ || term->op == OP_CTTZ;
  return weight + (counts_bits(a->op) || counts_bits(b->op) ? ODD : 0);
}

// With `wanted`, only if it has that value in the original.
static bool add_term(ConstantTerms *t, Opcode op, uint32_t a, uint32_t b, unsigned letter, const Bits *wanted) {
  vec_reserve(&t->terms, t->terms.count + 1);
  ConstantTerm *term = &t->terms.items[t->terms.count];
  bool is_leaf = op == OP_ARGUMENT || op == OP_CONSTANT, is_binary = opcode_table[op].form == FORM_BINARY;
  term->op = op;
  term->of[0] = a;
  term->of[1] = b;
  term->letter = letter;
  term->poison = (ExampleSet){0};
  term->size = is_leaf ? 1 : 1 + t->terms.items[a].size + (is_binary ? t->terms.items[b].size : 0);
  term->weight = is_leaf ? 1 + (b != 0) : weight_of(t, term);
  term->is_constant = is_leaf ? op == OP_CONSTANT : t->terms.items[a].is_constant && t->terms.items[b].is_constant;
  if ((term->is_constant && !is_leaf) || !evaluate(t, term, 0) || (wanted && term->values[0] != *wanted))
    return false;
  evaluate_from(t, term, 1);
  bool is_new = map_add(&t->distinct, hash_bytes(term->values, t->examples.count * sizeof(Bits)) + letter);
  t->terms.count += is_new;
  return is_new;
}

static void add_unary(ConstantTerms *t, uint32_t a, const Slot *wanted) {
  unsigned own = t->terms.items[a].letter;
  const Bits *value = wanted ? &wanted->value : NULL;
  for (unsigned letter = 0; letter < t->pattern->letter_count; letter++) {
    if (wanted && letter != wanted->letter)
      continue;
    if (letter != own)
      add_term(t, letter < own ? OP_TRUNC : OP_ZEXT, a, a, letter, value);
    if (letter > own)
      add_term(t, OP_SEXT, a, a, letter, value);
    for (Opcode op = OP_CTPOP; op <= OP_CTTZ && letter == own && t->terms.items[a].size == 1; op++)
      add_term(t, op, a, a, letter, value);
  }
}

static void add_of_size(ConstantTerms *t, unsigned size, const Slot *wanted) {
  uint32_t count = wanted ? t->small_terms : t->terms.count, limit = t->terms.count + MAX_TERMS;
  for (uint32_t a = 0; a < count; a++)
    if (t->terms.items[a].size + 1 == size)
      add_unary(t, a, wanted);
  for (uint32_t a = 0; a < count && t->terms.count < limit; a++) {
    unsigned letter = t->terms.items[a].letter, rest = size - 1 - t->terms.items[a].size;
    for (uint32_t b = 0; b < count && rest < size && t->terms.items[b].size <= rest; b++)
      if (t->terms.items[b].size == rest && t->terms.items[b].letter == letter && (!wanted || wanted->letter == letter))
        for (size_t i = 0; i < COUNT_OF(binary_ops); i++)
          add_term(t, binary_ops[i], a, b, letter, wanted ? &wanted->value : NULL);
  }
}

void terms_enumerate(ConstantTerms *t) {
  const Pattern *p = t->pattern;
  t->terms.count = 0;
  map_clear(&t->distinct);
  for (uint32_t i = 0; i < t->slots.count; i++)
    add_term(t, OP_ARGUMENT, i, 0, p->slots.items[t->slots.items[i]].letter, NULL);
  for (unsigned letter = 0; letter < p->letter_count; letter++)
    for (uint32_t leaf = 0; leaf < LEAF_LETTER + p->letter_count; leaf++)
      for (uint32_t less = 0; !less || LEAF_LETTER + less <= leaf; less++)
        add_term(t, OP_CONSTANT, leaf, less, letter, NULL);
  for (unsigned size = 2; size <= MAX_TERM_SIZE; size++)
    add_of_size(t, size, NULL);
  t->small_terms = t->terms.count;
}

IdList terms_matching(ConstantTerms *t, const Slot *slot, uint32_t most) {
  IdList found = {0};
  for (uint32_t i = 0, size = MAX_TERM_SIZE; found.count < most; i++) {
    if (i == t->terms.count && size++ == MAX_TERM_SIZE)
      add_of_size(t, size, slot);
    if (i == t->terms.count)
      break;
    const ConstantTerm *term = &t->terms.items[i];
    if (!term->is_constant && term->letter == slot->letter && term->values[0] == slot->value)
      vec_push(&found, i);
  }
  return found;
}

char *term_print(Buffer *out, const ConstantTerms *t, uint32_t index, Map *printed) {
  static const char *const leaves[LEAF_LETTER] = {"0", "1", "-1", "signbit", "smax"};
  const ConstantTerm *term = &t->terms.items[index];
  const Pattern *p = t->pattern;
  if (term->op == OP_ARGUMENT)
    return format_string("%%%s%u", p->prefix, term->of[0] + 1);
  if (term->op == OP_CONSTANT && term->of[1])
    return format_string("%c-%c", p->names[term->of[0] - LEAF_LETTER], p->names[term->of[1] - 1]);
  if (term->op == OP_CONSTANT)
    return term->of[0] < LEAF_LETTER ? copy_string(leaves[term->of[0]])
                                     : format_string("%c", p->names[term->of[0] - LEAF_LETTER]);
  const OpcodeInfo *info = &opcode_table[term->op];
  if (!map_get(printed, index)) {
    char *a = term_print(out, t, term->of[0], printed), *b = term_print(out, t, term->of[1], printed),
         own = p->names[term->letter];
    map_put(printed, index, printed->count + 1);
    buffer_printf(out, "\n  %%%s.%s%u = ", p->prefix, info->spelling, map_get(printed, index));
    if (info->form == FORM_BINARY)
      buffer_printf(out, "%s i%c %s, %s", info->spelling, own, a, b);
    else if (info->form == FORM_CAST)
      buffer_printf(out, "%s i%c %s to i%c", info->spelling, p->names[t->terms.items[term->of[0]].letter], a, own);
    else
      buffer_printf(out, "call i%c @llvm.%s.i%c(i%c %s%s)", own, info->spelling, own, own, a,
                    term->op == OP_CTPOP ? "" : ", i1 false");
    free(a);
    free(b);
  }
  return format_string("%%%s.%s%u", p->prefix, info->spelling, map_get(printed, index));
}

void terms_free_all(ConstantTerms *t) {
  vec_free(&t->slots);
  vec_free(&t->examples);
  vec_free(&t->terms);
  map_free(&t->distinct);
}
