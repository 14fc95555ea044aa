#include "engine/support/file.h"

#include "engine/support/random.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool descriptor_write(int descriptor, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(descriptor, (const char *)data + done, size - done);
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

bool descriptor_read(int descriptor, void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t got = read(descriptor, (char *)data + done, size - done);
    if (got == 0 || (got < 0 && errno != EINTR))
      return false;
    done += got > 0 ? (size_t)got : 0;
  }
  return true;
}

static bool read_to_end(int descriptor, Buffer *contents, Error *error) {
  const size_t limit = (size_t)MAX_FILE_MEGABYTES << 20;
  struct stat status;
  bool too_large = fstat(descriptor, &status) == 0 && (size_t)status.st_size > limit;
  char block[1 << 16];
  while (!too_large) {
    ssize_t got = read(descriptor, block, sizeof block);
    if (got < 0 && errno == EINTR)
      continue;
    if (got < 0)
      return fail(error, "cannot read: %s", strerror(errno));
    buffer_append(contents, block, (size_t)got);
    if (!got)
      return true;
    too_large = contents->count > limit;
  }
  return fail(error, "larger than the limit of %d MiB", MAX_FILE_MEGABYTES);
}

bool file_read(const char *path, Buffer *contents, Error *error) {
  buffer_truncate(contents, 0);
  if (strcmp(path, "-") == 0)
    return read_to_end(STDIN_FILENO, contents, error);
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return fail(error, "cannot read: %s", strerror(errno));
  bool whole = read_to_end(descriptor, contents, error);
  close(descriptor);
  return whole;
}

static bool write_opened(const char *path, int flags, const void *data, size_t size) {
  int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0)
    return false;
  bool written = descriptor_write(descriptor, data, size);
  return close(descriptor) == 0 && written;
}

// Hidden, beside the file, and unique among the machines that share the folder.
static char *temporary_name(const char *path) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  Random random = {(uint64_t)now.tv_nsec << 32 ^ (uint64_t)now.tv_sec << 16 ^ (uint64_t)getpid()};
  return format_string("%.*s.widen-%016llx", (int)(path_basename(path) - path), path,
                       (unsigned long long)random_next(&random));
}

static bool replace_file(const char *path, const void *data, size_t size) {
  char *resolved = realpath(path, NULL); // write through a symbolic link
  const char *destination = resolved ? resolved : path;
  char *temporary = temporary_name(destination);
  bool written = write_opened(temporary, O_CREAT | O_EXCL, data, size) && rename(temporary, destination) == 0;
  int cause = errno;
  if (!written)
    unlink(temporary);
  free(temporary);
  free(resolved);
  errno = cause;
  return written;
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
  struct stat status;
  bool written;
  if (strcmp(path, "-") == 0)
    written = fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0;
  else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) // a rename would replace the device or pipe
    written = write_opened(path, 0, data, size);
  else
    written = replace_file(path, data, size);
  return written || fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool file_write_string(const char *path, const char *string, Error *error) {
  return file_write(path, string, strlen(string), error);
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

bool file_same(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_create(const char *path, Error *error) {
  char *prefix = copy_string(path);
  for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = 0;
    mkdir(prefix, 0777);
    *slash = '/';
  }
  free(prefix);
  if (mkdir(path, 0777) == 0)
    return true;
  int cause = errno;
  return is_folder(path) || fail(error, "cannot create the folder %s: %s", path, strerror(cause));
}

bool folder_list(const char *path, StringList *paths, Error *error) {
  DIR *folder = opendir(path);
  if (!folder)
    return fail(error, "cannot read the folder %s: %s", path, strerror(errno));
  StringList found = {0};
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (entry->d_name[0] != '.')
      vec_push(&found, format_string("%s%s%s", path, ends_with(path, "/") ? "" : "/", entry->d_name));
  closedir(folder);
  string_list_sort(&found);
  VEC_EACH (entry, &found)
    vec_push(paths, *entry);
  vec_free(&found);
  return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

void folder_remove(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *path_basename(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *temporary_folder(void) {
  const char *named = getenv("TMPDIR");
  return named && *named ? named : "/tmp";
}
