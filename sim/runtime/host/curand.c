// cuRAND's host API. The numbers are made here, in the order that a GPU's threads make them, and go
// to the device as one operation in the generator's stream.
#include "sim/runtime/host/libraries.h"

#include "sim/include/curand.h"
#include "sim/include/warpstep/numerics.h"
#include "sim/include/warpstep/random_jump.h"

// The threads take turns, each with a subsequence of its own. One of XORWOW's makes a number or a
// pair of normal ones in its turn, and one of Philox's makes four numbers.
enum { XORWOW_THREADS = 4096, PHILOX_THREADS = 65536 };

struct curandGenerator_st {
    bool is_philox, is_on_host, is_seeded;
    unsigned long long seed, offset;
    unsigned long long position; // XORWOW's turns, or Philox's numbers
    cudaStream_t stream;
    union {
        __warpstep_xorwow states[XORWOW_THREADS];
        unsigned long long counters[PHILOX_THREADS];
    };
};

typedef enum { BITS, UNIFORM, NORMAL, LOG_NORMAL } Shape;

typedef struct {
    Shape shape;
    cudaDataType type;
    double mean, deviation;
} Distribution;

static curandStatus_t fail(curandStatus_t status, const char *reason, Caller caller) {
#define X(name, number)                                                                            \
    if (status == name) warpstep_library_failure(#name, reason, caller);
    WARPSTEP_CURAND_STATUSES(X)
#undef X
    return status;
}

#define REQUIRE_GENERATOR(generator, caller)                                                       \
    if (!warpstep_is_handle(HANDLE_GENERATOR, generator))                                          \
    return fail(CURAND_STATUS_NOT_INITIALIZED, "the generator was never created", caller)

static void seed_threads(curandGenerator_t generator) {
    if (generator->is_seeded) return;
    generator->is_seeded = true;
    unsigned threads = generator->is_philox ? PHILOX_THREADS : XORWOW_THREADS;
    unsigned long long turns = generator->position / (generator->is_philox ? 4 : 1);
    unsigned long long rounds = turns / threads;
    for (unsigned thread = 0; generator->is_philox && thread < threads; thread++)
        generator->counters[thread] = rounds + (thread < turns % threads);
    __warpstep_xorwow start = __warpstep_xorwow_seed(generator->seed);
    for (unsigned thread = 0; !generator->is_philox && thread < XORWOW_THREADS; thread++) {
        __warpstep_xorwow *state = &generator->states[thread];
        *state = __warpstep_xorwow_leap(start, xorwow_jump(thread, rounds), (unsigned)rounds);
        if (thread < turns % threads) __warpstep_xorwow_next(state);
    }
}

// The random words of one number, or of one pair.
static void next_words(curandGenerator_t generator, unsigned *words, unsigned per_number,
                       unsigned numbers) {
    unsigned long long position = generator->position;
    if (!generator->is_philox) {
        for (unsigned i = 0; i < per_number * numbers; i++)
            words[i] = __warpstep_xorwow_next(&generator->states[position % XORWOW_THREADS]);
        return;
    }
    unsigned thread = position / 4 % PHILOX_THREADS;
    unsigned first = (unsigned)position % 4 / numbers * numbers * per_number;
    __warpstep_four four =
        __warpstep_philox(generator->seed, thread, generator->counters[thread] + first / 4);
    const unsigned all[] = {four.x, four.y, four.z, four.w};
    memcpy(words, all + first % 4, sizeof *words * per_number * numbers);
}

// The Box-Muller transform.
static void normal_pair(const unsigned *words, Distribution distribution, double pair[2]) {
    bool is_double = distribution.type == CUDA_R_64F;
    double u =
        is_double ? __warpstep_uniform_double(words[0], words[1]) : __warpstep_uniform(words[0]);
    double v =
        is_double ? __warpstep_uniform_double(words[2], words[3]) : __warpstep_uniform(words[1]);
    double radius = sqrt(-2 * log(u)) * distribution.deviation;
    pair[0] = __warpstep_sinpi(2 * v) * radius + distribution.mean;
    pair[1] = __warpstep_cospi(2 * v) * radius + distribution.mean;
    for (int i = 0; distribution.shape == LOG_NORMAL && i < 2; i++) pair[i] = exp(pair[i]);
}

static void make_numbers(curandGenerator_t generator, void *output, size_t count,
                         Distribution distribution) {
    bool is_double = distribution.type == CUDA_R_64F, in_pairs = distribution.shape >= NORMAL;
    unsigned words[4] = {0};
    double pair[2] = {0};
    generator->offset += count / 4;
    for (size_t i = 0; i < count; i++) {
        unsigned half = in_pairs ? (generator->is_philox ? generator->position : i) % 2 : 0;
        if (!half || !i) next_words(generator, words, 1 + is_double, 1 + in_pairs);
        if (in_pairs && (!half || !i)) normal_pair(words, distribution, pair);
        if (generator->is_philox && generator->position % 4 == 3)
            generator->counters[generator->position / 4 % PHILOX_THREADS] += 1 + is_double;
        generator->position += generator->is_philox || !in_pairs || half;
        if (distribution.shape == BITS)
            ((unsigned *)output)[i] = words[0];
        else if (is_double)
            ((double *)output)[i] =
                in_pairs ? pair[half] : __warpstep_uniform_double(words[0], words[1]);
        else
            ((float *)output)[i] = in_pairs ? (float)pair[half] : __warpstep_uniform(words[0]);
    }
}

static curandStatus_t generate(curandGenerator_t generator, void *output, size_t count,
                               Distribution distribution, Caller caller) {
    REQUIRE_GENERATOR(generator, caller);
    if (distribution.shape >= NORMAL && count % 2 && !generator->is_philox)
        return fail(CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                    "normal numbers come in pairs, so their count must be even", caller);
    if (!count) return CURAND_STATUS_SUCCESS;
    seed_threads(generator);
    size_t size = cell_size(distribution.type);
    if (generator->is_on_host) {
        warpstep_note(output, count * size, ACCESS_WRITE, caller);
        make_numbers(generator, output, count, distribution);
        return CURAND_STATUS_SUCCESS;
    }
    if (warpstep_is_capturing(generator->stream, caller))
        warpstep_refuse_program("is not supported in a stream capture", caller);
    void *numbers = count <= MAX_OBJECT_BYTES / size ? malloc(count * size) : NULL;
    if (!numbers) return fail(CURAND_STATUS_ALLOCATION_FAILED, "the count is too large", caller);
    make_numbers(generator, numbers, count, distribution);
    Routine upload = {ROUTINE_UPLOAD, .batches = 1, .source = (uintptr_t)numbers};
    upload.operands[ROLE_D] = warpstep_vector("output", output, distribution.type, count, 1);
    cudaError_t error = warpstep_run_routine(&upload, generator->stream, caller).error;
    free(numbers);
    return error ? CURAND_STATUS_PREEXISTING_FAILURE : CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *output, size_t count) {
    return generate(generator, output, count, (Distribution){BITS, CUDA_R_32U, 0, 0}, HERE);
}

#define GENERATORS(suffix, T, type)                                                                \
    curandStatus_t curandGenerateUniform##suffix(curandGenerator_t generator, T *output,           \
                                                 size_t count) {                                   \
        return generate(generator, output, count, (Distribution){UNIFORM, type, 0, 0}, HERE);      \
    }                                                                                              \
    curandStatus_t curandGenerateNormal##suffix(curandGenerator_t generator, T *output,            \
                                                size_t count, T mean, T deviation) {               \
        return generate(generator, output, count, (Distribution){NORMAL, type, mean, deviation},   \
                        HERE);                                                                     \
    }                                                                                              \
    curandStatus_t curandGenerateLogNormal##suffix(curandGenerator_t generator, T *output,         \
                                                   size_t count, T mean, T deviation) {            \
        return generate(generator, output, count,                                                  \
                        (Distribution){LOG_NORMAL, type, mean, deviation}, HERE);                  \
    }
GENERATORS(, float, CUDA_R_32F)
GENERATORS(Double, double, CUDA_R_64F)

static curandStatus_t create(curandGenerator_t *result, curandRngType_t type, bool is_on_host,
                             Caller caller) {
    bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if (!is_philox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW)
        return fail(CURAND_STATUS_TYPE_ERROR, "only XORWOW and Philox are supported", caller);
    curandGenerator_t generator = warpstep_new_handle(HANDLE_GENERATOR, sizeof *generator);
    generator->is_philox = is_philox;
    generator->is_on_host = is_on_host;
    (void)GIVE(result, generator, caller);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
    return create(generator, type, false, HERE);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
    return create(generator, type, true, HERE);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    REQUIRE_GENERATOR(generator, HERE);
    warpstep_free_handle(HANDLE_GENERATOR, generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    REQUIRE_GENERATOR(generator, HERE);
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    REQUIRE_GENERATOR(generator, HERE);
    generator->seed = seed;
    // XORWOW goes on from where it was. Philox goes back to its offset, which cuRAND has moved on
    // by the turns that were taken.
    if (generator->is_philox) generator->position = generator->offset;
    generator->is_seeded = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    REQUIRE_GENERATOR(generator, HERE);
    generator->position = generator->offset = offset;
    generator->is_seeded = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
    REQUIRE_GENERATOR(generator, HERE);
    bool is_known = order == CURAND_ORDERING_PSEUDO_BEST ||
                    order == CURAND_ORDERING_PSEUDO_DEFAULT ||
                    order == CURAND_ORDERING_PSEUDO_LEGACY;
    return is_known ? CURAND_STATUS_SUCCESS
                    : fail(CURAND_STATUS_OUT_OF_RANGE, "the ordering is not supported", HERE);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    REQUIRE_GENERATOR(generator, HERE);
    seed_threads(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetVersion(int *version) {
    (void)GIVE(version, CURAND_VERSION, HERE);
    return CURAND_STATUS_SUCCESS;
}
