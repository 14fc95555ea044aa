// The supervisor.
#include "fuzz/campaign/campaign.h"

#include "engine/support/file.h"
#include "fuzz/campaign/former_findings.h"
#include "fuzz/campaign/owner.h"

#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20, HISTORY_RESOLUTION = 50 };
static const double SAVE_SECONDS = 1, EXCHANGE_SECONDS = 20, LAST_REDUCTIONS_SECONDS = 15;

static bool clear_work_folder(Campaign *campaign) {
  char *work = format_string("%s/work", campaign->options.folder);
  folder_remove(work);
  bool cleared = folder_create(work, &campaign->error);
  free(work);
  return cleared;
}

static void begin_run(Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  Buffer subject = {0};
  subject_describe(&subject, &campaign->subject);
  campaign->run =
      json_pack("{sosssIsIsIsbs[]}", "subject", json_text(subject.items), "harness",
                harness_name(options->harness.kind), "seed", (json_int_t)options->seed, "shard",
                (json_int_t)options->shard, "shards", (json_int_t)options->shards, "finished", false, "history");
  json_set_text(campaign->run, "subject_key", campaign->subject_key);
  store_add_run(&campaign->store, campaign->run);
  vec_free(&subject);
}

static bool programs_are_usable(Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  bool usable = subject_open(&campaign->subject, &options->subject, campaign->checker);
  campaign->error = campaign->subject.error;
  VEC_EACH (program, &options->other_opts) {
    Subject other;
    if (!subject_open(&other, &(SubjectOptions){.kind = &opt_subject, .program = *program}, NULL) && usable) {
      usable = false;
      campaign->error = other.error;
    }
    subject_close(&other);
  }
  return usable;
}

static void hand_in_as(Campaign *campaign, const char *key) {
  for (Worker *worker = campaign->workers; worker < campaign->workers + campaign->options.workers; worker++)
    snprintf(worker->stats->subject_key, sizeof worker->stats->subject_key, "%s", key);
}

// What AFL++ had found when an earlier run was killed is taken in, as that run's, before its folder goes.
static bool take_over_work_folder(Campaign *campaign) {
  hand_in_as(campaign, json_get_text(campaign->store.state, "last_subject_key"));
  if (!workers_collect(campaign) || !clear_work_folder(campaign))
    return false;
  campaign->workers[0].stats->counts.failures = 0;
  campaign->subject_key = owner_enter(&campaign->store, &campaign->options);
  json_set_text(campaign->store.state, "last_subject_key", campaign->subject_key);
  hand_in_as(campaign, campaign->subject_key);
  // Workers and the triage are killed, and cannot clear up.
  char *scratch = format_string("%s/work", campaign->options.folder);
  setenv("TMPDIR", scratch, 1);
  free(scratch);
  return store_save(&campaign->store, &campaign->error);
}

static void warn(const Campaign *campaign, char *message) {
  campaign->warn(message);
  free(message);
}

static void warn_of_strays(const Campaign *campaign) {
  StringList strays = store_strays(&campaign->store);
  VEC_EACH (stray, &strays)
    warn(campaign, format_string("%s has no finding.json, and is left alone", *stray));
  string_list_free(&strays);
}

bool campaign_open(Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  Error *error = &campaign->error;
  campaign->store.lock = -1;
  campaign->checker = checker_new(options->check);
  campaign->triage = (Server){.serve = triage_serve, .state = campaign};
  if (strlen(options->folder) >= MAX_PATH_BYTES)
    return fail(error, "the folder's path is too long");
  if (!programs_are_usable(campaign) || !workers_prepare(campaign) ||
      !store_open(&campaign->store, options->folder, true, error))
    return false;
  char *differences = format_string("%s/differences", options->folder);
  json_t *findings = store_findings(&campaign->store, error);

  bool ready = findings && (!options->subject.baseline || folder_create(differences, error)) &&
               (!options->exchange || folder_create(options->exchange, error)) && take_over_work_folder(campaign) &&
               corpus_add_seeds(campaign);
  campaign->renamed = former_findings_rename(&campaign->store, findings);
  warn_of_strays(campaign);
  json_decref(findings);
  free(differences);
  if (ready)
    begin_run(campaign);
  return ready;
}

static void add_to_history(Campaign *campaign) {
  json_t *history = json_object_get(campaign->run, "history");
  size_t length = json_array_size(history);
  // Samples grow further apart as the run grows longer.
  if (length > 1 && campaign->elapsed - json_number_value(json_array_get(json_array_get(history, length - 2), 0)) <
                        campaign->elapsed / (double)HISTORY_RESOLUTION)
    json_array_remove(history, length - 1);
  uint64_t cells = 0;
  for (unsigned i = 0; i < target_count; i++)
    for (CoveragePoint point = 0; point < COVERAGE_POINT_COUNT; point++)
      cells += campaign->counts.coverage[i].reached[point] != 0;
  json_array_append_new(history, json_pack("[fIII]", campaign->elapsed, (json_int_t)campaign->counts.executions,
                                           (json_int_t)cells, (json_int_t)campaign->corpus_size));
}

static bool save(Campaign *campaign) {
  StringList corpus = store_list(&campaign->store, "corpus");
  campaign->corpus_size = corpus.count;
  string_list_free(&corpus);
  json_set_seconds(campaign->run, "seconds", campaign->elapsed);
  json_set_counts(campaign->run, &campaign->counts);
  add_to_history(campaign);
  return store_save(&campaign->store, &campaign->error);
}

static bool exchange(Campaign *campaign) {
  const char *shared = campaign->options.exchange;
  char *corpus = format_string("%s/corpus", campaign->options.folder);
  uint64_t copied = 0;
  bool traded = !shared || (copy_new_inputs(corpus, shared, &campaign->exported, &copied, &campaign->error) &&
                            copy_new_inputs(shared, corpus, &campaign->imported, &copied, &campaign->error));
  free(corpus);
  return traded;
}

static void ask_for_triage(Campaign *campaign, bool with_second_opinion) {
  struct stat status = {0};
  struct timespec now;
  stat(campaign->in_triage, &status);
  clock_gettime(CLOCK_REALTIME, &now);
  double age = (double)(now.tv_sec - status.st_mtim.tv_sec) + (double)(now.tv_nsec - status.st_mtim.tv_nsec) / 1e9;
  TriageRequest asked = {MAX(seconds_now() - campaign->started - age, 0), campaign->reduction_deadline,
                         with_second_opinion};
  Buffer request = {0};
  buffer_append(&request, &asked, sizeof asked);
  buffer_add(&request, campaign->in_triage);
  server_send(&campaign->triage, &request);
  campaign->triage_is_second = with_second_opinion;
  vec_free(&request);
}

// Returns whether anything is in triage.
static bool begin_triage(Campaign *campaign) {
  if (campaign->in_triage)
    return true;
  StringList pending = store_list(&campaign->store, "pending");
  VEC_EACH (path, &pending)
    if (!campaign->in_triage && !is_folder(*path) &&
        !map_get(&campaign->left_pending, hash_bytes(*path, strlen(*path))))
      campaign->in_triage = copy_string(*path);
  if (campaign->in_triage)
    ask_for_triage(campaign, false);
  string_list_free(&pending);
  return campaign->in_triage != NULL;
}

static void announce(Campaign *campaign, const char *id) {
  char *folder = format_string("%s/findings/%s", campaign->options.folder, id);
  json_t *finding = finding_read(folder, &(Error){0});
  campaign->new_findings += !campaign_knows(campaign, id, finding);
  campaign->found(campaign, id, json_get_text(finding, "cause"));
  json_decref(finding);
  free(folder);
}

static void dispose_of_pending(Campaign *campaign, const Triaged *triaged) {
  const char *path = campaign->in_triage;
  char *undecided = format_string("%s/undecided/unrepeated-%s", campaign->options.folder, path_basename(path));
  if (triaged->must_wait) {
    warn(campaign, format_string("%s stays pending: %s", path, triaged->error.message));
    map_add(&campaign->left_pending, hash_bytes(path, strlen(path)));
  } else if (triaged->is_unrepeatable) {
    warn(campaign, format_string("a failure did not happen again; its input is %s", undecided));
    rename(path, undecided);
    campaign->unrepeated++;
  } else {
    unlink(path);
  }
  free(undecided);
}

static bool finish_triage(Campaign *campaign) {
  Buffer reply = {0};
  Triaged triaged = {.is_unrepeatable = true};
  bool has_answered = server_receive(&campaign->triage, &reply, 1) == PROCESS_SUCCEEDED;
  if (has_answered)
    memcpy(&triaged, reply.items, sizeof triaged);
  vec_free(&reply);
  if (triaged.failed) {
    campaign->error = triaged.error;
    return false;
  }
  if (triaged.is_unrepeatable && !campaign->triage_is_second && ends_with(campaign->in_triage, ".raw")) {
    ask_for_triage(campaign, true);
    return true;
  }
  dispose_of_pending(campaign, &triaged);
  if (triaged.is_new)
    announce(campaign, triaged.id);
  free(campaign->in_triage);
  campaign->in_triage = NULL;
  return has_answered || fail(&campaign->error,
                              "widen broke down while it examined a failure, so the campaign may have missed a fault");
}

static bool wait_for_triage(Campaign *campaign) {
  struct pollfd answer = {.fd = begin_triage(campaign) ? campaign->triage.socket : -1, .events = POLLIN};
  return poll(&answer, 1, POLL_MILLISECONDS) <= 0 || finish_triage(campaign);
}

static void take_stock(Campaign *campaign) {
  campaign->elapsed = seconds_now() - campaign->started;
  campaign->counts = (Counts){.undecided = campaign->unrepeated};
  for (unsigned i = 0; i < campaign->options.workers; i++)
    counts_add(&campaign->counts, &campaign->workers[i].stats->counts);
  if (campaign->counts.failures && campaign->first_failure <= 0)
    campaign->first_failure = campaign->elapsed;
}

static bool has_enough(const Campaign *campaign) {
  return campaign->options.max_findings && campaign->new_findings >= campaign->options.max_findings;
}

static bool should_go_on(const Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  bool is_working = false;
  for (unsigned i = 0; i < options->workers; i++)
    is_working |= !campaign->workers[i].finished;
  return is_working && !*campaign->interrupted && !has_enough(campaign) &&
         (!options->seconds || campaign->elapsed < (double)options->seconds);
}

static bool supervise(Campaign *campaign) {
  double saved = -SAVE_SECONDS, traded = 0;
  bool healthy = exchange(campaign);
  while (healthy && should_go_on(campaign)) {
    for (unsigned i = 0; healthy && i < campaign->options.workers; i++) {
      healthy = worker_poll(campaign, i);
      if (healthy && !campaign->workers[i].process && !campaign->workers[i].finished)
        worker_start(campaign, i);
    }
    healthy = healthy && wait_for_triage(campaign);
    take_stock(campaign);
    if (healthy && campaign->elapsed >= saved + SAVE_SECONDS) {
      saved = campaign->elapsed;
      healthy = workers_collect(campaign) && save(campaign);
      campaign->tick(campaign);
    }
    if (healthy && campaign->elapsed >= traded + EXCHANGE_SECONDS) {
      traded = campaign->elapsed;
      healthy = exchange(campaign);
    }
  }
  return healthy;
}

bool campaign_run(Campaign *campaign) {
  campaign->started = seconds_now();
  bool healthy = supervise(campaign);
  healthy &= workers_stop(campaign);
  const SharedStats *first = campaign->workers[0].stats;
  // LLVM's own tests include many that are meant not to parse.
  if (first->skipped_seeds)
    warn(campaign, format_string("%u file%s skipped as a seed, such as %s", first->skipped_seeds,
                                 first->skipped_seeds == 1 ? " was" : "s were", first->skipped_seed.message));
  take_stock(campaign);
  healthy = healthy && workers_collect(campaign);
  // Whatever is pending is filed, so that the exit status covers it; after Ctrl-C, without reducing it.
  campaign->reduction_deadline = seconds_now() + (*campaign->interrupted ? 0 : LAST_REDUCTIONS_SECONDS);
  if (*campaign->interrupted && campaign->in_triage) {
    server_stop(&campaign->triage);
    ask_for_triage(campaign, false);
  }
  while (healthy && !has_enough(campaign) && begin_triage(campaign))
    healthy = wait_for_triage(campaign);
  campaign->counts.undecided = campaign->unrepeated;
  for (unsigned i = 0; i < campaign->options.workers; i++)
    campaign->counts.undecided += campaign->workers[i].stats->counts.undecided;
  if (healthy && !*campaign->interrupted)
    corpus_prune(campaign);
  json_object_set_new(campaign->run, "finished", json_boolean(healthy && !*campaign->interrupted));
  server_stop(&campaign->triage);
  return healthy && exchange(campaign) && save(campaign) && clear_work_folder(campaign);
}

void campaign_close(Campaign *campaign) {
  server_stop(&campaign->triage);
  for (unsigned i = 0; campaign->workers && i < campaign->options.workers; i++)
    stats_destroy(campaign->workers[i].stats, campaign->workers[i].descriptor);
  subject_close(&campaign->subject);
  store_close(&campaign->store);
  checker_free(campaign->checker);
  json_decref(campaign->renamed);
  map_free(&campaign->left_pending);
  free(campaign->subject_key);
  map_free(&campaign->imported);
  map_free(&campaign->exported);
  string_list_free(&campaign->seed_files);
  free(campaign->workers);
  free(campaign->target_program);
  free(campaign->in_triage);
}
