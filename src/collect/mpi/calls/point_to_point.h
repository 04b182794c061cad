/* The rows of calls.h for messages and requests. */
#pragma once

/* clang-format off */

#define POINT_TO_POINT_CALLS(X, C) \
    C(Send, send, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    C(Bsend, bsend, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    C(Ssend, ssend, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    C(Rsend, rsend, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    C(Isend, isend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    C(Ibsend, ibsend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    C(Issend, issend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    C(Irsend, irsend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    C(Send_init, send_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    C(Bsend_init, bsend_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    C(Ssend_init, ssend_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    C(Rsend_init, rsend_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    C(Recv, recv, (buffer, count, type, peer, tag, comm, status), KEEP_STATUS, RECEIVED) \
    C(Irecv, irecv, (buffer, count, type, peer, tag, comm, request), PASS, RECEIVING) \
    C(Recv_init, recv_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_RECEIVE) \
    C(Sendrecv, sendrecv, (buffer, count, type, peer, tag, in_buffer, in_count, in_type, in_peer, \
      in_tag, comm, status), KEEP_STATUS, SENT; RECEIVED) \
    C(Sendrecv_replace, sendrecv_replace, (buffer, count, type, peer, tag, in_peer, in_tag, comm, \
      status), KEEP_STATUS, SENT; RECEIVED) \
    X(Probe, probe, (peer, tag, comm, status), KEEP_STATUS, PROBED) \
    X(Iprobe, iprobe, (peer, tag, comm, flag, status), PASS, PASS) \
    /* A matched probe takes the message, so it counts as the receive. */ \
    X(Mprobe, mprobe, (peer, tag, comm, message, status), KEEP_STATUS, RECEIVED) \
    X(Improbe, improbe, (peer, tag, comm, flag, message, status), KEEP_STATUS, if (*flag) \
      RECEIVED) \
    C(Mrecv, mrecv, (buffer, count, type, message, status), PASS, PASS) \
    C(Imrecv, imrecv, (buffer, count, type, message, request), PASS, FORGET) \
    C(Buffer_detach, buffer_detach, (buffer, buffer_size), PASS, PASS) \
    /* Requests. */ \
    X(Start, start, (request), PASS, START(1, request)) \
    X(Startall, startall, (count, requests), PASS, START(count, requests)) \
    X(Cancel, cancel, (request), CANCEL, PASS) \
    X(Request_free, request_free, (request), FORGET, PASS) \
    X(Wait, wait, (request, status), WATCH_ONE(1, request), DONE(1, NULL)) \
    X(Test, test, (request, flag, status), WATCH_ONE(1, request), DONE(*flag != 0, NULL)) \
    X(Waitany, waitany, (count, requests, index, status), WATCH_ONE(count, requests), DONE(1, \
      index)) \
    X(Testany, testany, (count, requests, index, flag, status), WATCH_ONE(count, requests), \
      DONE(*flag != 0, index)) \
    X(Waitall, waitall, (count, requests, statuses), WATCH_ALL, DONE(count, NULL)) \
    X(Testall, testall, (count, requests, flag, statuses), WATCH_ALL, DONE(*flag ? count : 0, \
      NULL)) \
    X(Waitsome, waitsome, (count, requests, number, indexes, statuses), WATCH_ALL, DONE(*number, \
      indexes)) \
    X(Testsome, testsome, (count, requests, number, indexes, statuses), WATCH_ALL, DONE(*number, \
      indexes)) \
    X(Request_get_status, request_get_status, (handle, flag, status), PASS, PASS)

#define POINT_TO_POINT_CALLS_4_0(X, C) \
    C(Isendrecv, isendrecv, (buffer, count, type, peer, tag, in_buffer, in_count, in_type, \
      in_peer, in_tag, comm, request), PASS, EXCHANGING) \
    C(Isendrecv_replace, isendrecv_replace, (buffer, count, type, peer, tag, in_peer, in_tag, \
      comm, request), PASS, EXCHANGING) \
    X(Psend_init, psend_init, (buffer, partition_count, partition_size, type, peer, tag, comm, \
      info, request), PASS, WILL_SEND_PARTITIONS) \
    X(Precv_init, precv_init, (buffer, partition_count, partition_size, type, peer, tag, comm, \
      info, request), PASS, WILL_RECEIVE_PARTITIONS) \
    X(Pready, pready, (partition, handle), READY(1), PASS) \
    X(Pready_range, pready_range, (partition, last_partition, handle), \
      READY((int64_t)last_partition - partition + 1), PASS) \
    X(Pready_list, pready_list, (partition_count, partitions, handle), READY(partition_count), \
      PASS) \
    X(Parrived, parrived, (handle, partition, flag), PASS, PASS)

#define POINT_TO_POINT_CALLS_4_1(X, C) \
    X(Buffer_iflush, buffer_iflush, (request), PASS, FORGET) \
    X(Comm_flush_buffer, comm_flush_buffer, (comm), PASS, PASS) \
    X(Comm_iflush_buffer, comm_iflush_buffer, (comm, request), PASS, FORGET) \
    C(Comm_detach_buffer, comm_detach_buffer, (comm, buffer, buffer_size), PASS, PASS) \
    X(Session_flush_buffer, session_flush_buffer, (session), PASS, PASS) \
    X(Session_iflush_buffer, session_iflush_buffer, (session, request), PASS, FORGET) \
    C(Session_detach_buffer, session_detach_buffer, (session, buffer, buffer_size), PASS, PASS) \
    X(Request_get_status_any, request_get_status_any, (count, requests, index, flag, status), \
      PASS, PASS) \
    X(Request_get_status_all, request_get_status_all, (count, requests, flag, statuses), PASS, \
      PASS) \
    X(Request_get_status_some, request_get_status_some, (count, requests, number, indexes, \
      statuses), PASS, PASS)

/* clang-format on */
