#include "load/programs.h"

#include "binary/object_file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A bin of a histogram may begin a little before the first instruction. */
enum {
    LARGEST_BIN = 16,
};

gboolean programs_has_file(const Module *module)
{
    return (module->kind == MODULE_PROGRAM || module->kind == MODULE_LIBRARY ||
            module->kind == MODULE_COLLECTOR) &&
           *module->path != '\0';
}

static ModuleId find_unidentified_program(const Code *code)
{
    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (code_module(code, id)->kind == MODULE_PROGRAM && *code_module(code, id)->path == '\0')
            return id;
    }
    return NO_ID;
}

/* With no build id to go by, all that can be checked is that the addresses are in the code. */
static gboolean check_addresses(Profile *profile, ModuleId module, const ObjectFile *file,
                                const char *path)
{
    const Code *code = profile->code;
    AddressRange text = object_file_text(file);
    guint count = 0;
    guint outside = 0;

    for (FrameId id = 0; id < code->frames->len; id++) {
        const Frame *frame = code_frame(code, id);
        if (frame->module == module) {
            count++;
            outside += frame->address + LARGEST_BIN < text.start || frame->address > text.end;
        }
    }

    if (outside > 0)
        profile_warn(profile, "wrong-program",
                     ngettext("%s: %u of the %u recorded addresses lies outside its code, so it "
                              "seems not to be the program that ran",
                              "%s: %u of the %u recorded addresses lie outside its code, so it "
                              "seems not to be the program that ran",
                              outside),
                     path, outside, count);
    return outside == 0 || 2 * outside < count;
}

static void name_processes(Profile *profile, const Module *program, const char *path)
{
    const char *older_file = NULL;

    for (guint i = 0; i < profile->processes->len; i++) {
        Process *process = profile_process(profile, i);
        GStatBuf status;
        if (process->only_file == NULL)
            continue;

        process->executable = strings_text(profile->strings, program->path);
        process->command = strings_text(profile->strings, path);
        if (g_stat(process->only_file, &status) == 0 &&
            status.st_mtime < (gint64)program->file_mtime)
            older_file = process->only_file;
    }

    if (older_file != NULL)
        profile_warn(profile, "changed-module",
                     _("%s is newer than %s. If it was rebuilt after the run, the names are wrong"),
                     path, older_file);
}

static gboolean adopt(Profile *profile, ModuleId id, const ObjectFile *file, const char *path)
{
    if (!check_addresses(profile, id, file, path))
        return FALSE;

    Module *module = code_module(profile->code, id);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    module->path = strings_bytes(profile->strings, absolute);
    module->name = strings_text(profile->strings, text_base_name(path));
    object_file_describe(file, profile->strings, module);
    name_processes(profile, module, path);
    return TRUE;
}

static void warn_of_wrong_program(Profile *profile, const char *path)
{
    const Code *code = profile->code;
    const char *recorded = NULL;

    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        gboolean is_namesake = strcmp(text_base_name(module->path), text_base_name(path)) == 0;
        gboolean can_be_known = module->build_id != NULL || module->file_size > 0;
        if (can_be_known && (is_namesake || (recorded == NULL && module->kind == MODULE_PROGRAM)))
            recorded = module->path;
    }

    if (recorded != NULL)
        profile_warn(profile, "wrong-program",
                     _("%s: not used, because its build id does not match that of the recorded "
                       "program, %s"),
                     path, recorded);
}

static void match(Profile *profile, const char *path, const char **paths_by_module)
{
    const Code *code = profile->code;
    g_autoptr(GError) error = NULL;
    g_autoptr(ObjectFile) file = object_file_open(path, &error);
    if (file == NULL) {
        profile_warn(profile, "unusable-input", "%s: %s", path, error->message);
        return;
    }

    ModuleId unidentified = find_unidentified_program(code);
    if (unidentified != NO_ID && !adopt(profile, unidentified, file, path))
        return;

    gboolean is_used = FALSE;
    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        if (programs_has_file(module) && object_file_is(file, module)) {
            paths_by_module[id] = path;
            is_used = TRUE;
        }
    }
    if (!is_used)
        warn_of_wrong_program(profile, path);
}

/* A reader that knows a file only by its size and date leaves it to us to look up the build id. */
static void add_build_id(Profile *profile, Module *module)
{
    if (!programs_has_file(module) || module->build_id != NULL || module->file_size == 0)
        return;

    g_autoptr(ObjectFile) file = object_file_open(module->path, NULL);
    if (file == NULL)
        return;

    Module found = *module;
    object_file_describe(file, profile->strings, &found);
    if (found.file_size == module->file_size && found.file_mtime == module->file_mtime)
        *module = found;
}

const char **programs_match(Profile *profile, const GPtrArray *paths)
{
    for (ModuleId id = 0; id < profile->code->modules->len; id++)
        add_build_id(profile, code_module(profile->code, id));

    const char **paths_by_module = g_new0(const char *, profile->code->modules->len + 1);
    for (guint i = 0; i < paths->len; i++)
        match(profile, g_ptr_array_index(paths, i), paths_by_module);

    ModuleId unidentified = find_unidentified_program(profile->code);
    if (unidentified == NO_ID)
        return paths_by_module;

    code_module(profile->code, unidentified)->name = strings_text(profile->strings, _("[program]"));
    if (paths->len == 0)
        profile_warn(profile, "missing-module",
                     _("the files do not say which program they are of, so its routines are shown "
                       "as addresses. Name the program before them"));
    return paths_by_module;
}
