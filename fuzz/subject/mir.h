// What blame needs of the subject that --mir chooses.
#pragma once

#include "fuzz/subject/subject.h"

StringList mir_llc_command(const Subject *subject, const Module *module); // but for where it stops
