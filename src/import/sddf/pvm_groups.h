/* PVM traces a broadcast by the name of its group alone, so its messages follow from who had joined
 * that group. Records are out of order, and so this is only known at the end. */
#pragma once

#include "import/trace/imported_trace.h"

typedef struct PvmGroups PvmGroups;

PvmGroups *pvm_groups_new(ImportedTrace *imported);

void pvm_groups_join(PvmGroups *groups, const char *group, Task *task, double time);
void pvm_groups_leave(PvmGroups *groups, const char *group, Task *task, double time);
void pvm_groups_broadcast(PvmGroups *groups, const char *group, Task *task, TraceEvent send);

/* Adds a send for each member that a broadcast reached, and frees the groups. */
void pvm_groups_finish(PvmGroups *groups);
