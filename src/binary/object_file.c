#include "binary/object_file.h"

#include "binary/zstd_sections.h"
#include "model/error.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Stands in where libdwfl cannot read the debug information. It is made when first needed. */
typedef struct {
    int debug_file; /* The separate one, if that is compressed with zstd; otherwise -1. */
    gboolean is_tried;
    DebugFault fault;
    int copy;
    Dwarf *dwarf;
} Expansion;

struct ObjectFile {
    Dwfl_Callbacks callbacks; /* The session keeps a pointer to them. */
    char *debug_path;
    Dwfl *session;
    Dwfl_Module *module;
    Elf *elf;
    struct stat status;
    Expansion *expansion;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* libdwfl's own, in the notation of its header. */
#define USUAL_DEBUG_PATH ":.debug:/usr/lib/debug"
#define DEBUG_PATH_VARIABLE "VPROF_DEBUG_PATH"

static void expansion_free(Expansion *expansion)
{
    dwarf_end(expansion->dwarf);
    if (expansion->copy >= 0)
        close(expansion->copy);
    if (expansion->debug_file >= 0)
        close(expansion->debug_file);
    g_free(expansion);
}

void object_file_free(ObjectFile *file)
{
    expansion_free(file->expansion);
    dwfl_end(file->session);
    g_free(file->debug_path);
    g_free(file);
}

/* libdwfl also asks for the file that dwz shares, which has another name than the debug link. */
static int find_debug_file(Dwfl_Module *module, void **user_data, const char *module_name,
                           Dwarf_Addr base, const char *path, const char *link, GElf_Word checksum,
                           char **found_path)
{
    int descriptor = dwfl_standard_find_debuginfo(module, user_data, module_name, base, path, link,
                                                  checksum, found_path);
    const ObjectFile *file = *user_data;
    GElf_Word own_checksum = 0;
    if (descriptor < 0 || file == NULL || file->expansion->debug_file >= 0 ||
        g_strcmp0(link, dwelf_elf_gnu_debuglink(file->elf, &own_checksum)) != 0)
        return descriptor;

    g_autoptr(Elf) elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (zstd_sections_are_in(elf))
        file->expansion->debug_file = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    return descriptor;
}

/* The standard search follows build ids and debug links, checks both, and asks debuginfod only
 * if the user has set DEBUGINFOD_URLS. */
static void begin_session(ObjectFile *file)
{
    file->debug_path = g_strjoin(":", USUAL_DEBUG_PATH, g_getenv(DEBUG_PATH_VARIABLE), NULL);
    file->callbacks = (Dwfl_Callbacks){
        .find_debuginfo = find_debug_file,
        .section_address = dwfl_offline_section_address,
        .debuginfo_path = &file->debug_path,
    };
    file->session = dwfl_begin(&file->callbacks);
}

/* Takes over the descriptor. */
static ObjectFile *open_descriptor(int descriptor, const char *path, GError **error)
{
    g_autoptr(ObjectFile) file = g_new0(ObjectFile, 1);
    file->expansion = g_memdup2(&(Expansion){.debug_file = -1, .copy = -1}, sizeof(Expansion));
    begin_session(file);

    if (fstat(descriptor, &file->status) == 0 && S_ISREG(file->status.st_mode))
        file->module = dwfl_report_elf(file->session, path, path, descriptor, 0, true);
    if (file->module == NULL) {
        close(descriptor);
        vprof_fail(error, VPROF_ERROR_INPUT, _("it is not a program or library, or is cut off"));
        return NULL;
    }

    void **user_data = NULL;
    dwfl_module_info(file->module, &user_data, NULL, NULL, NULL, NULL, NULL, NULL);
    *user_data = file;

    GElf_Addr bias = 0;
    dwfl_report_end(file->session, NULL, NULL);
    file->elf = dwfl_module_getelf(file->module, &bias);
    return g_steal_pointer(&file);
}

ObjectFile *object_file_open(const char *path, GError **error)
{
    /* The path comes out of a file, and could name a pipe, or a device that acts when opened. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        vprof_fail(error, VPROF_ERROR_INPUT, _("it is not a regular file"));
        return NULL;
    }

    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0)
        return open_descriptor(descriptor, path, error);

    vprof_fail(error, VPROF_ERROR_INPUT, "%s", g_strerror(errno));
    return NULL;
}

ObjectFile *object_file_open_own_vdso(GError **error)
{
    const Elf64_Ehdr *image = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    int descriptor = image != NULL ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    if (descriptor < 0) {
        vprof_fail(error, VPROF_ERROR_INPUT, _("this kernel has no vDSO"));
        return NULL;
    }

    /* The section headers are its last part. A short write is noticed as a cut-off file. */
    gsize size = image->e_shoff + (gsize)image->e_shnum * image->e_shentsize;
    G_GNUC_UNUSED gssize written = write(descriptor, image, size);
    return open_descriptor(descriptor, "[vdso]", error);
}

static char *read_build_id(const ObjectFile *file)
{
    const unsigned char *bits = NULL;
    GElf_Addr address = 0;
    int size = dwfl_module_build_id(file->module, &bits, &address);
    return size > 0 ? text_hexadecimal(bits, size) : NULL;
}

gboolean object_file_is(const ObjectFile *file, const Module *module)
{
    g_autofree char *build_id = read_build_id(file);
    if (build_id != NULL || module->build_id != NULL)
        return g_strcmp0(build_id, module->build_id) == 0;

    return (guint64)file->status.st_size == module->file_size &&
           (guint64)file->status.st_mtime == module->file_mtime;
}

void object_file_describe(const ObjectFile *file, Strings *strings, Module *module)
{
    g_autofree char *build_id = read_build_id(file);
    module->build_id = strings_bytes(strings, build_id);
    module->file_size = file->status.st_size;
    module->file_mtime = file->status.st_mtime;
}

gboolean object_file_address_of_offset(const ObjectFile *file, guint64 offset, guint64 *address)
{
    GElf_Phdr segment;

    for (int i = 0; gelf_getphdr(file->elf, i, &segment) != NULL; i++) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
            offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return TRUE;
        }
    }
    return FALSE;
}

AddressRange object_file_text(const ObjectFile *file)
{
    AddressRange text = {G_MAXUINT64, 0};
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section)) != NULL;) {
        if (gelf_getshdr(section, &header) != NULL && (header.sh_flags & SHF_EXECINSTR)) {
            text.start = MIN(text.start, header.sh_addr);
            text.end = MAX(text.end, header.sh_addr + header.sh_size);
        }
    }
    return text.start < text.end ? text : (AddressRange){0};
}

Elf_Scn *object_file_section(const ObjectFile *file, const char *name, GElf_Shdr *header)
{
    size_t names = 0;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section)) != NULL;) {
        if (gelf_getshdr(section, header) != NULL &&
            g_strcmp0(elf_strptr(file->elf, names, header->sh_name), name) == 0)
            return section;
    }
    return NULL;
}

const guint8 *object_file_bytes(const ObjectFile *file, AddressRange range)
{
    size_t size = 0;
    const guint8 *image = (const guint8 *)elf_rawfile(file->elf, &size);
    GElf_Phdr segment;

    for (int i = 0; image != NULL && gelf_getphdr(file->elf, i, &segment) != NULL; i++) {
        gboolean is_whole = segment.p_offset <= size && segment.p_filesz <= size - segment.p_offset;
        if (segment.p_type == PT_LOAD && is_whole && range.start >= segment.p_vaddr &&
            range.end >= range.start && range.end - segment.p_vaddr <= segment.p_filesz)
            return image + segment.p_offset + (range.start - segment.p_vaddr);
    }
    return NULL;
}

guint object_file_machine(const ObjectFile *file)
{
    GElf_Ehdr header;
    return gelf_getehdr(file->elf, &header) != NULL ? header.e_machine : EM_NONE;
}

static gboolean has_units(Dwarf *dwarf)
{
    Dwarf_CU *first = NULL;
    return dwarf != NULL && dwarf_get_units(dwarf, NULL, &first, NULL, NULL, NULL, NULL) == 0;
}

static void expand(const ObjectFile *file)
{
    Expansion *expansion = file->expansion;
    g_autoptr(Elf) separate =
        expansion->debug_file >= 0 ? elf_begin(expansion->debug_file, ELF_C_READ_MMAP, NULL) : NULL;
    Elf *elf = separate != NULL ? separate : file->elf;
    expansion->is_tried = TRUE;
    if (!zstd_sections_are_in(elf))
        return;

    expansion->copy = zstd_sections_expand(elf);
    if (expansion->copy >= 0)
        expansion->dwarf = dwarf_begin(expansion->copy, DWARF_C_READ);
    expansion->fault = zstd_sections_can_expand() ? DEBUG_FAULT_DAMAGED : DEBUG_FAULT_ZSTD;
}

Dwarf *object_file_dwarf(const ObjectFile *file, Dwarf_Addr *bias)
{
    Dwarf *dwarf = dwfl_module_getdwarf(file->module, bias);
    if (has_units(dwarf))
        return dwarf;

    if (!file->expansion->is_tried)
        expand(file);
    *bias = 0;
    return has_units(file->expansion->dwarf) ? file->expansion->dwarf : NULL;
}

DebugFault object_file_debug_fault(const ObjectFile *file)
{
    if (file->expansion->fault != DEBUG_FAULT_NONE)
        return file->expansion->fault;

    GElf_Shdr header;
    gboolean has_entries = object_file_section(file, ".debug_info", &header) != NULL &&
                           header.sh_type != SHT_NOBITS && header.sh_size > 0;
    return has_entries ? DEBUG_FAULT_DAMAGED : DEBUG_FAULT_NONE;
}

gboolean object_file_needs_library(const ObjectFile *file, const char *prefix)
{
    GElf_Shdr header;
    Elf_Scn *section = object_file_section(file, ".dynamic", &header);
    Elf_Data *data = section != NULL ? elf_getdata(section, NULL) : NULL;
    GElf_Dyn entry;

    for (int i = 0; data != NULL && gelf_getdyn(data, i, &entry) != NULL; i++) {
        const char *name = entry.d_tag == DT_NEEDED
                               ? elf_strptr(file->elf, header.sh_link, entry.d_un.d_val)
                               : NULL;
        if (name != NULL && g_str_has_prefix(name, prefix))
            return TRUE;
    }
    return FALSE;
}

Dwfl_Module *object_file_module(const ObjectFile *file)
{
    return file->module;
}

Elf *object_file_elf(const ObjectFile *file)
{
    return file->elf;
}
