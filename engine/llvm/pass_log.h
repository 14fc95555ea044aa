// The lines in which LLVM's two pass managers say what they run.
#pragma once

#include "engine/support/buffer.h"

#define DUMP_BANNER "*** IR Dump After "
#define LEGACY_LOG_OPTION "-debug-pass=Executions"

typedef enum { UNIT_MODULE, UNIT_SCC, UNIT_FUNCTION, UNIT_LOOP } PassUnit;

typedef struct {
  char *pass;
  char *functions; // that of a function or a loop, or those of an SCC with ", " between them; "" if it names none
  PassUnit unit;
  bool is_legacy;
  bool has_modified; // the pass is over; on any other line it begins
} PassEvent;

// Whether the line, which ends in a newline, is such a one. If so, it replaces the event. A loop whose function is not
// named is in that of the event before.
bool pass_event_read(PassEvent *event, const char *line);
void pass_event_free(PassEvent *event);
bool is_pass_manager_chatter(const char *line); // about analyses, or passes that are skipped or freed
