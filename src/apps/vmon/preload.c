#include "apps/vmon/preload.h"

#include "config.h"
#include "format/run_layout.h"
#include "model/error.h"
#include "model/text.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

/* Relative to the program, so that an installation can be moved. */
static char *find_library_folder(GError **error)
{
    static const char *const places[] = {LIBRARY_FOLDER_FROM_PROGRAMS, LIBRARY_FOLDER_IN_BUILD};

    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (program == NULL)
        return NULL;

    g_autofree char *program_folder = g_path_get_dirname(program);
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_canonicalize_filename(places[i], program_folder);
        g_autofree char *library = g_build_filename(folder, RUN_COLLECTOR_LIBRARY, NULL);
        if (g_file_test(library, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&folder);
    }
    vprof_fail(error, VPROF_ERROR_INPUT, _("%s is missing from %s/%s; install VProf again"),
               RUN_COLLECTOR_LIBRARY, program_folder, LIBRARY_FOLDER_FROM_PROGRAMS);
    return NULL;
}

/* What the user has set keeps its precedence. */
static GStrv append(GStrv environment, const char *variable, const char *addition)
{
    const char *before = g_environ_getenv(environment, variable);
    g_autofree char *value = before != NULL && *before != '\0'
                                 ? g_strjoin(":", before, addition, NULL)
                                 : g_strdup(addition);
    return g_environ_setenv(environment, variable, value, TRUE);
}

/* As jemalloc, tcmalloc and mimalloc. They pass no call on, so the collector must come first. */
static gboolean is_allocator(const char *library)
{
    return strstr(text_base_name(library), "malloc") != NULL;
}

static GStrv add_to_preloaded(GStrv environment, const char *library)
{
    const char *before = g_environ_getenv(environment, "LD_PRELOAD");
    g_auto(GStrv) preloaded = g_strsplit_set(before != NULL ? before : "", ": ", -1);

    for (char **next = preloaded; *next != NULL; next++) {
        if (!is_allocator(*next))
            continue;

        g_autofree char *allocator = *next;
        *next = g_strjoin(":", library, allocator, NULL);
        g_autofree char *value = g_strjoinv(":", preloaded);
        return g_environ_setenv(environment, "LD_PRELOAD", value, TRUE);
    }
    return append(environment, "LD_PRELOAD", library);
}

GStrv preload_add_collector(GStrv environment, const char *name, GError **error)
{
    g_autofree char *folder = find_library_folder(error);
    if (folder != NULL && strchr(folder, ':') != NULL)
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("the loader cannot use %s, because of the colon in its name"), folder);
    if (folder == NULL || strchr(folder, ':') != NULL) {
        g_strfreev(environment);
        return NULL;
    }

    environment = append(environment, RUN_VARIABLE_ASAN, RUN_ASAN_OPTION);

    /* LD_PRELOAD splits at spaces, while the search path does not. */
    if (strchr(folder, ' ') != NULL) {
        environment = append(environment, "LD_LIBRARY_PATH", folder);
        return add_to_preloaded(environment, name);
    }
    g_autofree char *library = g_build_filename(folder, name, NULL);
    return add_to_preloaded(environment, library);
}

GStrv preload_add_tracer(GStrv environment, GError **error)
{
    g_autofree char *folder = find_library_folder(NULL);
    g_autofree char *library = g_build_filename(folder, RUN_MPI_LIBRARY, NULL);
    if (g_file_test(library, G_FILE_TEST_IS_REGULAR))
        return preload_add_collector(environment, RUN_MPI_LIBRARY, error);

    vprof_fail(error, VPROF_ERROR_INPUT,
               _("this VProf was built without MPI, so it cannot trace messages; build it where "
                 "the development files of Open MPI or MPICH are installed"));
    g_strfreev(environment);
    return NULL;
}

static gboolean is_static(Elf *elf)
{
    size_t count = 0;
    if (elf == NULL || elf_kind(elf) != ELF_K_ELF || elf_getphdrnum(elf, &count) != 0)
        return FALSE;

    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (gelf_getphdr(elf, (int)i, &segment) != NULL && segment.p_type == PT_INTERP)
            return FALSE;
    }
    return count > 0;
}

static gboolean has_collector(Elf *elf)
{
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) != NULL &&
            g_strcmp0(elf_strptr(elf, names, header.sh_name), RUN_COLLECTOR_SECTION) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_static_without_collector(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FALSE;

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    gboolean result = is_static(elf) && !has_collector(elf);
    elf_end(elf);
    close(descriptor);
    return result;
}

static char *advise_relinking(const char *program)
{
    g_autofree char *folder = find_library_folder(NULL);
    const char *place = folder != NULL ? folder : ".";
    return g_strdup_printf(_("%s is linked statically, so it cannot be sampled; link it again "
                             "without -static, or add: %s/vmonauto_gcc.o -L%s -lvmon"),
                           program, place, place);
}

char *preload_find_obstacle(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    struct stat status;
    if (path == NULL || stat(path, &status) != 0)
        return NULL;

    if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) && status.st_gid != getgid()))
        return g_strdup_printf(_("%s is setuid or setgid, so it cannot be sampled; profile a plain "
                                 "copy of it"),
                               program);

    /* The loader itself has no interpreter either. */
    if (is_static_without_collector(path) && !g_str_has_prefix(strrchr(path, '/'), "/ld-"))
        return advise_relinking(program);
    return NULL;
}
