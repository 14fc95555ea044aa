#include "fuzz/report/ranking.h"

enum { MAX_PRINTED = 10 };

void ranking_add(Ranking *ranking, const char *phrase) {
  uint32_t at = 0;
  while (at < ranking->count && strcmp(ranking->items[at].phrase, phrase) != 0)
    at++;
  if (at == ranking->count)
    vec_push(ranking, (struct Ranked){copy_string(phrase), 0});
  struct Ranked risen = {ranking->items[at].phrase, ranking->items[at].count + 1};
  for (; at && ranking->items[at - 1].count < risen.count; at--)
    ranking->items[at] = ranking->items[at - 1];
  ranking->items[at] = risen;
}

void ranking_print(Buffer *out, const Ranking *ranking, const char *title) {
  if (ranking->count)
    buffer_printf(out, "%s\n", title);
  for (uint32_t i = 0; i < MIN(ranking->count, MAX_PRINTED); i++)
    buffer_printf(out, "%6llu  %s\n", (unsigned long long)ranking->items[i].count, ranking->items[i].phrase);
  if (ranking->count > MAX_PRINTED)
    buffer_printf(out, "        and %u more, which --json lists\n", ranking->count - MAX_PRINTED);
}

json_t *ranking_json(const Ranking *ranking, const char *key) {
  json_t *list = json_array();
  VEC_EACH (entry, ranking)
    json_array_append_new(list, json_pack("{sosI}", key, json_text(entry->phrase), "count", (json_int_t)entry->count));
  return list;
}

void ranking_free(Ranking *ranking) {
  VEC_EACH (entry, ranking)
    free(entry->phrase);
  vec_free(ranking);
}
