// The table of terms, and ways to build and walk them.
#include "smt/term/term.h"

void terms_reset(Terms *terms) {
  terms->nodes.count = 0;
  map_clear(&terms->index);
  if (terms->log)
    terms->log->steps.count = terms->log->premises.count = 0;
  vec_push(&terms->nodes, (TermNode){.op = TERM_OP_COUNT});
  term_intern(terms, (TermNode){.op = T_CONSTANT, .bits = 1, .value = 0});
  term_intern(terms, (TermNode){.op = T_CONSTANT, .bits = 1, .value = 1});
}

void terms_free(Terms *terms) {
  vec_free(&terms->nodes);
  map_free(&terms->index);
}

// Lemmas about any widths, and the kernel with them, hold only for such nodes.
static bool is_well_typed(const Terms *terms, const TermNode *node) {
  unsigned a = term_bits(terms, node->operands[0]), b = term_bits(terms, node->operands[1]),
           c = term_bits(terms, node->operands[2]); // 0 where there is no operand
  if (!node->bits || node->bits > 8 * sizeof(Bits) || (node->value && node->op > T_SYMBOL))
    return false;
  switch (node->op) {
  case T_CONSTANT: return !a && !b && !c && node->value <= bits_mask(node->bits);
  case T_SYMBOL: return true;
  case T_NOT: return a == node->bits && !b && !c;
  case T_ZEXT:
  case T_SEXT: return a && a < node->bits && !b && !c;
  case T_TRUNC: return a > node->bits && !b && !c;
  case T_ITE: return a == 1 && b == node->bits && c == node->bits;
  default: return node->op < TERM_OP_COUNT && a && a == b && !c && node->bits == (node->op >= T_EQ ? 1 : a);
  }
}

Term term_intern(Terms *terms, TermNode node) {
  node.has_undef = node.op == T_SYMBOL && symbol_kind(&node) == SYMBOL_UNDEF;
  node.has_source_choice = node.op == T_SYMBOL && symbol_kind(&node) == SYMBOL_SOURCE_CHOICE;
  for (unsigned i = 0; i < 3; i++) {
    node.has_undef |= term_node(terms, node.operands[i])->has_undef;
    node.has_source_choice |= term_node(terms, node.operands[i])->has_source_choice;
  }
  uint64_t key = hash_bytes(&node, sizeof node);
  for (Term found; (found = map_get(&terms->index, key)); key++)
    if (memcmp(term_node(terms, found), &node, sizeof node) == 0)
      return found;
  REQUIRE(is_well_typed(terms, &node));
  vec_push(&terms->nodes, node);
  map_put(&terms->index, key, terms->nodes.count - 1);
  return terms->nodes.count - 1;
}

void term_log(Terms *terms, Law law, Equation conclusion, Term subject, const Equation *premises, uint32_t count) {
  Derivation *log = terms->log;
  const Term *arbitrary = term_node(terms, subject)->operands;
  vec_push(
      &log->steps,
      (ProofStep){STEP_LEMMA, law, conclusion, {arbitrary[0], arbitrary[1], arbitrary[2]}, log->premises.count, count});
  for (uint32_t i = 0; i < count; i++)
    vec_push(&log->premises, premises[i]);
}

static void log_rewrite(Terms *terms, Law law, TermNode node, Term result) {
  Term original = term_intern(terms, node);
  term_log(terms, law, (Equation){original, result}, original, NULL, 0);
}

Term term_make(Terms *terms, TermNode node) {
  if (node.op == T_CONSTANT || node.op == T_SYMBOL)
    return term_intern(terms, node);
  if (term_swaps_operands(terms, &node)) {
    TermNode swapped = {.op = node.op, .bits = node.bits, .operands = {node.operands[1], node.operands[0]}};
    if (terms->log)
      log_rewrite(terms, LAW_COMMUTE, node, term_intern(terms, swapped));
    node = swapped;
  }
  Simplification simpler = term_simplify(terms, &node);
  if (!simpler.result)
    return term_intern(terms, node);
  if (terms->log)
    log_rewrite(terms, simpler.law, node, simpler.result);
  return simpler.result;
}

static TermNode operation_node(const Terms *terms, TermOp op, Term a, Term b) {
  REQUIRE(!b || term_bits(terms, a) == term_bits(terms, b));
  return (TermNode){.op = (uint8_t)op, .bits = (uint8_t)(op >= T_EQ ? 1 : term_bits(terms, a)), .operands = {a, b}};
}

static TermNode resize_node(const Terms *terms, Term a, unsigned bits, bool is_signed) {
  TermOp extension = is_signed ? T_SEXT : T_ZEXT, op = bits < term_bits(terms, a) ? T_TRUNC : extension;
  return (TermNode){.op = (uint8_t)op, .bits = (uint8_t)bits, .operands = {a}};
}

Term term_raw(Terms *terms, TermOp op, Term a, Term b) { return term_intern(terms, operation_node(terms, op, a, b)); }

Term term_raw_resize(Terms *terms, Term a, unsigned bits, bool is_signed) {
  return bits == term_bits(terms, a) ? a : term_intern(terms, resize_node(terms, a, bits, is_signed));
}

Term term_constant(Terms *terms, unsigned bits, Bits value) {
  if (bits == 1)
    return term_truth(value & 1);
  return term_intern(terms, (TermNode){.op = T_CONSTANT, .bits = (uint8_t)bits, .value = value & bits_mask(bits)});
}

Term term_apply(Terms *terms, SymbolKind kind, uint32_t index, unsigned bits, Term a, Term b, Term c) {
  return term_intern(terms, (TermNode){.op = T_SYMBOL,
                                       .bits = (uint8_t)bits,
                                       .value = (Bits)index << SYMBOL_KIND_BITS | kind,
                                       .operands = {a, b, c}});
}

Term term_binary(Terms *terms, TermOp op, Term a, Term b) { return term_make(terms, operation_node(terms, op, a, b)); }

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
  return bits == term_bits(terms, a) ? a : term_make(terms, resize_node(terms, a, bits, is_signed));
}

Term term_slice(Terms *terms, Term a, unsigned low, unsigned bits) {
  return term_resize(terms, term_with(terms, T_LSHR, a, low), bits, false);
}

Term term_add_constant(Terms *terms, Term a, Bits offset) {
  if (term_op(terms, a) != T_ADD || !term_is_constant(terms, term_operand(terms, a, 1)))
    return term_with(terms, T_ADD, a, offset);
  Term base = term_operand(terms, a, 0), first = term_operand(terms, a, 1), second = term_like(terms, a, offset);
  if (terms->log) {
    Equation associates = {term_raw(terms, T_ADD, a, second),
                           term_raw(terms, T_ADD, base, term_raw(terms, T_ADD, first, second))};
    vec_push(&terms->log->steps, (ProofStep){STEP_LEMMA, LAW_ASSOCIATE, associates, {base, first, second}, 0, 0});
  }
  return term_binary(terms, T_ADD, base, term_binary(terms, T_ADD, first, second));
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
  if (term_is_float(node))
    return node->operands[1] || symbol_kind(node) == SYMBOL_FLOAT_SQRT;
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
    uint64_t weight = node->op <= T_SREM ? DIVIDER_WEIGHT : DOUBLE_WIDTH_WEIGHT;
    size += bits * bits * (node->op == T_MUL ? 1 : weight);
  }
  vec_free(&order);
  return size;
}

bool term_has_hard_arithmetic(const Terms *terms, Term formula) { return term_circuit_size(terms, formula) > 0; }

bool term_has_floats(const Terms *terms, Term formula) {
  IdList order = {0};
  bool has_floats = false;
  terms_under(terms, formula, &order);
  VEC_EACH (t, &order)
    has_floats |= term_is_float(term_node(terms, *t));
  vec_free(&order);
  return has_floats;
}

uint32_t term_size(const Terms *terms, Term root) {
  IdList order = {0};
  terms_under(terms, root, &order);
  uint32_t size = order.count;
  vec_free(&order);
  return size;
}
