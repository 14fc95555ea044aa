// The options in the first RUN line of one of LLVM's lit tests.
#pragma once

#include "engine/support/buffer.h"

// Adds the triple, the CPU, the features, the relocation model and CodeGenPrepare's own options, as opt spells them.
void run_line_arguments(const char *text, StringList *arguments);
