#include "fuzz/report/junit.h"

#include "engine/support/file.h"
#include "fuzz/report/escape.h"

void junit_add(JUnit *junit, const char *group, const char *name, Verdict verdict, double seconds, const char *text) {
  Buffer *out = &junit->cases;
  const char *element = verdict_is_failure(verdict) ? "failure" : "skipped";
  junit->tests++;
  buffer_add(out, "  <testcase classname=\"");
  add_escaped(out, group);
  buffer_add(out, "\" name=\"");
  add_escaped(out, name);
  buffer_printf(out, "\" time=\"%.3f\">", seconds);
  if (verdict != VERDICT_PROVED) {
    ++*(verdict_is_failure(verdict) ? &junit->failures : &junit->skipped);
    buffer_printf(out, "<%s message=\"%s\">", element, verdict_name(verdict));
    add_escaped(out, text);
    buffer_printf(out, "</%s>", element);
  }
  buffer_add(out, "</testcase>\n");
}

bool junit_write(JUnit *junit, const char *path, const char *suite, Error *error) {
  char *text = format_string("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"%s\" tests=\"%llu\" "
                             "failures=\"%llu\" errors=\"0\" skipped=\"%llu\">\n%s</testsuite>\n",
                             suite, (unsigned long long)junit->tests, (unsigned long long)junit->failures,
                             (unsigned long long)junit->skipped, buffer_string(&junit->cases));
  bool written = file_write_string(path, text, error);
  free(text);
  vec_free(&junit->cases);
  return written;
}
