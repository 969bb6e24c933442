#include "formats/recording/names.h"

#include <string.h>

char *gms_recording_get_stem(gint64 rank)
{
    return rank < 0 ? g_strdup("run") : g_strdup_printf("rank-%" G_GINT64_FORMAT, rank);
}

gint64 gms_recording_get_gmon_pid(const char *recording_name, const char *gmon_name)
{
    static const char infix[] = GMS_RECORDING_GMON_SUFFIX ".";
    guint64 pid;

    if (!g_str_has_suffix(recording_name, GMS_RECORDING_SUFFIX))
        return -1;

    gsize stem = strlen(recording_name) - strlen(GMS_RECORDING_SUFFIX);
    if (strncmp(recording_name, gmon_name, stem) != 0 ||
        !g_str_has_prefix(gmon_name + stem, infix) ||
        !g_ascii_string_to_unsigned(gmon_name + stem + strlen(infix), 10, 1, G_MAXINT32, &pid,
                                    NULL))
        return -1;
    return pid;
}
