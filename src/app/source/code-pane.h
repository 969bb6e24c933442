#pragma once

#include "app/source/code-notice.h"
#include "app/source/code-view.h"
#include "app/view.h"

/* What the source and assembly views share: a code view or else a status, notices above it, a
 * header for the window to place, and the links between its rows and the selection.
 *
 * Actions: those of code-actions.h, as "code". */
#define GMS_TYPE_CODE_PANE (gms_code_pane_get_type())
G_DECLARE_DERIVABLE_TYPE(GmsCodePane, gms_code_pane, GMS, CODE_PANE, GmsView)

/* What to make a page of. */
typedef struct {
    const char *file;
    gboolean side_by_side;
    guint32 function;
} GmsPageKey;

struct _GmsCodePaneClass {
    GmsViewClass parent_class;

    /* Calls gms_code_pane_show() or gms_code_pane_show_status(). */
    void (*choose_page)(GmsCodePane *self, const GmsSelection *selection);
    /* In a thread. */
    GmsCodePage *(*make_page)(GmsAnalysis *analysis, const char *const *maps,
                              const GmsPageKey *key);
    /* Sets the title and the notices. */
    void (*page_shown)(GmsCodePane *self, const GmsCodePage *page);
    /* The row that stands for the selection, or GMS_NONE. */
    guint32 (*find_row)(GmsCodePane *self, const GmsCodePage *page, const GmsSelection *selection);
};

void gms_code_pane_show(GmsCodePane *self, GmsPageKey key);
void gms_code_pane_show_status(GmsCodePane *self, const char *title, const char *description);
/* Puts control under the text of every status. */
void gms_code_pane_set_status_control(GmsCodePane *self, GtkWidget *control);
/* Chooses the page anew. */
void gms_code_pane_refresh(GmsCodePane *self);
/* NULL while a status is shown, or while the next page is on its way. */
const GmsCodePage *gms_code_pane_get_page(GmsCodePane *self);
/* That of the page's current row, or NULL. */
const GmsNote *gms_code_pane_get_note(GmsCodePane *self);
GmsCodeView *gms_code_pane_get_code(GmsCodePane *self);

void gms_code_pane_set_title(GmsCodePane *self, const char *title, const char *tooltip);
/* For a subclass to set in page_shown. control may be NULL. */
GmsCodeNotice *gms_code_pane_add_notice(GmsCodePane *self, const char *icon, GtkWidget *control);

/* The title and the pane's buttons, for the caller to place. The pane keeps a reference. */
GtkWidget *gms_code_pane_get_header(GmsCodePane *self);
/* Picks the next hot row, or with a negative direction the previous. */
void gms_code_pane_step(GmsCodePane *self, int direction);
/* Opens the bar that finds text in the page. */
void gms_code_pane_find(GmsCodePane *self);
