/* vmonauto.o and vmonauto_gcc.o. The collector starts and stops by itself; this object only has
 * the linker take it, which a program that calls none of its functions would not. */

#include "collect/api/vmon.h"

__attribute__((constructor)) static void need_collector(void)
{
    vmon_resume();
}
