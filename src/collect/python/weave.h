/* Puts Python's frames into a native stack, each as the callee of the C call that runs it. */
#pragma once

#include "collect/python/frames.h"
#include "collect/stack/interpreter.h"

/* Returns the new depth. Where the native stack is truncated, Python's frames go on beyond it. */
size_t weave_frames(const Python *python, PythonStack *stack, WalkedStack native);
