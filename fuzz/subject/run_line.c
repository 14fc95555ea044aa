#include "fuzz/subject/run_line.h"

static bool is_wanted(const char *option) {
  static const char *const prefixes[] = {
      "mtriple",      "mattr", "mcpu",       "relocation-model",          "stress-cgp-",
      "disable-cgp-", "cgp-",  "addr-sink-", "disable-complex-addr-modes"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (starts_with(option, prefixes[i]))
      return true;
  return false;
}

// Returns the next word without its quotes, or NULL at the end of the first command.
static char *next_word(const char **at) {
  for (;;) {
    *at += strspn(*at, " \t\r");
    const char *continued = **at == '\\' ? strstr(*at, "RUN:") : NULL;
    if (!continued)
      break;
    *at = continued + strlen("RUN:");
  }
  Buffer word = {0};
  for (; **at && !strchr(" \t\r\n|", **at); ++*at)
    if (**at != '"' && **at != '\'')
      buffer_add_char(&word, **at);
  return word.count ? buffer_release(&word) : NULL;
}

void run_line_arguments(const char *text, StringList *arguments) {
  const char *at = strstr(text, "; RUN:");
  at = at ? at + strlen("; RUN:") : "";
  for (char *word; (word = next_word(&at)); free(word)) {
    const char *option = word + strspn(word, "-");
    if (option == word || !is_wanted(option))
      continue;
    char *value = !strchr(option, '=') && (*option == 'm' || *option == 'r') ? next_word(&at) : NULL;
    vec_push(arguments, format_string("-%s%s%s", option, value ? "=" : "", value ? value : ""));
    free(value);
  }
}
