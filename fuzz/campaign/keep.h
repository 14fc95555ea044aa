// A finding as a regression test.
#pragma once

#include "engine/support/buffer.h"

typedef struct {
  bool lit;            // the test is for LLVM's tree, not widen's
  const char *program; // on which it must fail; NULL for the finding's own
} KeepOptions;

// The destination is a .ll file, "-" or a folder. Returns the path that was written, or NULL.
char *finding_keep(const char *folder, const char *destination, const KeepOptions *options, Error *error);
