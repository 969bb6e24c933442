#include "cli/meter.h"

#include <pthread.h>
#include <unistd.h>

#include "report/terminal.h"

#define QUIET_MICROSECONDS 400000
#define REDRAW_MICROSECONDS 100000
#define WIPE_LINE "\r\033[K"

static struct {
    pthread_mutex_t lock;
    gboolean wanted, drawn;
    gint64 next_time;
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void draw(const char *stage, double fraction)
{
    GmsTerminal terminal = gms_terminal_for(stderr, GMS_COLOR_AUTO, 0);
    g_autofree char *text = g_strdup_printf("%3.0f%% %s", 100 * CLAMP(fraction, 0, 1), stage);
    g_autofree char *prepared = gms_terminal_prepare(&terminal, text);
    g_autofree char *fitted = gms_terminal_shorten(&terminal, prepared, terminal.width - 1, TRUE);

    fputs(WIPE_LINE, stderr);
    gms_terminal_write(&terminal, GMS_STYLE_DIM, fitted);
    fflush(stderr);
    line.drawn = TRUE;
}

static void on_progress(const char *stage, double fraction, gpointer data)
{
    if (pthread_mutex_trylock(&line.lock) != 0)
        return;
    if (line.wanted && g_get_monotonic_time() >= line.next_time) {
        draw(stage, fraction);
        line.next_time = g_get_monotonic_time() + REDRAW_MICROSECONDS;
    }
    pthread_mutex_unlock(&line.lock);
}

const GmsProgress *gms_meter_start(void)
{
    static const GmsProgress progress = {.func = on_progress};

    line.wanted = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    line.next_time = g_get_monotonic_time() + QUIET_MICROSECONDS;
    return &progress;
}

void gms_meter_hide(void)
{
    pthread_mutex_lock(&line.lock);
    if (line.drawn) {
        fputs(WIPE_LINE, stderr);
        fflush(stderr);
    }
    line.wanted = line.drawn = FALSE;
    pthread_mutex_unlock(&line.lock);
}
