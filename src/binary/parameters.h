/* The parameters of a C++ function that has no mangled name, as the demangler would write them.
 * They tell overloads apart, and make an inlined copy agree with one that has a symbol. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* Gives a class or an enumeration its whole name, as "std::mutex", for the caller to free. */
typedef char *(*TypeNamer)(Dwarf_Die *type, gconstpointer data);

/* As "(double const*, int) const". */
char *parameters_describe(Dwarf_Die *function, TypeNamer name_type, gconstpointer data);

/* The class that a member function belongs to. FALSE for any other function. */
gboolean parameters_find_class(Dwarf_Die *function, Dwarf_Die *result);
