// Just enough of LLVM's lexical rules to find names and brackets in text that LLVM has printed.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The end of the word, string, name (%x, @"x y", !3, #0) or single character that starts at `at`.
const char *token_end(const char *at);
// The same, but a bracket runs to its partner.
const char *token_group_end(const char *at);
// The first of `stops` outside strings and brackets, or the end of the line.
const char *token_find(const char *at, const char *stops);
// A name without its quotes and escapes. The caller frees it.
char *token_unquote(const char *name);
// Whether the token names something: a value, a type, an attribute group or a metadata node.
bool token_is_name(const char *at, const char *end);
