/* The rows of calls.h for MPI-IO. */
#pragma once

/* clang-format off */

#define FILE_CALLS(X, C) \
    X(File_open, file_open, (comm, text, mode, info, new_file), PASS, FILE_OPENED) \
    X(File_close, file_close, (old_file), CLOSE_FILE, CLOSED) \
    X(File_delete, file_delete, (text, info), PASS, PASS) \
    X(File_set_size, file_set_size, (file, position), PASS, AT_FILE(0)) \
    X(File_preallocate, file_preallocate, (file, position), PASS, AT_FILE(0)) \
    X(File_set_info, file_set_info, (file, info), PASS, AT_FILE(0)) \
    X(File_set_view, file_set_view, (file, position, type, in_type, text, info), PASS, \
      AT_FILE(0)) \
    X(File_set_atomicity, file_set_atomicity, (file, mode), PASS, AT_FILE(0)) \
    X(File_sync, file_sync, (file), PASS, AT_FILE(0)) \
    X(File_seek_shared, file_seek_shared, (file, position, mode), PASS, AT_FILE(0)) \
    X(File_seek, file_seek, (file, position, mode), PASS, PASS) \
    X(File_get_size, file_get_size, (file, found_position), PASS, PASS) \
    X(File_get_position_shared, file_get_position_shared, (file, found_position), PASS, PASS) \
    /* Reads. */ \
    C(File_read, file_read, (file, buffer, count, type, status), KEEP_STATUS, MOVED(SIZE_READ)) \
    C(File_read_at, file_read_at, (file, position, buffer, count, type, status), KEEP_STATUS, \
      MOVED(SIZE_READ)) \
    C(File_read_shared, file_read_shared, (file, buffer, count, type, status), KEEP_STATUS, \
      MOVED(SIZE_READ)) \
    C(File_read_all, file_read_all, (file, buffer, count, type, status), KEEP_STATUS, \
      AT_FILE(SIZE_READ)) \
    C(File_read_at_all, file_read_at_all, (file, position, buffer, count, type, status), \
      KEEP_STATUS, AT_FILE(SIZE_READ)) \
    C(File_read_ordered, file_read_ordered, (file, buffer, count, type, status), KEEP_STATUS, \
      AT_FILE(SIZE_READ)) \
    C(File_iread, file_iread, (file, buffer, count, type, request), PASS, MOVED(SIZE); FORGET) \
    C(File_iread_at, file_iread_at, (file, position, buffer, count, type, request), PASS, \
      MOVED(SIZE); FORGET) \
    C(File_iread_shared, file_iread_shared, (file, buffer, count, type, request), PASS, \
      MOVED(SIZE); FORGET) \
    C(File_iread_all, file_iread_all, (file, buffer, count, type, request), OPEN, AT_FILE(SIZE)) \
    C(File_iread_at_all, file_iread_at_all, (file, position, buffer, count, type, request), OPEN, \
      AT_FILE(SIZE)) \
    C(File_read_all_begin, file_read_all_begin, (file, buffer, count, type), PASS, AT_FILE(SIZE)) \
    C(File_read_at_all_begin, file_read_at_all_begin, (file, position, buffer, count, type), \
      PASS, AT_FILE(SIZE)) \
    C(File_read_ordered_begin, file_read_ordered_begin, (file, buffer, count, type), PASS, \
      AT_FILE(SIZE)) \
    X(File_read_all_end, file_read_all_end, (file, buffer, status), PASS, AT_FILE(0)) \
    X(File_read_at_all_end, file_read_at_all_end, (file, buffer, status), PASS, AT_FILE(0)) \
    X(File_read_ordered_end, file_read_ordered_end, (file, buffer, status), PASS, AT_FILE(0)) \
    /* Writes. */ \
    C(File_write, file_write, (file, buffer, count, type, status), PASS, MOVED(SIZE)) \
    C(File_write_at, file_write_at, (file, position, buffer, count, type, status), PASS, \
      MOVED(SIZE)) \
    C(File_write_shared, file_write_shared, (file, buffer, count, type, status), PASS, \
      MOVED(SIZE)) \
    C(File_write_all, file_write_all, (file, buffer, count, type, status), PASS, AT_FILE(SIZE)) \
    C(File_write_at_all, file_write_at_all, (file, position, buffer, count, type, status), PASS, \
      AT_FILE(SIZE)) \
    C(File_write_ordered, file_write_ordered, (file, buffer, count, type, status), PASS, \
      AT_FILE(SIZE)) \
    C(File_iwrite, file_iwrite, (file, buffer, count, type, request), PASS, MOVED(SIZE); FORGET) \
    C(File_iwrite_at, file_iwrite_at, (file, position, buffer, count, type, request), PASS, \
      MOVED(SIZE); FORGET) \
    C(File_iwrite_shared, file_iwrite_shared, (file, buffer, count, type, request), PASS, \
      MOVED(SIZE); FORGET) \
    C(File_iwrite_all, file_iwrite_all, (file, buffer, count, type, request), OPEN, \
      AT_FILE(SIZE)) \
    C(File_iwrite_at_all, file_iwrite_at_all, (file, position, buffer, count, type, request), \
      OPEN, AT_FILE(SIZE)) \
    C(File_write_all_begin, file_write_all_begin, (file, buffer, count, type), PASS, \
      AT_FILE(SIZE)) \
    C(File_write_at_all_begin, file_write_at_all_begin, (file, position, buffer, count, type), \
      PASS, AT_FILE(SIZE)) \
    C(File_write_ordered_begin, file_write_ordered_begin, (file, buffer, count, type), PASS, \
      AT_FILE(SIZE)) \
    X(File_write_all_end, file_write_all_end, (file, buffer, status), PASS, AT_FILE(0)) \
    X(File_write_at_all_end, file_write_at_all_end, (file, buffer, status), PASS, AT_FILE(0)) \
    X(File_write_ordered_end, file_write_ordered_end, (file, buffer, status), PASS, AT_FILE(0))

/* clang-format on */
