#pragma once

#include "program/program.h"
#include "report/terminal.h"

/* Aligned columns that fit the terminal. A column whose cells are all empty is left out. */
typedef struct _GmsTable GmsTable;

typedef enum {
    GMS_COLUMN_NUMBER, /* aligned to the right */
    GMS_COLUMN_WORD,   /* aligned to the left, as are the rest */
    GMS_COLUMN_NAME,   /* loses its middle when room is short */
    GMS_COLUMN_CODE,   /* loses its end */
} GmsColumnKind;

typedef struct {
    const char *title; /* untranslated, or NULL */
    GmsColumnKind kind;
    guint spare; /* when room is short the highest is left out first; 0 always stays */
} GmsColumn;

GmsTable *gms_table_new(const GmsTerminal *terminal, const GmsColumn *columns, guint n_columns);
void gms_table_free(GmsTable *table);

/* Each fills the next cell, row after row. text may be NULL. */
void gms_table_add(GmsTable *table, GmsStyle style, const char *text);
void gms_table_add_printf(GmsTable *table, GmsStyle style, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void gms_table_add_in(GmsTable *table, GmsColor color, const char *text);
void gms_table_skip(GmsTable *table, guint cells);
/* A heat bar that is full when value is hottest. */
void gms_table_add_bar(GmsTable *table, double value, double hottest);
/* These are dimmed when 0, and a dash when NAN. */
void gms_table_add_seconds(GmsTable *table, double seconds);
void gms_table_add_percent(GmsTable *table, double fraction);
void gms_table_add_count(GmsTable *table, double count);
/* A count of calls in which 0 means unknown. */
void gms_table_add_calls(GmsTable *table, double calls);
/* "react.c:10"; empty without a file. */
void gms_table_add_place(GmsTable *table, GmsStyle style, GmsPlace place);

void gms_table_print(GmsTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTable, gms_table_free)
