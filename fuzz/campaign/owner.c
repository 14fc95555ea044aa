#include "fuzz/campaign/owner.h"

#include "engine/support/file.h"

#include <unistd.h>

// A later run may start in another folder.
static json_t *program_from_anywhere(const char *program) {
  char *here = program && *program != '/' && strchr(program, '/') ? get_current_dir_name() : NULL,
       *path = here ? format_string("%s/%s", here, program) : NULL;
  json_t *text = json_text(path ? path : program);
  free(here);
  free(path);
  return text;
}

static json_t *describe_harness(const HarnessSettings *harness) {
  return json_pack("{sssososisbsbsbsbsisI}", "name", harness_name(harness->kind), "target",
                   json_text(harness->target >= 0 ? targets[harness->target].name : NULL), "plant",
                   json_text(harness->plant ? plant_name(harness->plant) : NULL), "passes", harness->passes, "stress",
                   harness->stress, "lower", harness->lower, "exercise", harness->exercise, "paranoid",
                   harness->paranoid, "confirming", harness->confirming, "budget", (json_int_t)harness->budget);
}

char *owner_enter(Store *store, const CampaignOptions *options) {
  const SubjectOptions *subject = &options->subject;
  json_t *arguments = json_array();
  VEC_EACH (argument, &subject->arguments)
    json_array_append_new(arguments, json_text(*argument));
  json_t *owner =
      json_pack("{sososososososf}", "option", json_text(subject->kind->option), "program",
                program_from_anywhere(subject->program), "baseline", program_from_anywhere(subject->baseline), "pass",
                json_text(subject->pass), "arguments", arguments, "harness", describe_harness(&options->harness),
                "hang_seconds", subject->seconds);
  if (subject->mir)
    json_set_text(owner, "mir", mir_stage_name(subject->mir));
  char *text = json_dumps(owner, JSON_COMPACT | JSON_SORT_KEYS),
       *key = format_string("%0*llx", SUBJECT_KEY_LENGTH, (unsigned long long)hash_bytes(text, strlen(text)));
  json_object_set_new(json_object_get(store->state, "subjects"), key, owner);
  free(text);
  return key;
}

const json_t *owner_of(const Store *store, const char *pending) {
  const char *name = path_basename(pending);
  return json_object_getn(json_object_get(store->state, "subjects"), name, strcspn(name, "-"));
}

static const char *optional_text(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static bool restore_harness(const json_t *stored, HarnessSettings *harness) {
  const char *plant = optional_text(stored, "plant"), *target = optional_text(stored, "target");
  harness->kind = harness_named(json_get_text(stored, "name"));
  harness->plant = plant ? plant_named(plant) : PLANT_NONE;
  harness->target = -1;
  for (unsigned i = 0; target && i < target_count; i++)
    if (strcmp(targets[i].name, target) == 0)
      harness->target = (int)i;
  harness->passes = (unsigned)json_get_count(stored, "passes");
  harness->stress = json_is_true(json_object_get(stored, "stress"));
  harness->lower = json_is_true(json_object_get(stored, "lower"));
  harness->exercise = json_is_true(json_object_get(stored, "exercise"));
  harness->paranoid = json_is_true(json_object_get(stored, "paranoid"));
  harness->confirming = (Confirming)json_get_count(stored, "confirming");
  harness->budget = json_get_count(stored, "budget");
  return harness->kind != HARNESS_COUNT && harness->plant != PLANT_COUNT;
}

bool owner_restore(const json_t *owner, CampaignOptions *options, Error *error) {
  const char *option = optional_text(owner, "option");
  SubjectOptions *subject = &options->subject;
  const json_t *argument;
  size_t i;
  subject->kind = option ? subject_kind_of_option(option) : &engine_subject;
  subject->mir = mir_stage_named(json_get_text(owner, "mir"));
  if (optional_text(owner, "mir"))
    subject->kind = subject->mir ? &mir_subject : NULL;
  subject->program = optional_text(owner, "program");
  subject->baseline = optional_text(owner, "baseline");
  subject->triple = NULL; // a pending input has its own
  subject->pass = optional_text(owner, "pass");
  subject->seconds = json_number_value(json_object_get(owner, "hang_seconds"));
  subject->arguments = options->other_opts = (StringList){0};
  json_array_foreach (json_object_get(owner, "arguments"), i, argument)
    if (json_is_string(argument))
      vec_push(&subject->arguments, copy_string(json_string_value(argument)));
  const SubjectKind *kind = subject->kind;
  return (kind && kind->transform && kind->is_program == !!subject->program && (kind->baseline || !subject->baseline) &&
          restore_harness(json_object_get(owner, "harness"), &options->harness)) ||
         fail(error, "campaign.json gives it a subject that this widen does not have");
}

bool owner_of_unkeyed_is(const Store *store, const char *description) {
  const char *id, *latest = "", *subject = description;
  json_t *run;
  json_object_foreach (json_object_get(store->state, "runs"), id, run) {
    if (json_object_get(run, "subject_key") || strcmp(id, latest) < 0)
      continue;
    latest = id; // it begins with the time
    subject = json_get_text(run, "subject");
  }
  return strcmp(subject, description) == 0;
}
