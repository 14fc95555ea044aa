// What a crash or a verifier message says, without what differs from one input to the next.
#include "fuzz/subject/cause.h"

#include <ctype.h>

enum { KEPT_FRAMES = 2 };

// The words of a line, up to its first value or quotation, and without numbers.
static void add_wording(Buffer *out, const char *line) {
  for (const char *at = line; *at && !strchr("\n%@", *at); at++)
    if (!isdigit((unsigned char)*at))
      buffer_add_char(out, *at);
  while (out->count && strchr(" :'", vec_last(out)))
    buffer_truncate(out, out->count - 1);
}

// The unqualified name in a frame such as "llvm::Value::getType() const" or "_ZN4llvm5Value7getTypeEv".
static void add_frame_name(Buffer *out, const char *line, const char *end) {
  const char *name = memmem(line, (size_t)(end - line), "llvm::", strlen("llvm::")),
             *mangled = memmem(line, (size_t)(end - line), "(_Z", strlen("(_Z"));
  if (name) {
    buffer_printf(out, "%.*s", (int)strcspn(name, "(<\n"), name);
    return;
  }
  for (const char *at = mangled ? mangled + strcspn(mangled, "0123456789") : end;
       at < end && isdigit((unsigned char)*at);) {
    char *word;
    size_t length = strtoul(at, &word, 10);
    if (length > (size_t)(end - word))
      break;
    buffer_printf(out, "%s%.*s", out->count ? "::" : "", (int)length, word);
    at = word + length;
  }
}

static void add_frames(Buffer *out, const char *errors) {
  const char *line = strstr(errors, "PrintStackTrace");
  unsigned kept = 0;
  while (line && kept < KEPT_FRAMES && (line = strchr(line, '\n'))) {
    line++;
    Buffer name = {0};
    add_frame_name(&name, line, line + strcspn(line, "\n"));
    if (name.count && !strstr(name.items, "sys::") && !strstr(name.items, "report_fatal_error"))
      buffer_printf(out, "%s%s", kept++ ? " < " : "in ", name.items);
    vec_free(&name);
  }
}

char *breakdown_signature(Reason reason, const char *errors) {
  Buffer signature = {0};
  const char *assertion = strstr(errors, "Assertion `"), *fatal = strstr(errors, "LLVM ERROR: "),
             *sanitizer = strstr(errors, "SUMMARY: ");
  if (!fatal)
    fatal = strstr(errors, "internal error");
  if (reason == REASON_INVALID_IR) {
    while (starts_with(errors, "warning: ") && strchr(errors, '\n'))
      errors = strchr(errors, '\n') + 1;
    // Our own verifier and LLVM's in process both name the place first.
    const char *colon = starts_with(errors, "invalid IR") || *errors == '%' ? strstr(errors, ": ") : NULL;
    add_wording(&signature, colon ? colon + 2 : errors);
  } else if (reason == REASON_CRASH) {
    if (assertion || fatal)
      add_wording(&signature, assertion ? assertion : fatal);
    else if (sanitizer)
      add_wording(&signature, sanitizer + strlen("SUMMARY: "));
    else
      add_frames(&signature, errors);
  }
  return buffer_release(&signature);
}
