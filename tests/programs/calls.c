/* Needs no C library, so that it links for any architecture. */
volatile int sink;

int imported(int value);

int leaf(int value)
{
    return sink + value;
}

int (*volatile pointer)(int) = leaf;

int call_directly(int value)
{
    return leaf(value) + 1;
}

int call_through_pointer(int value)
{
    return pointer(value) + 1;
}

#ifdef IMPORTS
int call_imported(int value)
{
    return imported(value) + 1;
}
#endif

int start(void)
{
    return call_directly(1) + call_through_pointer(2);
}
