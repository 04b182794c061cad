/* The type that goes with each name of a parameter in the table of calls. COUNT_TYPE and
 * OFFSET_TYPE are what the forms with large counts differ in. */
#pragma once

#define TYPED(name) TYPE_OF_##name name

#define TYPE_OF_address MPI_Aint
#define TYPE_OF_addresses const MPI_Aint *
#define TYPE_OF_argc int *
#define TYPE_OF_arguments char **
#define TYPE_OF_argv char ***
#define TYPE_OF_bridge MPI_Comm
#define TYPE_OF_buffer void *
#define TYPE_OF_buffer_size COUNT_TYPE *
#define TYPE_OF_colour int
#define TYPE_OF_comm MPI_Comm
#define TYPE_OF_comparand void *
#define TYPE_OF_count COUNT_TYPE
#define TYPE_OF_counts const COUNT_TYPE *
#define TYPE_OF_file MPI_File
#define TYPE_OF_flag int *
#define TYPE_OF_flags const int *
#define TYPE_OF_found_position MPI_Offset *
#define TYPE_OF_group MPI_Group
#define TYPE_OF_handle MPI_Request
#define TYPE_OF_handler MPI_Errhandler
#define TYPE_OF_in_addresses const MPI_Aint *
#define TYPE_OF_in_buffer void *
#define TYPE_OF_in_count COUNT_TYPE
#define TYPE_OF_in_counts const COUNT_TYPE *
#define TYPE_OF_in_group MPI_Group
#define TYPE_OF_in_offsets const OFFSET_TYPE *
#define TYPE_OF_in_peer int
#define TYPE_OF_in_peers const int *
#define TYPE_OF_in_tag int
#define TYPE_OF_in_type MPI_Datatype
#define TYPE_OF_in_types const MPI_Datatype *
#define TYPE_OF_in_weights const int *
#define TYPE_OF_index int *
#define TYPE_OF_indexes int *
#define TYPE_OF_info MPI_Info
#define TYPE_OF_infos const MPI_Info *
#define TYPE_OF_key int
#define TYPE_OF_last_partition int
#define TYPE_OF_level int
#define TYPE_OF_message MPI_Message *
#define TYPE_OF_mode int
#define TYPE_OF_new_comm MPI_Comm *
#define TYPE_OF_new_file MPI_File *
#define TYPE_OF_new_session Session *
#define TYPE_OF_new_window MPI_Win *
#define TYPE_OF_number int *
#define TYPE_OF_offsets const OFFSET_TYPE *
#define TYPE_OF_old_comm MPI_Comm *
#define TYPE_OF_old_file MPI_File *
#define TYPE_OF_old_session Session *
#define TYPE_OF_old_window MPI_Win *
#define TYPE_OF_op MPI_Op
#define TYPE_OF_partition int
#define TYPE_OF_partition_count int
#define TYPE_OF_partition_size MPI_Count
#define TYPE_OF_partitions int *
#define TYPE_OF_peer int
#define TYPE_OF_peers const int *
#define TYPE_OF_port char *
#define TYPE_OF_position MPI_Offset
#define TYPE_OF_reorders int
#define TYPE_OF_request MPI_Request *
#define TYPE_OF_requests MPI_Request *
#define TYPE_OF_root int
#define TYPE_OF_session Session
#define TYPE_OF_status MPI_Status *
#define TYPE_OF_statuses MPI_Status *
#define TYPE_OF_tag int
#define TYPE_OF_target_count COUNT_TYPE
#define TYPE_OF_target_type MPI_Datatype
#define TYPE_OF_text const char *
#define TYPE_OF_type MPI_Datatype
#define TYPE_OF_types const MPI_Datatype *
#define TYPE_OF_unit OFFSET_TYPE
#define TYPE_OF_weights const int *
#define TYPE_OF_window MPI_Win
#define TYPE_OF_window_size MPI_Aint
