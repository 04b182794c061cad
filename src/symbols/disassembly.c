#include "symbols/disassembly.h"

#include "model/error.h"
#include "symbols/demangle.h"
#include "symbols/object_file.h"

#include <glib/gi18n.h>

#ifdef HAVE_CAPSTONE

#include <capstone.h>

enum {
    LARGEST_ROUTINE = 1 << 20,
    LONGEST_TARGET_NAME = 200,
    PLT_ENTRY_SIZE = 16,

    /* libdwfl searches the whole symbol table for each. */
    MOST_NAMED_TARGETS = 300,
};

typedef struct {
    const ObjectFile *file;
    Dwfl_Module *module;
    AddressRange range;
    Elf *elf;
    csh capstone;
    guint named_targets;
} Disassembler;

static void clear_instruction(gpointer data)
{
    Instruction *instruction = data;
    g_free(instruction->text);
    g_free(instruction->file);
}

static gboolean open_capstone(Elf *elf, csh *capstone)
{
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) == NULL)
        return FALSE;
    if (header.e_machine == EM_AARCH64)
        return cs_open(CS_ARCH_ARM64, CS_MODE_ARM, capstone) == CS_ERR_OK;

    /* The syntax is that of objdump, gdb and perf. */
    return (header.e_machine == EM_X86_64 || header.e_machine == EM_386) &&
           cs_open(CS_ARCH_X86, header.e_machine == EM_386 ? CS_MODE_32 : CS_MODE_64, capstone) ==
               CS_ERR_OK &&
           cs_option(*capstone, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT) == CS_ERR_OK;
}

/* NULL unless one section holds them all. */
static const guint8 *find_bytes(Elf *elf, AddressRange range)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        if (gelf_getshdr(section, &header) == NULL || !(header.sh_flags & SHF_EXECINSTR) ||
            range.start < header.sh_addr || range.end < range.start)
            continue;

        const Elf_Data *data = elf_getdata(section, NULL);
        if (data != NULL && data->d_buf != NULL && range.end - header.sh_addr <= data->d_size)
            return (const guint8 *)data->d_buf + (range.start - header.sh_addr);
    }
    return NULL;
}

/* The address of the slot that an x86-64 PLT entry jumps through, or 0. */
static guint64 slot_of_plt_entry(Elf *elf, guint64 entry)
{
    static const guint8 landing_pad[] = {0xf3, 0x0f, 0x1e, 0xfa};
    static const guint8 bounds_prefix = 0xf2;
    static const guint8 jump[] = {0xff, 0x25};
    gint32 distance = 0;

    const guint8 *start = find_bytes(elf, (AddressRange){entry, entry + PLT_ENTRY_SIZE});
    const guint8 *next = start;
    if (start == NULL)
        return 0;
    next += memcmp(next, landing_pad, sizeof landing_pad) == 0 ? sizeof landing_pad : 0;
    next += *next == bounds_prefix ? 1 : 0;
    if (memcmp(next, jump, sizeof jump) != 0)
        return 0;

    memcpy(&distance, next + sizeof jump, sizeof distance);
    return entry + (next - start) + sizeof jump + sizeof distance + distance;
}

/* The symbol whose address the loader puts there, or NULL. */
static const char *symbol_of_slot(const ObjectFile *file, Elf *elf, guint64 slot)
{
    GElf_Shdr header;
    GElf_Shdr symbols_header;
    Elf_Data *relocations = elf_getdata(object_file_section(file, ".rela.plt", &header), NULL);
    Elf_Data *symbols = elf_getdata(object_file_section(file, ".dynsym", &symbols_header), NULL);
    GElf_Rela relocation;
    GElf_Sym symbol;

    for (int i = 0; slot != 0 && gelf_getrela(relocations, i, &relocation) != NULL; i++) {
        if (relocation.r_offset == slot &&
            gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) != NULL)
            return elf_strptr(elf, symbols_header.sh_link, symbol.st_name);
    }
    return NULL;
}

/* Of the routine that a call or a jump goes to, or NULL. */
static char *name_target(Disassembler *disassembler, const cs_insn *decoded)
{
    const char *operand = decoded->op_str + (decoded->op_str[0] == '#');
    guint64 target = 0;
    if (!g_str_has_prefix(operand, "0x") ||
        !g_ascii_string_to_unsigned(operand + strlen("0x"), 16, 0, G_MAXUINT64, &target, NULL) ||
        (target >= disassembler->range.start && target < disassembler->range.end) ||
        disassembler->named_targets++ >= MOST_NAMED_TARGETS)
        return NULL;

    GElf_Off offset = 0;
    GElf_Sym symbol;
    const char *name =
        dwfl_module_addrinfo(disassembler->module, target, &offset, &symbol, NULL, NULL, NULL);
    if (name == NULL || offset != 0 || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
        name = symbol_of_slot(disassembler->file, disassembler->elf,
                              slot_of_plt_entry(disassembler->elf, target));
    if (name == NULL || *name == '\0')
        return NULL;

    g_autofree char *demangled = demangle(name, FALSE);
    g_autofree char *printable = text_make_printable(demangled);
    return text_shorten(printable, LONGEST_TARGET_NAME);
}

static Instruction describe(Disassembler *disassembler, const cs_insn *decoded)
{
    g_autofree char *target = name_target(disassembler, decoded);
    Instruction instruction = {decoded->address};
    instruction.text =
        target != NULL ? g_strdup_printf("%-7s %s <%s>", decoded->mnemonic, decoded->op_str, target)
                       : g_strdup_printf("%-7s %s", decoded->mnemonic, decoded->op_str);
    g_strchomp(instruction.text);

    Dwfl_Line *source = dwfl_module_getsrc(disassembler->module, decoded->address);
    int line = 0;
    const char *file = source != NULL ? dwfl_lineinfo(source, NULL, &line, NULL, NULL, NULL) : NULL;
    if (file != NULL && line > 0) {
        instruction.file = text_make_printable(file);
        instruction.line = line;
    }
    return instruction;
}

static GArray *decode(Disassembler *disassembler, const guint8 *bytes)
{
    GArray *instructions = g_array_new(FALSE, FALSE, sizeof(Instruction));
    g_array_set_clear_func(instructions, clear_instruction);
    size_t size = disassembler->range.end - disassembler->range.start;
    uint64_t address = disassembler->range.start;

    /* What capstone does not know is then shown as bytes. */
    cs_option(disassembler->capstone, CS_OPT_SKIPDATA, CS_OPT_ON);
    cs_insn *decoded = cs_malloc(disassembler->capstone);
    while (cs_disasm_iter(disassembler->capstone, &bytes, &size, &address, decoded)) {
        Instruction instruction = describe(disassembler, decoded);
        g_array_append_val(instructions, instruction);
    }
    cs_free(decoded, 1);
    return instructions;
}

GArray *disassemble(const Module *module, AddressRange range, GError **error)
{
    g_autoptr(ObjectFile) file =
        module->found_path != NULL ? object_file_open(module->found_path, NULL) : NULL;
    if (file == NULL || !object_file_is(file, module)) {
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("There is no disassembly, because the build of %s that ran is not at hand."),
                   module->name);
        return NULL;
    }

    GElf_Addr bias = 0;
    Elf *elf = dwfl_module_getelf(object_file_module(file), &bias);
    Disassembler disassembler = {file, object_file_module(file), range, elf};
    gboolean is_sound = range.start < range.end && range.end - range.start <= LARGEST_ROUTINE;
    const guint8 *bytes = is_sound ? find_bytes(elf, range) : NULL;
    if (bytes == NULL || !open_capstone(elf, &disassembler.capstone)) {
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("There is no disassembly: the routine's bounds are unknown, it is larger than "
                     "1 MiB, or it is not x86 or ARM64 code."));
        return NULL;
    }

    GArray *instructions = decode(&disassembler, bytes);
    cs_close(&disassembler.capstone);
    return instructions;
}

#else

GArray *disassemble(const Module *module, AddressRange range, GError **error)
{
    vprof_fail(error, VPROF_ERROR_INPUT,
               _("There is no disassembly, because VProf was built without capstone."));
    return NULL;
}

#endif
