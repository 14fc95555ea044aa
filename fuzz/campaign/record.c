#include "fuzz/campaign/record.h"

#include "engine/ir/print.h"
#include "engine/support/file.h"
#include "fuzz/report/escape.h"
#include "fuzz/report/known.h"

#include "smt/check/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

Buffer *finding_file(FindingFiles *files, const char *name) {
  VEC_EACH (file, &files->files)
    if (strcmp(file->name, name) == 0)
      return &file->contents;
  vec_push(&files->files, (struct FindingFile){copy_string(name), {0}});
  return &vec_last(&files->files).contents;
}

bool finding_files_install(const FindingFiles *files, const char *campaign, const char *id, Error *error) {
  char *draft = format_string("%s/findings/.%s", campaign, id), *final = format_string("%s/findings/%s", campaign, id);
  folder_remove(draft);
  bool written = folder_create(draft, error);
  VEC_EACH (file, &files->files) {
    char *path = format_string("%s/%s", draft, file->name);
    written = written && file_write(path, file->contents.items, file->contents.count, error);
    free(path);
  }
  // Where the file system cannot swap two folders, the one that is there stays, which loses nothing.
  if (written && is_folder(final))
    renameat2(AT_FDCWD, draft, AT_FDCWD, final, RENAME_EXCHANGE);
  else if (written && rename(draft, final) != 0)
    written = fail(error, "cannot write %s: %s", final, strerror(errno));
  folder_remove(draft);
  free(draft);
  free(final);
  return written;
}

void finding_files_free(FindingFiles *files) {
  VEC_EACH (file, &files->files) {
    free(file->name);
    vec_free(&file->contents);
  }
  vec_free(&files->files);
}

static void print_input(Buffer *out, const Subject *subject, const Function *f) {
  subject_print_run_line(out, subject, f->module);
  ir_print_module(out, &(NamedFunction){f, "f"}, 1);
}

static void print_versions(Buffer *out, const json_t *versions) {
  const char *program;
  json_t *verdict;
  buffer_add(out, "## Versions\n\n");
  Buffer table = {0};
  json_object_foreach ((json_t *)versions, program, verdict)
    buffer_printf(&table, "%s: %s\n", program, json_string_value(verdict));
  add_fenced(out, "", buffer_string(&table));
  vec_free(&table);
}

static void print_machine_report(Buffer *out, const MachineReport *machine) {
  buffer_add(out, "## Assembly\n\n");
  add_fenced(out, "asm", buffer_string(&machine->assembly));
  buffer_add(
      out, "## Running it\n\n`driver.ll` is a whole program that calls the function. `sh run.sh` compiles and runs it, "
           "and exits 1 if it writes the wrong bytes. Set `LLC` to try another build.\n\n## The guilty pass\n\n");
  if (!machine->guilty_pass) {
    buffer_add(out,
               "No IR pass was shown to be wrong, so look first at instruction selection and what follows it.\n\n");
    return;
  }
  buffer_add(out, "The output of this IR pass does not refine its input.\n\n");
  add_fenced(out, "", machine->guilty_pass);
  add_fenced(out, "diff", buffer_string(&machine->guilty_change));
}

void print_origin(Buffer *out, const json_t *origin) {
  const char *function = json_get_text(origin, "function");
  buffer_printf(out, "%s: %s%s%s%s", json_get_text(origin, "file"), *function ? "@" : "", function,
                *function ? ": " : "", json_get_text(origin, "pass"));
  if (json_get_count(origin, "line"))
    buffer_printf(out, ", at %s:%llu", json_get_text(origin, "source_file"),
                  (unsigned long long)json_get_count(origin, "line"));
}

static void print_suggestions(Buffer *out, const json_t *suggestions) {
  size_t index;
  const json_t *suggestion;
  if (json_array_size(suggestions))
    buffer_add(out, "## What would make it right\n\nEach of these is proved on its own, for `pair.ll`.\n\n");
  json_array_foreach (suggestions, index, suggestion)
    add_fenced(out, "", json_get_text(suggestion, "text"));
}

static void set_suggestions(json_t *json, const Finding *finding) {
  enum { BUDGET_SHARE = 10 }; // a campaign is waiting
  const CheckResult *check = &finding->result->check;
  CheckOptions options = finding->subject->checker->options;
  options.budget = MAX(options.budget / BUDGET_SHARE, 1);
  SuggestionList suggestions = suggest_repairs(options, check->before, check->after);
  json_object_set_new(json, "suggestions", json_suggestions(&suggestions));
  suggestions_free(&suggestions);
}

static void print_report(Buffer *out, const Finding *finding, const json_t *json, const char *reduced,
                         const char *pair) {
  Buffer text = {0};
  buffer_add(out, "# ");
  for (const char *at = finding->cause; *at; at++)
    buffer_printf(out, strchr("\\`*_<>[]&#", *at) ? "\\%c" : "%c", *at);
  buffer_printf(out, "\n\nFound by %s (widen " WIDEN_VERSION ")",
                finding->origin ? "checking each step of a build" : "a fuzzer");
  if (finding->batch && finding->origin) {
    buffer_add(out, ". The pass does not go wrong on one function alone, so `reduced.ll` is not reduced.\n\n");
  } else if (finding->batch) {
    buffer_add(out, ". No one function fails alone, so `reduced.ll` is the whole batch.\n\n");
  } else {
    buffer_printf(out, ", and reduced%s.\n\n## Input\n\n", finding->origin ? "" : " by it");
    add_fenced(out, "llvm", reduced);
  }
  if (finding->origin) {
    print_origin(&text, finding->origin);
    buffer_add(out, "## Where\n\n");
    add_fenced(out, "", text.items);
    buffer_truncate(&text, 0);
  }
  if (finding->result->check.outcome.reason == REASON_CHECKER)
    buffer_add(out, "This is a fault in widen's checker. It says nothing against the subject.\n\n");
  buffer_add(out, "## Command\n\n");
  buffer_printf(&text, "%s\n# %s",
                json_get_text(json, finding->result->check.outcome.reason == REASON_CHECKER ? "reproduce" : "command"),
                json_get_text(json, "subject"));
  add_fenced(out, "sh", text.items);
  buffer_add(out, "## What goes wrong\n\n");
  buffer_truncate(&text, 0);
  print_verdict(&text, &finding->result->check.outcome);
  buffer_add_char(&text, '\n');
  print_check_result(&text, &finding->result->check, "");
  add_fenced(out, "diff", text.items);
  print_suggestions(out, json_object_get(json, "suggestions"));
  if (pair) {
    buffer_add(
        out,
        "## For alive-tv\n\nArguments are never `undef` here, so run `alive-tv --disable-undef-input pair.ll`.\n\n");
    add_fenced(out, "llvm", pair);
  }
  if (finding->versions)
    print_versions(out, finding->versions);
  vec_free(&text);
}

static void set_printed(json_t *json, const char *key, Buffer *text) {
  json_set_text(json, key, buffer_string(text));
  vec_free(text);
}

static json_t *describe(const Finding *finding, const char *reduced) {
  const CheckResult *check = &finding->result->check;
  const SubjectOptions *options = &finding->subject->options;
  json_t *json = json_pack("{si}", "format", FINDING_FORMAT), *arguments = json_array();
  char *id = finding_id(finding->cause), *digest = content_name(reduced, strlen(reduced));
  Buffer text = {0};
  json_set_text(json, "id", id);
  json_set_text(json, "cause", finding->cause);
  json_set_text(json, "former_cause", finding->former_cause);
  if (finding->result->pipeline_cause)
    json_set_text(json, "pipeline_cause", finding->result->pipeline_cause);
  if (finding->result->pass)
    json_set_text(json, "guilty_pass", finding->result->pass);
  if (finding->origin)
    json_object_set_new(json, "origin", json_deep_copy(finding->origin));
  json_set_check_result(json, check);
  json_set_text(json, "harness", finding->harness);
  subject_describe(&text, finding->subject);
  set_printed(json, "subject", &text);
  json_set_text(json, "pass", options->kind->runs_pass ? options->pass : NULL);
  json_set_text(json, "triple", ir_text(finding->reduced, finding->reduced->module->triple));
  VEC_EACH (argument, &options->arguments)
    json_array_append_new(arguments, json_text(*argument));
  json_object_set_new(json, "arguments", arguments);
  subject_print_command(&text, finding->subject, finding->reduced->module, "reduced.ll");
  set_printed(json, "command", &text);
  buffer_add(&text, "widen check");
  subject_print_options(&text, options);
  buffer_add_word(&text, "reduced.ll");
  set_printed(json, "reproduce", &text);
  if (check->before && check->after)
    print_function_diff(&text, check->before, check->after, "");
  set_printed(json, "diff", &text);
  json_set_count(json, "instructions", function_size(finding->reduced));
  json_set_count(json, "input_instructions", function_size(finding->input));
  json_set_seconds(json, "found_after_seconds", finding->found_after);
  json_object_set_new(json, "minimal", json_boolean(finding->is_minimal));
  json_set_text(json, "digest", digest);
  if (finding->versions)
    json_object_set_new(json, "versions", json_deep_copy(finding->versions));
  free(id);
  free(digest);
  return json;
}

void finding_files_describe(FindingFiles *files, const Finding *finding) {
  const CheckResult *check = &finding->result->check;
  Buffer reduced = {0}, pair = {0};
  print_input(finding_file(files, "input.ll"), finding->subject, finding->input);
  if (finding->batch)
    buffer_add(&reduced, finding->batch);
  else
    print_input(&reduced, finding->subject, finding->reduced);
  buffer_add(finding_file(files, "reduced.ll"), reduced.items);
  // A rollback may be from the middle of a transaction, where a function need not be valid.
  bool has_pair = check->before && check->after && check->outcome.reason != REASON_INVALID_IR &&
                  check->outcome.reason != REASON_ROLLBACK;
  if (has_pair) {
    ir_print_pair(&pair, check->before, check->after);
    buffer_add(finding_file(files, "pair.ll"), pair.items);
  }
  json_t *json = describe(finding, reduced.items);
  if (has_pair && check->outcome.verdict == VERDICT_REFUTED)
    set_suggestions(json, finding);
  print_report(finding_file(files, "report.md"), finding, json, reduced.items, pair.items);
  if (finding->machine) {
    print_machine_report(finding_file(files, "report.md"), finding->machine);
    buffer_add(finding_file(files, "reduced.s"), buffer_string(&finding->machine->assembly));
    buffer_add(finding_file(files, "driver.ll"), buffer_string(&finding->machine->driver));
    buffer_add(finding_file(files, "run.sh"), buffer_string(&finding->machine->script));
    json_set_text(json, "guilty_pass", finding->machine->guilty_pass);
  }
  char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
  buffer_printf(finding_file(files, "finding.json"), "%s\n", text);
  free(text);
  json_decref(json);
  vec_free(&reduced);
  vec_free(&pair);
}
