/* A boot that tilts as a human foot does goes wrong in two ways. A tall one carries its ankle far
 * over its toe, so that one of the two must slide. A long one lifts its ankle by half of a short
 * leg, and the knee flies up at each step. So a foot tilts only until it has done either about as
 * much as the source's. Lengths below are in legs. */
#include "author/retarget/ankle.h"

static const float MOST_RISE = 1.2f, SLACK = 0.03f; /* times that of the source's ankle, and more */
static const float ROLLING_OVER = 0.3f, CATCHING_UP = 0.05f; /* seconds */
static const float MOST_POINTED = 75 * PF_DEGREE, MOST_LAG = 30 * PF_DEGREE;
static const float HALF_TURN = 180 * PF_DEGREE;
static const pf_vec3 LEFT = {1, 0, 0}, UP = {0, 1, 0}, FORWARD = {0, 0, 1};

/* A foot that has no toe is taken to be human. */
static pf_foot_shape shape_of(const pf_body *body, int leg, float scale)
{
    int ankle = body->humanoid.tips[leg];
    pf_vec3 foot = pf_quat_rotate(body->to_stance[ankle],
                                  pf_vec3_sub(body->frames[pf_body_toe(body, leg)].translation,
                                              body->frames[ankle].translation));
    if (body->humanoid.joints[pf_limb_bone(leg) + 2] >= 0 &&
        pf_vec3_length(foot) < 0.01f * body->leg)
        foot = pf_vec3_scale((pf_vec3){0, -0.06f, 0.16f}, body->leg);
    return (pf_foot_shape){scale * pf_max(fabsf(foot.y), 0.02f * body->leg),
                           scale * pf_max(foot.z, 0.05f * body->leg)};
}

pf_ankle pf_ankle_of(const pf_transfer *transfer, const pf_flesh *flesh, int leg)
{
    const pf_body *body = transfer->to;
    const int *joints = &body->humanoid.joints[pf_limb_bone(leg)];
    pf_ankle ankle = {transfer,
                      joints[1],
                      joints[2],
                      joints[3] >= 0 && transfer->drives[joints[3]].kind == PF_TURNS ? joints[3]
                                                                                     : -1,
                      shape_of(transfer->from, leg, transfer->scale),
                      .own = shape_of(body, leg, 1)};
    int end = body->humanoid.tips[leg];
    pf_vec3 back = pf_quat_rotate(pf_quat_inverse(body->to_stance[end]), (pf_vec3){0, 0, -1});
    float level = pf_vec3_dot(back, body->frames[end].translation);
    ankle.tip = level - pf_flesh_lowest(&flesh->parts[leg], body->frames, back,
                                        level - ankle.own.length, NULL);
    ankle.ball = ankle.toes < 0 ? ankle.tip : ankle.own.length;
    return ankle;
}

/* From the stance. */
static pf_quat turn_of(const pf_ankle *ankle, int joint)
{
    const pf_transfer *transfer = ankle->transfer;
    return pf_quat_mul(transfer->frames[joint].rotation,
                       pf_quat_inverse(transfer->drives[joint].stance));
}

static void set_turn(const pf_ankle *ankle, int joint, pf_quat turn, pf_pose *pose)
{
    pf_transfer_orient(ankle->transfer, joint,
                       pf_quat_mul(turn, ankle->transfer->drives[joint].stance), pose);
}

typedef struct pitch {
    float angle; /* 0 when flat, a quarter turn on tiptoe, and a half on the instep */
    float share; /* falls to 0 for a foot on its side, which has none */
} pitch;

static pitch pitch_of(pf_quat turn)
{
    pf_vec3 up = pf_quat_rotate(pf_quat_inverse(turn), UP);
    float angle = atan2f(-up.z, up.y);
    return (pitch){angle < -HALF_TURN / 2 ? angle + 2 * HALF_TURN : angle,
                   pf_smoothstep((1 - up.x * up.x - 0.1f) / 0.5f)};
}

static pf_quat pitched(pf_quat turn, float angle)
{
    return angle == 0 ? turn : pf_quat_mul(turn, pf_quat_from_axis_angle(LEFT, angle));
}

/* The pitch at which a lever's end drops by `room`. Unlike the arcsine, it has a gentle slope
 * everywhere, so the foot never snaps. */
static float pitch_for(float room, float lever)
{
    float sine = room / lever;
    return sine * (1 + sine * sine / 3);
}

/* Towards flat, which an upturned foot is too far from. */
static float excess_over(pitch now, float most)
{
    return now.share * pf_max(now.angle - most, 0) *
           pf_smoothstep((210 * PF_DEGREE - now.angle) / (90 * PF_DEGREE));
}

/* The share of its tilt that carries the ankle as far over the toe as the source's is carried. That
 * is height * angle, and on tiptoe length * angle^2 / 2 more. */
static float steady_share(const pf_ankle *ankle, pf_quat turn)
{
    float angle = pf_max(-pf_quat_rotate(turn, FORWARD).y, 0);
    float wanted = 1.05f * (ankle->source.height + ankle->source.length * angle / 2),
          height = ankle->own.height;
    return pf_min(
        2 * wanted / (height + sqrtf(height * height + 2 * ankle->own.length * angle * wanted)), 1);
}

/* Brings a foot a share of the way to flat, and less the more it is upside down. */
static pf_quat steadied(pf_quat turn, float share)
{
    pf_vec3 instep = pf_quat_rotate(turn, UP);
    share *= pf_smoothstep((instep.y + 0.8f) / 1.4f);
    if (!(share > 0))
        return turn;
    pf_quat flat = pf_quat_normalize((pf_quat){-instep.z, 0, instep.x, 1 + instep.y});
    return pf_quat_mul(pf_quat_normalize(pf_quat_add_scaled(
                           pf_quat_scale(PF_QUAT_IDENTITY, 1 - share), flat, share)),
                       turn);
}

/* Behind a shin that kneels or lies, a foot gives way by pointing. Between the two it must go over
 * its toe, and takes its time. */
static void choose_way(pf_ankle *ankle, pf_footfall fall, pitch now, float upright)
{
    float leg = ankle->transfer->to->leg;
    if (upright > 0.45f || now.angle < 45 * PF_DEGREE)
        ankle->lies = false;
    else if (upright < 0.35f && fall.rise < 0.1f * leg && now.angle > 70 * PF_DEGREE)
        ankle->lies = true;
    float step = fall.seconds / ROLLING_OVER;
    ankle->pointing = pf_clamp(ankle->pointing + (ankle->lies ? step : -step), 0, 1);
}

/* A long foot that swivels on the floor sweeps further than the source's. So it lags, and catches
 * up when it is lifted. */
static pf_quat lag_of(pf_ankle *ankle, pf_footfall fall, pf_quat turn)
{
    float share = 1 - 1.1f * ankle->source.length / ankle->own.length;
    if (!(share > 0))
        return PF_QUAT_IDENTITY;
    pf_vec3 left = pf_quat_rotate(turn, LEFT);
    float swivel = pf_vec3_cross(ankle->left, left).y;
    float down = 1 - pf_smoothstep((fall.lift / ankle->transfer->to->leg - 0.05f) / 0.15f);
    float spare = pf_max(1 + copysignf(1, swivel) * ankle->lag / MOST_LAG, 0);
    ankle->left = left;
    ankle->lag = (ankle->lag - down * share * pf_min(spare, 1) * swivel) /
                 (1 + fall.seconds * (1.001f - down) / CATCHING_UP);
    return pf_quat_from_axis_angle(UP, ankle->lag);
}

void pf_ankle_turn(pf_ankle *ankle, pf_footfall fall, pf_pose *pose)
{
    if (ankle->foot < 0)
        return;
    const pf_transfer *transfer = ankle->transfer;
    float leg = transfer->to->leg;
    pf_quat own = turn_of(ankle, ankle->foot), shin = turn_of(ankle, ankle->shin);
    choose_way(ankle, fall, pitch_of(own), pf_quat_rotate(shin, UP).y);
    float pointing = pf_smoothstep(ankle->pointing);
    /* Only the lower foot, which may be stood on. */
    float steadying = (1 - pointing) * (1 - steady_share(ankle, own)) *
                      pf_smoothstep((0.3f - fall.lead / leg) / 0.25f);
    pf_quat lag = lag_of(ankle, fall, own), foot = pf_quat_mul(lag, steadied(own, steadying));

    float room = SLACK * leg + fall.lift;
    float most = pitch_for(room + MOST_RISE * pf_max(fall.rise, 0), ankle->ball);
    pitch now = pitch_of(foot);
    float change = (pointing - 1) * excess_over(now, most);
    if (pointing > 0) {
        float spare = MOST_POINTED - pitch_of(pf_quat_mul(pf_quat_inverse(shin), foot)).angle;
        change += pointing * now.share * pf_smoothstep(now.angle) *
                  pf_max(pf_min(HALF_TURN - most - now.angle, spare), 0);
    }
    foot = pitched(foot, change);
    pf_quat own_toes = ankle->toes < 0 ? own : turn_of(ankle, ankle->toes);
    bool turns = !pf_quat_equal(foot, own);
    if (turns)
        set_turn(ankle, ankle->foot, foot, pose);
    if (ankle->toes < 0)
        return;
    pf_quat toes = pf_quat_mul(lag, steadied(own_toes, steadying));
    float droop =
        excess_over(pitch_of(toes), pitch_for(room, pf_max(ankle->tip - ankle->ball, 0.01f * leg)));
    toes = pitched(toes, pointing * change - (1 - pointing) * droop);
    if (turns || !pf_quat_equal(toes, own_toes))
        set_turn(ankle, ankle->toes, toes, pose);
}
