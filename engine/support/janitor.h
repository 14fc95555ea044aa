// Clears up after this process, however it ends: a helper process waits for that, then kills groups and removes
// folders. A fork has a janitor of its own. Not for the library, since this is state of the whole process.
#pragma once

#include <sys/types.h>

void janitor_watch_group(pid_t group);
void janitor_forget_group(pid_t group); // before its leader is reaped, after which the number may be another's
void janitor_watch_folder(const char *path);
// Has the janitor work now, and waits for it. A signal handler may call this.
void janitor_finish(void);
void janitor_disown(void); // in a new fork
