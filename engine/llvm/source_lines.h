// Where the instructions of a dumped function come from, by its debug information.
#pragma once

#include "engine/llvm/snapshot.h"
#include "engine/support/pool.h"

typedef struct {
  Text file;
  uint32_t line; // 0 when it is not known
} SourceLine;

typedef VEC(SourceLine) SourceLines;

// That of the function itself, then one for each instruction, the calls of llvm.dbg aside.
SourceLines source_lines_of(const DumpEntity *definition, Pool *pool);
bool is_debug_line(const char *line); // of a function's body
