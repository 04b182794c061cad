#include "collect/runtime/modules/module_file.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/mappings.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    uint64_t start;
    int descriptor;
} Search;

static bool open_if_wanted(const Mapping *mapping, void *data)
{
    Search *search = data;
    if (mapping->start == search->start)
        search->descriptor = kernel_open(mapping->path, O_PATH);
    return mapping->start != search->start;
}

/* A library that was loaded by a relative path is only found this way after a chdir. */
static int open_mapped_file(uint64_t start)
{
    Search search = {start, -1};
    mappings_visit(open_if_wanted, &search);
    return search.descriptor;
}

/* The writer thread has a working folder of its own. */
static int open_in_programs_folder(const char *path)
{
    int folder = kernel_open("/proc/self/cwd", O_PATH);
    int descriptor = (int)KERNEL_CALL(SYS_openat, folder, (long)path, O_PATH | O_CLOEXEC);
    kernel_close(folder);
    return descriptor;
}

/* After "ld.so ./program", the kernel takes the loader for the program. */
static bool is_loader(const CaptureModule *module)
{
    const char *name = strrchr(module->path, '/');
    return (module->flags & CAPTURE_MODULE_IS_PROGRAM) && name != NULL &&
           strncmp(name, "/ld-", 4) == 0;
}

static int open_module(const CaptureModule *module)
{
    if (is_loader(module))
        return open_mapped_file(module->start);
    if (module->path[0] == '/')
        return kernel_open(module->path, O_PATH);

    int descriptor = open_in_programs_folder(module->path);
    return descriptor >= 0 || module->routine != NULL ? descriptor
                                                      : open_mapped_file(module->start);
}

void module_file_identify(CaptureModule *module, char path[PATH_MAX])
{
    if (module->flags & (CAPTURE_MODULE_IS_VDSO | CAPTURE_MODULE_IS_GENERATED))
        return;
    if (module->flags & CAPTURE_MODULE_IS_PROGRAM)
        module->path = identity()->image.executable;

    int descriptor = open_module(module);
    if (descriptor < 0)
        return;

    struct stat status = {0};
    KERNEL_CALL(SYS_fstat, descriptor, (long)&status);
    module->file_size = (uint64_t)status.st_size;
    module->file_mtime = (uint64_t)status.st_mtim.tv_sec;
    bool is_resolved = module->path == identity()->image.executable && !is_loader(module);
    if (!is_resolved && kernel_read_descriptor_path(descriptor, path, PATH_MAX) > 0)
        module->path = path;
    kernel_close(descriptor);
}
