#include "graph/draw/palette.h"

#include <math.h>

#define STOPS 5

/* Each table holds the light theme's colours, then the dark theme's. */
static const guint32 heat_stops[2][STOPS] = {
    {0xf6f4f1, 0xffe6b8, 0xffb870, 0xf5793f, 0xd42f3f},
    {0x34333c, 0x503858, 0x8c3a62, 0xcf4550, 0xff7a45},
};
static const guint32 library_stops[2][STOPS] = {
    {0xf1f5f6, 0xcfe8ea, 0x9ad2d8, 0x55b0bf, 0x1b7f9c},
    {0x2f353b, 0x2c4a56, 0x276878, 0x2793a3, 0x4fcad0},
};
static const guint32 change_stops[2][STOPS] = {
    {0x1f6bc4, 0x9cc6f0, 0xf3f2f0, 0xffbf85, 0xc9480f},
    {0x62aefc, 0x2f5b8c, 0x34333c, 0x8f4f2c, 0xff8f45},
};
static const guint32 series[2][GMS_SERIES_COLORS + 1] = {
    {0xe0583a, 0x3a7fd0, 0xf0b23c, 0x2a9d8a, 0x9061c2, 0x7cc4ea, 0xd983b0, 0xb8b6b3},
    {0xf2704f, 0x5599e6, 0xf2bd55, 0x3db8a2, 0xa981d9, 0x93d1f2, 0xe39ac1, 0x6c6b75},
};

GmsColor gms_color_from_hex(guint32 rgb)
{
    return (GmsColor){(rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0};
}

guint32 gms_color_to_hex(GmsColor color)
{
    return lround(color.red * 255) << 16 | lround(color.green * 255) << 8 |
           lround(color.blue * 255);
}

GmsColor gms_color_mix(GmsColor from, GmsColor to, double amount)
{
    return (GmsColor){from.red + (to.red - from.red) * amount,
                      from.green + (to.green - from.green) * amount,
                      from.blue + (to.blue - from.blue) * amount};
}

static GmsColor along(const guint32 stops[STOPS], double position)
{
    double scaled = position > 0 ? MIN(position, 1) * (STOPS - 1) : 0;
    guint stop = MIN((guint)scaled, STOPS - 2);

    return gms_color_mix(gms_color_from_hex(stops[stop]), gms_color_from_hex(stops[stop + 1]),
                         scaled - stop);
}

double gms_heat(double value, double hottest)
{
    /* Profiles are steep; on a straight scale all but the first would look cold. */
    return value > 0 && hottest > 0 ? pow(MIN(value / hottest, 1), 0.6) : 0;
}

GmsColor gms_heat_color(double heat, gboolean dark)
{
    return along(heat_stops[dark != FALSE], heat);
}

GmsColor gms_library_heat_color(double heat, gboolean dark)
{
    return along(library_stops[dark != FALSE], heat);
}

GmsColor gms_heat_mark_color(double heat, gboolean dark)
{
    return gms_heat_color(MAX(heat, 0.3 + 0.4 * heat), dark);
}

GmsColor gms_change_color(double change, gboolean dark)
{
    return gms_change_scale_color((change + 1) / 2, dark);
}

GmsColor gms_change_scale_color(double position, gboolean dark)
{
    return along(change_stops[dark != FALSE], position);
}

GmsColor gms_series_color(guint index, gboolean dark)
{
    return gms_color_from_hex(series[dark != FALSE][MIN(index, GMS_SERIES_COLORS)]);
}

GmsColor gms_text_color_on(GmsColor fill)
{
    double luminance =
        0.2126 * pow(fill.red, 2.2) + 0.7152 * pow(fill.green, 2.2) + 0.0722 * pow(fill.blue, 2.2);

    /* At this luminance both have the same contrast. */
    return gms_color_from_hex(luminance > 0.2 ? 0x1c1a20 : 0xffffff);
}
