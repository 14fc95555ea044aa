// What the subjects that run LLVM share. Internal to this folder.
#pragma once

#include "engine/support/process.h"
#include "fuzz/subject/subject.h"

typedef enum {
  TOOL_RAN,
  TOOL_REFUSED,
  TOOL_BROKE_DOWN,
  TOOL_CANNOT_READ, // the fault of some function's spelling, and not of the tool
  TOOL_SPOILED      // the batch must be split, but shows no fault
} ToolEnd;

typedef struct {
  ToolEnd end;
  Reason reason; // of a breakdown
  Buffer output, errors;
  bool out_of_memory;
} ToolRun;

// tool.c
const char *tool_name(const Subject *subject);
bool tool_identify(Subject *subject, const char *overview); // by a phrase of its --help
void tool_add_program(StringList *words, const Subject *subject);
void tool_add_machine_arguments(StringList *words, const Subject *subject, bool has_triple);
void tool_print_words(Buffer *out, StringList *words); // and frees them
double tool_seconds(const Subject *subject, const Buffer *input);
ToolRun tool_breakdown(Subject *subject, ProcessEnd end,
                       Buffer errors); // of a run that did not succeed; takes `errors`
ToolRun tool_run(Subject *subject, const StringList *words, const Buffer *input);
// Fills in the rest of the command from the subject's limits, and runs it.
ProcessEnd tool_run_command(const Subject *subject, const StringList *words, const Buffer *input, Command *command);
void tool_note_warnings(Subject *subject, const Buffer *errors);
bool tool_take_output(ToolRun *run, Buffer *output); // if it ran; frees the rest
void tool_run_free(ToolRun *run);

// dialect.c
enum { LAST_WITH_TYPED_GLOBALS = 13 };
void text_for_version(Buffer *out, const char *text, unsigned version);
void text_for_llc(Buffer *out, const char *text, unsigned version); // of a test program

// bisect.c. A BatchRunner fills in the outputs only if it ends in TOOL_RAN.
typedef ToolRun (*BatchRunner)(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                               SubjectOutput *outputs);
bool transform_by_bisection(Subject *subject, BatchRunner run, Function *const *functions, uint32_t count, bool whole,
                            SubjectOutput *outputs);
SubjectOutput breakdown_output(const ToolRun *run);

// pipeline.c
void pipeline_prepare(Subject *subject, Function *const *functions, uint32_t count, bool whole); // with each transform
SubjectResult pipeline_judge(Subject *subject, const Function *f, const SubjectOutput *output);
void pipeline_forget(Subject *subject);

// linked.c and opt.c
bool linked_accepts_arguments(Subject *subject);
void opt_add_program(StringList *words, const Subject *subject, const Buffer *input);
bool opt_cannot_read(Subject *subject, const Buffer *input); // even with no pass to run

// optimizer.c
char *optimizer_pipeline(const Subject *subject);
void optimizer_add_options(StringList *words, const Subject *subject, bool has_triple);
Buffer optimizer_input(const Subject *subject, Function *const *functions, uint32_t count, bool whole);
// Does nothing unless the run ended in TOOL_RAN, and changes its end if what it wrote cannot be read.
void optimizer_read_outputs(Subject *subject, ToolRun *run, Function *const *functions, uint32_t count,
                            SubjectOutput *outputs);
// Reads back what the subject was given, so that it is not judged on what widen left out.
void optimizer_read_inputs(Subject *subject, const Buffer *input, Function *const *functions, uint32_t count,
                           SubjectOutput *outputs);
CauseKind optimizer_explain(Buffer *out, const SubjectResult *refuted);
void optimizer_print_command(Buffer *out, const Subject *subject, const Module *module);

// subject.c: checks the output's function, or takes its outcome if it has none.
SubjectResult judge_output(Subject *subject, const Function *f, const SubjectOutput *output);
