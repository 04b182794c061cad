/* For the wrapper of syscall(), by which older programs reach the same calls. */
#pragma once

int exec_at(int folder, const char *path, char *const arguments[], char *const environment[],
            int flags);
