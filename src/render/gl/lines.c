/* Thick, smooth lines with round joins. A segment colours only the pixels that are nearer to it
 * than to its neighbours, so a translucent line does not darken where segments meet. */
#include "render/gl/canvas.h"
#include "render/studio.h"

static const float shortest_segment = 0.6f; /* in pixels */
static const float lift = 0.002f;           /* in camera space, to win against a surface beneath */

static const pf_shader line_shader = {
    PF_PROGRAM_LINE, "",
    "layout(location = 0) in vec3 start;\n"
    "layout(location = 1) in vec3 end;\n"
    "layout(location = 2) in vec4 neighbours;\n"
    "layout(location = 3) in vec4 color;\n"
    "layout(location = 4) in float radius;\n"
    "out vec2 pixel;\n"
    "flat out vec4 ends, around, paint;\n"
    "flat out float edge;\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;\n"
    "    vec2 along = start.xy == end.xy ? vec2(1.0, 0.0) : normalize(end.xy - start.xy);\n"
    "    vec3 own = corner.x < 0.0 ? start : end;\n"
    "    edge = radius + 0.5;\n"
    "    pixel = own.xy + (along * corner.x + vec2(-along.y, along.x) * corner.y) * (edge + 0.5);\n"
    "    ends = vec4(start.xy, end.xy);\n"
    "    around = neighbours;\n"
    "    paint = vec4(color.rgb, 1.0) * color.a;\n"
    "    gl_Position = vec4(pixel / screen * 2.0 - 1.0, max(own.z, -0.9999), 1.0);\n"
    "}\n",
    "in vec2 pixel;\n"
    "flat in vec4 ends, around, paint;\n"
    "flat in float edge;\n"
    "out vec4 result;\n"
    "float away(vec2 from, vec2 to) {\n"
    "    vec2 at = floor(pixel) + 0.5 - from, along = to - from;\n"
    "    return length(at - along * clamp(dot(at, along) / max(dot(along, along), 1e-9), 0.0, "
    "1.0));\n"
    "}\n"
    "void main() {\n"
    "    float own = away(ends.xy, ends.zw), tie = 0.002;\n"
    "    bool taken = (around.xy != ends.xy && away(around.xy, ends.xy) <= own + tie) ||\n"
    "                 (around.zw != ends.zw && away(ends.zw, around.zw) + tie < own);\n"
    "    result = taken ? vec4(0.0) : paint * clamp(edge - own, 0.0, 1.0);\n"
    "}\n"};

/* Turns the run of window points into segments, and empties it. */
static bool finish_run(pf_canvas *canvas, const pf_stroke *stroke)
{
    const pf_vec3 *points = canvas->run.items;
    int last = canvas->run.count - 1;
    canvas->run.count = 0;
    for (int i = 0; i < last || (i == 0 && last == 0); i++) {
        pf_vec3 before = points[pf_max_int(i - 1, 0)], after = points[pf_min_int(i + 2, last)];
        pf_line_segment segment = {points[i],
                                   points[pf_min_int(i + 1, last)],
                                   {before.x, before.y},
                                   {after.x, after.y},
                                   {0},
                                   stroke->width / 2};
        pf_rgba_unpack(stroke->color, segment.color);
        if (!PF_PUSH(canvas->segments, segment))
            return false;
    }
    return true;
}

static bool extend_run(pf_canvas *canvas, pf_vec3 seen)
{
    seen.z = pf_min(seen.z, 1 - canvas->stage.nearest);
    pf_vec3 point = pf_stage_to_window(&canvas->stage, seen);
    float lifted = pf_min(seen.z + lift, 1 - canvas->stage.nearest);
    point.z = pf_stage_to_window(&canvas->stage, (pf_vec3){0, 0, lifted}).z;
    if (canvas->run.count > 0) {
        pf_vec3 previous = canvas->run.items[canvas->run.count - 1];
        if (hypotf(point.x - previous.x, point.y - previous.y) < shortest_segment)
            return true;
    }
    return PF_PUSH(canvas->run, point);
}

/* A line is cut where it passes the near plane. */
static bool trace(pf_canvas *canvas, const pf_stroke *stroke, bool closed)
{
    float limit = 1 - canvas->stage.nearest;
    pf_vec3 previous = {0};
    for (int i = 0; i < stroke->count + closed; i++) {
        pf_vec3 seen = pf_stage_to_camera(&canvas->stage, stroke->points[i % stroke->count]);
        bool visible = seen.z < limit;
        bool crosses = i > 0 && visible != (previous.z < limit);
        if (crosses &&
            !extend_run(canvas,
                        pf_vec3_lerp(previous, seen, (limit - previous.z) / (seen.z - previous.z))))
            return false;
        if (!(visible ? extend_run(canvas, seen) : finish_run(canvas, stroke)))
            return false;
        previous = seen;
    }
    return finish_run(canvas, stroke);
}

static bool trace_outline(pf_canvas *canvas, int index)
{
    pf_topology topology = canvas->figure.parts.items[index].mesh->topology;
    pf_stroke stroke = pf_figure_outline(&canvas->figure, canvas->view, index);
    return topology == PF_TRIANGLES || trace(canvas, &stroke, topology != PF_POLYLINE_OPEN);
}

/* Later lines cover earlier ones, so the character's own come last. */
static bool trace_all(pf_canvas *canvas)
{
    for (int i = 0; i < canvas->view->stroke_count; i++)
        if (!trace(canvas, &canvas->view->strokes[i], false))
            return false;
    for (int i = canvas->figure.parts.count - 1; i >= 0; i--)
        if (!trace_outline(canvas, i))
            return false;
    return true;
}

void pf_lines_upload(pf_canvas *canvas)
{
    static const struct {
        int floats;
        size_t offset;
    } inputs[] = {{3, offsetof(pf_line_segment, start)},
                  {3, offsetof(pf_line_segment, end)},
                  {4, offsetof(pf_line_segment, before)},
                  {4, offsetof(pf_line_segment, color)},
                  {1, offsetof(pf_line_segment, radius)}};
    canvas->segments.count = canvas->run.count = 0;
    if (!trace_all(canvas))
        (void)pf_fail_memory(&canvas->failure);
    glBindVertexArray(canvas->line_array);
    for (GLuint i = 0; i < PF_COUNT(inputs); i++) {
        pf_gl_attribute(i, canvas->line_buffer, inputs[i].floats, sizeof(pf_line_segment),
                        inputs[i].offset);
        glVertexAttribDivisor(i, 1);
    }
    glBufferData(GL_ARRAY_BUFFER, canvas->segments.count * (GLsizeiptr)sizeof(pf_line_segment),
                 canvas->segments.items, GL_STREAM_DRAW);
}

void pf_lines_draw(pf_canvas *canvas)
{
    if (canvas->segments.count == 0 || !pf_canvas_use(canvas, &line_shader))
        return;
    glBindVertexArray(canvas->line_array);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, canvas->segments.count);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}
