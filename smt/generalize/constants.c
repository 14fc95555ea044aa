// Makes arguments of the source's constants, computes the target's from them, and refines a precondition until the
// checker has no counterexample.
#include "smt/generalize/precondition.h"

#include "engine/support/random.h"
#include "smt/widths/prove.h"

enum {
  WIDTH_CHOICES = 3,
  DRAWN_EXAMPLES = MAX_EXAMPLES - 16, // the rest is for counterexamples
  TRIAL_EXAMPLES = 40,
  MAX_DERIVED = 3,
  MAX_DERIVATIONS = 12,
  MAX_TRIALS = 48,
  MAX_ROUNDS = 8,
  MAX_UNPROVED_WEIGHT = 4,
};

typedef struct {
  ConstantTerms t;
  Draft *draft;
  IdList derived_slots;
  uint32_t derivations[MAX_DERIVED];
  WidthsList widths;
  Pool pool;
  Module *modules[WIDTH_CHOICES]; // by `widths`, with every constant in question as an argument
  Labels labels;
  Comparisons precondition;
} Abstraction;

static const Slot *slot_at(const Abstraction *a, uint32_t slot) { return &a->t.pattern->slots.items[slot]; }

static void set_constant(Abstraction *a, uint32_t slot, char *text) {
  free(a->draft->constants.items[slot]);
  a->draft->constants.items[slot] = text;
}

static void add_argument(Abstraction *a, uint32_t slot, uint32_t number) {
  const Pattern *p = a->t.pattern;
  set_constant(a, slot, format_string("%%%s%u", p->prefix, number));
  buffer_printf(&a->draft->arguments, ", i%c noundef %s", p->names[slot_at(a, slot)->letter],
                a->draft->constants.items[slot]);
}

static bool read_modules(Abstraction *a) {
  for (uint32_t i = 0; i < a->t.slots.count; i++)
    add_argument(a, a->t.slots.items[i], i + 1);
  uint32_t length = a->draft->arguments.count;
  for (uint32_t i = 0; i < a->derived_slots.count; i++)
    add_argument(a, a->derived_slots.items[i], a->t.slots.count + i + 1);
  Rule rule = draft_rule(a->t.pattern, a->draft);
  bool valid = true;
  for (uint32_t i = 0; i < a->widths.count && valid; i++)
    valid = (a->modules[i] = rule_instantiate(&rule, widths_for_rule(a->t.pattern, &rule, a->widths.items[i]),
                                              &(Reader){.trusted = true}, &a->pool, &(Error){0}));
  buffer_truncate(&a->draft->arguments, length);
  rule_free(&rule);
  return valid;
}

static Bits random_like(Random *random, Bits original, unsigned original_width, unsigned width) {
  Bits own = (Bits)bits_signed(original, original_width);
  switch (random_below(random, original < original_width ? 8 : 5)) {
  case 0: return own;
  case 1: return own + random_below(random, 5) - 2;
  case 2:
    return random_percent(random, 50) ? own << random_below(random, 4) : own ^ (Bits)1 << random_below(random, width);
  case 3:
  case 4: return random_boundary_bits(random, width);
  default: return random_below(random, width + 1);
  }
}

static void draw_examples(Abstraction *a, Random *random, uint32_t count) {
  const Pattern *p = a->t.pattern;
  while (a->t.examples.count < count) {
    Example example = {a->widths.items[a->t.examples.count % a->widths.count], {0}};
    for (uint32_t i = 0; i < a->t.slots.count; i++) {
      const Slot *slot = slot_at(a, a->t.slots.items[i]);
      unsigned width = example.widths.of[slot->letter];
      example.arguments[i] =
          a->t.examples.count ? random_like(random, slot->value, p->original.of[slot->letter], width) & bits_mask(width)
                              : slot->value;
    }
    vec_push(&a->t.examples, example);
  }
}

// Where one constant of the original follows from the others, chance would seldom keep that.
static void relate_examples(Abstraction *a, Random *random) {
  for (uint32_t i = 0; i < a->t.slots.count && a->t.slots.count > 1; i++) {
    IdList related = terms_matching(&a->t, slot_at(a, a->t.slots.items[i]), MAX_DERIVATIONS / 2);
    for (uint32_t e = 1; e < a->t.examples.count && related.count; e++)
      if (e % (2 * a->t.slots.count) == i)
        a->t.examples.items[e].arguments[i] =
            a->t.terms.items[related.items[random_below(random, related.count)]].values[e];
    vec_free(&related);
  }
}

static bool seems_right(const Abstraction *a, uint32_t index) {
  const Example *example = &a->t.examples.items[index];
  uint32_t choice = 0, count = a->t.slots.count + a->derived_slots.count;
  while (memcmp(&a->widths.items[choice], &example->widths, sizeof(Widths)) != 0)
    choice++;
  Function *sides[] = {function_clone(module_find(a->modules[choice], "src")),
                       function_clone(module_find(a->modules[choice], "tgt"))};
  for (uint32_t i = 0; i < 2 * count; i++) {
    Function *f = sides[i % 2];
    Value argument = f->arguments.items[f->arguments.count - count + i / 2];
    Type type = ir_type(f, argument);
    const ConstantTerm *term =
        i / 2 < a->t.slots.count ? NULL : &a->t.terms.items[a->derivations[i / 2 - a->t.slots.count]];
    ir_replace_uses(f, argument,
                    term && example_is_in(&term->poison, index)
                        ? ir_poison(f, type)
                        : ir_int(f, type, term ? term->values[index] : example->arguments[i / 2]));
  }
  Outcome outcome = {0};
  bool is_refuted = check_refutes_by_running(a->t.pattern->runner, sides[0], sides[1], &outcome);
  outcome_free(&outcome);
  function_free(sides[0]);
  function_free(sides[1]);
  return !is_refuted;
}

// Tries the smallest derivations in all their combinations, and keeps those with which most examples are right.
static bool choose_derivations(Abstraction *a) {
  IdList choices[MAX_DERIVED] = {0};
  uint32_t count = a->derived_slots.count, total = 1, best[MAX_DERIVED] = {0}, fewest_wrong = TRIAL_EXAMPLES;
  for (uint32_t i = 0; i < count; i++) {
    choices[i] = terms_matching(&a->t, slot_at(a, a->derived_slots.items[i]), MAX_DERIVATIONS / count + 2);
    total *= choices[i].count;
  }
  for (uint32_t trial = 0; trial < MIN(total, MAX_TRIALS) && fewest_wrong && count; trial++) {
    for (uint32_t i = 0, rest = trial; i < count; rest /= choices[i++].count)
      a->derivations[i] = choices[i].items[rest % choices[i].count];
    uint32_t wrong = 0;
    for (uint32_t e = 1; e <= TRIAL_EXAMPLES && wrong < fewest_wrong; e++)
      wrong += !seems_right(a, e);
    if (wrong < fewest_wrong)
      memcpy(best, a->derivations, sizeof best);
    fewest_wrong = MIN(fewest_wrong, wrong);
  }
  memcpy(a->derivations, best, sizeof best);
  for (uint32_t i = 0; i < count; i++)
    vec_free(&choices[i]);
  return !count || fewest_wrong < TRIAL_EXAMPLES;
}

static void write_draft(Abstraction *a) {
  const Pattern *p = a->t.pattern;
  Buffer *source = &a->draft->preludes[0], *target = &a->draft->preludes[1];
  Map printed = {0};
  vec_free(source);
  vec_free(target);
  for (uint32_t i = 0; i < a->precondition.count; i++) {
    const Comparison *c = &a->precondition.items[i];
    char *left = term_print(source, &a->t, c->left, &printed), *right = term_print(source, &a->t, c->right, &printed);
    buffer_printf(source, "\n  %%%s.holds%u = icmp %s i%c %s, %s\n  call void @llvm.assume(i1 %%%s.holds%u)", p->prefix,
                  i + 1, predicate_spellings[c->predicate], p->names[a->t.terms.items[c->left].letter], left, right,
                  p->prefix, i + 1);
    free(left);
    free(right);
  }
  map_clear(&printed);
  for (uint32_t i = 0; i < a->derived_slots.count; i++)
    set_constant(a, a->derived_slots.items[i], term_print(target, &a->t, a->derivations[i], &printed));
  map_free(&printed);
}

static void add_counterexample(Abstraction *a, uint32_t choice, const Counterexample *counterexample) {
  Example example = {a->widths.items[choice], {0}};
  for (uint32_t i = 0; i < a->t.slots.count; i++) {
    VEC_EACH (input, &counterexample->inputs)
      if (strcmp(input->name, a->draft->constants.items[a->t.slots.items[i]]) == 0 &&
          !parse_bits(input->value, &example.arguments[i]))
        example.arguments[i] = strcmp(input->value, "true") == 0;
    example.arguments[i] &= bits_mask(example.widths.of[slot_at(a, a->t.slots.items[i])->letter]);
  }
  example_add(&a->labels.bad, a->t.examples.count, true);
  vec_push(&a->t.examples, example);
  terms_evaluate_from(&a->t, a->t.examples.count - 1);
}

static Verdict verify(Abstraction *a) {
  const Pattern *p = a->t.pattern;
  Rule rule = draft_rule(p, a->draft);
  Verdict verdict = VERDICT_PROVED;
  p->prover->options.terse = false;
  for (uint32_t i = a->widths.count; i-- && verdict == VERDICT_PROVED;) {
    Outcome outcome = rule_check_instance(&rule, widths_for_rule(p, &rule, a->widths.items[i]), p->prover);
    if (outcome.counterexample)
      add_counterexample(a, i, outcome.counterexample);
    verdict = outcome.verdict;
    outcome_free(&outcome);
  }
  p->prover->options.terse = true;
  rule_free(&rule);
  return verdict;
}

static bool find_precondition(Abstraction *a) {
  Random random = {0};
  draw_examples(a, &random, DRAWN_EXAMPLES);
  terms_enumerate(&a->t);
  if (a->t.slots.count > 1) {
    relate_examples(a, &random);
    terms_enumerate(&a->t);
  }
  if (!choose_derivations(a))
    return false;
  for (uint32_t i = 0; i < a->t.examples.count; i++)
    example_add(seems_right(a, i) ? &a->labels.good : &a->labels.bad, i, true);
  Verdict verdict = VERDICT_REFUTED;
  for (unsigned round = 0;
       round < MAX_ROUNDS && verdict == VERDICT_REFUTED && learn_precondition(&a->t, &a->labels, &a->precondition);
       round++) {
    write_draft(a);
    verdict = verify(a);
  }
  return verdict == VERDICT_PROVED || verdict == VERDICT_UNKNOWN; // the rule as a whole has yet to be checked
}

// The original, and narrow ones, where chance finds more. Each keeps the order of the widths, so that casts are valid.
static void choose_widths(Abstraction *a, const WidthsList *good) {
  enum { MIN_BITS = 4 };
  const Pattern *p = a->t.pattern;
  vec_push(&a->widths, p->original);
  VEC_EACH (widths, good) {
    bool suits = a->widths.count < WIDTH_CHOICES && widths->of[0] >= MIN_BITS;
    for (unsigned i = 0; i < p->letter_count; i++)
      suits &= (!i || widths->of[i - 1] < widths->of[i]) && widths->of[i] != vec_last(&a->widths).of[i];
    if (suits)
      widths_add_once(&a->widths, *widths);
  }
}

// A comparison may have been needed only at widths that the constraint has since excluded.
static void weaken(Abstraction *a) {
  for (uint32_t i = a->precondition.count; i--;) {
    Comparison dropped = a->precondition.items[i];
    vec_remove(&a->precondition, i);
    write_draft(a);
    Rule rule = draft_rule(a->t.pattern, a->draft);
    WidthProof proof = {0};
    if (seems_right_at(a->t.pattern, &rule, a->t.pattern->runner, a->t.pattern->original))
      proof = prove_every_width(&rule, a->t.pattern->every_width);
    if (!proof.proved)
      vec_push(&a->precondition, dropped);
    width_proof_free(&proof);
    rule_free(&rule);
  }
  write_draft(a);
}

// Unless it is proved for every width, an intricate precondition more likely fits the examples than the rule.
static bool needs_every_width(const Abstraction *a, const Assessment *plain) {
  unsigned weight = 0;
  VEC_EACH (c, &a->precondition)
    weight += comparison_weight(&a->t, c);
  return weight > MAX_UNPROVED_WEIGHT || (plain->every_width && plain->free_widths == a->t.pattern->letter_count);
}

Assessment abstract_constants(const Pattern *pattern, Draft *draft, const bool *is_natural, const Assessment *plain) {
  Abstraction a = {.t.pattern = pattern, .draft = draft};
  Assessment general = {0};
  for (uint32_t i = 0; i < pattern->slots.count; i++)
    if (!is_natural[i] && !pattern->slots.items[i].must_be_constant)
      vec_push(pattern->slots.items[i].in_source ? &a.t.slots : &a.derived_slots, i);
  choose_widths(&a, &plain->good);
  string_list_free(&draft->constraints);
  if (a.t.slots.count && a.t.slots.count <= MAX_CONSTANT_ARGUMENTS && a.derived_slots.count <= MAX_DERIVED &&
      read_modules(&a) && find_precondition(&a))
    general = constrain(pattern, draft, needs_every_width(&a, plain));
  if (general.every_width)
    weaken(&a);
  general.constants = a.t.slots.count;
  for (size_t i = 0; i < WIDTH_CHOICES; i++)
    module_free(a.modules[i]);
  pool_free(&a.pool);
  terms_free_all(&a.t);
  vec_free(&a.derived_slots);
  vec_free(&a.widths);
  vec_free(&a.precondition);
  return general;
}
