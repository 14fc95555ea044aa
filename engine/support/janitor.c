#include "engine/support/janitor.h"

#include "engine/support/file.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  enum { WATCH_GROUP, FORGET_GROUP, WATCH_FOLDER } kind;
  pid_t group;
  char folder[PATH_MAX];
} Order;

static volatile sig_atomic_t janitor, orders = -1;

// Orders come on standard input, whose end means that the owner has gone.
static _Noreturn void serve(void) {
  IdList groups = {0};
  StringList folders = {0};
  for (Order order; descriptor_read(STDIN_FILENO, &order, sizeof order);) {
    if (order.kind == WATCH_FOLDER)
      vec_push(&folders, copy_string(order.folder));
    else if (order.kind == WATCH_GROUP)
      vec_push(&groups, (uint32_t)order.group);
    for (uint32_t i = groups.count; order.kind == FORGET_GROUP && i--;)
      if (groups.items[i] == (uint32_t)order.group)
        vec_remove(&groups, i);
  }
  VEC_EACH (group, &groups)
    kill(-(pid_t)*group, SIGKILL);
  VEC_EACH (folder, &folders)
    folder_remove(*folder);
  _exit(0);
}

static void start(void) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
  pid_t child = fork();
  REQUIRE(child >= 0);
  if (!child) {
    // What is meant for the owner, or for its group, must not stop the clearing up.
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    close(ends[0]);
    dup2(ends[1], STDIN_FILENO);
    closefrom(STDERR_FILENO + 1); // or it would hold the owner's locks and sockets
    serve();
  }
  setpgid(child, child);
  close(ends[1]);
  janitor = child;
  orders = ends[0];
}

static void give(const Order *order) {
  if (orders < 0)
    start();
  while (send(orders, order, sizeof *order, MSG_NOSIGNAL) < 0 && errno == EINTR)
    continue;
}

void janitor_watch_group(pid_t group) { give(&(Order){.kind = WATCH_GROUP, .group = group}); }
void janitor_forget_group(pid_t group) { give(&(Order){.kind = FORGET_GROUP, .group = group}); }

void janitor_watch_folder(const char *path) {
  Order order = {.kind = WATCH_FOLDER};
  if (realpath(path, order.folder))
    give(&order);
}

void janitor_finish(void) {
  if (orders < 0)
    return;
  janitor_disown();
  while (waitpid(janitor, NULL, 0) < 0 && errno == EINTR)
    continue;
}

void janitor_disown(void) {
  if (orders >= 0)
    close(orders);
  orders = -1;
}
