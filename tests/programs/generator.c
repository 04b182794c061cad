/* A just-in-time compiler in miniature. It loads the code of generated_routines.o, which has no
 * unwind tables, and tells of it in the way that its first argument names. */

#include "work.h"

#include <elf.h>
#include <stdint.h>

typedef void (*Inner)(long turns);
typedef void (*Outer)(long turns, Inner inner);

typedef struct {
    char *start;
    size_t size;
} Routine;

typedef struct DebuggerEntry {
    struct DebuggerEntry *next;
    struct DebuggerEntry *previous;
    const char *object;
    uint64_t size;
} DebuggerEntry;

__attribute__((visibility("default"))) struct {
    uint32_t version;
    uint32_t action;
    DebuggerEntry *changed;
    DebuggerEntry *first;
} __jit_debug_descriptor = {1};

static char *object;
static size_t object_size;
static Routine inner;
static Routine outer;
static char map_path[64];

static void load(void)
{
    struct stat status;
    int file = open("generated_routines.o", O_RDONLY);
    REQUIRE(file >= 0 && fstat(file, &status) == 0);
    object_size = (size_t)status.st_size;
    object = mmap(NULL, object_size, PROT_READ | PROT_WRITE | PROT_EXEC,
                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(object != MAP_FAILED && read(file, object, object_size) == status.st_size);
    __builtin___clear_cache(object, object + object_size);

    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
    Elf64_Shdr *sections = (Elf64_Shdr *)(object + header->e_shoff);
    for (Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        const Elf64_Sym *symbols = (const Elf64_Sym *)(object + section->sh_offset);
        size_t count = section->sh_type == SHT_SYMTAB ? section->sh_size / sizeof *symbols : 0;
        section->sh_addr = (uintptr_t)object + section->sh_offset;

        for (const Elf64_Sym *symbol = symbols; symbol < symbols + count; symbol++) {
            if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC)
                continue;
            const char *name = object + sections[section->sh_link].sh_offset + symbol->st_name;
            *(strcmp(name, "inner") == 0 ? &inner : &outer) = (Routine){
                object + sections[symbol->st_shndx].sh_offset + symbol->st_value, symbol->st_size};
        }
    }
}

NOINLINE static void run(double seconds)
{
    for (Work work = {"run", seconds}; work_goes_on(&work);)
        ((Outer)outer.start)(work.turns, (Inner)inner.start);
}

static FILE *open_map(void)
{
    FILE *map = fopen(map_path, "a");
    REQUIRE(map != NULL);
    return map;
}

static void write_map(const char *name)
{
    FILE *map = open_map();
    fprintf(map, "%lx %zx outer\n", (uintptr_t)outer.start, outer.size);
    fprintf(map, "%lx %zx %s\n", (uintptr_t)inner.start, inner.size, name);
    fclose(map);
}

static void by_map(void)
{
    write_map("inner");
    run(0.2);
}

static void by_late_map(void)
{
    run(0.2);
    sleep(1);
    write_map("inner");
}

static void by_untidy_map(void)
{
    FILE *map = open_map();
    fprintf(map, "\xef\xbb\xbf%lx %zx outer\r\n", (uintptr_t)outer.start, outer.size);
    fprintf(map, "%020000d\n\n# a comment\n1 \n1 2\nffffffffffffffff 10 wraps\n", 1);
    fprintf(map, " 0X%lX\t0x%zx  inner \r", (uintptr_t)inner.start, inner.size);
    fclose(map);
    run(0.2);
}

static void by_stale_map(void)
{
    write_map("inner");
    REQUIRE(utimensat(AT_FDCWD, map_path, (struct timespec[]){{1000}, {1000}}, 0) == 0);
    run(0.2);
}

static void by_changing_map(void)
{
    by_map();
    sleep(1);
    write_map("replacement");
    run(0.2);
}

static void dump_routine(FILE *dump, const Routine *routine, const char *name)
{
    uint64_t fields[] = {0, 0, (uintptr_t)routine->start, (uintptr_t)routine->start, routine->size,
                         0};
    uint32_t head[] = {0, 8 + sizeof fields + strlen(name) + 1 + routine->size};
    fwrite(head, sizeof head, 1, dump);
    fwrite(fields, sizeof fields, 1, dump);
    fwrite(name, strlen(name) + 1, 1, dump);
    fwrite(routine->start, routine->size, 1, dump);
}

static void by_jitdump(void)
{
    char path[64];
    snprintf(path, sizeof path, "dumps/jit-%d.dump", getpid());
    mkdir("dumps", 0700);
    FILE *dump = fopen(path, "w+");
    REQUIRE(dump != NULL && mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fileno(dump), 0) != MAP_FAILED);

    const uint32_t header[10] = {0x4a695444, 1, sizeof header};
    const uint32_t unknown_record[6] = {99, sizeof unknown_record};
    const uint32_t cut_record[4] = {0, 1000};
    fwrite(header, sizeof header, 1, dump);
    dump_routine(dump, &outer, "outer");
    fwrite(unknown_record, sizeof unknown_record, 1, dump);
    dump_routine(dump, &inner, "inner");
    fwrite(cut_record, sizeof cut_record, 1, dump);
    fflush(dump);
    run(0.2);
}

static void by_debugger_list(void)
{
    static DebuggerEntry entry;
    entry = (DebuggerEntry){.object = object, .size = object_size};
    __jit_debug_descriptor.first = &entry;
    run(0.3);
}

static void not_at_all(void)
{
    run(0.2);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"map", by_map},
        {"late-map", by_late_map},
        {"untidy-map", by_untidy_map},
        {"stale-map", by_stale_map},
        {"changing-map", by_changing_map},
        {"jitdump", by_jitdump},
        {"debugger-list", by_debugger_list},
        {"silent", not_at_all},
        {0},
    };

    /* For the test to remove. */
    snprintf(map_path, sizeof map_path, "/tmp/perf-%d.map", getpid());
    puts(map_path);
    load();
    return run_scenario(scenarios, argc, argv);
}
