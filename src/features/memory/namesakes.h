/* Tells processes of one name apart by their arguments: "python3 mesh.py (pid 42)". */
#pragma once

#include "model/profile.h"

void namesakes_relabel(Profile *profile);
