/* GLib abandons its first table of quarks on purpose, and LeakSanitizer sees too little of that
 * stack to suppress it. So it overlooks what the libraries' constructors allocate. */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));

static void before_libraries_start(void)
{
    if (__lsan_disable)
        __lsan_disable();
}

__attribute__((section(".preinit_array"),
               used)) static void (*const run_first)(void) = before_libraries_start;

int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);

int __wrap_main(int argc, char **argv)
{
    if (__lsan_enable)
        __lsan_enable();
    return __real_main(argc, argv);
}
