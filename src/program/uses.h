#pragma once

#include "program/program.h"
#include "program/roles.h"

/* What a function's machine code does with other functions, whether or not that code ever ran. */

typedef enum {
    GMS_USE_CALL,         /* or a jump that ends the function */
    GMS_USE_POINTER_CALL, /* to a place that is not known */
    GMS_USE_IMPORT,       /* a call into a library that needs no stub */
    GMS_USE_ADDRESS,      /* it takes a function's address */
    GMS_USE_DATA,         /* it takes or reads an address outside the code */
} GmsUseKind;

typedef struct {
    GmsUseKind kind;
    guint64 end; /* of the instruction; for a call, where it returns to */
    guint64 target;
    const GmsPiece *piece; /* that is called or taken; NULL for code without a symbol */
} GmsUse;

/* Replaces the contents of an array of GmsUse, in the order of each piece's code. Uses of the
 * function itself and of mcount are left out. */
void gms_program_list_uses(const GmsProgram *program, guint32 function, GArray *uses);
/* The symbol that a call leads to, behind any stub, or NULL. It is not safe to show. */
char *gms_program_use_symbol(const GmsProgram *program, const GmsUse *use);
/* The GmsSymbolRole flags of all that the program defines or imports. */
guint gms_program_get_roles(const GmsProgram *program);

/* A function's address in the program's data. */
typedef struct {
    guint64 slot;
    guint32 function;
    gboolean for_runtime; /* in a list of those that run before or after main */
} GmsStoredAddress;

/* An array of GmsStoredAddress, by slot. */
GArray *gms_program_list_stored_addresses(const GmsProgram *program);
