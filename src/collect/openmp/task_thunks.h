/* Stands in front of the bodies of libgomp's tasks. libgomp copies a task's data and writes into
 * it, so there is no room there for the real body: each body gets a function of its own. */
#pragma once

typedef void (*TaskBody)(void *data);

/* The body itself once there are too many. Its time then counts as waiting. */
TaskBody task_thunk_for(TaskBody body);
