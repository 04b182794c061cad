#include "present/render/json_text.h"

#include <math.h>

/* JSON-GLib 1.6 appends ".0" to a number without a point, even after an exponent, as in "2e-08.0".
 * The next double has more digits, and so has a point. */
static void mend_number(JsonNode *node)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double number = json_node_get_double(node);
    g_ascii_dtostr(digits, sizeof digits, number);

    if (!isfinite(number))
        json_node_init_null(node);
    else if (strchr(digits, 'e') != NULL && strchr(digits, '.') == NULL)
        json_node_set_double(node, nextafter(number, 0));
}

static void mend_numbers(JsonNode *root)
{
    g_autoptr(GList) pending = g_list_prepend(NULL, root);

    while (pending != NULL) {
        JsonNode *node = pending->data;
        pending = g_list_delete_link(pending, pending);

        if (JSON_NODE_HOLDS_OBJECT(node))
            pending = g_list_concat(json_object_get_values(json_node_get_object(node)), pending);
        else if (JSON_NODE_HOLDS_ARRAY(node))
            pending = g_list_concat(json_array_get_elements(json_node_get_array(node)), pending);
        else if (json_node_get_value_type(node) == G_TYPE_DOUBLE)
            mend_number(node);
    }
}

char *json_text(JsonNode *root)
{
    mend_numbers(root);
    return json_to_string(root, TRUE);
}
