/* Builds profiles whose every number is known. */
#pragma once

#include "query/palette.h"

#define MIB (1024.0 * 1024.0)

/* Each hit is 10 ms. */
Profile *made_up_profile(void);
Process *made_up_process(Profile *profile, guint32 pid);

/* `stack` is as "main;solve;relax". A function lies at 0x100 times its first letter, and at that
 * line of made_up.c. */
StackId made_up_stack(Profile *profile, const char *stack);
void made_up_samples(Profile *profile, Process *process, const char *stack, guint hits,
                     double time);

/* A reading every 50 ms, of that many bytes both resident and allocated. */
void made_up_memory(Process *process, double seconds, double (*bytes_at)(double time));

/* Finishes the profile. `filter` may be NULL. */
Query *made_up_query(Profile *profile, const Filter *filter);

FunctionId made_up_function(const Profile *profile, const char *name);
