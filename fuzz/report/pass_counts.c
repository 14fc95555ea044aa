#include "fuzz/report/pass_counts.h"

static const struct {
  const char *heading, *key;
  size_t offset;
} columns[] = {{"steps", "steps", offsetof(PassCount, steps)},
               {"proved", "proved", offsetof(PassCount, proved)},
               {"refuted", "refuted", offsetof(PassCount, refuted)},
               {"failed", "failed", offsetof(PassCount, failed)},
               {"undecided", "undecided", offsetof(PassCount, undecided)},
               {"not checked", "not_checked", offsetof(PassCount, not_checked)}};

static uint64_t cell(const PassCount *row, size_t column) {
  return *(const uint64_t *)((const char *)row + columns[column].offset);
}

static PassCount *row_of(PassCounts *counts, const char *pass) {
  VEC_EACH (row, counts)
    if (strcmp(row->pass, pass) == 0)
      return row;
  vec_push(counts, (PassCount){.pass = copy_string(pass)});
  return &vec_last(counts);
}

void pass_counts_add(PassCounts *counts, const char *pass, Verdict verdict, bool is_excluded) {
  PassCount *row = row_of(counts, pass);
  row->steps++;
  row->proved += verdict == VERDICT_PROVED;
  row->refuted += verdict == VERDICT_REFUTED;
  row->failed += verdict == VERDICT_FAILED;
  row->not_checked += is_excluded;
  row->undecided += verdict != VERDICT_PROVED && !verdict_is_failure(verdict) && !is_excluded;
}

void pass_counts_print(Buffer *out, const PassCounts *counts) {
  int width = (int)strlen("pass");
  VEC_EACH (row, counts)
    width = MAX(width, (int)strlen(row->pass));
  buffer_printf(out, "%-*s", width, "pass");
  for (size_t i = 0; i < COUNT_OF(columns); i++)
    buffer_printf(out, "  %s", columns[i].heading);
  VEC_EACH (row, counts) {
    buffer_printf(out, "\n%-*s", width, row->pass);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
      buffer_printf(out, "  %*llu", (int)strlen(columns[i].heading), (unsigned long long)cell(row, i));
  }
  buffer_add_char(out, '\n');
}

json_t *pass_counts_json(const PassCounts *counts) {
  json_t *rows = json_array();
  VEC_EACH (row, counts) {
    json_t *object = json_pack("{so}", "pass", json_text(row->pass));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
      json_set_count(object, columns[i].key, cell(row, i));
    json_array_append_new(rows, object);
  }
  return rows;
}

void pass_counts_free(PassCounts *counts) {
  VEC_EACH (row, counts)
    free(row->pass);
  vec_free(counts);
}
