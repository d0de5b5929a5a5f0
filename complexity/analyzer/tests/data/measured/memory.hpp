// Prints the most bytes that each function holds at once, on the heap and the stack, for each size.
// Compile with -finstrument-functions, and without optimisation.
#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <string>
#include <vector>
using namespace std;

#define UNWATCHED __attribute__((no_instrument_function))

static size_t heap, most;
static char *stack_top;

UNWATCHED static void look() {
    char here;
    if (stack_top && heap + (stack_top - &here) > most) most = heap + (stack_top - &here);
}

extern "C" UNWATCHED void __cyg_profile_func_enter(void *, void *) { look(); }
extern "C" UNWATCHED void __cyg_profile_func_exit(void *, void *) {}

// Each block starts with its size.
UNWATCHED void *operator new(size_t size) {
    char *block = (char *)malloc(size + sizeof(max_align_t));
    *(size_t *)block = size;
    heap += size;
    look();
    return block + sizeof(max_align_t);
}

UNWATCHED void operator delete(void *items) noexcept {
    if (!items) return;
    char *block = (char *)items - sizeof(max_align_t);
    heap -= *(size_t *)block;
    free(block);
}

UNWATCHED void operator delete(void *items, size_t) noexcept { operator delete(items); }

void report(vector<void (*)(vector<int> &)> functions, vector<int> sizes) {
    for (auto function : functions) {
        for (int n : sizes) {
            vector<int> a(n);
            for (int i = 0; i < n; i++) a[i] = i;
            char top;
            size_t before = most = heap;
            stack_top = &top;
            function(a);
            stack_top = nullptr;
            printf("%zu ", most - before);
        }
        printf("\n");
    }
}
