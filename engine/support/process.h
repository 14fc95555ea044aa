// Child processes: other programs, and forks of this one that may crash or hang without ending it.
#pragma once

#include "engine/support/buffer.h"

#include <sys/types.h>

typedef enum {
  PROCESS_SUCCEEDED,
  PROCESS_FAILED,
  PROCESS_CRASHED,
  PROCESS_OUT_OF_MEMORY,
  PROCESS_TIMED_OUT,
  PROCESS_FLOODED,
  PROCESS_MISSING
} ProcessEnd;

typedef struct {
  const char *const *arguments;               // ends in NULL; goes through no shell
  void (*call)(const char *const *arguments); // if set, a fork runs this instead of a program
  const Buffer *input;                        // may be NULL
  double seconds;
  size_t output_limit;
  size_t megabytes; // that it and its descendants may hold in memory; 0 for no limit
  bool abort_first; // when its time is up, so that it can say where it was
  // May be NULL. It takes what it can out of the errors so far. If it says that the program has got further, the
  // program's time begins again.
  bool (*follow)(void *state, Buffer *errors);
  void *state;
  Buffer output, errors;
  int status; // the exit status, or the signal
} Command;

// The program runs in a process group of its own, and nothing of that group is left afterwards, even if this
// process is killed meanwhile.
ProcessEnd command_run(Command *command);
void command_free(Command *command);
bool program_exists(const char *program);

// A fork that answers requests. It is started when first asked, and again after it has died.
typedef struct {
  void (*serve)(void *state, const Buffer *request, Buffer *reply);
  void *state;
  size_t megabytes; // that it may hold beyond what it inherits; 0 for no limit
  size_t inherited_bytes;
  pid_t child, parent;
  int socket, errors;
  bool is_busy;
} Server;

// If the child dies or runs out of time, the reply is what it wrote to standard error.
ProcessEnd server_ask(Server *server, const Buffer *request, Buffer *reply, double seconds);
void server_send(Server *server, const Buffer *request);
ProcessEnd server_receive(Server *server, Buffer *reply, double seconds);
void server_read_errors(const Server *server, Buffer *errors); // what it wrote over its last answer
void server_stop(Server *server);

pid_t process_fork(void); // the child dies with the thread that calls this
void process_limit_memory(size_t megabytes);
// Ends this process after so much more processor time, or never for 0. A server then counts as timed out.
void process_limit_time(uint64_t seconds);
double seconds_now(void);
