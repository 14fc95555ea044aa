// A user's script as a subject: it exits 0 while the failure is there.
#include "fuzz/subject/subject.h"

#include "engine/support/file.h"
#include "engine/support/process.h"
#include "fuzz/subject/inventory.h"

#include <unistd.h>

enum { OUTPUT_LIMIT = 64 << 20, SECONDS_PER_HANG_SECOND = 15 }; // a script may build and run a whole program

static bool open_script(Subject *subject) {
  if (!program_exists(subject->options.program))
    return fail(&subject->error, "%s: no such program, or it is not executable", subject->options.program);
  return subject_folder(subject) != NULL;
}

static SubjectResult judge_text(Subject *subject, const Buffer *text) {
  char *path = format_string("%s/candidate-%d.ll", subject->folder, (int)getpid());
  Command command = {.arguments = (const char *[]){subject->options.program, path, NULL},
                     .seconds = (double)SECONDS_PER_HANG_SECOND * subject->options.seconds,
                     .output_limit = OUTPUT_LIMIT,
                     .megabytes = subject->options.megabytes};
  bool is_interesting =
      file_write(path, text->items, text->count, &subject->error) && command_run(&command) == PROCESS_SUCCEEDED;
  command_free(&command);
  free(path);
  return (SubjectResult){.check.outcome.verdict = is_interesting ? VERDICT_FAILED : VERDICT_PROVED};
}

static void describe(Buffer *out, const Subject *subject) { buffer_add(out, subject->options.program); }

const SubjectKind script_subject = {
    .option = "--test",
    .name = "script",
    .baseline = &opt_subject,
    .is_program = true,
    .open = open_script,
    .data_layout = linked_data_layout,
    .describe = describe,
    .judge_text = judge_text,
};
