// Files and folders.
#pragma once

#include "engine/support/buffer.h"

enum { MAX_FILE_MEGABYTES = 512 };

bool file_read(const char *path, Buffer *contents, Error *error); // "-" is standard input
// Readers see the old contents or the new, never a part. "-" is standard output.
bool file_write(const char *path, const void *data, size_t size, Error *error);
bool file_write_string(const char *path, const char *string, Error *error);
bool file_exists(const char *path);
bool file_same(const char *path, const char *other);
bool is_folder(const char *path);
bool folder_create(const char *path, Error *error); // with its parents
// Adds the paths of the entries in name order, leaving out hidden ones.
bool folder_list(const char *path, StringList *paths, Error *error);
void folder_remove(const char *path);
const char *temporary_folder(void); // $TMPDIR, or /tmp
const char *path_basename(const char *path);

bool descriptor_write(int descriptor, const void *data, size_t size);
bool descriptor_read(int descriptor, void *data, size_t size);
