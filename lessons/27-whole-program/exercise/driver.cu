// A main may have parameters or none.
static int start(int (*program)()) { return program(); }

template <typename Text> static int start(int (*program)(int, Text *)) {
    char name[] = "cubes";
    Text arguments[] = {name, nullptr};
    return program(1, arguments);
}

// Runs the learner's main with the case on its standard input, and reads back what it prints.
void solve(const int *values, int *printed, int n) {
    int numbers[1024];
    cudaMemcpy(numbers, values, n * sizeof(int), cudaMemcpyDeviceToHost);
    FILE *real_input = stdin, *real_output = stdout;
    FILE *input = fmemopen(NULL, 1 << 16, "w+"), *output = fmemopen(NULL, 1 << 16, "w+");
    fprintf(input, "%d\n", n);
    for (int i = 0; i < n; i++) fprintf(input, "%d\n", numbers[i]);
    rewind(input);

    stdin = input;
    stdout = output;
    start(warpstep_unused_main);
    stdin = real_input;
    stdout = real_output;

    rewind(output);
    int count = 0;
    while (count < n && fscanf(output, "%d", &numbers[count]) == 1) count++;
    cudaMemcpy(printed, numbers, count * sizeof(int), cudaMemcpyHostToDevice);
    if (count == n) return;
    rewind(output);
    for (int letter; (letter = fgetc(output)) != EOF;) putchar(letter);
}
