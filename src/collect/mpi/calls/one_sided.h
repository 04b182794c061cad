/* The rows of calls.h for windows and what is put into them or got from them. */
#pragma once

/* clang-format off */

#define ONE_SIDED_CALLS(X, C) \
    C(Win_create, win_create, (buffer, window_size, unit, info, comm, new_window), PASS, \
      WINDOW_MADE) \
    C(Win_allocate, win_allocate, (window_size, unit, info, comm, buffer, new_window), PASS, \
      WINDOW_MADE) \
    C(Win_allocate_shared, win_allocate_shared, (window_size, unit, info, comm, buffer, \
      new_window), PASS, WINDOW_MADE) \
    X(Win_create_dynamic, win_create_dynamic, (info, comm, new_window), PASS, WINDOW_MADE) \
    X(Win_attach, win_attach, (window, buffer, window_size), PASS, PASS) \
    X(Win_detach, win_detach, (window, buffer), PASS, PASS) \
    X(Win_set_info, win_set_info, (window, info), PASS, AT_WINDOW) \
    X(Win_free, win_free, (old_window), CLOSE_WINDOW, CLOSED) \
    /* Transfers. */ \
    C(Put, put, (buffer, count, type, peer, address, target_count, target_type, window), PASS, \
      ACCESSED(target_count)) \
    C(Get, get, (buffer, count, type, peer, address, target_count, target_type, window), PASS, \
      ACCESSED(target_count)) \
    C(Accumulate, accumulate, (buffer, count, type, peer, address, target_count, target_type, op, \
      window), PASS, ACCESSED(target_count)) \
    C(Get_accumulate, get_accumulate, (buffer, count, type, in_buffer, in_count, in_type, peer, \
      address, target_count, target_type, op, window), PASS, ACCESSED(target_count)) \
    C(Rput, rput, (buffer, count, type, peer, address, target_count, target_type, window, \
      request), PASS, ACCESSED(target_count); FORGET) \
    C(Rget, rget, (buffer, count, type, peer, address, target_count, target_type, window, \
      request), PASS, ACCESSED(target_count); FORGET) \
    C(Raccumulate, raccumulate, (buffer, count, type, peer, address, target_count, target_type, \
      op, window, request), PASS, ACCESSED(target_count); FORGET) \
    C(Rget_accumulate, rget_accumulate, (buffer, count, type, in_buffer, in_count, in_type, peer, \
      address, target_count, target_type, op, window, request), PASS, ACCESSED(target_count); \
      FORGET) \
    X(Fetch_and_op, fetch_and_op, (buffer, in_buffer, target_type, peer, address, op, window), \
      PASS, ACCESSED(1)) \
    X(Compare_and_swap, compare_and_swap, (buffer, comparand, in_buffer, target_type, peer, \
      address, window), PASS, ACCESSED(1)) \
    /* Epochs in which the target takes part. */ \
    X(Win_fence, win_fence, (mode, window), PASS, AT_WINDOW) \
    X(Win_post, win_post, (group, mode, window), PASS, EXPOSURE_BEGUN) \
    X(Win_start, win_start, (group, mode, window), PASS, ACCESS_BEGUN) \
    X(Win_complete, win_complete, (window), PASS, ACCESS_ENDED) \
    X(Win_wait, win_wait, (window), PASS, EXPOSURE_ENDED) \
    X(Win_test, win_test, (window, flag), PASS, if (*flag) EXPOSURE_ENDED) \
    /* Epochs in which it does not. */ \
    X(Win_lock, win_lock, (level, peer, mode, window), PASS, PASS) \
    X(Win_unlock, win_unlock, (peer, window), PASS, PASS) \
    X(Win_lock_all, win_lock_all, (mode, window), PASS, PASS) \
    X(Win_unlock_all, win_unlock_all, (window), PASS, PASS) \
    X(Win_flush, win_flush, (peer, window), PASS, PASS) \
    X(Win_flush_all, win_flush_all, (window), PASS, PASS) \
    X(Win_flush_local, win_flush_local, (peer, window), PASS, PASS) \
    X(Win_flush_local_all, win_flush_local_all, (window), PASS, PASS) \
    X(Win_sync, win_sync, (window), PASS, PASS)

/* clang-format on */
