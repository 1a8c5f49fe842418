// How a file of relocatable device code announces its kernels. clang calls this under a name made
// from the file's, which build.c changes to this one; it then goes the way that other files do.

// NOLINTBEGIN(bugprone-reserved-identifier): clang chooses these names.
void **__cudaRegisterFatBinary(void *binary);
void __cudaRegisterLinkedBinary(void (*register_all)(void **handle), void *binary);

void __cudaRegisterLinkedBinary(void (*register_all)(void **handle), void *binary) {
    register_all(__cudaRegisterFatBinary(binary));
}
// NOLINTEND(bugprone-reserved-identifier)
