/* Prints a line for each format, with the paths of its examples and tabs between them. */

#include "fuzz/examples.h"
#include "import/format_table.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autoptr(GArray) examples = examples_find(argc > 1 ? argv[1] : ".");

    for (guint row = 0; format_in_row(row) != NULL; row++) {
        guint count = 0;
        for (guint i = 0; i < examples->len; i++) {
            const Example *example = &g_array_index(examples, Example, i);
            if (example->format == format_in_row(row))
                printf(count++ > 0 ? "\t%s" : "%s", example->path);
        }
        if (count > 0)
            putchar('\n');
    }
    return EXIT_SUCCESS;
}
