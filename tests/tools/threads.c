// What libwiden promises about threads. A broken promise shows as a failure, or as a test that never ends.
#include <widen/widen.h>

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, ROUNDS = 10 };

static const char easy_pair[] = "target triple = \"aarch64-apple-darwin\"\n"
                                "define i8 @src(i8 %x) { %y = mul i8 %x, 2 ret i8 %y }\n"
                                "define i8 @tgt(i8 %x) { %y = shl i8 %x, 1 ret i8 %y }\n";
// To refute this is to factor a product of two large primes.
static const char endless_pair[] =
    "define i1 @src(i64 %x, i64 %y) { %a = zext i64 %x to i128 %b = zext i64 %y to i128\n"
    "  %p = mul i128 %a, %b\n"
    "  %c = icmp eq i128 %p, 170141183460469230726339751698713544131 ret i1 %c }\n"
    "define i1 @tgt(i64 %x, i64 %y) { ret i1 false }\n";

static atomic_bool endless_check_ended;

static void expect(bool holds, const char *otherwise) {
  if (holds)
    return;
  fprintf(stderr, "%s\n", otherwise);
  _Exit(1);
}

static WidenVerdict check(WidenContext *context, const char *pair) {
  WidenModule *module = widen_read(context, pair, strlen(pair));
  WidenResult *result = widen_check_pair(widen_function_named(module, "src"), widen_function_named(module, "tgt"));
  expect(result != NULL, widen_error(context));
  WidenVerdict verdict = widen_result_verdict(result);
  widen_result_free(result);
  widen_module_free(module);
  return verdict;
}

static void *prove_easy_pair(void *context) {
  expect(check(context, easy_pair) == WIDEN_PROVED, "the easy pair is not proved");
  return NULL;
}

static void *check_endless_pair(void *context) {
  check(context, endless_pair);
  endless_check_ended = true;
  return NULL;
}

static void pass_contexts_between_threads(void) {
  WidenContext *contexts[THREADS];
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    contexts[i] = widen_context_new();
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < THREADS; i++)
      pthread_create(&threads[i], NULL, prove_easy_pair, contexts[i]);
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);
  }
  for (int i = 0; i < THREADS; i++)
    widen_context_free(contexts[i]);
}

static int thread_count(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  for (const struct dirent *task; tasks && (task = readdir(tasks));)
    count += task->d_name[0] != '.';
  if (tasks)
    closedir(tasks);
  return count;
}

static void read_beside_a_query(void) {
  enum { THREADS_DURING_A_QUERY = 3 }; // this one, the query's, and the one that times it
  WidenContext *busy = widen_context_new();
  expect(widen_set_option(busy, "budget", "4000000000") && widen_set_option(busy, "paranoid", "1"), "no such option");
  pthread_t thread;
  pthread_create(&thread, NULL, check_endless_pair, busy);
  while (thread_count() < THREADS_DURING_A_QUERY && !endless_check_ended)
    sched_yield();
  for (int round = 0; round < ROUNDS; round++) {
    WidenContext *context = widen_context_new();
    prove_easy_pair(context);
    widen_context_free(context);
  }
  expect(!endless_check_ended, "reading waited for another thread's query");
}

int main(void) {
  pass_contexts_between_threads();
  read_beside_a_query();
  _Exit(0); // the endless check still runs
}
