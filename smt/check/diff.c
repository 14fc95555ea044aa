// A line diff of two functions, in which a value that has only been renumbered is no change.
#include "smt/check/text.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"

#include <ctype.h>

enum { CONTEXT_LINES = 3, WHOLE_LINES = 30, MAX_TABLE_SCALARS = 1 << 24, MAX_SHOWN_LINES = 120 };

typedef struct {
  char mark;
  Text line;
  Text earlier; // of a line that both have: as the first has it
} DiffLine;

typedef VEC(DiffLine) Diff;

static IdList lines_of(Pool *pool, const Function *f) {
  Buffer text = {0};
  IdList lines = {0};
  ir_display_function(&text, f);
  // The header differs in the name of a pair, which is no change.
  for (const char *at = strchr(text.items, '\n') + 1; *at && *at != '}'; at += strcspn(at, "\n") + 1)
    vec_push(&lines, pool_intern(pool, at, strcspn(at, "\n")));
  vec_free(&text);
  return lines;
}

// Of a value or a label, or NULL if the token is neither.
static const char *number_in(const char *line, const char *token) {
  const char *digits = token + (*token == '%');
  return isdigit((unsigned char)*digits) && (digits != token || token == line) ? digits : NULL;
}

static IdList without_numbers(Pool *pool, const IdList *lines) {
  IdList keys = {0};
  Buffer key = {0};
  VEC_EACH (text, lines) {
    buffer_truncate(&key, 0);
    for (const char *line = pool_get(pool, *text), *at = line; *at; at = token_end(at))
      buffer_append(&key, number_in(line, at) ? "%" : at, number_in(line, at) ? 1 : (size_t)(token_end(at) - at));
    vec_push(&keys, pool_intern(pool, key.items, key.count));
  }
  vec_free(&key);
  return keys;
}

typedef struct {
  const Text *lines, *keys;
  uint32_t count;
} Stretch;

// By longest common subsequence, if the table for that is not too large.
static void diff_middle(Diff *diff, Stretch a, Stretch b) {
  size_t width = (size_t)b.count + 1;
  uint16_t *common = (a.count + 1) * width <= MAX_TABLE_SCALARS ? NEW(uint16_t, (a.count + 1) * width) : NULL;
  for (size_t i = a.count; common && i--;)
    for (size_t k = b.count; k--;)
      common[i * width + k] =
          (uint16_t)(a.keys[i] == b.keys[k] ? common[(i + 1) * width + k + 1] + 1
                                            : MAX(common[(i + 1) * width + k], common[i * width + k + 1]));
  for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
    if (i < a.count && k < b.count && a.keys[i] == b.keys[k])
      vec_push(diff, (DiffLine){' ', b.lines[k++], a.lines[i++]});
    else if (i < a.count && (k == b.count || !common || common[(i + 1) * width + k] >= common[i * width + k + 1]))
      vec_push(diff, (DiffLine){'-', a.lines[i++], 0});
    else
      vec_push(diff, (DiffLine){'+', b.lines[k++], 0});
  }
  free(common);
}

static Diff diff_by_keys(Stretch a, Stretch b) {
  Diff diff = {0};
  uint32_t head = 0, tail = 0;
  for (; head < MIN(a.count, b.count) && a.keys[head] == b.keys[head]; head++)
    vec_push(&diff, (DiffLine){' ', b.lines[head], a.lines[head]});
  while (head + tail < MIN(a.count, b.count) && a.keys[a.count - 1 - tail] == b.keys[b.count - 1 - tail])
    tail++;
  diff_middle(&diff, (Stretch){a.lines + head, a.keys + head, a.count - head - tail},
              (Stretch){b.lines + head, b.keys + head, b.count - head - tail});
  for (; tail; tail--)
    vec_push(&diff, (DiffLine){' ', b.lines[b.count - tail], a.lines[a.count - tail]});
  return diff;
}

// Numbers that the lines of both sides define together correspond. Any other corresponds only to itself, and only while
// it is not spoken for.
static void pair_definitions(const Pool *pool, const Diff *diff, Map *partners) {
  VEC_EACH (entry, diff) {
    const char *now = pool_get(pool, entry->line), *then = pool_get(pool, entry->earlier);
    if (!entry->earlier || !number_in(now, now + strspn(now, " ")))
      continue;
    uint32_t old = (uint32_t)strtoul(number_in(then, then + strspn(then, " ")), NULL, 10),
             new = (uint32_t)strtoul(number_in(now, now + strspn(now, " ")), NULL, 10);
    map_put(partners, key_pair(SOURCE, old), new + 1);
    map_put(partners, key_pair(TARGET, new), old + 1);
  }
}

static bool numbers_correspond(const char *then, const char *now, const Map *partners) {
  for (const char *a = then, *b = now; *a; a = token_end(a), b = token_end(b)) {
    if (!number_in(then, a) || !number_in(now, b))
      continue;
    uint32_t old = (uint32_t)strtoul(number_in(then, a), NULL, 10),
             new = (uint32_t)strtoul(number_in(now, b), NULL, 10);
    uint32_t partner = map_get(partners, key_pair(SOURCE, old));
    if (partner ? partner != new + 1 : old != new || map_get(partners, key_pair(TARGET, new)))
      return false;
  }
  return true;
}

static Diff diff_lines(Pool *pool, const IdList *a, const IdList *b) {
  IdList a_keys = without_numbers(pool, a), b_keys = without_numbers(pool, b);
  Diff rough = diff_by_keys((Stretch){a->items, a_keys.items, a->count}, (Stretch){b->items, b_keys.items, b->count}),
       diff = {0};
  Map partners = {0};
  pair_definitions(pool, &rough, &partners);
  VEC_EACH (entry, &rough) {
    if (entry->earlier && !numbers_correspond(pool_get(pool, entry->earlier), pool_get(pool, entry->line), &partners)) {
      vec_push(&diff, (DiffLine){'-', entry->earlier, 0});
      entry->mark = '+';
    }
    vec_push(&diff, *entry);
  }
  map_free(&partners);
  vec_free(&rough);
  vec_free(&a_keys);
  vec_free(&b_keys);
  return diff;
}

static bool is_near_change(const Diff *diff, uint32_t at) {
  for (uint32_t i = at > CONTEXT_LINES ? at - CONTEXT_LINES : 0; i <= at + CONTEXT_LINES && i < diff->count; i++)
    if (diff->items[i].mark != ' ')
      return true;
  return diff->count <= WHOLE_LINES;
}

void print_function_diff(Buffer *out, const Function *before, const Function *after, const char *indent) {
  Pool pool = {0};
  IdList a = lines_of(&pool, before), b = lines_of(&pool, after);
  Diff diff = diff_lines(&pool, &a, &b);
  uint32_t shown = 0;
  for (uint32_t i = 0; i < diff.count && shown <= MAX_SHOWN_LINES; i++) {
    bool near = is_near_change(&diff, i);
    shown += near;
    if (near && shown <= MAX_SHOWN_LINES)
      buffer_printf(out, "%s%c %s\n", indent, diff.items[i].mark, pool_get(&pool, diff.items[i].line));
    else if (near || !i || is_near_change(&diff, i - 1))
      buffer_printf(out, "%s  ...\n", indent);
  }
  vec_free(&diff);
  vec_free(&a);
  vec_free(&b);
  pool_free(&pool);
}
