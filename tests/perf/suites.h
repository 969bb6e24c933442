#pragma once

void add_record_tests(void);
void add_recorded_tests(void);
