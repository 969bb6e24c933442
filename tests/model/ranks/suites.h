#pragma once

void add_advice_tests(void);
void add_diff_tests(void);
void add_noise_tests(void);
void add_spread_tests(void);
