// Results go to standard output; progress and errors to standard error.
#include "cli/options.h"

#include "engine/support/janitor.h"
#include "engine/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MAX_PROGRESS_BYTES = 400, DEFAULT_COLUMNS = 80 };

void progress_clear(void) {
  if (isatty(STDERR_FILENO))
    fputs("\r\033[K", stderr);
}

static void overwrite_line(int terminal, const char *line) {
  struct winsize window = {0};
  int columns = ioctl(terminal, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
  dprintf(terminal, "\r%.*s\033[K", columns - 1, line);
}

void progress(const char *format, ...) {
  if (!isatty(STDERR_FILENO))
    return;
  char line[MAX_PROGRESS_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  overwrite_line(STDERR_FILENO, line);
}

static int shared_standard_error = -1;

void progress_share(void) { shared_standard_error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

void progress_of_job(const char *name, uint32_t done, uint32_t total, const char *what) {
  static const double first_wait = 1, terminal_wait = 0.1, log_wait = 10;
  static double next;
  if (!done)
    next = seconds_now() + first_wait;
  if (seconds_now() < next)
    return;
  bool is_terminal = isatty(shared_standard_error);
  char *line = format_string("@%s: %u of %u %s", name, done, total, what);
  if (is_terminal)
    overwrite_line(shared_standard_error, line);
  else
    dprintf(shared_standard_error, "widen: %s\n", line);
  next = seconds_now() + (is_terminal ? terminal_wait : log_wait);
  free(line);
}

ExitStatus complain(const char *file, const Error *error) {
  progress_clear();
  if (!file)
    fprintf(stderr, "widen: %s\n", error->message);
  else if (error->line)
    fprintf(stderr, "widen: %s:%u: %s\n", file, error->line, error->message);
  else
    fprintf(stderr, "widen: %s: %s\n", file, error->message);
  return EXIT_USAGE;
}

ExitStatus complain_of(const char *format, ...) {
  Error error = {0};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  return complain(NULL, &error);
}

void emit(Buffer *text) {
  if (!text->count)
    return;
  progress_clear();
  if (fwrite(text->items, 1, text->count, stdout) != text->count || fflush(stdout) != 0)
    exit((int)complain_of("cannot write to standard output: %s", strerror(errno)));
  vec_free(text);
}

static volatile sig_atomic_t interrupted;

static void end_by_signal(int signal_number) {
  janitor_finish(); // NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): it only closes and waits
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

void clear_up_on_signals(void) {
  static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (signal(endings[i], end_by_signal) == SIG_IGN) // as under nohup
      signal(endings[i], SIG_IGN);
}

// A second one ends the program at once.
static void note_interrupt(int signal_number) {
  interrupted = 1;
  signal(signal_number, end_by_signal);
}

const volatile sig_atomic_t *catch_interrupts(void) {
  signal(SIGINT, note_interrupt);
  signal(SIGTERM, note_interrupt);
  return &interrupted;
}
