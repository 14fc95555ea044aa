// Refuting among plain inputs: each pointer argument has an object and an address of its own, and nothing from the
// caller is poison or freed. Most faults show on one of those, and memory is then easy for the solver.
#include "smt/check/check.h"

#include "smt/encode/function.h"
#include "smt/term/falsify.h"

enum { MAX_PLAIN_NODES = 400, MAX_POINTERS = 14, ADDRESS_SLOTS_LOG2 = 5, PLAIN_BUDGET_SHARE = 30 };

static void fix_symbol(Terms *terms, Map *fixed, Model *model, SymbolKind kind, uint32_t index, unsigned bits,
                       Bits value) {
  InputSymbol input = model_symbol(model, kind, index, bits, 0, 0, 0);
  model_set(model, input, value);
  map_put(fixed, term_symbol(terms, kind, index, input.bits), term_constant(terms, input.bits, value));
}

static void fix_pointers(Terms *terms, Map *fixed, Model *model) {
  const PairContext *context = model->context;
  const Function *f = context->functions[SOURCE];
  uint32_t index = 0, pointers = 0;
  VEC_EACH (argument, &f->arguments) {
    Type type = ir_type(f, *argument);
    if (type_is_scalar_pointer(type) && pointers < MAX_POINTERS) {
      pointers++;
      fix_symbol(terms, fixed, model, SYMBOL_ARGUMENT_BITS, index, type.bits,
                 (Bits)pointers << (context->address_bits - ADDRESS_SLOTS_LOG2));
      fix_symbol(terms, fixed, model, SYMBOL_ARGUMENT_POISON, index, 1, 0);
      fix_symbol(terms, fixed, model, SYMBOL_ARGUMENT_OBJECT, index, 0,
                 OBJECT_FIRST_GLOBAL + context->globals.count + pointers - 1);
    }
    index += type_scalars(type);
  }
}

// A function that the solver never sees is 0 in its model, as these are in a search.
static void clear_flags(const Terms *terms, Map *fixed) {
  for (Term t = 1; t < terms->nodes.count; t++) {
    const TermNode *node = term_node(terms, t);
    if (node->op == T_SYMBOL &&
        (symbol_kind(node) == SYMBOL_BYTE_POISON || symbol_kind(node) == SYMBOL_OBJECT_DANGLING))
      map_put(fixed, t, TERM_FALSE);
  }
}

static bool replays(Replay *replay, Oracle oracle) {
  replay->model.oracle = oracle;
  replay->favourites.count = 0;
  bool differs = replay_confirm(replay) && !replay->difference.by_choice;
  model_close(&replay->model);
  return differs;
}

static bool find_and_replay(Checker *checker, Term formula) {
  Ladder *ladder = &checker->ladder;
  uint64_t budget = checker->options.budget / PLAIN_BUDGET_SHARE;
  Valuation valuation;
  bool is_found = valuation_search(&valuation, &ladder->terms, formula, budget);
  bool refuted = is_found && replays(&checker->replay, valuation_oracle(&valuation));
  valuation_free(&valuation);
  return is_found ? refuted
                  : solver_check(ladder->solver, &ladder->terms, formula, (Query){.budget = budget}) == SOLVER_SAT &&
                        replays(&checker->replay, solver_model(ladder->solver));
}

bool refuted_on_plain_inputs(Checker *checker, PairContext *context) {
  const Function *source = context->functions[SOURCE];
  if (source->nodes.count > MAX_PLAIN_NODES || context->address_bits <= ADDRESS_SLOTS_LOG2 ||
      (!ir_has_opcode(source, OP_LOAD) && !ir_has_opcode(source, OP_STORE)))
    return false;
  Terms *terms = &checker->ladder.terms;
  Replay *replay = &checker->replay;
  Derivation *log = terms->log;
  terms->log = NULL; // no proof rests on this
  Refinement r;
  prepare_runs(checker, context);
  encode_refinement(&r, terms, context, TO_REFUTE, 1);
  bool refuted = !refinement_unsupported(&r) && !r.sides[SOURCE].refutation_approximation.what &&
                 !term_node(terms, r.violation)->has_source_choice;
  if (refuted) {
    Map fixed = {0};
    model_begin(&replay->model, context, (Oracle){0});
    fix_pointers(terms, &fixed, &replay->model);
    clear_flags(terms, &fixed);
    Term formula = term_substitute(terms, term_and(terms, r.given, r.violation), &fixed);
    map_free(&fixed);
    refuted = formula != TERM_FALSE && find_and_replay(checker, formula);
  }
  refinement_free(&r);
  terms->log = log;
  return refuted;
}
