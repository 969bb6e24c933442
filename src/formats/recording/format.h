#pragma once

/* What the writer and the reader of recordings agree on. docs/recording-format.md has the layout.
 * Every release reads the files of all earlier ones, so no number here may change its meaning. */

#define GMS_RECORDING_MAGIC "\x89GMSREC\n"
#define GMS_RECORDING_MAGIC_SIZE 8

/* It rises only for a change that earlier readers would misread. They skip records of an unknown
 * type, and fields after the last that they know, so adding either needs no new version. */
#define GMS_RECORDING_VERSION 1

typedef enum {
    GMS_RECORD_NONE = 0, /* the zeros that a crash can leave at the end of a file */
    GMS_RECORD_RUN = 1,
    GMS_RECORD_MODULE = 2,
    GMS_RECORD_MODULE_IMAGE = 3,
    GMS_RECORD_LOCATIONS = 4,
    GMS_RECORD_STACKS = 5,
    GMS_RECORD_METRIC = 6,
    GMS_RECORD_PROCESS = 7,
    GMS_RECORD_THREAD = 8,
    GMS_RECORD_SAMPLES = 9,
    GMS_RECORD_RESIDENT_SIZES = 10,
    GMS_RECORD_END = 11,
} GmsRecordType;

/* The low bits of a sample's first number say which fields differ from the sample before. */
enum { GMS_SAMPLE_NEW_THREAD = 1, GMS_SAMPLE_NEW_WEIGHT = 2, GMS_SAMPLE_FLAG_BITS = 2 };

/* The low bit of a location's first number says that a name follows. */
enum { GMS_LOCATION_NAMED = 1, GMS_LOCATION_FLAG_BITS = 1 };
