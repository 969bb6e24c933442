/* OpenMP bodies, in a function that is not their neighbour. */
volatile int sink;

__attribute__((noinline, section(".text.apart"))) void relax(int count)
{
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        sink = i;
#pragma omp parallel
    {
#pragma omp task
        sink = count;
    }
}

int main(int argc, char **argv)
{
#pragma omp parallel
    sink = argv[0][0]; /* NOLINT(bugprone-signed-char-misuse): any value will do */
    relax(argc);
    return 0;
}
