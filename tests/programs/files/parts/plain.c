#include <stdlib.h>

// Neither the name nor the conversion from void * would pass as C++.
int from_c(void) {
    int *new = malloc(sizeof *new);
    *new = 5;
    int value = *new;
    free(new);
    return value;
}
