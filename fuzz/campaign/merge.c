// Joining campaigns. Every step is a union, so merging twice, or in another order, gives the same folder.
#include "fuzz/campaign/record.h"

#include "engine/support/file.h"

static bool merge_inputs(Store *into, const Store *from, const char *subfolder, uint64_t *copied, Error *error) {
  char *source = format_string("%s/%s", from->folder, subfolder),
       *destination = format_string("%s/%s", into->folder, subfolder);
  Map known = {0};
  bool merged = !is_folder(source) ||
                (folder_create(destination, error) && copy_new_inputs(source, destination, &known, copied, error));
  map_free(&known);
  free(source);
  free(destination);
  return merged;
}

// Their names say whose they are, so they keep them.
static bool merge_pending(Store *into, const Store *from, uint64_t *copied, Error *error) {
  StringList paths = store_list(from, "pending");
  bool merged = true;
  VEC_EACH (path, &paths) {
    char *destination = format_string("%s/pending/%s", into->folder, path_basename(*path));
    Buffer contents = {0};
    // A campaign that is still running may file it at any moment.
    if (merged && !file_exists(destination) && file_read(*path, &contents, &(Error){0})) {
      merged = file_write(destination, contents.items, contents.count, error);
      ++*copied;
    }
    vec_free(&contents);
    free(destination);
  }
  string_list_free(&paths);
  return merged;
}

// The smaller reproducer wins; between equals, an order that does not depend on which came first.
static bool is_better(const json_t *candidate, const json_t *present) {
  uint64_t size = json_get_count(candidate, "instructions"), other = json_get_count(present, "instructions");
  return size != other ? size < other
                       : strcmp(json_get_text(candidate, "digest"), json_get_text(present, "digest")) < 0;
}

static bool copy_finding(Store *into, const Store *from, const char *id, Error *error) {
  char *folder = format_string("%s/findings/%s", from->folder, id);
  StringList paths = {0};
  FindingFiles files = {0};
  bool copied = folder_list(folder, &paths, error);
  VEC_EACH (path, &paths)
    copied = copied && (is_folder(*path) || file_read(*path, finding_file(&files, path_basename(*path)), error));
  copied = copied && finding_files_install(&files, into->folder, id, error);
  finding_files_free(&files);
  string_list_free(&paths);
  free(folder);
  return copied;
}

static bool merge_findings(Store *into, const Store *from, Merged *merged, Error *error) {
  json_t *present = store_findings(into, error), *offered = present ? store_findings(from, error) : NULL, *finding;
  const char *id;
  bool ok = offered != NULL;
  json_object_foreach (offered, id, finding) {
    const json_t *own = json_object_get(present, id);
    merged->findings += !own;
    ok = ok && ((own && !is_better(finding, own)) || copy_finding(into, from, id, error));
  }
  json_decref(present);
  json_decref(offered);
  return ok;
}

bool store_merge(Store *into, const Store *from, Merged *merged, Error *error) {
  json_t *runs = json_object_get(into->state, "runs"), *run;
  const char *id;
  uint64_t others = 0;
  json_object_foreach (json_object_get(from->state, "runs"), id, run)
    if (json_number_value(json_object_get(run, "seconds")) >=
        json_number_value(json_object_get(json_object_get(runs, id), "seconds")))
      json_object_set(runs, id, run);
  json_object_update(json_object_get(into->state, "subjects"), json_object_get(from->state, "subjects"));
  return store_save(into, error) && merge_inputs(into, from, "corpus", &merged->inputs, error) &&
         merge_pending(into, from, &merged->pending, error) && merge_inputs(into, from, "undecided", &others, error) &&
         merge_inputs(into, from, "differences", &others, error) && merge_findings(into, from, merged, error);
}

void store_survey_shards(const Store *store, Merged *merged) {
  enum { SEEN = 1, FINISHED };
  Map shards = {0};
  IdList sizes = {0};
  const char *id;
  json_t *run;
  json_object_foreach (json_object_get(store->state, "runs"), id, run) {
    uint32_t count = (uint32_t)MIN(json_get_count(run, "shards"), MAX_SHARDS);
    uint64_t key = key_pair(count, (uint32_t)json_get_count(run, "shard"));
    if (count)
      id_list_add_once(&sizes, count);
    map_put(&shards, key, json_is_true(json_object_get(run, "finished")) ? FINISHED : MAX(map_get(&shards, key), SEEN));
  }
  VEC_EACH (count, &sizes)
    for (uint32_t i = 0; i < *count; i++)
      if (map_get(&shards, key_pair(*count, i)) != FINISHED)
        vec_push(map_get(&shards, key_pair(*count, i)) ? &merged->unfinished : &merged->missing,
                 format_string("%u/%u", i, *count));
  map_free(&shards);
  vec_free(&sizes);
}
