#include "formats/job/core-file.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsCoreFile) file = gms_core_file_parse("input", data, size, &error);

    g_assert_true((file == NULL) != (error == NULL));
    for (guint i = 0; file && i < file->threads->len; i++) {
        const GmsCoreThread *thread = &g_array_index(file->threads, GmsCoreThread, i);

        g_assert_cmpuint(thread->n_addresses, >, 0);
        g_assert_cmpuint(thread->first_address + thread->n_addresses, <=, file->addresses->len);
        g_assert_true(g_str_is_ascii(thread->signal_name));
    }
    return 0;
}
