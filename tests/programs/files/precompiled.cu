// Standard headers at the top are precompiled, which must not change what a program means.
// run: -DN=3 -DNDEBUG
#include <iostream>
#include <vector>

#include <cassert>

// Neither <map> nor <random> is included above, so these names are free.
using namespace std;
int map = N, mt19937 = 4;

__global__ void fails() { assert(false); }

int main() {
    fails<<<1, 1>>>();
    assert(false);
    cout << vector<int>(map, mt19937).size() << ' ' << cudaDeviceSynchronize() << endl; // output: 3 0
}
