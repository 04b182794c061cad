/* The compiler's interface: what code built with -finstrument-functions calls. */
#pragma once

void __cyg_profile_func_enter(void *function, void *call_site);
void __cyg_profile_func_exit(void *function, void *call_site);
