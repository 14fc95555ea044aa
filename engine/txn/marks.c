#include "engine/txn/marks.h"

#include <strings.h>

static const struct {
  const char *name, *description;
} marks[MARK_COUNT + 1] = {
#define X(name, description) {#name, description},
    MARKS(X)
#undef X
        {"-", "outside any rule"}};

const char *mark_name(Mark mark) { return marks[mark].name; }
const char *mark_description(Mark mark) { return marks[mark].description; }

Mark mark_named(const char *name) {
  Mark mark = 0;
  while (mark < MARK_COUNT && strcasecmp(marks[mark].name, name) != 0)
    mark++;
  return mark;
}
