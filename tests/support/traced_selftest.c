/* Runs a bundle's self-test, whose main is renamed, in the copies that runtime/x86_tracing.h makes.
 */
#include "x86_tracing.h"

#include <stdio.h>
#include <stdlib.h>

int selftest(void);

static int status = 1;

void giveUp(const char *reason, const uint8_t *place)
{
    printf("%s at %p\n", reason, (const void *)place);
    exit(2);
}

static void run_selftest(size_t unused)
{
    (void)unused;
    status = selftest();
}

int main(void)
{
    start_copying(1);
    (void)run_traced(run_selftest, 0);
    printf("%llu instructions\n", (unsigned long long)trace.instructions);
    return status;
}
