/* Whose code it is. This is the one place that knows libraries by their names. */
#pragma once

typedef enum {
    CATEGORY_PROGRAM,
    CATEGORY_LIBRARY,   /* Any that is none of those below, so perhaps the user's. */
    CATEGORY_SYSTEM,    /* The C library, the loader, the kernel's vDSO and our collector. */
    CATEGORY_LANGUAGE,  /* The maths library, and those of C++ and Fortran. */
    CATEGORY_GENERATED, /* Outside every file. */
    CATEGORY_MPI,
    CATEGORY_OPENMP,
    CATEGORY_INTERPRETER, /* Python's own machine code. Its standard scripts are the language's. */
    CATEGORY_PACKAGE,     /* Installed into Python, as a script or as machine code. */
} Category;

Category category_of_library(const char *file_name);

/* For machine code that would otherwise have that category: it may be a part of Python. */
Category category_within_python(const char *path, Category otherwise);
Category category_of_script(const char *path);

/* For a function in a module of that category, at a line of `file`, which may be NULL. */
Category category_of_function(Category module, const char *name, const char *file);
