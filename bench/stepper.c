// Times the stepper's keys, drawing at 200x60 included, all over a recorded scan of 2^20 threads.
// Fails if a step takes 100 ms or the process 500 MB.
// usage: stepper [SCHEDULE]
#include "tui/stepper.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { PLACES = 60, LIMIT_MS = 100, LIMIT_MB = 500 };

// Processor time, so that a busy machine does not count. A step waits for nothing.
static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double press(Stepper *stepper, int key) {
    double start = now_ms();
    stepper_input(stepper, (Input){.key = key});
    Canvas canvas = canvas_create(200, 60, false);
    stepper_draw(stepper, canvas_area(&canvas));
    canvas_free(&canvas);
    return now_ms() - start;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// From the edges of each launch, then from places picked at random. Returns the slowest.
static double time_key(Stepper *stepper, char key) {
    Recording *recording = stepper_recording(stepper);
    size_t launches = arrlenu(recording->launches);
    uint64_t seed = (uint64_t)key;
    double times[PLACES];
    for (size_t i = 0; i < PLACES; i++) {
        size_t launch = i < 2 * launches ? i / 2 : i % 4 ? 0 : launches - 1;
        uint64_t moves = recording->launches[launch].moves;
        moves = i < 2 * launches ? moves * (i % 2) : next_random(&seed) % moves;
        stepper_go(stepper, position_after(recording, launch, moves));
        times[i] = press(stepper, key);
    }
    qsort(times, PLACES, sizeof times[0], by_size);
    printf("%-4c %8.1f %8.1f\n", key, times[PLACES / 2], times[PLACES - 1]);
    return times[PLACES - 1];
}

int main(int argc, char **argv) {
    canvas_set_locale();
    const char *source = "bench/stepper_scan.cu";
    StepperOptions options = {
        .compile = {.sources = &source, .source_count = 1},
        .record.machine = {.warp_size = 32, .seed = 1, .max_steps = DEFAULT_MAX_STEPS}};
    for (Schedule each = 0; argc > 1 && each < SCHEDULE_COUNT; each++)
        if (strcmp(argv[1], SCHEDULE_NAMES[each]) == 0) options.record.machine.schedule = each;
    char *error = NULL;
    double start = now_ms(), slowest = 0;
    Stepper *stepper = stepper_open(&options, &error);
    if (!stepper) return fputs(error, stderr) != EOF;
    printf("%s schedule: recorded with all checks in %.0f ms\nkey  median ms  worst ms\n",
           SCHEDULE_NAMES[options.record.machine.schedule], now_ms() - start);
    for (const char *key = "sSnN][bBlL"; *key; key++) {
        double worst = time_key(stepper, *key);
        slowest = LARGER(slowest, worst);
    }

    free(stepper_go_to(stepper, "launch=3,done,out[0]"));
    printf("w, back through two million threads: %.0f ms\n", press(stepper, 'w'));
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak memory: %ld MB\n", usage.ru_maxrss / 1024);
    stepper_close(stepper);
    return slowest >= LIMIT_MS || usage.ru_maxrss / 1024 >= LIMIT_MB;
}
