/* Fuzzes the naming of addresses, the search for loops, and the collector's own reader of ELF, with
 * the bytes as the program. */

#include "binary/symbolise.h"
#include "collect/runtime/modules/elf_file.h"
#include "fuzz/target.h"
#include "model/names.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    ADDRESS_COUNT = 200,
};

static void name_addresses(const ObjectFile *file)
{
    g_autoptr(Names) names = names_new();
    double shares[ADDRESS_COUNT];
    ModuleId module = code_add_module(names->code, &(Module){.path = "program"});
    AddressRange text = object_file_text(file);
    guint64 step = (text.end - text.start) / ADDRESS_COUNT + 1;

    for (guint i = 0; i < ADDRESS_COUNT; i++)
        shares[code_add_frame(names->code, module, text.start + i * step)] = 1;
    symbolise_with_loops(names, module, file, shares);
    for (FrameId id = 0; id < names->code->frames->len; id++)
        g_assert_cmpuint(code_site_count(names->code, id), >, 0);
}

static void read_as_collector(const char *path)
{
    ElfFile file;
    if (!elf_file_open(&file, path))
        return;

    const ElfW(Shdr) *table = elf_file_section_named(&file, ".symtab");
    const ElfW(Sym) *symbols = table != NULL ? elf_file_table(&file, table) : NULL;
    for (size_t i = 0; symbols != NULL && i < table->sh_size / sizeof *symbols; i++) {
        const char *name = elf_file_text(&file, table->sh_link, symbols[i].st_name);
        g_assert_true(name == NULL || name + strlen(name) < file.bytes + file.size);
    }
    elf_file_close(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int descriptor = memfd_create("program", MFD_CLOEXEC);
    g_assert_cmpint(write(descriptor, bytes, size), ==, size);

    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(ObjectFile) file = object_file_open(path, NULL);
    if (file != NULL)
        name_addresses(file);
    read_as_collector(path);
    close(descriptor);
    return FUZZ_KEEP;
}
