#include "engine/llvm/pass_log.h"

#include <ctype.h>

static char *copy_range(const char *start, const char *end) { return format_string("%.*s", (int)(end - start), start); }

// Such as " (12 instructions)" and " (1 node)".
static void drop_size(char *unit) {
  char *size = strrchr(unit, '(');
  if (size && size > unit && size[-1] == ' ' && isdigit((unsigned char)size[1]))
    size[-1] = 0;
}

// "Running pass: LICMPass on loop %body in function f"
static bool read_new(PassEvent *event, char *line, const char *last_function) {
  char *on = starts_with(line, "Running pass: ") ? strstr(line, " on ") : NULL;
  if (!on)
    return false;
  char *unit = on + strlen(" on "), *function = strstr(unit, " in function ");
  drop_size(unit);
  event->pass = copy_range(line + strlen("Running pass: "), on);
  if (strcmp(unit, "[module]") == 0) {
    event->functions = copy_string("");
  } else if (*unit == '(' && ends_with(unit, ")")) {
    event->unit = UNIT_SCC;
    event->functions = copy_range(unit + 1, strrchr(unit, ')'));
  } else if (starts_with(unit, "loop %") && function) {
    event->unit = UNIT_LOOP;
    event->functions = copy_string(function + strlen(" in function "));
  } else {
    // Older releases name only the loop, and the first of these is all that they call an unnamed one.
    bool is_loop = strstr(unit, "<unnamed loop>") || strstr(unit, "Loop at depth ");
    event->unit = is_loop ? UNIT_LOOP : UNIT_FUNCTION;
    event->functions = copy_string(is_loop ? last_function : unit);
  }
  return true;
}

// "[TIME] ADDRESS   Executing Pass 'CodeGen Prepare' on Function 'f'..."
static bool read_legacy(PassEvent *event, const char *line, const char *last_function) {
  const char *verb = *line == '[' ? strstr(line, " Executing Pass '") : NULL;
  event->has_modified = !verb && *line == '[' && (verb = strstr(line, " Made Modification '"));
  const char *on = verb ? strstr(verb, "' on ") : NULL;
  if (!on || !ends_with(on, "'..."))
    return false;
  event->is_legacy = true;
  event->pass = copy_range(strchr(verb, '\'') + 1, on);
  if (starts_with(on, "' on Function '")) {
    event->unit = UNIT_FUNCTION;
    event->functions = copy_range(on + strlen("' on Function '"), strrchr(on, '\''));
  } else {
    event->unit = starts_with(on, "' on Loop '") ? UNIT_LOOP : UNIT_MODULE;
    event->functions = copy_string(event->unit == UNIT_LOOP ? last_function : "");
  }
  return true;
}

bool pass_event_read(PassEvent *event, const char *line) {
  if (*line != 'R' && *line != '[')
    return false;
  char *alone = copy_range(line, line + strcspn(line, "\n"));
  const char *last_function = event->functions ? event->functions : "";
  PassEvent read = {0};
  bool is_event = read_new(&read, alone, last_function) || read_legacy(&read, alone, last_function);
  free(alone);
  if (is_event) {
    pass_event_free(event);
    *event = read;
  }
  return is_event;
}

void pass_event_free(PassEvent *event) {
  free(event->pass);
  free(event->functions);
  *event = (PassEvent){0};
}

bool is_pass_manager_chatter(const char *line) {
  static const char *const openings[] = {"Running analysis: ", "Invalidating analysis: ", "Clearing all analysis ",
                                         "Skipping pass"};
  line += strspn(line, " ");
  for (size_t i = 0; i < COUNT_OF(openings); i++)
    if (starts_with(line, openings[i]))
      return true;
  return *line == '[' && memmem(line, strcspn(line, "\n"), " Freeing Pass '", strlen(" Freeing Pass '"));
}
