#include "fuzz/subject/run_line.h"

#include "engine/ir/token.h"
#include "engine/llvm/passes.h"
#include "engine/support/file.h"
#include "fuzz/subject/lit_script.h"
#include "fuzz/subject/subject.h"

#include <ctype.h>
#include <fnmatch.h>

#define X(name, key, words) [SKIP_##name] = {key, words},
static const struct {
  const char *key, *words;
} skips[SKIP_COUNT] = {RUN_SKIPS(X)};
#undef X

const char *run_skip_key(RunSkip skip) { return skips[skip].key; }
const char *run_skip_words(RunSkip skip) { return skips[skip].words; }

static bool matches(const char *word, const char *const *patterns) {
  while (*patterns && fnmatch(*patterns, word, 0) != 0)
    patterns++;
  return *patterns != NULL;
}

#define MATCHES(word, ...) matches(word, (const char *const[]){__VA_ARGS__, NULL})

static bool is_option(const char *word) { return *word == '-' && word[1]; }
static bool is_file(const char *word) { return MATCHES(word, "-", "%[sSpt]*"); }

// Each option becomes -name or -name=value. Returns the operand, or else what is redirected in, or NULL.
static const char *split_options(const LitCommand *command, StringList *options) {
  const char *input = command->input;
  for (uint32_t i = 1; i < command->words.count; i++) {
    const char *word = command->words.items[i], *name = word + strspn(word, "-");
    if (!is_option(word)) {
      input = strcmp(word, "-") == 0 ? input : word;
      continue;
    }
    bool takes_file = MATCHES(name, "o", "load", "load-pass-plugin", "*-file", "*-output", "*-summary") &&
                      !MATCHES(name, "disable-output", "module-summary");
    bool is_last = i + 1 == command->words.count;
    const char *next = is_last ? "" : command->words.items[i + 1];
    bool has_value = !is_last && !strchr(word, '=') && !is_option(next) && (takes_file || !is_file(next)) &&
                     (takes_file || !MATCHES(next, "*.ll", "*.bc"));
    vec_push(options, has_value ? format_string("-%s=%s", name, next) : format_string("-%s", name));
    i += has_value;
  }
  return input;
}

static StringList first_options(const char *text) {
  LitScript script = lit_script_of(text);
  StringList options = {0};
  if (script.commands.count)
    split_options(script.commands.items, &options);
  lit_script_free(&script);
  return options;
}

static bool is_taken_from_any_file(const char *option) {
  return MATCHES(option, "-mtriple=*", "-mattr=*", "-mcpu=*", "-relocation-model=*", "-stress-cgp-*", "-disable-cgp-*",
                 "-cgp-*", "-addr-sink-*", "-disable-complex-addr-modes*");
}

void run_line_arguments(const char *text, StringList *arguments) {
  StringList options = first_options(text);
  VEC_EACH (option, &options)
    if (is_taken_from_any_file(*option))
      vec_push(arguments, copy_string(*option));
  string_list_free(&options);
}

void run_line_settings(const char *text, StringList *arguments) {
  StringList options = first_options(text);
  VEC_EACH (option, &options)
    if (is_taken_from_any_file(*option) || (strchr(*option, '=') && !MATCHES(*option, "-passes=*")))
      vec_push(arguments, copy_string(*option));
  string_list_free(&options);
}

static bool only_concerns_output(const char *option) {
  return MATCHES(option, "-S", "-f", "-o=*", "-disable-output", "-debug", "-debug-only=*", "-debug-pass*", "-stats*",
                 "-print-*", "-filter-print-funcs=*", "-pass-remarks*", "-time-passes*", "-time-trace*",
                 "-info-output-file=*", "-thinlto-bc", "-thinlto-split-lto-unit*", "-thin-link-bitcode-file=*",
                 "-module-summary", "-module-hash", "-preserve-bc-uselistorder*", "-disable-verify");
}

// The passes that may change the IR, without their parameters and adaptors.
static StringList transforms_in(const char *pipeline) {
  StringList passes = {0};
  for (const char *at = pipeline, *end; *at; at = end) {
    end = token_end(at);
    const char *parameters_end = *end == '<' ? token_group_end(end) : end;
    char *name = format_string("%.*s", (int)((starts_with(at, "default<") ? parameters_end : end) - at), at);
    end = parameters_end;
    if (isalpha((unsigned char)*name) && *end != '(' &&
        !MATCHES(name, "print*", "verify", "require", "invalidate", "dot-*", "view-*", "no-op-*", "lint", "aa-eval",
                 "instcount"))
      vec_push(&passes, name);
    else
      free(name);
  }
  return passes;
}

static bool lists_equal(const StringList *a, const StringList *b) {
  bool equal = a->count == b->count;
  for (uint32_t i = 0; equal && i < a->count; i++)
    equal = strcmp(a->items[i], b->items[i]) == 0;
  return equal;
}

bool pipeline_has_several_passes(const char *pipeline) {
  StringList passes = transforms_in(pipeline);
  bool has_several =
      passes.count > 1 || (passes.count && MATCHES(*passes.items, "default<*", "lto*", "thinlto*", "fatlto*"));
  string_list_free(&passes);
  return has_several;
}

bool pipelines_alike(const char *a, const char *b) {
  StringList first = transforms_in(a), second = transforms_in(b);
  bool alike = lists_equal(&first, &second);
  string_list_free(&first);
  string_list_free(&second);
  return alike;
}

const char *pipeline_as_pass(const char *pipeline) {
  if (strcmp(pipeline, CODEGENPREPARE_PIPELINE) == 0 ||
      strcmp(pipeline, "require<profile-summary>,codegenprepare") == 0)
    return "codegenprepare";
  return MATCHES(pipeline, "type-promotion", "function(typepromotion)") ? "typepromotion" : pipeline;
}

static bool is_bare(const char *option) { return !strchr(option, '='); }

// With no -passes, some of the options are passes. If the linked LLVM knows none of them, all might be.
static void find_legacy_passes(RunLine *run) {
  StringList others = {0}, passes = {0};
  VEC_EACH (option, &run->arguments) {
    const char *name = pipeline_as_pass(*option + 1);
    bool is_level = MATCHES(name, "O[0-3sz]"), is_pass = is_level || (is_bare(name) && llvm_knows_pass(name));
    if (is_pass)
      vec_push(&passes, is_level ? format_string("default<%s>", name) : copy_string(name));
    bool is_analysis =
        MATCHES(name, "aa", "basic-aa", "tbaa", "scoped-noalias-aa", "domtree", "loops", "enable-new-pm*");
    vec_push(is_pass || is_analysis ? &run->legacy : &others, *option);
  }
  vec_free(&run->arguments);
  run->arguments = others;
  bool knows_none = !passes.count;
  VEC_EACH (option, &others)
    if (knows_none && is_bare(*option) && !MATCHES(*option, "-verify-*", "-enable-*", "-disable-*"))
      vec_push(&passes, copy_string(*option + 1));
  // After a module pass, passes of any level may follow each other.
  Buffer pipeline = {0};
  buffer_add(&pipeline, passes.count > 1 ? "require<profile-summary>" : "");
  VEC_EACH (pass, &passes)
    buffer_printf(&pipeline, "%s%s", pipeline.count ? "," : "", *pass);
  run->pipeline = passes.count ? copy_string(pipeline.items) : NULL;
  run->is_legacy = true;
  vec_free(&pipeline);
  string_list_free(&passes);
}

// Returns NULL if only lit can fill it in.
static char *substitute(const char *word, const char *path) {
  Buffer out = {0};
  int folder_length = (int)(path_basename(path) - path);
  for (const char *at = word; *at; at++) {
    if (*at != '%') {
      buffer_add_char(&out, *at);
    } else if (*++at == '%') {
      buffer_add_char(&out, '%');
    } else if (*at == 's' && !isalpha((unsigned char)at[1])) {
      buffer_add(&out, path);
    } else if ((*at == 'S' || *at == 'p') && !isalpha((unsigned char)at[1])) {
      buffer_printf(&out, "%.*s.", folder_length, path);
    } else {
      vec_free(&out);
      return NULL;
    }
  }
  return buffer_release(&out);
}

static bool is_opt(const char *program) { return MATCHES(path_basename(program), "opt", "%opt", "opt-*", "*[-_]opt"); }

static bool passes_file_on(const LitCommand *command) {
  StringList options = {0};
  const char *input = split_options(command, &options);
  string_list_free(&options);
  return !command->is_piped && input && strcmp(input, "%s") == 0 && MATCHES(command->words.items[0], "cat", "llvm-as");
}

static RunLine read_opt_command(const LitCommand *command, bool is_fed_the_file, const char *path) {
  RunLine run = {.line = command->line};
  StringList options = {0};
  const char *input = split_options(command, &options);
  bool needs_lit = input && *input == '%' && !is_file(input), only_analyses = false;
  VEC_EACH (word, &command->words)
    needs_lit |= word != command->words.items && **word == '%' && !is_file(*word);
  VEC_EACH (option, &options) {
    only_analyses |= MATCHES(*option, "-analyze", "-print-pipeline-passes", "-print-passes");
    if (only_concerns_output(*option))
      continue;
    char *filled = substitute(*option, path);
    needs_lit |= !filled;
    if (filled && MATCHES(filled, "-passes=*", "-p=*")) {
      free(run.pipeline);
      run.pipeline = copy_string(pipeline_as_pass(strchr(filled, '=') + 1));
      free(filled);
    } else if (filled) {
      vec_push(&run.arguments, filled);
    }
  }
  if (!run.pipeline)
    find_legacy_passes(&run);
  if (needs_lit)
    run.skip = SKIP_NEEDS_LIT;
  else if (input ? strcmp(input, "%s") != 0 : !is_fed_the_file)
    run.skip = SKIP_OTHER_INPUT;
  else if (only_analyses || !run.pipeline || pipelines_alike(run.pipeline, ""))
    run.skip = SKIP_NO_TRANSFORM;
  string_list_free(&options);
  return run;
}

// Why a command that hands opt to another program is skipped.
static RunSkip wrapped_opt(const LitCommand *command) {
  const char *wrapper = command->words.items[0];
  VEC_EACH (word, &command->words)
    if (is_opt(*word) && MATCHES(wrapper, "not", "env"))
      return strcmp(wrapper, "not") == 0 ? SKIP_EXPECTS_FAILURE : SKIP_NEEDS_LIT;
  return SKIP_NONE;
}

static bool repeats(const RunLines *earlier, const RunLine *run) {
  VEC_EACH (other, earlier)
    if (!other->skip && strcmp(other->pipeline, run->pipeline) == 0 && lists_equal(&other->legacy, &run->legacy) &&
        lists_equal(&other->arguments, &run->arguments))
      return true;
  return false;
}

RunLines run_lines_of(const char *text, const char *path) {
  RunLines lines = {0};
  LitScript script = lit_script_of(text);
  VEC_EACH (command, &script.commands) {
    bool ends_line = command == &vec_last(&script.commands) || command[1].line != command->line,
         line_has_opt = lines.count && vec_last(&lines).line == command->line;
    if (is_opt(command->words.items[0])) {
      bool follows = command->is_piped && command != script.commands.items;
      RunLine run = read_opt_command(command, follows && passes_file_on(command - 1), path);
      if (script.expects_failure)
        run.skip = SKIP_EXPECTS_FAILURE;
      else if (!run.skip && repeats(&lines, &run))
        run.skip = SKIP_REPEATED;
      vec_push(&lines, run);
    } else if (wrapped_opt(command)) {
      vec_push(&lines, (RunLine){.line = command->line, .skip = wrapped_opt(command)});
    } else if (ends_line && !line_has_opt) {
      vec_push(&lines, (RunLine){.line = command->line, .skip = SKIP_NOT_OPT});
    }
  }
  if (!lines.count)
    vec_push(&lines, (RunLine){.skip = SKIP_NO_RUN_LINE});
  lit_script_free(&script);
  return lines;
}

void run_lines_free(RunLines *lines) {
  VEC_EACH (run, lines) {
    free(run->pipeline);
    string_list_free(&run->legacy);
    string_list_free(&run->arguments);
  }
  vec_free(lines);
}
