#include "engine/txn/coverage.h"

#include <strings.h>

static const struct {
  const char *name, *description;
} coverage[COVERAGE_POINT_COUNT + 1] = {
#define X(name, description) {#name, description},
    COVERAGE_POINTS(X)
#undef X
        {"-", "outside any rule"}};

const char *coverage_point_name(CoveragePoint point) { return coverage[point].name; }
const char *coverage_point_description(CoveragePoint point) { return coverage[point].description; }

CoveragePoint coverage_point_named(const char *name) {
  CoveragePoint point = 0;
  while (point < COVERAGE_POINT_COUNT && strcasecmp(coverage[point].name, name) != 0)
    point++;
  return point;
}
