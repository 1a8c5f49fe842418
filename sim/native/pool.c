// Shares a range of blocks out among the workers, in batches that are taken in order.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity
#include "sim/native/worker.h"
#include "sim/process.h"

#include <sched.h>
#include <unistd.h>

enum {
    STEPS_PER_BATCH = 1 << 16, // some 20 microseconds of generated code
    BATCHES_PER_WORKER = 4,    // at least, so that all finish at about the same time
    // Launches often follow each other sooner than a thread can fall asleep and be woken.
    LOOKS_BEFORE_SLEEP = 400,
    NAP_MICROSECONDS = 100,
};

static void pause_after(unsigned looks) {
    if (looks < LOOKS_BEFORE_SLEEP)
        sched_yield();
    else
        usleep(NAP_MICROSECONDS);
}

bool is_earliest(Worker *worker) {
    const Pool *pool = worker->pool;
    for (unsigned i = 0; i < pool->worker_count && !worker->is_earliest; i++)
        if (pool->workers[i].batch < worker->batch) return false;
    return worker->is_earliest = true;
}

bool wait_for_earlier_blocks(Worker *worker) {
    for (unsigned looks = 0; !is_earliest(worker); looks++) pause_after(looks);
    if (worker->pool->has_failed)
        worker->launch.state = LAUNCH_FAILED;
    else
        apply_deferred_atomics(worker);
    return !worker->pool->has_failed;
}

bool note_use(Worker *worker, Object *object, bool reads, bool writes) {
    Pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    bool needs_marks = memory_use_note(pool->use, object, reads, writes);
    if (writes) object->version++;
    pthread_mutex_unlock(&pool->lock);
    return needs_marks;
}

void note_unknown_effect(Worker *worker) {
    pthread_mutex_lock(&worker->pool->lock);
    worker->pool->use->is_incomplete = true;
    pthread_mutex_unlock(&worker->pool->lock);
}

static bool must_give_up(const Pool *pool) {
    return pool->has_failed || machine_must_stop(pool->range.launch->machine);
}

static void run_batches(Worker *worker) {
    Pool *pool = worker->pool;
    // Until it knows its batch, the others must take it for an early one.
    worker->batch = 0;
    for (uint64_t first;
         !must_give_up(pool) &&
         (first = atomic_fetch_add(&pool->next_block, pool->batch_size)) < pool->range.end;) {
        worker->batch = first;
        worker->is_earliest = false;
        uint64_t end = SMALLER(first + pool->batch_size, pool->range.end);
        for (uint64_t index = first; index < end && !pool->has_failed; index++)
            worker_run_block(worker, index);
        if (arrlen(worker->deferred)) wait_for_earlier_blocks(worker);
    }
    worker->batch = NO_BLOCK;
}

// False when the pool is freed. A worker that wakes too late for a range waits for the next.
static bool join_a_range(Pool *pool, uint64_t *seen) {
    for (unsigned looks = 0; looks < LOOKS_BEFORE_SLEEP && pool->ranges_begun == *seen; looks++)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_ending && (pool->ranges_begun == *seen || !pool->is_open))
        pthread_cond_wait(&pool->has_work, &pool->lock);
    bool has_joined = !pool->is_ending;
    *seen = pool->ranges_begun;
    pool->busy_count += has_joined;
    pthread_mutex_unlock(&pool->lock);
    return has_joined;
}

static void *work(void *context) {
    Worker *worker = context;
    for (uint64_t seen = 0; join_a_range(worker->pool, &seen); worker->pool->busy_count--)
        run_batches(worker);
    return NULL;
}

static void start_threads(Pool *pool) {
    for (Worker *next = &pool->workers[pool->started_count];
         pool->started_count < pool->worker_count && start_thread(&next->thread, work, next);
         next++)
        pool->started_count++;
}

static void set_open(Pool *pool, bool is_open) {
    pthread_mutex_lock(&pool->lock);
    pool->is_open = is_open;
    pool->ranges_begun += is_open;
    pthread_mutex_unlock(&pool->lock);
    if (is_open) pthread_cond_broadcast(&pool->has_work);
}

uint64_t pool_run_blocks(Pool *pool, BlockRange range) {
    uint64_t count = range.end - range.first, steps = LARGER(range.steps_per_block, 1);
    uint64_t batch =
        SMALLER(STEPS_PER_BATCH / steps, count / pool->worker_count / BATCHES_PER_WORKER);
    pool->range = range;
    pool->batch_size = LARGER(batch, 1);
    pool->next_block = range.first;
    bool is_shared_out = pool->worker_count > 1 && !range.uses_one_core && count > 1 &&
                         count * steps >= STEPS_PER_BATCH;
    if (is_shared_out && pool->started_count < pool->worker_count) start_threads(pool);
    if (is_shared_out) set_open(pool, true);
    run_batches(pool->workers);
    if (is_shared_out) set_open(pool, false);
    for (unsigned looks = 0; pool->busy_count; looks++) pause_after(looks);
    for (Worker *worker = pool->workers; worker < pool->workers + pool->worker_count; worker++) {
        range.launch->moves += worker->moves;
        worker->moves = 0;
    }
    uint64_t taken = SMALLER(pool->next_block, range.end) - range.first;
    uint64_t in_doubt = must_give_up(pool) ? pool->batch_size * pool->worker_count : 0;
    return range.first + taken - SMALLER(taken, in_doubt);
}

void pool_end_launch(Pool *pool) {
    for (unsigned i = 0; i < pool->worker_count; i++) worker_end_launch(&pool->workers[i]);
    pool->has_failed = false;
}

Pool *pool_create(unsigned cores, MemoryUse *use) {
    cpu_set_t allowed;
    if (!cores) cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    Pool *pool = allocate_aligned(sizeof *pool);
    pool->workers = allocate_aligned(cores * sizeof(Worker));
    pool->worker_count = cores;
    pool->started_count = 1;
    pool->use = use;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    for (Worker *worker = pool->workers; worker < pool->workers + cores; worker++) {
        worker->pool = pool;
        worker->batch = NO_BLOCK;
    }
    return pool;
}

void pool_free(Pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->is_ending = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->has_work);
    for (unsigned i = 1; i < pool->started_count; i++) pthread_join(pool->workers[i].thread, NULL);
    for (unsigned i = 0; i < pool->worker_count; i++) worker_free(&pool->workers[i]);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    free(pool->workers);
    free(pool);
}
