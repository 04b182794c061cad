/* On aarch64 every function that calls another saves the frame pointer with its return address. */

#include "collect/blocked/frame_pointer_search.h"

void frame_pointer_search(Unwinder *unwinder, FrameState *state)
{
}
