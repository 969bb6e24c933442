#pragma once

#include "app/tables/engine/column.h"
#include "app/tables/engine/table.h"

/* What sets one table apart from the others. Texts are not yet translated. */
struct _GmsTableKind {
    const char *id;
    const char *title;
    GmsNeeds needs;                  /* of its tab */
    const GmsColumn *const *columns; /* ends in NULL */

    /* Adds the rows, in a thread. */
    void (*list)(GmsRows *rows);
    /* How well row stands for the selection; 0 if not at all. This and select are NULL
     * where rows have nothing to do with the code. */
    guint (*fit)(const GmsRow *row, const GmsSelection *selection);
    void (*select)(GmsSession *session, const GmsRows *rows, const GmsRow *row);
    /* For Enter and a double click. If NULL, the source of what was selected is shown. */
    void (*activate)(GmsSession *session, const GmsRows *rows, const GmsRow *row);

    gboolean is_tree; /* holders hold holders, and open and close */

    const char *option_title; /* a switch in the menu, or NULL */
    const char *option_key;   /* the setting that holds it, or NULL */

    const char *empty_title;
    const char *empty_hint; /* NULL for a table that is only as tall as its rows */
};
