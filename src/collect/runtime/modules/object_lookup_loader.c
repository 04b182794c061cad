#include "collect/runtime/modules/object_lookup.h"

#include <dlfcn.h>
#include <link.h>

bool object_lookup(uintptr_t address, LoadedObject *object)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0 || found.dlfo_link_map == NULL)
        return false;

    *object = (LoadedObject){
        .start = (uintptr_t)found.dlfo_map_start,
        .end = (uintptr_t)found.dlfo_map_end,
        .bias = found.dlfo_link_map->l_addr,
        .eh_frame_index = (uintptr_t)found.dlfo_eh_frame,
        .name = found.dlfo_link_map->l_name,
    };
    return true;
}
