// Reading a module for a subject.
#pragma once

#include "cli/ledger.h"

// Takes the triple and the features from the options, or else from a RUN line, and gives the subject its arguments.
Module *read_for_subject(const Options *options, Reader *reader, Subject *subject, Pool *pool, const Buffer *source,
                         Error *error);
