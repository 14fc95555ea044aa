// A source file with its compiler's flags, and the IR that the optimizer gets from the front end.
#pragma once

#include "engine/support/buffer.h"

typedef struct {
  char *file;
  char *directory; // in which the compiler runs; NULL for this one
  StringList flags;
} Compilation;

typedef VEC(Compilation) Compilations;

// Adds the entries of a compile_commands.json, or of the one in a folder, that compile C or C++.
bool compilations_read(Compilations *list, const char *path, Error *error);
void compilation_free(Compilation *compilation);

// What the flags ask of LLVM.
typedef struct {
  char *pipeline;
  int codegen_level;
  StringList arguments;  // for opt
  const char *left_over; // the first flag that only the front end heeds, or NULL
} Optimization;

Optimization optimization_of(const Compilation *compilation); // which must outlive it
void optimization_free(Optimization *optimization);
bool is_source_file(const char *path); // by its name
// Runs clang's front end and no pass. The file may be - for standard input. What clang says of an error is in
// `diagnostics`.
bool compilation_emit_ir(const Compilation *compilation, const char *compiler, Buffer *ir, Buffer *diagnostics,
                         Error *error);
