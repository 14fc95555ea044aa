#include "fuzz/campaign/former_findings.h"

#include "engine/llvm/reader.h"
#include "smt/model/pairs.h"

static char *cause_of_stored_pair(Reader *reader, const char *path, const char *pass) {
  Pool pool = {0};
  Pairs pairs = {0};
  Buffer cause = {0};
  Module *module = reader_read_file(reader, &pool, path, &(Error){0});
  if (module)
    pairs_in_module(module, &pairs);
  if (pairs.count) {
    buffer_printf(&cause, "%s: wrong code, ", pass);
    explain_pair(&cause, pairs.items[0].source, pairs.items[0].target);
  }
  vec_free(&pairs);
  module_free(module);
  pool_free(&pool);
  return cause.items;
}

json_t *former_findings_rename(const Store *store, json_t *findings) {
  json_t *renamed = json_object(), *finding;
  Reader reader = {0};
  const char *id;
  json_object_foreach (findings, id, finding) {
    const char *pass = json_get_text(finding, "pass");
    if (json_object_get(finding, "former_cause") || !*pass ||
        strcmp(json_get_text(finding, "verdict"), verdict_name(VERDICT_REFUTED)) != 0)
      continue;
    char *path = format_string("%s/findings/%s/pair.ll", store->folder, id),
         *cause = cause_of_stored_pair(&reader, path, pass);
    if (cause)
      json_set_text(renamed, id, cause);
    free(path);
    free(cause);
  }
  reader_close(&reader);
  return renamed;
}

const char *former_finding_with_cause(json_t *renamed, const char *cause) {
  const char *id;
  json_t *name;
  json_object_foreach (renamed, id, name)
    if (strcmp(json_string_value(name), cause) == 0)
      return id;
  return NULL;
}
