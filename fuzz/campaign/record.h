// The folder of one finding.
#pragma once

#include "fuzz/campaign/store.h"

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

typedef struct {
  const Subject *subject;
  const char *harness; // NULL for the subject itself
  const char *cause;
  const Function *input, *reduced;
  const Finding *finding; // on the reduced function
  const json_t *versions; // from a program to what it does with it; may be NULL
  double found_after;     // seconds into the run
  bool is_minimal;
} FindingRecord;

void finding_files_describe(FindingFiles *files, const FindingRecord *record);
// The comment that makes an input carry its own options.
void print_options_line(Buffer *out, const Subject *subject, const Module *module);
