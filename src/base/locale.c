#include "base/locale.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

void gms_locale_init(void)
{
    const char *folder = g_getenv("GMONSCOPE_LOCALEDIR");

    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, folder ? folder : GMS_LOCALEDIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}
