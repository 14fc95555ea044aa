// Results for programs.
#pragma once

#include "smt/check/validator.h"
#include "smt/suggest/suggest.h"

#include <jansson.h>

json_t *json_text(const char *text); // null for NULL; always valid UTF-8
void json_set_text(json_t *object, const char *key, const char *text);
void json_set_count(json_t *object, const char *key, uint64_t count);
void json_set_seconds(json_t *object, const char *key, double seconds);
const char *json_get_text(const json_t *object, const char *key); // "" when absent
uint64_t json_get_count(const json_t *object, const char *key);

void json_set_check_result(json_t *object,
                           const CheckResult *check); // verdict, reason, counterexample, detail, transaction
void json_set_tally(json_t *object, const Tally *tally);
json_t *json_suggestions(const SuggestionList *suggestions);
json_t *json_coverage(const CoverageCounts *counts);
void json_add_line(Buffer *out, json_t *value); // and releases it
bool json_write(const char *path, const json_t *value, Error *error);
json_t *json_read(const char *path, Error *error); // an object
