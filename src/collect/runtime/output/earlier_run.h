/* A program that has the collector linked in is run again and again in one folder, and its users
 * expect vmon.out to be the latest. vmon clears its own folders. For the writer thread. */
#pragma once

/* If the file of that name is an ended run's, moves it and its process's procmon file into a
 * subfolder, where they replace those of the run before. */
void earlier_run_move_aside(const char *name);
