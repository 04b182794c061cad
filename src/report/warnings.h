/* A run's warnings, as many as a person will read. */
#pragma once

#include "model/profile.h"

/* Strings. After the first few of a kind, one line counts the rest. */
GPtrArray *warnings_digest(const Profile *profile);
