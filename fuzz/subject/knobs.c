// Reading LLVM's lists of options and features, and telling from their words which may be varied.
#include "fuzz/subject/inventory.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

#include <ctype.h>
#include <fnmatch.h>

// Patterns over an entry's name, then a colon, then its help, in lower case and with a space round every word.
static const char *const shunned[] = {
    // It reports, or writes a file, or starts another program.
    "* print*", "* dump*", "* view*", "* dot *", "* display*", "* show*", "* debug*:*", "* stats *", "* statistic*",
    "* time *:*", "* trace *:*", "* remark*", "* report*", "* verbose *", "* help *:*", "* version :*",
    "* write *file*", "* save *:*", "* export*", "* output *:*", "* interactive*", "* pop up *", "* log *:*",
    // It checks LLVM's own state, or stops LLVM on purpose.
    "* verif*", "* abort*", "* crash*", "* fatal *", "* assert*", "* bisect*", "* fail*:*", "* error*:*",
    // It allows a transform that is wrong for some input.
    "* unsafe*", "* unsound*", "* incorrect*", "* correctness *", "* miscompil*", "* assum*", "* ignor*", "* pretend*",
    "* trust*", "* fp math *", "* fast math *", "* fp contract *", "* fma *:*", "* denormal*", "* approx*", "* prec *",
    "* precision *", "* reassociation*:*", "* thread model *", "* legal*:*", "* skip *check*:*", "* disable *check*:*",
    "* no *check*:*", "* disable *hazard*", "* no alias*", "* poison *:*", "* bug *:*", "* remove loops *",
    "* contract *:*", "* reordering *:*", "* relax *check*:*", "* whole program *", "* internaliz*", "* native path *",
    "* test only *",
    // It leaves out a step that the target needs, or tells LLVM something untrue of the target.
    "* delay filler :*", "* branch relax*:*", "* long branch :*", "* packetizer :*", "* offset bits :*",
    "* skip *invalidations :*", "* force streaming *", "* align*:*", "* hardware loop*:*",
    // It adds behaviour, or changes what is run.
    "* instrument*", "* sanitiz*", " *san *:*", "* profile *:*", "* pgo *:*", "* polly *:*", " o[0-3sz] :*",
    "* codegen opt level :*", "* new pm *", "* opaque pointers *", "* relocation model :*", "* filetype :*",
    "* mtriple :*", "* compile twice *", "* run twice *"};

static void add_words(Buffer *out, const char *text, size_t length) {
  for (size_t i = 0; i <= length; i++) {
    if (i < length && isalnum((unsigned char)text[i]))
      buffer_add_char(out, (char)tolower((unsigned char)text[i]));
    else if (!out->count || vec_last(out) != ' ')
      buffer_add_char(out, ' ');
  }
}

static char *words_of_entry(const char *name, size_t length) {
  Buffer words = {0};
  const char *end = line_end(name), *help = memmem(name, (size_t)(end - name), " - ", strlen(" - "));
  buffer_add_char(&words, ' ');
  add_words(&words, name, length);
  buffer_add(&words, ": ");
  if (help)
    add_words(&words, help, (size_t)(end - help));
  return buffer_release(&words);
}

static bool is_shunned(const char *words) {
  for (size_t i = 0; i < COUNT_OF(shunned); i++)
    if (fnmatch(shunned[i], words, 0) == 0)
      return true;
  return false;
}

static bool mentions_pass(const char *words, const char *pipeline) {
  Buffer joined = {0};
  bool mentions = false;
  for (const char *at = words; *at; at++)
    buffer_append(&joined, at, *at != ' ');
  for (const char *at = pipeline, *end; *at && !mentions; at = end) {
    Buffer pass = {0};
    for (end = token_end(at); at < end; at++)
      buffer_append(&pass, at, isalnum((unsigned char)*at) != 0);
    mentions = pass.count && *end != '(' && strstr(buffer_string(&joined), pass.items);
    vec_free(&pass);
  }
  vec_free(&joined);
  return mentions;
}

// An enumeration has its values on the lines that follow.
static void add_enumerators(StringList *values, const char *line) {
  static const char lead[] = "    =";
  for (line = next_line(line); starts_with(line, "    "); line = next_line(line)) {
    if (!starts_with(line, lead) || line[strlen(lead)] == '<')
      continue;
    const char *value = line + strlen(lead);
    char *words = words_of_entry(value, strcspn(value, " \n"));
    if (!is_shunned(words))
      vec_push(values, format_string("%.*s", (int)strcspn(value, " \n"), value));
    free(words);
  }
}

// Text is never made up, since it may name a file. A limit or a threshold is tried at both ends.
static StringList values_of(const char *type) {
  static const char *const truths[] = {"true", "false", NULL}, *const counts[] = {"0", "1", "4", "64", NULL},
                           *const costs[] = {"0", "1", "64", "-64", NULL}, *const none[] = {NULL};
  const char *const *known = none;
  if (starts_with(type, "  ") || starts_with(type, " -"))
    known = truths;
  else if (starts_with(type, "=<uint>") || starts_with(type, "=<ulong>"))
    known = counts;
  else if (starts_with(type, "=<int>") || starts_with(type, "=<long>"))
    known = costs;
  StringList values = {0};
  for (; *known; known++)
    vec_push(&values, copy_string(*known));
  if (!values.count)
    add_enumerators(&values, type);
  return values;
}

Knobs knobs_of_options(const char *listing, const char *pass) {
  Knobs knobs = {0};
  for (const char *line = listing; *line; line = next_line(line)) {
    if (!starts_with(line, "  -"))
      continue;
    const char *name = line + strspn(line, " -");
    size_t length = strcspn(name, " =[\n");
    char *words = words_of_entry(name, length);
    // The options of one letter are the program's own.
    StringList values = length == 1 || is_shunned(words) ? (StringList){0} : values_of(name + length);
    Knob knob = {.names_pass = mentions_pass(words, pass)};
    VEC_EACH (value, &values)
      vec_push(&knob.settings, format_string("-%.*s=%s", (int)length, name, *value));
    if (knob.settings.count)
      vec_push(&knobs, knob);
    string_list_free(&values);
    free(words);
  }
  return knobs;
}

// Some releases print the lists twice.
Knobs knobs_of_features(const char *listing, StringList *cpus) {
  Knobs knobs = {0};
  bool is_cpu = true;
  for (const char *line = strstr(listing, "Available CPUs"); line && *line && !starts_with(line, "Use +feature");
       line = next_line(line)) {
    is_cpu &= !starts_with(line, "Available features");
    if (!starts_with(line, "  "))
      continue;
    const char *name = line + strspn(line, " ");
    int length = (int)strcspn(name, " \n");
    char *words = words_of_entry(name, (size_t)length);
    if (is_cpu) {
      vec_push(cpus, format_string("-mcpu=%.*s", length, name));
    } else if (!is_shunned(words)) {
      Knob knob = {0};
      for (const char *sign = "+-"; *sign; sign++)
        vec_push(&knob.settings, format_string("-mattr=%c%.*s", *sign, length, name));
      vec_push(&knobs, knob);
    }
    free(words);
  }
  return knobs;
}

void knobs_free(Knobs *knobs) {
  VEC_EACH (knob, knobs)
    string_list_free(&knob->settings);
  vec_free(knobs);
}
