#include "model/notice.h"

#include <glib/gi18n.h>

#include "base/ids.h"
#include "base/text.h"

static void free_notice(gpointer data)
{
    GmsNotice *notice = data;

    g_free(notice->cause);
    g_free(notice->cure);
    g_free(notice);
}

GPtrArray *gms_notices_new(void)
{
    return g_ptr_array_new_with_free_func(free_notice);
}

GmsNotice *gms_notices_add(GPtrArray *notices, const char *id, GmsNoticeLevel level,
                           const char *cure, const char *cause_format, ...)
{
    GmsNotice *notice = g_new(GmsNotice, 1);
    va_list arguments;

    va_start(arguments, cause_format);
    g_autofree char *cause = g_strdup_vprintf(cause_format, arguments);
    va_end(arguments);

    *notice = (GmsNotice){id, level, gms_text_clean(cause), gms_text_clean(cure), GMS_NONE};
    g_ptr_array_add(notices, notice);
    return notice;
}

void gms_notices_add_skipped(GPtrArray *notices, const GError *problem)
{
    gms_notices_add(notices, "skipped-file", GMS_NOTICE_WARNING,
                    _("The results are those of the other files."),
                    /* Translators: %s is a whole message: a file's name, a colon and the cause. */
                    _("Skipped %s."), problem->message);
}

void gms_notices_extend(GPtrArray *notices, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        const GmsNotice *notice = more->pdata[i];
        gms_notices_add(notices, notice->id, notice->level, notice->cure, "%s", notice->cause)
            ->function = notice->function;
    }
}

const GmsNotice *gms_notices_find(const GPtrArray *notices, const char *id)
{
    for (guint i = 0; i < notices->len; i++)
        if (g_str_equal(((const GmsNotice *)notices->pdata[i])->id, id))
            return notices->pdata[i];
    return NULL;
}

char *gms_notice_to_text(const GmsNotice *notice)
{
    return g_strjoin(" ", notice->cause, notice->cure, NULL);
}
