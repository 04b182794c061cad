#include "apps/vmon/functions.h"

#include "events/function_name.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

enum {
    MOST_NEAR_NAMES = 4,
    LONGEST_COMPARED_NAME = 200,
    LETTERS_PER_TYPING_ERROR = 3,
};

typedef struct {
    FunctionSearch *result;
    const char *name;
    guint least_distance;
} Search;

/* Levenshtein's, in any letter case. */
static guint edit_distance(const char *first, const char *second)
{
    guint row[LONGEST_COMPARED_NAME + 1];
    gsize length = strlen(second);
    for (guint j = 0; j <= length; j++)
        row[j] = j;

    for (; *first != '\0'; first++) {
        guint diagonal = row[0]++;
        for (guint j = 1; j <= length; j++) {
            guint changed = diagonal + (g_ascii_tolower(*first) != g_ascii_tolower(second[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static void consider_near_name(Search *search, const char *symbol)
{
    char spelt[LONGEST_COMPARED_NAME + 1];
    if (!function_name_spell(symbol, spelt, sizeof spelt))
        return;

    const char *last_colon = strrchr(spelt, ':');
    guint distance = edit_distance(search->name, spelt);
    if (last_colon != NULL)
        distance = MIN(distance, edit_distance(search->name, last_colon + 1));
    if (strstr(spelt, search->name) != NULL)
        distance = MIN(distance, search->least_distance);

    GPtrArray *names = search->result->near_names;
    if (distance < search->least_distance)
        g_ptr_array_set_size(names, 0);
    if (distance <= search->least_distance && names->len < MOST_NEAR_NAMES &&
        !g_ptr_array_find_with_equal_func(names, spelt, g_str_equal, NULL)) {
        search->least_distance = distance;
        g_ptr_array_add(names, g_strdup(spelt));
    }
}

static void search_table(Search *search, Elf *elf, Elf_Scn *section, const GElf_Shdr *header,
                         gboolean is_program)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;

    for (int i = 0; data != NULL && gelf_getsym(data, i, &symbol) != NULL; i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (name == NULL || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
            symbol.st_shndx == SHN_UNDEF)
            continue;

        search->result->is_found |= function_name_matches(search->name, name);
        if (is_program)
            consider_near_name(search, name);
    }
}

static int note_inlining(Dwarf_Die *function, void *data)
{
    Search *search = data;
    Dwarf_Attribute attribute;
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    if (name == NULL)
        name = dwarf_diename(function);

    if (name != NULL && dwarf_func_inline(function) && function_name_matches(search->name, name))
        search->result->is_inlined = TRUE;
    return DWARF_CB_OK;
}

static void search_debug_information(Search *search, Elf *elf)
{
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;

    while (dwarf != NULL && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
        dwarf_getfuncs(&die, note_inlining, search, 0);

    /* What the system provides, such as env or a shell, has none. */
    search->result->is_conclusive = dwarf != NULL;
    dwarf_end(dwarf);
}

static void search_file(Search *search, const char *path, gboolean is_program)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;

    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) != NULL &&
            (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            search_table(search, elf, section, &header, is_program);
    }
    if (is_program && elf_kind(elf) == ELF_K_ELF)
        search_debug_information(search, elf);
    elf_end(elf);
    close(descriptor);
}

/* ldd prints lines such as "libm.so.6 => /lib/libm.so.6 (0x7f00)". */
static void search_libraries(Search *search, const char *path)
{
    g_autofree char *listing = NULL;
    if (!g_spawn_sync(NULL, (char *[]){(char *)"ldd", (char *)path, NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL,
                      NULL, NULL)) {
        search->result->is_conclusive = FALSE;
        return;
    }

    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        char *start = strstr(*line, "=> ");
        char *end = g_strrstr(*line, " (");
        if (start == NULL || end <= start)
            continue;
        *end = '\0';
        search_file(search, start + strlen("=> "), FALSE);
    }
}

static gboolean is_launcher(const char *path)
{
    static const char *const launchers[] = {"mpirun", "mpiexec", "orterun", "prterun", "srun"};
    const char *name = strrchr(path, '/') + 1;

    for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++) {
        if (g_str_has_prefix(name, launchers[i]))
            return TRUE;
    }
    return FALSE;
}

FunctionSearch *function_search_new(const char *program, const char *name)
{
    FunctionSearch *result = g_new0(FunctionSearch, 1);
    result->near_names = g_ptr_array_new_with_free_func(g_free);

    g_autofree char *path = g_find_program_in_path(program);
    if (path == NULL || is_launcher(path))
        return result;

    Search search = {result, name, MAX(strlen(name) / LETTERS_PER_TYPING_ERROR, 1)};
    elf_version(EV_CURRENT);
    search_file(&search, path, TRUE);
    if (!result->is_found && result->is_conclusive)
        search_libraries(&search, path);
    return result;
}

void function_search_free(FunctionSearch *search)
{
    g_ptr_array_unref(search->near_names);
    g_free(search);
}
