/* A run's warnings, as many as a person will read. */
#pragma once

#include "model/profile.h"

/* Strings. After the first few of a kind, one line counts the rest. */
GPtrArray *warnings_digest(const Profile *profile);

/* Adds those of one kind. */
void warnings_digest_kind(GPtrArray *digest, const Profile *profile, const char *kind);
