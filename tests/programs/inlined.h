#pragma once

extern volatile int sink;

static inline __attribute__((always_inline)) int innermost(int value)
{
    if (__builtin_expect(value == 77, 0))
        sink = sink * value;
    return sink + value;
}

static inline __attribute__((always_inline)) int middle(int value)
{
    sink = value;
    return innermost(value) ^ innermost(value + 1);
}
