/* Threads, locks and a clock, on POSIX and on Windows. Include this before any other header. */
#ifndef GF2_1223_SYSTEM_H
#define GF2_1223_SYSTEM_H

#ifndef GF2_1223_NO_THREADS
#ifdef _WIN32

#include <errno.h>
#include <process.h>
#include <windows.h>

typedef HANDLE gf2_1223_thread;

typedef struct {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} gf2_1223_monitor;

#define GF2_1223_THREAD_RESULT unsigned __stdcall

/* Those that return an int return 0 or an errno value. */
static inline int gf2_1223_monitor_start(gf2_1223_monitor *monitor)
{
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->changed);
    return 0;
}

static inline void gf2_1223_monitor_stop(gf2_1223_monitor *monitor)
{
    (void)monitor;
}

static inline void gf2_1223_lock(gf2_1223_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

static inline int gf2_1223_try_lock(gf2_1223_monitor *monitor)
{
    return TryAcquireSRWLockExclusive(&monitor->lock) ? 0 : EBUSY;
}

static inline void gf2_1223_unlock(gf2_1223_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

static inline void gf2_1223_sleep(gf2_1223_monitor *monitor)
{
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, INFINITE, 0);
}

static inline void gf2_1223_wake_all(gf2_1223_monitor *monitor)
{
    WakeAllConditionVariable(&monitor->changed);
}

static inline int gf2_1223_thread_start(
    gf2_1223_thread *thread, unsigned(__stdcall *work)(void *), void *argument, size_t stack_bytes)
{
    *thread = (HANDLE)_beginthreadex(
        NULL, (unsigned)stack_bytes, work, argument, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return *thread == NULL ? EAGAIN : 0;
}

static inline void gf2_1223_thread_join(gf2_1223_thread thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static inline void gf2_1223_yield(void)
{
    SwitchToThread();
}

static inline long long gf2_1223_microseconds(void)
{
    LARGE_INTEGER now, rate;

    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * 1000000 +
           now.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart;
}

static inline long gf2_1223_processors(void)
{
    SYSTEM_INFO system;

    GetSystemInfo(&system);
    return (long)system.dwNumberOfProcessors;
}

static inline long gf2_1223_process_id(void)
{
    return (long)GetCurrentProcessId();
}

#else

/* Strict C hides POSIX on Linux. Elsewhere, asking for it would hide the count of processors. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

typedef pthread_t gf2_1223_thread;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} gf2_1223_monitor;

#define GF2_1223_THREAD_RESULT void *

/* Those that return an int return 0 or an errno value. */
static inline int gf2_1223_monitor_start(gf2_1223_monitor *monitor)
{
    int error = pthread_mutex_init(&monitor->lock, NULL);

    if (error == 0) {
        error = pthread_cond_init(&monitor->changed, NULL);
        if (error != 0) {
            pthread_mutex_destroy(&monitor->lock);
        }
    }
    return error;
}

static inline void gf2_1223_monitor_stop(gf2_1223_monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

static inline void gf2_1223_lock(gf2_1223_monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

static inline int gf2_1223_try_lock(gf2_1223_monitor *monitor)
{
    return pthread_mutex_trylock(&monitor->lock);
}

static inline void gf2_1223_unlock(gf2_1223_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

static inline void gf2_1223_sleep(gf2_1223_monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

static inline void gf2_1223_wake_all(gf2_1223_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

/* The thread blocks every signal, so that the program's own threads go on getting them. */
static inline int gf2_1223_thread_start(
    gf2_1223_thread *thread, void *(*work)(void *), void *argument, size_t stack_bytes)
{
    pthread_attr_t attributes;
    sigset_t all, before;
    size_t usual = 0;
    int error = pthread_attr_init(&attributes);

    if (error != 0) {
        return error;
    }
    if (pthread_attr_getstacksize(&attributes, &usual) != 0 || usual < stack_bytes) {
        error = pthread_attr_setstacksize(&attributes, stack_bytes);
    }
    if (error == 0) {
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        error = pthread_create(thread, &attributes, work, argument);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    pthread_attr_destroy(&attributes);
    return error;
}

static inline void gf2_1223_thread_join(gf2_1223_thread thread)
{
    pthread_join(thread, NULL);
}

static inline void gf2_1223_yield(void)
{
    sched_yield();
}

static inline long long gf2_1223_microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (long long)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* A container or taskset may allow only a few of the machine's. */
static inline long gf2_1223_processors(void)
{
#if defined(__linux__) && defined(CPU_COUNT)
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static inline long gf2_1223_process_id(void)
{
    return (long)getpid();
}

#endif
#endif

#endif
