// widen merge
#include "cli/options.h"

#include "engine/support/file.h"
#include "fuzz/campaign/store.h"

static json_t *list_shards(Buffer *out, const char *label, const StringList *shards) {
  json_t *list = json_array();
  VEC_EACH (shard, shards) {
    json_array_append_new(list, json_string(*shard));
    buffer_printf(out, "%s%s%s", shard == shards->items ? label : ", ", *shard, shard == &vec_last(shards) ? "\n" : "");
  }
  return list;
}

static void report(const Options *options, const Store *store, Merged *merged) {
  StringList corpus = store_list(store, "corpus"), pending = store_list(store, "pending");
  json_t *filed = store_findings(store, &(Error){0});
  unsigned findings = (unsigned)json_object_size(filed);
  Buffer out = {0};
  double seconds;
  Counts totals = store_totals(store, &seconds);
  store_survey_shards(store, merged);
  buffer_printf(&out, "%s: %llu inputs run, %u in the corpus (%llu new), %u findings (%llu new)\n", store->folder,
                (unsigned long long)totals.executions, corpus.count, (unsigned long long)merged->inputs, findings,
                (unsigned long long)merged->findings);
  if (pending.count)
    buffer_printf(&out, "%u failing inputs are not filed yet; 'widen fuzz' in this folder files them\n", pending.count);
  json_t *missing = list_shards(&out, "missing shards: ", &merged->missing),
         *unfinished = list_shards(&out, "shards that did not finish: ", &merged->unfinished);
  json_t *summary = json_pack("{sisisisososf}", "corpus", corpus.count, "findings", findings, "pending", pending.count,
                              "missing_shards", missing, "unfinished_shards", unfinished, "seconds", seconds);
  json_set_counts(summary, &totals);
  if (options->json)
    buffer_truncate(&out, 0);
  if (options->json)
    json_add_line(&out, json_pack("{sO}", "summary", summary));
  emit(&out);
  json_decref(summary);
  string_list_free(&corpus);
  json_decref(filed);
  string_list_free(&pending);
}

ExitStatus command_merge(Options *options) {
  if (!options->operands.count || !options->output)
    return complain_of("merge takes campaign folders and --out DIR");
  Store into;
  Merged merged = {0};
  Error error = {0};
  bool opened = store_open(&into, options->output, true, &error);
  ExitStatus status = opened ? EXIT_PROVED : complain(NULL, &error);
  VEC_EACH (folder, &options->operands) {
    if (!opened || file_same(*folder, options->output))
      continue;
    Store from;
    if (!store_open(&from, *folder, false, &error) || !store_merge(&into, &from, &merged, &error))
      status = complain(NULL, &error);
    store_close(&from);
  }
  if (opened)
    report(options, &into, &merged);
  store_close(&into);
  string_list_free(&merged.missing);
  string_list_free(&merged.unfinished);
  return status;
}
