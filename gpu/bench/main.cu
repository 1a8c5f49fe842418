// make bench-gpu: checks every rung, then times it beside a copy and, under nvcc, beside CUB.
#ifdef __NVCC__
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#endif

#include "persistence.cuh"
#include "roofline.cuh"

constexpr int SMALLEST_POWER = 12, LARGEST_POWER = 28;
// The slowest ways of handing out jobs take seconds beyond this size.
constexpr int LARGEST_JOBS_POWER = 24;
constexpr int BAR_OF_THE_COPY = 25;

// Around the edges of a quad, the halo, each tile and each level of sums.
constexpr int ODD_SIZES[] = {1,    2,    3,    4,    5,     9,     255,   256,     257,     1023,
                             1029, 4095, 4097, 8193, 16383, 16385, 65537, 1000003, 16777219};

// A ladder and the library's kernel for the same subject, if there is one.
struct Contest {
    Ladder ladder;
    std::vector<Rung> library;
};

#ifdef __NVCC__
// CUB's temporary storage is allocated outside the timed work, as ours is.
constexpr size_t CUB_STORAGE_BYTES = 16 << 20;

static void *cub_storage() {
    static void *const storage = device_zeros<char>(CUB_STORAGE_BYTES);
    return storage;
}

static void cub_scan(Problem &problem) {
    size_t bytes = CUB_STORAGE_BYTES;
    MUST(cub::DeviceScan::InclusiveSum(cub_storage(), bytes, problem.in, problem.out, problem.n,
                                       problem.stream));
}

static void cub_reduce(Problem &problem) {
    size_t bytes = CUB_STORAGE_BYTES;
    MUST(cub::DeviceReduce::Sum(cub_storage(), bytes, problem.in, problem.out, problem.n,
                                problem.stream));
}
#endif

static std::vector<Contest> contests() {
    Contest scan = {scan_ladder(), {}}, reduction = {reduction_ladder(), {}};
#ifdef __NVCC__
    scan.library = {{"CUB InclusiveSum", cub_scan}};
    reduction.library = {{"CUB Sum", cub_reduce}};
#endif
    return {scan, {convolution_ladder(), {}}, reduction};
}

static std::vector<int> parse_powers(int argc, char **argv) {
    std::vector<int> powers;
    for (int i = 1; i < argc; i++) {
        char *end;
        long power = strtol(argv[i], &end, 10);
        if (*end || power < SMALLEST_POWER || power > LARGEST_POWER) {
            fprintf(stderr, "error: \"%s\" is not a power from %d to %d (24 means 2^24 values)\n",
                    argv[i], SMALLEST_POWER, LARGEST_POWER);
            exit(2);
        }
        powers.push_back(power);
    }
    if (powers.empty()) return {20, 24, 28};
    std::sort(powers.begin(), powers.end());
    return powers;
}

static Chip announce_chip() {
    int devices = 0;
    cudaError_t status = cudaGetDeviceCount(&devices);
    if (status != cudaSuccess || devices == 0) {
        fprintf(stderr, "error: the benchmark needs a GPU and found none (%s)\n",
                cudaGetErrorString(status));
        exit(1);
    }
    cudaDeviceProp device;
    int runtime;
    MUST(cudaGetDeviceProperties(&device, 0));
    MUST(cudaRuntimeGetVersion(&runtime));
    printf("%s, %d multiprocessors, runtime %d\n", device.name, device.multiProcessorCount,
           runtime);
    return {device.multiProcessorCount, device.maxThreadsPerMultiProcessor};
}

static void check_odd_sizes(Chip chip) {
    for (int n : ODD_SIZES) {
        Problem problem(chip, n);
        for (const Contest &contest : contests()) check_ladder(contest.ladder, problem);
        check_ladder(jobs_ladder(), problem);
    }
    printf("Every rung is right in every cell at %zu sizes from 1 to %d.\n", std::size(ODD_SIZES),
           std::end(ODD_SIZES)[-1]);
}

// The second check is of the last timed run, which found whatever state earlier runs left behind.
static double check_and_time(DeviceTimer &timer, const Ladder &ladder, const Rung &rung,
                             Problem &problem, int count) {
    check_rung(ladder, rung, problem, count);
    problem.poison_output();
    double time = timer.microseconds(problem.stream, [&] { rung.run(problem); });
    problem.require_output(count, ladder.subject, rung.name);
    return time;
}

static void print_bar(const char *name, double time, double bandwidth, double copy_bandwidth,
                      double library_time) {
    double share = bandwidth / copy_bandwidth;
    printf("  %-24s %8.1f %5.0f %5.1f%% ", name, time, bandwidth, 100 * share);
    if (library_time > 0)
        printf("%5.2fx", library_time / time);
    else
        printf("%6s", "");
    printf(" %s\n", std::string(lround(share * BAR_OF_THE_COPY), '#').c_str());
}

static RooflinePoint point_for(const Ladder &ladder, const Rung &rung, int n, double time) {
    return {std::string(ladder.subject) + ": " + rung.name,
            static_cast<double>(ladder.operations_per_value) / ladder.bytes_per_value,
            gigabytes_per_second(static_cast<double>(ladder.bytes_per_value) * n, time)};
}

// Prints a bar for each rung, and puts the first and the last on the roofline.
static void report_contest(DeviceTimer &timer, const Contest &contest, Problem &problem,
                           Roofline &roofline) {
    const Ladder &ladder = contest.ladder;
    int count = ladder.reference(problem);
    double library_time = 0;
    printf(" %s\n", ladder.subject);
    auto report = [&](const Rung &rung) {
        double time = check_and_time(timer, ladder, rung, problem, count);
        RooflinePoint point = point_for(ladder, rung, problem.n, time);
        print_bar(rung.name, time, point.gigabytes_per_second, roofline.memory_limit, library_time);
        if (&rung == &ladder.rungs.front() || &rung == &ladder.rungs.back())
            roofline.points.push_back(point);
        return time;
    };
    for (const Rung &rung : contest.library) library_time = report(rung);
    for (const Rung &rung : ladder.rungs) report(rung);
}

static Roofline report_ladders(DeviceTimer &timer, Problem &problem) {
    size_t bytes = Problem::bytes(problem.n);
    double time = timer.microseconds(problem.stream, [&] {
        MUST(cudaMemcpyAsync(problem.out, problem.in, bytes, cudaMemcpyDeviceToDevice,
                             problem.stream));
    });
    Roofline roofline = {gigabytes_per_second(2.0 * bytes, time), 0, {}};
    print_bar("device-to-device copy", time, roofline.memory_limit, roofline.memory_limit, 0);
    for (const Contest &contest : contests()) report_contest(timer, contest, problem, roofline);
    return roofline;
}

static void report_roofline(DeviceTimer &timer, Problem &problem, Roofline roofline) {
    const Ladder jobs = jobs_ladder();
    int count = jobs.reference(problem);
    for (const Rung &rung : jobs.rungs) {
        if (rung.run != launch_all_jobs && rung.run != ticket_each_value &&
            rung.run != ticket_each_job)
            continue;
        double time = check_and_time(timer, jobs, rung, problem, count);
        roofline.points.push_back(point_for(jobs, rung, problem.n, time));
    }
    roofline.arithmetic_limit = measure_gigaoperations_per_second(timer, problem.chip);
    roofline.print();
}

int main(int argc, char **argv) {
    std::vector<int> powers = parse_powers(argc, argv);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    Chip chip = announce_chip();
    check_odd_sizes(chip);

    DeviceTimer timer;
    Roofline roofline = {};
    for (int power : powers) {
        Problem problem(chip, 1 << power);
        printf("\n2^%d values%15s %8s %5s %6s %6s\n", power, "", "us", "GB/s", "copy", "CUB");
        roofline = report_ladders(timer, problem);
    }

    Problem largest(chip, 1 << powers.back());
    report_roofline(timer, largest, roofline);
    Problem jobs(chip, 1 << std::min(powers.back(), LARGEST_JOBS_POWER));
    report_throughput(timer, jobs);
    report_latency(chip);
    report_delay(largest);
}
