#include "render/movie.h"

#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SOCKET_BYTES = 1 << 22
};

/* The palette comes from the first frames alone. Made from all, it would hold them all in memory.
 */
static const char gif_filters[] =
    "split[first][rest];[first]trim=end_frame=%d,palettegen=reserve_transparent=1[palette];"
    "[rest]trim=start_frame=%d,setpts=PTS-STARTPTS[frames];"
    "[frames][palette]paletteuse=dither=bayer:bayer_scale=5:diff_mode=%s";

/* H.264 needs even sizes, and players assume BT.709. */
static const char mp4_filters[] =
    "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,format=yuv420p";

#define INPUT_ARGUMENTS(size, rate)                                                                \
    "ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, \
        "-framerate", rate, "-i", "pipe:0"

/* Returns an errno value. */
static int spawn_encoder(pf_movie *movie, const pf_movie_desc *desc, char *output,
                         const posix_spawn_file_actions_t *actions)
{
    char size[32], filters[sizeof gif_filters + 64];
    snprintf(size, sizeof size, "%dx%d", desc->width, desc->height);
    snprintf(filters, sizeof filters, gif_filters, desc->palette_frames, desc->palette_frames,
             desc->transparent ? "0" : "rectangle");
    pf_number_text rate = pf_double_text(desc->fps);
    /* clang-format off */
    char *const gif[] = {INPUT_ARGUMENTS(size, rate.text),
                         "-filter_complex", filters, "-f", "gif", output, NULL};
    char *const mp4[] = {INPUT_ARGUMENTS(size, rate.text),
                         "-vf", (char *)mp4_filters, "-c:v", "libx264", "-preset", "veryfast",
                         "-crf", "17", "-colorspace", "bt709", "-color_primaries", "bt709",
                         "-color_trc", "iec61966-2-1", "-movflags", "+faststart", "-f", "mp4",
                         output, NULL};
    /* clang-format on */
    return posix_spawnp(&movie->encoder, "ffmpeg", actions, NULL, desc->gif ? gif : mp4, environ);
}

/* The prefix keeps ffmpeg from reading any name as an option or a network address. */
static int connect_encoder(pf_movie *movie, const pf_movie_desc *desc, int input)
{
    char *output;
    if (asprintf(&output, "file:%s", desc->path) < 0)
        return ENOMEM;
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (!failure) {
        const int streams[] = {input, fileno(movie->complaints), fileno(movie->complaints)};
        for (int i = 0; i < 3 && !failure; i++)
            failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
        failure = failure ? failure : spawn_encoder(movie, desc, output, &actions);
        posix_spawn_file_actions_destroy(&actions);
    }
    free(output);
    return failure;
}

/* Unlike a pipe, a socket can be written without risking SIGPIPE. */
static int start_encoder(pf_movie *movie, const pf_movie_desc *desc)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BYTES}, sizeof(int));
    int failure = connect_encoder(movie, desc, ends[1]);
    close(ends[1]);
    if (failure)
        close(ends[0]);
    movie->frames = ends[0];
    return failure;
}

pf_status pf_movie_start(pf_movie *movie, const pf_movie_desc *desc, pf_error *error)
{
    *movie = (pf_movie){.complaints = tmpfile()};
    if (!movie->complaints)
        return pf_fail(error, PF_IO, "cannot make a temporary file: %s", strerror(errno));
    int failure = start_encoder(movie, desc);
    if (!failure)
        return PF_OK;
    fclose(movie->complaints);
    if (failure == ENOENT)
        return pf_fail(error, PF_UNSUPPORTED,
                       "a movie needs ffmpeg, which is not on the PATH; install it, or write .png "
                       "frames");
    return pf_fail(error, PF_IO, "cannot start ffmpeg: %s", strerror(failure));
}

bool pf_movie_add(pf_movie *movie, const pf_bitmap *frame)
{
    size_t size = (size_t)frame->width * (size_t)frame->height * 4;
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(movie->frames, frame->pixels + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            movie->cut_short = true;
            return false;
        }
        done += sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

static bool encoder_succeeded(const pf_movie *movie)
{
    close(movie->frames);
    int outcome = -1;
    while (waitpid(movie->encoder, &outcome, 0) < 0 && errno == EINTR)
        continue;
    return outcome == 0;
}

/* On a full disk ffmpeg may complain and still exit with 0. */
pf_status pf_movie_finish(pf_movie *movie, pf_error *error)
{
    bool succeeded = encoder_succeeded(movie) && !movie->cut_short;
    char complaint[512] = "it stopped early";
    rewind(movie->complaints);
    if (fgets(complaint, sizeof complaint, movie->complaints) && strstr(complaint, "Error"))
        succeeded = false;
    fclose(movie->complaints);
    complaint[strcspn(complaint, "\n")] = '\0';
    return succeeded ? PF_OK : pf_fail(error, PF_IO, "ffmpeg failed: %s", complaint);
}

void pf_movie_abandon(pf_movie *movie)
{
    kill(movie->encoder, SIGKILL);
    pf_movie_finish(movie, NULL);
}
