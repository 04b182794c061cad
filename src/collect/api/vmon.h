/* Controls VProf's collector from within a program. Link with -lvmon.
 *
 * A program that is linked with the collector is measured from its start, into vmon.out in the
 * working directory. Each call acts on all threads, and none can fail. */
#ifndef VMON_H
#define VMON_H

#ifdef __cplusplus
extern "C" {
#endif

/* Starts measuring. The first call also discards what has been measured before it. */
void vmon_begin(void);

/* Stops measuring, and returns when the file is written. */
void vmon_done(void);

/* Likewise, and names the file vmon.out.RANK. */
void vmon_done_task(int rank);

/* Leave out a part of the run. They do not nest. */
void vmon_pause(void);
void vmon_resume(void);

/* Bracket a block, for its count, time and change in memory. Blocks may nest and overlap, and end
 * in the thread that began them. */
void vmon_block_begin(const char *name);
void vmon_block_end(const char *name);

#ifdef __cplusplus
}
#endif

#endif
