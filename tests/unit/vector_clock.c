// Maps that share their nodes behave like plain arrays that share nothing.
#include "sim/check/race/vector_clock.h"
#include "tests/support/test.h"

enum { MAPS = 6, KEYS = 40 };

TEST(behaves_like_a_vector_clock) {
    uint64_t random = 7;
    ClockKey keys[KEYS] = {0, 1, UINT64_MAX, (ClockKey)1 << 63};
    for (unsigned k = 4; k < KEYS; k++) keys[k] = next_random(&random) << 6 * (k % 10) << 6 | k;
    VectorClock *maps[MAPS] = {0};
    Time plain[MAPS][KEYS] = {0};
    for (int round = 0; round < 20000; round++) {
        unsigned a = next_random(&random) % MAPS, b = next_random(&random) % MAPS;
        unsigned key = next_random(&random) % KEYS, choice = next_random(&random) % 8;
        Time time = 1 + next_random(&random) % (round + 1);
        if (choice < 2) {
            vclock_clear(&maps[a]);
            memset(plain[a], 0, sizeof plain[a]);
        } else if (choice < 4) {
            vclock_join(&maps[a], maps[b]);
            for (unsigned k = 0; k < KEYS; k++) plain[a][k] = LARGER(plain[a][k], plain[b][k]);
        } else {
            vclock_raise(&maps[a], keys[key], time);
            plain[a][key] = LARGER(plain[a][key], time);
        }
        for (unsigned k = 0; k < KEYS; k++) {
            assert_int_equal(vclock_time(maps[a], keys[k]), plain[a][k]);
            assert_int_equal(vclock_time(maps[b], keys[k]), plain[b][k]);
        }
    }
    for (unsigned a = 0; a < MAPS; a++) vclock_clear(&maps[a]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(behaves_like_a_vector_clock)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
