#include "program/vdso.h"

#include <link.h>
#include <sys/auxv.h>

#include "program/object.h"

GBytes *gms_vdso_get_own(char **build_id)
{
    const ElfW(Ehdr) *header = GSIZE_TO_POINTER(getauxval(AT_SYSINFO_EHDR));

    *build_id = NULL;
    if (!header)
        return NULL;

    /* The whole file is mapped, and ends with its section headers. */
    GBytes *image =
        g_bytes_new(header, header->e_shoff + (gsize)header->e_shnum * header->e_shentsize);
    g_autoptr(GmsObject) object = gms_object_new(image, "[vdso]", NULL);
    *build_id = object ? g_strdup(object->info.build_id) : NULL;
    return image;
}
