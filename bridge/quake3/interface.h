/* The few numbers and offsets that Smith needs of ioquake3 1.36 and of OpenArena 0.8.8 as Debian builds it. */

#include <stddef.h>
#include <stdint.h>

/* Calls from the engine into the game */
enum {
    START_GAME = 0,
    ENTER_PLAYER = 3,
    REMOVE_PLAYER = 5,
    RUN_FRAME = 8,
    RUN_BOTS = 10,
};

/* Calls from the game into the engine */
enum {
    PRINT = 0,
    REFRESH_SETTING = 4,
    WRITE_SETTING = 5,
    READ_NUMBER_SETTING = 6,
    READ_SETTING = 7,
    ANNOUNCE_PLAYER_STATES = 15,
    READ_PLAYER_INFO = 20,
    WRITE_PLAYER_INFO = 21,
    READ_SERVER_INFO = 22,
    TRACE = 24,
    SHOW_ENTITY_TO_BOTS = 207,
    READ_BOT_MAIL = 210,
    GIVE_BOT_COMMAND = 211,
    CHOOSE_BOT_WEAPON = 558,
};

enum { ENTITIES = 1024, NO_ENTITY = 1023, INFO_LENGTH = 1024, SOLID = 1 };
enum { GAUNTLET = 1, MACHINE_GUN = 2, ATTACK_BUTTON = 1, WALKS_NORMALLY = 0, JUST_SPAWNED = 512 };
enum { USUAL_HEALTH = 100, ANGLE_STEPS = 65536 };

typedef struct { float x, y, z; } Point;

/* A player's state, as the game keeps it. The gaps are named after their offsets. */
typedef struct {
    char gap_0[4];
    int32_t way_of_moving;
    char gap_8[4];
    int32_t move_flags;
    char gap_16[4];
    Point position, velocity;
    char gap_44[12];
    int32_t pitch_offset, yaw_offset;
    char gap_64[76];
    int32_t slot, weapon;
    char gap_148[8];
    float yaw;
    char gap_160[24];
    int32_t health;
    char gap_188[8];
    int32_t weapons_owned;
    char gap_200[12];
    int32_t full_health;
    char gap_216[48];
    int32_t spawns;
    char gap_268[4];
    int32_t last_attacker;
    char gap_276[100];
    int32_t ammunition[16];
} PlayerState;

_Static_assert(offsetof(PlayerState, ammunition) == 376, "a gap has the wrong length");

/* What a player's hands do in one frame. */
typedef struct {
    int32_t time, pitch, yaw, roll, buttons;
    uint8_t weapon;
    int8_t forward, right, up;
} Input;

typedef struct {
    char gap_0[8];
    float share_travelled;
    char gap_12[44];
} Trace;
