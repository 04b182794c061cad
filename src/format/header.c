#include "format/header.h"

#include <string.h>

void capture_header_encode(const CaptureHeader *header, Buffer *buffer)
{
    buffer_add(buffer, header->is_flow ? CAPTURE_FLOW_MAGIC : CAPTURE_MAGIC, CAPTURE_MAGIC_SIZE);
    buffer_add_little_endian(buffer, CAPTURE_MAJOR_VERSION, 2);
    buffer_add_little_endian(buffer, CAPTURE_MINOR_VERSION, 2);
    buffer_add_little_endian(buffer, CAPTURE_HEADER_SIZE, 4);
    buffer_add_little_endian(buffer, header->run_id, 8);
    buffer_add_little_endian(buffer, header->pid, 4);
    buffer_add_little_endian(buffer, header->parent_pid, 4);
    buffer_add_little_endian(buffer, header->start_boot_ns, 8);
    buffer_add_little_endian(buffer, header->start_unix_ns, 8);
    buffer_add(buffer, header->host, CAPTURE_HOST_SIZE);
}

bool capture_header_decode(const void *bytes, size_t size, CaptureHeader *header)
{
    if (size < CAPTURE_HEADER_SIZE)
        return false;
    header->is_flow = memcmp(bytes, CAPTURE_FLOW_MAGIC, CAPTURE_MAGIC_SIZE) == 0;
    if (!header->is_flow && memcmp(bytes, CAPTURE_MAGIC, CAPTURE_MAGIC_SIZE) != 0)
        return false;

    const uint8_t *next = (const uint8_t *)bytes + CAPTURE_MAGIC_SIZE;
    header->major_version = buffer_take_little_endian(&next, 2);
    header->minor_version = buffer_take_little_endian(&next, 2);
    header->size = buffer_take_little_endian(&next, 4);
    header->run_id = buffer_take_little_endian(&next, 8);
    header->pid = buffer_take_little_endian(&next, 4);
    header->parent_pid = buffer_take_little_endian(&next, 4);
    header->start_boot_ns = buffer_take_little_endian(&next, 8);
    header->start_unix_ns = buffer_take_little_endian(&next, 8);
    memcpy(header->host, next, CAPTURE_HOST_SIZE);
    header->host[CAPTURE_HOST_SIZE - 1] = '\0';
    return true;
}
