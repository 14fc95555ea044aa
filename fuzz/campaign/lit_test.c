#include "fuzz/campaign/lit_test.h"

#include "engine/llvm/passes.h"
#include "engine/llvm/reader.h"
#include "engine/support/file.h"
#include "engine/support/process.h"
#include "fuzz/report/filecheck.h"
#include "fuzz/subject/machine_program.h"
#include "fuzz/subject/machine_report.h"

enum { OUTPUT_LIMIT = 64 << 20, RUN_SECONDS = 60, FILECHECK_MISMATCH = 1 };

void lit_add_word(Buffer *out, const char *word) {
  Buffer quoted = {0};
  buffer_add_word(&quoted, word);
  buffer_add_char(out, ' ');
  VEC_EACH (character, &quoted)
    buffer_printf(out, *character == '%' ? "%%%c" : "%c", *character);
  vec_free(&quoted);
}

// The length of the option, if the word begins with one that loads a plugin.
static size_t plugin_option_length(const char *word) {
  static const char *const options[] = {"load", "load-pass-plugin"};
  size_t dashes = strspn(word, "-"), length = strcspn(word, "=");
  for (size_t i = 0; dashes && i < COUNT_OF(options); i++)
    if (length == dashes + strlen(options[i]) && starts_with(word + dashes, options[i]))
      return length;
  return 0;
}

// A plugin is named as LLVM's own tests name theirs, in the folder where its build puts them.
static void add_run_line(Buffer *out, const char *tool, const StringList *command) {
  bool has_plugin = false;
  buffer_printf(out, "; RUN: %s", tool);
  for (uint32_t i = 1; i < command->count; i++) {
    const char *word = command->items[i];
    size_t length = plugin_option_length(word);
    if (!length || (!word[length] && i + 1 == command->count)) {
      lit_add_word(out, word);
      continue;
    }
    const char *file = path_basename(word[length] ? word + length + 1 : command->items[++i]);
    char *stem = format_string("%.*s", (int)strcspn(file, "."), file);
    Buffer quoted = {0};
    lit_add_word(&quoted, stem);
    buffer_printf(out, " %.*s=%%llvmshlibdir/%s%%pluginext", (int)length, word, quoted.items + 1);
    has_plugin = true;
    vec_free(&quoted);
    free(stem);
  }
  buffer_printf(out, " < %%s | FileCheck %%s\n%s", has_plugin ? "; REQUIRES: plugins\n" : "");
}

// That of the program's own build if it has one.
static char *find_filecheck(const char *program) {
  char *beside = format_string("%.*sFileCheck", (int)(path_basename(program) - program), program);
  if (program_exists(beside))
    return beside;
  free(beside);
  char *versioned = format_string("FileCheck-%u", llvm_major_version());
  if (program_exists(versioned))
    return versioned;
  free(versioned);
  return copy_string("FileCheck");
}

static bool filecheck_rejects(Subject *subject, const Buffer *test, const Buffer *output, Error *error) {
  const char *folder = subject_folder(subject);
  if (!folder)
    return fail(error, "%s", subject->error.message);
  char *path = format_string("%s/test.ll", folder), *filecheck = find_filecheck(subject->options.program);
  Command command = {.arguments = (const char *[]){filecheck, path, NULL},
                     .input = output,
                     .seconds = RUN_SECONDS,
                     .output_limit = OUTPUT_LIMIT};
  bool written = file_write(path, test->items, test->count, error);
  ProcessEnd end = written ? command_run(&command) : PROCESS_MISSING;
  bool rejects = end == PROCESS_FAILED && command.status == FILECHECK_MISMATCH;
  if (end == PROCESS_SUCCEEDED)
    error_format(error, "the test passes on %s, so it was not written", subject->options.program);
  else if (written && end == PROCESS_MISSING)
    error_format(error, "--lit needs FileCheck (Debian: llvm-%u-tools) to run the test", llvm_major_version());
  else if (written && !rejects)
    error_format(error, "%s cannot run the test: %s", filecheck, buffer_string(&command.errors));
  command_free(&command);
  free(filecheck);
  free(path);
  return rejects;
}

static bool test_fails(Subject *subject, const LitTest *test, const StringList *words, const Buffer *text,
                       Error *error) {
  const char **arguments = NEW(const char *, words->count + 1), *program = subject->options.program;
  for (uint32_t i = 0; i < words->count; i++)
    arguments[i] = i ? words->items[i] : program;
  Command command = {.arguments = arguments,
                     .input = text,
                     .seconds = test->hangs ? DEFAULT_HANG_SECONDS : RUN_SECONDS,
                     .output_limit = OUTPUT_LIMIT};
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
  ProcessEnd end = command_run(&command);
  const char *errors = buffer_string(&command.errors);
  bool dies = end == PROCESS_CRASHED || (end == PROCESS_FAILED && strstr(errors, "LLVM ERROR")),
       fails = test->breaks_down && (test->hangs ? end == PROCESS_TIMED_OUT : dies);
  if (end == PROCESS_SUCCEEDED)
    fails = filecheck_rejects(subject, text, &command.output, error);
  else if (!fails)
    error_format(error, "the test fails on %s, but not as the finding did: %.*s", program, (int)strcspn(errors, "\n"),
                 errors);
  command_free(&command);
  free((void *)arguments);
  return fails;
}

// What llc writes is forbidden only once running it has shown that it is still wrong.
static bool forbid_wrong_assembly(Buffer *checks, Subject *subject, const char *input, StringList *words,
                                  Error *error) {
  Pool pool = {0};
  Reader reader = {0};
  Buffer body = {0};
  SubjectResult result = {0};
  Module *module = reader_read(&reader, &pool, input, strlen(input), error);
  bool has_input = module && (module->functions.count || fail(error, "the finding has no function")),
       ran = has_input &&
             (subject_run(subject, module->functions.items, 1, &result) || fail(error, "%s", subject->error.message)),
       is_wrong =
           ran && (result.check.outcome.verdict == VERDICT_REFUTED ||
                   fail(error, "%s compiles the input correctly, so no test was written", subject->options.program)),
       written = is_wrong && (machine_assembly(&body, subject, module->functions.items[0]) ||
                              fail(error, "%s", subject->error.message));
  if (written) {
    filecheck_forbid_assembly(checks, buffer_string(&body));
    machine_add_llc_options(words, module);
  }
  subject_result_free(&result);
  vec_free(&body);
  module_free(module);
  reader_close(&reader);
  pool_free(&pool);
  return written;
}

static bool write_with(Buffer *out, Subject *subject, const LitTest *test, StringList *words, Error *error) {
  Buffer checks = {0};
  bool has_checks = true;
  if (!test->kind->runs_code)
    filecheck_forbid(&checks, test->diff);
  else if (test->breaks_down)
    buffer_add(&checks, "; CHECK-LABEL: f:\n");
  else
    has_checks = forbid_wrong_assembly(&checks, subject, test->input, words, error);
  add_run_line(out, test->kind->tool, words);
  buffer_printf(out, "%s%s%s", test->comments, buffer_string(&checks), test->input);
  vec_free(&checks);
  return has_checks && test_fails(subject, test, words, out, error);
}

bool lit_test_write(Buffer *out, const LitTest *test, Error *error) {
  StringList words = {0};
  SubjectOptions options = {.kind = test->kind->runs_code ? &llc_subject : &opt_subject,
                            .program = test->program ? test->program : test->command.items[0]};
  VEC_EACH (word, &test->command) {
    // The subject adds for itself what an old release needs to read opaque pointers, and takes it only once.
    if (words.count && !ends_with(*word, "-opaque-pointers"))
      vec_push(&options.arguments, *word);
    vec_push(&words, copy_string(*word));
  }
  Subject subject;
  Checker *checker = checker_new((CheckOptions){0});
  bool written = subject_open(&subject, &options, checker)
                     ? write_with(out, &subject, test, &words, error)
                     : fail(error, "the test cannot be run: %s", subject.error.message);
  subject_close(&subject);
  checker_free(checker);
  vec_free(&options.arguments);
  string_list_free(&words);
  return written;
}
