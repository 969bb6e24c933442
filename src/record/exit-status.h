#pragma once

/* The recorder's own exit statuses, which are those of env. */
enum { GMS_EXIT_RECORDER_FAILED = 125, GMS_EXIT_CANNOT_RUN = 126, GMS_EXIT_NOT_FOUND = 127 };
