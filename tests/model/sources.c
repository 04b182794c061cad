/* Source files are found where they have moved to, and never pass for current when they are not. */

#include "support/harness.h"
#include "support/made_up.h"

#define BUILT 1000000000
#define OLDER "touch -d @999999999 "

/* A program that has code from line 2 of `path`. */
static Profile *profile_with_source(const char *path)
{
    Profile *profile = profile_new();
    Code *code = profile->code;
    ModuleId module = code_add_module(code, &(Module){.path = "program", .file_mtime = BUILT});
    FunctionId function = code_add_function(code, &(Function){.name = "f", .module = module});
    code_name_frame(code, code_add_frame(code, module, 1), &(Site){function, path, 2}, 1);
    return profile;
}

static const SourceFile *read_source(const Profile *profile)
{
    return sources_read(profile->sources, code_site(profile->code, 0, 0)->file);
}

static void assert_found(const Profile *profile, SourceState state, const char *second_line)
{
    const SourceFile *file = read_source(profile);
    g_assert_cmpint(file->state, ==, state);
    g_assert_cmpstr(source_file_line(file, 2), ==, second_line);
    g_assert_cmpint(file->problem == NULL, ==, state == SOURCE_CURRENT);
}

static void test_lines_as_the_compiler_counts_them(void)
{
    g_autoptr(Profile) profile = profile_with_source("a.c");
    shell_ok("printf '\\xef\\xbb\\xbfone\\r\\n\\ttwo\\033\\rcaf\\xe9\\n\\nlast' > a.c && " OLDER
             "a.c");

    const SourceFile *file = read_source(profile);
    g_assert_cmpuint(file->lines->len, ==, 5);
    g_assert_cmpstr(source_file_line(file, 1), ==, "one");
    g_assert_cmpstr(source_file_line(file, 2), ==, "\ttwo ");
    g_assert_cmpstr(source_file_line(file, 3), ==, "caf\xef\xbf\xbd");
    g_assert_cmpstr(source_file_line(file, 5), ==, "last");
    g_assert_null(source_file_line(file, 0));
}

static void test_changed_file_is_flagged(void)
{
    g_autoptr(Profile) newer = profile_with_source("newer.c");
    write_file("newer.c", "1\n2\n");
    assert_found(newer, SOURCE_CHANGED, "2");

    g_autoptr(Profile) shorter = profile_with_source("shorter.c");
    shell_ok("echo 1 > shorter.c && " OLDER "shorter.c");
    assert_found(shorter, SOURCE_CHANGED, NULL);
}

static void test_stored_copy_outlives_an_edit(void)
{
    g_autoptr(Profile) profile = profile_with_source("a.c");
    g_autoptr(GBytes) copy = g_bytes_new_static("1\nstored", strlen("1\nstored"));
    write_file("a.c", "1\nedited\n");
    sources_add_stored(profile->sources, "a.c", copy, FALSE);
    assert_found(profile, SOURCE_CURRENT, "stored");
}

static void test_search(void)
{
    shell_ok("for d in new/io new/mesh flat; do mkdir -p $d; printf '1\\n%%s\\n' $d > $d/util.c;"
             " " OLDER "$d/util.c; done; ln -s .. new/loop");
    g_autoptr(Profile) profile = profile_with_source("/gone/mesh/util.c");
    g_autoptr(SourceSearch) search = source_search_new();
    assert_found(profile, SOURCE_MISSING, NULL);

    source_search_add_tree(search, ".");
    sources_set_search(profile->sources, search);
    assert_found(profile, SOURCE_CURRENT, "new/mesh");

    source_search_add_folder(search, "flat");
    source_search_add_prefix(search, "/gone/me", "new/io");
    sources_set_search(profile->sources, search);
    assert_found(profile, SOURCE_CURRENT, "flat");

    source_search_add_prefix(search, "/gone/mesh/", "new/io");
    sources_set_search(profile->sources, search);
    assert_found(profile, SOURCE_CURRENT, "new/io");
}

static void test_namesakes_are_not_guessed_between(void)
{
    shell_ok("mkdir a b && seq 2 > a/util.c && seq 2 > b/util.c && " OLDER "*/util.c");
    g_autoptr(Profile) profile = profile_with_source("/gone/util.c");
    g_autoptr(SourceSearch) search = source_search_new();
    source_search_add_tree(search, ".");
    sources_set_search(profile->sources, search);
    assert_found(profile, SOURCE_CURRENT, "2");

    write_file("b/util.c", "other\ntext\n");
    sources_set_search(profile->sources, search);
    assert_found(profile, SOURCE_MISSING, NULL);
    assert_contains(read_source(profile)->problem, "./a/util.c or ./b/util.c");
}

static void test_path_in_another_encoding(void)
{
    g_autoptr(Profile) profile = profile_with_source("a\xf1o/caf\xe9.c");
    shell_ok("mkdir a\xf1o && seq 2 > a\xf1o/caf\xe9.c && " OLDER "*/*.c");
    assert_found(profile, SOURCE_CURRENT, "2");
}

static void test_what_is_no_source_is_not_read(void)
{
    static const char *const paths[] = {"pipe", "/dev/zero", "huge.c", ".", ""};
    shell_ok("mkfifo pipe && truncate -s 10G huge.c");

    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Profile) profile = profile_with_source(paths[i]);
        assert_found(profile, SOURCE_MISSING, NULL);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/sources/lines", test_lines_as_the_compiler_counts_them);
    test_add("/sources/changed", test_changed_file_is_flagged);
    test_add("/sources/stored", test_stored_copy_outlives_an_edit);
    test_add("/sources/search", test_search);
    test_add("/sources/namesakes", test_namesakes_are_not_guessed_between);
    test_add("/sources/encoding", test_path_in_another_encoding);
    test_add("/sources/no-source", test_what_is_no_source_is_not_read);
    return g_test_run();
}
