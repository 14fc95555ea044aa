// Starting, monitoring and stopping the fuzzers.
#include "fuzz/campaign/campaign.h"

#include "engine/support/file.h"
#include "fuzz/campaign/install_paths.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  INPUT_SECONDS = 60,
  MEMORY_MEGABYTES = 4096,
  KEPT_LOG_BYTES = 16384,
  SHOWN_LOG_BYTES = 800,
  RELOAD_SECONDS = 10,
  MIN_PRUNED_CORPUS = 1000,
  PRUNING_SECONDS = 300,
  GRACE_MILLISECONDS = 2000,
  LEAK_CHECK_MILLISECONDS = 20000
};

static char *find_target(const CampaignOptions *options, FuzzerKind fuzzer, bool sanitized) {
  const char *flavour = sanitized ? "fuzz" : "fast";
  if (fuzzer == FUZZER_AFL)
    flavour = "afl";
  if (options->subject.kind->runs_pass)
    return installed_helper("widen-fast-pass");
  char *name = format_string("widen-%s-%s", flavour, harness_name(options->harness.kind)),
       *path = installed_helper(name);
  free(name);
  return path;
}

bool workers_prepare(Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  campaign->workers = NEW(Worker, options->workers);
  for (Worker *worker = campaign->workers; worker < campaign->workers + options->workers; worker++) {
    worker->stats = stats_create(&worker->descriptor);
    if (!worker->stats)
      return fail(&campaign->error, "cannot write a worker's shared memory: a limit on files is too low");
    worker->stats->settings = options->harness;
    strncpy(worker->stats->folder, options->folder, sizeof worker->stats->folder - 1);
  }
  if (options->fuzzer == FUZZER_BUILTIN)
    return true;
  campaign->target_program = find_target(options, options->fuzzer, options->sanitized);
  if (!campaign->target_program)
    return fail(&campaign->error, "this widen was built without %s; --fuzzer builtin needs nothing more",
                options->fuzzer == FUZZER_AFL ? "AFL++" : "libFuzzer");
  return options->fuzzer != FUZZER_AFL || program_exists("afl-fuzz") ||
         fail(&campaign->error, "--fuzzer afl needs afl-fuzz (Debian: afl++)");
}

static char *log_path(const Campaign *campaign, unsigned index) {
  return format_string("%s/work/worker%u.log", campaign->options.folder, index);
}

static void add_libfuzzer_words(StringList *words, const Campaign *campaign, uint32_t seed, uint64_t runs) {
  const char *folder = campaign->options.folder;
  vec_push(words, copy_string(campaign->target_program));
  vec_push(words, format_string("-seed=%u", seed));
  bool runs_pass = campaign->options.subject.kind->runs_pass;
  vec_push(words, format_string("-max_len=%d", runs_pass ? MAX_SKETCH_BYTES / 4 : (int)MAX_GENOME_BYTES));
  vec_push(words, format_string("-timeout=%d", INPUT_SECONDS));
  vec_push(words, format_string("-rss_limit_mb=%d", MEMORY_MEGABYTES));
  vec_push(words, format_string("-artifact_prefix=%s/work/", folder));
  vec_push(words, copy_string("-verbosity=0"));
  // It is to die of these, so that they are told from a crash.
  vec_push(words, copy_string("-handle_int=0"));
  vec_push(words, copy_string("-handle_term=0"));
  vec_push(words, copy_string(
                      "-detect_leaks=0")); // after each input that grows a cache; leaks are still looked for at the end
  vec_push(words, copy_string("-entropic=0")); // its bookkeeping costs more than an input does
  // Reloading depends on the clock, which a run that is to be repeated must not.
  vec_push(words, format_string("-reload=%d",
                                campaign->options.workers > 1 || campaign->options.exchange ? RELOAD_SECONDS : 0));
  if (runs < INT32_MAX)
    vec_push(words, format_string("-runs=%llu", (unsigned long long)runs));
  vec_push(words, format_string("%s%s/corpus", *folder == '-' ? "./" : "", folder));
  if (!runs_pass)
    return;
  vec_push(words, copy_string("-len_control=0"));
  vec_push(words, copy_string("-ignore_remaining_args=1"));
  vec_push(words, copy_string(campaign_pass(campaign)));
  VEC_EACH (argument, &campaign->options.subject.arguments)
    vec_push(words, copy_string(*argument));
}

static void add_afl_words(StringList *words, const Campaign *campaign, unsigned index, uint32_t seed, uint64_t runs) {
  static const char *const switches[] = {
      "AFL_CUSTOM_MUTATOR_ONLY", "AFL_NO_UI",    "AFL_SKIP_CPUFREQ",
      "AFL_NO_AFFINITY",         "AFL_FAST_CAL", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
      "AFL_AUTORESUME",          "AFL_SYNC_TIME" /* in minutes */};
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    setenv(switches[i], "1", 1);
  char *mutator = installed_helper("widen-afl-mutator.so");
  if (mutator)
    setenv("AFL_CUSTOM_MUTATOR_LIBRARY", mutator, 1);
  free(mutator);
  vec_push(words, copy_string("afl-fuzz"));
  vec_push(words, format_string("-i%s/corpus", campaign->options.folder));
  vec_push(words, format_string("-o%s/work/afl", campaign->options.folder));
  // -i is read only at the start. A main instance goes on reading the folder that -F names, and the others learn from
  // it.
  bool imports = campaign->options.exchange && !index;
  vec_push(words, format_string("-%cworker%u", imports ? 'M' : 'S', index));
  if (imports)
    vec_push(words, format_string("-F%s/corpus", campaign->options.folder));
  vec_push(words, format_string("-s%u", seed));
  vec_push(words, format_string("-t%d", INPUT_SECONDS * 1000));
  if (runs < INT32_MAX)
    vec_push(words, format_string("-E%llu", (unsigned long long)runs));
  vec_push(words, copy_string("--"));
  vec_push(words, copy_string(campaign->target_program));
}

static uint64_t quota(const CampaignOptions *options, unsigned index) {
  return options->runs ? options->runs / options->workers + (index < options->runs % options->workers) : UINT64_MAX;
}

static _Noreturn void become_worker(Campaign *campaign, unsigned index) {
  const CampaignOptions *options = &campaign->options;
  Worker *worker = &campaign->workers[index];
  uint64_t identity[] = {options->seed, options->shard, index, worker->starts},
           seed = hash_bytes(identity, sizeof identity);
  char *log = log_path(campaign, index), *descriptor = format_string("%d", worker->descriptor);
  int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
  int nothing = open("/dev/null", O_RDWR);
  REQUIRE(nothing >= 0);
  output = output >= 0 ? output : nothing;
  setpgid(0, 0); // Ctrl-C is for the supervisor alone
  signal(SIGINT, SIG_DFL);
  signal(SIGTERM, SIG_DFL);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(nothing, STDIN_FILENO);
  if (options->fuzzer == FUZZER_BUILTIN) {
    fuzz_builtin(campaign, worker->stats, seed, quota(options, index));
    _exit(0);
  }
  StringList words = {0};
  uint64_t runs = quota(options, index) - worker->stats->counts.executions;
  setenv(STATS_VARIABLE, descriptor, 1);
  if (options->fuzzer == FUZZER_AFL)
    add_afl_words(&words, campaign, index, (uint32_t)(seed % INT32_MAX) + 1, runs);
  else
    add_libfuzzer_words(&words, campaign, (uint32_t)(seed % INT32_MAX) + 1, runs);
  vec_push(&words, NULL);
  execvp(words.items[0], words.items);
  error_format(&worker->stats->error, "cannot run %s", words.items[0]);
  _exit(1);
}

void worker_start(Campaign *campaign, unsigned index) {
  Worker *worker = &campaign->workers[index];
  worker->finished = worker->stats->counts.executions >= quota(&campaign->options, index);
  if (worker->finished)
    return;
  worker->starts++;
  worker->stats->judging = 0;
  worker->last_progress = seconds_now();
  worker->executions_at_start = worker->stats->counts.executions;
  worker->process = process_fork();
  if (!worker->process)
    become_worker(campaign, index);
  setpgid(worker->process, worker->process);
}

static Buffer log_tail(const Campaign *campaign, unsigned index) {
  char *path = log_path(campaign, index);
  Buffer log = {0}, tail = {0};
  Error ignored;
  file_read(path, &log, &ignored);
  buffer_add(&tail, buffer_string(&log) + (log.count > KEPT_LOG_BYTES ? log.count - KEPT_LOG_BYTES : 0));
  vec_free(&log);
  free(path);
  return tail;
}

// An ".end" file is the size of the input, the input, and what the worker last wrote.
static bool hand_in_death(SharedStats *stats, const void *input, uint32_t size, const char *log) {
  Buffer death = {0};
  buffer_append(&death, &size, sizeof size);
  buffer_append(&death, input, size);
  buffer_add(&death, log);
  bool kept = stats_hand_in(stats, ".end", death.items, death.count);
  stats->counts.failures++;
  vec_free(&death);
  return kept;
}

static void note_death(Campaign *campaign, unsigned index, bool was_stuck) {
  Worker *worker = &campaign->workers[index];
  SharedStats *stats = worker->stats;
  Buffer log = log_tail(campaign, index);
  if (was_stuck)
    buffer_add(&log, "\nSUMMARY: timeout\n");
  if (stats->input_size && campaign->options.subject.kind->runs_pass) {
    // The triage runs it again in a process that may die.
    stats_hand_in(stats, ".ll", stats->input, stats->input_size);
    stats->counts.failures++;
    stats->counts.executions++;
  } else if (stats->input_size || strstr(buffer_string(&log), "Sanitizer")) {
    hand_in_death(stats, stats->input, stats->input_size, buffer_string(&log));
    stats->counts.executions++;
  } else if (!*stats->error.message &&
             (stats->counts.executions == worker->executions_at_start || campaign->options.fuzzer != FUZZER_BUILTIN)) {
    error_format(&stats->error, "a worker ended, with no input at fault; it wrote:\n%s",
                 buffer_string(&log) + (log.count > SHOWN_LOG_BYTES ? log.count - SHOWN_LOG_BYTES : 0));
  } else {
    stats->counts.undecided++; // the checker died or stuck on some function of a batch
  }
  vec_free(&log);
}

static bool is_healthy(Campaign *campaign, const Worker *worker) {
  if (*worker->stats->error.message)
    campaign->error = worker->stats->error;
  return !*worker->stats->error.message;
}

static bool asks_to_stop(int signal_number) {
  return signal_number == SIGTERM || signal_number == SIGINT || signal_number == SIGHUP;
}

// A scheduler signals every process of a job, in any order. AFL++ answers by exiting as if it were done.
static bool was_told_to_stop(const Campaign *campaign, int status) {
  if (WIFSIGNALED(status))
    return asks_to_stop(WTERMSIG(status));
  return campaign->options.fuzzer == FUZZER_AFL && !WEXITSTATUS(status);
}

bool worker_poll(Campaign *campaign, unsigned index) {
  Worker *worker = &campaign->workers[index];
  SharedStats *stats = worker->stats;
  uint32_t judging = stats->judging;
  if (worker->executions_seen != stats->counts.executions || worker->judging_seen != judging)
    worker->last_progress = seconds_now();
  worker->executions_seen = stats->counts.executions;
  worker->judging_seen = judging;
  // The fuzzers keep their own time. Ours has only this.
  bool is_stuck = worker->process && campaign->options.fuzzer == FUZZER_BUILTIN && (stats->input_size || judging) &&
                  seconds_now() - worker->last_progress > (double)INPUT_SECONDS;
  if (is_stuck)
    kill(worker->process, SIGKILL);
  int status = 0;
  if (worker->process && waitpid(worker->process, &status, is_stuck ? 0 : WNOHANG) == worker->process) {
    worker->process = 0;
    worker->finished = WIFEXITED(status) && !WEXITSTATUS(status) && campaign->options.runs;
    if (!worker->finished && !was_told_to_stop(campaign, status))
      note_death(campaign, index, is_stuck);
    stats->input_size = 0;
  }
  return is_healthy(campaign, worker);
}

// Returns whether it left with a complaint.
static bool await_end(Worker *worker, unsigned milliseconds) {
  int status = 0;
  for (unsigned waited = 0; worker->process && waitpid(worker->process, &status, WNOHANG) == 0; waited++) {
    if (waited == milliseconds)
      kill(-worker->process, SIGKILL);
    usleep(1000);
  }
  worker->process = 0;
  return WIFEXITED(status) && WEXITSTATUS(status);
}

bool workers_stop(Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  bool checks_leaks = options->fuzzer == FUZZER_LIBFUZZER && options->sanitized && !options->subject.kind->runs_pass &&
                      !*campaign->interrupted,
       stopped = true;
  // AFL++ has its queue to write out. The others have nothing to save.
  for (Worker *worker = campaign->workers; worker < campaign->workers + options->workers; worker++) {
    worker->stats->should_leave = checks_leaks;
    if (worker->process && !checks_leaks)
      kill(worker->process, options->fuzzer == FUZZER_AFL ? SIGTERM : SIGKILL);
  }
  for (unsigned i = 0; i < options->workers; i++) {
    if (!await_end(&campaign->workers[i], checks_leaks ? LEAK_CHECK_MILLISECONDS : GRACE_MILLISECONDS) || !checks_leaks)
      continue;
    note_death(campaign, i, false);
    stopped &= is_healthy(campaign, &campaign->workers[i]);
  }
  return stopped;
}

// AFL++ puts the signal into the name of a crash.
static bool is_afl_death(const char *path) {
  const char *name = path_basename(path), *signal_field = strstr(name, ",sig:");
  return starts_with(name, "id:") &&
         !(signal_field && asks_to_stop((int)strtol(signal_field + strlen(",sig:"), NULL, 10)));
}

static bool collect_afl_deaths(Campaign *campaign, const char *instance, const char *kind, const char *summary) {
  char *folder = format_string("%s/%s", instance, kind);
  StringList paths = {0};
  Error ignored;
  bool kept = true;
  folder_list(folder, &paths, &ignored);
  VEC_EACH (path, &paths) {
    Buffer input = {0};
    if (is_afl_death(*path) && map_add(&campaign->imported, hash_bytes(*path, strlen(*path))) &&
        file_read(*path, &input, &ignored))
      kept = kept && hand_in_death(campaign->workers[0].stats, input.items, input.count, summary);
    vec_free(&input);
  }
  if (!kept)
    campaign->error = campaign->workers[0].stats->error;
  string_list_free(&paths);
  free(folder);
  return kept;
}

bool workers_collect(Campaign *campaign) {
  StringList instances = store_list(&campaign->store, "work/afl");
  char *corpus = format_string("%s/corpus", campaign->options.folder);
  bool collected = true;
  VEC_EACH (instance, &instances) {
    char *queue = format_string("%s/queue", *instance);
    collected = collected && copy_new_inputs(queue, corpus, &campaign->imported, &(uint64_t){0}, &campaign->error) &&
                collect_afl_deaths(campaign, *instance, "crashes", "SUMMARY: a crash under AFL++\n") &&
                collect_afl_deaths(campaign, *instance, "hangs", "SUMMARY: timeout\n");
    free(queue);
  }
  string_list_free(&instances);
  free(corpus);
  return collected;
}

// libFuzzer picks the inputs that keep the coverage. The others are deleted only once it has succeeded.
bool corpus_prune(Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  StringList inputs = store_list(&campaign->store, "corpus");
  char *program = find_target(options, FUZZER_LIBFUZZER, false), *corpus = format_string("%s/corpus", options->folder),
       *kept = format_string("%s/work/pruned", options->folder),
       *artifacts = format_string("-artifact_prefix=%s/", kept); // or a failing input lands in the working directory
  bool is_due = program && options->fuzzer != FUZZER_BUILTIN && !options->subject.kind->runs_pass &&
                inputs.count > MAX(MIN_PRUNED_CORPUS, 2 * json_get_count(campaign->store.state, "pruned_to"));
  Command command = {.arguments = (const char *[]){program, "-merge=1", artifacts, kept, corpus, NULL},
                     .seconds = PRUNING_SECONDS,
                     .output_limit = SIZE_MAX};
  Map wanted = {0};
  Error ignored;
  bool pruned = is_due && folder_create(kept, &ignored) && command_run(&command) == PROCESS_SUCCEEDED &&
                !strstr(buffer_string(&command.errors), "attempt 2");
  if (pruned)
    note_inputs(kept, &wanted);
  uint64_t left = inputs.count;
  VEC_EACH (path, &inputs) {
    Buffer contents = {0};
    if (wanted.count && file_read(*path, &contents, &ignored) &&
        !map_get(&wanted, hash_bytes(contents.items, contents.count)))
      left -= unlink(*path) == 0;
    vec_free(&contents);
  }
  if (pruned)
    json_set_count(campaign->store.state, "pruned_to", left);
  command_free(&command);
  map_free(&wanted);
  string_list_free(&inputs);
  free(program);
  free(corpus);
  free(kept);
  free(artifacts);
  return pruned;
}
