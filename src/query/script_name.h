/* Finds the script in the command line of an interpreter. */
#pragma once

#include "model/process.h"

/* The file name of the script or the name of the module that a Python runs, or else NULL. */
char *script_name_of(const Process *process);
