// Aliasing metadata: type-based tags, and scopes.
#pragma once

#include "engine/ir/ir.h"

bool types_keep_apart(const Function *f, Value a, Value b);           // by !tbaa
bool scopes_keep_apart(const Function *f, Value scoped, Value other); // by its !alias.scope, and the other's !noalias
bool same_scopes(const Function *f, Value a, Value b);
bool excludes_own_scope(const Function *f, Value v); // so that it may be kept apart from a copy of itself
bool declares_scopes(const Function *f);
bool has_tags(const Function *f, Value v);
bool has_scopes(const Function *f, Value v);
// Whether the target's tags keep it apart from nothing that the source's do not.
bool tags_imply(const Function *source, Value from, const Function *target, Value to);
