#pragma once

#include "app/tables/engine/table.h"
#include "gui/harness.h"

/* Reads and works a table through the widgets that are on screen. */

/* Shows a table at the size that the window gives it, and waits for its rows. */
GmsTable *show_table(const GmsTableKind *kind, GmsSession *session);
void wait_for_rows(gpointer table);

/* The text at position under a title. It lasts until the table changes. */
const char *cell_text(gpointer table, guint position, const char *title);
GtkWidget *find_cell(gpointer table, guint position, const char *title);
guint find_row(gpointer table, const char *title, const char *text);
guint count_rows(gpointer table);
gboolean has_column(gpointer table, const char *title);
gboolean scrolls_sideways(gpointer table);
/* GMS_NONE unless exactly one row is selected. */
guint selected_row(gpointer table);

void click_row(gpointer table, guint position);
void activate_row(gpointer table, guint position);
void sort_by(gpointer table, const char *title, gboolean reversed);
void search(gpointer table, const char *text);
void act(gpointer table, const char *action);
/* Returns what the user is told. */
char *export_to(GmsTable *table, const char *path);

void add_engine_tests(void);

#define assert_cell(table, position, title, text)                                                  \
    g_assert_cmpstr(cell_text(table, position, title), ==, text)
