#include "features/loops/first_lines.h"

#include "model/loops/loops.h"

enum {
    MOST_LINES_SEARCHED = 60,
    TAB_WIDTH = 8,
};

typedef struct {
    Profile *profile;
    GRegex *c_loop;
    GRegex *fortran_loop;
    GRegex *ignored; /* Blank lines, braces, comments and directives. */
    GRegex *directive;
    const RoutineLoops *routine;
} Search;

static const Site *site_of(const Search *search, guint32 index)
{
    return &code_scope(search->profile->code, routine_loop(search->routine, index)->scope)->site;
}

static void move_to_line(const Search *search, guint32 index, guint line)
{
    MachineLoop *loop = routine_loop(search->routine, index);
    Scope scope = *code_scope(search->profile->code, loop->scope);
    scope.site.line = line;
    loop->last_line = MAX(loop->last_line, line);
    loop->scope = code_add_scope(search->profile->code, scope.parent, &scope.site);
}

static gboolean has_inner_loop_at(const Search *search, guint32 index, const Site *site)
{
    for (guint32 other = index + 1; other < search->routine->loops->len; other++) {
        if (routine_loop(search->routine, other)->parent == index &&
            (site == NULL || site_equals(site_of(search, other), site)))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_outer_loop_at(const Search *search, guint32 index, const Site *site)
{
    while ((index = routine_loop(search->routine, index)->parent) != NO_ID) {
        if (site_equals(site_of(search, index), site))
            return TRUE;
    }
    return FALSE;
}

/* Without the source: a version that ends on the same line, and begins earlier, knows better. */
static void follow_other_versions(const Search *search, guint32 index)
{
    const MachineLoop *loop = routine_loop(search->routine, index);

    for (guint32 other = 0; other < search->routine->loops->len; other++) {
        const Site *own = site_of(search, index);
        const Site *theirs = site_of(search, other);
        if (theirs->function == own->function && theirs->file == own->file &&
            theirs->line < own->line &&
            routine_loop(search->routine, other)->parent == loop->parent &&
            routine_loop(search->routine, other)->last_line == loop->last_line &&
            has_inner_loop_at(search, other, NULL) == has_inner_loop_at(search, index, NULL))
            move_to_line(search, index, theirs->line);
    }
}

static guint count_loop_statements(const Search *search, const char *text)
{
    gboolean is_fortran = search->routine->build.language == LANGUAGE_FORTRAN;
    g_autoptr(GMatchInfo) match = NULL;
    guint count = 0;

    g_regex_match(is_fortran ? search->fortran_loop : search->c_loop, text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        count++;
    return count;
}

static guint indentation_of(const char *text)
{
    guint width = 0;
    for (; *text == ' ' || *text == '\t'; text++)
        width = *text == ' ' ? width + 1 : (width / TAB_WIDTH + 1) * TAB_WIDTH;
    return width;
}

/* The nearest loop statement above the site that is indented less; or 0. */
static guint find_enclosing_loop(const Search *search, const SourceFile *source, const Site *site)
{
    guint indentation = indentation_of(source_file_line(source, site->line));

    for (guint line = site->line - 1; line > 0 && site->line - line < MOST_LINES_SEARCHED; line--) {
        const char *text = source_file_line(source, line);
        if (indentation_of(text) >= indentation || g_regex_match(search->ignored, text, 0, NULL))
            continue;
        if (count_loop_statements(search, text) > 0)
            return line;
        indentation = indentation_of(text);
    }
    return 0;
}

/* The loop statement that follows the site's OpenMP directive; 0 if it has none. */
static guint find_loop_of_directive(const Search *search, const SourceFile *source,
                                    const Site *site)
{
    guint line = site->line;
    if (!g_regex_match(search->directive, source_file_line(source, line), 0, NULL))
        return 0;

    for (const char *text; (text = source_file_line(source, ++line)) != NULL;) {
        if (count_loop_statements(search, text) > 0)
            return line;
        if (!g_regex_match(search->ignored, text, 0, NULL) &&
            !g_str_has_suffix(source_file_line(source, line - 1), "\\"))
            break;
    }
    return 0;
}

/* A statement on whole arrays is a loop of its own, and stays where it is. */
static void follow_source(const Search *search, guint32 index, const SourceFile *source)
{
    Site site = *site_of(search, index);
    guint directed = find_loop_of_directive(search, source, &site);
    if (directed > 0) {
        move_to_line(search, index, directed);
        return;
    }

    guint needed = has_inner_loop_at(search, index, &site) ? 2 : 1;
    if (count_loop_statements(search, source_file_line(source, site.line)) >= needed)
        return;

    site.line = find_enclosing_loop(search, source, &site);
    if (site.line > 0 && !has_outer_loop_at(search, index, &site))
        move_to_line(search, index, site.line);
}

static void correct(const Search *search, guint32 index)
{
    const Site *site = site_of(search, index);
    if (site->file == NULL || search->routine->build.language == LANGUAGE_OTHER ||
        code_site_category(search->profile->code, site) == CATEGORY_LANGUAGE)
        return;

    const SourceFile *source = sources_read(search->profile->sources, site->file);
    if (source->state == SOURCE_CURRENT && source_file_line(source, site->line) != NULL)
        follow_source(search, index, source);
    else
        follow_other_versions(search, index);
}

void first_lines_correct(Profile *profile)
{
    if (profile->loops->routines->len == 0)
        return;

    g_autoptr(GRegex) c_loop = g_regex_new("\\b(for|while) *\\(|^\\s*do\\b", 0, 0, NULL);
    g_autoptr(GRegex) fortran_loop =
        g_regex_new("(^|;)[\\s\\d]*(\\w+ *: *)?(do|forall)\\b", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) ignored = g_regex_new("^\\s*($|[{#!*]|/[/*])|^[cC]\\s", 0, 0, NULL);
    g_autoptr(GRegex) directive =
        g_regex_new("^\\s*(#\\s*pragma\\s+|[!c*]\\$)omp\\b", G_REGEX_CASELESS, 0, NULL);
    Search search = {profile, c_loop, fortran_loop, ignored, directive};

    for (guint i = 0; i < profile->loops->routines->len; i++) {
        search.routine = loops_routine(profile->loops, i);
        for (guint32 index = 0; index < search.routine->loops->len; index++)
            correct(&search, index);
    }
}
