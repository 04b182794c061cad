/* The quick reader of numbers agrees with strtod() to the last bit, or declines. */

#include "import/plain_number.h"

enum {
    ROUNDS = 100000,
    MOST_DIGITS = 20,
};

static void test_equals_strtod(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < ROUNDS; round++) {
        char text[MOST_DIGITS + 1] = "";
        int length = g_rand_int_range(random, 1, MOST_DIGITS + 1);
        int point = g_rand_int_range(random, 1, MOST_DIGITS);
        for (int i = 0; i < length; i++)
            text[i] = (char)(i == point ? '.' : g_rand_int_range(random, '0', '9' + 1));

        const char *next = text;
        double value = 0;
        gboolean is_taken = plain_number_take(&next, TRUE, &value);
        g_assert_cmpint(is_taken, ==, length <= DBL_DIG);
        g_assert_cmpstr(next, ==, "");
        if (is_taken)
            g_assert_cmpfloat(value, ==, g_ascii_strtod(text, NULL));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/numbers/equals-strtod", test_equals_strtod);
    return g_test_run();
}
