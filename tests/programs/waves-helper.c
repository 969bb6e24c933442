/* Named as Fortran expects, but written in C. */
void from_c_(float *level)
{
    *level *= 2;
}
