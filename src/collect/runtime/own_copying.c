/* The shared collector's own memcpy and memset, which no other object sees. ThreadSanitizer stands
 * in front of libc's, and its versions must not be called from a handler that it does not know. */

#include <stddef.h>
#include <stdint.h>

typedef uint64_t __attribute__((aligned(1), may_alias)) Word;

/* Keeps the compiler from turning a loop into a call of the function that it is in. */
#define KEEP_LOOP() __asm__ volatile("" ::: "memory")

void *memcpy(void *target, const void *source, size_t size);
void *memset(void *target, int byte, size_t size);
__asm__(".hidden memcpy\n\t.hidden memset");

void *memcpy(void *target, const void *source, size_t size)
{
    char *to = target;
    const char *from = source;
    size_t done = 0;

    for (; size - done >= sizeof(Word); done += sizeof(Word)) {
        *(Word *)(to + done) = *(const Word *)(from + done);
        KEEP_LOOP();
    }
    for (; done < size; done++) {
        to[done] = from[done];
        KEEP_LOOP();
    }
    return target;
}

void *memset(void *target, int byte, size_t size)
{
    char *to = target;
    Word word = UINT64_MAX / UINT8_MAX * (uint8_t)byte;
    size_t done = 0;

    for (; size - done >= sizeof word; done += sizeof word) {
        *(Word *)(to + done) = word;
        KEEP_LOOP();
    }
    for (; done < size; done++) {
        to[done] = (char)byte;
        KEEP_LOOP();
    }
    return target;
}
