#pragma once

#include "model/metric.h"
#include "program/program.h"
#include "report/terminal.h"

/* Aligned columns that fit the terminal. A column whose cells are all empty is left out. */
typedef struct _GmsTextTable GmsTextTable;

typedef enum {
    GMS_TEXT_COLUMN_NUMBER, /* aligned to the right */
    GMS_TEXT_COLUMN_WORD,   /* aligned to the left, as are the rest */
    GMS_TEXT_COLUMN_NAME,   /* loses its middle when room is short */
    GMS_TEXT_COLUMN_CODE,   /* loses its end */
} GmsTextColumnKind;

typedef struct {
    const char *title; /* untranslated, or NULL */
    GmsTextColumnKind kind;
    guint spare; /* when room is short the highest is left out first; 0 always stays */
} GmsTextColumn;

GmsTextTable *gms_text_table_new(const GmsTerminal *terminal, const GmsTextColumn *columns,
                                 guint n_columns);
void gms_text_table_free(GmsTextTable *table);

/* Each fills the next cell, row after row. text may be NULL. */
void gms_text_table_add(GmsTextTable *table, GmsStyle style, const char *text);
void gms_text_table_add_printf(GmsTextTable *table, GmsStyle style, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void gms_text_table_add_in(GmsTextTable *table, GmsColor color, const char *text);
void gms_text_table_skip(GmsTextTable *table, guint cells);
/* A heat bar that is full when value is hottest. */
void gms_text_table_add_bar(GmsTextTable *table, double value, double hottest);
/* These are dimmed when 0, and a dash when NAN. */
void gms_text_table_add_cost(GmsTextTable *table, GmsUnit unit, double cost);
void gms_text_table_add_percent(GmsTextTable *table, double fraction);
void gms_text_table_add_count(GmsTextTable *table, double count);
/* A count of calls in which 0 means unknown. */
void gms_text_table_add_calls(GmsTextTable *table, double calls);
/* "1.5 MiB"; empty when 0 or NAN. */
void gms_text_table_add_size(GmsTextTable *table, double bytes);
/* "react.c:10"; empty without a file. */
void gms_text_table_add_place(GmsTextTable *table, GmsStyle style, GmsPlace place);

void gms_text_table_print(GmsTextTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTextTable, gms_text_table_free)
