/* Built twice, with two names for NAME. */
#include "work.h"

void NAME(double seconds);

APART void NAME(double seconds)
{
    work(seconds);
}
