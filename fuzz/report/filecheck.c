#include "fuzz/report/filecheck.h"

static const char ADDED_INSTRUCTION[] = "+   ", ASSIGNMENT[] = " = ";

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return *line ? line + 1 : line;
}

// An instruction as FileCheck should match it: whatever its values are called, and however its vector constants are
// spelled.
static char *pattern_of(const char *line) {
  const char *end = line + strcspn(line, "\n"),
             *at = memmem(line, (size_t)(end - line), ASSIGNMENT, strlen(ASSIGNMENT));
  Buffer pattern = {0};
  for (at = at ? at + strlen(ASSIGNMENT) : end; at < end;) {
    if (*at == '%') {
      buffer_add(&pattern, "{{%[^ ,]+}}");
      at += strcspn(at, " ,)]\n");
    } else if (starts_with(at, "<i")) {
      buffer_add(&pattern, "{{.+}}");
      at += strcspn(at, ">\n") + 1;
    } else {
      buffer_add_char(&pattern, *at++);
    }
  }
  return buffer_release(&pattern);
}

static bool source_matches(const char *diff, const char *pattern) {
  bool matches = false;
  for (const char *line = diff; *line && !matches; line = next_line(line)) {
    char *own = pattern_of(line);
    matches = *line != '+' && strcmp(own, pattern) == 0;
    free(own);
  }
  return matches;
}

// What a right compiler writes is not known, so the test forbids the instructions that only the wrong output has.
// Where it differs in nothing but operands, it forbids those lines as they stand.
void filecheck_forbid(Buffer *out, const char *diff) {
  bool has_new_instruction = false;
  buffer_add(out, "; CHECK-LABEL: @f(\n");
  for (const char *line = diff; *line; line = next_line(line)) {
    char *pattern = pattern_of(line);
    if (*line == '+' && *pattern && !source_matches(diff, pattern)) {
      buffer_printf(out, "; CHECK-NOT: = %s\n", pattern);
      has_new_instruction = true;
    }
    free(pattern);
  }
  for (const char *line = diff; *line && !has_new_instruction; line = next_line(line)) {
    if (!starts_with(line, ADDED_INSTRUCTION))
      continue;
    const char *instruction = line + strlen(ADDED_INSTRUCTION);
    buffer_printf(out, "; CHECK-NOT: %.*s\n", (int)strcspn(instruction, "\n"), instruction);
  }
}

// No one instruction is known to be wrong, so the test forbids them all in a row. A pattern may span lines.
void filecheck_forbid_assembly(Buffer *out, const char *body) {
  static const char SPACE[] = " \t\n";
  buffer_add(out, "; CHECK-LABEL: {{^}}f:\n; CHECK-NOT: ");
  for (const char *at = body + strspn(body, SPACE); *at;) {
    size_t word = strcspn(at, SPACE), gap = strspn(at + word, SPACE);
    buffer_append(out, at, word);
    if (at[word + gap])
      buffer_add(out, memchr(at + word, '\n', gap) ? "{{[[:space:]]+}}" : " ");
    at += word + gap;
  }
  buffer_add_char(out, '\n');
}
