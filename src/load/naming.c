#include "load/naming.h"

#include "symbols/symbolise.h"

#include <glib/gi18n.h>

static gboolean has_file(const Module *module)
{
    return module->kind == MODULE_PROGRAM || module->kind == MODULE_LIBRARY ||
           module->kind == MODULE_COLLECTOR;
}

static void warn_of_wrong_program(Profile *profile, const char *path)
{
    const Code *code = profile->code;
    const char *recorded = NULL;

    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        gboolean is_namesake = strcmp(text_base_name(module->path), text_base_name(path)) == 0;
        if (is_namesake || (recorded == NULL && module->kind == MODULE_PROGRAM))
            recorded = module->path;
    }

    if (recorded != NULL)
        profile_warn(profile, "wrong-program",
                     _("%s: not used, because its build id does not match that of the recorded "
                       "program, %s"),
                     path, recorded);
}

/* By module id: the user's file that is that module, or NULL. */
static const char **match_programs(Profile *profile, const GPtrArray *programs)
{
    const Code *code = profile->code;
    const char **paths = g_new0(const char *, code->modules->len + 1);

    for (guint i = 0; i < programs->len; i++) {
        const char *path = g_ptr_array_index(programs, i);
        g_autoptr(GError) error = NULL;
        g_autoptr(ObjectFile) file = object_file_open(path, &error);
        if (file == NULL) {
            profile_warn(profile, "unusable-input", "%s: %s", path, error->message);
            continue;
        }

        gboolean is_used = FALSE;
        for (ModuleId id = 0; id < code->modules->len; id++) {
            if (has_file(code_module(code, id)) && object_file_is(file, code_module(code, id))) {
                paths[id] = path;
                is_used = TRUE;
            }
        }
        if (!is_used)
            warn_of_wrong_program(profile, path);
    }
    return paths;
}

static ObjectFile *open_module(Profile *profile, const Module *module, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ObjectFile) file = NULL;

    if (module->kind == MODULE_VDSO)
        file = object_file_open_own_vdso(NULL);
    else if (has_file(module))
        file = object_file_open(path, &error);

    if (file != NULL && object_file_is(file, module))
        return g_steal_pointer(&file);

    /* Another kernel's vDSO, or a newer VProf, is to be expected and nothing to mend. */
    if (module->kind != MODULE_PROGRAM && module->kind != MODULE_LIBRARY)
        return NULL;

    if (error != NULL)
        profile_warn(profile, "missing-module",
                     _("%s: %s; its routines are shown as addresses. If it has moved, name it "
                       "among the inputs"),
                     path, error->message);
    else
        profile_warn(profile, "changed-module",
                     _("%s: the file has changed since the run (its build id or date does not "
                       "match), so its routines are shown as addresses. Record again, or name the "
                       "old build among the inputs"),
                     path);
    return NULL;
}

static GPtrArray *group_locations_by_module(const Code *code)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (ModuleId id = 0; id < code->modules->len; id++)
        g_ptr_array_add(groups, g_array_new(FALSE, FALSE, sizeof(LocationId)));
    for (LocationId id = 0; id < code->locations->len; id++)
        g_array_append_val(g_ptr_array_index(groups, code_location(code, id)->module), id);
    return groups;
}

gboolean naming_run(Profile *profile, const GPtrArray *programs, const Progress *progress,
                    double start, GError **error)
{
    Code *code = profile->code;
    g_autofree const char **given_paths = match_programs(profile, programs);
    g_autoptr(GPtrArray) groups = group_locations_by_module(code);

    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        GArray *locations = g_ptr_array_index(groups, id);
        if (locations->len == 0)
            continue;

        g_autofree char *activity = g_strdup_printf(_("Reading the symbols of %s"), module->name);
        if (!progress_update(progress, start + (1 - start) * id / code->modules->len, activity,
                             error))
            return FALSE;

        g_autoptr(ObjectFile) file =
            open_module(profile, module, given_paths[id] != NULL ? given_paths[id] : module->path);
        symbolise_module(code, id, file, locations);
    }
    return TRUE;
}
