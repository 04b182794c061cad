#include "load/naming.h"

#include "binary/demangle.h"
#include "binary/symbolise.h"
#include "load/frame_shares.h"
#include "load/pipeline.h"
#include "load/programs.h"

#include <glib/gi18n.h>

/* The naming of one module. A thread sees nothing else that changes meanwhile. */
typedef struct {
    ModuleId id;
    Module module;
    const char *path;
    GArray *frame_ids;
    GArray *frames; /* Copies of them. */
    GArray *shares; /* Of the samples, for each of them; zeros where loops are of no interest. */
} Task;

/* What came of a task. */
typedef struct {
    gboolean is_found;
    GError *error; /* Why the file could not be opened. */
    Names *names;  /* Of one module; NULL if the file was not read. */
    GArray *named; /* For each frame of the task, its id in `names` or NO_ID. */
} Outcome;

typedef struct {
    Profile *profile;
    const Names *stored;
    GArray *tasks;
    const Progress *progress;
    double start;
    GError **error;
} Naming;

static const Frame *task_frame(const Task *task, guint index)
{
    return &g_array_index(task->frames, Frame, index);
}

/* perf has named its frames, by symbols alone. Their addresses are offsets into the file. */
static gboolean came_named(const Task *task)
{
    for (guint i = 0; i < task->frames->len; i++) {
        if (task_frame(task, i)->scope == NO_ID)
            return FALSE;
    }
    return TRUE;
}

static FrameId find_stored(const Names *stored, ModuleId module, const Frame *frame)
{
    if (module == NO_ID || frame->scope != NO_ID)
        return NO_ID;
    return code_find_frame(stored->code, module, frame->address);
}

static double task_share(const Task *task, guint index)
{
    return g_array_index(task->shares, double, index);
}

/* Names that were stored without lines are worth another try: debug files may have come since. */
static gboolean is_all_stored(const Names *stored, const Task *task)
{
    ModuleId module = code_find_module(stored->code, &task->module);
    if (module == NO_ID || !code_module(stored->code, module)->has_line_numbers)
        return FALSE;

    for (guint i = 0; i < task->frames->len; i++) {
        if (find_stored(stored, module, task_frame(task, i)) == NO_ID ||
            (task_share(task, i) >= HOT_ROUTINE_SHARE && !loops_has_module(stored->loops, module)))
            return FALSE;
    }
    return TRUE;
}

static void read_names(Outcome *outcome, const Task *task, const ObjectFile *file)
{
    outcome->names = names_new();
    outcome->named = g_array_new(FALSE, FALSE, sizeof(FrameId));
    Code *code = outcome->names->code;
    ModuleId module = code_add_module(code, &task->module);
    g_autofree double *shares = g_new0(double, task->frames->len);

    for (guint i = 0; i < task->frames->len; i++) {
        guint64 address = task_frame(task, i)->address;
        gboolean is_offset = task_frame(task, i)->scope != NO_ID;
        FrameId id = !is_offset || object_file_address_of_offset(file, address, &address)
                         ? code_add_frame(code, module, address)
                         : NO_ID;
        g_array_append_val(outcome->named, id);
        if (id != NO_ID)
            shares[id] += task_share(task, i);
    }
    symbolise_with_loops(outcome->names, module, file, shares);
}

static ObjectFile *open_module(const Task *task, GError **error)
{
    if (task->module.kind == MODULE_VDSO)
        return object_file_open_own_vdso(NULL);
    if (!programs_has_file(&task->module) || (came_named(task) && task->module.build_id == NULL))
        return NULL;
    return object_file_open(task->path, error);
}

static gpointer do_task(guint index, gpointer data)
{
    const Naming *naming = data;
    const Task *task = &g_array_index(naming->tasks, Task, index);
    Outcome *outcome = g_new0(Outcome, 1);
    g_autoptr(ObjectFile) file = open_module(task, &outcome->error);

    outcome->is_found = file != NULL && object_file_is(file, &task->module);
    if (outcome->is_found && !is_all_stored(naming->stored, task))
        read_names(outcome, task, file);
    return outcome;
}

static void outcome_free(gpointer data)
{
    Outcome *outcome = data;
    g_clear_error(&outcome->error);
    g_clear_pointer(&outcome->names, names_free);
    g_clear_pointer(&outcome->named, g_array_unref);
    g_free(outcome);
}

static void copy_description(Module *module, const Module *source)
{
    module->text = source->text;
    module->has_line_numbers = source->has_line_numbers;
    module->debug_fault = source->debug_fault;
}

static void apply_outcome(Profile *profile, const Task *task, const Outcome *outcome)
{
    Code *code = profile->code;
    g_autoptr(IdMap) function_ids = id_map_new();
    copy_description(code_module(code, task->id), code_module(outcome->names->code, 0));

    for (guint i = 0; i < task->frames->len; i++) {
        FrameId named = g_array_index(outcome->named, FrameId, i);
        if (named != NO_ID)
            names_apply(outcome->names, named, code, g_array_index(task->frame_ids, FrameId, i),
                        function_ids);
    }
    names_apply_loops(outcome->names, 0, code, task->id, profile->loops, function_ids);
}

static void apply_stored(Profile *profile, const Task *task, const Names *stored)
{
    Code *code = profile->code;
    g_autoptr(IdMap) function_ids = id_map_new();
    ModuleId module = code_find_module(stored->code, &task->module);
    if (module == NO_ID)
        return;

    copy_description(code_module(code, task->id), code_module(stored->code, module));
    for (guint i = 0; i < task->frames->len; i++) {
        FrameId named = find_stored(stored, module, task_frame(task, i));
        if (named != NO_ID)
            names_apply(stored, named, code, g_array_index(task->frame_ids, FrameId, i),
                        function_ids);
    }
    names_apply_loops(stored, module, code, task->id, profile->loops, function_ids);
}

/* The file may have been stripped since its names were stored, or have gained a debug file. */
static gboolean knows_more_than_stored(const Outcome *outcome, const Task *task,
                                       const Names *stored)
{
    ModuleId module = code_find_module(stored->code, &task->module);
    return outcome->names != NULL &&
           (module == NO_ID || code_module(outcome->names->code, 0)->has_line_numbers ||
            names_count_nameless(outcome->names, 0) < names_count_nameless(stored, module));
}

static GArray *list_unnamed(const Code *code, const Task *task)
{
    GArray *unnamed = g_array_new(FALSE, FALSE, sizeof(FrameId));
    for (guint i = 0; i < task->frame_ids->len; i++) {
        FrameId id = g_array_index(task->frame_ids, FrameId, i);
        if (code_site_count(code, id) == 0)
            g_array_append_val(unnamed, id);
    }
    return unnamed;
}

/* Another kernel's vDSO, or a newer VProf, is to be expected and nothing to mend. */
static void warn_of_lost_file(Profile *profile, const Task *task, const Outcome *outcome)
{
    if (!programs_has_file(&task->module) || task->module.kind == MODULE_COLLECTOR)
        return;

    if (outcome->error != NULL)
        profile_warn(profile, "missing-module",
                     _("%s: %s; its routines are shown as addresses. If it has moved, name it "
                       "among the inputs"),
                     task->path, outcome->error->message);
    else
        profile_warn(profile, "changed-module",
                     _("%s: the file has changed since the run (its build id or date does not "
                       "match), so its routines are shown as addresses. Record again, or name the "
                       "old build among the inputs"),
                     task->path);
}

static void warn_of_debug_fault(Profile *profile, const Module *module)
{
    if (module->debug_fault == DEBUG_FAULT_ZSTD)
        profile_warn(profile, "unreadable-debug-information",
                     _("%s: its debug information is compressed with zstd, which this build of "
                       "VProf cannot read, so its source lines are unknown. Build VProf with "
                       "libzstd, or link the program with -gz=zlib"),
                     module->path);
    else if (module->debug_fault == DEBUG_FAULT_DAMAGED)
        profile_warn(profile, "unreadable-debug-information",
                     _("%s: its debug information is damaged or in an unknown format, so its "
                       "source lines are unknown"),
                     module->path);
}

static gboolean report_progress(const Naming *naming, guint index)
{
    if (index == naming->tasks->len)
        return TRUE;

    const char *name = g_array_index(naming->tasks, Task, index).module.name;
    g_autofree char *activity = g_strdup_printf(_("Reading the symbols of %s"), name);
    double fraction = naming->start + (1 - naming->start) * index / naming->tasks->len;
    return progress_update(naming->progress, fraction, activity, naming->error);
}

static gboolean collect(guint index, gpointer result, gpointer data)
{
    const Naming *naming = data;
    const Task *task = &g_array_index(naming->tasks, Task, index);
    const Outcome *outcome = result;
    Code *code = naming->profile->code;

    if (outcome->is_found && programs_has_file(&task->module))
        code_module(code, task->id)->found_path = strings_bytes(code->strings, task->path);
    if (outcome->names != NULL)
        apply_outcome(naming->profile, task, outcome);
    if (!knows_more_than_stored(outcome, task, naming->stored))
        apply_stored(naming->profile, task, naming->stored);
    warn_of_debug_fault(naming->profile, code_module(code, task->id));

    g_autoptr(GArray) unnamed = list_unnamed(code, task);
    if (unnamed->len > 0) {
        warn_of_lost_file(naming->profile, task, outcome);
        symbolise_module(code, task->id, NULL, unnamed);
    }
    return report_progress(naming, index + 1);
}

static void clear_task(gpointer data)
{
    Task *task = data;
    g_array_unref(task->frame_ids);
    g_array_unref(task->frames);
    g_array_unref(task->shares);
}

/* The loops of the C library and of the parallel runtimes mostly copy or wait. */
static gboolean has_loops_of_interest(const Module *module)
{
    return module->category == CATEGORY_PROGRAM || module->category == CATEGORY_LIBRARY ||
           module->category == CATEGORY_LANGUAGE || module->category == CATEGORY_PACKAGE;
}

static GArray *make_tasks(const Profile *profile, const char *const *given_paths)
{
    const Code *code = profile->code;
    g_autofree double *shares = frame_shares_of(profile);
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    g_autoptr(IdMap) indexes = id_map_new();
    g_array_set_clear_func(tasks, clear_task);

    for (FrameId id = 0; id < code->frames->len; id++) {
        ModuleId module = code_frame(code, id)->module;
        if (id_map_get(indexes, module) == NO_ID) {
            Task task = {module,
                         *code_module(code, module),
                         given_paths[module],
                         g_array_new(FALSE, FALSE, sizeof(FrameId)),
                         g_array_new(FALSE, FALSE, sizeof(Frame)),
                         g_array_new(FALSE, FALSE, sizeof(double))};
            if (task.path == NULL)
                task.path = task.module.path;
            id_map_set(indexes, module, tasks->len);
            g_array_append_val(tasks, task);
        }

        Task *task = &g_array_index(tasks, Task, id_map_get(indexes, module));
        g_array_append_val(task->frame_ids, id);
        g_array_append_vals(task->frames, code_frame(code, id), 1);
        double share = has_loops_of_interest(&task->module) ? shares[id] : 0;
        g_array_append_val(task->shares, share);
    }
    return tasks;
}

/* A linked program that is rebuilt and run again leaves its files beside the earlier run's names.
 */
static gboolean is_from_an_earlier_build(const Names *stored, const Code *code)
{
    g_autoptr(GHashTable) unstored_paths = g_hash_table_new(g_str_hash, g_str_equal);

    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (code_find_module(stored->code, code_module(code, id)) == NO_ID)
            g_hash_table_add(unstored_paths, (gpointer)code_module(code, id)->path);
    }
    for (ModuleId id = 0; id < stored->code->modules->len; id++) {
        const Module *module = code_module(stored->code, id);
        if (programs_has_file(module) && g_hash_table_contains(unstored_paths, module->path))
            return TRUE;
    }
    return FALSE;
}

gboolean naming_run(Profile *profile, const char *const *given_paths, const Names *stored,
                    const Progress *progress, double start, GError **error)
{
    g_autoptr(GArray) tasks = make_tasks(profile, given_paths);
    Naming naming = {profile, stored, tasks, progress, start, error};

    if (is_from_an_earlier_build(stored, profile->code))
        sources_forget_stored(profile->sources);
    return report_progress(&naming, 0) &&
           pipeline_run(&(Pipeline){tasks->len, do_task, collect, outcome_free, &naming,
                                    DEMANGLE_STACK_SIZE});
}
