#include "fuzz/campaign/store.h"

#include "engine/support/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static bool has_readable_format(const json_t *value, uint64_t newest, const char *path, Error *error) {
  uint64_t format = json_get_count(value, "format");
  return (format && format <= newest) ||
         fail(error, format ? "%s is of a newer format than this widen reads" : "%s is not a file of widen's", path);
}

static json_t *read_versioned(const char *folder, const char *name, uint64_t newest, Error *error) {
  char *path = format_string("%s/%s", folder, name);
  json_t *value = json_read(path, error);
  if (!value)
    error_format(error, "%s: %s", path, error->message);
  if (value && !has_readable_format(value, newest, path, error)) {
    json_decref(value);
    value = NULL;
  }
  free(path);
  return value;
}

json_t *finding_read(const char *folder, Error *error) {
  return read_versioned(folder, "finding.json", FINDING_FORMAT, error);
}

static bool prepare_folder(Store *store, Error *error) {
  static const char *const subfolders[] = {"corpus", "findings", "pending", "undecided", "work"};
  bool ready = true;
  for (size_t i = 0; ready && i < COUNT_OF(subfolders); i++) {
    char *path = format_string("%s/%s", store->folder, subfolders[i]);
    ready = folder_create(path, error);
    free(path);
  }
  return ready;
}

static bool lock_folder(Store *store, Error *error) {
  char *path = format_string("%s/.lock", store->folder);
  store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  free(path);
  // A record lock, unlike flock, is not inherited by workers that may outlive a killed campaign by a moment.
  if (store->lock < 0)
    return fail(error, "cannot write in the folder %s", store->folder);
  return fcntl(store->lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ||
         fail(error, "another campaign is running in %s", store->folder);
}

// Format 1 has no "subjects". Its pending files have no key, which owner.h allows for.
static void migrate(json_t *state) {
  if (!json_is_object(json_object_get(state, "subjects")))
    json_object_set_new(state, "subjects", json_object());
  json_set_count(state, "format", CAMPAIGN_FORMAT);
}

bool store_open(Store *store, const char *folder, bool to_write, Error *error) {
  *store = (Store){folder, NULL, -1};
  char *path = format_string("%s/campaign.json", folder);
  bool exists = file_exists(path);
  free(path);
  if (!exists && !to_write)
    return fail(error, "%s is not a campaign: it has no campaign.json", folder);
  if (to_write && !(folder_create(folder, error) && lock_folder(store, error)))
    return false;
  store->state = exists ? read_versioned(folder, "campaign.json", CAMPAIGN_FORMAT, error)
                        : json_pack("{sis{}}", "format", CAMPAIGN_FORMAT, "runs");
  if (store->state && !json_is_object(json_object_get(store->state, "runs")))
    return fail(error, "%s/campaign.json is damaged: it has no runs", folder);
  if (store->state)
    migrate(store->state);
  return store->state && (!to_write || (prepare_folder(store, error) && store_save(store, error)));
}

void store_add_run(const Store *store, json_t *run) {
  uint64_t unique = 0;
  REQUIRE(getrandom(&unique, sizeof unique, 0) == sizeof unique);
  char *id = format_string("%010lld-%016llx", (long long)time(NULL), (unsigned long long)unique);
  json_object_set_new(json_object_get(store->state, "runs"), id, run);
  free(id);
}

bool store_save(const Store *store, Error *error) {
  char *path = format_string("%s/campaign.json", store->folder);
  bool saved = json_write(path, store->state, error);
  free(path);
  return saved;
}

void store_close(Store *store) {
  json_decref(store->state);
  if (store->lock >= 0)
    close(store->lock);
}

StringList store_list(const Store *store, const char *subfolder) {
  char *path = format_string("%s/%s", store->folder, subfolder);
  StringList paths = {0};
  Error ignored; // a folder that is not there is empty
  folder_list(path, &paths, &ignored);
  free(path);
  return paths;
}

static bool holds_finding(const char *folder) {
  char *path = format_string("%s/finding.json", folder);
  bool exists = file_exists(path);
  free(path);
  return exists;
}

StringList store_strays(const Store *store) {
  StringList folders = store_list(store, "findings"), strays = {0};
  VEC_EACH (folder, &folders)
    if (is_folder(*folder) && !holds_finding(*folder))
      vec_push(&strays, copy_string(*folder));
  string_list_free(&folders);
  return strays;
}

json_t *store_findings(const Store *store, Error *error) {
  StringList folders = store_list(store, "findings");
  json_t *findings = json_object();
  VEC_EACH (folder, &folders) {
    if (!findings || !holds_finding(*folder))
      continue;
    if (json_object_set_new(findings, path_basename(*folder), finding_read(*folder, error)) == 0)
      continue;
    json_decref(findings);
    findings = NULL;
  }
  string_list_free(&folders);
  return findings;
}

// A file's path is noted beside its contents, so that it is read only once.
static bool visit_inputs(const char *from, const char *to, Map *known, uint64_t *copied, Error *error) {
  StringList paths = {0};
  Error ignored; // another campaign may prune a file at any moment
  bool ok = true;
  folder_list(from, &paths, &ignored);
  VEC_EACH (path, &paths) {
    Buffer contents = {0};
    if (ok && map_add(known, ~hash_bytes(*path, strlen(*path))) && file_read(*path, &contents, &ignored) &&
        map_add(known, hash_bytes(contents.items, contents.count)) && to) {
      const char *dot = strrchr(path_basename(*path), '.');
      char *name = content_name(contents.items, contents.count),
           *destination = format_string("%s/%s%s", to, name, dot && strlen(dot) <= strlen(".raw") ? dot : "");
      ok = file_write(destination, contents.items, contents.count, error);
      ++*copied;
      free(name);
      free(destination);
    }
    vec_free(&contents);
  }
  string_list_free(&paths);
  return ok;
}

void note_inputs(const char *folder, Map *known) { visit_inputs(folder, NULL, known, &(uint64_t){0}, &(Error){0}); }

bool copy_new_inputs(const char *from, const char *to, Map *known, uint64_t *copied, Error *error) {
  note_inputs(to, known);
  return visit_inputs(from, to, known, copied, error);
}

static const struct {
  const char *key;
  size_t offset;
} count_fields[] = {{"executions", offsetof(Counts, executions)},
                    {"changed", offsetof(Counts, changed)},
                    {"wasted", offsetof(Counts, wasted)},
                    {"undecided", offsetof(Counts, undecided)},
                    {"failures", offsetof(Counts, failures)},
                    {"promotions_gained", offsetof(Counts, gained)},
                    {"same_as_baseline", offsetof(Counts, same_as_baseline)},
                    {"promotions_lost", offsetof(Counts, lost)}};

void json_set_counts(json_t *object, const Counts *counts) {
  for (size_t i = 0; i < COUNT_OF(count_fields); i++)
    json_set_count(object, count_fields[i].key, *(const uint64_t *)((const char *)counts + count_fields[i].offset));
  json_set_count(object, "transactions", counts->tally.commits + counts->tally.rollbacks);
  json_set_tally(object, &counts->tally);
  json_t *by_target = json_object();
  for (unsigned i = 0; i < target_count; i++)
    if (memcmp(&counts->coverage[i], &(CoverageCounts){0}, sizeof(CoverageCounts)) != 0)
      json_object_set_new(by_target, targets[i].name, json_coverage(&counts->coverage[i]));
  json_object_set_new(object, "coverage", by_target);
}

static Counts json_get_counts(const json_t *object) {
  Counts counts = {.tally = {.commits = json_get_count(object, "commits"),
                             .rollbacks = json_get_count(object, "rollbacks"),
                             .confirmed = json_get_count(object, "z3_confirmed")}};
  for (size_t i = 0; i < COUNT_OF(count_fields); i++)
    *(uint64_t *)((char *)&counts + count_fields[i].offset) = json_get_count(object, count_fields[i].key);
  for (Rung rung = 0; rung < RUNG_COUNT; rung++)
    counts.tally.rungs[rung] = json_get_count(json_object_get(object, "rungs"), rung_name(rung));
  for (unsigned i = 0; i < target_count; i++) {
    for (CoveragePoint point = 0; point < COVERAGE_POINT_COUNT; point++) {
      const json_t *pair = json_object_get(json_object_get(json_object_get(object, "coverage"), targets[i].name),
                                           coverage_point_name(point));
      counts.coverage[i].reached[point] = json_get_count(pair, "reached");
      counts.coverage[i].committed[point] = json_get_count(pair, "committed");
    }
  }
  return counts;
}

Counts store_totals(const Store *store, double *seconds) {
  Counts total = {0};
  const char *id;
  json_t *run;
  *seconds = 0;
  json_object_foreach (json_object_get(store->state, "runs"), id, run) {
    Counts counts = json_get_counts(run);
    counts_add(&total, &counts);
    *seconds += json_number_value(json_object_get(run, "seconds"));
  }
  return total;
}
