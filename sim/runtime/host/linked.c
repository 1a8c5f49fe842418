// How a program of several files announces its kernels. Each file calls this under a name of its
// own, which the link makes an alias; it then goes the way that a single file does.

// NOLINTBEGIN(bugprone-reserved-identifier): clang chooses these names.
void **__cudaRegisterFatBinary(void *binary);
void __cudaRegisterLinkedBinary(void (*register_all)(void **handle), void *binary);

void __cudaRegisterLinkedBinary(void (*register_all)(void **handle), void *binary) {
    register_all(__cudaRegisterFatBinary(binary));
}
// NOLINTEND(bugprone-reserved-identifier)
