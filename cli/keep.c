// widen keep
#include "cli/options.h"

#include "engine/support/file.h"
#include "fuzz/campaign/store.h"

static void add_comment(Buffer *out, const char *label, const char *text) {
  if (*text)
    buffer_printf(out, "; %s%.*s\n", label, (int)strcspn(text, "\n"), text);
}

static void add_explanation(Buffer *out, const json_t *finding) {
  const json_t *counterexample = json_object_get(finding, "counterexample"), *input;
  size_t i;
  add_comment(out, "", json_get_text(finding, "cause"));
  json_array_foreach (json_object_get(counterexample, "inputs"), i, input) {
    char *label = format_string("  with %s = ", json_get_text(input, "name"));
    if (!json_is_true(json_object_get(input, "irrelevant")))
      add_comment(out, label, json_get_text(input, "value"));
    free(label);
  }
  add_comment(out, "  the input ", json_get_text(counterexample, "source"));
  add_comment(out, "  the output: ", json_get_text(counterexample, "target"));
}

// An instruction as FileCheck should match it: whatever its values are called, and however its vector constants are
// spelled.
static char *pattern_of(const char *line) {
  const char *end = line + strcspn(line, "\n"), *at = memmem(line, (size_t)(end - line), " = ", 3);
  Buffer pattern = {0};
  for (at = at ? at + 3 : end; at < end;) {
    bool is_wild = *at == '%' || starts_with(at, "<i");
    if (is_wild)
      buffer_add(&pattern, *at == '%' ? "{{%[^ ,]+}}" : "{{.+}}");
    else
      buffer_add_char(&pattern, *at);
    at += !is_wild ? 1 : *at == '%' ? strcspn(at, " ,)]\n") : strcspn(at, ">\n") + 1;
  }
  return buffer_release(&pattern);
}

static bool source_matches(const char *diff, const char *pattern) {
  bool matches = false;
  for (const char *line = diff; *line && !matches; line += strcspn(line, "\n"), line += *line != 0) {
    char *own = pattern_of(line);
    matches = *line != '+' && strcmp(own, pattern) == 0;
    free(own);
  }
  return matches;
}

// What a right compiler writes is not known, so the test forbids the instructions that only the wrong output has.
// Where it differs in nothing but operands, it forbids those lines as they stand.
static void add_checks(Buffer *out, const char *diff) {
  buffer_add(out, "; CHECK-LABEL: @f(\n");
  for (const char *line = diff; *line; line += strcspn(line, "\n"), line += *line != 0) {
    char *pattern = pattern_of(line);
    if (*line == '+' && *pattern && !source_matches(diff, pattern))
      buffer_printf(out, "; CHECK-NOT: = %s\n", pattern);
    free(pattern);
  }
  for (const char *line = strstr(out->items, "CHECK-NOT") ? "" : diff; *line;
       line += strcspn(line, "\n"), line += *line != 0)
    if (starts_with(line, "+   "))
      buffer_printf(out, "; CHECK-NOT: %.*s\n", (int)strcspn(line + 4, "\n"), line + 4);
}

static bool write_lit_test(Buffer *out, const json_t *finding, Error *error) {
  const char *command = json_get_text(finding, "command"), *options = strchr(command, ' ');
  bool is_llc = starts_with(json_get_text(finding, "cause"), "llc: ");
  if (!options || (!*json_get_text(finding, "pass") && !is_llc))
    return fail(error, "--lit is for a finding in LLVM; this one is in the engine");
  buffer_printf(out, "; RUN: %s%.*s< %%s | FileCheck %%s\n", is_llc ? "llc" : "opt",
                (int)(strlen(options) - strlen("reduced.ll")), options);
  add_explanation(out, finding);
  if (is_llc)
    buffer_add(out, "; CHECK-LABEL: f:\n");
  else
    add_checks(out, json_get_text(finding, "diff"));
  return true;
}

// The planted fault is left out: the test is that the engine as it stands gets this input right.
static void write_regression(Buffer *out, const json_t *finding) {
  const char *command = json_get_text(finding, "reproduce"), *plant = strstr(command, " --plant "),
             *end = command + strlen(command) - strlen("reduced.ll");
  if (end < command)
    end = command;
  const char *after_plant = plant ? plant + strlen(" --plant ") + strcspn(plant + strlen(" --plant "), " ") : end;
  buffer_printf(out, "; RUN: %.*s%.*s%%s\n", (int)((plant ? plant : end) - command), command,
                (int)(after_plant < end ? end - after_plant : 0), after_plant);
  add_explanation(out, finding);
}

static bool is_campaign(const char *folder) {
  char *findings = format_string("%s/findings", folder);
  bool has_findings = is_folder(findings);
  free(findings);
  return has_findings;
}

ExitStatus command_keep(Options *options) {
  if (options->operands.count != 1 || !options->output)
    return complain_of("keep takes the folder of a finding and -o DIR");
  if (is_campaign(options->operands.items[0]))
    return complain_of("%s is a campaign; name one of the folders in its findings/", options->operands.items[0]);
  Error error = {0};
  Buffer reduced = {0}, test = {0};
  json_t *finding = finding_read(options->operands.items[0], &error);
  char *input = format_string("%s/reduced.ll", options->operands.items[0]);
  bool is_file = ends_with(options->output, ".ll") || strcmp(options->output, "-") == 0;
  char *path = is_file ? copy_string(options->output)
                       : format_string("%s/%s.ll", options->output, path_basename(json_get_text(finding, "id")));
  bool kept = finding && (file_read(input, &reduced, &error) || fail(&error, "%s: %s", input, error.message)) &&
              (!options->lit || write_lit_test(&test, finding, &error));
  if (kept && !options->lit)
    write_regression(&test, finding);
  const char *body = buffer_string(&reduced);
  if (kept)
    buffer_add(&test, body + (starts_with(body, "; RUN:") ? strcspn(body, "\n") : 0));
  kept =
      kept && (is_file || folder_create(options->output, &error)) && file_write(path, test.items, test.count, &error);
  buffer_truncate(&test, 0);
  if (kept && options->json)
    json_add_line(&test, json_pack("{so}", "file", json_text(path)));
  else if (kept && strcmp(path, "-") != 0)
    buffer_printf(&test, "%s\n", path);
  emit(&test);
  json_decref(finding);
  vec_free(&reduced);
  vec_free(&test);
  free(input);
  free(path);
  return kept ? EXIT_PROVED : complain(NULL, &error);
}
