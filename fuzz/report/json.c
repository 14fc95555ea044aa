#include "fuzz/report/json.h"

#include "engine/support/file.h"
#include "fuzz/report/escape.h"

enum { REAL_DIGITS = 6 };

json_t *json_text(const char *text) {
  if (!text)
    return json_null();
  json_t *valid = json_string(text);
  if (valid)
    return valid;
  char *clean = clean_text(text);
  valid = json_string(clean);
  free(clean);
  return valid;
}

void json_set_text(json_t *object, const char *key, const char *text) {
  json_object_set_new(object, key, json_text(text));
}
void json_set_count(json_t *object, const char *key, uint64_t count) {
  json_object_set_new(object, key, json_integer((json_int_t)count));
}
void json_set_seconds(json_t *object, const char *key, double seconds) {
  json_object_set_new(object, key, json_real(seconds));
}
uint64_t json_get_count(const json_t *object, const char *key) {
  return (uint64_t)json_integer_value(json_object_get(object, key));
}

const char *json_get_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static json_t *json_counterexample(const Counterexample *c) {
  if (!c)
    return json_null();
  json_t *inputs = json_array();
  VEC_EACH (input, &c->inputs)
    json_array_append_new(inputs,
                          json_pack("{sosososb}", "name", json_text(input->name), "type", json_text(input->type),
                                    "value", json_text(input->value), "irrelevant", input->irrelevant));
  return json_pack("{sosososo}", "inputs", inputs, "source", json_text(c->source), "target", json_text(c->target),
                   "first_difference", json_text(c->first_difference));
}

void json_set_check_result(json_t *object, const CheckResult *check) {
  const Outcome *outcome = &check->outcome;
  json_set_text(object, "verdict", verdict_name(outcome->verdict));
  json_set_text(object, "reason", reason_name(outcome->reason));
  json_object_set_new(object, "counterexample", json_counterexample(outcome->counterexample));
  if (outcome->detail)
    json_set_text(object, "detail", outcome->detail);
  if (outcome_obstacle(outcome))
    json_set_text(object, "obstacle", outcome_obstacle(outcome));
  if (!check->ordinal)
    return;
  const TxnEvent *event = &check->event;
  json_t *rules = json_array();
  for (CoveragePoint point = 0; point < COVER_RULE_COUNT; point++)
    if (event->rules & coverage_bit(point))
      json_array_append_new(rules, json_string(coverage_point_name(point)));
  json_object_set_new(object, "transaction",
                      json_pack("{sIsssoso}", "number", (json_int_t)check->ordinal, "kind",
                                event->kind == EVENT_COMMIT ? "commit" : "rollback", "point",
                                json_text(event->decision == COVER_NONE ? NULL : coverage_point_name(event->decision)),
                                "rules", rules));
}

void json_set_tally(json_t *object, const Tally *tally) {
  json_t *rungs = json_object();
  for (Rung rung = 0; rung < RUNG_COUNT; rung++)
    json_set_count(rungs, rung_name(rung), tally->rungs[rung]);
  json_set_count(object, "commits", tally->commits);
  json_set_count(object, "rollbacks", tally->rollbacks);
  json_set_count(object, "z3_confirmed", tally->confirmed);
  json_object_set_new(object, "rungs", rungs);
}

json_t *json_suggestions(const SuggestionList *suggestions) {
  json_t *array = json_array();
  VEC_EACH (suggestion, suggestions)
    json_array_append_new(array, json_pack("{sssoso}", "kind", suggestion->kind, "text", json_text(suggestion->text),
                                           "pair", json_text(suggestion->pair)));
  return array;
}

json_t *json_coverage(const CoverageCounts *counts) {
  json_t *coverage = json_object();
  for (CoveragePoint point = 0; point < COVERAGE_POINT_COUNT; point++)
    json_object_set_new(coverage, coverage_point_name(point),
                        json_pack("{sIsI}", "reached", (json_int_t)counts->reached[point], "committed",
                                  (json_int_t)counts->committed[point]));
  return coverage;
}

void json_add_line(Buffer *out, json_t *value) {
  char *line = json_dumps(value, JSON_REAL_PRECISION(REAL_DIGITS));
  buffer_printf(out, "%s\n", line);
  free(line);
  json_decref(value);
}

bool json_write(const char *path, const json_t *value, Error *error) {
  char *text = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(REAL_DIGITS + 3)),
       *with_newline = format_string("%s\n", text);
  bool written = file_write_string(path, with_newline, error);
  free(text);
  free(with_newline);
  return written;
}

json_t *json_read(const char *path, Error *error) {
  Buffer text = {0};
  json_error_t problem = {.text = "not an object"};
  bool was_read = file_read(path, &text, error);
  json_t *value = was_read ? json_loadb(buffer_string(&text), text.count, 0, &problem) : NULL;
  vec_free(&text);
  if (json_is_object(value))
    return value;
  if (was_read)
    error_format(error, "damaged JSON: %s", value ? "not an object" : problem.text);
  json_decref(value);
  return NULL;
}
