// Textures of every kind, format, filter and address mode, at random and awkward places; surfaces;
// and the runtime's refusals. Each line is a digest. -DEVERY_VALUE prints the values themselves.
#include <cmath>
#include <cstdio>
#include <cuda_fp16.h>
#include <vector>

enum { PLACES = 256 };
enum Kind { FETCH, LINE, FLAT, VOLUME, LINES, LAYERS, CUBE, CUBES, MIPMAP, GATHER };

template <class T>
__global__ void look_up(cudaTextureObject_t texture, Kind kind, const float4 *places, T *out) {
    float4 at = places[threadIdx.x];
    T *mine = out + threadIdx.x;
    switch (kind) {
    case FETCH: *mine = tex1Dfetch<T>(texture, (int)at.y); break;
    case LINE: *mine = tex1D<T>(texture, at.x); break;
    case FLAT: tex2D(mine, texture, at.x, at.y); break;
    case VOLUME: *mine = tex3D<T>(texture, at.x, at.y, at.z); break;
    case LINES: *mine = tex1DLayered<T>(texture, at.x, (int)at.w); break;
    case LAYERS: *mine = tex2DLayered<T>(texture, at.x, at.y, (int)at.w); break;
    case CUBE: *mine = texCubemap<T>(texture, at.y, at.z, at.w - 1); break;
    case CUBES: *mine = texCubemapLayered<T>(texture, at.y, at.z, at.w - 1, threadIdx.x % 2); break;
    case MIPMAP: *mine = tex2DLod<T>(texture, at.x, at.y, at.w); break;
    case GATHER: *mine = tex2Dgather<T>(texture, at.x, at.y, 1); break;
    }
}

unsigned next_random() {
    static unsigned long long state = 1;
    return (state = state * 6364136223846793005 + 1442695040888963407) >> 32;
}

float between(float low, float high) { return low + (high - low) * ((next_random() >> 8) * 0x1p-24); }

void report(const char *name, const void *results, size_t size, const float4 *places = nullptr) {
    const unsigned *words = (const unsigned *)results;
    unsigned digest = 0;
    for (size_t i = 0; i < size / 4; i++) {
        digest = (digest ^ digest >> 15 ^ words[i]) * 0x9e3779b1 + 1;
#ifdef EVERY_VALUE
        float4 at = places ? places[i * 4 * PLACES / size] : float4{};
        printf("%s | %.9g %.9g %.9g %.9g | %08x\n", name, at.x, at.y, at.z, at.w, words[i]);
#endif
    }
    printf("%08x %s\n", digest, name);
}

struct How {
    cudaTextureAddressMode mode;
    bool is_linear, is_normalised;
    cudaTextureReadMode read;
};

template <class T = float4> void sample(const char *name, cudaResourceDesc resource, Kind kind, How how) {
    static const float AWKWARD[] = {NAN,  INFINITY, -INFINITY, -0.0f,   1,    -1,      2,        5,
                                    4.5f, 0.5f,     1e10f,     -1e-30f, 0.2f, 1000.3f, -1000.3f, 0.99999994f};
    cudaTextureDesc described = {{how.mode, how.mode, how.mode}, (cudaTextureFilterMode)how.is_linear, how.read};
    described.normalizedCoords = how.is_normalised;
    described.mipmapFilterMode = (cudaTextureFilterMode)(how.mode == cudaAddressModeClamp);
    described.maxMipmapLevelClamp = 9;
    if (how.read == cudaReadModeElementType) described.borderColor[1] = 2.5f;
    cudaTextureObject_t texture;
    cudaError_t error = cudaCreateTextureObject(&texture, &resource, &described, nullptr);
    char label[80];
    snprintf(label, sizeof label, "%s, mode %d, linear %d, normalised %d", name, how.mode, how.is_linear,
             how.is_normalised);
    if (error) return (void)printf("%s: %s\n", label, cudaGetErrorName(cudaGetLastError()));
    float4 *places;
    T *out;
    cudaMallocManaged(&places, PLACES * sizeof *places);
    cudaMallocManaged(&out, PLACES * sizeof *out);
    for (int i = 0; i < PLACES; i++) {
        float high = how.is_normalised ? 2 : 7;
        places[i] = {between(-1.5f, high), between(-1.5f, high), between(-1.5f, high), between(-1.2f, 3.5f)};
        if (i < 16) places[i].x = AWKWARD[i];
    }
    look_up<<<1, PLACES>>>(texture, kind, places, out);
    cudaDeviceSynchronize();
    report(label, out, PLACES * sizeof *out, places);
    cudaDestroyTextureObject(texture);
    cudaFree(places);
    cudaFree(out);
}

template <class T> T random_channel() { return (T)next_random(); }
template <> float random_channel<float>() {
    int exponent = next_random() % 12;
    return ldexpf(between(-1, 1), exponent);
}
template <> half random_channel<half>() { return between(-4, 4); }

template <class Channel> void fill(cudaArray_t array) {
    cudaChannelFormatDesc format;
    cudaMemcpy3DParms copy = {};
    cudaArrayGetInfo(&format, &copy.extent, nullptr, array);
    copy.extent = {copy.extent.width, copy.extent.height + !copy.extent.height, copy.extent.depth + !copy.extent.depth};
    size_t row = copy.extent.width * (format.x + format.y + format.z + format.w) / 8;
    std::vector<Channel> channels(row * copy.extent.height * copy.extent.depth / sizeof(Channel));
    for (Channel &channel : channels) channel = random_channel<Channel>();
    copy.srcPtr = make_cudaPitchedPtr(channels.data(), row, copy.extent.width, copy.extent.height);
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
}

template <class Channel = float>
cudaResourceDesc array_of(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    fill<Channel>(resource.res.array.array);
    return resource;
}

__global__ void use_surface(cudaSurfaceObject_t surface, int2 *out) {
    int x = (int)threadIdx.x - 2, y = (int)threadIdx.y - 2;
    surf2Dwrite(make_int2(x, y), surface, x * 8, y, cudaBoundaryModeZero);
    __syncthreads();
    int2 *mine = out + 2 * (threadIdx.y * blockDim.x + threadIdx.x);
    surf2Dread(mine, surface, x * 8, y + 1, cudaBoundaryModeZero);
    mine[1] = surf2Dread<int2>(surface, (x - 1) * 8, y, cudaBoundaryModeClamp);
}

void try_surface() {
    cudaResourceDesc resource = array_of<int>(cudaCreateChannelDesc<int2>(), {5, 3}, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    int2 *out, corner[4];
    cudaMallocManaged(&out, 2 * 10 * 8 * sizeof *out);
    use_surface<<<1, dim3(10, 8)>>>(surface, out);
    cudaMemcpy2DFromArray(corner, 16, resource.res.array.array, 24, 1, 16, 2, cudaMemcpyDeviceToHost);
    report("surface", out, 2 * 10 * 8 * sizeof *out);
    report("its corner", corner, sizeof corner);
    cudaDestroySurfaceObject(surface);
}

#define ERROR_OF(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(((void)(__VA_ARGS__), cudaGetLastError())))

void try_mistakes(cudaResourceDesc pitched) {
    cudaArray_t array;
    cudaChannelFormatDesc three = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
    cudaChannelFormatDesc one = cudaCreateChannelDesc<float>();
    float host[64] = {};
    ERROR_OF(cudaMallocArray(&array, &three, 4, 4));
    ERROR_OF(cudaMallocArray(&array, &one, 200000, 4));
    ERROR_OF(cudaMalloc3DArray(&array, &one, {4, 5, 6}, cudaArrayCubemap));
    ERROR_OF(cudaMallocArray(&array, &one, 4, 4));
    ERROR_OF(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 4, cudaMemcpyHostToDevice));
    ERROR_OF(cudaMemcpyToArray(array, 0, 0, host, 64, cudaMemcpyHostToDevice));
    ERROR_OF(cudaMemcpyToArray(array, 0, 1, host, 64, cudaMemcpyHostToDevice));
    ERROR_OF(cudaFreeArray(array));
    pitched.res.pitch2D.pitchInBytes = 100;
    sample("a pitch of 100", pitched, FLAT, {});
    sample("filtered integers", array_of<int>(cudaCreateChannelDesc<int4>(), {3}), LINE, {cudaAddressModeClamp, true});
    sample("normalised ints", array_of<int>(cudaCreateChannelDesc<int4>(), {3}), LINE,
           {cudaAddressModeClamp, false, false, cudaReadModeNormalizedFloat});
}

int main() {
    const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float4>();
    cudaResourceDesc flat = array_of(floats, {5, 3}, cudaArrayTextureGather), mipmap = {cudaResourceTypeMipmappedArray};
    cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &floats, {8, 4}, 4);
    for (int level = 0; level < 4; level++) {
        cudaArray_t array;
        cudaGetMipmappedArrayLevel(&array, mipmap.res.mipmap.mipmap, level);
        fill<float>(array);
    }
    for (int mode = 0; mode < 4; mode++)
        for (int choice = 0; choice < 4; choice++)
            sample("2D", flat, FLAT, {(cudaTextureAddressMode)mode, choice % 2 == 1, choice >= 2});
    for (How how : {How{cudaAddressModeClamp, true, true}, How{cudaAddressModeWrap, false, true},
                    How{cudaAddressModeBorder, true, true}}) {
        sample("1D", array_of(floats, {3001}), LINE, how);
        sample("3D", array_of(floats, {3, 4, 5}), VOLUME, how);
        sample("1D layers", array_of(floats, {4, 0, 3}, cudaArrayLayered), LINES, how);
        sample("2D layers", array_of(floats, {4, 2, 3}, cudaArrayLayered), LAYERS, how);
        sample("cubemap", array_of(floats, {4, 4, 6}, cudaArrayCubemap), CUBE, how);
        sample("cubemaps", array_of(floats, {2, 2, 12}, cudaArrayCubemap | cudaArrayLayered), CUBES, how);
        sample("mipmap", mipmap, MIPMAP, how);
        sample("gather", flat, GATHER, how);
        sample("one channel", array_of(cudaCreateChannelDesc<float>(), {4, 4}), FLAT, how);
        sample("halves", array_of<half>(cudaCreateChannelDescHalf4(), {4, 4}), FLAT, how);
        how.read = cudaReadModeNormalizedFloat;
        sample("uchar4", array_of<char>(cudaCreateChannelDesc<uchar4>(), {4, 4}), FLAT, how);
        sample("ushort2", array_of<short>(cudaCreateChannelDesc<ushort2>(), {4, 4}), FLAT, how);
        sample("short4", array_of<short>(cudaCreateChannelDesc<short4>(), {4, 4}), FLAT, how);
        sample("char4", array_of<char>(cudaCreateChannelDesc<char4>(), {4, 4}), FLAT, how);
    }
    sample<char4>("raw char4", array_of<char>(cudaCreateChannelDesc<char4>(), {4, 4}), FLAT, {});
    sample<int4>("short2 as ints", array_of<short>(cudaCreateChannelDesc<short2>(), {4, 4}), FLAT, {});

    float host[3][32], *memory;
    for (auto &row : host)
        for (float &value : row) value = random_channel<float>();
    cudaMalloc(&memory, sizeof host);
    cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);
    cudaResourceDesc linear = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D};
    linear.res.linear = {memory, floats, 5 * sizeof(float4)};
    pitched.res.pitch2D = {memory, floats, 6, 3, sizeof host[0]};
    sample("linear", linear, FETCH, {cudaAddressModeClamp});
    sample("pitched", pitched, FLAT, {cudaAddressModeMirror, true, true});
    try_surface();
    try_mistakes(pitched);
}
