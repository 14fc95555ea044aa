#include "fuzz/campaign/install_paths.h"

#include "engine/support/file.h"

static char *own_program(void) {
  char *path = realpath("/proc/self/exe", NULL);
  return path ? path : copy_string("widen");
}

static char *find_beside_program(const char *folder, const char *name) {
  char *program = own_program(), *found = NULL;
  for (int up = 0; up < 2 && !found && strrchr(program, '/'); up++) {
    *strrchr(program, '/') = 0;
    found = format_string("%s/%s/widen/%s", program, folder, name);
    if (file_exists(found))
      break;
    free(found);
    found = NULL;
  }
  free(program);
  return found;
}

char *installed_data(const char *name) { return find_beside_program("share", name); }
char *installed_helper(const char *name) { return find_beside_program("libexec", name); }
