#include "smt/solver/certificate.h"

#include "engine/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// A script's first line is a comment with its own file name, which follows from its contents.
Text certificate_intern(Certificate *c, const char *kind, const Buffer *script) {
  char *named = format_string("; %s-%016llx.smt2\n%s", kind,
                              (unsigned long long)hash_bytes(script->items, script->count), script->items);
  Text text = pool_string(&c->scripts, named);
  free(named);
  return text;
}

static const char index_name[] = "index.tsv", invariants_name[] = "invariants.txt";

static bool empty_file(const char *folder, const char *name, Error *error) {
  char *path = format_string("%s/%s", folder, name);
  bool emptied = file_write_string(path, "", error);
  free(path);
  return emptied;
}

bool certificate_begin(const char *folder, Error *error) {
  return folder_create(folder, error) && empty_file(folder, index_name, error) &&
         empty_file(folder, invariants_name, error);
}

// Workers append whole lines, so they need no lock.
static bool append_to(const Certificate *c, const char *name, const Buffer *line, Error *error) {
  char *path = format_string("%s/%s", c->folder, name);
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  bool added = (file >= 0 && descriptor_write(file, line->items, line->count)) ||
               fail(error, "cannot write %s: %s", path, strerror(errno));
  if (file >= 0)
    close(file);
  free(path);
  return added;
}

bool certificate_write(Certificate *c, const char *claim, Error *error) {
  Buffer line = {0};
  Map listed = {0};
  bool written = true;
  buffer_add(&line, claim);
  VEC_EACH (script, &c->pending) {
    if (!written || !map_add(&listed, *script))
      continue;
    const char *text = pool_get(&c->scripts, *script), *name = text + strlen("; ");
    int length = (int)strcspn(name, "\n");
    char *path = format_string("%s/%.*s", c->folder, length, name);
    buffer_printf(&line, "\t%.*s", length, name);
    written = map_get(&c->written, *script) || (file_write_string(path, text, error) && map_add(&c->written, *script));
    free(path);
  }
  buffer_add_char(&line, '\n');
  written = written && append_to(c, index_name, &line, error);
  if (written && c->invariants.count) {
    line.count = 0;
    buffer_printf(&line, "%s\n%.*s\n", claim, (int)c->invariants.count, c->invariants.items);
    written = append_to(c, invariants_name, &line, error);
  }
  c->pending.count = c->invariants.count = 0;
  map_free(&listed);
  vec_free(&line);
  return written;
}

void certificate_free(Certificate *c) {
  pool_free(&c->scripts);
  vec_free(&c->pending);
  vec_free(&c->invariants);
  map_free(&c->written);
}
