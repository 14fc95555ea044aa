// The files that come with widen, found from where the program is: in a build folder or an installation.
#pragma once

char *own_data(const char *name);   // in share/widen; NULL if it is not there
char *own_helper(const char *name); // in libexec/widen; likewise
