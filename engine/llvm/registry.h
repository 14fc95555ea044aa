// What the linked LLVM has to offer, as its own programs would list it. Any process may ask.
#pragma once

#include "engine/support/buffer.h"

StringList llvm_architectures(void);            // the names of its targets
char *llvm_data_layout(const char *triple);     // NULL if it has no such target
char *llvm_option_listing(void);                // as from --help-list-hidden
char *llvm_feature_listing(const char *triple); // as from -mattr=help
