// The table of terms, and ways to build and walk them.
#include "smt/term/term.h"

void terms_reset(Terms *terms) {
  terms->nodes.count = 0;
  map_clear(&terms->index);
  vec_push(&terms->nodes, (TermNode){.op = TERM_OP_COUNT});
  term_intern(terms, (TermNode){.op = T_CONSTANT, .bits = 1, .value = 0});
  term_intern(terms, (TermNode){.op = T_CONSTANT, .bits = 1, .value = 1});
}

void terms_free(Terms *terms) {
  vec_free(&terms->nodes);
  map_free(&terms->index);
}

Term term_intern(Terms *terms, TermNode node) {
  node.has_undef = node.op == T_SYMBOL && symbol_kind(&node) == ASK_UNDEF;
  node.has_source_choice = node.op == T_SYMBOL && symbol_kind(&node) == ASK_SOURCE_CHOICE;
  for (unsigned i = 0; i < 3; i++) {
    node.has_undef |= term_node(terms, node.operands[i])->has_undef;
    node.has_source_choice |= term_node(terms, node.operands[i])->has_source_choice;
  }
  uint64_t key = hash_bytes(&node, sizeof node);
  for (Term found; (found = map_get(&terms->index, key)); key++)
    if (memcmp(term_node(terms, found), &node, sizeof node) == 0)
      return found;
  vec_push(&terms->nodes, node);
  map_put(&terms->index, key, terms->nodes.count - 1);
  return terms->nodes.count - 1;
}

Term term_constant(Terms *terms, unsigned bits, Bits value) {
  if (bits == 1)
    return term_truth(value & 1);
  return term_intern(terms, (TermNode){.op = T_CONSTANT, .bits = (uint8_t)bits, .value = value & bits_mask(bits)});
}

Term term_apply(Terms *terms, QuestionKind kind, uint32_t index, unsigned bits, Term a, Term b, Term c) {
  return term_intern(
      terms,
      (TermNode){.op = T_SYMBOL, .bits = (uint8_t)bits, .value = (Bits)index << 8 | kind, .operands = {a, b, c}});
}

Term term_binary(Terms *terms, TermOp op, Term a, Term b) {
  REQUIRE(term_bits(terms, a) == term_bits(terms, b));
  return term_make(
      terms,
      (TermNode){.op = (uint8_t)op, .bits = (uint8_t)(op >= T_EQ ? 1 : term_bits(terms, a)), .operands = {a, b}});
}

Term term_not(Terms *terms, Term a) {
  if (a == TERM_FALSE || a == TERM_TRUE)
    return term_truth(a == TERM_FALSE);
  return term_make(terms, (TermNode){.op = T_NOT, .bits = (uint8_t)term_bits(terms, a), .operands = {a}});
}

Term term_ite(Terms *terms, Term condition, Term a, Term b) {
  REQUIRE(term_bits(terms, condition) == 1 && term_bits(terms, a) == term_bits(terms, b));
  return term_make(terms, (TermNode){.op = T_ITE, .bits = (uint8_t)term_bits(terms, a), .operands = {condition, a, b}});
}

Term term_resize(Terms *terms, Term a, unsigned bits, bool is_signed) {
  if (bits == term_bits(terms, a))
    return a;
  TermOp op = bits < term_bits(terms, a) ? T_TRUNC : is_signed ? T_SEXT : T_ZEXT;
  return term_make(terms, (TermNode){.op = (uint8_t)op, .bits = (uint8_t)bits, .operands = {a}});
}

Term term_slice(Terms *terms, Term a, unsigned low, unsigned bits) {
  return term_resize(terms, term_with(terms, T_LSHR, a, low), bits, false);
}

Term term_add_constant(Terms *terms, Term a, Bits offset) {
  if (term_op(terms, a) != T_ADD || !term_is_constant(terms, term_operand(terms, a, 1)))
    return term_with(terms, T_ADD, a, offset);
  return term_with(terms, T_ADD, term_operand(terms, a, 0), offset + term_value(terms, term_operand(terms, a, 1)));
}

void terms_under(const Terms *terms, Term root, IdList *order) {
  bool *needed = NEW(bool, root + 1);
  needed[root] = true;
  for (Term t = root; t; t--)
    for (unsigned i = 0; needed[t] && i < 3; i++)
      needed[term_operand(terms, t, i)] = true;
  order->count = 0;
  for (Term t = 1; t <= root; t++)
    if (needed[t])
      vec_push(order, t);
  free(needed);
}

Term term_substitute(Terms *terms, Term root, Map *replacements) {
  IdList order = {0};
  terms_under(terms, root, &order);
  VEC_EACH (t, &order) {
    if (map_get(replacements, *t))
      continue;
    TermNode node = *term_node(terms, *t);
    for (unsigned i = 0; i < 3 && node.operands[i]; i++)
      node.operands[i] = map_get(replacements, node.operands[i]);
    map_put(replacements, *t, term_make(terms, node));
  }
  vec_free(&order);
  return map_get(replacements, root);
}

bool term_is_hard(const Terms *terms, const TermNode *node) {
  bool multiplies = node->op == T_MUL || node->op == T_UMUL_WRAPS || node->op == T_SMUL_WRAPS;
  return (multiplies && !term_is_constant(terms, node->operands[1])) || (node->op >= T_UDIV && node->op <= T_SREM);
}

uint64_t term_circuit_size(const Terms *terms, Term formula) {
  enum { DIVIDER_WEIGHT = 8, DOUBLE_WIDTH_WEIGHT = 4 };
  IdList order = {0};
  uint64_t size = 0;
  terms_under(terms, formula, &order);
  VEC_EACH (t, &order) {
    const TermNode *node = term_node(terms, *t);
    if (!term_is_hard(terms, node))
      continue;
    uint64_t bits = term_bits(terms, node->operands[0]);
    size += bits * bits * (node->op == T_MUL ? 1 : node->op <= T_SREM ? DIVIDER_WEIGHT : DOUBLE_WIDTH_WEIGHT);
  }
  vec_free(&order);
  return size;
}

bool term_has_hard_arithmetic(const Terms *terms, Term formula) { return term_circuit_size(terms, formula) > 0; }
