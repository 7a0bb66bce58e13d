/* Stands in for the C library's headers and valgrind's, in a program that tracer.c runs. */
#ifndef BARE_METAL_H
#define BARE_METAL_H

#include "tracer.h"

#include <stddef.h>
#include <stdint.h>

#define EAGAIN 11
#define EINVAL 22
#define ENOMEM 12
#define ENOSYS 38
#define ENOTSUP 95

#define VALGRIND_MAKE_MEM_UNDEFINED(address, size) ask(PORT_HIDE, address, size)
#define VALGRIND_GET_VBITS(address, bits, size) (memset(bits, 0xff, size), 1)
#define VALGRIND_COUNT_ERRORS 0

extern int errno;

void ask(enum port port, const void *address, uint32_t value);

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
int strcmp(const char *a, const char *b);
size_t strlen(const char *text);
int puts(const char *text);
int printf(const char *format, ...);
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *block);
void exit(int status);

#endif
