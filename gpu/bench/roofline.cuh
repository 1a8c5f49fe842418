// A roofline in text: the measured limits of memory and of arithmetic, and kernels under them.
#pragma once

#include <cmath>
#include <string>

#include "timing.cuh"

struct RooflinePoint {
    std::string name;
    double operations_per_byte;
    double gigabytes_per_second;

    double gigaoperations_per_second() const { return operations_per_byte * gigabytes_per_second; }
};

constexpr int CHAINS = 8;
constexpr int CHAIN_STEPS = 4096;

// Independent chains of multiply-adds, so that no instruction waits for the one before it.
__global__ void multiply_add(unsigned *out, unsigned addend) {
    unsigned chains[CHAINS];
    for (int i = 0; i < CHAINS; i++) chains[i] = threadIdx.x + i;
#pragma unroll 16
    for (int step = 0; step < CHAIN_STEPS; step++)
        for (unsigned &chain : chains) chain = chain * chain + addend;
    unsigned sum = 0;
    for (unsigned chain : chains) sum += chain;
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

inline double measure_gigaoperations_per_second(DeviceTimer &timer, Chip chip) {
    const int threads = 256, blocks = 4 * chip.resident_blocks(threads);
    unsigned *out = device_zeros<unsigned>(blocks * threads);
    double time = timer.microseconds(0, [&] { multiply_add<<<blocks, threads>>>(out, 1); });
    MUST(cudaFree(out));
    return 2.0 * CHAINS * CHAIN_STEPS * blocks * threads / time / 1000;
}

struct Roofline {
    double memory_limit;     // GB/s
    double arithmetic_limit; // Gop/s
    std::vector<RooflinePoint> points;

    void print() const {
        printf("\nRoofline: Gop/s against integer operations a byte, both logarithmic\n");
        print_plot();
        printf("  . the roof: the copy's %.0f GB/s, and %.0f Gop/s of multiply-adds\n",
               memory_limit, arithmetic_limit);
        for (size_t i = 0; i < points.size(); i++) {
            const RooflinePoint &point = points[i];
            printf("  %c %-37s %5.3f op/B %6.0f Gop/s %4.0f%% of the roof\n", letter(i),
                   point.name.c_str(), point.operations_per_byte, point.gigaoperations_per_second(),
                   100 * point.gigaoperations_per_second() / roof(point.operations_per_byte));
        }
    }

  private:
    static constexpr int ROWS = 19, ROWS_PER_DOUBLING = 2;
    static constexpr int COLUMNS = 64, COLUMNS_PER_DOUBLING = 7;
    static constexpr double LEFT_EDGE = 1.0 / 16;

    static char letter(size_t index) { return static_cast<char>('a' + index); }

    static double intensity_at(int column) {
        return LEFT_EDGE * exp2(static_cast<double>(column) / COLUMNS_PER_DOUBLING);
    }

    double roof(double operations_per_byte) const {
        return fmin(arithmetic_limit, memory_limit * operations_per_byte);
    }

    int row_of(double gigaoperations) const {
        int row = lround(log2(arithmetic_limit / gigaoperations) * ROWS_PER_DOUBLING);
        return std::clamp(row, 0, ROWS - 1);
    }

    void print_plot() const {
        std::vector<std::string> plot(ROWS, std::string(COLUMNS, ' '));
        for (int column = 0; column < COLUMNS; column++)
            plot[row_of(roof(intensity_at(column)))][column] = '.';
        for (size_t i = 0; i < points.size(); i++) {
            std::string &row = plot[row_of(points[i].gigaoperations_per_second())];
            int column =
                lround(log2(points[i].operations_per_byte / LEFT_EDGE) * COLUMNS_PER_DOUBLING);
            // Kernels that fall on one spot stand side by side.
            row[row.find_first_of(" .", column)] = letter(i);
        }
        for (int row = 0; row < ROWS; row++) {
            plot[row].erase(plot[row].find_last_not_of(' ') + 1);
            if (row % ROWS_PER_DOUBLING == 0)
                printf("%8.0f", arithmetic_limit / exp2(row / ROWS_PER_DOUBLING));
            else
                printf("%8s", "");
            printf(" |%s\n", plot[row].c_str());
        }
        printf("%8s +%s\n%10s", "", std::string(COLUMNS, '-').c_str(), "");
        for (int column = 0; column < COLUMNS; column += COLUMNS_PER_DOUBLING)
            printf("%-*g", COLUMNS_PER_DOUBLING, intensity_at(column));
        printf("\n");
    }
};
