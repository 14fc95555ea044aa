#include "smt/solver/library.h"

#include "smt/term/falsify.h"

enum { SHAPE_BUDGET = 300000, LEMMA_BUDGET = 3000000, ABSTRACT_SHARE = 20 };

typedef enum {
  ANY_OPERANDS,
  EXTENDED,
  EXTENDED_WITH_SUMS,
  EXTENDED_WITH_EDGES,
  EXTENDED_IN_DETAIL,
  CAST,
  OPERANDS_AT_WIDTH,
  CONSTANTS,
  EXTENDED_CONSTANTS,
  SUM,
  DEEP,
  WHOLE,
  GENERALITY_COUNT
} Generality;

static const struct {
  CutDepth depth;
  KeptConstants kept;
  bool for_any_widths;
  unsigned details;
} generalities[GENERALITY_COUNT] = {
    [ANY_OPERANDS] = {CUT_AT_OPERANDS, KEEP_UNITS, true, 0},
    [EXTENDED] = {CUT_IN_EXTENSIONS, KEEP_CONSTANTS, true, 0},
    [EXTENDED_WITH_SUMS] = {CUT_IN_EXTENSIONS, KEEP_CONSTANTS, true, DETAIL_SUMS},
    [EXTENDED_WITH_EDGES] = {CUT_IN_EXTENSIONS, KEEP_CONSTANTS, true, DETAIL_EDGES},
    [EXTENDED_IN_DETAIL] = {CUT_IN_EXTENSIONS, KEEP_CONSTANTS, true, DETAIL_SUMS | DETAIL_EDGES},
    [CAST] = {CUT_IN_CASTS, KEEP_UNITS, true, 0},
    [OPERANDS_AT_WIDTH] = {CUT_AT_OPERANDS, KEEP_NO_CONSTANTS, false, 0},
    [CONSTANTS] = {CUT_AT_OPERANDS, KEEP_CONSTANTS, false, 0},
    [EXTENDED_CONSTANTS] = {CUT_IN_EXTENSIONS, KEEP_CONSTANTS, false, 0},
    [SUM] = {CUT_AT_SUMMANDS, KEEP_CONSTANTS, false, 0},
    [DEEP] = {CUT_DEEP, KEEP_CONSTANTS, false, 0},
    [WHOLE] = {CUT_NOWHERE, KEEP_CONSTANTS, false, 0},
};

static unsigned worth_trying(Law law) {
  enum {
    ALL_EXTENDED = 1 << EXTENDED | 1 << EXTENDED_WITH_SUMS | 1 << EXTENDED_WITH_EDGES | 1 << EXTENDED_IN_DETAIL |
                   1 << EXTENDED_CONSTANTS
  };
  switch (law) {
  case LAW_FOLD:
  case LAW_SCALE: return 1U << CONSTANTS;
  case LAW_COMMUTE:
  case LAW_NEUTRAL:
  case LAW_ABSORB:
  case LAW_SAME_OPERANDS: return 1U << ANY_OPERANDS | 1U << CONSTANTS;
  case LAW_COMPLEMENT:
  case LAW_CHOICE: return 1U << ANY_OPERANDS | 1U << CAST | 1U << DEEP;
  case LAW_CAST_OF_CAST: return 1U << CAST | 1U << DEEP;
  case LAW_ASSOCIATE: return 1U << OPERANDS_AT_WIDTH;
  case LAW_DISTINCT_OFFSETS:
  case LAW_LINEAR: return 1U << SUM;
  case LAW_PUSH_TRUNC: return 1U << ANY_OPERANDS | 1U << OPERANDS_AT_WIDTH | 1U << CONSTANTS | 1U << EXTENDED_CONSTANTS;
  case LAW_CONSEQUENCE: return 1U << ANY_OPERANDS | ALL_EXTENDED;
  case LAW_SOLVED: return 1U << WHOLE;
  default: return ALL_EXTENDED;
  }
}

void library_init(Library *library, uint64_t budget, const char *cache_folder, const char *certificate_folder) {
  *library = (Library){.solver = solver_new(), .budget = budget, .certificate.folder = certificate_folder};
  // A certificate must show how each lemma was proved, which no earlier run can tell.
  if (certificate_folder)
    return;
  library->cache.folder = cache_folder;
  cache_share(&library->cache);
}

void library_free(Library *library) {
  solver_free(library->solver);
  cache_free(&library->cache);
  certificate_free(&library->certificate);
  map_free(&library->scripts);
  lemma_free(&library->lemma);
  shape_free(&library->shape);
  terms_free(&library->scratch);
}

static Text key_text(Library *library) {
  return pool_intern(&library->certificate.scripts, library->cache.key.items, library->cache.key.count);
}

static CacheAnswer proved_by(Library *library, Buffer *script) {
  if (script->count)
    map_put(&library->scripts, key_text(library), certificate_intern(&library->certificate, "lemma", script));
  vec_free(script);
  return CACHE_VALID;
}

static CacheAnswer prove_shape(Library *library) {
  const Shape *shape = &library->shape;
  Buffer script = {0};
  if (formula_is_easily_true(&library->scratch, lemma_violation(&library->lemma, &library->scratch)))
    return CACHE_INVALID;
  for (int theory = shape_is_bitwise(shape) ? THEORY_BITS : THEORY_INTEGERS; theory >= THEORY_INTEGERS; theory--) {
    if (!solver_proves_shape(library->solver, shape, (Theory)theory, SHAPE_BUDGET))
      continue;
    if (library->certificate.folder)
      solver_print_shape(library->solver, &script, shape, (Theory)theory);
    return proved_by(library, &script);
  }
  return CACHE_UNDECIDED;
}

static CacheAnswer prove_at_widths(Library *library, bool is_whole, bool *is_costly) {
  Terms *terms = &library->scratch;
  Term violation = lemma_violation(&library->lemma, terms);
  Query query = {.budget = library->budget / ABSTRACT_SHARE, .abstract_arithmetic = true};
  Buffer script = {0};
  *is_costly = !solver_simplifies_to_false(library->solver, terms, violation);
  if (*is_costly && !is_whole && formula_is_easily_true(terms, violation))
    return CACHE_UNDECIDED;
  if (!*is_costly || !is_whole || !term_has_hard_arithmetic(terms, violation) ||
      solver_check(library->solver, terms, violation, query) != SOLVER_UNSAT) {
    query = (Query){.budget = is_whole ? library->budget : LEMMA_BUDGET};
    SolverAnswer answer = *is_costly ? solver_check(library->solver, terms, violation, query) : SOLVER_UNSAT;
    if (answer != SOLVER_UNSAT)
      return answer == SOLVER_SAT ? CACHE_INVALID : CACHE_UNDECIDED;
  }
  if (library->certificate.folder)
    solver_print(library->solver, &script, terms, violation, query);
  return proved_by(library, &script);
}

static bool write_key(Library *library, Generality generality) {
  bool is_shape = generalities[generality].for_any_widths;
  Cache *cache = &library->cache;
  const Shape *shape = &library->shape;
  cache_begin_key(cache, is_shape ? KEY_SHAPE : KEY_LEMMA);
  if (!is_shape) {
    buffer_add_char(&cache->key, generality == WHOLE ? 'w' : 'c'); // Z3 tries harder on a whole one
    VEC_EACH (node, &library->lemma.nodes)
      cache_add_node(cache, node);
    return true;
  }
  if (!shape_of(&library->shape, &library->lemma, generalities[generality].details))
    return false;
  buffer_append(&cache->key, (uint8_t[]){(uint8_t)shape->width_count, (uint8_t)shape->nodes.count}, 2);
  buffer_append(&cache->key, shape->nodes.items, shape->nodes.count * sizeof(ShapeNode));
  buffer_append(&cache->key, shape->relations.items, shape->relations.count * sizeof(Relation));
  return true;
}

static CacheAnswer try_lemma(Library *library, Generality generality, Law law) {
  bool is_shape = generalities[generality].for_any_widths;
  if (!write_key(library, generality))
    return CACHE_UNDECIDED;
  bool is_costly = law != LAW_FOLD && law != LAW_LINEAR;
  CacheAnswer answer = cache_lookup(&library->cache, is_costly);
  if (answer == CACHE_MISS) {
    answer = is_shape ? prove_shape(library) : prove_at_widths(library, generality == WHOLE, &is_costly);
    cache_store(&library->cache, answer, is_costly);
  }
  if (answer == CACHE_VALID && library->certificate.folder)
    certificate_cite(&library->certificate, map_get(&library->scripts, key_text(library)));
  return answer;
}

Confirmation library_confirm(Library *library, const Terms *terms, const Derivation *log, const ProofStep *step) {
  // With no premises a step is true or false on its own, and Z3 can say which.
  unsigned left = worth_trying(step->law) | (step->premise_count ? 0 : 1U << WHOLE);
  for (; left; left &= left - 1) {
    Generality generality = (Generality)bits_trailing_zeros(left);
    lemma_extract(&library->lemma, terms, log, step, generalities[generality].depth, generalities[generality].kept);
    CacheAnswer answer = try_lemma(library, generality, step->law);
    if (answer == CACHE_VALID)
      return Z3_CONFIRMS;
    if (answer == CACHE_INVALID && generality == WHOLE)
      return Z3_DISAGREES;
  }
  return Z3_CANNOT_TELL;
}

void library_cite_obligation(Library *library, const Terms *terms, Term violation, Query query) {
  if (!library->certificate.folder || violation == TERM_FALSE)
    return;
  Buffer script = {0};
  solver_print(library->solver, &script, terms, violation, query);
  certificate_cite(&library->certificate, certificate_intern(&library->certificate, "obligation", &script));
  vec_free(&script);
}
