/* The quick reader of numbers agrees with strtod() to the last bit, or declines. */

#include "import/plain_number.h"
#include "import/vprof/fields.h"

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

/* Any bytes: also numbers that are too long, or that the end cuts off. */
static void test_three_numbers_at_once(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 100000; round++) {
        gsize size = g_rand_int_range(random, 1, 24);
        g_autofree guint8 *bytes = g_malloc(size);
        double continuing = g_rand_double(random);
        for (gsize i = 0; i < size; i++)
            bytes[i] = g_rand_int_range(random, 0, 0x80) | (g_rand_double(random) < continuing)
                                                               << 7;

        Fields singly = {bytes, bytes + size};
        Fields at_once = singly;
        NumberTriple numbers = fields_triple(&at_once);
        g_assert_cmpuint(numbers.first, ==, fields_number(&singly));
        g_assert_cmpuint(numbers.second, ==, fields_number(&singly));
        g_assert_cmpuint(numbers.third, ==, fields_number(&singly));
        g_assert_true(at_once.next == singly.next && at_once.failed == singly.failed);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/numbers/equals-strtod", test_equals_strtod);
    g_test_add_func("/numbers/triple", test_three_numbers_at_once);
    return g_test_run();
}
