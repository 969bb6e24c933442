static volatile double sink;

__attribute__((noinline)) static void sweep(int count)
{
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        sink += i;
}

int main(void)
{
    for (int i = 0; i < 5; i++)
        sweep(1000);
    return 0;
}
