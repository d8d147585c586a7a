#pragma once

void upscale(const char *job_path, const char *result_path);
void check_native_calls(void);
void check_fidelityfx_calls(void);
