// Whose a pending failure is. Its file's name begins with a key, under which campaign.json has its subject's options.
#pragma once

#include "fuzz/campaign/campaign.h"

// Enters the campaign's own subject in the store, and returns its key.
char *owner_enter(Store *store, const CampaignOptions *options);
const json_t *owner_of(const Store *store, const char *pending); // NULL if the file names none
// Sets the options that make up a subject. They borrow from `owner`, but for the arguments, which the caller frees.
bool owner_restore(const json_t *owner, CampaignOptions *options, Error *error);
// Files of format 1 have no key. They are from the last run of that format, which is known only by its description.
bool owner_of_unkeyed_is(const Store *store, const char *description);
