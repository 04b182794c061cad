#include "import/trace/readers.h"

#include "import/sddf/sddf_vocabulary.h"
#include "model/error.h"

#include <glib/gi18n.h>

#define BINARY_MAGIC "SDDFB"

static const SddfVocabulary *const vocabularies[] = {
    &sddf_own_vocabulary,
    &sddf_pvm_vocabulary,
    &sddf_paragraph_vocabulary,
};

/* For the descriptors that none claims. */
static const SddfVocabulary no_vocabulary;

static gboolean is_binary(const Input *input)
{
    return input->size >= strlen(BINARY_MAGIC) &&
           memcmp(input->bytes, BINARY_MAGIC, strlen(BINARY_MAGIC)) == 0;
}

/* PVM leaves out the line that names the format, and begins with attributes or a descriptor. */
static gboolean recognises(const Input *head)
{
    SddfScanner scanner = sddf_scanner_over(head, NULL);
    if (is_binary(head) || sddf_accept(&scanner, "SDDFA"))
        return TRUE;
    if (sddf_accept(&scanner, "/*"))
        return sddf_accept(&scanner, "*") && sddf_peek(&scanner) == '"';
    if (!sddf_accept(&scanner, "#"))
        return FALSE;

    while (g_ascii_isdigit(sddf_peek(&scanner)))
        scanner.next++;
    return sddf_accept(&scanner, ":") && sddf_peek(&scanner) == '"';
}

static void choose_vocabulary(const SddfParser *parser, gpointer *states)
{
    for (gsize i = 0; i < G_N_ELEMENTS(vocabularies); i++) {
        if (vocabularies[i]->claims(states[i], parser)) {
            parser->descriptor->vocabulary = vocabularies[i];
            return;
        }
    }
    parser->descriptor->vocabulary = &no_vocabulary;
}

static gboolean read_record(const SddfParser *parser, gpointer *states)
{
    if (parser->descriptor->vocabulary == NULL)
        choose_vocabulary(parser, states);

    for (gsize i = 0; i < G_N_ELEMENTS(vocabularies); i++) {
        if (parser->descriptor->vocabulary == vocabularies[i])
            return vocabularies[i]->read(states[i], parser);
    }
    return TRUE;
}

static void explain_lack_of_events(ImportedTrace *imported, guint descriptor_count,
                                   guint record_count)
{
    g_autofree char *descriptors = g_strdup_printf(
        ngettext("%u descriptor", "%u descriptors", descriptor_count), descriptor_count);
    g_autofree char *records =
        g_strdup_printf(ngettext("%u record", "%u records", record_count), record_count);

    imported_trace_stop(
        imported, 0,
        _("this is SDDF, with %s and %s, but it holds no events of PVM, XPVM, ParaGraph "
          "or VProf"),
        descriptors, records);
}

static gboolean read_sddf(const Input *input, Profile *profile, GError **error)
{
    if (is_binary(input))
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("%s: this is binary SDDF, and VProf reads only ASCII SDDF"),
                          input->path);

    g_autoptr(ImportedTrace) imported = imported_trace_new(input, profile);
    g_autoptr(SddfParser) parser = sddf_parser_new(imported);
    gpointer states[G_N_ELEMENTS(vocabularies)];
    for (gsize i = 0; i < G_N_ELEMENTS(vocabularies); i++)
        states[i] = vocabularies[i]->begin(imported);

    guint record_count = 0;
    while (imported_trace_goes_on(imported) && sddf_parser_advance(parser) &&
           read_record(parser, states))
        record_count++;
    for (gsize i = 0; i < G_N_ELEMENTS(vocabularies); i++)
        vocabularies[i]->end(states[i]);

    profile->trace->record_count += record_count;
    if (imported->tasks->len == 0 && profile->trace->lanes->len == imported->lanes_before)
        explain_lack_of_events(imported, parser->descriptor_count, record_count);
    return imported_trace_finish(imported, error);
}

const Format sddf_format = {recognises, read_sddf, .is_foreign = TRUE};
