// The commands in the RUN lines of one of LLVM's lit tests. They are only read, and never go to a shell.
#pragma once

#include "engine/support/buffer.h"

typedef struct {
  unsigned line;    // on which its RUN line begins
  StringList words; // without quotes and redirections; never empty
  char *input;      // what follows <, or NULL
  bool is_piped;    // from the command before it
} LitCommand;

typedef struct {
  VEC(LitCommand) commands;
  bool expects_failure; // it has an XFAIL line
} LitScript;

LitScript lit_script_of(const char *text);
void lit_script_free(LitScript *script);
