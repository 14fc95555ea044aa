// A JSON compilation database, as CMake, Meson and Bear write it.
#include "fuzz/subject/compilation.h"

#include "engine/llvm/tidy.h"
#include "engine/support/file.h"

#include <jansson.h>

// As a POSIX shell splits it, with nothing expanded.
static StringList split_command(const char *at) {
  StringList words = {0};
  while (*(at += strspn(at, " \t\r\n"))) {
    Buffer word = {0};
    for (char quote = 0; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
      if (*at == quote)
        quote = 0;
      else if (!quote && strchr("\"'", *at))
        quote = *at;
      else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
        buffer_add_char(&word, *++at);
      else
        buffer_add_char(&word, *at);
    }
    vec_push(&words, buffer_release(&word));
  }
  return words;
}

static const char *text_at(const json_t *entry, const char *key) {
  return json_string_value(json_object_get(entry, key));
}

static StringList command_of(const json_t *entry) {
  const json_t *arguments = json_object_get(entry, "arguments"), *argument;
  if (!arguments)
    return split_command(text_at(entry, "command") ? text_at(entry, "command") : "");
  StringList words = {0};
  size_t i;
  json_array_foreach (arguments, i, argument)
    if (json_is_string(argument))
      vec_push(&words, copy_string(json_string_value(argument)));
  return words;
}

static char *path_in(const char *folder, const char *path) {
  return *path == '/' ? copy_string(path) : format_string("%s/%s", folder, path);
}

static bool names_source(const Compilation *compilation, const char *word) {
  char *path = path_in(compilation->directory, word);
  bool is_same = strcmp(path, compilation->file) == 0 || file_same(path, compilation->file);
  free(path);
  return is_same;
}

// The command begins with the compiler, perhaps behind a launcher such as ccache.
static void take_flags(Compilation *compilation, const StringList *command) {
  uint32_t first = 0;
  for (; first < command->count && !strchr("-@", *command->items[first]) &&
         !names_source(compilation, command->items[first]);
       first++)
    if (strstr(path_basename(command->items[first]), "++"))
      vec_push(&compilation->flags, copy_string("--driver-mode=g++"));
  for (uint32_t i = first; i < command->count; i++) {
    const char *word = command->items[i];
    if (*word == '@') { // clang looks for a response file before it changes its directory
      char *path = path_in(compilation->directory, word + 1);
      vec_push(&compilation->flags, format_string("@%s", path));
      free(path);
    } else if (strcmp(word, "--") != 0 && !names_source(compilation, word)) {
      vec_push(&compilation->flags, copy_string(word));
    }
  }
}

static bool add_entry(Compilations *list, const json_t *entry, const char *home) {
  StringList command = command_of(entry);
  const char *file = text_at(entry, "file"), *directory = text_at(entry, "directory");
  bool is_whole = file && directory && command.count;
  if (is_whole && is_source_file(file)) {
    Compilation compilation = {.directory = path_in(home, directory)};
    compilation.file = path_in(compilation.directory, file);
    take_flags(&compilation, &command);
    vec_push(list, compilation);
  }
  string_list_free(&command);
  return is_whole;
}

static json_t *read_entries(const char *path, Error *error) {
  Buffer text = {0};
  json_error_t fault;
  json_t *entries = NULL;
  if (file_read(path, &text, error) && tidy_characters(&text, error) &&
      !(entries = json_loadb(buffer_string(&text), text.count, 0, &fault))) {
    error_format(error, "not JSON: %s", fault.text);
    error->line = (unsigned)MAX(fault.line, 0);
  }
  vec_free(&text);
  return entries;
}

bool compilations_read(Compilations *list, const char *path, Error *error) {
  char *file = is_folder(path) ? path_in(path, "compile_commands.json") : copy_string(path);
  json_t *entries = file_exists(file) || !is_folder(path) || fail(error, "the folder has no compile_commands.json")
                        ? read_entries(file, error)
                        : NULL,
         *entry;
  char *home = entries ? realpath(file, NULL) : NULL;
  bool is_read = entries && ((home && json_is_array(entries)) ||
                             fail(error, "not a compilation database, which is a file with a list of commands"));
  size_t i;
  if (is_read)
    *strrchr(home, '/') = 0;
  json_array_foreach (entries, i, entry)
    is_read = is_read &&
              (add_entry(list, entry, home) ||
               fail(error, "entry %zu lacks \"directory\", \"file\", or both \"command\" and \"arguments\"", i + 1));
  json_decref(entries);
  free(home);
  free(file);
  return is_read;
}
