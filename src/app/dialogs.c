#include "app/dialogs.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Both programs exit with this when the user cancels. */
enum {
    CANCELLED_STATUS = 1
};

static bool spawn(pf_desktop_dialog *dialog, const char *const *arguments)
{
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (pipe(ends) != 0)
        return false;
    bool started = posix_spawn_file_actions_init(&actions) == 0;
    if (started) {
        started = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) == 0 &&
                  posix_spawnp(&dialog->child, arguments[0], &actions, NULL,
                               (char *const *)arguments, environ) == 0;
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    dialog->output = ends[0];
    fcntl(dialog->output, F_SETFL, O_NONBLOCK);
    if (!started) {
        close(dialog->output);
        dialog->child = 0;
    }
    return started;
}

bool pf_desktop_dialog_start(pf_desktop_dialog *dialog, const pf_file_request *request)
{
    const char *zenity[] = {"zenity",
                            "--file-selection",
                            "--title",
                            request->title,
                            "--filename",
                            request->start,
                            "--file-filter",
                            request->patterns,
                            "--file-filter",
                            "*",
                            request->saving ? "--save" : NULL,
                            "--confirm-overwrite",
                            NULL};
    const char *kdialog[] = {"kdialog",
                             "--title",
                             request->title,
                             request->saving ? "--getsavefilename" : "--getopenfilename",
                             request->start,
                             request->patterns,
                             NULL};
    pf_desktop_dialog_stop(dialog);
    return spawn(dialog, zenity) || spawn(dialog, kdialog);
}

bool pf_desktop_dialog_poll(pf_desktop_dialog *dialog, pf_file_answer *answer)
{
    int status = -1;
    if (!dialog->child || waitpid(dialog->child, &status, WNOHANG) == 0)
        return false;
    ssize_t length = read(dialog->output, dialog->path, sizeof dialog->path);
    close(dialog->output);
    dialog->child = 0;
    *answer = WIFEXITED(status) && WEXITSTATUS(status) == CANCELLED_STATUS ? PF_FILE_CANCELLED
                                                                           : PF_FILE_DIALOG_FAILED;
    if (status == 0 && length > 1 && dialog->path[length - 1] == '\n') {
        dialog->path[length - 1] = 0;
        *answer = PF_FILE_CHOSEN;
    }
    return true;
}

void pf_desktop_dialog_stop(pf_desktop_dialog *dialog)
{
    if (!dialog->child)
        return;
    kill(dialog->child, SIGKILL);
    waitpid(dialog->child, NULL, 0);
    close(dialog->output);
    dialog->child = 0;
}
