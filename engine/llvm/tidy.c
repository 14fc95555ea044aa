#include "engine/llvm/tidy.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

#include <ctype.h>
#include <iconv.h>
#include <llvm/Config/llvm-config.h>

bool is_bitcode(const Buffer *contents) {
  return contents->count >= 4 &&
         (memcmp(contents->items, "BC\xC0\xDE", 4) == 0 || memcmp(contents->items, "\xDE\xC0\x17\x0B", 4) == 0);
}

static const char *wide_encoding(const Buffer *text) {
  const unsigned char *bytes = (const unsigned char *)text->items;
  if (text->count < 4)
    return NULL;
  if (memcmp(bytes, "\xFF\xFE\0\0", 4) == 0)
    return "UTF-32LE";
  if (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
    return "UTF-16LE";
  return memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]) ? "UTF-16BE" : NULL;
}

static bool convert_to_utf8(Buffer *text, const char *encoding, Error *error) {
  Buffer converted = {0};
  vec_extend(&converted, 2 * text->count + 1);
  char *in = text->items, *out = converted.items;
  size_t in_left = text->count, out_left = converted.count - 1;
  iconv_t converter = iconv_open("UTF-8", encoding);
  bool opened = (intptr_t)converter != -1,
       done = opened && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
  if (opened)
    iconv_close(converter);
  buffer_truncate(&converted, (uint32_t)(out - converted.items));
  vec_free(text);
  *text = converted;
  return done || fail(error, "looks like %s but cannot be decoded; save it as UTF-8", encoding);
}

// Outside strings, what a web page or a word processor puts for a space becomes a space.
static bool is_odd_space(const char *at) {
  if (!(*at & 0x80))
    return *at == '\x1A';
  return starts_with(at, "\xC2\xA0") || starts_with(at, "\xEF\xBB\xBF") || starts_with(at, "\xE2\x80\x8B");
}

static void normalize_characters(Buffer *text) {
  char *out = text->items;
  bool in_string = false;
  for (const char *at = text->items; *at; at++) {
    char c = *at;
    if (c == '\r' && at[1] == '\n')
      continue;
    if (c == '\r' || c == '\n') {
      c = '\n';
      in_string = false;
    } else if (c == '"') {
      in_string = !in_string;
    } else if (!in_string && is_odd_space(at)) {
      while ((at[1] & 0xC0) == 0x80) // the rest of the character
        at++;
      c = ' ';
    }
    *out++ = c;
  }
  buffer_truncate(text, (uint32_t)(out - text->items));
}

static void blank(Buffer *text, const char *from, const char *to) {
  memset(text->items + (from - text->items), ' ', (size_t)(to - from));
}

static bool is_fence(const char *line) {
  return starts_with(skip_spaces(line), "```") || starts_with(skip_spaces(line), "~~~");
}

// Keeps only what is inside the fences that may hold IR.
static void remove_markdown(Buffer *text) {
  unsigned fences = 0;
  const char *first = NULL;
  for (const char *line = text->items; *line; line = next_line(line))
    if (is_fence(line) && !fences++)
      first = line;
  if (!fences)
    return;
  bool inside = fences == 1 && !strstr(first, "define "), is_ir = true; // a lone closing fence
  for (const char *line = text->items; *line; line = next_line(line)) {
    bool fence = is_fence(line);
    if (fence) {
      const char *language = line + strspn(line, " `~");
      inside = !inside;
      is_ir = *language == '\n' || !*language || strncasecmp(language, "ll", 2) == 0 ||
              strncasecmp(language, "ir", 2) == 0 || starts_with(language, "text");
    }
    if (fence || !inside || !is_ir)
      blank(text, line, line_end(line));
  }
}

static void remove_debug_attachments(Buffer *text) {
  for (const char *line = text->items; *line; line = next_line(line)) {
    if (starts_with(line + strspn(line, " \t"), "#dbg_"))
      blank(text, line, line_end(line));
  }
  for (const char *at = text->items; (at = strstr(at, " !dbg !"));) {
    const char *end = token_end(at + strlen(" !dbg "));
    blank(text, at > text->items && at[-1] == ',' ? at - 1 : at, end);
    at = end;
  }
}

// Compiler Explorer removes the metadata nodes but not what refers to them. Debug information has no meaning, so it can
// go.
static void remove_dangling_debug_information(Buffer *text) {
  if (!strstr(text->items, "!DI") || !strstr(text->items, "\n!"))
    remove_debug_attachments(text);
}

static const char *find_in_line(const char *line, const char *words) {
  return memmem(line, (size_t)(line_end(line) - line), words, strlen(words));
}

// A loop's metadata lists where it is among its properties, and the unroller crashes on a property that is empty.
static void remove_operands(Buffer *text, const Map *nodes) {
  for (const char *line = text->items; *line; line = next_line(line))
    for (const char *at = line; *line == '!' && (at = find_in_line(at, ", !")); at++)
      if (isdigit((unsigned char)at[3]) && map_get(nodes, strtoul(at + 3, NULL, 10)))
        blank(text, at, token_end(at + 2));
}

bool remove_debug_information(Buffer *text) {
  Map nodes = {0};
  for (const char *line = text->items; *line; line = next_line(line)) {
    const char *node = *line == '!' ? line + strspn(line, "!0123456789 =") : line;
    node = starts_with(node, "distinct !") ? node + strlen("distinct !") : node;
    if (node == line || !starts_with(node, "DI"))
      continue;
    // It becomes an empty node, since others may still name it.
    char *empty = text->items + (node - text->items);
    blank(text, node, line_end(line));
    empty[0] = '{';
    empty[1] = '}';
    map_add(&nodes, strtoul(line + 1, NULL, 10));
  }
  if (!nodes.count)
    return false;
  remove_operands(text, &nodes);
  map_free(&nodes);
  remove_debug_attachments(text);
  for (const char *line = text->items, *at; *line; line = next_line(line)) {
    if (starts_with(line, "!llvm.dbg.cu") || (*line == ' ' && find_in_line(line, "call void @llvm.dbg.")))
      blank(text, line, line_end(line));
    else if ((at = find_in_line(line, ", !DIAssignID !")))
      blank(text, at, token_end(at + strlen(", !DIAssignID ")));
  }
  return true;
}

// What -print-after and its like write before each dump. opt makes it a comment, and llc does not.
static bool is_dump_banner(const char *line) { return starts_with(line + strspn(line, ";#* "), "IR Dump "); }

static void comment_dump_banners(Buffer *text) {
  for (const char *line = text->items; *line; line = next_line(line))
    if (is_dump_banner(line))
      text->items[line - text->items] = ';';
}

static unsigned line_number(const char *text, const char *at) {
  unsigned line = 1;
  for (; text < at; text++)
    line += *text == '\n';
  return line;
}

static bool check_nesting(const char *text, Error *error) {
  long depth = 0;
  for (const char *at = text; *(at += strcspn(at, ";\"([{<)]}>")); at = *at == ';' ? line_end(at) : token_end(at)) {
    if (*at == ';' || *at == '"')
      continue;
    depth += strchr("([{<", *at) ? 1 : -1;
    if (depth <= MAX_NESTING)
      continue;
    error_format(error, "nested more deeply than the limit of %d levels", MAX_NESTING);
    error->line = line_number(text, at);
    return false;
  }
  return true;
}

bool tidy_characters(Buffer *text, Error *error) {
  buffer_append(text, "", 0);
  const char *encoding = wide_encoding(text);
  if (encoding && !convert_to_utf8(text, encoding, error))
    return false;
  if (strlen(text->items) == text->count)
    normalize_characters(text);
  return true;
}

bool tidy_source(Buffer *text, Error *error) {
  if (!tidy_characters(text, error))
    return false;
  if (strlen(text->items) != text->count)
    return fail(error, "a binary file, but not LLVM bitcode");
  remove_markdown(text);
  comment_dump_banners(text);
  remove_dangling_debug_information(text);
  if (!text->items[strspn(text->items, " \t\n")])
    return fail(error, "the file is empty");
  return check_nesting(text->items, error);
}

static bool has_line_starting(const char *text, const char *prefix) {
  for (const char *line = text; *line; line = next_line(line))
    if (starts_with(line + strspn(line, " \t"), prefix))
      return true;
  return false;
}

static bool is_dump(const char *text) {
  while (*text && !is_dump_banner(text))
    text = next_line(text);
  return *text != 0;
}

static unsigned producer_version(const char *text) {
  const char *at = strstr(text, "clang version ");
  return at ? (unsigned)strtoul(at + strlen("clang version "), NULL, 10) : 0;
}

void explain_parse_error(const char *text, Error *error) {
  const char *cause = NULL;
  bool has_ir = has_line_starting(text, "define ") || has_line_starting(text, "declare ") ||
                strstr(text, "\" define "); // after a supplied layout
  unsigned line = error->line;
  if (is_dump(text))
    cause = "this is a dump from -print-after or the like, not a module; print with -print-module-scope, and keep one "
            "dump in each file";
  else if (!has_ir && (has_line_starting(text, "#include") || strstr(text, "return ") || strstr(text, ");")))
    cause = "this looks like source code, not LLVM IR; compile it first, as in clang -O2 -S -emit-llvm";
  else if (has_line_starting(text, "; widths:") && strstr(error->message, "expected"))
    cause = "this looks like a rule with placeholder types, which 'widen rules' proves";
  else if (strstr(error->message, "undefined metadata"))
    cause = "the metadata was stripped; in Compiler Explorer, turn off the IR metadata filter";
  else if (strstr(error->message, "undefined value '@"))
    cause = "a declaration is missing; in Compiler Explorer, turn off the filters";
  else if (strstr(text, "\xE2\x80\x9C"))
    cause = "the file has typographic quotes; use plain ones";
  if (cause)
    error_format(error, "%s (%s)", error->message, cause);
  else if (producer_version(text) > LLVM_VERSION_MAJOR)
    error_format(error, "%s (the file is from LLVM %u, and this widen reads IR up to LLVM %d)", error->message,
                 producer_version(text), LLVM_VERSION_MAJOR);
  else if (has_ir && (strstr(error->message, "expected") || strstr(error->message, "unknown")))
    error_format(error, "%s (read as LLVM %d IR; a newer LLVM may write syntax that it lacks)", error->message,
                 LLVM_VERSION_MAJOR);
  error->line = line;
}

unsigned locate_verifier_error(const char *text, const char *message) {
  const char *function = strstr(message, "in function @"), *scope = text;
  if (function) {
    function += strlen("in function ");
    size_t length = (size_t)(token_end(function) - function);
    for (const char *line = text; *line; line = next_line(line))
      if (starts_with(skip_spaces(line), "define ") && strncmp(token_find(line, "@"), function, length) == 0 &&
          token_find(line, "@")[length] == '(')
        scope = line;
  }
  // LLVM prints the instruction in its own way, so look for the longest beginning of it that the file has.
  const char *quoted = NULL, *best = function ? scope : NULL;
  for (const char *line = next_line(message); *line && (!quoted || starts_with(line, "  ")); line = next_line(line))
    if (starts_with(line, "  "))
      quoted = skip_spaces(line);
  size_t best_length = 3;
  for (const char *line = scope; quoted && *line; line = next_line(line)) {
    const char *start = line + strspn(line, " \t");
    size_t length = 0;
    while (quoted[length] && quoted[length] != '\n' && quoted[length] == start[length])
      length++;
    if (length > best_length) {
      best_length = length;
      best = line;
    }
  }
  return best ? line_number(text, best) : 0;
}

char *find_target_string(const char *text, const char *keyword) {
  for (const char *line = text; *line; line = next_line(line)) {
    const char *at = line + strspn(line, " \t");
    if (!starts_with(at, "target") || !starts_with(at + 6 + strspn(at + 6, " \t"), keyword))
      continue;
    at += strcspn(at, "\"\n");
    if (*at == '"')
      return format_string("%.*s", (int)strcspn(at + 1, "\"\n"), at + 1);
  }
  return NULL;
}
