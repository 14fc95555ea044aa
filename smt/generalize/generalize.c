#include "smt/generalize/generalize.h"

#include "engine/ir/print.h"
#include "smt/generalize/draft.h"
#include "smt/rules/outline.h"

enum { INSTANCE_BUDGET_SHARE = 30, MAX_INSTRUCTIONS = 200 };

static void add_without_attachments(Buffer *out, const Item *item) {
  const char *done = item->first->start;
  for (const Token *at = item->first; at != item->end; at++) {
    bool is_metadata = token_is(at, ",") && *at[1].start == '!' && *at[2].start == '!';
    if (!is_metadata && *at->start != '#')
      continue;
    buffer_append(out, done, (size_t)(at[-1].end - done));
    done = is_metadata ? at[2].end : at->end;
  }
  buffer_append(out, done, (size_t)(item->end[-1].end - done));
}

// LLVM declares intrinsics itself. A `bare` pair also lacks its target, its metadata and its functions' attributes.
static char *text_of_pair(const Function *source, const Function *target, bool bare) {
  Function *sides[] = {function_clone(source), function_clone(target)};
  Buffer printed = {0}, out = {0};
  Generic generic;
  Items items = {0};
  for (size_t i = 0; i < COUNT_OF(sides) && bare; i++)
    sides[i]->unmodelled = sides[i]->settings = 0;
  ir_print_pair(&printed, sides[0], sides[1]);
  if (generic_parse(&generic, printed.items, &(Error){0}))
    items_parse(&items, &generic, &(Error){0});
  VEC_EACH (item, &items) {
    bool is_extra =
        token_is(item->first, "target") || token_is(item->first, "attributes") || *item->first->start == '!';
    if (starts_with(item->name->start, "@llvm.") || (bare && is_extra))
      continue;
    buffer_add(&out, item->kind == ITEM_DEFINITION && out.count ? "\n" : "");
    if (bare)
      add_without_attachments(&out, item);
    else
      buffer_append(&out, item->first->start, (size_t)(item->end[-1].end - item->first->start));
    buffer_add_char(&out, '\n');
  }
  function_free(sides[0]);
  function_free(sides[1]);
  generic_free(&generic);
  vec_free(&items);
  vec_free(&printed);
  return buffer_release(&out);
}

static bool is_proved(Checker *checker, const char *text, Error *error) {
  Rule rule = {.name = copy_string("src")};
  bool proved = generic_parse(&rule.generic, text, error);
  VEC_EACH (token, &rule.generic.tokens)
    if (proved && token->letters)
      proved = fail(error, "in a rule, %.*s would be read as having a symbolic width; rename it", token_length(token),
                    token->start);
  if (proved) {
    Outcome outcome = rule_check_instance(&rule, (Widths){{0}}, checker);
    proved = outcome.verdict == VERDICT_PROVED ||
             fail(error, "the two functions are not proved when they stand in one file");
    outcome_free(&outcome);
  }
  rule_free(&rule);
  return proved;
}

static bool read_pattern(Pattern *pattern, Checker *checker, const Function *source, const Function *target,
                         Error *error) {
  if (function_size(source) + function_size(target) > MAX_INSTRUCTIONS)
    return fail(error, "it has more than %d instructions, which is too many for a rule", MAX_INSTRUCTIONS);
  Error why = {0};
  for (int bare = 1; bare >= 0; bare--) {
    char *text = text_of_pair(source, target, bare);
    bool serves = is_proved(checker, text, &why), valid = serves && pattern_parse(pattern, text, error);
    free(text);
    if (serves)
      return valid;
  }
  return fail(error, "%s", why.message);
}

static void keep(Generalized *result, const Pattern *pattern, const Draft *draft, const Assessment *a) {
  Rule rule = draft_rule(pattern, draft);
  Buffer constraint = {0};
  VEC_EACH (part, &draft->constraints)
    buffer_printf(&constraint, "%s%s", constraint.count ? ", " : "", *part);
  generalized_free(result);
  *result = (Generalized){.rule = copy_string(rule.generic.text),
                          .constraint = buffer_release(&constraint),
                          .widths = pattern->letter_count,
                          .free_widths = a->free_widths,
                          .constants = a->constants,
                          .every_width = a->every_width,
                          .proved_instances = a->proved_instances,
                          .obstacle = a->obstacle ? copy_string(a->obstacle) : NULL};
  rule_free(&rule);
}

// A rule with its constants as arguments is the more general, unless it costs a free width or the proof for all.
static void search(Generalized *result, const Pattern *pattern) {
  Draft draft = {0};
  bool *is_natural = NEW(bool, pattern->slots.count + 1);
  choose_spellings(pattern, &draft, is_natural);
  Assessment plain = constrain(pattern, &draft, false);
  if (plain.free_widths)
    keep(result, pattern, &draft, &plain);
  Assessment general = abstract_constants(pattern, &draft, is_natural, &plain);
  if (general.holds && (general.free_widths > plain.free_widths ||
                        (general.free_widths == plain.free_widths && general.every_width >= plain.every_width)))
    keep(result, pattern, &draft, &general);
  assessment_free(&plain);
  assessment_free(&general);
  draft_free(&draft);
  free(is_natural);
}

bool generalize(Generalized *result, CheckOptions options, const Function *source, const Function *target,
                Error *error) {
  *result = (Generalized){0};
  options.terse = true;
  options.certificate_folder = NULL;
  Checker *whole = checker_new(options);
  Pattern pattern = {.every_width = whole};
  options.budget = MAX(whole->options.budget / INSTANCE_BUDGET_SHARE, 1);
  pattern.prover = checker_new(options);
  options.aim = AIM_REFUTE_BY_RUNNING;
  pattern.runner = checker_new(options);
  bool valid = read_pattern(&pattern, whole, source, target, error);
  if (valid)
    search(result, &pattern);
  checker_free(whole);
  checker_free(pattern.prover);
  checker_free(pattern.runner);
  pattern_free(&pattern);
  return valid && (result->rule || fail(error, "no rule was found that holds at other widths or for other constants"));
}

void generalized_free(Generalized *result) {
  free(result->rule);
  free(result->constraint);
  free(result->obstacle);
}
