#include "program/suffix.h"

#include <string.h>

typedef struct {
    const char *text; /* a final * stands for any ending */
    GmsRole role;
} Word;

static const Word words[] = {
    {"lto_priv", GMS_ROLE_WHOLE},    {"llvm", GMS_ROLE_WHOLE},       {"__uniq", GMS_ROLE_WHOLE},
    {"isra", GMS_ROLE_COPY},         {"constprop", GMS_ROLE_COPY},   {"clone", GMS_ROLE_COPY},
    {"localalias", GMS_ROLE_COPY},   {"specialized", GMS_ROLE_COPY}, {"argprom", GMS_ROLE_COPY},
    {"argelim", GMS_ROLE_COPY},      {"simdclone", GMS_ROLE_COPY},   {"default", GMS_ROLE_COPY},
    {"arch_*", GMS_ROLE_COPY},       {"avx*", GMS_ROLE_COPY},        {"sse*", GMS_ROLE_COPY},
    {"fma", GMS_ROLE_COPY},          {"part", GMS_ROLE_PART},        {"resolver", GMS_ROLE_PART},
    {"_omp_cpyfn", GMS_ROLE_OPENMP}, {"_omp_fn", GMS_ROLE_OPENMP},   {"_loopfn", GMS_ROLE_OPENMP},
    {"omp_*", GMS_ROLE_OPENMP},      {"_debug__", GMS_ROLE_OPENMP},  {"extracted", GMS_ROLE_OPENMP},
    {"cold", GMS_ROLE_COLD},         {"__part", GMS_ROLE_COLD},      {"eh", GMS_ROLE_COLD},
};

static const Word *find_word(const char *text, gsize length)
{
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize fixed = strcspn(words[i].text, "*");
        if ((words[i].text[fixed] ? length >= fixed : length == fixed) &&
            memcmp(text, words[i].text, fixed) == 0)
            return &words[i];
    }
    return NULL;
}

static GmsSuffix without_suffix(gsize length)
{
    return (GmsSuffix){length, length, length, GMS_ROLE_WHOLE, FALSE};
}

GmsSuffix gms_suffix_parse(const char *symbol)
{
    gsize at = strcspn(symbol, ".");
    GmsSuffix suffix = without_suffix(at);

    while (symbol[at]) {
        const char *text = symbol + at + 1;
        gsize length = strcspn(text, "."), end = at + 1 + length;
        gboolean is_number = strspn(text, "0123456789") == length;
        const Word *word = is_number ? NULL : find_word(text, length);

        if (!word && !is_number) {
            /* The dot is part of the name, as in Go and in Fortran's submodules. */
            suffix = without_suffix(end);
        } else if (word && word->role != GMS_ROLE_WHOLE) {
            suffix.parent = at;
            suffix.role = MAX(suffix.role, word->role);
            suffix.is_openmp |= word->role == GMS_ROLE_OPENMP;
        } else if (suffix.role == GMS_ROLE_WHOLE) {
            suffix.stem = suffix.parent = end;
        }
        at = end;
    }
    return suffix.base > 0 || suffix.is_openmp ? suffix : without_suffix(at);
}
