#include "engine/support/process.h"

#include "engine/support/file.h"
#include "engine/support/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 127, KEPT_ERROR_BYTES = 1 << 16, MEGABYTE = 1 << 20 };
static const double WEIGHING_SECONDS = 0.05, LAST_WORDS_SECONDS = 0.5;

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

pid_t process_fork(void) {
  fflush(NULL);
  pid_t parent = getpid(), child = fork();
  if (child < 0) {
    perror("widen: cannot start a process");
    abort();
  }
  if (child)
    return child;
  janitor_disown();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  return 0;
}

void process_limit_memory(size_t megabytes) {
#ifdef WIDEN_SANITIZED // the sanitizers reserve terabytes of address space
  (void)megabytes;
#else
  setrlimit(RLIMIT_DATA, &(struct rlimit){megabytes << 20, megabytes << 20});
#endif
}

void process_limit_time(uint64_t seconds) {
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)MIN(seconds, INT32_MAX)}, NULL);
}

static int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return status;
}

static bool poll_until(struct pollfd *descriptors, nfds_t count, double deadline) {
  for (;;) {
    double left = deadline - seconds_now();
    int ready = poll(descriptors, count, left <= 0 ? 0 : (int)MIN(left * 1000 + 1, 1e6));
    if (ready > 0 || left <= 0)
      return ready > 0;
  }
}

// Of the process and all its descendants.
static size_t resident_bytes(pid_t process) {
  char *statm = format_string("/proc/%d/statm", process),
       *children = format_string("/proc/%d/task/%d/children", process, process), *at;
  Buffer text = {0};
  Error gone;
  const char *resident = file_read(statm, &text, &gone) ? strchr(buffer_string(&text), ' ') : NULL;
  size_t bytes = resident ? strtoul(resident, NULL, 10) * (size_t)getpagesize() : 0;
  if (file_read(children, &text, &gone))
    for (long child = strtol(text.items, &at, 10); child; child = strtol(at, &at, 10))
      bytes += resident_bytes((pid_t)child);
  vec_free(&text);
  free(statm);
  free(children);
  return bytes;
}

// Memory is weighed, since a limit on address space would stop any program that is built with a sanitizer.
typedef struct {
  pid_t child;
  double deadline, next_weighing;
  size_t most_bytes; // 0 for no limit
} Limits;

static Limits limits_from_now(pid_t child, double seconds, size_t most_bytes) {
  double now = seconds_now();
  return (Limits){child, now + seconds, now + WEIGHING_SECONDS, most_bytes};
}

static ProcessEnd check_limits(Limits *limits) {
  double now = seconds_now();
  if (now > limits->deadline)
    return PROCESS_TIMED_OUT;
  if (now < limits->next_weighing)
    return PROCESS_SUCCEEDED;
  limits->next_weighing = now + WEIGHING_SECONDS;
  bool is_too_heavy = limits->most_bytes && resident_bytes(limits->child) > limits->most_bytes;
  return is_too_heavy ? PROCESS_OUT_OF_MEMORY : PROCESS_SUCCEEDED;
}

static ProcessEnd await_input(struct pollfd *descriptors, nfds_t count, Limits *limits) {
  ProcessEnd end = PROCESS_SUCCEEDED;
  while (end == PROCESS_SUCCEEDED && !poll_until(descriptors, count, MIN(limits->deadline, limits->next_weighing)))
    end = check_limits(limits);
  return end;
}

bool program_exists(const char *program) {
  if (strchr(program, '/'))
    return access(program, X_OK) == 0 && !is_folder(program);
  const char *path = getenv("PATH");
  bool found = false;
  for (const char *at = path ? path : ""; *at && !found; at += strcspn(at, ":"), at += *at != 0) {
    char *candidate = format_string("%.*s/%s", (int)strcspn(at, ":"), at, program);
    found = access(candidate, X_OK) == 0 && !is_folder(candidate);
    free(candidate);
  }
  return found;
}

static pid_t start_program(const Command *command, struct pollfd *streams) {
  int output[2], errors[2], gate[2], input = memfd_create("input", MFD_CLOEXEC);
  REQUIRE(input >= 0 && pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0);
  REQUIRE(pipe2(gate, O_CLOEXEC) == 0);
  if (command->input)
    REQUIRE(descriptor_write(input, command->input->items, command->input->count) && lseek(input, 0, SEEK_SET) == 0);
  pid_t child = process_fork();
  if (!child) {
    // It starts nothing until the janitor knows its group.
    close(gate[1]);
    descriptor_read(gate[0], &(char){0}, 1);
    dup2(input, STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    dup2(errors[1], STDERR_FILENO);
    signal(SIGPIPE, SIG_DFL);
    if (command->call) {
      command->call(command->arguments);
      _exit(0);
    }
    execvp(command->arguments[0], (char *const *)command->arguments);
    _exit(CANNOT_EXECUTE);
  }
  setpgid(child, child);
  janitor_watch_group(child);
  close(gate[0]);
  close(gate[1]);
  close(input);
  close(output[1]);
  close(errors[1]);
  streams[0] = (struct pollfd){.fd = output[0], .events = POLLIN};
  streams[1] = (struct pollfd){.fd = errors[0], .events = POLLIN};
  return child;
}

static ProcessEnd collect_output(Command *command, struct pollfd *streams, Limits *limits) {
  char block[1 << 16];
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    ProcessEnd end = check_limits(limits);
    if (end != PROCESS_SUCCEEDED || (end = await_input(streams, 2, limits)) != PROCESS_SUCCEEDED)
      return end;
    for (int i = 0; i < 2; i++) {
      if (!streams[i].revents)
        continue;
      ssize_t got = read(streams[i].fd, block, sizeof block);
      if (got > 0)
        buffer_append(i ? &command->errors : &command->output, block, (size_t)got);
      if (got > 0 || (got < 0 && errno == EINTR))
        continue;
      close(streams[i].fd);
      streams[i].fd = -1;
    }
    if (command->follow && command->follow(command->state, &command->errors))
      limits->deadline = seconds_now() + command->seconds;
    if ((size_t)command->output.count + command->errors.count > command->output_limit)
      return PROCESS_FLOODED;
  }
  return PROCESS_SUCCEEDED;
}

// Leaves the child unreaped, so that its process group cannot be anyone else's when it is killed.
static ProcessEnd await_exit(Limits *limits) {
  for (long pause = 20000;; pause = MIN(2 * pause, 20000000)) {
    siginfo_t exited = {0};
    if (waitid(P_PID, (id_t)limits->child, &exited, WEXITED | WNOHANG | WNOWAIT) == 0 && exited.si_pid)
      return PROCESS_SUCCEEDED;
    ProcessEnd end = check_limits(limits);
    if (end != PROCESS_SUCCEEDED)
      return end;
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
  }
}

ProcessEnd command_run(Command *command) {
  buffer_truncate(&command->output, 0);
  buffer_truncate(&command->errors, 0);
  if (!command->call && !program_exists(command->arguments[0]))
    return PROCESS_MISSING;
  struct pollfd streams[2];
  pid_t child = start_program(command, streams);
  Limits limits = limits_from_now(child, command->seconds, command->megabytes * MEGABYTE);
  ProcessEnd end = collect_output(command, streams, &limits);
  if (end == PROCESS_SUCCEEDED)
    end = await_exit(&limits);
  if (end == PROCESS_TIMED_OUT && command->abort_first && kill(child, SIGABRT) == 0) {
    limits = limits_from_now(child, LAST_WORDS_SECONDS, 0);
    collect_output(command, streams, &limits);
  }
  kill(-child, SIGKILL);
  janitor_forget_group(child);
  int status = wait_for(child);
  for (int i = 0; i < 2; i++)
    if (streams[i].fd >= 0)
      close(streams[i].fd);
  command->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  if (end != PROCESS_SUCCEEDED)
    return end;
  if (WIFSIGNALED(status))
    return PROCESS_CRASHED;
  return command->status ? PROCESS_FAILED : PROCESS_SUCCEEDED;
}

void command_free(Command *command) {
  vec_free(&command->output);
  vec_free(&command->errors);
}

static bool send_all(int socket, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return false;
    done += sent > 0 ? (size_t)sent : 0;
  }
  return true;
}

static bool send_message(int socket, const Buffer *message) {
  Buffer framed = {0};
  buffer_append(&framed, &message->count, sizeof message->count);
  buffer_append(&framed, message->items, message->count);
  bool sent = send_all(socket, framed.items, framed.count);
  vec_free(&framed);
  return sent;
}

static bool receive_message(int socket, Buffer *message) {
  uint32_t size;
  if (!descriptor_read(socket, &size, sizeof size))
    return false;
  vec_reserve(message, (size_t)size + 1);
  buffer_truncate(message, size);
  return descriptor_read(socket, message->items, size);
}

static _Noreturn void serve_forever(const Server *server, int socket) {
  signal(SIGINT, SIG_IGN); // the parent decides what Ctrl-C means
  signal(SIGTERM, SIG_DFL);
  dup2(server->errors, STDERR_FILENO);
  Buffer request = {0}, reply = {0};
  while (receive_message(socket, &request)) {
    if (lseek(STDERR_FILENO, 0, SEEK_CUR) > 0 && ftruncate(STDERR_FILENO, 0) == 0)
      lseek(STDERR_FILENO, 0, SEEK_SET);
    buffer_truncate(&reply, 0);
    server->serve(server->state, &request, &reply);
    if (!send_message(socket, &reply))
      break;
  }
  janitor_finish();
  _exit(0);
}

static bool server_running(const Server *server) { return server->child && server->parent == getpid(); }

void server_send(Server *server, const Buffer *request) {
  if (!server_running(server)) {
    int sockets[2];
    server->errors = memfd_create("errors", MFD_CLOEXEC);
    REQUIRE(server->errors >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0);
    server->parent = getpid();
    server->child = process_fork();
    close(sockets[server->child ? 1 : 0]);
    if (!server->child)
      serve_forever(server, sockets[1]);
    server->socket = sockets[0];
    server->inherited_bytes = server->megabytes ? resident_bytes(server->child) : 0;
  }
  server->is_busy = true;
  send_message(server->socket, request); // a failure shows when the reply is read
}

void server_read_errors(const Server *server, Buffer *errors) {
  vec_reserve(errors, KEPT_ERROR_BYTES + 1);
  ssize_t got = pread(server->errors, errors->items, KEPT_ERROR_BYTES, 0);
  buffer_truncate(errors, got > 0 ? (uint32_t)got : 0);
}

static int reap(Server *server) {
  if (server->is_busy)
    kill(server->child, SIGKILL);
  shutdown(server->socket, SHUT_RDWR); // an idle one then leaves in good order
  int status = wait_for(server->child);
  close(server->socket);
  close(server->errors);
  server->child = 0;
  return status;
}

ProcessEnd server_receive(Server *server, Buffer *reply, double seconds) {
  Limits limits = limits_from_now(server->child, seconds, server->inherited_bytes + server->megabytes * MEGABYTE);
  ProcessEnd end = await_input(&(struct pollfd){.fd = server->socket, .events = POLLIN}, 1, &limits);
  server->is_busy = end != PROCESS_SUCCEEDED || !receive_message(server->socket, reply);
  if (!server->is_busy)
    return end;
  server_read_errors(server, reply);
  int status = reap(server);
  if (end != PROCESS_SUCCEEDED)
    return end;
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? PROCESS_TIMED_OUT : PROCESS_CRASHED;
}

ProcessEnd server_ask(Server *server, const Buffer *request, Buffer *reply, double seconds) {
  server_send(server, request);
  return server_receive(server, reply, seconds);
}

void server_stop(Server *server) {
  if (server_running(server))
    reap(server);
}
