// One small edit to what surrounds a function's instructions, with the verdict held to the attribute table.
// The generated function gets a prelude that reaches each kind of thing, and has a site for each kind of edit.
#include "fuzz/harness/harness.h"

#include "engine/ir/print.h"
#include "engine/llvm/reader.h"

enum { EDITS_PER_INPUT = 4, MAX_INSTRUCTIONS = 24, OTHER_EDIT_PERCENT = 25, UNCLASSIFIED_PERCENT = 5 };

typedef enum {
  AT_FUNCTION,
  AT_ARGUMENT,
  AT_CALL,
  AT_CALL_ARGUMENT,
  AT_CALL_RESULT,
  AT_CALLEE,
  AT_CALLEE_ARGUMENT,
  AT_CALLEE_RESULT,
  AT_POINTEE,
  AT_FLOAT_ARGUMENT,
  ON_LOAD,
  ON_STORE,
  ON_CALL,
  ON_ARITHMETIC,
  ON_BRANCH,
  SITE_COUNT
} Site;

// $a is the first site, $b the second, and so on. The last callee may do anything with the argument and with the first
// callee's address, so that no attribute follows from the body.
static const char prelude[] = "  %edit.load = load ptr, ptr %edit.p$k\n"
                              "  %edit.call = call $e ptr @edit.callee(ptr $d %edit.load, float $j %edit.x) $c$m\n"
                              "  %edit.sum = getelementptr %edit.type, ptr %edit.call, i32 1$n\n"
                              "  store ptr %edit.sum, ptr @edit.variable$l\n"
                              "  call void @edit.last(ptr @edit.table, ptr %edit.p, ptr @edit.callee)\n"
                              "  call void @edit.alias()\n"
                              "  br label %edit.next$o\n"
                              "edit.next:\n";
static const char surroundings[] =
    "%edit.type = type { i32, i32 }\n"
    "@edit.variable = global ptr null, align 8\n"
    "@edit.behind = global [8 x i8] zeroinitializer\n"
    "@edit.table = constant [2 x ptr] [ptr @edit.behind, ptr @edit.pointee]\n"
    "@edit.alias = alias void (), ptr @edit.one\n"
    "define void @edit.one() { ret void }\n"
    "define void @edit.two() { unreachable }\n"
    "declare $h ptr @edit.callee(ptr $g, float) $f\n"
    "declare void @edit.pointee() $i\n"
    "declare void @edit.last(ptr, ptr, ptr)\n"
    "!9000 = !{}\n!9001 = !{i64 8}\n!9002 = !{!9003, !9003, i64 0}\n!9003 = !{!\"int\", !9004, i64 0}\n"
    "!9004 = !{!\"root\"}\n!9005 = !{!9006}\n!9006 = distinct !{!9006, !9007}\n!9007 = distinct !{!9007}\n"
    "!9008 = !{ptr @edit.callee}\n!9009 = !{!\"address\"}\n";

// What follows the names that do not stand alone.
static const char *const with_arguments[] = {"align 4",
                                             "dereferenceable(4)",
                                             "dereferenceable_or_null(4)",
                                             "nofpclass(nan)",
                                             "initializes((0, 4))",
                                             "captures(none)",
                                             "byval(i32)",
                                             "byref(i32)",
                                             "sret(i32)",
                                             "inalloca(i32)",
                                             "alignstack(8)",
                                             "memory(read)",
                                             "vscale_range(1,4)",
                                             "allockind(\"free\")",
                                             "!align !9001",
                                             "!dereferenceable !9001",
                                             "!dereferenceable_or_null !9001",
                                             "!tbaa !9002",
                                             "!alias.scope !9005",
                                             "!noalias !9005",
                                             "!llvm.access.group !9007",
                                             "!callees !9008",
                                             "!captures !9009"};

// Edits that the table has no row for, and that no proof may pass over in either direction.
static const struct {
  const char *old, *now;
} other_edits[] = {{"type { i32, i32 }", "type { i32, i8, i32 }"},
                   {"global ptr null", "constant ptr null"},
                   {"= global ptr null", "= thread_local global ptr null"},
                   {"= global ptr null", "= weak global ptr null"},
                   {"ptr null, align 8", "ptr null, section \"s\", align 8"},
                   {"global [8 x i8] zero", "global [1 x i8] zero"},
                   {"= global [8 x i8] zero", "= addrspace(0) externally_initialized global [8 x i8] zero"},
                   {"[ptr @edit.behind,", "[ptr null,"},
                   {"(), ptr @edit.one", "(), ptr @edit.two"},
                   {"declare void @edit.pointee", "declare fastcc void @edit.pointee"},
                   {"declare void @edit.pointee", "declare extern_weak void @edit.pointee"},
                   {"@edit.pointee()", "@edit.pointee(i8)"},
                   {"@edit.one() {", "@edit.one() prefix i8 1 {"},
                   {"datalayout = \"e", "datalayout = \"E"},
                   {"datalayout = \"e", "datalayout = \"e-p7:16:16"},
                   {"datalayout = \"e", "datalayout = \"e-ni:7"}};

static void add_filled(Buffer *out, const char *text, Site site, const char *word) {
  for (const char *at = text; *at; at++) {
    if (*at != '$')
      buffer_add_char(out, *at);
    else if ((Site)(*++at - 'a') == site)
      buffer_printf(out, "%s%s", site >= ON_LOAD ? ", " : "", word);
  }
}

static char *module_with(const char *plain, Site site, const char *word) {
  const char *arguments = strchr(strstr(plain, "\ndefine "), '(') + 1, *body = strstr(arguments, "{\n");
  const char *first = strchr(body, '\n') + 1;
  // The entry's label moves behind the prelude, since phis may name it.
  Buffer text = {0};
  buffer_append(&text, plain, (size_t)(arguments - plain));
  add_filled(&text, *arguments == ')' ? "ptr $b %edit.p, float %edit.x" : "ptr $b %edit.p, float %edit.x, ", site,
             word);
  buffer_append(&text, arguments, (size_t)(body - arguments));
  add_filled(&text, "$a {\nedit.entry:\n", site, word);
  add_filled(&text, prelude, site, word);
  if (*first != ' ')
    buffer_printf(&text, "  br label %%%.*s\n", (int)strcspn(first, ":"), first);
  buffer_add(&text, first);
  Buffer whole = {0};
  add_filled(&whole, surroundings, site, word);
  const char *definitions = strstr(text.items, "\n\n");
  char *module = format_string("%.*s\n%s%s", (int)(definitions - text.items), text.items, whole.items, definitions);
  vec_free(&text);
  vec_free(&whole);
  return module;
}

static char *spell(const AttributeInfo *info) {
  for (size_t i = 0; i < COUNT_OF(with_arguments); i++)
    if (attribute_is(with_arguments[i], info->name))
      return copy_string(with_arguments[i]);
  if (*info->name == '!')
    return format_string("%s !9000", info->name);
  return ends_with(info->name, "*") ? format_string("%.*sx\"", (int)strlen(info->name) - 1, info->name)
                                    : copy_string(info->name);
}

typedef struct {
  char *texts[2]; // without the edit, and with it
  char *name;
  unsigned traits;
} Edit;

static Edit draw_edit(const char *plain, Random *random) {
  static const AttributeInfo unclassified[] = {{"\"edit-unknown\"", UNCLASSIFIED, NULL, 0},
                                               {"!edit.unknown", UNCLASSIFIED, NULL, 0}};
  Edit edit = {.texts[0] = module_with(plain, SITE_COUNT, "")};
  if (random_percent(random, OTHER_EDIT_PERCENT)) {
    uint32_t nth = random_below(random, COUNT_OF(other_edits));
    const char *at = strstr(edit.texts[0], other_edits[nth].old);
    edit.texts[1] = format_string("%.*s%s%s", (int)(at - edit.texts[0]), edit.texts[0], other_edits[nth].now,
                                  at + strlen(other_edits[nth].old));
    edit.name = copy_string(other_edits[nth].now);
    edit.traits = UNCLASSIFIED;
    return edit;
  }
  const AttributeInfo *info = &unclassified[random_below(random, COUNT_OF(unclassified))];
  if (!random_percent(random, UNCLASSIFIED_PERCENT)) {
    // LLVM's reader crashes on debug information that is not well formed.
    do
      info = &attribute_table[random_below(random, (uint32_t)attribute_count)];
    while (info->traits & IS_DEBUG);
  }
  Site site =
      (Site)(*info->name == '!' ? ON_LOAD + random_below(random, SITE_COUNT - ON_LOAD) : random_below(random, ON_LOAD));
  edit.name = spell(info);
  edit.texts[1] = module_with(plain, site, edit.name);
  edit.traits = info->traits;
  // A function's own address is nothing to its body.
  if (site == AT_FUNCTION && ends_with(info->name, "unnamed_addr"))
    edit.traits = IS_HINT;
  return edit;
}

// What is modelled may be proved to hold, and then the table says nothing.
static const char *breach(unsigned traits, Verdict alone, Verdict added, Verdict dropped, Verdict kept) {
  if (kept == VERDICT_REFUTED)
    return "is refuted against itself";
  if (traits & IS_HINT)
    return alone == VERDICT_PROVED && (added != alone || dropped != alone) ? "is a hint, and stops a proof" : NULL;
  if (added == VERDICT_PROVED && !(traits & MODELLED))
    return "is proved when the target adds it";
  if (traits & MUST_MATCH)
    return dropped == VERDICT_PROVED ? "is proved when the target drops it" : NULL;
  return dropped == VERDICT_REFUTED ? "is refuted when the target drops it" : NULL;
}

static Verdict verdict_on(Harness *harness, const Function *source, const Function *target) {
  Outcome outcome = check_pair(harness->checker, source, target);
  Verdict verdict = outcome.verdict;
  tally_pair(&harness->subject.validator.tally, &outcome);
  outcome_free(&outcome);
  return verdict;
}

// Most words are not valid at most sites, and LLVM ignores a few that are.
static bool try_edit(Harness *harness, const char *name, const Edit *edit, SubjectResult *result) {
  Pool pool = {0};
  Module *modules[2] = {0};
  modules[1] = read_printed_module(&pool, edit->texts[1], &(Error){0});
  if (modules[1])
    REQUIRE((modules[0] = read_printed_module(&pool, edit->texts[0], &(Error){0})));
  const char *what = NULL;
  if (modules[1] && strcmp(modules[0]->text, modules[1]->text) != 0) {
    const Function *without = module_find(modules[0], name), *with = module_find(modules[1], name);
    Verdict alone = verdict_on(harness, without, without), added = verdict_on(harness, without, with),
            dropped = verdict_on(harness, with, without);
    what = breach(edit->traits, alone, added, dropped, verdict_on(harness, with, with));
    result->changed = true;
  }
  if (what) {
    char *fault = format_string("an edit `%s` %s", edit->name, what);
    *result = checker_fault(fault, edit->texts[0], edit->texts[1]);
    free(fault);
  }
  module_free(modules[0]);
  module_free(modules[1]);
  pool_free(&pool);
  return !what;
}

SubjectResult check_boundary(Harness *harness, const Function *f) {
  SubjectResult result = {.check.outcome.verdict = VERDICT_PROVED};
  if (function_size(f) > MAX_INSTRUCTIONS)
    return result;
  Buffer plain = {0};
  ir_print_alone(&plain, f);
  Random random = {hash_bytes(plain.items, plain.count)};
  bool holds = true;
  for (unsigned i = 0; i < EDITS_PER_INPUT && holds; i++) {
    Edit edit = draw_edit(plain.items, &random);
    holds = try_edit(harness, ir_text(f, f->name), &edit, &result);
    free(edit.texts[0]);
    free(edit.texts[1]);
    free(edit.name);
  }
  vec_free(&plain);
  return result;
}
