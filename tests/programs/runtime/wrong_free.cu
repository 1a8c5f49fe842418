int main() {
    int *cells;
    cudaMallocManaged(&cells, 16);
    delete[] cells; // error: device-pointer free or delete
    // stderr: release it with cudaFree
}
