#pragma once

#include <gtksourceview/gtksource.h>

#include "app/source/page.h"

/* Shows a page: its text, a gutter with its times, and a tint on its hot rows.
 *
 * Signals: "picked" (the user moved to another row), "follow" (the user asks where the current row
 * leads), "page-shown". */
#define GMS_TYPE_CODE_VIEW (gms_code_view_get_type())
G_DECLARE_FINAL_TYPE(GmsCodeView, gms_code_view, GMS, CODE_VIEW, GtkSourceView)

/* Takes page. A long text goes in a piece at a time, while the last page stays. */
void gms_code_view_show_page(GmsCodeView *self, GmsCodePage *page);
/* Drops a page that is not yet shown. */
void gms_code_view_cancel(GmsCodeView *self);
/* NULL before the first is shown. */
const GmsCodePage *gms_code_view_get_page(GmsCodeView *self);
/* The earlier side of the page that was just shown, or NULL. */
GmsCodePage *gms_code_view_take_before(GmsCodeView *self);

/* GMS_NONE if there is no current row. */
guint32 gms_code_view_get_row(GmsCodeView *self);
/* Makes row, which may be GMS_NONE, the current one and brings it into view. */
void gms_code_view_set_row(GmsCodeView *self, guint32 row);
/* The same, as if the user had done it. */
void gms_code_view_pick_row(GmsCodeView *self, guint32 row);
/* The row at y, counted from the top of the view; GMS_NONE below the last. */
guint32 gms_code_view_row_at(GmsCodeView *self, double y);
void gms_code_view_update_style(GmsCodeView *self);

/* Draws each visible row's background across width, and then calls draw. y counts
 * from the top of the view, and note may be NULL. */
typedef void (*GmsRowFunc)(GtkSnapshot *snapshot, guint32 row, const GmsNote *note,
                           const graphene_rect_t *area, gpointer data);
void gms_code_view_draw_rows(GmsCodeView *self, GtkSnapshot *snapshot, float width, GmsRowFunc draw,
                             gpointer data);
