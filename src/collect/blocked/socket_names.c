#include "collect/blocked/socket_names.h"

#include "collect/runtime/system/kernel.h"
#include "format/buffer.h"
#include "format/proc_text.h"

#include <fcntl.h>
#include <string.h>

enum {
    KNOWN_SOCKETS = 32,
    NAME_SIZE = 128,
    LINE_SIZE = 256,
    CHUNK_SIZE = 4096,

    /* Columns of the tables, counted from 0. */
    OWN_ADDRESS = 1,
    OTHER_ADDRESS = 2,
    INODE = 9,
    LOCAL_INODE = 6,
    LOCAL_PATH = 7,

    DIGITS_PER_WORD = 8,
};

typedef struct {
    uint64_t inode;
    char name[NAME_SIZE];
} Socket;

typedef struct {
    const char *path;
    const char *protocol; /* NULL for local sockets. */
} SocketTable;

/* Reading a table takes the kernel up to milliseconds. */
static LARGE_VARIABLE Socket known[KNOWN_SOCKETS];

static const char *column_of(const char *line, int column)
{
    line += strspn(line, " ");
    for (; column > 0; column--) {
        line += strcspn(line, " ");
        line += strspn(line, " ");
    }
    return line;
}

static unsigned value_of_digits(const char *digits, int count)
{
    unsigned value = 0;
    for (int i = 0; i < count; i++)
        value = value * 16 + (unsigned)(digits[i] <= '9' ? digits[i] - '0' : digits[i] - 'A' + 10);
    return value;
}

/* The address is printed as little-endian words. */
static unsigned address_byte(const char *address, size_t index)
{
    return value_of_digits(address + index / 4 * DIGITS_PER_WORD + (3 - index % 4) * 2, 2);
}

static unsigned port_of(const char *address)
{
    return value_of_digits(address + strcspn(address, ":") + 1, 4);
}

static void add_address(Buffer *name, const char *address)
{
    size_t size = strcspn(address, ":") / 2;
    bool is_short = size == 4;

    buffer_add_text(name, is_short ? "" : "[");
    for (size_t i = 0; i < size; i++) {
        if (is_short) {
            buffer_add_text(name, i > 0 ? "." : "");
            buffer_add_decimal(name, address_byte(address, i));
        } else {
            buffer_add_text(name, i > 0 && i % 2 == 0 ? ":" : "");
            buffer_add_hex(name, address_byte(address, i), 2);
        }
    }
    buffer_add_text(name, is_short ? ":" : "]:");
    buffer_add_decimal(name, port_of(address));
}

static bool name_from_line(const SocketTable *table, const char *line, Socket *socket)
{
    if (proc_number(column_of(line, table->protocol != NULL ? INODE : LOCAL_INODE)) !=
        socket->inode)
        return false;

    Buffer name = BUFFER_OVER(socket->name);
    if (table->protocol != NULL) {
        const char *other = column_of(line, OTHER_ADDRESS);
        buffer_add_text(&name, table->protocol);
        add_address(&name, port_of(other) != 0 ? other : column_of(line, OWN_ADDRESS));
    } else {
        buffer_add_text(&name, column_of(line, LOCAL_PATH));
    }
    if (buffer_as_text(&name) == NULL)
        socket->name[0] = '\0';
    return true;
}

static bool search_table(const SocketTable *table, Socket *socket)
{
    char chunk[CHUNK_SIZE] = {0};
    char line[LINE_SIZE];
    size_t length = 0;
    bool is_found = false;
    int file = kernel_open(table->path, O_RDONLY);

    for (long size = 0;
         !is_found && (size = KERNEL_CALL(SYS_read, file, (long)chunk, sizeof chunk)) > 0;) {
        for (long i = 0; i < size && !is_found; i++) {
            if (chunk[i] == '\n') {
                line[length] = '\0';
                length = 0;
                is_found = name_from_line(table, line, socket);
            } else if (length + 1 < sizeof line) {
                line[length++] = chunk[i];
            }
        }
    }
    kernel_close(file);
    return is_found;
}

void socket_name_of(uint64_t inode, char *name, size_t capacity)
{
    static const SocketTable tables[] = {
        {"/proc/thread-self/net/unix", NULL},   {"/proc/thread-self/net/tcp", "tcp "},
        {"/proc/thread-self/net/tcp6", "tcp "}, {"/proc/thread-self/net/udp", "udp "},
        {"/proc/thread-self/net/udp6", "udp "},
    };

    Socket *socket = &known[inode % KNOWN_SOCKETS];
    if (socket->inode != inode) {
        *socket = (Socket){inode};
        for (size_t i = 0; i < sizeof tables / sizeof *tables && !search_table(&tables[i], socket);)
            i++;
    }

    name[0] = '\0';
    if (strlen(socket->name) < capacity)
        memcpy(name, socket->name, strlen(socket->name) + 1);
}
