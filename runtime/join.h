/* Lets several units of C or OpenCL C stand in one file. */
#ifndef PT_JOIN_H
#define PT_JOIN_H

#include "error.h"

/* `unit` with `prefix` in front of every name that it defines at file scope: macros, functions,
 * types, tags, enumerators and objects. So variants are written with plain names.
 * Names that start with pt_ are shared between units, and stay.
 *
 * It reads tokens and does not expand macros. A unit must therefore spell out what it declares,
 * and must not give a member of its own structs a name that it also has at file scope. */
char *pt_prefix_names(const char *unit, const char *prefix, pt_error *error);

#endif
