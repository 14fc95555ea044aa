// The folder of one finding.
#pragma once

#include "fuzz/campaign/store.h"
#include "fuzz/subject/machine_report.h"

// The files of a finding's folder, in memory.
typedef struct {
  VEC(struct FindingFile {
    char *name;
    Buffer contents;
  }) files;
} FindingFiles;

Buffer *finding_file(FindingFiles *files, const char *name); // new if need be; valid until the next call
bool finding_files_install(const FindingFiles *files, const char *campaign, const char *id,
                           Error *error); // all at once, in place of any before
void finding_files_free(FindingFiles *files);

// A reduced failure as a campaign files it: one for each cause.
typedef struct {
  Subject *subject;
  const char *harness;              // NULL for the subject itself
  const char *cause, *former_cause; // the latter may be NULL
  const Function *input, *reduced;
  const char *batch;            // the text of a module that fails though no function of it does; else NULL
  const SubjectResult *result;  // on the reduced function
  const json_t *origin;         // of a step of the user's own program: its file, function, pass and line; else NULL
  const json_t *versions;       // from a program to what it does with it; may be NULL
  const MachineReport *machine; // for wrong machine code; else NULL
  double found_after;           // seconds into the run
  bool is_minimal;
} Finding;

void finding_files_describe(FindingFiles *files, const Finding *finding);
void print_origin(Buffer *out, const json_t *origin); // on one line
