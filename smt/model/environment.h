// What two functions must have in common before their bodies can be compared.
#pragma once

#include "engine/ir/ir.h"

// The signature, and whatever the attribute table says must match in the header. For two modules, also the data layout
// and each global, alias, declaration and type that either function can reach. Fails, naming what differs.
bool same_environment(const Function *source, const Function *target, Error *error);
