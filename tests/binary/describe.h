/* Names every byte of a program's code, without running it. */
#pragma once

#include "binary/symbolise.h"
#include "model/names.h"

/* A line for each byte of code, as "0x1234 inner a.h:3 < outer a.c:7". */
static inline char *describe(const char *path)
{
    g_autoptr(ObjectFile) file = object_file_open(path, NULL);
    g_autoptr(Names) names = names_new();
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(FrameId));
    Code *code = names->code;
    ModuleId module = code_add_module(code, &(Module){.path = "program"});
    AddressRange range = object_file_text(file);

    for (guint64 address = range.start; address < range.end; address++)
        g_array_append_vals(frames, &(FrameId){code_add_frame(code, module, address)}, 1);
    symbolise_module(code, module, file, frames);

    GString *text = g_string_new(NULL);
    for (FrameId id = 0; id < code->frames->len; id++) {
        g_string_append_printf(text, "%#" G_GINT64_MODIFIER "x", code_frame(code, id)->address);
        for (guint depth = 0; depth < code_site_count(code, id); depth++) {
            const Site *site = code_site(code, id, depth);
            g_string_append_printf(text, "%s %s %s:%u", depth > 0 ? " <" : "",
                                   code_function(code, site->function)->name,
                                   site->file != NULL ? text_base_name(site->file) : "",
                                   site->line);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}
