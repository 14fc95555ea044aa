#include "fuzz/campaign/blamed.h"

#include "fuzz/campaign/record.h"

static void file_reduced(const BlamedStep *blamed, Campaign *campaign, Isolated *isolated, Triaged *triaged) {
  campaign->options.subject = isolated->subject.options;
  triage_function(campaign, &isolated->subject, isolated->module, blamed->origin, blamed->found_after, triaged);
}

// With the callees that were inlined, or all of the module if no one function is at fault.
static void file_as_it_is(const BlamedStep *blamed, Campaign *campaign, Pool *pool, Triaged *triaged) {
  Module *module = step_read_input(blamed->trace, blamed->step, pool, &triaged->error);
  triaged->failed = !module;
  if (!module)
    return;
  Buffer text = {0};
  subject_print_run_line(&text, blamed->subject, module);
  buffer_add(&text, module->text);
  Cause cause = result_cause(blamed->subject, blamed->failure);
  Finding finding = {.subject = blamed->subject,
                     .cause = cause.text,
                     .input = module->functions.items[0],
                     .reduced = module->functions.items[0],
                     .batch = text.items,
                     .origin = blamed->origin,
                     .found_after = blamed->found_after};
  triage_install(campaign, &finding, blamed->failure, triaged);
  cause_free(&cause);
  vec_free(&text);
  module_free(module);
}

void blamed_step_file(const BlamedStep *blamed, const char *folder, Pool *pool, Triaged *triaged) {
  Campaign campaign = {.options.folder = folder, .checker = blamed->subject->checker};
  Isolated isolated;
  if (step_isolate(&isolated, blamed->subject, blamed->trace, blamed->step, blamed->failure->check.outcome.verdict,
                   pool))
    file_reduced(blamed, &campaign, &isolated, triaged);
  if (!*triaged->id && !triaged->failed)
    file_as_it_is(blamed, &campaign, pool, triaged);
  isolated_close(&isolated);
}

void blamed_function_file(const BlamedStep *blamed, Function *f, const char *folder, Triaged *triaged) {
  Campaign campaign = {.options = {.folder = folder, .subject = blamed->subject->options},
                       .checker = blamed->subject->checker};
  Module alone = *f->module;
  alone.functions.items = &f;
  alone.functions.count = 1;
  triage_function(&campaign, blamed->subject, &alone, blamed->origin, blamed->found_after, triaged);
  if (!*triaged->id && !triaged->failed)
    triaged->failed = !fail(&triaged->error, "the function does not fail again");
}

bool blamed_run_save(const Store *store, const char *subject, const Counts *counts, double seconds, Error *error) {
  json_t *run =
      json_pack("{sosssbs[]}", "subject", json_text(subject), "harness", "blame", "finished", true, "history");
  json_set_seconds(run, "seconds", seconds);
  json_set_counts(run, counts);
  store_add_run(store, run);
  return store_save(store, error);
}
