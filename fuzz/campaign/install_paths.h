// The files that come with widen, found from where the program is: in a build folder or an installation.
#pragma once

char *installed_data(const char *name);   // in share/widen; NULL if it is not there
char *installed_helper(const char *name); // in libexec/widen; likewise
