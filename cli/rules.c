// widen rules
#include "cli/ledger.h"

#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "fuzz/places.h"
#include "smt/generic.h"
#include "smt/pairs.h"

enum { MAX_LISTED_WIDTHS = 12 };

typedef struct {
  const char *file;
  Buffer text;
  Generic generic;
  WidthsList widths;
} RuleFile;

typedef struct {
  RuleFile *file;
  char *name;
} Rule;

typedef struct {
  Ledger ledger;
  VEC(Rule) rules;
} Rules;

static Module *instantiate(Reader *reader, Pool *pool, const RuleFile *file, Widths widths, Error *error) {
  Buffer text = {0};
  generic_instantiate(&text, &file->generic, widths);
  Module *module = reader_read(reader, pool, text.items, text.count, error);
  vec_free(&text);
  return module;
}

// The other functions are blanked, so that a file of many rules is not read whole for each.
static Buffer text_of_pair(const RuleFile *file, const char *name) {
  Buffer text = {0};
  for (const char *line = file->text.items, *end; *line; line = end) {
    const char *defined = starts_with(line, "define ") ? strchr(line, '@') : NULL,
               *close = defined ? strstr(line, "\n}") : NULL;
    bool is_other = close && (starts_with(defined, "@src") || starts_with(defined, "@tgt")) &&
                    !(starts_with(defined + 4, name + 3) && defined[1 + strlen(name)] == '(');
    end = is_other ? close + 2 : line + strcspn(line, "\n");
    end += *end != 0 && !is_other;
    for (const char *at = line; at < end; at++)
      if (*at == '\n' || (!is_other && *line != ';'))
        buffer_add_char(&text, *at);
  }
  return text;
}

static Finding check_instance(Rules *r, Pool *pool, const RuleFile *file, const char *name, Widths widths) {
  Reader reader = options_reader(r->ledger.options);
  reader.trusted = true; // the parent has read this text at other widths
  Error error = {0};
  Pairs pairs = {0};
  Module *module = instantiate(&reader, pool, file, widths, &error);
  if (!module)
    return (Finding){.outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE,
                                           "not valid IR, so the constraint is too weak: line %u: %s", error.line,
                                           error.message)};
  pairs_in_module(module, &pairs);
  Finding finding = {0};
  VEC_EACH (pair, &pairs) {
    if (strcmp(pool_get(pool, pair->source->name), name) != 0)
      continue;
    finding.outcome = check_pair(r->ledger.checker, pair->source, pair->target);
    if (finding.outcome.verdict == VERDICT_PROVED && check_always_undefined(r->ledger.checker, pair->source))
      finding.outcome.detail = copy_string("vacuous");
  }
  vec_free(&pairs);
  module_free(module);
  return finding;
}

static void list_widths(Entry *entry, const RuleFile *file, Verdict verdict, const WidthsList *list) {
  json_t *array = json_array();
  buffer_printf(&entry->notes, "  %s at %u of %u: ", verdict_name(verdict), list->count, file->widths.count);
  for (uint32_t i = 0; i < list->count; i++) {
    Buffer one = {0};
    generic_print_widths(&one, &file->generic, list->items[i]);
    json_array_append_new(array, json_text(buffer_string(&one)));
    if (i <= MAX_LISTED_WIDTHS)
      buffer_printf(&entry->notes, "%s%s", i ? ", " : "",
                    i < MAX_LISTED_WIDTHS ? buffer_string(&one) : "... (--json lists all)");
    vec_free(&one);
  }
  buffer_add_char(&entry->notes, '\n');
  json_object_set_new(json_object_get(entry->extra, "widths"), verdict_name(verdict), array);
}

static Finding check_rule(void *state, uint32_t job, Entry *entry) {
  Rules *r = state;
  const Rule *rule = &r->rules.items[job];
  RuleFile file = *rule->file;
  file.text = text_of_pair(rule->file, rule->name);
  file.generic.text = file.text.items;
  WidthsList by_verdict[VERDICT_COUNT] = {0};
  Finding worst = {0};
  Widths worst_widths = {0};
  uint32_t vacuous = 0;
  VEC_EACH (widths, &file.widths) {
    Pool pool = {0};
    r->ledger.checker->options.terse = worst.outcome.verdict == VERDICT_REFUTED;
    Finding finding = check_instance(r, &pool, &file, rule->name, *widths);
    pool_free(&pool);
    vec_push(&by_verdict[finding.outcome.verdict], *widths);
    entry->counts.tally.rungs[finding.outcome.rung] += finding.outcome.verdict == VERDICT_PROVED;
    vacuous += finding.outcome.verdict == VERDICT_PROVED && finding.outcome.detail;
    bool is_worse = finding.outcome.verdict > worst.outcome.verdict;
    finding_free(is_worse ? &worst : &finding);
    if (is_worse)
      worst = finding;
    if (is_worse)
      worst_widths = *widths;
  }
  json_set_count(entry->extra, "instances", file.widths.count);
  json_set_count(entry->extra, "always_ub", vacuous);
  json_object_set_new(entry->extra, "widths", json_object());
  if (worst.outcome.verdict == VERDICT_PROVED)
    buffer_printf(&entry->notes, "  at %u combination%s of widths\n", file.widths.count,
                  file.widths.count == 1 ? "" : "s");
  if (vacuous)
    buffer_printf(&entry->notes, "  at %u of them the source has undefined behaviour on every input\n", vacuous);
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    if (verdict != VERDICT_PROVED && by_verdict[verdict].count)
      list_widths(entry, &file, verdict, &by_verdict[verdict]);
    vec_free(&by_verdict[verdict]);
  }
  if (worst.outcome.verdict != VERDICT_PROVED && *file.generic.names) {
    buffer_add(&entry->notes, "  with ");
    generic_print_widths(&entry->notes, &file.generic, worst_widths);
    buffer_add(&entry->notes, ":\n");
  }
  vec_free(&file.text);
  return worst;
}

static EntryName name_rule(void *state, uint32_t job) {
  const Rule *rule = &((const Rules *)state)->rules.items[job];
  return (EntryName){rule->file->file, rule->name};
}

static bool add_rules(Rules *r, Reader *reader, RuleFile *file, const IdList *choices, Error *error) {
  if (!file_read(file->file, &file->text, error) || !tidy_source(&file->text, error) ||
      !generic_parse(&file->generic, file->text.items, error) ||
      !generic_list_widths(&file->generic, choices, r->ledger.options->all_widths, &file->widths, error))
    return false;
  Pool pool = {0};
  Pairs pairs = {0};
  Widths tried = file->widths.items[file->widths.count / 2];
  Module *module = instantiate(reader, &pool, file, tried, error);
  if (module) {
    pairs_in_module(module, &pairs);
    error_format(error, "no pair of @src and @tgt");
  } else if (*file->generic.names) {
    Buffer widths = {0};
    unsigned line = error->line;
    generic_print_widths(&widths, &file->generic, tried);
    error_format(error, "%s (with %s%s)", error->message, widths.items,
                 file->generic.constraint ? "" : "; a line such as \"; widths: N < W\" may be missing");
    error->line = line;
    vec_free(&widths);
  }
  for (uint32_t i = 0; i < pairs.count; i++)
    vec_push(&r->rules, (Rule){file, copy_string(pool_get(&pool, pairs.items[i].source->name))});
  bool found = pairs.count;
  vec_free(&pairs);
  module_free(module);
  pool_free(&pool);
  return found;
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
  char *own = options->operands.count ? NULL : own_data("rules");
  if (own)
    vec_push(&options->operands, own);
  if (!options->operands.count)
    return complain_of("the engine's rules are not installed beside this program");
  Rules r = {0};
  ledger_open(&r.ledger, options);
  r.ledger.state = &r;
  r.ledger.name = name_rule;
  r.ledger.work = check_rule;
  if (!parse_widths(options->widths, &choices))
    ledger_complain(&r.ledger, NULL, &(Error){.message = "--widths takes numbers from 1 to 128, separated by commas"});
  StringList paths = r.ledger.had_error ? (StringList){0} : ledger_list_files(&r.ledger, &options->operands);
  RuleFile *files = NEW(RuleFile, paths.count);
  Reader reader = options_reader(options);
  for (uint32_t i = 0; i < paths.count; i++) {
    Error error = {0};
    files[i].file = paths.items[i];
    if (!add_rules(&r, &reader, &files[i], &choices, &error))
      ledger_complain(&r.ledger, paths.items[i], &error);
  }
  reader_close(&reader);
  ledger_run(&r.ledger, r.rules.count);
  for (uint32_t i = 0; i < paths.count; i++) {
    vec_free(&files[i].text);
    vec_free(&files[i].widths);
  }
  VEC_EACH (rule, &r.rules)
    free(rule->name);
  vec_free(&r.rules);
  vec_free(&choices);
  free(files);
  string_list_free(&paths);
  return ledger_close(&r.ledger, "rule");
}
