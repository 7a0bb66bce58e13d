/* OpenSSL's ladder on K-283. */
#include "ladder_task.h"
#include "subject.h"

static ladder_task task;

int subject_set_up(const char *function, const int *modulus)
{
    (void)function;
    (void)modulus;
    task = new_ladder_task();
    return 1;
}

void subject_run(long times)
{
    while (times-- > 0) {
        run_ladder(task);
    }
}
