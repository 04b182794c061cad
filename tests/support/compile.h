/* Pieces of the command lines by which tests build programs as users do. */
#pragma once

#define PROGRAMS "\"$VPROF_SOURCE\"/tests/programs/"
#define COLLECTOR_FOLDER "\"$VPROF_BUILD\"/src/collect"
#define COLLECTOR_HEADERS "\"$VPROF_SOURCE\"/src/collect/api"

#define LINK_COLLECTOR " -L" COLLECTOR_FOLDER " -Wl,-rpath," COLLECTOR_FOLDER " -lvmon"
