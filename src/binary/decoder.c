#include "binary/decoder.h"

#include "model/error.h"

#include <elf.h>
#include <glib/gi18n.h>

/* x86 is left to Zydis: capstone 4 lacks much of AVX-512, and gets the length of some of it wrong.
 */
static Decoder *(*const libraries[])(guint machine) = {
#ifdef HAVE_ZYDIS
    decoder_zydis_new,
#endif
#ifdef HAVE_CAPSTONE
    decoder_capstone_new,
#endif
    NULL,
};

Decoder *decoder_new(guint machine, GError **error)
{
    for (gsize i = 0; libraries[i] != NULL; i++) {
        Decoder *decoder = libraries[i](machine);
        if (decoder != NULL)
            return decoder;
    }

    if (machine == EM_X86_64 || machine == EM_386 || machine == EM_AARCH64)
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("There is no disassembly, because VProf was built without %s."),
                   machine == EM_AARCH64 ? "capstone" : "Zydis");
    else
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("There is no disassembly, because this is not x86 or ARM64 code."));
    return NULL;
}
