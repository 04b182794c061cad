#include "binary/symbolise.h"

#include "binary/loops/loop_search.h"
#include "binary/scope_walk.h"
#include "binary/unit_sites.h"

#include <dwarf.h>
#include <glib/gi18n.h>

static void add_sites_from_debug_information(ModuleFrames *module, const ObjectFile *file)
{
    Dwarf *dwarf = object_file_dwarf(file, &module->bias);
    if (dwarf == NULL)
        return;

    g_autofree guint64 *addresses = g_new(guint64, module->count);
    for (guint i = 0; i < module->count; i++)
        addresses[i] = code_frame(module->code, module->frames[i])->address - module->bias;
    g_autoptr(GHashTable) other_walks =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)scope_walk_free);
    g_autoptr(GHashTable) static_functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    module->addresses = addresses;
    module->static_functions = static_functions;
    module->other_walks = other_walks;

    Dwarf_CU *unit = NULL;
    Dwarf_Die die;
    Dwarf_Die split_die;
    uint8_t type = 0;
    while (dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split_die) == 0) {
        gboolean is_split = type == DW_UT_skeleton && split_die.addr != NULL;
        if (die.addr == NULL)
            continue;
        code_module(module->code, module->module)->has_line_numbers = TRUE;
        unit_sites_add(module, &die, is_split ? &split_die : &die);
    }
    module->addresses = NULL;
    module->other_walks = NULL;
    module->static_functions = NULL;
}

static char *name_without_symbol(const Module *module, guint64 address)
{
    switch (module->kind) {
    case MODULE_MARKERS:
        return g_strdup(marker_name(address));
    case MODULE_ANONYMOUS:
        return g_strdup(_("[generated code]"));
    default:
        return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", module->name, address);
    }
}

static void add_site_from_symbol(Code *code, FrameId id, const Routine *routine,
                                 RoutineNames *names)
{
    ModuleId module = code_frame(code, id)->module;
    g_autofree char *name = routine->symbol != NULL ? g_strdup(routine_names_get(names, routine))
                                                    : name_without_symbol(code_module(code, module),
                                                                          routine->range.start);

    Function function = {.name = name, .module = module, .is_nameless = routine->symbol == NULL};
    Site site = {.function = code_add_function(code, &function)};
    code_name_frame(code, id, &site, 1);
}

static void name_frames(Code *code, ModuleId module, const ObjectFile *file,
                        const RoutineIndex *routines, GArray *frames)
{
    g_autoptr(RoutineNames) names = NULL;
    code_sort_by_address(code, frames);

    if (file != NULL) {
        names = routine_names_new(routines);
        code_module(code, module)->text = object_file_text(file);

        ModuleFrames sorted = {.code = code,
                               .module = module,
                               .routines = routines,
                               .names = names,
                               .frames = (FrameId *)frames->data,
                               .count = frames->len};
        add_sites_from_debug_information(&sorted, file);
        if (!code_module(code, module)->has_line_numbers)
            code_module(code, module)->debug_fault = object_file_debug_fault(file);
    }

    for (guint i = 0; i < frames->len; i++) {
        FrameId id = g_array_index(frames, FrameId, i);
        Frame *frame = code_frame(code, id);
        Routine routine = {{frame->address, frame->address + 1}, NULL};
        if (routines != NULL)
            routine = routine_index_find(routines, frame->address);

        frame->routine = routine.range;
        if (frame->scope == NO_ID)
            add_site_from_symbol(code, id, &routine, names);
    }
}

void symbolise_module(Code *code, ModuleId module, const ObjectFile *file, GArray *frames)
{
    g_autoptr(RoutineIndex) routines = file != NULL ? routine_index_new(file) : NULL;
    name_frames(code, module, file, routines, frames);
}

void symbolise_with_loops(Names *names, ModuleId module, const ObjectFile *file,
                          const double *shares)
{
    g_autoptr(RoutineIndex) routines = routine_index_new(file);
    LoopSearch *search = loop_search_begin(file, routines, names->code, module, shares);

    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(FrameId));
    for (FrameId id = 0; id < names->code->frames->len; id++)
        g_array_append_val(frames, id);
    name_frames(names->code, module, file, routines, frames);
    loop_search_finish(search, names->loops);
}
