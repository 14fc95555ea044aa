// widen rules
#include "cli/batch.h"

#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "fuzz/campaign/install_paths.h"
#include "smt/suggest/vacuity.h"
#include "smt/widths/decide.h"

enum { MAX_LISTED_WIDTHS = 12, POISON_SAMPLES = 4 };

typedef struct {
  Batch batch;
  Rules rules;
  VEC(const char *) files; // by rule
} RuleBatch;

static void list_widths(Entry *entry, const Rule *rule, Verdict verdict, const RuleReport *report) {
  const WidthsList *list = &report->by_verdict[verdict];
  json_t *array = json_array();
  buffer_printf(&entry->notes, "  %s at %u of %u: ", verdict_name(verdict), list->count, report->instances);
  for (uint32_t i = 0; i < list->count; i++) {
    Buffer one = {0};
    generic_print_widths(&one, &rule->generic, list->items[i]);
    json_array_append_new(array, json_text(buffer_string(&one)));
    if (i <= MAX_LISTED_WIDTHS)
      buffer_printf(&entry->notes, "%s%s", i ? ", " : "",
                    i < MAX_LISTED_WIDTHS ? buffer_string(&one) : "... (--json lists all)");
    vec_free(&one);
  }
  buffer_add_char(&entry->notes, '\n');
  json_object_set_new(json_object_get(entry->extra, "widths"), verdict_name(verdict), array);
}

static void show_progress(const Rule *rule, uint32_t done, uint32_t total) {
  progress_of_job(rule->name, done, total, "combinations of widths");
}

static void describe_reach(Entry *entry, const Rule *rule, const RuleDecision *decision) {
  const WidthProof *proof = &decision->proof;
  uint32_t instances = decision->report.instances;
  bool is_beyond = false;
  for (size_t i = 0; i < MAX_GENERIC_WIDTHS; i++)
    is_beyond |= proof->hint[i] > MAX_BITS;
  if (proof->proved)
    buffer_printf(&entry->notes, "  for every width, and cross-checked at %u combination%s\n", instances,
                  plural(instances));
  else if (!rule->generic.letters)
    buffer_add(&entry->notes, "  only as it is written: it has no symbolic width, such as iN; 'widen generalize' "
                              "makes a rule of a pair\n");
  else
    buffer_printf(&entry->notes, "  at %u combination%s of widths, but not for every width: %s\n", instances,
                  plural(instances), proof->obstacle);
  for (size_t i = 0; is_beyond && rule->generic.names[i]; i++)
    buffer_printf(&entry->notes, "%s%c=%llu%s", i ? " " : "  a hint only, too wide to try: look at ",
                  rule->generic.names[i], (unsigned long long)proof->hint[i], rule->generic.names[i + 1] ? "" : "\n");
}

// A rule may inherit its constraint from far away in the file.
static void describe_constraint(Entry *entry, const Rule *rule, bool is_proved) {
  Buffer constraint = {0};
  generic_print_constraint(&constraint, &rule->generic);
  json_set_text(entry->extra, "constraint", buffer_string(&constraint));
  if (is_proved && constraint.count)
    buffer_printf(&entry->notes, "  where %s\n", constraint.items);
  vec_free(&constraint);
}

// A slip such as `shl iN %x, N` for N-1 makes any rule right.
static bool source_is_poison(const Rule *rule, const Target *target) {
  WidthsList sample = {0};
  bool is_poison = true;
  vec_assign(&sample, &rule->widths);
  widths_thin_out(&sample, POISON_SAMPLES);
  while (is_poison && sample.count) {
    Pool pool = {0};
    Module *module =
        rule_instantiate(rule, vec_pop(&sample), &(Reader){.target = target, .trusted = true}, &pool, &(Error){0});
    is_poison = module && returns_only_poison(module_find(module, rule->name));
    module_free(module);
    pool_free(&pool);
  }
  vec_free(&sample);
  return is_poison;
}

static CheckResult check_rule(void *state, uint32_t job, Entry *entry) {
  RuleBatch *r = state;
  const Options *options = r->batch.options;
  const Rule *rule = &r->rules.items[job];
  RuleChecker with = {r->batch.checker, options_reader(options).target, &entry->counts.tally, show_progress};
  RuleDecision decision = rule_decide(rule, &with, options->all_widths || options->widths || options->paranoid);
  RuleReport *report = &decision.report;
  json_object_set_new(entry->extra, "every_width", json_boolean(decision.proof.proved));
  json_set_text(entry->extra, "every_width_obstacle", decision.proof.obstacle);
  json_set_count(entry->extra, "instances", report->instances);
  json_set_count(entry->extra, "always_ub", report->vacuous);
  json_object_set_new(entry->extra, "widths", json_object());
  if (report->worst.verdict == VERDICT_PROVED)
    describe_reach(entry, rule, &decision);
  describe_constraint(entry, rule, report->worst.verdict == VERDICT_PROVED);
  if (report->vacuous)
    buffer_printf(&entry->notes, "  at %u of them the source has undefined behaviour on every input\n",
                  report->vacuous);
  else if (report->worst.verdict == VERDICT_PROVED && source_is_poison(rule, with.target))
    buffer_add(&entry->notes,
               "  the source returns poison on every input at the widths sampled, so any result refines it\n");
  for (size_t i = 0; i < VERDICT_COUNT; i++) {
    Verdict verdict = verdicts_best_first[i];
    if (verdict != VERDICT_PROVED && report->by_verdict[verdict].count)
      list_widths(entry, rule, verdict, report);
  }
  if (report->worst.verdict != VERDICT_PROVED && *rule->generic.names) {
    buffer_add(&entry->notes, "  with ");
    generic_print_widths(&entry->notes, &rule->generic, report->worst_widths);
    buffer_add(&entry->notes, ":\n");
  }
  if (report->worst.verdict == VERDICT_PROVED && !decision.proof.proved && options->every_width) {
    outcome_free(&report->worst);
    report->worst = outcome_undecided(VERDICT_UNKNOWN, "--every-width", "--every-width asks for more");
  }
  rule_decision_free(&decision);
  return (CheckResult){.outcome = report->worst};
}

static EntryName name_rule(void *state, uint32_t job) {
  const RuleBatch *r = state;
  return (EntryName){.file = r->files.items[job], .name = r->rules.items[job].name};
}

static void add_rules(RuleBatch *r, Reader *reader, const char *file, const IdList *choices) {
  Buffer text = {0};
  Error error = {0};
  if (!file_read(file, &text, &error) || !tidy_source(&text, &error) ||
      !rules_read(&r->rules, reader, text.items, choices, r->batch.options->all_widths, &error))
    batch_complain(&r->batch, file, &error);
  while (r->files.count < r->rules.count)
    vec_push(&r->files, file);
  vec_free(&text);
}

static bool parse_widths(const char *list, IdList *choices) {
  for (char *end; list; list = *end ? end + 1 : NULL) {
    unsigned long width = strtoul(list, &end, 10);
    if (!width || width > MAX_BITS || (*end && *end != ','))
      return false;
    id_list_add_once(choices, (uint32_t)width);
  }
  return true;
}

ExitStatus command_rules(Options *options) {
  IdList choices = {0};
  char *own = options->operands.count ? NULL : installed_data("rules");
  if (own)
    vec_push(&options->operands, own);
  if (!options->operands.count)
    return complain_of("the engine's rules are not installed beside this program");
  RuleBatch r = {0};
  batch_open(&r.batch, options);
  r.batch.state = &r;
  r.batch.name = name_rule;
  r.batch.work = check_rule;
  if (!parse_widths(options->widths, &choices))
    batch_complain(&r.batch, NULL, &(Error){.message = "--widths takes numbers from 1 to 128, separated by commas"});
  StringList paths = r.batch.had_error ? (StringList){0} : batch_list_files(&r.batch, &options->operands);
  Reader reader = options_reader(options);
  VEC_EACH (path, &paths)
    add_rules(&r, &reader, *path, &choices);
  reader_close(&reader);
  if (!options->quiet)
    progress_share();
  batch_run(&r.batch, r.rules.count);
  rules_free(&r.rules);
  vec_free(&r.files);
  vec_free(&choices);
  string_list_free(&paths);
  return batch_close(&r.batch, "rule");
}
