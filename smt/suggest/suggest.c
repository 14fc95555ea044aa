#include "smt/suggest/suggest.h"

#include "engine/ir/print.h"
#include "engine/llvm/reader.h"
#include "smt/suggest/amendment.h"
#include "smt/suggest/vacuity.h"

enum {
  QUERY_SHARE = 10, // of the budget
  COURTESY_SHARE = 100,
  WORK_IN_NODES = 40000, // each check is charged the size of the pair, or MIN_CHARGE
  MIN_CHARGE = 50,
  MAX_SINGLES = 48,
  MAX_TO_PAIR = 24,
  MAX_PRECONDITIONS = 3,
};

typedef struct {
  Checker *checker;
  Function *source; // a copy, which holds the constants of preconditions
  const Function *target;
  uint64_t budget, charged;
  SuggestionList found;
} Search;

typedef struct {
  Function *source, *target;
} Amended;

static Search search_begin(CheckOptions options, const Function *source, const Function *target) {
  uint64_t budget = options.budget ? options.budget : DEFAULT_BUDGET;
  options.budget = MAX(budget / QUERY_SHARE, 1);
  options.terse = true;
  options.aim = AIM_DECIDE;
  options.certificate_folder = NULL;
  return (Search){
      .checker = checker_new(options), .source = function_clone(source), .target = target, .budget = budget};
}

static SuggestionList search_end(Search *s) {
  checker_free(s->checker);
  function_free(s->source);
  return s->found;
}

static Verdict verdict_of(Search *s, const Function *source, const Function *target) {
  Outcome outcome = check_pair(s->checker, source, target);
  Verdict verdict = outcome.verdict;
  outcome_free(&outcome);
  s->charged += MAX(source->nodes.count + target->nodes.count, MIN_CHARGE);
  return verdict;
}

static Amended amend(const Search *s, const Amendments *set) {
  Amended pair = {function_clone(s->source), function_clone(s->target)};
  VEC_EACH (amendment, set)
    amendment_apply(amendment->in_source ? pair.source : pair.target, amendment);
  return pair;
}

static void amended_free(Amended *pair) {
  function_free(pair->source);
  function_free(pair->target);
}

static bool is_right(Search *s, const Amendments *set) {
  if (s->charged > WORK_IN_NODES || solver_work(s->checker->ladder.solver) > s->budget)
    return false;
  Amended pair = amend(s, set);
  bool right = verdict_of(s, pair.source, pair.target) == VERDICT_PROVED;
  amended_free(&pair);
  return right;
}

// A precondition that nothing meets makes any pair right. So there must be runs, replayed as counterexamples are, that
// meet each one and end in a result.
static bool is_vacuous(Search *s, const Amendments *set) {
  Function *source = function_clone(s->source);
  IdList assumptions = {0};
  VEC_EACH (amendment, set)
    vec_push(&assumptions, amendment->in_source ? amendment_apply(source, amendment) : 0);
  bool is_met = does_something(s->checker, source);
  for (uint32_t i = 0; i < assumptions.count && is_met; i++) {
    if (assumptions.items[i])
      is_met = is_defined_past(s->checker, source, assumptions.items[i]);
    else if (set->items[i].in_source && set->items[i].kind == AMEND_ADD_FLAG)
      is_met = value_matters(s->checker, source, set->items[i].value);
  }
  vec_free(&assumptions);
  function_free(source);
  return !is_met;
}

static bool is_proved_as_text(Search *s, const char *text) {
  Pool pool = {0};
  Module *module = read_printed_module(&pool, text, &(Error){0});
  bool proved = module && verdict_of(s, module_find(module, "src"), module_find(module, "tgt")) == VERDICT_PROVED;
  module_free(module);
  pool_free(&pool);
  return proved;
}

static char *describe(const Search *s, const char *opening, const Amendments *set, bool is_repair) {
  Buffer text = {0};
  buffer_add(&text, opening);
  for (uint32_t i = 0; i < set->count; i++) {
    const Amendment *a = &set->items[i];
    buffer_add_separator(&text, i, set->count, " and ");
    if (is_repair && a->kind <= AMEND_FREEZE)
      buffer_add(&text, a->kind == AMEND_FREEZE ? "freeze " : a->kind == AMEND_DROP_FLAG ? "drop " : "the source has ");
    amendment_print(&text, a->in_source ? s->source : s->target, a);
  }
  return buffer_release(&text);
}

static bool offer(Search *s, const char *kind, const char *opening, const Amendments *set, bool is_repair) {
  Amended pair = amend(s, set);
  Buffer text = {0};
  ir_print_pair(&text, pair.source, pair.target);
  amended_free(&pair);
  bool is_sound =
      set->count && (!(is_repair && set->items->in_source) || !is_vacuous(s, set)) && is_proved_as_text(s, text.items);
  if (is_sound)
    vec_push(&s->found, (Suggestion){kind, describe(s, opening, set, is_repair), buffer_release(&text)});
  vec_free(&text);
  return is_sound;
}

// Takes out of a right set as many of `count` amendments from `first` as it can do without. Returns how many stay.
static uint32_t pare(Search *s, Amendments *set, uint32_t first, uint32_t count) {
  Amendments without = {0};
  for (uint32_t i = 0; i < set->count; i++)
    if (i < first || i >= first + count)
      vec_push(&without, set->items[i]);
  bool is_spare = without.count && is_right(s, &without);
  if (is_spare)
    vec_assign(set, &without);
  vec_free(&without);
  if (is_spare || count == 1)
    return !is_spare;
  uint32_t kept = pare(s, set, first, count / 2);
  return kept + pare(s, set, first + kept, count - count / 2);
}

// Extends `set` by `more` of the candidates from `first` on, in every way, until it is right.
static bool complete(Search *s, const Amendments *candidates, uint32_t first, uint32_t more, Amendments *set) {
  if (!more)
    return is_right(s, set);
  for (uint32_t i = first; i < candidates->count && s->charged <= WORK_IN_NODES; i++) {
    vec_push(set, candidates->items[i]);
    if (complete(s, candidates, i + 1, more - 1, set))
      return true;
    set->count--;
  }
  return false;
}

// Each of these amendments only makes the pair more nearly right, so if all together do not help, no few do.
static Amendments fewest(Search *s, const Amendments *candidates) {
  Amendments set = {0}, smaller = {0};
  if (!candidates->count || (candidates->count <= MAX_SINGLES && complete(s, candidates, 0, 1, &set)) ||
      candidates->count == 1 || !is_right(s, candidates))
    return set;
  vec_assign(&set, candidates);
  pare(s, &set, 0, set.count);
  for (uint32_t size = 2; size < set.count && candidates->count <= MAX_TO_PAIR; size++)
    if (complete(s, candidates, 0, size, &smaller))
      vec_assign(&set, &smaller);
  vec_free(&smaller);
  return set;
}

static bool offer_fewest(Search *s, const char *kind, const char *opening, const Amendments *candidates) {
  Amendments set = fewest(s, candidates);
  bool offered = set.count && offer(s, kind, opening, &set, true);
  vec_free(&set);
  return offered;
}

static void repair_target(Search *s) {
  Amendments flags = {0}, freezes = {0};
  list_flags_to_drop(&flags, s->target, false);
  list_freezes(&freezes, s->target);
  offer_fewest(s, "drop-flags", "in the target, ", &flags);
  offer_fewest(s, "freeze", "in the target, ", &freezes);
  if (!s->found.count && flags.count) {
    VEC_EACH (freeze, &freezes)
      vec_push(&flags, *freeze);
    offer_fewest(s, "drop-flags-and-freeze", "in the target, ", &flags);
  }
  vec_free(&flags);
  vec_free(&freezes);
}

static void set_bounds(const Search *s, Amendments *set, unsigned bits) {
  VEC_EACH (bound, set)
    bound->detail = MIN(bits, ir_bits(s->source, bound->value) - 1);
}

// Gives the bounds of a right set as many bits as they can all have. One bit is too few to be worth telling.
static bool relax(Search *s, Amendments *set) {
  unsigned good = 1, bad = 0;
  VEC_EACH (bound, set)
    bad = MAX(bad, ir_bits(s->source, bound->value));
  while (good + 1 < bad) {
    unsigned middle = (good + bad) / 2;
    set_bounds(s, set, middle);
    *(is_right(s, set) ? &good : &bad) = middle;
  }
  set_bounds(s, set, good);
  return good > 1;
}

static void list_of_kind(Search *s, Amendments *list, AmendmentKind kind, bool of_arguments_only) {
  if (kind == AMEND_ADD_FLAG)
    list_flags_to_add(list, s->source, true);
  else if (kind == AMEND_NO_OVERFLOW)
    list_overflows(list, s->source, s->target);
  else
    list_conditions(list, s->source, kind, of_arguments_only);
}

// The first that works alone, or else the fewest that work together.
static bool offer_precondition(Search *s, AmendmentKind kind) {
  bool is_bound = kind == AMEND_FITS_SIGNED || kind == AMEND_FITS_UNSIGNED, offered = false;
  Amendments all = {0}, together = {0};
  list_of_kind(s, &all, kind, false);
  for (uint32_t i = 0; i < MIN(all.count, MAX_SINGLES) && !offered; i++) {
    Amendments one = {&all.items[i], 1, 1};
    offered =
        is_right(s, &one) && (!is_bound || relax(s, &one)) && offer(s, "precondition", "require that ", &one, true);
  }
  list_of_kind(s, &together, kind, true);
  if (!offered && together.count > 1 && is_right(s, &together)) {
    pare(s, &together, 0, together.count);
    offered = (!is_bound || relax(s, &together)) && offer(s, "precondition", "require that ", &together, true);
  }
  vec_free(&all);
  vec_free(&together);
  return offered;
}

static void repair_source(Search *s) {
  // The weakest come first. Any assumption about an argument also says that it is not poison.
  static const AmendmentKind kinds[] = {AMEND_NOT_POISON,  AMEND_NON_ZERO,      AMEND_NOT_LEAST,
                                        AMEND_ADD_FLAG,    AMEND_NO_OVERFLOW,   AMEND_NON_NEGATIVE,
                                        AMEND_FITS_SIGNED, AMEND_FITS_UNSIGNED, AMEND_POWER_OF_TWO};
  Amendments mixed = {0}, two = {0};
  unsigned offered = 0;
  for (size_t i = 0; i < COUNT_OF(kinds) && offered < MAX_PRECONDITIONS; i++) {
    if (kinds[i] != AMEND_FITS_SIGNED && kinds[i] != AMEND_FITS_UNSIGNED)
      list_of_kind(s, &mixed, kinds[i], true);
    if (!offer_precondition(s, kinds[i]))
      continue;
    offered++;
    if (kinds[i] != AMEND_ADD_FLAG && kinds[i] != AMEND_NO_OVERFLOW)
      break;
  }
  if (!s->found.count && mixed.count <= MAX_TO_PAIR && complete(s, &mixed, 0, 2, &two))
    offer(s, "precondition", "require that ", &two, true);
  vec_free(&mixed);
  vec_free(&two);
}

SuggestionList suggest_repairs(CheckOptions options, const Function *source, const Function *target) {
  Search s = search_begin(options, source, target);
  repair_target(&s);
  if (s.found.count) { // another way is then only a courtesy, so it gets little work
    s.budget = solver_work(s.checker->ladder.solver) + s.budget / COURTESY_SHARE;
    s.charged = MAX(s.charged, WORK_IN_NODES - WORK_IN_NODES / QUERY_SHARE);
  }
  repair_source(&s);
  return search_end(&s);
}

// inbounds and nusw overlap, so a phrase need name only the one that says more.
static bool is_implied(const Amendments *set, const Amendment *a) {
  unsigned weaker = a->kind == AMEND_ADD_FLAG ? FLAG_NUSW : FLAG_INBOUNDS;
  VEC_EACH (other, set)
    if (a->detail == weaker && other->value == a->value && other->detail == (weaker ^ FLAG_NUSW ^ FLAG_INBOUNDS))
      return true;
  return false;
}

static void offer_most(Search *s, const char *kind, const char *opening, const Amendments *candidates) {
  Amendments set = {0};
  VEC_EACH (candidate, candidates) {
    vec_push(&set, *candidate);
    set.count -= !is_right(s, &set);
  }
  for (uint32_t i = set.count; i--;)
    if (is_implied(&set, &set.items[i]))
      vec_remove(&set, i);
  offer(s, kind, opening, &set, false);
  vec_free(&set);
}

SuggestionList suggest_flags(CheckOptions options, const Function *source, const Function *target) {
  Search s = search_begin(options, source, target);
  Amendments more = {0}, fewer = {0};
  if (does_something(s.checker, source)) {
    list_flags_to_add(&more, target, false);
    list_flags_to_drop(&fewer, source, true);
    offer_most(&s, "unneeded-flags", "the source does not need ", &fewer);
    offer_most(&s, "keep-flags", "the target may also have ", &more);
  }
  vec_free(&more);
  vec_free(&fewer);
  return search_end(&s);
}

void suggestions_free(SuggestionList *suggestions) {
  VEC_EACH (suggestion, suggestions) {
    free(suggestion->text);
    free(suggestion->pair);
  }
  vec_free(suggestions);
}
