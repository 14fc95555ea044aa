// Reads .ll and .bc files. LLVM's reader aborts or crashes on some bad input, so a child process tries each one first.
#pragma once

#include "engine/ir/ir.h"
#include "engine/llvm/salvage.h"
#include "engine/support/process.h"
#include "engine/target/target.h"

enum { MAX_FUNCTION_INSTRUCTIONS = 1000000 };

typedef struct {
  const Target *target; // overrides a file's own, unless NULL
  const char *triple;   // likewise, if there is no such target
  const char *layout;   // likewise
  bool keeps_no_target; // a file with no triple and no layout gets LLVM's default layout, not the default target's
  // If set, functions that cannot be read are listed here, and do not fail the module.
  LostFunctions *lost;
  // If set, receives the file in its own spelling, tidied and with a layout; or nothing, if that is not the module
  // read.
  Buffer *source;
  bool trusted; // parse in this process only: for text that a printer has just written
  Server taster;
} Reader;

Module *reader_read_file(Reader *reader, Pool *pool, const char *path, Error *error);
Module *reader_read(Reader *reader, Pool *pool, const void *data, size_t size, Error *error);
void reader_close(Reader *reader);

// For text that a printer has written: parses, verifies and imports it in this process.
Module *read_printed_module(Pool *pool, const char *text, Error *error);
// Likewise, but it leaves out the functions that do not verify.
Module *read_valid_functions(Pool *pool, const char *text, Error *error);
