/* An ELF program or library, with its separate debug file where there is one. */
#pragma once

#include "model/code.h"

#include <elfutils/libdwfl.h>

typedef struct ObjectFile ObjectFile;

/* The error's message gives the cause alone. */
ObjectFile *object_file_open(const char *path, GError **error);

/* The vDSO of the running kernel, which has no file. */
ObjectFile *object_file_open_own_vdso(GError **error);

void object_file_free(ObjectFile *file);

/* Whether this is the very build that was recorded. */
gboolean object_file_is(const ObjectFile *file, const Module *module);

/* Sets what object_file_is() goes by. */
void object_file_describe(const ObjectFile *file, Strings *strings, Module *module);

/* FALSE if no code is loaded from that offset into the file. */
gboolean object_file_address_of_offset(const ObjectFile *file, guint64 offset, guint64 *address);

/* From the first to the last byte of code. */
AddressRange object_file_text(const ObjectFile *file);

/* What is loaded at these addresses; NULL unless one segment holds it all. */
const guint8 *object_file_bytes(const ObjectFile *file, AddressRange range);

/* As EM_X86_64. */
guint object_file_machine(const ObjectFile *file);

/* NULL without a compilation unit. Adding `bias` to its addresses gives the file's. */
Dwarf *object_file_dwarf(const ObjectFile *file, Dwarf_Addr *bias);

/* Why object_file_dwarf() has given NULL. */
DebugFault object_file_debug_fault(const ObjectFile *file);

gboolean object_file_needs_library(const ObjectFile *file, const char *prefix);

/* NULL if there is no such section. */
Elf_Scn *object_file_section(const ObjectFile *file, const char *name, GElf_Shdr *header);

/* Placed so that its addresses are those in the file. */
Dwfl_Module *object_file_module(const ObjectFile *file);

Elf *object_file_elf(const ObjectFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObjectFile, object_file_free)
