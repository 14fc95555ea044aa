// Names of findings, and lists of those that are known already.
#pragma once

#include "fuzz/subject/subject.h"

enum { MAX_ID_BYTES = 80 };
char *finding_id(const char *cause); // a file name

// A --known file. All zeroes is an empty one.
typedef struct {
  StringList lines;
  bool *has_matched; // by line; shared with forked workers, so that their matches count
} Known;

// One cause or id on each line; # begins a comment.
bool known_open(Known *known, const char *path, Error *error);
void known_close(Known *known);
// Whether a line gives the cause or its id. Each line that does is remembered.
bool known_match(const Known *known, const char *cause);
// The same for a failure that is in hand, whose result_cause is `cause`. Its former name matches too.
bool known_match_failure(const Known *known, const Subject *subject, const SubjectResult *failure, const char *cause);
StringList known_unmatched(const Known *known); // the lines that nothing has matched yet
