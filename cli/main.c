#include "cli/options.h"

#include "engine/llvm/passes.h"
#include "engine/support/janitor.h"

#include <signal.h>

static ExitStatus dispatch(Options *options) {
  Buffer out = {0};
  if (options->version)
    buffer_printf(&out, "widen %s (LLVM %u, Z3 %s)\n", WIDEN_VERSION, llvm_major_version(), solver_version());
  else if (options->help)
    print_usage(&out, options->command);
  else if (options->command == COMMAND_COUNT)
    return complain_of("no command; try 'widen --help'");
  else
    return command_table[options->command].run(options);
  emit(&out);
  return EXIT_PROVED;
}

int main(int count, char **words) {
  Options options;
  Error error = {0};
  signal(SIGXFSZ, SIG_IGN); // a file that may not grow is a write error like any other
  clear_up_on_signals();
  ExitStatus status = options_parse(&options, count, words, &error) ? dispatch(&options) : complain(NULL, &error);
  options_free(&options);
  janitor_finish();
  return (int)status;
}
