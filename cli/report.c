// widen report
#include "cli/options.h"

#include "engine/support/file.h"
#include "fuzz/campaign/page.h"

ExitStatus command_report(Options *options) {
  if (options->operands.count != 1)
    return complain_of("report takes one campaign folder");
  Store store;
  Error error = {0};
  Buffer out = {0};
  char *path = format_string("%s/report.html", options->operands.items[0]);
  bool written = store_open(&store, options->operands.items[0], false, &error) && print_page(&out, &store, &error) &&
                 file_write(path, out.items, out.count, &error);
  buffer_truncate(&out, 0);
  if (written && options->json)
    json_add_line(&out, json_pack("{s{so}}", "summary", "file", json_text(path)));
  else if (written)
    buffer_printf(&out, "%s\n", path);
  emit(&out);
  vec_free(&out);
  store_close(&store);
  free(path);
  return written ? EXIT_PROVED : complain(NULL, &error);
}
