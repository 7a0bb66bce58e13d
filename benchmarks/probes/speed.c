/* speed FUNCTION EXPONENT...: times the subject in units, and prints JSON.
 *
 * A shared machine drifts within seconds. So each short sample is divided by the mean of the unit
 * just before and just after it, and the result is the median of those ratios. */
#define _POSIX_C_SOURCE 200809L

#include "subject.h"
#include "timing.h"
#include "unit.h"

enum {
    ROUNDS = 41,
    FEWEST_ROUNDS = 9,
    MOST_TERMS = 16,
};

/* Samples over 0.1 s get only as many rounds as fit in the time that shorter ones may take. */
static int enough(size_t rounds, double elapsed_ns)
{
    return rounds == ROUNDS || (rounds >= FEWEST_ROUNDS && elapsed_ns > ROUNDS * 1e8);
}

static void print_times(int instances)
{
    const long times = etagen_sample_size(subject_run);
    const long unit_times = etagen_sample_size(unit_run);
    const double start = etagen_now_ns();
    double ratios[ROUNDS];
    double samples[ROUNDS];
    size_t rounds = 0;

    for (; !enough(rounds, etagen_now_ns() - start); rounds++) {
        const double before = etagen_sample_ns(unit_run, unit_times);
        const double sample = etagen_sample_ns(subject_run, times) / instances;
        const double after = etagen_sample_ns(unit_run, unit_times);

        ratios[rounds] = sample / ((before + after) / 2);
        samples[rounds] = sample;
    }
    const etagen_time_summary ratio = etagen_summarise(ratios, rounds);
    printf("\"ratio\": %g, \"spread\": %g, \"rounds\": %zu, \"ns\": %g", ratio.median, ratio.spread,
        rounds, etagen_summarise(samples, rounds).median);
}

static void print_product(void)
{
    number product = {{0}};

    subject_product(&product);
    printf("\"product\": \"");
    for (size_t i = NUMBER_BYTES; i-- > 0;) {
        printf("%02x", product.bytes[i]);
    }
    printf("\"");
}

int main(int argc, char **argv)
{
    int modulus[MOST_TERMS + 1];
    const int terms = argc - 2;

    require(terms >= 2 && terms <= MOST_TERMS, "usage: speed FUNCTION EXPONENT...");
    for (int i = 0; i < terms; i++) {
        modulus[i] = (int)strtol(argv[i + 2], NULL, 10);
    }
    modulus[terms] = -1;
    unit_set_up(modulus);
    const int instances = subject_set_up(argv[1], modulus);

    printf("{");
    print_times(instances);
    printf(", ");
    print_product();
    printf("}\n");
    return 0;
}
