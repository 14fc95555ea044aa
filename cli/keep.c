// widen keep
#include "cli/options.h"

#include "fuzz/campaign/keep.h"
#include "fuzz/report/json.h"

ExitStatus command_keep(Options *options) {
  if (options->operands.count != 1 || !options->output)
    return complain_of("keep takes the folder of a finding and -o DIR");
  Error error = {0};
  KeepOptions wanted = {options->lit, options->subjects.count ? vec_last(&options->subjects).program : NULL};
  char *path = finding_keep(options->operands.items[0], options->output, &wanted, &error);
  if (!path)
    return complain(NULL, &error);
  Buffer out = {0};
  if (options->json)
    json_add_line(&out, json_pack("{so}", "file", json_text(path)));
  else if (strcmp(path, "-") != 0)
    buffer_printf(&out, "%s\n", path);
  emit(&out);
  free(path);
  return EXIT_PROVED;
}
