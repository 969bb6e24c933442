#include "base/decode.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* No byte of any encoding becomes more than three of UTF-8. */
enum { MOST_GROWTH = 3, MOST_BYTES = G_MAXINT32 / MOST_GROWTH };

GString *gms_decode(const void *data, gsize size)
{
    UErrorCode status = size > MOST_BYTES ? U_INPUT_TOO_LONG_ERROR : U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    GString *text = g_string_new(NULL);

    ucsdet_setText(detector, size > 0 ? data : "", (int32_t)size, &status);
    const UCharsetMatch *match = ucsdet_detect(detector, &status);
    if (match) {
        g_string_set_size(text, size * MOST_GROWTH);
        int32_t length = ucnv_convert("UTF-8", ucsdet_getName(match, &status), text->str,
                                      (int32_t)text->len, data, (int32_t)size, &status);
        g_string_truncate(text, U_SUCCESS(status) ? length : 0);
    }
    ucsdet_close(detector);
    if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
    return text;
}

/* Text may have a stray NUL or two, while a binary format's header is full of them. */
gboolean gms_is_text(const void *data, gsize size)
{
    g_autoptr(GString) start = gms_decode(data, MIN(size, 1024));
    guint zeros = 0;

    for (gsize i = 0; i < start->len; i++)
        zeros += start->str[i] == '\0';
    return start->len > 0 && zeros <= 4;
}
