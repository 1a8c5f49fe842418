// What a resident kernel gains and costs: throughput, one job's latency, and the delay to others.
#pragma once

#include <functional>

#include "ladders.cuh"
#include "timing.cuh"

constexpr int LATENCY_RUNS = 1001;
constexpr double HEAD_START_MICROSECONDS = 50;
constexpr double PATIENCE_MICROSECONDS = 5000;

inline void report_throughput(DeviceTimer &timer, Problem &problem) {
    const Ladder ladder = jobs_ladder();
    const size_t bytes = Problem::bytes(problem.n);
    printf("\nPersistent kernels: %d jobs, each adding 1 to %d values\n", job_count(problem),
           JOB_VALUES);
    printf("  %-29s %12s %18s %12s\n", "", "kernels, us", "with transfers, us", "us a job");
    int count = ladder.reference(problem);
    for (const Rung &rung : ladder.rungs) {
        check_rung(ladder, rung, problem, count);
        double alone = timer.microseconds(problem.stream, [&] { rung.run(problem); });
        double with_transfers = timer.microseconds(problem.stream, [&] {
            MUST(cudaMemcpyAsync(problem.in, problem.host_in, bytes, cudaMemcpyHostToDevice,
                                 problem.stream));
            rung.run(problem);
            MUST(cudaMemcpyAsync(problem.host_out, problem.out, bytes, cudaMemcpyDeviceToHost,
                                 problem.stream));
        });
        printf("  %-29s %12.1f %18.1f %12.3f\n", rung.name, alone, with_transfers,
               alone / job_count(problem));
    }
}

template <typename Work> void print_latency(const char *name, Work work) {
    double latency = median_of(LATENCY_RUNS, [&] {
        double start = host_microseconds();
        work();
        return host_microseconds() - start;
    });
    printf("  %-40s %8.1f\n", name, latency);
}

inline void print_queue_latency(const char *name, Problem &problem, int workers) {
    Queue queue(problem, workers);
    print_latency(name, [&] { queue.wait_for(queue.post(0)); });
    queue.close();
}

inline void report_latency(Chip chip) {
    printf("\nOne job, from handing it over to knowing that it is done (host clock, us)\n");
    Problem one_job(chip, JOB_VALUES);
    print_latency("launch and wait", [&] {
        launch_each_job(one_job);
        MUST(cudaStreamSynchronize(one_job.stream));
    });
    print_latency("tickets: reset, launch and wait", [&] {
        ticket_each_job(one_job);
        MUST(cudaStreamSynchronize(one_job.stream));
    });
    print_queue_latency("queue, one worker", one_job, 1);
    print_queue_latency("queue, a worker a multiprocessor", one_job, chip.multiprocessors);
}

// A one-block kernel in a stream of its own, which arrives while something else has the GPU.
class Visitor {
  public:
    Visitor(Chip chip, int priority) : job(chip, JOB_VALUES) {
        MUST(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
    }

    ~Visitor() { MUST(cudaStreamDestroy(stream)); }

    // Microseconds from launch to completion, or PATIENCE_MICROSECONDS if it is still waiting then.
    double visit() {
        double start = host_microseconds() + HEAD_START_MICROSECONDS;
        while (host_microseconds() < start) {
        }
        jobs_by_block<<<1, JOB_THREADS, 0, stream>>>(job.in, job.out, 0, job.n);
        while (cudaStreamQuery(stream) == cudaErrorNotReady)
            if (host_microseconds() - start > PATIENCE_MICROSECONDS) return PATIENCE_MICROSECONDS;
        return host_microseconds() - start;
    }

  private:
    Problem job;
    cudaStream_t stream;
};

inline void report_delay(Problem &problem) {
    int usual_priority, top_priority;
    MUST(cudaDeviceGetStreamPriorityRange(&usual_priority, &top_priority));
    Visitor usual(problem.chip, usual_priority), urgent(problem.chip, top_priority);
    printf("\nAnother stream's one-block kernel, from launch to completion (host clock, us)\n");
    printf("  %-40s %14s %14s\n", "while the GPU runs", "usual priority", "top priority");

    auto print_row = [&](const char *name, const std::function<double(Visitor &)> &scene) {
        printf("  %-40s", name);
        for (Visitor *visitor : {&usual, &urgent}) {
            double delay = median_of(TIMED_RUNS, [&] {
                double sample = scene(*visitor);
                MUST(cudaDeviceSynchronize());
                return sample;
            });
            printf(delay < PATIENCE_MICROSECONDS ? " %14.1f" : "      over %4.0f", delay);
        }
        printf("\n");
    };
    auto beside_launches = [&](const char *name, const std::function<void()> &launch) {
        print_row(name, [&](Visitor &visitor) {
            launch();
            return visitor.visit();
        });
    };
    auto beside_queue = [&](const char *name, int workers) {
        print_row(name, [&](Visitor &visitor) {
            Queue queue(problem, workers);
            double delay = visitor.visit();
            queue.close();
            return delay;
        });
    };

    beside_launches("nothing", [] {});
    beside_launches("the jobs in 32 launches",
                    [&] { launch_in_batches(problem, divide_up(job_count(problem), 32)); });
    beside_launches("the jobs in one launch", [&] { launch_all_jobs(problem); });
    beside_launches("the jobs by ticket, full grid", [&] { ticket_each_job(problem); });
    beside_launches("the jobs by ticket, half the grid", [&] {
        launch_with_tickets<jobs_by_ticket>(problem, full_grid(problem) / 2, JOB_THREADS);
    });
    beside_queue("an idle queue, a worker a multiprocessor", problem.chip.multiprocessors);
    beside_queue("an idle queue, full grid", full_grid(problem));
}
