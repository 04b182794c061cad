#include "binary/zstd_sections.h"

#include <sys/mman.h>
#include <unistd.h>

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

enum {
    COMPRESSION_ZSTD = 2, /* ELFCOMPRESS_ZSTD, which older headers lack. */

    /* About the most that zlib can reach. A small file must not be able to fill the memory. */
    HIGHEST_RATIO = 1024,
    SECTION_ALIGNMENT = 16,
};

static Elf_Scn *next_compressed(Elf *elf, Elf_Scn *section, GElf_Chdr *compression)
{
    while ((section = elf_nextscn(elf, section)) != NULL) {
        if (gelf_getchdr(section, compression) != NULL && compression->ch_type == COMPRESSION_ZSTD)
            break;
    }
    return section;
}

gboolean zstd_sections_are_in(Elf *elf)
{
    GElf_Chdr compression;
    return elf != NULL && next_compressed(elf, NULL, &compression) != NULL;
}

#ifdef HAVE_ZSTD

typedef struct {
    Elf *elf;
    int descriptor;
    gsize size;
    gsize largest;
} Copy;

/* The result is the file's first `size` bytes, for munmap(). */
static guint8 *grow(Copy *copy, gsize size)
{
    copy->size = size;
    if (ftruncate(copy->descriptor, (off_t)size) != 0)
        return NULL;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, copy->descriptor, 0);
    return bytes != MAP_FAILED ? bytes : NULL;
}

/* Puts the section's plain bytes at the end of the file, and points its header there. */
static gboolean append_plain(Copy *copy, Elf_Scn *section, const GElf_Chdr *compression)
{
    const Elf64_Ehdr *file = elf64_getehdr(copy->elf);
    const Elf_Data *packed = elf_rawdata(section, NULL);
    gsize offset = (copy->size + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT * SECTION_ALIGNMENT;
    GElf_Shdr header;
    if (file == NULL || file->e_ident[EI_DATA] != ELFDATA2LSB || packed == NULL ||
        packed->d_size < sizeof(Elf64_Chdr) || gelf_getshdr(section, &header) == NULL ||
        offset > copy->largest || compression->ch_size > copy->largest - offset)
        return FALSE;

    guint8 *bytes = grow(copy, offset + compression->ch_size);
    if (bytes == NULL)
        return FALSE;
    gsize size = ZSTD_decompress(bytes + offset, compression->ch_size,
                                 (const guint8 *)packed->d_buf + sizeof(Elf64_Chdr),
                                 packed->d_size - sizeof(Elf64_Chdr));
    munmap(bytes, copy->size);

    header.sh_flags &= ~(guint64)SHF_COMPRESSED;
    header.sh_offset = offset;
    header.sh_size = compression->ch_size;
    header.sh_addralign = compression->ch_addralign;
    off_t place = (off_t)(file->e_shoff + elf_ndxscn(section) * sizeof header);
    return size == compression->ch_size &&
           pwrite(copy->descriptor, &header, sizeof header, place) == sizeof header;
}

static gboolean fill(Copy *copy)
{
    size_t size = 0;
    const char *original = elf_rawfile(copy->elf, &size);
    guint8 *bytes = original != NULL ? grow(copy, size) : NULL;
    if (bytes == NULL)
        return FALSE;
    memcpy(bytes, original, size);
    munmap(bytes, size);
    copy->largest = size * HIGHEST_RATIO;

    GElf_Chdr compression;
    for (Elf_Scn *section = NULL;
         (section = next_compressed(copy->elf, section, &compression)) != NULL;) {
        if (!append_plain(copy, section, &compression))
            return FALSE;
    }
    return TRUE;
}

int zstd_sections_expand(Elf *elf)
{
    Copy copy = {elf, memfd_create("expanded", MFD_CLOEXEC)};
    if (copy.descriptor < 0 || fill(&copy))
        return copy.descriptor;

    close(copy.descriptor);
    return -1;
}

gboolean zstd_sections_can_expand(void)
{
    return TRUE;
}

#else

int zstd_sections_expand(Elf *elf)
{
    return -1;
}

gboolean zstd_sections_can_expand(void)
{
    return FALSE;
}

#endif
