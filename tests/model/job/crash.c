#include "crash.h"

#include "support/support.h"

static const char source[] =
    "#include <execinfo.h>\n"
    "#include <signal.h>\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "static void dump(int signal) {\n"
    "  void *stack[16]; int n = backtrace(stack, 16);\n"
    "  printf(\"***FAULT Encountered unhandled signal 0x%08x (%d) (%s)\\n\", signal, signal,\n"
    "         signal == SIGTERM ? \"SIGTERM\" : \"SIGILL\");\n"
    "  printf(\"While executing instruction at..........%p\\n\", stack[2]);\n"
    "  puts(\"+++STACK\\nFrame Address     Saved Link Reg\");\n"
    "  for (int i = 3; i < n; i++) printf(\"%016x  %016lx\\n\", 256 * i, (long)stack[i]);\n"
    "  puts(\"---STACK\\n---ID\");\n"
    "  exit(0);\n"
    "}\n"
    "volatile int cells;\n"
    "static inline __attribute__((always_inline)) void check(int n) {\n"
    "  cells = n;\n"
    "  if (cells > 1)\n"
    "    __builtin_trap();\n"
    "}\n"
    "void solve(int n) {\n"
    "  cells++;\n"
    "  check(n);\n"
    "  cells++;\n"
    "}\n"
    "void wait_for_others(void) {\n"
    "  raise(SIGTERM);\n"
    "  cells++;\n"
    "}\n"
    "int main(int argc, char **argv) {\n"
    "  signal(SIGILL, dump); signal(SIGTRAP, dump); signal(SIGTERM, dump);\n"
    "  cells++;\n"
    "  solve(argc);\n"
    "  cells++;\n"
    "  wait_for_others();\n"
    "  return cells;\n"
    "}\n";

char *make_crashed_job(guint n_ranks, guint failing_rank)
{
    char *folder = gms_test_make_folder();

    g_free(gms_test_write(folder, "crash.c", source, -1));
    g_autofree char *failing =
        gms_test_run(folder, "cc -g -pg -no-pie crash.c -o crash && ./crash fail");
    g_autofree char *waiting = gms_test_run(folder, "./crash");

    for (guint rank = 0; rank < n_ranks; rank++) {
        g_autofree char *name = g_strdup_printf("cores/core.%u", rank);
        g_autofree char *text = g_strdup_printf("+++ID Rank: %u, TGID: 1\n%s", rank,
                                                rank == failing_rank ? failing : waiting);
        g_free(gms_test_write(folder, name, text, -1));
    }
    return folder;
}
