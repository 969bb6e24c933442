#pragma once

void add_job_tests(void);
void add_loading_tests(void);
void add_property_tests(void);
void add_thread_tests(void);
