#pragma once

#include <glib.h>

/* How to get from a frame to its caller's: one row of DWARF's call frame information. The CFA
 * (canonical frame address) is the caller's stack pointer. */

typedef enum {
    GMS_RULE_UNDEFINED,
    GMS_RULE_REGISTER,      /* the value of register `base`, plus offset */
    GMS_RULE_CFA,           /* the CFA plus offset */
    GMS_RULE_AT_CFA,        /* the word in memory at the CFA plus offset */
    GMS_RULE_EXPRESSION,    /* the value of the expression */
    GMS_RULE_AT_EXPRESSION, /* the word in memory there */
} GmsRuleKind;

typedef struct {
    guint8 kind;   /* a GmsRuleKind */
    guint8 number; /* of the register that this restores */
    guint16 base;
    guint32 expression_size;
    union {
        guint64 offset; /* a negative one wraps around */
        const guint8 *expression;
    };
} GmsRegisterRule;

typedef struct {
    GmsRegisterRule cfa;
    const GmsRegisterRule *changed; /* all other registers keep their values */
    guint8 n_changed;
    guint8 return_register;
    gboolean is_outermost;
    gboolean is_signal_frame; /* the caller was interrupted, so its pc is not a return address */
} GmsFrameRule;
