// Issues the calls that its argument spells, three characters each: a letter, a stream, an event.
__global__ void nothing() {}

int main(int, char **arguments) {
    cudaStream_t streams[4] = {};
    cudaEvent_t events[2];
    cudaStreamCreate(&streams[1]), cudaStreamCreate(&streams[2]);
    cudaStreamCreateWithFlags(&streams[3], cudaStreamNonBlocking);
    for (cudaEvent_t &event : events) cudaEventCreate(&event);
    for (const char *call = arguments[1]; *call; call += 3) {
        cudaStream_t stream = streams[call[1] - '0'];
        cudaEvent_t event = events[call[2] - '0'];
        if (*call == 'l') nothing<<<1, 1, 0, stream>>>();
        if (*call == 'r') cudaEventRecord(event, stream);
        if (*call == 'w') cudaStreamWaitEvent(stream, event);
        if (*call == 's') cudaStreamSynchronize(stream);
        if (*call == 'e') cudaEventSynchronize(event);
    }
}
