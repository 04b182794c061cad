/* Before 3.11, Python knows a method as "fit". This reads "Model.fit" from the script. */
#pragma once

#include "model/profile.h"

/* A function whose script is missing, or has changed, keeps its plain name. */
void python_qualify_names(Profile *profile);

/* For each line, what comes before the name of a function that begins there, such as "Model." or
 * "train.<locals>.". Index 0 is the first line. */
GPtrArray *python_prefixes_by_line(const GPtrArray *lines);
