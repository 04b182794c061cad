#include "model/category.h"

#include "model/mpi_names.h"

Category category_of_library(const char *file_name)
{
    /* Before glibc 2.34 its files are named as libm-2.28.so, and libpthread holds read and write.
     */
    static const struct {
        const char *prefix;
        Category category;
    } libraries[] = {
        {"libc.so", CATEGORY_SYSTEM},    {"libc-", CATEGORY_SYSTEM},
        {"libpthread", CATEGORY_SYSTEM}, {"librt-2", CATEGORY_SYSTEM},
        {"libdl-2", CATEGORY_SYSTEM},    {"ld-linux", CATEGORY_SYSTEM},
        {"ld-2", CATEGORY_SYSTEM},       {"libm.so", CATEGORY_LANGUAGE},
        {"libm-2", CATEGORY_LANGUAGE},   {"libstdc++", CATEGORY_LANGUAGE},
        {"libc++", CATEGORY_LANGUAGE},   {"libgfortran", CATEGORY_LANGUAGE},
        {"libgomp", CATEGORY_OPENMP},    {"libomp.", CATEGORY_OPENMP},
        {"libomp-", CATEGORY_OPENMP},    {"libiomp", CATEGORY_OPENMP},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++) {
        if (g_str_has_prefix(file_name, libraries[i].prefix))
            return libraries[i].category;
    }
    return mpi_is_library(file_name) ? CATEGORY_MPI : CATEGORY_LIBRARY;
}

static gboolean is_in_python_package(const char *path)
{
    return strstr(path, "/site-packages/") != NULL || strstr(path, "/dist-packages/") != NULL;
}

Category category_within_python(const char *path, Category otherwise)
{
    /* A package may bring its own OpenMP or Fortran runtime. */
    if (otherwise != CATEGORY_PROGRAM && otherwise != CATEGORY_LIBRARY)
        return otherwise;
    if (strstr(path, "/mpi4py/MPI.") != NULL)
        return CATEGORY_MPI;
    if (is_in_python_package(path))
        return CATEGORY_PACKAGE;

    /* What one build has in lib-dynload, another has built in. */
    gboolean is_interpreter =
        strstr(path, "python") != NULL &&
        g_regex_match_simple("/(lib)?python[0-9.]*[dmt]*(\\.so[0-9.]*)?$|/lib-dynload/", path,
                             G_REGEX_RAW, 0);
    return is_interpreter ? CATEGORY_INTERPRETER : otherwise;
}

Category category_of_script(const char *path)
{
    if (is_in_python_package(path) || g_str_has_prefix(path, "<__array_function__"))
        return CATEGORY_PACKAGE;

    gboolean is_standard =
        g_regex_match_simple("^<frozen |/lib(64)?/python3\\.[0-9]+t?/", path, G_REGEX_RAW, 0);
    return is_standard ? CATEGORY_LANGUAGE : CATEGORY_PROGRAM;
}

Category category_of_function(Category module, const char *name, const char *file)
{
    if (mpi_owns_routine(name, file))
        return CATEGORY_MPI;

    /* Templates and inline functions are compiled into their users. */
    gboolean is_standard = g_str_has_prefix(name, "std::") ||
                           (file != NULL && g_str_has_prefix(file, "/usr/include/"));
    return is_standard && module != CATEGORY_MPI ? CATEGORY_LANGUAGE : module;
}
