// What widen knows of LLVM's passes: their logs name a class or give a title, but a pipeline has other words for them.
#pragma once

#include "engine/support/buffer.h"

char *pass_name(const char *logged); // "InstCombine" for InstCombinePass, "CodeGenPrepare" for "CodeGen Prepare"
// Pipelines that may run only this pass, the plainest first. For a pass with no row they are a guess from its name.
StringList pass_pipelines(const char *name);
char *pass_word(const char *name); // with which a cause begins: the first of those
// Whether it is meant to add calls or accesses, or to put others in their place, which no refinement does.
bool pass_changes_events(const char *name);
