/* A program for a small board. tick calls filter; poll and idle call blink. */
volatile unsigned sink;

__attribute__((noinline)) void filter(void)
{
    for (int i = 0; i < 900; i++)
        sink = sink * 3 + i;
}

__attribute__((noinline)) void blink(void)
{
    for (int i = 0; i < 300; i++)
        sink = sink * 5 - i;
}

/* These three are short enough to lie within 64 bytes on Thumb. */
__attribute__((noinline, aligned(64))) void poll(void)
{
    blink();
}

__attribute__((noinline)) void idle(void)
{
    blink();
}

__attribute__((noinline)) void tick(void)
{
    filter();
}

int main(void)
{
    for (;;) {
        tick();
        poll();
        idle();
    }
}
