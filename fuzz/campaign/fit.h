// Generated functions have their code and their stack in address space 0, and not every data layout does.
#pragma once

#include "engine/ir/ir.h"

// Takes the module, and returns one that its layout allows, with the functions in the same order.
Module *module_fit_to_layout(Module *module);
