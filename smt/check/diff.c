// A line diff of two functions.
#include "smt/check/text.h"

#include "engine/ir/print.h"

enum { CONTEXT_LINES = 3, WHOLE_LINES = 30, MAX_TABLE_SCALARS = 1 << 24, MAX_SHOWN_LINES = 120 };

typedef struct {
  char mark;
  Text line;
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

// By longest common subsequence, if the table for that is not too large.
static void diff_middle(Diff *diff, const Text *a, uint32_t a_count, const Text *b, uint32_t b_count) {
  size_t width = (size_t)b_count + 1;
  uint16_t *common = (a_count + 1) * width <= MAX_TABLE_SCALARS ? NEW(uint16_t, (a_count + 1) * width) : NULL;
  for (size_t i = a_count; common && i--;)
    for (size_t k = b_count; k--;)
      common[i * width + k] = (uint16_t)(a[i] == b[k] ? common[(i + 1) * width + k + 1] + 1
                                                      : MAX(common[(i + 1) * width + k], common[i * width + k + 1]));
  for (size_t i = 0, k = 0; i < a_count || k < b_count;) {
    if (i < a_count && k < b_count && a[i] == b[k]) {
      vec_push(diff, (DiffLine){' ', a[i++]});
      k++;
    } else if (i < a_count && (k == b_count || !common || common[(i + 1) * width + k] >= common[i * width + k + 1])) {
      vec_push(diff, (DiffLine){'-', a[i++]});
    } else {
      vec_push(diff, (DiffLine){'+', b[k++]});
    }
  }
  free(common);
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
  Diff diff = {0};
  uint32_t head = 0, tail = 0, shown = 0;
  while (head < MIN(a.count, b.count) && a.items[head] == b.items[head])
    vec_push(&diff, (DiffLine){' ', a.items[head++]});
  while (head + tail < MIN(a.count, b.count) && a.items[a.count - 1 - tail] == b.items[b.count - 1 - tail])
    tail++;
  diff_middle(&diff, a.items + head, a.count - head - tail, b.items + head, b.count - head - tail);
  for (; tail; tail--)
    vec_push(&diff, (DiffLine){' ', a.items[a.count - tail]});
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
