// A checker's life, and its budgets.
#include "smt/check/check.h"

enum { RESERVE_IN_BUDGETS = 4 };

Checker *checker_new(CheckOptions options) {
  Checker *checker = NEW(Checker, 1);
  if (!options.budget)
    options.budget = DEFAULT_BUDGET;
  if (!options.iterations)
    options.iterations = DEFAULT_ITERATIONS;
  if (options.paranoid)
    options.cache_folder = NULL;
  checker->options = options;
  checker->ladder =
      (Ladder){.paranoid = options.paranoid, .budget = options.budget, .cache.folder = options.cache_folder};
  ladder_init(&checker->ladder);
  if (options.confirming != CONFIRM_NOTHING)
    library_init(&checker->ladder.kernel.library, options.budget, options.cache_folder, options.certificate_folder);
  checker->refiner.ladder = &checker->ladder;
  return checker;
}

void checker_free(Checker *checker) {
  if (!checker)
    return;
  ladder_free(&checker->ladder);
  refiner_free(&checker->refiner);
  replay_free(&checker->replay);
  model_free(&checker->last_counterexample);
  free(checker);
}

uint64_t checker_set_budget(Checker *checker, uint64_t budget) {
  uint64_t former = checker->options.budget;
  checker->ladder.budget = checker->options.budget = budget;
  return former;
}

static void top_up(WorkBudget *allowance, uint64_t work, uint64_t reserve) {
  allowance->allowed =
      MIN(allowance->allowed ? allowance->allowed + work : reserve / RESERVE_IN_BUDGETS, allowance->spent + reserve);
}

void checker_grant_work(Checker *checker, uint64_t work) {
  uint64_t reserve = RESERVE_IN_BUDGETS * checker->options.budget;
  checker->for_functions.spent = solver_work(checker->ladder.solver) - checker->for_windows.spent;
  top_up(&checker->for_functions, work, reserve);
  top_up(&checker->for_windows, work, RESERVE_IN_BUDGETS * reserve);
}

bool checker_build_context(const Checker *checker, PairContext *context, const Function *source, const Function *target,
                           Error *error) {
  bool built = context_build(context, source, target, error);
  if (built && checker->options.undef_inputs)
    context_allow_undef_inputs(context);
  return built;
}
