#include "smt/solver/kernel.h"

static Term class_of(Kernel *k, Term t) {
  uint32_t *classes = k->classes.items;
  while (classes[t] != t)
    t = classes[t] = classes[classes[t]];
  return t;
}

static void merge(Kernel *k, Term a, Term b) {
  a = class_of(k, a);
  b = class_of(k, b);
  k->classes.items[MAX(a, b)] = MIN(a, b);
  k->is_closed &= a == b;
}

static bool congruent(Kernel *k, const TermNode *a, const TermNode *b) {
  bool same = a->op == b->op && a->bits == b->bits && a->value == b->value;
  for (unsigned i = 0; i < 3; i++)
    same = same && class_of(k, a->operands[i]) == class_of(k, b->operands[i]);
  return same;
}

// Merges the terms that apply one operation to equal operands. The hash only suggests which.
static void apply_congruence(Kernel *k, const Terms *terms) {
  k->is_closed = true;
  map_clear(&k->signatures);
  for (Term t = 1; t < terms->nodes.count; t++) {
    const TermNode *node = term_node(terms, t);
    if (!node->operands[0])
      continue;
    uint32_t signature[] = {node->op,
                            node->bits,
                            (uint32_t)node->value,
                            class_of(k, node->operands[0]),
                            class_of(k, node->operands[1]),
                            class_of(k, node->operands[2])};
    uint64_t hash = hash_bytes(signature, sizeof signature);
    Term earlier = map_get(&k->signatures, hash);
    if (earlier && congruent(k, node, term_node(terms, earlier)))
      merge(k, t, earlier);
    else
      map_put(&k->signatures, hash, t);
  }
}

static bool is_established(Kernel *k, const Terms *terms, Equation equation) {
  while (class_of(k, equation.left) != class_of(k, equation.right) && !k->is_closed)
    apply_congruence(k, terms);
  return class_of(k, equation.left) == class_of(k, equation.right);
}

// A step that does not check is passed over, and the proof may still get by without it.
static void take_lemma(Kernel *k, const Terms *terms, const ProofStep *step) {
  if (class_of(k, step->conclusion.left) == class_of(k, step->conclusion.right))
    return;
  for (uint32_t i = 0; i < step->premise_count; i++)
    if (!is_established(k, terms, terms->log->premises.items[step->first_premise + i]))
      return;
  if (library_confirm(&k->library, terms, terms->log, step) == Z3_CONFIRMS)
    merge(k, step->conclusion.left, step->conclusion.right);
}

// Each case starts afresh from what is assumed in it, so nothing that one case derived reaches another.
static bool accepts_case(Kernel *k, const Terms *terms, const ProofStep **step, const ProofStep *end, Term goal) {
  if (*step < end && (*step)->kind == STEP_SPLIT) {
    Equation fixed = (*step)++->conclusion;
    REQUIRE(term_bits(terms, fixed.left) == 1);
    bool first_value = fixed.right == TERM_TRUE;
    vec_push(&k->assumed, (Equation){fixed.left, term_truth(first_value)});
    bool accepted = accepts_case(k, terms, step, end, goal);
    vec_last(&k->assumed).right = term_truth(!first_value);
    accepted = accepted && accepts_case(k, terms, step, end, goal);
    k->assumed.count--;
    return accepted;
  }
  for (Term t = 0; t < terms->nodes.count; t++)
    k->classes.items[t] = t;
  VEC_EACH (assumed, &k->assumed)
    merge(k, assumed->left, assumed->right);
  for (; *step < end && (*step)->kind == STEP_LEMMA; ++*step)
    take_lemma(k, terms, *step);
  *step += *step < end;
  return is_established(k, terms, (Equation){goal, TERM_TRUE}) ||
         is_established(k, terms, (Equation){TERM_FALSE, TERM_TRUE});
}

bool kernel_accepts(Kernel *kernel, const Terms *terms, uint32_t first, Term assumption, Term goal) {
  const ProofStep *step = terms->log->steps.items + first;
  vec_extend(&kernel->classes, terms->nodes.count);
  kernel->assumed.count = 0;
  vec_push(&kernel->assumed, (Equation){assumption, TERM_TRUE});
  return accepts_case(kernel, terms, &step, terms->log->steps.items + terms->log->steps.count, goal);
}

Confirmation kernel_confirm_constructors(Kernel *kernel, const Terms *terms, uint32_t end) {
  Confirmation worst = Z3_CONFIRMS;
  map_clear(&kernel->signatures);
  for (uint32_t i = 0; i < end && worst != Z3_DISAGREES; i++) {
    const ProofStep *step = &terms->log->steps.items[i];
    REQUIRE(step->kind == STEP_LEMMA && !step->premise_count);
    if (!map_add(&kernel->signatures, key_pair(step->conclusion.left, step->conclusion.right)))
      continue;
    Confirmation own = library_confirm(&kernel->library, terms, terms->log, step);
    worst = MAX(worst, own);
  }
  return worst;
}

void kernel_free(Kernel *kernel) {
  library_free(&kernel->library);
  vec_free(&kernel->classes);
  map_free(&kernel->signatures);
  vec_free(&kernel->assumed);
}
