// The names that release 0.1 gave to wrong code. They serve only to match `--known` lines, ids and `--cause` texts.
#pragma once

#include "fuzz/subject/subject.h"

char *former_pair_cause(const Function *source, const Function *target);
char *former_cause(const Subject *subject, const SubjectResult *failure); // NULL if its cause is as it was
