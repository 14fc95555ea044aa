// A test for LLVM's tree, which has been seen to fail.
#pragma once

#include "fuzz/subject/subject.h"

typedef struct {
  const SubjectKind *kind;
  StringList command;  // the program and its arguments
  const char *program; // to run in place of the command's; may be NULL
  const char *input, *comments;
  const char *diff; // from the input to the wrong output, if that is IR
  bool breaks_down, hangs;
} LitTest;

bool lit_test_write(Buffer *out, const LitTest *test, Error *error); // fails unless the test does, and for its reason
void lit_add_word(Buffer *out, const char *word);                    // to a RUN line
