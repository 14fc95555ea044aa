// Finding IR files, and reading a module for a subject.
#pragma once

#include "engine/llvm/reader.h"
#include "fuzz/subject/run_line.h"
#include "fuzz/subject/subject.h"

// Adds the .ll and .bc files under a folder, in name order. It goes on past a folder that cannot be read.
void list_ir_files(const char *folder, StringList *files, void (*unreadable)(void *state, const Error *error),
                   void *state);
// The user's arguments, then those of the file that neither they nor the user's target override.
StringList merge_arguments(const StringList *given, const StringList *from_file, bool has_target);
StringList arguments_for_file(const StringList *given, const Buffer *source, bool has_target); // by its first RUN line
// Takes the triple, the layout and the features from the arguments, and gives them to the subject.
Module *read_with_arguments(Subject *subject, const StringList *arguments, Reader *reader, Pool *pool,
                            const Buffer *source, Error *error);
// The same as read_with_arguments, with the arguments_for_file.
Module *read_for_subject(Subject *subject, const StringList *given, Reader *reader, Pool *pool, const Buffer *source,
                         Error *error);
// Adds the whole module as text that the subject reads, and gives the subject the arguments.
bool read_for_tracing(Buffer *out, Subject *subject, StringList *arguments, Reader reader, const Buffer *source,
                      Error *error);
// Has the subject run the line's passes, named either by its legacy options or by its pipeline.
void subject_set_line(Subject *subject, const RunLine *run, const StringList *arguments, bool as_legacy);
// The name may have its @ and its quotes, or not. NULL names every function.
bool function_is_named(const Function *f, const char *name);
bool name_is(const char *spelled, const char *name);
