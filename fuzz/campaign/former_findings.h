// Findings that release 0.1 filed. They keep their folders and names, and are also known by the names of today.
#pragma once

#include "fuzz/campaign/store.h"

// From the id of each such finding to the cause that it would get now.
json_t *former_findings_rename(const Store *store, json_t *findings);
const char *former_finding_with_cause(json_t *renamed, const char *cause); // its id, or NULL
