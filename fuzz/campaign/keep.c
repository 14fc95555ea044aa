#include "fuzz/campaign/keep.h"

#include "engine/support/file.h"
#include "fuzz/campaign/lit_test.h"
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

// The words of a stored command, without the file that ends it. They were quoted by buffer_add_word.
static StringList command_words(const json_t *finding, const char *key) {
  StringList words = {0};
  Buffer word = {0};
  bool is_quoted = false;
  for (const char *at = json_get_text(finding, key); *at; at++) {
    if (*at == ' ' && !is_quoted)
      vec_push(&words, buffer_release(&word));
    else if (*at == '\'')
      is_quoted = !is_quoted;
    else
      buffer_add_char(&word, *at == '\\' && !is_quoted && at[1] ? *++at : *at);
  }
  vec_free(&word);
  return words;
}

static const SubjectKind *subject_of(const json_t *finding) {
  enum { SUBJECT_WORD = 2 }; // after "widen check"
  StringList words = command_words(finding, "reproduce");
  const SubjectKind *kind = words.count > SUBJECT_WORD ? subject_kind_of_option(words.items[SUBJECT_WORD]) : NULL;
  VEC_EACH (word, &words)
    kind = kind == &llc_subject && strcmp(*word, "--mir") == 0 ? &mir_subject : kind;
  string_list_free(&words);
  return kind ? kind : &engine_subject;
}

static bool write_lit_test(Buffer *out, const json_t *finding, const char *input, const char *program, Error *error) {
  const SubjectKind *kind = subject_of(finding);
  const char *reason = json_get_text(finding, "reason");
  if (strcmp(reason, reason_name(REASON_CHECKER)) == 0)
    return fail(error, "--lit is for a finding in LLVM; this one is in widen's checker");
  if (!kind->tool)
    return fail(error, "--lit is for a finding in LLVM; this one is in the engine");
  if (kind == &mir_subject)
    return fail(error, "--lit writes no test of machine IR; without it, the test runs widen");
  Buffer comments = {0};
  add_explanation(&comments, finding);
  LitTest test = {.kind = kind,
                  .command = command_words(finding, "command"),
                  .program = program,
                  .input = input,
                  .comments = buffer_string(&comments),
                  .diff = json_get_text(finding, "diff"),
                  .breaks_down = strcmp(json_get_text(finding, "verdict"), verdict_name(VERDICT_FAILED)) == 0,
                  .hangs = strcmp(reason, reason_name(REASON_HANG)) == 0};
  bool written = test.command.count ? lit_test_write(out, &test, error) : fail(error, "the finding has no command");
  string_list_free(&test.command);
  vec_free(&comments);
  return written;
}

// The planted fault is left out: the test is that the engine as it stands gets this input right.
static void write_regression(Buffer *out, const json_t *finding) {
  StringList words = command_words(finding, "reproduce");
  buffer_add(out, "; RUN:");
  for (uint32_t i = 0; i < words.count; i++) {
    if (strcmp(words.items[i], "--plant") == 0)
      i++;
    else
      lit_add_word(out, words.items[i]);
  }
  buffer_add(out, " %s\n");
  add_explanation(out, finding);
  string_list_free(&words);
}

static bool write_test(Buffer *out, const char *folder, const json_t *finding, const KeepOptions *options,
                       Error *error) {
  Buffer reduced = {0};
  char *input = format_string("%s/reduced.ll", folder);
  bool written = file_read(input, &reduced, error) || fail(error, "%s: %s", input, error->message);
  const char *body = buffer_string(&reduced);
  body += starts_with(body, "; RUN:") ? strcspn(body, "\n") : 0;
  if (written && options->lit) {
    written = write_lit_test(out, finding, body, options->program, error);
  } else if (written) {
    write_regression(out, finding);
    buffer_add(out, body);
  }
  vec_free(&reduced);
  free(input);
  return written;
}

static bool is_campaign(const char *folder) {
  char *findings = format_string("%s/findings", folder);
  bool has_findings = is_folder(findings);
  free(findings);
  return has_findings;
}

char *finding_keep(const char *folder, const char *destination, const KeepOptions *options, Error *error) {
  if (is_campaign(folder)) {
    error_format(error, "%s is a campaign; name one of the folders in its findings/", folder);
    return NULL;
  }
  json_t *finding = finding_read(folder, error);
  if (!finding)
    return NULL;
  Buffer test = {0};
  bool is_file = ends_with(destination, ".ll") || strcmp(destination, "-") == 0;
  char *path = is_file ? copy_string(destination)
                       : format_string("%s/%s.ll", destination, path_basename(json_get_text(finding, "id")));
  bool kept = write_test(&test, folder, finding, options, error) && (is_file || folder_create(destination, error)) &&
              file_write(path, test.items, test.count, error);
  json_decref(finding);
  vec_free(&test);
  if (kept)
    return path;
  free(path);
  return NULL;
}
