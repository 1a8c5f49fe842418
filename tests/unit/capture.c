// The recorder's plan and log, with this process's memory standing in for a GPU's.
#include "gpu/recorder/capture.h"
#include "gpu/trace/internal.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"

typedef struct {
    struct trace reference;
    struct capture *capture;
    unsigned char *arena;
} Device;

static const uint32_t TWO[] = {2, 1, 1};

static void start(Device *device, const char *records) {
    device->reference = trace_of(records);
    device->capture = capture_start(&device->reference);
    device->arena = allocate(capture_arena_size(device->capture) + 1, 1);
}

static bool copy_buffer(void *arena, size_t offset, const void *buffer, size_t size) {
    memcpy((char *)arena + offset, buffer, size);
    return true;
}

static void end_launch(const Device *device) {
    capture_add_launch(device->capture, TWO, TWO, copy_buffer, device->arena);
}

static struct warpstep_block_log *block_log(const struct warpstep_log *log, size_t block) {
    return (struct warpstep_block_log *)(log->blocks + block * log->block_size);
}

#define DECLARE(array, name, line)                                                                 \
    ((struct warpstep_array){(unsigned long long)(array), name, line, sizeof(array)})

// The first difference from the reference, or "".
static const char *finish(Device *device) {
    struct trace made = capture_to_trace(device->capture, device->arena, 32);
    trace_set_hardware(&made, "none", "none");
    assert_string_equal(refusal_of(text_of_trace(&made)), "");
    char *difference =
        format_text("%s", trace_compare(&device->reference, &made, NULL, NULL).first_difference);
    trace_free(&made);
    capture_free(device->capture);
    trace_free(&device->reference);
    free(device->arena);
    return keep(difference);
}

static const char *run_scan(int last, int barriers, int launches) {
    Device device;
    start(&device, SIMULATOR_HEADER "shared 0 \"tile\" i32 static \"a.cu\" line 3\n"
                                    "shared 1 \"raw\" u8 dynamic \"\" line 0\n"
                                    "launch 1 \"scan\" grid 2 1 1 threads 2 1 1\n"
                                    "block 1 barriers 2\n"
                                    "barrier 1 line 5 shared 0 cells 3 : 1 ? 0\n"
                                    "barrier 1 line 5 shared 1 cells 3 : 7 8 9\n"
                                    "barrier 2 line 5 shared 0 cells 3 : 1 ? 4\n"
                                    "barrier 2 line 5 shared 1 cells 3 : 7 8 9\n"
                                    "buffer 1 \"out\" i16 cells 3 : -1 2 3\n");
    int16_t in[3] = {0}, out[] = {-1, 2, 3};
    capture_add_allocation(device.capture, in, sizeof in);
    capture_add_allocation(device.capture, NULL, 0);
    capture_add_allocation(device.capture, out, sizeof out);

    struct warpstep_log log = capture_next_log(device.capture, device.arena, 3);
    int tile[] = {1, 99, 0};
    block_log(&log, 1)->arrays[0] = DECLARE(tile, 0, 3);
    for (int barrier = 0; barrier < barriers; barrier++) {
        warpstep_copy_arrays(&log, block_log(&log, 1), "\7\10\11", 5);
        tile[2] = last;
    }
    for (int launch = 0; launch < launches; launch++) end_launch(&device);
    assert_int_equal(capture_next_log(device.capture, device.arena, 0).block_count, 0);
    assert_int_equal(capture_used_size(device.capture), capture_arena_size(device.capture));
    return finish(&device);
}

TEST(a_faithful_run_matches) { assert_string_equal(run_scan(4, 2, 1), ""); }

TEST(a_changed_run_differs) {
    assert_contains(run_scan(5, 2, 1), "block 1, barrier 2 (line 5), array tile, cell 2");
    assert_contains(run_scan(4, 100000, 1), "simulator 2 barriers, hardware 100000");
    assert_contains(run_scan(4, 2, 3), "launches: simulator 1, hardware 3");
}

TEST(arrays_of_one_name_are_told_apart) {
    Device device;
    start(&device, SIMULATOR_HEADER "shared 0 \"s\" i32 static \"a.cu\" line 3\n"
                                    "shared 1 \"s\" f32 static \"a.cu\" line 3\n"
                                    "shared 2 \"s\" f64 static \"a.cu\" line 3\n"
                                    "shared 3 \"s\" i32 static \"a.cu\" line 20\n"
                                    "launch 1 \"k\" grid 2 1 1 threads 2 1 1\n"
                                    "block 0 barriers 1\n"
                                    "barrier 1 line 5 shared 0 cells 1 : 1\n"
                                    "barrier 1 line 5 shared 1 cells 1 : 2.5\n"
                                    "barrier 1 line 5 shared 2 cells 1 : 3.5\n"
                                    "barrier 1 line 5 shared 3 cells 1 : 4\n");
    struct warpstep_log log = capture_next_log(device.capture, device.arena, 0);
    int integers[] = {1}, elsewhere[] = {4};
    float floats[] = {2.5F};
    double doubles[] = {3.5};
    struct warpstep_array *arrays = block_log(&log, 0)->arrays;
    arrays[0] = DECLARE(elsewhere, 0, 20);
    arrays[1] = DECLARE(doubles, 0, 3);
    arrays[2] = DECLARE(integers, 0, 3);
    arrays[3] = DECLARE(floats, 0, 3);
    warpstep_copy_arrays(&log, block_log(&log, 0), NULL, 5);
    end_launch(&device);
    assert_string_equal(finish(&device), "");
}

TEST(a_log_that_a_kernel_wrote_over_is_survived) {
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        Device device;
        start(&device, SIMULATOR_HEADER "shared 0 \"s\" i32 static \"a.cu\" line 3\n"
                                        "launch 1 \"k\" grid 2 1 1 threads 2 1 1\n"
                                        "block 0 barriers 1\n"
                                        "barrier 1 line 5 shared 0 cells 1 : -1\n");
        for (size_t i = 0; i < 4096; i += 4)
            device.arena[i + round % 2] = next_random(&seed) % (round + 2);
        end_launch(&device);
        assert_contains(finish(&device), "launch 1 (k), block 0");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faithful_run_matches),
        cmocka_unit_test(a_changed_run_differs),
        cmocka_unit_test(arrays_of_one_name_are_told_apart),
        cmocka_unit_test(a_log_that_a_kernel_wrote_over_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
