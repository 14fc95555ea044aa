// Names of findings, and lists of those that are known already.
#pragma once

#include "engine/support/buffer.h"

char *finding_id(const char *cause); // a file name
// One cause or id on each line; # begins a comment.
bool known_read(StringList *known, const char *path, Error *error);
bool known_contains(const StringList *known, const char *cause);
