/* The rows of calls.h that start and end MPI, and that make communicators. */
#pragma once

/* clang-format off */

#define SETUP_CALLS(X) \
    /* Starting and ending. */ \
    X(Init, init, (argc, argv), PASS, STARTED) \
    X(Init_thread, init_thread, (argc, argv, level, number), PASS, STARTED) \
    X(Abort, abort, (comm, level), PASS, PASS) \
    /* The order of these gives each communicator a name that all its members agree on. */ \
    X(Comm_dup, comm_dup, (comm, new_comm), PASS, DUPLICATED; LOOSELY(0)) \
    X(Comm_dup_with_info, comm_dup_with_info, (comm, info, new_comm), PASS, DUPLICATED; \
      LOOSELY(0)) \
    X(Comm_idup, comm_idup, (comm, new_comm, request), OPEN, DUPLICATED; LOOSELY(0)) \
    X(Comm_create, comm_create, (comm, group, new_comm), PASS, DERIVED) \
    X(Comm_split, comm_split, (comm, colour, key, new_comm), PASS, DERIVED) \
    X(Comm_split_type, comm_split_type, (comm, colour, key, info, new_comm), PASS, DERIVED) \
    X(Cart_create, cart_create, (comm, count, counts, flags, reorders, new_comm), PASS, DERIVED) \
    X(Cart_sub, cart_sub, (comm, flags, new_comm), PASS, DERIVED) \
    X(Graph_create, graph_create, (comm, count, offsets, peers, reorders, new_comm), PASS, \
      DERIVED) \
    X(Dist_graph_create, dist_graph_create, (comm, count, in_peers, counts, peers, weights, info, \
      reorders, new_comm), PASS, DERIVED) \
    X(Dist_graph_create_adjacent, dist_graph_create_adjacent, (comm, in_count, in_peers, \
      in_weights, count, peers, weights, info, reorders, new_comm), PASS, DERIVED) \
    X(Intercomm_merge, intercomm_merge, (comm, key, new_comm), PASS, DERIVED) \
    X(Comm_create_group, comm_create_group, (comm, group, tag, new_comm), PASS, FORMED) \
    X(Intercomm_create, intercomm_create, (comm, root, bridge, peer, tag, new_comm), PASS, \
      FORMED) \
    X(Comm_free, comm_free, (old_comm), FREE, PASS) \
    X(Comm_disconnect, comm_disconnect, (old_comm), CLOSE_COMMUNICATOR, CLOSED) \
    X(Comm_set_info, comm_set_info, (comm, info), PASS, LOOSELY(0)) \
    /* Other jobs. */ \
    X(Comm_spawn, comm_spawn, (text, arguments, count, info, root, comm, new_comm, indexes), \
      PASS, FORMED) \
    X(Comm_spawn_multiple, comm_spawn_multiple, (count, arguments, argv, counts, infos, root, \
      comm, new_comm, indexes), PASS, FORMED) \
    X(Comm_accept, comm_accept, (text, info, root, comm, new_comm), PASS, FORMED) \
    X(Comm_connect, comm_connect, (text, info, root, comm, new_comm), PASS, FORMED) \
    X(Comm_join, comm_join, (key, new_comm), PASS, FORMED) \
    X(Open_port, open_port, (info, port), PASS, PASS) \
    X(Close_port, close_port, (text), PASS, PASS) \
    X(Publish_name, publish_name, (text, info, port), PASS, PASS) \
    X(Unpublish_name, unpublish_name, (text, info, port), PASS, PASS) \
    X(Lookup_name, lookup_name, (text, info, port), PASS, PASS)

#define SETUP_CALLS_4_0(X) \
    X(Session_init, session_init, (info, handler, new_session), PASS, SESSION_STARTED) \
    X(Session_finalize, session_finalize, (old_session), END_SESSION, PASS) \
    X(Comm_idup_with_info, comm_idup_with_info, (comm, info, new_comm, request), OPEN, \
      DUPLICATED; LOOSELY(0)) \
    X(Comm_create_from_group, comm_create_from_group, (group, text, info, handler, new_comm), \
      PASS, FORMED) \
    X(Intercomm_create_from_groups, intercomm_create_from_groups, (group, root, in_group, peer, \
      text, info, handler, new_comm), PASS, FORMED)

/* clang-format on */
