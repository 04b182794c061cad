#include "apps/vprof/source/source_lookup.h"

#include "features/source/source.h"

static void add_problem(SourceAnswer *answer, const char *text)
{
    g_string_append_printf(answer->problems, answer->problems->len > 0 ? " %s" : "%s", text);
}

static void search_further(Sources *sources, const char *folder)
{
    g_autoptr(SourceSearch) search = source_search_copy(sources_search(sources));
    source_search_add_tree(search, folder);
    sources_set_search(sources, search);
}

static void find_source(const SourceQuestion *question, SourceAnswer *answer)
{
    const Site *site = &answer->site;
    const char *caveat = line_profile_caveat(question->query, site);
    if (caveat != NULL)
        add_problem(answer, caveat);
    if (site->file == NULL)
        return;

    const SourceFile *source = sources_read(question->query->profile->sources, site->file);
    const char *path = source->path != NULL ? source->path : site->file;
    answer->path = text_make_printable(path);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        answer->editable_path = g_strdup(path);
    answer->has_source = source->state != SOURCE_MISSING;
    answer->can_be_found = source->state != SOURCE_CURRENT;
    if (source->problem != NULL) {
        g_autofree char *text =
            g_strdup_printf("%s: %s", text_base_name(answer->path), source->problem);
        add_problem(answer, text);
    }

    const Excerpt *shown = &question->shown;
    if (answer->has_source && (shown->file != site->file || site->line < shown->first_line ||
                               site->line > shown->last_line))
        answer->excerpt = excerpt_new(question->query, site, source);
}

static void find_instructions(const SourceQuestion *question, SourceAnswer *answer)
{
    const Query *query = question->query;
    answer->frame = disassembly_find_frame(query, &answer->site);
    if (answer->frame == NO_ID)
        return;

    const Frame *frame = code_frame(query->code, answer->frame);
    if (frame->routine.end > 0 && frame->module == question->shown_routine.module &&
        frame->routine.end == question->shown_routine.routine.end)
        return;

    g_autoptr(GError) error = NULL;
    answer->disassembly = disassembly_table_new(query, answer->frame, &error);
    if (answer->disassembly == NULL) {
        add_problem(answer, error->message);
        answer->frame = NO_ID;
    }
}

gpointer source_lookup(gpointer input, GError **error)
{
    const SourceQuestion *question = input;
    SourceAnswer *answer = g_new(SourceAnswer, 1);
    *answer = (SourceAnswer){question->site, question->jumps, g_string_new(NULL), .frame = NO_ID};

    if (question->further_folder != NULL)
        search_further(question->query->profile->sources, question->further_folder);
    if (answer->site.file == NULL)
        answer->site = line_profile_hottest(question->query, answer->site.function);

    find_source(question, answer);
    if (question->wants_disassembly || !answer->has_source)
        find_instructions(question, answer);
    return answer;
}

void source_question_free(gpointer question)
{
    g_free(((SourceQuestion *)question)->further_folder);
    g_free(question);
}

void source_answer_free(gpointer data)
{
    g_autofree SourceAnswer *answer = data;
    g_string_free(answer->problems, TRUE);
    g_free(answer->path);
    g_free(answer->editable_path);
    g_clear_pointer(&answer->excerpt, excerpt_free);
    g_clear_pointer(&answer->disassembly, table_free);
}
