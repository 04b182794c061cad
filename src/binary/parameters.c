#include "binary/parameters.h"

#include <dwarf.h>

/* NOLINTBEGIN(misc-no-recursion): types nest, and MOST_STEPS bounds it. */

enum {
    MOST_STEPS = 1000, /* The types of a damaged file may go round in a circle. */
};

typedef struct {
    TypeNamer name_type;
    gconstpointer data;
    guint steps;
} Printer;

static void append_list(Printer *printer, GString *text, Dwarf_Die *function);

/* NULL is void. `die` may be `result`. */
static Dwarf_Die *referred_type(Dwarf_Die *die, unsigned name, Dwarf_Die *result)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), result);
}

static gboolean is_qualifier(int tag)
{
    return tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type;
}

static gboolean is_class_or_enumeration(int tag)
{
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type;
}

/* In "typedef struct {...} Point" it is the type's only name. */
static gboolean is_naming_typedef(Dwarf_Die *type)
{
    Dwarf_Die target;
    return referred_type(type, DW_AT_type, &target) != NULL &&
           is_class_or_enumeration(dwarf_tag(&target)) && dwarf_diename(&target) == NULL;
}

/* The qualifiers of a parameter itself are no part of a function's type. */
static Dwarf_Die *without_qualifiers(Printer *printer, Dwarf_Die *type)
{
    while (type != NULL && printer->steps++ < MOST_STEPS &&
           (is_qualifier(dwarf_tag(type)) ||
            (dwarf_tag(type) == DW_TAG_typedef && !is_naming_typedef(type))))
        type = referred_type(type, DW_AT_type, type);
    return type;
}

/* What follows binds more tightly than a pointer does: "double (*)(int)". */
static void enclose(GString *declarator)
{
    if (declarator->len > 0)
        g_string_append_c(g_string_prepend(declarator, " ("), ')');
}

static guint64 element_count(Dwarf_Die *subrange)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    if (dwarf_formudata(dwarf_attr(subrange, DW_AT_upper_bound, &attribute), &number) == 0)
        return number + 1;
    dwarf_formudata(dwarf_attr(subrange, DW_AT_count, &attribute), &number);
    return number;
}

static void add_array(GString *declarator, Dwarf_Die *array)
{
    gboolean is_vector = dwarf_hasattr(array, DW_AT_GNU_vector);
    Dwarf_Die child;
    if (dwarf_child(array, &child) != 0)
        return;

    if (is_vector) {
        g_autofree char *vector =
            g_strdup_printf(" __vector(%" G_GUINT64_FORMAT ")", element_count(&child));
        g_string_prepend(declarator, vector);
        return;
    }
    enclose(declarator);
    g_string_append_c(declarator, ' ');
    do {
        g_string_append_printf(declarator, "[%" G_GUINT64_FORMAT "]", element_count(&child));
    } while (dwarf_siblingof(&child, &child) == 0);
}

static void add_member_pointer(const Printer *printer, GString *declarator, Dwarf_Die *pointer)
{
    Dwarf_Die owner;
    if (referred_type(pointer, DW_AT_containing_type, &owner) == NULL)
        return;

    g_autofree char *name = printer->name_type(&owner, printer->data);
    g_autofree char *scope = g_strdup_printf(" %s::*", name);
    g_string_prepend(declarator, scope);
}

/* FALSE if the type is not made from another. */
static gboolean add_to_declarator(Printer *printer, GString *declarator, Dwarf_Die *type)
{
    static const struct {
        int tag;
        const char *text;
    } marks[] = {
        {DW_TAG_pointer_type, "*"},           {DW_TAG_reference_type, "&"},
        {DW_TAG_rvalue_reference_type, "&&"}, {DW_TAG_const_type, " const"},
        {DW_TAG_volatile_type, " volatile"},  {DW_TAG_restrict_type, " restrict"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (marks[i].tag == dwarf_tag(type)) {
            g_string_prepend(declarator, marks[i].text);
            return TRUE;
        }
    }
    switch (dwarf_tag(type)) {
    case DW_TAG_array_type:
        add_array(declarator, type);
        return TRUE;
    case DW_TAG_subroutine_type:
        enclose(declarator);
        append_list(printer, declarator, type);
        return TRUE;
    case DW_TAG_ptr_to_member_type:
        add_member_pointer(printer, declarator, type);
        return TRUE;
    case DW_TAG_typedef:
        return !is_naming_typedef(type);
    default:
        return FALSE;
    }
}

static void append_type(Printer *printer, GString *text, Dwarf_Die *parameter)
{
    g_autoptr(GString) declarator = g_string_new(NULL);
    Dwarf_Die storage;
    Dwarf_Die *type = without_qualifiers(printer, referred_type(parameter, DW_AT_type, &storage));

    while (type != NULL && printer->steps++ < MOST_STEPS &&
           add_to_declarator(printer, declarator, type))
        type = referred_type(type, DW_AT_type, type);

    g_autofree char *name = type != NULL ? printer->name_type(type, printer->data) : NULL;
    g_string_append_printf(text, "%s%s", name != NULL ? name : "void", declarator->str);
}

static gboolean points_to_constant(Printer *printer, Dwarf_Die *parameter)
{
    Dwarf_Die storage;
    Dwarf_Die *type = without_qualifiers(printer, referred_type(parameter, DW_AT_type, &storage));
    return type != NULL && dwarf_tag(type) == DW_TAG_pointer_type &&
           referred_type(type, DW_AT_type, type) != NULL && dwarf_tag(type) == DW_TAG_const_type;
}

typedef struct {
    GString *text;
    guint count;
    gboolean has_object;
    gboolean is_constant;
} List;

static void append_parameters(Printer *printer, List *list, Dwarf_Die *parent)
{
    Dwarf_Die child;
    if (printer->steps++ >= MOST_STEPS || dwarf_child(parent, &child) != 0)
        return;

    do {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_GNU_formal_parameter_pack) {
            append_parameters(printer, list, &child);
        } else if (tag == DW_TAG_formal_parameter && dwarf_hasattr(&child, DW_AT_artificial)) {
            list->is_constant |= !list->has_object && points_to_constant(printer, &child);
            list->has_object = TRUE;
        } else if (tag == DW_TAG_formal_parameter) {
            g_string_append(list->text, list->count++ > 0 ? ", " : "");
            append_type(printer, list->text, &child);
        } else if (tag == DW_TAG_unspecified_parameters) {
            g_string_append(list->text, list->count++ > 0 ? ", ..." : "...");
        }
    } while (dwarf_siblingof(&child, &child) == 0);
}

static void append_list(Printer *printer, GString *text, Dwarf_Die *function)
{
    List list = {g_string_append_c(text, '(')};
    append_parameters(printer, &list, function);
    g_string_append(text, list.is_constant ? ") const" : ")");
}

/* NOLINTEND(misc-no-recursion) */

char *parameters_describe(Dwarf_Die *function, TypeNamer name_type, gconstpointer data)
{
    /* gcc's words, and then the demangler's. */
    static const char *const spellings[][2] = {
        {"long long unsigned int", "unsigned long long"},
        {"long unsigned int", "unsigned long"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"short int", "short"},
    };
    GString *text = g_string_new(NULL);

    append_list(&(Printer){name_type, data}, text, function);
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(text, spellings[i][0], spellings[i][1], 0);
    return g_string_free(text, FALSE);
}

gboolean parameters_find_class(Dwarf_Die *function, Dwarf_Die *result)
{
    Dwarf_Die *object = referred_type(function, DW_AT_object_pointer, result);
    Printer printer = {0};
    Dwarf_Die *pointer =
        object != NULL ? without_qualifiers(&printer, referred_type(object, DW_AT_type, result))
                       : NULL;
    return pointer != NULL &&
           without_qualifiers(&printer, referred_type(pointer, DW_AT_type, result)) != NULL;
}
