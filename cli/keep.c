// widen keep
#include "cli/options.h"

#include "engine/support/file.h"
#include "fuzz/campaign/store.h"

static void add_comment(Buffer *out, const char *label, const char *text) {
  if (*text) buffer_printf(out, "; %s%.*s\n", label, (int)strcspn(text, "\n"), text);
}

static void add_explanation(Buffer *out, const json_t *finding) {
  const json_t *counterexample = json_object_get(finding, "counterexample"), *input;
  size_t i;
  add_comment(out, "", json_get_text(finding, "cause"));
  json_array_foreach(json_object_get(counterexample, "inputs"), i, input) {
    char *label = format_string("  with %s = ", json_get_text(input, "name"));
    if (!json_is_true(json_object_get(input, "irrelevant"))) add_comment(out, label, json_get_text(input, "value"));
    free(label);
  }
  add_comment(out, "  the input ", json_get_text(counterexample, "source"));
  add_comment(out, "  the output: ", json_get_text(counterexample, "target"));
}

// What a right compiler writes is not known, so the test forbids the lines that the wrong one added.
static void add_checks(Buffer *out, const json_t *finding) {
  Buffer wrong = {0};
  buffer_add(out, "; CHECK-LABEL: @f(\n");
  for (const char *line = json_get_text(finding, "diff"); *line; line += strcspn(line, "\n") + 1) {
    if (!starts_with(line, "+   ")) continue;
    const char *end = line + strcspn(line, "\n"), *equals = memmem(line, (size_t)(end - line), " = ", 3);
    buffer_truncate(&wrong, 0);
    for (const char *at = equals ? equals + 3 : line + 4; at < end; at++) {
      if (*at == '%') buffer_add(&wrong, "{{%.*}}");
      else buffer_add_char(&wrong, *at);
      if (*at == '%') at += strcspn(at, " ,)]\n") - 1;
    }
    if (equals) buffer_printf(out, "; CHECK-NOT: = %s{{$}}\n", wrong.items);
  }
  vec_free(&wrong);
}

static bool write_lit_test(Buffer *out, const json_t *finding, Error *error) {
  const char *command = json_get_text(finding, "command"), *options = strchr(command, ' ');
  bool is_llc = starts_with(json_get_text(finding, "cause"), "llc: ");
  if (!options || (!*json_get_text(finding, "pass") && !is_llc)) return fail(error, "--lit is for a finding in LLVM; this one is in the engine");
  buffer_printf(out, "; RUN: %s%.*s< %%s | FileCheck %%s\n", is_llc ? "llc" : "opt", (int)(strlen(options) - strlen("reduced.ll")), options);
  add_explanation(out, finding);
  if (is_llc) buffer_add(out, "; CHECK-LABEL: f:\n");
  else add_checks(out, finding);
  return true;
}

// The planted fault is left out: the test is that the engine as it stands gets this input right.
static void write_regression(Buffer *out, const json_t *finding) {
  const char *command = json_get_text(finding, "reproduce"), *plant = strstr(command, " --plant "), *end = command + strlen(command) - strlen("reduced.ll");
  if (end < command) end = command;
  const char *after_plant = plant ? plant + strlen(" --plant ") + strcspn(plant + strlen(" --plant "), " ") : end;
  buffer_printf(out, "; RUN: %.*s%.*s%%s\n", (int)((plant ? plant : end) - command), command, (int)(after_plant < end ? end - after_plant : 0), after_plant);
  add_explanation(out, finding);
}

ExitStatus command_keep(Options *options) {
  if (options->operands.count != 1 || !options->output) return complain_of("keep takes the folder of a finding and -o DIR");
  Error error = {0};
  Buffer reduced = {0}, test = {0};
  json_t *finding = finding_read(options->operands.items[0], &error);
  char *input = format_string("%s/reduced.ll", options->operands.items[0]);
  bool is_file = ends_with(options->output, ".ll") || strcmp(options->output, "-") == 0;
  char *path = is_file ? copy_string(options->output) : format_string("%s/%s.ll", options->output, path_basename(json_get_text(finding, "id")));
  bool kept = finding && (file_read(input, &reduced, &error) || fail(&error, "%s: %s", input, error.message)) && (!options->lit || write_lit_test(&test, finding, &error));
  if (kept && !options->lit) write_regression(&test, finding);
  const char *body = buffer_string(&reduced);
  if (kept) buffer_add(&test, body + (starts_with(body, "; RUN:") ? strcspn(body, "\n") : 0));
  kept = kept && (is_file || folder_create(options->output, &error)) && file_write(path, test.items, test.count, &error);
  buffer_truncate(&test, 0);
  if (kept && options->json) json_add_line(&test, json_pack("{so}", "file", json_text(path)));
  else if (kept && strcmp(path, "-") != 0) buffer_printf(&test, "%s\n", path);
  emit(&test);
  json_decref(finding);
  vec_free(&reduced);
  vec_free(&test);
  free(input);
  free(path);
  return kept ? EXIT_PROVED : complain(NULL, &error);
}
