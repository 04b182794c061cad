/* The disassembly holds the instructions that are there, and no others. */

#include "binary/disassembly.h"
#include "binary/decoder.h"
#include "binary/object_file.h"
#include "support/harness.h"

#define LIBRARIES "/usr/lib/x86_64-linux-gnu/"
#define STACK_NOTE ".section .note.GNU-stack, \"\", @progbits\n"

enum {
    FWAIT = 0x9b,
};

/* FALSE, with the test skipped, if the build lacks the library. */
static gboolean needs_zydis(void)
{
#ifndef HAVE_ZYDIS
    g_test_skip("built without Zydis");
#endif
    return !g_test_failed();
}

static gboolean needs_capstone(void)
{
#ifndef HAVE_CAPSTONE
    g_test_skip("built without capstone");
#endif
    return !g_test_failed();
}

/* One of each distinct instruction, end to end. */
typedef struct {
    GByteArray *bytes;
    GArray *starts;
    IdMap *seen;
} Collection;

static guint64 hash_bytes(const guint8 *bytes, gsize size)
{
    guint64 hash = size;
    for (gsize i = 0; i < size; i++)
        hash = hash * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + bytes[i];
    return hash;
}

static void collect(Collection *collection, const char *path)
{
    g_autoptr(ObjectFile) file = object_file_open(path, NULL);
    g_autoptr(Decoder) decoder = decoder_new(object_file_machine(file), NULL);
    GElf_Shdr text;
    g_assert_nonnull(object_file_section(file, ".text", &text));
    const guint8 *bytes =
        object_file_bytes(file, (AddressRange){text.sh_addr, text.sh_addr + text.sh_size});
    Decoded decoded;

    for (gsize at = 0; at < text.sh_size; at += decoded.size) {
        guint64 address = text.sh_addr + at;
        if (!decoder->decode(decoder, bytes + at, text.sh_size - at, address, &decoded))
            g_error("%s: nothing is decoded at %#" G_GINT64_MODIFIER "x", path, address);

        /* objdump joins fwait to the instruction after it, which the processor does not. */
        guint64 hash = hash_bytes(bytes + at, decoded.size);
        if (id_map_get(collection->seen, hash) == NO_ID && bytes[at] != FWAIT) {
            id_map_set(collection->seen, hash, 0);
            g_array_append_val(collection->starts, collection->bytes->len);
            g_byte_array_append(collection->bytes, bytes + at, decoded.size);
        }
    }
}

/* An instruction's length depends on its bytes alone. So if objdump agrees on every distinct one,
 * it agrees over the whole library, and it has a tenth as much to print. */
static void check_boundaries(const char *name)
{
    g_autofree char *path = g_strconcat(LIBRARIES, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        test_skip("%s is not installed", name);
    if (!needs_zydis())
        return;

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(IdMap) seen = id_map_new();
    collect(&(Collection){bytes, starts, seen}, path);
    g_assert_cmpuint(starts->len, >, 1000);
    g_test_message("%u distinct instructions", starts->len);

    g_autoptr(GString) offsets = g_string_new(NULL);
    for (guint i = 0; i < starts->len; i++)
        g_string_append_printf(offsets, "%x\n", g_array_index(starts, guint, i));
    write_file("ours", offsets->str);
    g_assert_true(g_file_set_contents("code", (char *)bytes->data, bytes->len, NULL));
    shell_ok("export LC_ALL=C; objdump -D -z -b binary -m i386:x86-64 --no-show-raw-insn code |"
             " grep $':\\t' > listing && ! grep -m3 '(bad)' listing &&"
             " cut -d: -f1 listing | tr -d ' ' | cmp - ours");
}

static void test_libc(void)
{
    check_boundaries("libc.so.6");
}

static void test_libmvec(void)
{
    check_boundaries("libmvec.so.1");
}

static void test_openblas(void)
{
    check_boundaries("libopenblas.so.0");
}

/* A row for each instruction of the routine, as "text|file:line". */
static char *listing_of(const char *routine)
{
    g_autofree char *place = shell_output("nm -S program | grep ' %s$'", routine);
    char *size = NULL;
    AddressRange range = {g_ascii_strtoull(place, &size, 16)};
    range.end = range.start + g_ascii_strtoull(size, NULL, 16);

    g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
    g_autoptr(ObjectFile) file = object_file_open("program", NULL);
    Module module = {.path = "program", .name = "program", .found_path = "program"};
    object_file_describe(file, strings, &module);

    g_autoptr(GArray) instructions = disassemble(&module, range, NULL);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < instructions->len; i++) {
        const Instruction *row = &g_array_index(instructions, Instruction, i);
        g_string_append_printf(text, "%s|%s:%u\n", row->text,
                               row->file != NULL ? text_base_name(row->file) : "", row->line);
    }
    return g_string_free(text, FALSE);
}

static void write_routine(const char *name, const char *instructions)
{
    g_autofree char *source =
        g_strdup_printf(".globl %s\n.type %s, @function\n%s:\n%s.size %s, . - %s\n" STACK_NOTE,
                        name, name, name, instructions, name, name);
    write_file("a.s", source);
}

/* What is shown assembles to the same bytes again. */
static void test_text_means_what_the_bytes_do(void)
{
    if (!needs_zydis())
        return;

    write_routine("main",
                  "vfmadd231pd 0x40(%rax,%rbx,8){1to8}, %zmm17, %zmm3{%k1}{z}\n"
                  "vgatherdpd (%rsi,%ymm1,8), %zmm2{%k2}\nkmovw %k1, %eax\n"
                  "vcmpltpd %zmm1, %zmm2, %k3\nvaddph %zmm1, %zmm2, %zmm3\n"
                  "vaddpd {rz-sae}, %zmm1, %zmm2, %zmm3\ntdpbf16ps %tmm1, %tmm2, %tmm3\n"
                  "movsd 0x10(%rip), %xmm0\naddq $-8, (%rdi)\nmov %fs:0x28, %rax\n"
                  "vmovups (%rsi), %zmm0\nmovzbl (%rdi), %eax\ndivl 0x8(%rcx)\nsete (%rax)\n"
                  "cvtsi2sdq (%rax), %xmm0\nfldt (%rsp)\nfildll (%rsp)\nfmuls (%rsp)\nnopl (%rax)\n"
                  "vcmppd $3, {sae}, %zmm7, %zmm6, %k1\nshlq %cl, (%rax)\n"
                  "lock cmpxchg %ecx, (%rdx)\ncall *%rax\njmp *0x8(%rbx)\nret\n");
    shell_ok("gcc -o program a.s && gcc -c a.s && objcopy -O binary -j .text a.o original");
    g_autofree char *listing = listing_of("main");
    g_test_message("%s", listing);
    write_file("listing", listing);
    shell_ok("cut -d'|' -f1 listing > b.s && gcc -c b.s && objcopy -O binary -j .text b.o again &&"
             " cmp original again");
}

/* The bytes after the unknown one would read as instructions, if anything guessed. */
static void test_nothing_is_guessed_after_unknown_bytes(void)
{
    if (!needs_zydis())
        return;

    write_routine("main", "mov $400000000, %ecx\njmp 1f\n.byte 0x06\n"
                          "1: dec %ecx\njnz 1b\nxor %eax, %eax\nret\n");
    shell_ok("gcc -o program a.s");
    g_autofree char *listing = listing_of("main");
    g_assert_cmpuint(count_lines(listing), ==, 3);
    assert_contains(listing, "\n(not decoded, 8 bytes: 06 ff c9 75 fc 31 c0 c3)|");

    shell_ok("vmon -o run ./program && cprof --table disassembly --routine main run |"
             " awk -F, '/not decoded/ && $1 > 0 && $2 > 0 {found = 1} END {exit !found}'");
}

static void test_arm64_goes_on_after_an_unknown_word(void)
{
    if (!needs_capstone())
        return;

    write_routine("solve", "fmla v0.2d, v1.2d, v2.2d\n.inst 0xffffffff\nbl puts\nret\n");
    shell_ok("clang --target=aarch64-linux-gnu -fuse-ld=lld -shared -nostdlib -o program a.s");
    g_autofree char *listing = listing_of("solve");
    assert_contains(listing, "fmla    v0.2d, v1.2d, v2.2d|:0\n"
                             "(not decoded, 4 bytes: ff ff ff ff)|:0\nbl ");
    assert_contains(listing, " <puts@plt>|:0\nret|:0\n");
}

/* clang writes no .debug_aranges. */
static void test_lines_of_each_compiler(void)
{
    static const char *const compilers[] = {"gcc", "clang", "clang -gsplit-dwarf"};
    if (!needs_zydis())
        return;

    write_file("a.c", "int rand(void);\nint main(void) {\nrand();\nreturn 0;\n}\n");
    for (gsize i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell_ok("%s -g -O1 -o program a.c", compilers[i]);
        g_autofree char *listing = listing_of("main");
        assert_contains(listing, " <rand@plt>|a.c:3\n");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/disassembly/libc", test_libc);
    test_add("/disassembly/libmvec", test_libmvec);
    test_add("/disassembly/openblas", test_openblas);
    test_add("/disassembly/text", test_text_means_what_the_bytes_do);
    test_add("/disassembly/unknown-bytes", test_nothing_is_guessed_after_unknown_bytes);
    test_add("/disassembly/arm64", test_arm64_goes_on_after_an_unknown_word);
    test_add("/disassembly/lines", test_lines_of_each_compiler);
    return g_test_run();
}
