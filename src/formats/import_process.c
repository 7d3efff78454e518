#include "formats/import_process.h"

#include "base/array.h"
#include "base/filename.h"
#include "formats/import.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Beside the running program, or where it is installed; otherwise a name for PATH to find. */
static const char *find_program(char path[PATH_MAX])
{
    static const char *const folders[] = {"", "../libexec/posefield/"};
    char running[PATH_MAX / 2] = "";
    if (readlink("/proc/self/exe", running, sizeof running - 1) < 0)
        return PF_IMPORT_PROGRAM;
    int length = (int)(pf_filename_base(running) - running);
    for (int i = 0; i < PF_COUNT(folders); i++) {
        snprintf(path, PATH_MAX, "%.*s%s%s", length, running, folders[i], PF_IMPORT_PROGRAM);
        if (access(path, X_OK) == 0)
            return path;
    }
    return PF_IMPORT_PROGRAM;
}

/* Returns an errno value. */
static int start_program(const char *file, int channel, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    char path[PATH_MAX];
    char *arguments[] = {PF_IMPORT_PROGRAM, (char *)file, NULL};
    if (posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0))
        failure = ENOMEM;
    else
        failure = posix_spawnp(child, find_program(path), &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* The program reads everything before it writes. A socket, unlike a pipe, can be written after its
 * reader has died without raising a signal in our host. */
static void converse(int channel, const pf_source *source, pf_text *answer)
{
    for (size_t sent = 0; sent < source->size;) {
        ssize_t count = send(channel, source->bytes + sent, source->size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            break;
        sent += count > 0 ? (size_t)count : 0;
    }
    shutdown(channel, SHUT_WR);
    char piece[1 << 14];
    while (!answer->failure && answer->size <= PF_MAX_FILE_BYTES) {
        ssize_t count = read(channel, piece, sizeof piece);
        if (count > 0)
            pf_text_bytes(answer, piece, (size_t)count);
        else if (count == 0 || errno != EINTR)
            break;
    }
}

static pf_status judge_ending(int ending, const pf_text *answer, pf_error *error)
{
    if (answer->failure)
        return pf_fail_memory(error);
    if (answer->size > PF_MAX_FILE_BYTES)
        return pf_fail(error, PF_LIMIT, "unpacks to more than the limit of 1 GiB a file");
    if (WIFSIGNALED(ending) && WTERMSIG(ending) == SIGXCPU)
        return pf_fail(error, PF_LIMIT, "assimp did not finish reading it; it may be damaged");
    if (WIFSIGNALED(ending) || !answer->size)
        return pf_fail(error, PF_INVALID,
                       "assimp crashed while reading it; it may be damaged, so export it again, "
                       "as glTF if you can");
    return PF_OK;
}

static pf_status fail_to_start(int failure, pf_error *error)
{
    if (failure == ENOMEM)
        return pf_fail_memory(error);
    if (failure == ENOENT)
        return pf_fail(error, PF_UNSUPPORTED,
                       "FBX, COLLADA and Draco are read by the program " PF_IMPORT_PROGRAM
                       ", which was not found; install assimp (libassimp-dev) and build again");
    return pf_fail(error, PF_IO, "cannot run " PF_IMPORT_PROGRAM ": %s", strerror(failure));
}

pf_status pf_import_run(const pf_source *source, pf_text *answer, pf_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_to_start(errno, error);
    pid_t child = 0;
    int failure = start_program(source->path, ends[1], &child);
    close(ends[1]);
    if (!failure)
        converse(ends[0], source, answer);
    close(ends[0]);
    if (failure)
        return fail_to_start(failure, error);
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
        continue;
    return judge_ending(ending, answer, error);
}
