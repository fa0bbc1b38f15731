/* A game module that stands between the engine and OpenArena's own, and answers to Python.
 *
 * It passes every call through, but reports the players' states, gives the input of the slots that
 * Python drives, and hands out one weapon. Once the bots have entered, it stops the engine and takes
 * requests. Each round is played by a fork of that one moment, so it depends on its seed alone.
 */

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interface.h"
#include "messages.h"

#define EXPORTED __attribute__((visibility("default")))

enum { PLENTY_OF_AMMUNITION = 200, PATIENCE_FRAMES = 100 };

typedef intptr_t (*EngineCall)(intptr_t, ...);
typedef intptr_t (*GameCall)(int, int, int, int);

static EngineCall engine;
static GameCall game;
static int (*stop_bot_thinking)(int slot, int will_restart);
static int python; /* the socket */

static char *player_states;
static int player_state_size;
static bool entered[SLOTS], hidden_from_bots[ENTITIES];

static bool playing, in_fork;
static Request request;
static Report report;
static Reply reply;
static Blow *unattributed;

static void locate_player_states(char *first, int size) {
    player_states = first;
    player_state_size = size;
}

static PlayerState *state_of(int slot) { return (PlayerState *)(player_states + slot * player_state_size); }

static bool is_driven(int slot) { return playing && slot < SEATS && request.driven[slot]; }

static void fail(const char *reason) {
    fprintf(stderr, "Smith's module: %s\n", reason);
    _exit(EXIT_FAILURE);
}

/* ---- The socket. When Python has gone, so does the engine. ---- */

static void tell(const void *message, size_t size) {
    while (send(python, message, size, MSG_NOSIGNAL) < 0)
        if (errno != EINTR) _exit(EXIT_FAILURE);
}

static void hear(void *message, size_t size) {
    ssize_t received;
    do received = recv(python, message, size, MSG_TRUNC);
    while (received < 0 && errno == EINTR);
    if (received != (ssize_t)size) fail("Python has gone, or sent a message of the wrong size");
}

/* ---- Damage. The game prints each blow, and names the attacker only afterwards. ---- */

static void attribute_blow(void) {
    if (unattributed) unattributed->attacker = state_of(unattributed->victim)->last_attacker;
    unattributed = NULL;
}

static bool note_blow(const char *line) {
    int victim, health, damage;
    if (sscanf(line, "%*d: client:%d health:%d damage:%d", &victim, &health, &damage) != 3) return false;
    attribute_blow();
    if (playing && victim >= 0 && victim < SLOTS && health > 0 && report.blow_count < MAX_BLOWS) {
        unattributed = &report.blows[report.blow_count++];
        *unattributed = (Blow){.victim = victim, .health = health, .damage = damage};
    }
    return true;
}

/* ---- Input ---- */

static intptr_t give_input(int slot, Input input) {
    input.up = 0; /* as in the paper, nobody jumps or ducks */
    if (slot < SLOTS) {
        Player *player = &report.players[slot];
        entered[slot] = true; /* the game lets its bots in without telling the engine */
        player->forward = input.forward;
        player->right = input.right;
        player->attack = input.buttons & ATTACK_BUTTON;
    }
    return engine(GIVE_BOT_COMMAND, (intptr_t)slot, &input);
}

static int32_t angle_steps(double degrees) { return (int32_t)lround(degrees * ANGLE_STEPS / 360); }

static void drive(int slot, int time) {
    const PlayerState *state = state_of(slot);
    const Command *command = &reply.commands[slot];
    /* The trigger respawns the dead, and must then be released once before it fires. */
    bool attack = state->health <= 0 || (command->attack && !(state->move_flags & JUST_SPAWNED));
    Input input = {
        .time = time,
        .pitch = angle_steps(command->pitch) - state->pitch_offset,
        .yaw = angle_steps(command->yaw) - state->yaw_offset,
        .buttons = attack ? ATTACK_BUTTON : 0,
        .weapon = request.weapon,
        .forward = command->forward,
        .right = command->right,
    };
    give_input(slot, input);
    /* The engine drops a bot that does not read its messages. */
    char unread[INFO_LENGTH];
    while (engine(READ_BOT_MAIL, (intptr_t)slot, unread, (intptr_t)sizeof unread)) continue;
}

/* ---- Frames ---- */

static void arm(PlayerState *state) {
    state->weapons_owned = 1 << request.weapon;
    state->ammunition[request.weapon] = PLENTY_OF_AMMUNITION;
    state->weapon = request.weapon;
}

static Place place_of(Point point) { return (Place){point.x, point.y, point.z}; }

/* True if the player has spawned since the last frame. */
static bool update_player(int slot) {
    Player *player = &report.players[slot];
    PlayerState *state = state_of(slot);
    bool spectating = state->slot != slot || state->way_of_moving != WALKS_NORMALLY;
    player->alive = entered[slot] && !spectating && state->health > 0;
    if (!player->alive) return false;
    bool spawned = player->spawns != state->spawns;
    arm(state);
    player->spawns = state->spawns;
    player->health = state->health;
    player->position = place_of(state->position);
    player->velocity = place_of(state->velocity);
    player->yaw = state->yaw;
    return spawned;
}

/* Python hears after as many frames as it asked for, and sooner of a spawn or of many blows. */
static void end_frame(void) {
    bool spawned = false;
    attribute_blow();
    for (int slot = 0; slot < SLOTS; slot++) spawned |= update_player(slot);
    if (--reply.frames <= 0 || spawned || report.blow_count >= MAX_BLOWS / 4) {
        tell(&report, sizeof report);
        report.blow_count = 0;
        hear(&reply, sizeof reply);
        if (reply.frames == 0) _exit(EXIT_SUCCESS);
    }
    report.frame++;
}

/* ---- Requests ---- */

/* The game gives its bots of low skill a handicap, which is not meant for ours. The first entry counts. */
static void take_over(int slot) {
    stop_bot_thinking(slot, false);
    char info[INFO_LENGTH] = "\\handicap\\100";
    size_t used = strlen(info);
    engine(READ_PLAYER_INFO, (intptr_t)slot, info + used, (intptr_t)(sizeof info - used));
    engine(WRITE_PLAYER_INFO, (intptr_t)slot, info);
}

static void begin_play(void) {
    playing = true;
    srand(request.seed); /* the game and its bots draw from the C library */
    for (int slot = 0; slot < SEATS; slot++) {
        if (is_driven(slot)) take_over(slot);
        if (entered[slot]) game(ENTER_PLAYER, slot, 0, 0);
    }
}

/* It returns true in the fork, and false in the parent once the round is over. */
static bool fork_round(void) {
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(EXIT_FAILURE);
        return in_fork = true;
    }
    if (child < 0) fail("could not fork");
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) fail("lost its round");
    if (status != 0) fail("a round crashed");
    return false;
}

static void trace_rays(void) {
    static Ray rays[MAX_RAYS];
    static double shares[MAX_RAYS];
    if (request.ray_count < 1 || request.ray_count > MAX_RAYS) fail("too many rays, or none");
    hear(rays, request.ray_count * sizeof *rays);
    for (int index = 0; index < request.ray_count; index++) {
        Place from = rays[index].start, to = rays[index].end;
        Point start = {from.x, from.y, from.z}, end = {to.x, to.y, to.z};
        Trace trace;
        engine(TRACE, &trace, &start, NULL, NULL, &end, (intptr_t)NO_ENTITY, (intptr_t)SOLID);
        shares[index] = trace.share_travelled;
    }
    tell(shares, request.ray_count * sizeof *shares);
}

/* A new player's state is known, so finding it at our offsets shows that they are right. */
static bool is_as_expected(int slot) {
    const PlayerState *state = state_of(slot);
    return player_state_size >= (int)sizeof *state && state->slot == slot && state->spawns > 0 &&
           state->weapon == MACHINE_GUN && state->weapons_owned == (1 << GAUNTLET | 1 << MACHINE_GUN) &&
           state->ammunition[GAUNTLET] == -1 && state->full_health > 0 && state->full_health <= USUAL_HEALTH;
}

static void greet(void) {
    Greeting greeting = {.layout_fits = true, .port = engine(READ_NUMBER_SETTING, "net_port")};
    engine(READ_SETTING, "version", greeting.engine, (intptr_t)sizeof greeting.engine);
    for (int slot = 0; slot < SEATS; slot++) greeting.layout_fits &= !entered[slot] || is_as_expected(slot);
    tell(&greeting, sizeof greeting);
}

/* It returns only in a process that is to play. */
static void take_requests(void) {
    while (true) {
        hear(&request, sizeof request);
        if (request.task == TRACE_RAYS) trace_rays();
        else if (request.task == PLAY_ON || fork_round()) return;
    }
}

static void after_frame(void) {
    static int frames_waited;
    if (!playing) {
        if (!entered[0]) {
            if (++frames_waited > PATIENCE_FRAMES) fail("no bot entered the game");
            return;
        }
        greet();
        take_requests();
        begin_play();
    }
    end_frame();
}

/* ---- The two directions of calls ---- */

/* The game reports every absent entity to its bots again and again, which takes longer than their play. */
static bool is_old_news(int entity, bool absent) {
    bool known = absent && hidden_from_bots[entity];
    hidden_from_bots[entity] = absent;
    return known;
}

/* The bots ask for it at every thought, and the engine would compose it anew. */
static intptr_t read_server_info(char *text, int size) {
    static char info[INFO_LENGTH];
    if (!*info) engine(READ_SERVER_INFO, info, (intptr_t)sizeof info);
    return snprintf(text, size, "%s", info);
}

/* The engine reads as many arguments as a call can have, whatever the call. */
static intptr_t call_engine(intptr_t call, intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e,
                            intptr_t f, intptr_t g, intptr_t h, intptr_t i, intptr_t j, intptr_t k,
                            intptr_t l, intptr_t m, intptr_t n, intptr_t o) {
    if (call == SHOW_ENTITY_TO_BOTS && is_old_news(a, !b)) return 0;
    if (call == REFRESH_SETTING && in_fork) return 0; /* nobody can change one there */
    if (call == READ_SERVER_INFO && in_fork) return read_server_info((char *)a, b);
    if (call == PRINT && (note_blow((const char *)a) || in_fork)) return 0;
    if (call == GIVE_BOT_COMMAND) return give_input(a, *(Input *)b);
    if (call == CHOOSE_BOT_WEAPON && playing) return request.weapon; /* it would often be the gauntlet */
    if (call == ANNOUNCE_PLAYER_STATES) locate_player_states((char *)d, e);
    return engine(call, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
}

EXPORTED void dllEntry(EngineCall engine_call) {
    const char *descriptor = getenv("SMITH_SOCKET"), *path = getenv("SMITH_GAME_MODULE");
    if (!descriptor || !path) fail("only Smith can start this");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    engine = engine_call;
    python = atoi(descriptor);
    void *module = dlopen(path, RTLD_NOW);
    if (!module) fail(dlerror());
    void (*introduce)(void *) = dlsym(module, "dllEntry");
    game = dlsym(module, "vmMain");
    stop_bot_thinking = dlsym(module, "BotAIShutdownClient");
    if (!introduce || !game || !stop_bot_thinking) fail("that game module is not one that Smith knows");
    introduce(call_engine);
}

EXPORTED intptr_t vmMain(int call, int first, int second, int third) {
    if (call == START_GAME) {
        second = 0;                                   /* its seed, which would be the time of day */
        engine(WRITE_SETTING, "sv_mapChecksum", "0"); /* as our navigation files have it */
    }
    if (call == REMOVE_PLAYER && first < SLOTS) entered[first] = false;
    intptr_t result = game(call, first, second, third);
    if (call == ENTER_PLAYER && first < SLOTS) entered[first] = true;
    if (call == RUN_BOTS)
        for (int slot = 0; slot < SEATS; slot++)
            if (is_driven(slot)) drive(slot, first);
    if (call == RUN_FRAME) after_frame();
    return result;
}
