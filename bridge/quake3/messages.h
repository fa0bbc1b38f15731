/* What passes over the socket, one message a packet. messages.py declares the same and explains it. */

#include <stdint.h>

enum { SEATS = 2, SLOTS = 8, MAX_BLOWS = 32, MAX_RAYS = 1024, TEXT_LENGTH = 128 };
enum { PLAY_ROUND, PLAY_ON, TRACE_RAYS };

typedef struct {
    char engine[TEXT_LENGTH];
    int64_t layout_fits, port;
} Greeting;

typedef struct {
    int64_t task, seed, weapon, driven[SEATS], ray_count;
} Request;

typedef struct { double x, y, z; } Place;
typedef struct { Place start, end; } Ray;

typedef struct {
    int64_t alive, spawns, health;
    Place position, velocity;
    double yaw;
    int64_t forward, right, attack;
} Player;

typedef struct {
    int64_t victim, attacker, health, damage;
} Blow;

typedef struct {
    int64_t frame;
    Player players[SLOTS];
    int64_t blow_count;
    Blow blows[MAX_BLOWS];
} Report;

typedef struct {
    double yaw, pitch;
    int64_t forward, right, attack;
} Command;

typedef struct {
    int64_t frames;
    Command commands[SEATS];
} Reply;
