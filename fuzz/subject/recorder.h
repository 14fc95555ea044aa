// Turns what LLVM writes while it runs a pipeline into steps, as it is written. Internal to this folder.
#pragma once

#include "engine/llvm/pass_log.h"
#include "fuzz/subject/trace.h"

typedef struct {
  Trace *trace;
  Snapshot snapshot;    // the caller gives it the module that the first pass gets, if LLVM does not dump that
  PassEvent event;      // the last pass to begin
  uint64_t events_left; // after which a pipeline is taken to go round for ever
  Buffer said;          // what is neither log nor dump, since that pass began
  char *title;          // of the pass whose dump is being read; NULL between dumps
  Buffer dump;
  bool is_in_body;
  Map versions; // from a function's name to 1 + the place of its slice_hash
  VEC(uint64_t) hashes;
  Map slices; // from the hash of a slice to 1 + its place in `stored`
  VEC(Stored) stored;
} Recorder;

bool recorder_follow(void *recorder, Buffer *errors);                  // as a Command's
void recorder_finish(Recorder *recorder, const Buffer *errors);        // at the end of them
void recorder_add_breakdown(Recorder *recorder, const Buffer *module); // of the last pass; `module` is the input
void recorder_free(Recorder *recorder);
