// Starting, watching and stopping the fuzzers.
#include "fuzz/campaign/campaign.h"

#include "engine/support/file.h"
#include "fuzz/places.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  INPUT_SECONDS = 60,
  MEMORY_MEGABYTES = 4096,
  KEPT_LOG_BYTES = 16384,
  MIN_PRUNED_CORPUS = 1000,
  PRUNING_SECONDS = 300,
  GRACE_MILLISECONDS = 2000
};

static char *find_target(const CampaignOptions *options, FuzzerKind fuzzer, bool sanitized) {
  char *name = format_string("widen-%s-%s",
                             fuzzer == FUZZER_AFL ? "afl"
                             : sanitized          ? "fuzz"
                                                  : "fast",
                             harness_name(options->harness.kind)),
       *path = own_helper(name);
  free(name);
  return path;
}

bool workers_prepare(Campaign *campaign) {
  const CampaignOptions *options = &campaign->options;
  campaign->workers = NEW(Worker, options->workers);
  for (Worker *worker = campaign->workers; worker < campaign->workers + options->workers; worker++) {
    worker->board = board_create(&worker->descriptor);
    if (!worker->board)
      return fail(&campaign->error, "cannot write a worker's shared memory: a limit on files is too low");
    worker->board->settings = options->harness;
    strncpy(worker->board->folder, options->folder, sizeof worker->board->folder - 1);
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
  vec_push(words, format_string("-max_len=%d", MAX_GENOME_BYTES));
  vec_push(words, format_string("-timeout=%d", INPUT_SECONDS));
  vec_push(words, format_string("-rss_limit_mb=%d", MEMORY_MEGABYTES));
  vec_push(words, format_string("-artifact_prefix=%s/work/", folder));
  vec_push(words, copy_string("-verbosity=0"));
  vec_push(words, copy_string(
                      "-detect_leaks=0")); // after each input that grows a cache; leaks are still looked for at the end
  vec_push(words, copy_string("-entropic=0")); // its bookkeeping costs more than an input does
  // Reloading depends on the clock, which a run that is to be repeated must not.
  vec_push(words, format_string("-reload=%d", campaign->options.workers > 1 || campaign->options.exchange ? 10 : 0));
  if (runs < INT32_MAX)
    vec_push(words, format_string("-runs=%llu", (unsigned long long)runs));
  vec_push(words, format_string("%s%s/corpus", *folder == '-' ? "./" : "", folder));
}

static void add_afl_words(StringList *words, const Campaign *campaign, unsigned index, uint32_t seed, uint64_t runs) {
  static const char *const switches[] = {
      "AFL_CUSTOM_MUTATOR_ONLY", "AFL_NO_UI",    "AFL_SKIP_CPUFREQ",
      "AFL_NO_AFFINITY",         "AFL_FAST_CAL", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
      "AFL_AUTORESUME"};
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    setenv(switches[i], "1", 1);
  char *mutator = own_helper("widen-afl-mutator.so");
  if (mutator)
    setenv("AFL_CUSTOM_MUTATOR_LIBRARY", mutator, 1);
  free(mutator);
  vec_push(words, copy_string("afl-fuzz"));
  vec_push(words, format_string("-i%s/corpus", campaign->options.folder));
  vec_push(words, format_string("-o%s/work/afl", campaign->options.folder));
  vec_push(words, format_string("-Sworker%u", index));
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
    char *scratch = format_string("%s/work", options->folder);
    setenv("TMPDIR", scratch, 1); // a worker is killed, and cannot clear up
    fuzz_builtin(campaign, worker->board, seed, quota(options, index));
    _exit(0);
  }
  StringList words = {0};
  uint64_t runs = quota(options, index) - worker->board->counts.executions;
  setenv(BOARD_VARIABLE, descriptor, 1);
  if (options->fuzzer == FUZZER_AFL)
    add_afl_words(&words, campaign, index, (uint32_t)(seed % INT32_MAX) + 1, runs);
  else
    add_libfuzzer_words(&words, campaign, (uint32_t)(seed % INT32_MAX) + 1, runs);
  vec_push(&words, NULL);
  execvp(words.items[0], words.items);
  error_format(&worker->board->error, "cannot run %s", words.items[0]);
  _exit(1);
}

void worker_start(Campaign *campaign, unsigned index) {
  Worker *worker = &campaign->workers[index];
  worker->finished = worker->board->counts.executions >= quota(&campaign->options, index);
  if (worker->finished)
    return;
  worker->starts++;
  worker->board->judging = 0;
  worker->last_progress = seconds_now();
  worker->executions_at_start = worker->board->counts.executions;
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
static bool hand_in_death(Board *board, const void *input, uint32_t size, const char *log) {
  Buffer death = {0};
  buffer_append(&death, &size, sizeof size);
  buffer_append(&death, input, size);
  buffer_add(&death, log);
  bool kept = board_keep(board, "pending", ".end", death.items, death.count);
  board->counts.failures++;
  vec_free(&death);
  return kept;
}

static void note_death(Campaign *campaign, unsigned index, bool was_stuck) {
  Worker *worker = &campaign->workers[index];
  Board *board = worker->board;
  Buffer log = log_tail(campaign, index);
  if (was_stuck)
    buffer_add(&log, "\nSUMMARY: timeout\n");
  if (board->input_size || strstr(buffer_string(&log), "Sanitizer")) {
    hand_in_death(board, board->input, board->input_size, buffer_string(&log));
    board->counts.executions++;
    board->input_size = 0;
  } else if (!*board->error.message &&
             (board->counts.executions == worker->executions_at_start || campaign->options.fuzzer != FUZZER_BUILTIN)) {
    error_format(&board->error, "a worker ended, with no input at fault; it wrote:\n%s",
                 buffer_string(&log) + (log.count > 800 ? log.count - 800 : 0));
  } else {
    board->counts.undecided++; // the checker died or stuck on some function of a batch
  }
  vec_free(&log);
}

bool worker_poll(Campaign *campaign, unsigned index) {
  Worker *worker = &campaign->workers[index];
  Board *board = worker->board;
  uint32_t judging = board->judging;
  if (worker->executions_seen != board->counts.executions || worker->judging_seen != judging)
    worker->last_progress = seconds_now();
  worker->executions_seen = board->counts.executions;
  worker->judging_seen = judging;
  // The fuzzers keep their own time. Ours has only this.
  bool is_stuck = worker->process && campaign->options.fuzzer == FUZZER_BUILTIN && (board->input_size || judging) &&
                  seconds_now() - worker->last_progress > (double)INPUT_SECONDS;
  if (is_stuck)
    kill(worker->process, SIGKILL);
  int status = 0;
  if (worker->process && waitpid(worker->process, &status, is_stuck ? 0 : WNOHANG) == worker->process) {
    worker->process = 0;
    worker->finished = WIFEXITED(status) && !WEXITSTATUS(status) && campaign->options.runs;
    if (!worker->finished)
      note_death(campaign, index, is_stuck);
  }
  if (*board->error.message)
    campaign->error = board->error;
  return !*board->error.message;
}

void workers_stop(Campaign *campaign) {
  Worker *end = campaign->workers + campaign->options.workers;
  // AFL++ has shared memory to give back. The others have nothing to save.
  for (Worker *worker = campaign->workers; worker < end; worker++)
    if (worker->process)
      kill(worker->process, campaign->options.fuzzer == FUZZER_AFL ? SIGTERM : SIGKILL);
  for (Worker *worker = campaign->workers; worker < end; worker++) {
    for (unsigned waited = 0; worker->process && waitpid(worker->process, NULL, WNOHANG) == 0; waited++) {
      if (waited == GRACE_MILLISECONDS)
        kill(-worker->process, SIGKILL);
      usleep(1000);
    }
    worker->process = 0;
  }
}

static bool collect_afl_deaths(Campaign *campaign, const char *instance, const char *kind, const char *summary) {
  char *folder = format_string("%s/%s", instance, kind);
  StringList paths = {0};
  Error ignored;
  bool kept = true;
  folder_list(folder, &paths, &ignored);
  VEC_EACH (path, &paths) {
    Buffer input = {0};
    if (starts_with(path_basename(*path), "id:") && map_add(&campaign->imported, hash_bytes(*path, strlen(*path))) &&
        file_read(*path, &input, &ignored))
      kept = kept && hand_in_death(campaign->workers[0].board, input.items, input.count, summary);
    vec_free(&input);
  }
  if (!kept)
    campaign->error = campaign->workers[0].board->error;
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
  bool is_due = program && options->fuzzer != FUZZER_BUILTIN &&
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
