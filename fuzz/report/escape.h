// Keeps a user's text as text, in JSON, HTML, XML and Markdown.
#pragma once

#include "engine/support/buffer.h"

// Replaces what is not valid UTF-8, and control characters other than tabs and newlines.
char *clean_text(const char *text);
void add_escaped(Buffer *out, const char *text);                      // for HTML and XML
void add_fenced(Buffer *out, const char *language, const char *text); // a Markdown block that no text can break out of
