/* Who can read what we write: copies of private sources, and files that replace others. The tests
 * look at modes, since root can read anything. */

#include "model/audience.h"
#include "model/draft.h"
#include "support/json_report.h"
#include "support/mpi.h"

#include <glib/gstdio.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_ACL "system.posix_acl_access"
#define DEFAULT_ACL "system.posix_acl_default"
#define OTHER_ID "12345"

#define assert_mode(path, expected) g_assert_cmphex(mode_of(path), ==, expected)

static mode_t mode_of(const char *path)
{
    GStatBuf status;
    g_assert_no_errno(g_stat(path, &status));
    return status.st_mode & 0777;
}

/* The mode 0755, but for one user, who has `permissions`. FALSE, with the test skipped, where the
 * file system has no ACLs. */
static gboolean set_acl(const char *path, const char *name, guint16 permissions)
{
    const struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[5];
    } acl = {{POSIX_ACL_XATTR_VERSION},
             {{ACL_USER_OBJ, 7},
              {ACL_USER, permissions, getuid()},
              {ACL_GROUP_OBJ, 5},
              {ACL_MASK, 5},
              {ACL_OTHER, 5}}};

    if (setxattr(path, name, &acl, sizeof acl, 0) == 0)
        return TRUE;
    g_test_skip("this file system has no ACLs");
    return FALSE;
}

static gboolean can_change_groups(void)
{
    g_autoptr(Outcome) outcome = shell("touch probe && chgrp " OTHER_ID " probe");
    if (outcome->status != 0)
        g_test_skip("only root can give a file to any group");
    return outcome->status == 0;
}

static void make_original(const char *commands)
{
    shell_ok("rm -rf in out && mkdir -p in/deep out && echo text > in/deep/a.c &&"
             " ln -s ../in/deep/a.c out/link.c && %s",
             commands);
}

/* By way of a link, whose own folder proves nothing. */
static mode_t mode_of_copy(const char *path)
{
    g_autoptr(GPtrArray) originals = g_ptr_array_new();
    g_ptr_array_add(originals, (gpointer) "out/link.c");
    g_assert_true(draft_save(path, DRAFT_USERS_FILE, originals, "text", 4, NULL));
    return mode_of(path);
}

static void test_modes_of_file_and_folders(void)
{
    static const struct {
        const char *commands;
        const char *copy;
        mode_t mode;
    } cases[] = {
        {"true", "out/copy", 0644},
        {"chmod 600 in/deep/a.c", "out/copy", 0600},
        {"chmod 640 in/deep/a.c", "out/copy", 0640},
        {"chmod 604 in/deep/a.c", "out/copy", 0600},
        {"chmod 700 in", "out/copy", 0600},
        {"chmod 744 in/deep", "out/copy", 0600},
        {"chmod 750 in", "out/copy", 0640},
        {"chmod 711 in", "out/copy", 0644},
        {"chmod 700 in", "in/copy", 0644},
        {"chmod 700 in && mkdir -p inner", "inner/copy", 0600},
        {"rm in/deep/a.c", "out/copy", 0600},
        {"touch out/copy && chmod 664 out/copy", "out/copy", 0664},
        {"touch out/copy && chmod 600 in/deep/a.c", "out/copy", 0600},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].commands);
        make_original(cases[i].commands);
        g_assert_cmphex(mode_of_copy(cases[i].copy), ==, cases[i].mode);
    }
}

static void test_groups(void)
{
    if (!can_change_groups())
        return;

    make_original("chmod 640 in/deep/a.c && chgrp " OTHER_ID " in/deep/a.c");
    g_assert_cmphex(mode_of_copy("out/copy"), ==, 0600);
    shell_ok("chgrp " OTHER_ID " out && chmod g+s out");
    g_assert_cmphex(mode_of_copy("out/for-project"), ==, 0640);
    shell_ok("chmod 750 in");
    g_assert_cmphex(mode_of_copy("out/for-two-groups"), ==, 0600);

    make_original("touch out/copy && chmod 660 out/copy && chgrp " OTHER_ID " out/copy");
    g_assert_cmphex(mode_of_copy("out/copy"), ==, 0660);
    shell_ok("test $(stat -c %%g out/copy) = " OTHER_ID);
}

static void test_acls(void)
{
    make_original("true");
    if (!set_acl("in", ACCESS_ACL, 0))
        return;
    g_assert_cmphex(mode_of_copy("out/copy"), ==, 0600);

    /* The group's bits would let in the user that the folder's ACL names. */
    make_original("chmod 640 in/deep/a.c && touch out/old && chmod 640 out/old");
    set_acl("out", DEFAULT_ACL, ACL_READ);
    g_assert_cmphex(mode_of_copy("out/copy"), ==, 0600);
    g_assert_cmphex(mode_of_copy("out/old"), ==, 0640);
    g_assert_null(audience_find_acl("out/old"));

    make_original("touch out/copy");
    set_acl("out/copy", ACCESS_ACL, 0);
    g_assert_cmphex(mode_of_copy("out/copy"), ==, 0755);
    g_assert_cmpstr(audience_find_acl("out/copy"), ==, ACCESS_ACL);
}

static void build_program(void)
{
    shell_ok("mkdir src && echo 'int main(void) { /* SECRET */"
             " for (volatile int i = 0; i < 100000000; i++); }' > src/hot.c &&"
             " gcc -g -o program src/hot.c");
}

static void assert_modes_of_all_copies(mode_t mode)
{
    shell_ok("rm -rf run job.vmon *.svg pages && vmon -o run ./program && mv src hidden &&"
             " grep -q SECRET run/vmon.names && cprof --store-names run &&"
             " cprof-merge -o job.vmon run && cprof --view source --export source.svg job.vmon &&"
             " cprof --view tree --export tree.svg run && mv hidden src && cprof -H pages run &&"
             " mv $(grep -l SECRET pages/*) pages/source");
    assert_mode("run/vmon.names", mode);
    assert_mode("job.vmon", mode);
    assert_mode("source.svg", mode);
    assert_mode("pages/source", mode);
    assert_mode("tree.svg", 0644);
}

static void test_every_copy_of_a_source(void)
{
    build_program();
    assert_modes_of_all_copies(0644);
    shell_ok("chmod 700 src");
    assert_modes_of_all_copies(0600);

    shell_ok("env ASAN_OPTIONS=detect_leaks=0 " MPIRUN " cprof-merge -o together.vmon run");
    assert_mode("together.vmon", 0600);
}

static void test_file_that_only_a_line_directive_names(void)
{
    shell_ok("echo SECRET > notes && chmod 600 notes && echo '#line 1 \"notes\"\n"
             "int main(void) { for (volatile int i = 0; i < 100000000; i++); }' > a.c &&"
             " gcc -g a.c && vmon -o run ./a.out && grep -q SECRET run/vmon.names");
    assert_mode("run/vmon.names", 0600);
}

static void test_closing_line_tells_of_sources(void)
{
    build_program();
    shell_ok("vmon -o run ./program 2>&1 | tail -n 1 | grep '1 source file (--no-names leaves'");
    shell_ok("PMI_JOBID=1 PMI_RANK=1 vmon -o rank ./program 2>&1 | grep '1 source file'");

    g_autofree char *without = shell_output(
        "vmon --no-names -o bare ./program 2>&1 && rm -r src && vmon -o lost ./program 2>&1");
    g_assert_null(strstr(without, "source"));
}

static void test_merging_adds_no_source(void)
{
    build_program();
    shell_ok("vmon --no-names -o run ./program &&"
             " cprof-merge -o job.vmon run 2>&1 | grep 'without its sources' &&"
             " ! grep SECRET job.vmon && rm program && cprof --format folded job.vmon | grep main");
}

static void test_replaced_files_keep_their_mode(void)
{
    static const WrongCall exports[] = {{"--export final.pdf run", 1, "write-protected"}};
    static const WrongCall merges[] = {{"-o job.vmon run", 1, "write-protected"}};

    shell_ok("vmon --no-names -o run true && touch private.png shared.svg job.vmon &&"
             " chmod 600 private.png job.vmon && chmod 664 shared.svg &&"
             " cprof --export private.png run && cprof --export shared.svg run &&"
             " cprof-merge -o job.vmon run && test -s private.png -a -s shared.svg -a -s job.vmon");
    assert_mode("private.png", 0600);
    assert_mode("shared.svg", 0664);
    assert_mode("job.vmon", 0600);

    shell_ok("echo final > final.pdf && chmod 444 final.pdf job.vmon");
    assert_wrong_calls("cprof", exports, G_N_ELEMENTS(exports));
    assert_wrong_calls("cprof-merge", merges, G_N_ELEMENTS(merges));
    shell_ok("test \"$(cat final.pdf*)\" = final");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    umask(022);
    test_add("/access/modes", test_modes_of_file_and_folders);
    test_add("/access/groups", test_groups);
    test_add("/access/acls", test_acls);
    test_add("/access/every-copy", test_every_copy_of_a_source);
    test_add("/access/line-directive", test_file_that_only_a_line_directive_names);
    test_add("/access/closing-line", test_closing_line_tells_of_sources);
    test_add("/access/merging-adds-no-source", test_merging_adds_no_source);
    test_add("/access/replaced-files", test_replaced_files_keep_their_mode);
    return g_test_run();
}
