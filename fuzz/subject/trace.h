// The steps of a pipeline: each change that one pass makes to one function, taken from a real run of all of it.
#pragma once

#include "engine/llvm/source_lines.h"
#include "fuzz/subject/subject.h"

typedef struct {
  uint64_t offset;
  uint32_t size; // 0 when there is none
} Stored;        // in a trace's file

typedef struct {
  Text pass, title; // as pass_name gives it, and as LLVM does
  Text function;    // as LLVM spells it, without the @; 0 if a pass breaks down on no one function
  Stored before;    // a slice; none if the pass made the function
  Stored after;     // a slice; none if the pass broke down
  Stored lines;     // the SourceLines of `after`, or else of `before`
  bool is_across;   // the pass is given more than one function
  bool hides_facts; // either slice does
} Step;

typedef struct Trace {
  // Each of these may be zero.
  const char *function; // the only one whose steps are wanted
  Map *seen;            // steps, perhaps of other traces, that are not recorded again
  void (*tick)(const struct Trace *trace);

  VEC(Step) steps;
  uint64_t repeats;        // of steps that were seen
  SubjectOutput breakdown; // of the last step, if it has no `after`
  Pool names;
  int file; // the slices of a large module do not fit in memory; 0 until the first
  uint64_t size;
  bool is_full; // a write to the file has failed
} Trace;

// Runs the subject's pipeline on a module, and then the code generator's IR passes at `codegen_level`, unless that is
// NO_CODEGEN. Fails, with the subject's error, if LLVM refuses. The trace must be freed in either case.
bool trace_record(Trace *trace, Subject *subject, const Buffer *module, int codegen_level);
bool trace_record_module(Trace *trace, Subject *subject, const Module *module); // that was read; only the pipeline
// The same for a command of llc that lacks only its input.
bool trace_record_llc(Trace *trace, Subject *subject, const StringList *command, const Buffer *module);
void trace_free(Trace *trace);

Buffer trace_load(const Trace *trace, Stored stored);
static inline const char *trace_text(const Trace *trace, Text text) { return pool_get(&trace->names, text); }

// For this folder.
Stored trace_store(Trace *trace, const void *data, size_t size);
