// FileCheck lines that fail on a wrong output.
#pragma once

#include "engine/support/buffer.h"

// `diff` is a finding's, from its input to the wrong output.
void filecheck_forbid(Buffer *out, const char *diff);
void filecheck_forbid_assembly(Buffer *out, const char *body); // the wrong code of @f
