// Phrases, counted, with the commonest first.
#pragma once

#include "fuzz/report/json.h"

typedef VEC(struct Ranked {
  char *phrase;
  uint64_t count;
}) Ranking;

void ranking_add(Ranking *ranking, const char *phrase);
void ranking_print(Buffer *out, const Ranking *ranking, const char *title); // only the top; nothing if it is empty
json_t *ranking_json(const Ranking *ranking, const char *key);
void ranking_free(Ranking *ranking);
