#include "fuzz/subject/compilation.h"

#include "engine/ir/operation.h"
#include "engine/support/file.h"
#include "engine/support/process.h"

#include <ctype.h>

enum { FRONT_END_SECONDS = 600, DEFAULT_LEVEL = 2, HIGHEST_LEVEL = 3 };

void compilation_free(Compilation *compilation) {
  free(compilation->file);
  free(compilation->directory);
  string_list_free(&compilation->flags);
}

static bool is_among(const char *word, const char *words) { return words_contain(words, word, strlen(word)); }

bool is_source_file(const char *path) {
  const char *dot = strrchr(path_basename(path), '.');
  return dot && is_among(dot + 1, "c\ti\tcc\tcp\tcpp\tcxx\tc++\tC\tCC\tCPP\tii\tm\tmm");
}

// As clang reads what follows -O.
static char level_named(const char *name) {
  if (!*name || strcmp(name, "g") == 0)
    return '1';
  if (strcmp(name, "fast") == 0 || strtoul(name, NULL, 10) > HIGHEST_LEVEL)
    return '0' + HIGHEST_LEVEL;
  return *name;
}

static bool is_level(const char *flag) {
  return starts_with(flag, "-O") &&
         (!flag[2] || isdigit((unsigned char)flag[2]) || is_among(flag + 2, "s\tz\tg\tfast"));
}

static char *plugin_option(const Compilation *compilation, const char *path) {
  bool is_relative = compilation->directory && *path != '/' && strchr(path, '/');
  return format_string("-load-pass-plugin=%s%s%s", is_relative ? compilation->directory : "", is_relative ? "/" : "",
                       path);
}

// Returns whether the flag is -fNAME or -fno-NAME.
static bool read_switch(const char *flag, const char *name, bool *is_on) {
  bool is_negated = starts_with(flag, "-fno-");
  if (!starts_with(flag, "-f") || strcmp(flag + strlen(is_negated ? "-fno-" : "-f"), name) != 0)
    return false;
  *is_on = !is_negated;
  return true;
}

Optimization optimization_of(const Compilation *compilation) {
  const StringList *flags = &compilation->flags;
  Optimization wanted = {0};
  char level = '0' + DEFAULT_LEVEL;
  bool vectorizes_loops = true, vectorizes_slp = true;
  for (uint32_t i = 0; i < flags->count; i++) {
    const char *flag = flags->items[i];
    if (is_level(flag))
      level = level_named(flag + strlen("-O"));
    else if (strcmp(flag, "-mllvm") == 0 && i + 1 < flags->count)
      vec_push(&wanted.arguments, copy_string(flags->items[++i]));
    else if (starts_with(flag, "-mllvm="))
      vec_push(&wanted.arguments, copy_string(flag + strlen("-mllvm=")));
    else if (starts_with(flag, "-fpass-plugin="))
      vec_push(&wanted.arguments, plugin_option(compilation, flag + strlen("-fpass-plugin=")));
    else if (!read_switch(flag, "vectorize", &vectorizes_loops) &&
             !read_switch(flag, "tree-vectorize", &vectorizes_loops) &&
             !read_switch(flag, "slp-vectorize", &vectorizes_slp) &&
             !read_switch(flag, "tree-slp-vectorize", &vectorizes_slp) && !wanted.left_over)
      wanted.left_over = flag;
  }
  if (!vectorizes_loops)
    vec_push(&wanted.arguments, copy_string("-vectorize-loops=false"));
  if (!vectorizes_slp)
    vec_push(&wanted.arguments, copy_string("-vectorize-slp=false"));
  wanted.pipeline = format_string("default<O%c>", level);
  wanted.codegen_level = isdigit((unsigned char)level) ? level - '0' : DEFAULT_LEVEL;
  return wanted;
}

void optimization_free(Optimization *optimization) {
  free(optimization->pipeline);
  string_list_free(&optimization->arguments);
}

// How many words, from this one on, ask for some output or are for the optimizer. The user's own files are not written.
static uint32_t words_left_out(const char *flag) {
  if (is_among(flag, "-o\t-MF\t-MT\t-MQ\t-MJ\t-mllvm\t--serialize-diagnostics\t-serialize-diagnostics"))
    return 2;
  return is_among(flag, "-c\t-S\t-E\t-fsyntax-only\t-gsplit-dwarf\t--coverage\t-ftest-coverage") ||
         starts_with(flag, "-M") || starts_with(flag, "-Wp,-M") || starts_with(flag, "-save-temps") ||
         starts_with(flag, "-ftime-trace") || starts_with(flag, "-mllvm=") || starts_with(flag, "-fpass-plugin=") ||
         (starts_with(flag, "-o") && !starts_with(flag, "-obj"));
}

bool compilation_emit_ir(const Compilation *compilation, const char *compiler, Buffer *ir, Buffer *diagnostics,
                         Error *error) {
  // The user's flags override the first of these. No pass may heed line tables or names, but passes do heed the order
  // of uses.
  static const char *const defaults[] = {"-O2", "-gline-tables-only", "-fno-discard-value-names"};
  static const char *const fixed[] = {
      "-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-Xclang", "-emit-llvm-uselists", "-o", "-", "--"};
  Buffer input = {0};
  if (strcmp(compilation->file, "-") == 0 && !file_read("-", &input, error)) {
    vec_free(&input);
    return false;
  }
  VEC(const char *) words = {0};
  vec_push(&words, compiler);
  for (size_t i = 0; i < COUNT_OF(defaults); i++)
    vec_push(&words, defaults[i]);
  if (compilation->directory) {
    vec_push(&words, "-working-directory");
    vec_push(&words, compilation->directory);
  }
  for (uint32_t i = 0; i < compilation->flags.count; i += MAX(words_left_out(compilation->flags.items[i]), 1))
    if (!words_left_out(compilation->flags.items[i]))
      vec_push(&words, compilation->flags.items[i]);
  for (size_t i = 0; i < COUNT_OF(fixed); i++)
    vec_push(&words, fixed[i]);
  vec_push(&words, compilation->file);
  vec_push(&words, NULL);
  Command command = {.arguments = words.items,
                     .input = &input,
                     .seconds = FRONT_END_SECONDS,
                     .output_limit = (size_t)MAX_FILE_MEGABYTES << 20};
  ProcessEnd end = command_run(&command);
  vec_free(&words);
  vec_free(&input);
  *ir = command.output;
  *diagnostics = command.errors;
  if (end == PROCESS_MISSING)
    return fail(error, "%s: no such program; name a clang with --cc", compiler);
  if (end == PROCESS_TIMED_OUT || end == PROCESS_FLOODED)
    return fail(error, "%s %s, and was stopped", compiler, end == PROCESS_FLOODED ? "floods its output" : "hangs");
  return end == PROCESS_SUCCEEDED || fail(error, "%s cannot compile it", compiler);
}
