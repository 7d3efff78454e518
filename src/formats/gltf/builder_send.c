/* Lays a finished builder out as a .glb or a .gltf file. */
#include "formats/gltf/builder.h"

#include "formats/gltf/base64.h"

static const char zeros[4] = {0};

/* Moves a part of the JSON to the head. */
static void join(pf_gltf_builder *builder, pf_text *part)
{
    pf_text_bytes(&builder->head, part->bytes, part->size);
    builder->out_of_memory |= part->failure != 0;
    pf_text_free(part);
}

/* Leaves the head holding all the JSON up to the place of the buffer's URI. */
static void join_start(pf_gltf_builder *builder)
{
    for (int i = 0; i < PF_GLTF_SECTION_COUNT; i++) {
        if (builder->counts[i] == 0)
            continue;
        pf_text_format(&builder->head, ",\n\"%s\":[", pf_gltf_section_names[i]);
        join(builder, &builder->sections[i]);
        pf_text_add(&builder->head, "]");
    }
    if (builder->size == 0)
        return;
    pf_text_add(&builder->head, ",\n\"buffers\":[{");
    join(builder, &builder->buffer_members);
    pf_text_format(&builder->head, "\"byteLength\":%zu", builder->size);
}

static void write_end(const pf_gltf_builder *builder, pf_text *out)
{
    if (builder->size > 0)
        pf_text_format(out, "}%s]",
                       builder->other_buffers.size ? builder->other_buffers.bytes : "");
    pf_text_add(out, "}\n");
}

static void send_text(const pf_gltf_builder *builder, pf_text *out)
{
    pf_text_add(out, "{");
    pf_text_bytes(out, builder->head.bytes, builder->head.size);
    if (builder->size > 0) {
        pf_text_add(out, ",\"uri\":\"data:application/octet-stream;base64,");
        pf_base64_encoder encoder = {.out = out};
        for (int i = 0; i < builder->pieces.count; i++) {
            pf_gltf_bytes piece = builder->pieces.items[i];
            pf_base64_add(&encoder, piece.start, piece.size);
            pf_base64_add(&encoder, zeros, pf_gltf_padding(piece.size));
        }
        pf_base64_finish(&encoder);
        pf_text_add(out, "\"");
    }
    write_end(builder, out);
}

static pf_status send_binary(pf_gltf_builder *builder, pf_text *out, pf_error *error)
{
    pf_text *head = &builder->head;
    write_end(builder, head);
    pf_text_bytes(head, "   ", pf_gltf_padding(1 + head->size));
    size_t json_size = 1 + head->size; /* with its opening brace */
    size_t total = PF_GLB_HEADER_BYTES + PF_GLB_CHUNK_HEADER_BYTES + json_size +
                   (builder->size > 0 ? PF_GLB_CHUNK_HEADER_BYTES + builder->size : 0);
    if (head->failure)
        return pf_fail_memory(error);
    if (total > UINT32_MAX)
        return pf_fail(error, PF_LIMIT, "a .glb file cannot hold more than 4 GiB");

    uint32_t header[] = {PF_GLB_MAGIC, 2, (uint32_t)total, (uint32_t)json_size, PF_GLB_JSON_CHUNK};
    pf_text_bytes(out, header, sizeof header);
    pf_text_add(out, "{");
    pf_text_bytes(out, head->bytes, head->size);
    uint32_t chunk_header[] = {(uint32_t)builder->size, PF_GLB_BINARY_CHUNK};
    if (builder->size > 0)
        pf_text_bytes(out, chunk_header, sizeof chunk_header);
    for (int i = 0; i < builder->pieces.count; i++) {
        pf_gltf_bytes piece = builder->pieces.items[i];
        pf_text_bytes(out, piece.start, piece.size);
        pf_text_bytes(out, zeros, pf_gltf_padding(piece.size));
    }
    return PF_OK;
}

pf_status pf_gltf_builder_send(pf_gltf_builder *builder, bool binary, pf_text *out, pf_error *error)
{
    join_start(builder);
    if (builder->out_of_memory || builder->head.failure || builder->other_buffers.failure)
        return pf_fail_memory(error);
    if (binary)
        return send_binary(builder, out, error);
    send_text(builder, out);
    return PF_OK;
}
