#pragma once

#include <adwaita.h>

/* A sortable table of numbers, each row under a name. Activating a row that stands for a rank
 * activates "ranks.choose". */
#define GMS_TYPE_NUMBER_TABLE (gms_number_table_get_type())
G_DECLARE_FINAL_TYPE(GmsNumberTable, gms_number_table, GMS, NUMBER_TABLE, AdwBin)

/* Never gets NAN, which is shown as a dash. detail is the column's. */
typedef char *(*GmsNumberFormat)(double value, guint detail);

/* For screen readers. Call it once. */
void gms_number_table_set_name(GmsNumberTable *self, const char *name);
/* Removes all rows and columns. names_title heads the names, and unknown explains a dash. */
void gms_number_table_reset(GmsNumberTable *self, const char *names_title, const char *unknown);
/* tooltip may be NULL. Add all columns before any rows. */
void gms_number_table_add_column(GmsNumberTable *self, const char *title, const char *tooltip,
                                 GmsNumberFormat format, guint detail);

/* A row for set_rows, with a copy of values. index is its rank's, or GMS_NONE. */
GObject *gms_number_row_new(const char *name, guint32 index, const double *values, guint count);
/* Replaces the rows, keeping the sort. */
void gms_number_table_set_rows(GmsNumberTable *self, GPtrArray *rows);
/* Marks the row of the rank at index, or none. */
void gms_number_table_select(GmsNumberTable *self, guint32 index);

char *gms_number_format_seconds(double seconds, guint detail);
char *gms_number_format_count(double count, guint detail);
char *gms_number_format_bytes(double bytes, guint detail);
