#pragma once

#include <adwaita.h>

#include "app/needs.h"

/* A pane of pages under a slim strip of tabs, which has room for the visible page's tools. */
#define GMS_TYPE_TABS (gms_tabs_get_type())
G_DECLARE_FINAL_TYPE(GmsTabs, gms_tabs, GMS, TABS, GtkBox)

GmsTabs *gms_tabs_new(void);
/* tools, which may be NULL or shared between pages, is in the strip while page is visible. */
void gms_tabs_add(GmsTabs *self, const char *name, const char *title, GmsNeeds needs,
                  GtkWidget *page, GtkWidget *tools);
/* Offers the tabs whose needs analysis meets, and hides the others. */
void gms_tabs_offer(GmsTabs *self, const GmsAnalysis *analysis);
/* FALSE if no such tab is offered. */
gboolean gms_tabs_show(GmsTabs *self, const char *name);
GtkStack *gms_tabs_get_stack(GmsTabs *self);
