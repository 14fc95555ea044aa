#include "fuzz/subject/lit_script.h"

#include "engine/llvm/listing.h"

#include <ctype.h>

// What follows the keyword in a comment, or NULL. A check prefix such as CHECK-RUN is no keyword.
static const char *after_keyword(const char *line, const char *keyword) {
  const char *at = memmem(line, (size_t)(line_end(line) - line), keyword, strlen(keyword));
  if (!at || !memchr(line, ';', (size_t)(at - line)) || isalnum((unsigned char)at[-1]) || strchr("-_", at[-1]))
    return NULL;
  return at + strlen(keyword);
}

static char *read_word(const char **at) {
  Buffer word = {0};
  for (char quote = 0; **at && (quote || !strchr(" \t|;&<>", **at)); ++*at) {
    char c = **at, next = (*at)[1];
    if (c == quote)
      quote = 0;
    else if (!quote && (c == '"' || c == '\''))
      quote = c;
    else if (c == '\\' && next && (!quote || (quote == '"' && strchr("\"\\", next))))
      buffer_add_char(&word, *++*at);
    else
      buffer_add_char(&word, c);
  }
  return buffer_release(&word);
}

static void read_redirection(const char **at, LitCommand *command) {
  bool is_input = **at == '<';
  *at += strspn(*at, "0123456789");
  *at += strspn(*at, "<>&");
  *at += strspn(*at, " \t");
  char *file = read_word(at);
  free(is_input ? command->input : file);
  if (is_input)
    command->input = file;
}

static void add_commands(LitScript *script, const char *at, unsigned line) {
  for (bool is_piped = false; *at; at += strspn(at, "|;&")) {
    LitCommand command = {.line = line, .is_piped = is_piped};
    while (*(at += strspn(at, " \t")) && (!strchr("|;&", *at) || starts_with(at, "&>"))) {
      if (strchr("<>&", *at) || (isdigit((unsigned char)*at) && at[1] == '>'))
        read_redirection(&at, &command);
      else
        vec_push(&command.words, read_word(&at));
    }
    is_piped = *at == '|' && at[1] != '|';
    if (command.words.count)
      vec_push(&script->commands, command);
    else
      free(command.input);
  }
}

LitScript lit_script_of(const char *text) {
  LitScript script = {0};
  Buffer joined = {0};
  unsigned number = 1, first = 0;
  for (const char *line = text; *line; line = next_line(line), number++) {
    const char *run = after_keyword(line, "RUN:"), *stop = after_keyword(line, "END."), *end = line_end(line);
    if (stop && stop + strspn(stop, " \t\r") == end)
      break;
    script.expects_failure |= !run && after_keyword(line, "XFAIL:");
    if (!run)
      continue;
    while (end > run && isspace((unsigned char)end[-1]))
      end--;
    bool continues = end[-1] == '\\';
    if (!joined.count)
      first = number;
    run += strspn(run, " \t");
    buffer_printf(&joined, " %.*s", (int)MAX(end - run - continues, 0), run);
    if (continues)
      continue;
    add_commands(&script, joined.items, first);
    buffer_truncate(&joined, 0);
  }
  add_commands(&script, buffer_string(&joined), first);
  vec_free(&joined);
  return script;
}

void lit_script_free(LitScript *script) {
  VEC_EACH (command, &script->commands) {
    string_list_free(&command->words);
    free(command->input);
  }
  vec_free(&script->commands);
}
